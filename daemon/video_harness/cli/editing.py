"""Commands that hand hits to Resolve."""

import os
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from msgspec import structs

from video_harness.cli.arguments import MEDIA, PATH, TEXT, overwrite_option
from video_harness.cli.briefs import BRIEF_SUFFIXES, music_beside, name_for, read_brief
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.indexing import index_new_files
from video_harness.cli.movies import describe_movie, movie_options
from video_harness.cli.output import count, say, show, warn
from video_harness.cli.stories import deliver
from video_harness.core.errors import InvalidRequest
from video_harness.protocol.editing import Cut, CutResult
from video_harness.protocol.lengths import parse_length
from video_harness.protocol.resolve import ClearMarkers, Mark, MarkResult
from video_harness.protocol.stories import CutStory, WriteStory

_SECONDS = click.FloatRange(min=0)
_scope_option = click.option(
    "--in", "scope", multiple=True, type=MEDIA, metavar="PATH", help="Look only here, or in bin:NAME. May be repeated."
)
_ONLY_FOR_SELECTS = ("hits_per_query", "shortest_s", "handles_s", "track", "order", "whole_sentences")
_ONLY_FOR_STORIES = ("brief", "length_s", "music", "interview", "script", "cutaways", "tighten", "name")


@command("cut")
@click.argument("queries", nargs=-1, type=TEXT)
@click.option("--brief", type=TEXT, metavar="FILE", help="One beat a line, or - to read them. A .txt needs no --brief.")
@click.option("--length", "length_s", metavar="TIME", help="Plan a cut that runs this long, such as 45s or 1:30.")
@click.option(
    "--music", type=MEDIA, metavar="FILE", help="Lay this under, duck it beneath speech and cut on its beats."
)
@click.option("--interview", type=MEDIA, metavar="MEDIA", help="Make each of its sentences a beat, with B-roll.")
@click.option("--script", is_flag=True, help="The brief is prose: find each sentence, and B-roll for it.")
@click.option("--cutaways", is_flag=True, help="Propose B-roll over each spoken line that has none.")
@click.option("--tighten", is_flag=True, help="Remove long pauses and fillers from spoken lines.")
@click.option("--name", type=TEXT, help="Keep the story as this. By default it is named as its brief or its output is.")
@_scope_option
@click.option(
    "-o",
    "--output",
    "file",
    type=PATH,
    metavar="FILE",
    help="Write a file, such as cut.otio or cut.mp4. `video-harness capabilities` lists the formats.",
)
@overwrite_option
@movie_options
@click.option(
    "--timeline",
    "timeline_name",
    type=TEXT,
    metavar="NAME",
    help="Append to this timeline in Resolve, or build a story as it.",
)
@click.option("--fps", metavar="RATE", help="An exported timeline's rate. By default the first hit's.")
@click.option(
    "--hits", "hits_per_query", default="1", metavar="N|all", show_default=True, help="Hits to use for each query."
)
@click.option("--shortest", "shortest_s", type=_SECONDS, default=0, metavar="S", help="Lengthen shorter hits.")
@click.option("--longest", "longest_s", type=_SECONDS, metavar="S", help="Trim longer hits around their best frame.")
@click.option("--handles", "handles_s", type=_SECONDS, default=0, metavar="S", help="Add this at each end.")
@click.option("--track", type=int, default=1, help="The video and audio track to place on.")
@click.option("--order", type=click.Choice(["query", "source", "confidence"], case_sensitive=False), default="query")
@click.option("--refine/--no-refine", default=True, help="Tighten each hit to where its subject enters and leaves.")
@click.option("--whole-sentences/--words-only", default=True, help="How much of a speech hit to place.")
@click.option("--good-sound/--camera-sound", default=True, help="Use a recorder's sound where `sync` has paired one.")
@click.option("--dry-run", is_flag=True, help="Only say what would be placed.")
def cut(**options: Any) -> int:
    """Plan a rough cut from a brief, or gather the best hits of each query: as a file, a movie or in Resolve.

    With a brief, --length or --music, each line or query is a beat of a story. Without, each gives its whole hit."""
    if (options["file"] is None) == (options["timeline_name"] is None):
        raise click.UsageError("Give either -o FILE or --timeline NAME.")
    queries = options["queries"]
    if len(queries) == 1 and queries[0].lower().endswith(BRIEF_SUFFIXES) and options["brief"] is None:
        options |= {"brief": queries[0], "queries": ()}
    if sum(map(bool, (options["queries"], options["brief"], options["interview"]))) != 1:
        raise click.UsageError("Give QUERIES, a brief or --interview, and only one of them.")
    if any(options[name] not in (None, False) for name in _ONLY_FOR_STORIES):
        return _cut_story(options)
    hits: Any = int(typed) if (typed := options.pop("hits_per_query")).isdecimal() else typed.lower()
    request = Cut(hits_per_query=hits, **{name: options[name] for name in options.keys() - _ONLY_FOR_STORIES})
    status = index_new_files(request.scope)
    result = call(request)
    warn_of(result)
    show(result, lambda: describe_cut(result))
    if result.status == "empty" and request.file and os.path.exists(request.file):
        warn(f"{request.file} is from before, and is left as it was.")
    return status


def _cut_story(options: dict[str, Any]) -> int:
    source_of = click.get_current_context().get_parameter_source
    if given := [name for name in _ONLY_FOR_SELECTS if source_of(name) is ParameterSource.COMMANDLINE]:
        raise InvalidRequest(f"`{given[0]}` shapes selects, and a story plans its own shots. Leave it out.")
    brief, file = options["brief"], options["file"]
    text = read_brief(os.path.expanduser(brief)) if brief else "\n".join(options["queries"]) or None
    named_after = Path(brief if brief not in (None, "-") else file or "").stem or options["timeline_name"]
    planning: dict[str, Any] = {name: options[name] for name in options.keys() & CutStory.__struct_fields__} | {
        "name": options["name"] or name_for(text or "", named_after),
        "brief": text,
        "length_s": None if options["length_s"] is None else parse_length(options["length_s"]),
        "music": options["music"] or (music_beside(brief, text) if brief and text and not options["script"] else None),
    }
    request, writing = CutStory(**planning), None
    if file:
        writing = WriteStory(request.name, file, options["overwrite"], options["size"], options["burn_in"])
        call(structs.replace(writing, check_only=True))
    status = index_new_files(request.scope)
    deliver(call(request), writing, dry_run=request.dry_run)
    return status


@command("mark")
@click.argument("queries", nargs=-1, type=TEXT)
@_scope_option
@click.option("--top-k", type=int, default=20, show_default=True, help="The most hits to mark for each query.")
@click.option("--cuts", is_flag=True, help="Mark significant cuts.")
@click.option("--clear", is_flag=True, help="Remove our markers instead: all, or those of QUERIES or --type.")
@click.option("--type", "type_name", type=TEXT, metavar="TYPE", help="With --clear, only markers of this type.")
def mark(
    queries: tuple[str, ...], scope: tuple[str, ...], top_k: int, cuts: bool, clear: bool, type_name: str | None
) -> int:
    """Mark hits or cuts on clips in Resolve's media pool."""
    if clear:
        type_name = type_name or ("scene.cut" if cuts else None)
        each = [call(ClearMarkers(scope, type_name, query)) for query in queries or [None]]
        status, result = 0, MarkResult(status="marked", removed=sum(cleared.removed for cleared in each))
    elif type_name:
        raise click.UsageError("--type goes with --clear.")
    else:
        status = index_new_files(scope) if queries else 0
        result = call(Mark(queries, scope, top_k, cuts))
    warn_of(result)
    show(result, lambda: say(describe_marking(result, clear)))
    return status


def warn_of(result: CutResult | MarkResult) -> None:
    for line in [*(f'No confident match for "{query}".' for query in result.unmatched), *result.warnings]:
        warn(line)


def describe_marking(result: MarkResult, cleared: bool) -> str:
    if result.file:
        return f"Saved {count(result.added + result.unchanged, 'marker')} in {result.file}. {result.notice}"
    if cleared:
        return f"Removed {count(result.removed, 'marker')}."
    notes = [f"{result.unchanged} already there."] * bool(result.unchanged)
    notes += [f"{result.removed} weaker removed to make room."] * bool(result.removed)
    return " ".join([f"Added {count(result.added, 'marker')}.", *notes])


def describe_cut(result: CutResult) -> None:
    selects = count(len(result.items), "select")
    match result.status:
        case "empty":
            say("Nothing matched, so no timeline was made.")
        case "planned":
            for item in result.items:
                say(f"{item.query}: {item.path}, frames {item.source_in}-{item.source_out}")
        case "placed":
            say(f"{result.timeline_name} holds {selects}; {result.appended} appended just now.")
        case "exported" if result.movie:
            say(describe_movie(result.movie))
            return
        case "exported" if result.files:
            there = len(result.items) - result.appended
            notes = [f"{there} already there."] * bool(there)
            say(
                " ".join(
                    [f"Appended {count(result.appended, 'select')} to {result.file}.", *notes, result.notice or ""]
                )
            )
        case "exported":
            say(f"Wrote {selects} to {result.file}. {result.notice or ''}".rstrip())
    if result.duration_s:
        say(f"Running time {result.duration_s:g} s{', and silent' * result.silent}.")
    if result.others:
        say(f"The timeline also holds {count(result.others, 'earlier clip')}. For these alone, give a new name.")
