"""The commands for the editor's own tags, ratings and notes."""

import time
from pathlib import Path
from typing import Any

import click

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import group
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.core.errors import InvalidRequest
from video_harness.core.marks import MOST_STARS
from video_harness.core.timebase import TimecodeClock
from video_harness.protocol.footage import Probe
from video_harness.protocol.marks import (
    ExchangeMarks,
    ListMarkChanges,
    ListMarks,
    ListTags,
    MarkedClip,
    MarksChanged,
    MarkTarget,
    PastChange,
    RenameTag,
    SetMarks,
    UndoMarks,
)

_LISTED_AT_ONCE = 1000
_scope = click.option(
    "--in", "scope", multiple=True, type=MEDIA, metavar="PATH", help="Only in this folder, clip or bin."
)


@group("marks")
@_scope
def marks(scope: tuple[str, ...]) -> None:
    """List your tags, ratings and notes, and Resolve's flags, clip colours, Scene and Take."""
    clips = (page := call(ListMarks(scope, limit=_LISTED_AT_ONCE))).clips
    while page.next_offset:
        clips += (page := call(ListMarks(scope, page.next_offset, _LISTED_AT_ONCE))).clips
    show(clips, lambda: _print_marks(clips, "Nothing is marked. Try `video-harness marks set CLIP --rating 4`."))


@marks.command("set")
@click.argument("media", nargs=-1, required=True, type=MEDIA)
@click.option("--from", "source_in", type=TEXT, metavar="AT", help="Mark a range, from this frame or timecode.")
@click.option("--to", "source_out", type=TEXT, metavar="AT", help="The range's end, which is not part of it.")
@click.option("--rating", type=click.Choice([*map(str, range(MOST_STARS + 1)), "none"], case_sensitive=False))
@click.option("--tag", "add_tags", multiple=True, type=TEXT, metavar="TAG", help="Add a tag. May be repeated.")
@click.option("--untag", "remove_tags", multiple=True, type=TEXT, metavar="TAG", help="Remove a tag.")
@click.option("--note", type=TEXT, metavar="TEXT", help='Replace the note. "" removes it.')
@click.option("--clear", is_flag=True, help="First remove the rating, tags and note of the clip, or of that range.")
def set_marks(
    media: tuple[str, ...], source_in: str | None, source_out: str | None, rating: str | None, **changes: Any
) -> None:
    """Tag, rate or note clips, or a range of each. What you leave out stays as it is."""
    targets = tuple(MarkTarget(each, _frame_of(each, source_in), _frame_of(each, source_out)) for each in media)
    stars: Any = int(rating) if rating and rating.isdecimal() else rating
    _report(call(SetMarks(targets, stars, **changes)))


@marks.command("undo")
@click.argument("change_id", type=int, metavar="CHANGE")
def undo(change_id: int) -> None:
    """Undo one change, keeping those made since. `marks history` gives their numbers."""
    _report(call(UndoMarks(change_id)))


@marks.command("history")
@click.option("--limit", type=int, default=50, help="The most to list, up to 1,000.")
def history(limit: int) -> None:
    """List the changes to your marks, newest first."""
    changes = call(ListMarkChanges(limit))
    headings, rows = ["Change", "When", "Clips", "What"], list(map(_history_row, changes))
    show(changes, lambda: print_table(headings, rows) if rows else say("Nothing has been marked yet."))


@marks.command("tags")
@_scope
def tags(scope: tuple[str, ...]) -> None:
    """List the tags in use, the commonest first."""
    used = call(ListTags(scope))
    rows = [[each.clips, each.tag] for each in used]
    show(used, lambda: print_table(["Clips", "Tag"], rows) if rows else say("Nothing is tagged."))


@marks.command("rename-tag")
@click.argument("tag", type=TEXT)
@click.argument("new_tag", type=TEXT)
def rename_tag(tag: str, new_tag: str) -> None:
    """Respell a tag wherever it is, or merge it into another."""
    _report(call(RenameTag(tag, new_tag)))


@marks.command("from-resolve")
def from_resolve() -> None:
    """Read flags, clip colours, Scene and Take from the open project."""
    result = call(ExchangeMarks())
    show(result, lambda: say(f"Read a flag, colour, Scene or Take on {count(result.read, 'clip')}."))


@marks.command("to-resolve")
@_scope
def to_resolve(scope: tuple[str, ...]) -> None:
    """Give the open project's clips your tags as keywords, and your marks as markers."""
    result = call(ExchangeMarks(send=True, scope=scope))
    for warning in result.warnings:
        warn(warning)
    markers = f"Wrote {count(result.markers_added, 'marker')}, and removed {result.markers_removed}."
    show(result, lambda: say(f"Added to the keywords of {count(result.keywords, 'clip')}. {markers}"))


def _frame_of(media: str, at: str | None) -> int | None:
    if at is None or at.isdecimal():
        return None if at is None else int(at)
    facts = call(Probe(media))
    clock = TimecodeClock.starting_at(facts.start_timecode, facts.media_fps)
    if (frame := clock.frame_at(at) % clock.frames_per_day) > facts.frames:
        raise InvalidRequest(
            f"{at} is not in {facts.path}, which runs from {clock.timecode_at(0)} to {clock.timecode_at(facts.frames)}."
        )
    return frame


def _report(changed: MarksChanged) -> None:
    def print_outcome() -> None:
        _print_marks(changed.clips, "No marks are left there.")
        undo = f"`video-harness marks undo {changed.change_id}` undoes this."
        say(undo if changed.change_id else "Nothing was changed.")

    for warning in changed.warnings:
        warn(warning)
    show(changed, print_outcome)


def _print_marks(clips: list[MarkedClip], if_none: str) -> None:
    # Two cameras' C0001.MP4 are told apart by their folders.
    whole_paths, rows = len({Path(clip.path).name for clip in clips}) < len(clips), list[list[object]]()
    for clip in clips:
        name = (clip.path if whole_paths else Path(clip.path).name) + " (offline)" * clip.offline
        name += " (missing)" * clip.missing
        for mark in clip.marks:
            frames = f"{mark.source_in}-{mark.source_out}" if mark.source_out else "all"
            rating = "" if mark.rating is None else mark.rating
            rows.append(
                [name, mark.timecode_in or "", mark.timecode_out or "", frames, rating, ", ".join(mark.tags), mark.note]
            )
        if clip.resolve:
            rows.append([name, "", "", "all", "", "", f"In Resolve: {clip.resolve.in_words}"])
    if rows:
        print_table(["Clip", "In", "Out", "Frames", "Rating", "Tags", "Note"], rows)
    else:
        say(if_none)


def _history_row(change: PastChange) -> list[object]:
    clips = change.clips[0] if len(change.clips) == 1 else count(len(change.clips), "clip")
    what = [*(f"+{each}" for each in change.added), *(f"-{each}" for each in change.removed)]
    return [change.change_id, time.strftime("%Y-%m-%d %H:%M", time.localtime(change.made_at)), clips, "; ".join(what)]
