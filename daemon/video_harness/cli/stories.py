"""The commands for the stories that were planned from a brief."""

from pathlib import Path
from typing import Any

import click
from msgspec import structs

from video_harness.cli.arguments import PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import group
from video_harness.cli.movies import describe_movie, movie_options
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.core.serial import to_plain
from video_harness.protocol.editing import CutItem, CutResult
from video_harness.protocol.stories import (
    CutStory,
    DeleteStory,
    GetStory,
    ListStories,
    Story,
    StoryRange,
    StorySummary,
    Swap,
    WriteStory,
)

_name = click.argument("name", type=TEXT)


def deliver(story: Story, writing: WriteStory | None, *, dry_run: bool = False) -> None:
    """Writes the file, if one is asked for, and says all that there is to say of the story."""
    result = story.sent or _as_planned(story)
    if writing and story.frames and not dry_run:
        result = call(writing)
    result = structs.replace(result, warnings=list(dict.fromkeys(story.warnings + result.warnings)))
    as_json = to_plain(result) | {"story": structs.replace(story, sent=None)}
    show(as_json, lambda: _describe(story, result, dry_run))
    for warning in result.warnings:  # Afterwards, since they may speak of the files.
        warn(warning)


def _as_planned(story: Story) -> CutResult:
    items = [
        CutItem(query=beat.text, media_id=s.media_id, path=s.path, source_in=s.source_in, source_out=s.source_out)
        for beat in story.beats
        for s in beat.shots
    ]
    unmatched = [beat.text for beat in story.beats if not beat.shots]
    status: Any = "planned" if items else "empty"
    return CutResult(
        status=status, timeline_name=story.name, items=items, unmatched=unmatched, duration_s=story.duration_s
    )


def _describe(story: Story, result: CutResult, dry_run: bool) -> None:
    if not story.frames:
        say("No beat was filled, so no cut was made.")
        return
    _print_beats(story, with_alternatives=False)
    if result.movie:
        say(describe_movie(result.movie))
    elif result.file:
        others = ", ".join(Path(each).name for each in result.files if each != result.file)
        say(f"Wrote {result.file}{f', and beside it {others}' * bool(others)}. {result.notice or ''}".rstrip())
    elif result.status == "placed":
        say(f"It is the timeline {result.timeline_name} in Resolve.")
    if not dry_run:
        say(f'It is kept as "{story.name}". `video-harness stories show` lists its alternatives.')


def _print_beats(story: Story, *, with_alternatives: bool) -> None:
    rows: list[tuple[object, ...]] = []
    for beat in story.beats:
        text = f'"{beat.text}"' if beat.kind == "speech" else f"over {beat.over}: " * bool(beat.over) + beat.text
        shots = [(f"{float(shot.record_in / story.fps):.2f}", *_cells(shot)) for shot in beat.shots]
        others = [(f"or {number}", *_cells(each)) for number, each in enumerate(beat.alternatives, 1)]
        first, *rest = shots or [("", "", "not filled", "")]
        rows += [(beat.number, *first, text), *(("", *row, "") for row in rest + others * with_alternatives)]
    print_table(("Beat", "At", "Lasts", "Clip", "Frames", "Brief"), rows)
    filled = sum(bool(beat.shots) for beat in story.beats)
    say(
        f"Running time {story.duration_s:g} s, {count(story.frames, 'frame')} at {float(story.fps):.5g} fps, with "
        f"{filled} of {count(len(story.beats), 'beat')} filled."
    )


def _cells(each: StoryRange) -> tuple[str, str, str]:
    return f"{each.duration_s:.2f}", Path(each.path).name, f"{each.source_in}-{each.source_out}"


def _show_whole(story: Story) -> None:
    for warning in story.warnings:
        warn(warning)
    show(story, lambda: _print_beats(story, with_alternatives=True))


def _print_stories(summaries: list[StorySummary]) -> None:
    if summaries:
        print_table(("Beats", "Seconds", "Story"), ((each.beats, each.duration_s, each.name) for each in summaries))
    else:
        say("There are no stories. Plan one with `video-harness cut BRIEF.txt -o FILE`.")


@group("stories")
def stories() -> None:
    """List the cuts that were planned from a brief."""
    summaries = call(ListStories())
    show(summaries, lambda: _print_stories(summaries))


@stories.command("show")
@_name
def show_story(name: str) -> None:
    """List a story's beats, with the alternatives of each."""
    _show_whole(call(GetStory(name)))


@stories.command("swap")
@_name
@click.argument("beat", type=click.IntRange(1))
@click.argument("alternative", type=click.IntRange(1), default=1)
@click.option("--shot", type=click.IntRange(1), default=1, help="Which of the beat's shots to replace.")
@click.option("--refit", is_flag=True, help="Let a line of another length move the other beats.")
def swap(name: str, **choice: Any) -> None:
    """Put in one of a beat's alternatives, by default the next. Nothing else moves."""
    _show_whole(call(CutStory(name, swap=Swap(**choice))))


@stories.command("send")
@_name
@click.option("-o", "--output", "file", type=PATH, metavar="FILE", help="Write a timeline file, or an .mp4 movie.")
@overwrite_option
@movie_options
@click.option("--timeline", "timeline_name", type=TEXT, metavar="NAME", help="Build this timeline in Resolve.")
def send(name: str, file: str | None, timeline_name: str | None, **writing: Any) -> None:
    """Write a story as it now is, or build it in Resolve."""
    if (file is None) == (timeline_name is None):
        raise click.UsageError("Give either -o FILE or --timeline NAME.")
    deliver(call(CutStory(name, timeline_name=timeline_name)), WriteStory(name, file, **writing) if file else None)


@stories.command("delete")
@_name
def delete(name: str) -> None:
    """Delete a story. Files and timelines that were made from it stay."""
    show(call(DeleteStory(name)), lambda: say(f'Deleted "{name}".'))
