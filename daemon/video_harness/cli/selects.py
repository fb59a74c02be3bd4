"""The commands that gather and arrange selects lists."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import click
from msgspec import structs

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import group
from video_harness.cli.hits import explain
from video_harness.cli.indexing import index_new_files
from video_harness.cli.output import count, date_and_time, duration, print_table, say, show, warn
from video_harness.core.errors import InvalidRequest
from video_harness.core.serial import from_json
from video_harness.core.timebase import TimecodeClock
from video_harness.protocol.footage import Probe
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search
from video_harness.protocol.selects import (
    AddSelects,
    DeleteSelects,
    Deletion,
    GetSelects,
    ListDeletions,
    ListedRange,
    ListSelects,
    ListSummary,
    RenameSelects,
    ReplaceSelects,
    SelectsList,
    UndeleteSelects,
)

list_name = click.argument("name", type=TEXT)
_number = click.argument("number", type=int)


@group("selects")
def selects() -> None:
    """List the selects lists, or gather, arrange and send one. A select's NUMBER is its row in `selects show`."""
    lists = call(ListSelects())
    show(lists, lambda: _print_lists(lists))


@selects.command("show")
@list_name
def show_list(name: str) -> None:
    """List the selects in a list."""
    held = existing_list(name)
    show(held, lambda: _print_selects(held))


@selects.command("new")
@list_name
def new(name: str) -> None:
    """Make an empty list. Adding to one makes it too."""
    _report(call(AddSelects(name, ())), "")


@selects.command("add")
@list_name
@click.argument("media", type=MEDIA, required=False)
@click.argument("ends", nargs=-1, metavar="[IN OUT]")
@click.option("--query", type=TEXT, help="Add this search's hits. With MEDIA or --from, it only labels them.")
@click.option("--in", "scope", multiple=True, type=MEDIA, metavar="PATH", help="Search only here. May be repeated.")
@click.option("--top-k", type=int, default=5, show_default=True, help="The most hits to add.")
@click.option("--from", "source", type=click.File("rb"), help="Add what `search --json` printed. - is standard input.")
@click.option("--refine/--no-refine", default=True, help="Tighten each hit to where its subject enters and leaves.")
@click.option("--whole-sentences/--words-only", default=True, help="How much of a speech hit to take.")
def add(
    name: str,
    media: str | None,
    ends: tuple[str, ...],
    query: str | None,
    scope: tuple[str, ...],
    top_k: int,
    source: BinaryIO | None,
    **tidying: bool,
) -> int:
    """Add a clip, its range from IN up to OUT, or hits. IN and OUT are frames or timecodes."""
    if (media and source) or not (media or source or query) or len(ends) not in (0, 2):
        raise click.UsageError("Give MEDIA, MEDIA IN OUT, --query QUERY or --from FILE.")
    if scope and (media or source):
        raise click.UsageError("--in goes with a search, and not with MEDIA or --from.")
    status = index_new_files(scope)
    if media:
        source_in, source_out = _frames_at(media, ends) if ends else (0, call(Probe(media)).frames)
        ranges = [SourceRange(media_id=media, source_in=source_in, source_out=source_out)]
    else:
        ranges = _ranges_in(source) if source else _hits_of(Search(query or "", scope, top_k))
    before = call(GetSelects(name))
    if not ranges:
        _report(ListSummary(name, before.revision, len(before.ranges)), "Nothing was added.")
        return status
    labelled = tuple(structs.replace(each, query=each.query or query or "") for each in ranges)
    summary = call(AddSelects(name, labelled, **tidying))
    there = len(ranges) - (added := summary.count - len(before.ranges))
    _report(summary, f"Added {count(added, 'select')}." + f" {there} already there." * (there > 0))
    return status


@selects.command("trim")
@list_name
@_number
@click.argument("ends", nargs=2, metavar="IN OUT")
def trim(name: str, number: int, ends: tuple[str, str]) -> None:
    """Give a select other ends, as frames or timecodes. OUT is the frame after its last."""
    held = existing_list(name)
    select = held.ranges[place := _place_of(number, held)]
    source_in, source_out = _frames_at(select.media_id, ends)
    frame = select.frame if select.frame in range(source_in, source_out) else None
    held.ranges[place] = structs.replace(select, source_in=source_in, source_out=source_out, frame=frame)
    _report(_store(held), f"Select {number} is now frames {source_in}-{source_out}.")


@selects.command("move")
@list_name
@_number
@click.argument("to", type=int)
def move(name: str, number: int, to: int) -> None:
    """Move a select, so that its number becomes TO."""
    held = existing_list(name)
    held.ranges.insert(_place_of(to, held), held.ranges.pop(_place_of(number, held)))
    _report(_store(held), f"Select {number} is now number {to}.")


@selects.command("remove")
@list_name
@click.argument("numbers", nargs=-1, required=True, type=int, metavar="NUMBER...")
def remove(name: str, numbers: tuple[int, ...]) -> None:
    """Take selects out of a list."""
    held = existing_list(name)
    places = {_place_of(number, held) for number in numbers}
    held.ranges = [select for place, select in enumerate(held.ranges) if place not in places]
    summary = _store(held)
    undo = f"Undo that with `video-harness selects undo {summary.deletion_id}`."
    _report(summary, f"Removed {count(len(places), 'select')}. {undo}")


@selects.command("rename")
@list_name
@click.argument("new_name", type=TEXT)
def rename(name: str, new_name: str) -> None:
    """Give a list another name."""
    _report(call(RenameSelects(name, new_name)), "Renamed.")


@selects.command("delete")
@list_name
def delete(name: str) -> None:
    """Delete a list."""
    remaining = call(DeleteSelects(name, existing_list(name).revision))
    show(remaining, lambda: say(f'Deleted "{name}". Undo that with `video-harness selects undo`.'))


@selects.command("deleted")
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True, help="The most to list.")
def deleted(limit: int) -> None:
    """List the deleted lists and selects, newest first. They are kept for good."""
    deletions = call(ListDeletions(limit))
    show(deletions, lambda: _print_deletions(deletions))


@selects.command("undo")
@click.argument("deletion_id", type=int, required=False, metavar="[ID]")
def undo(deletion_id: int | None) -> None:
    """Put back what was deleted last, or an ID from `selects deleted`."""
    if deletion_id is None:
        if not (latest := call(ListDeletions(1))):
            raise InvalidRequest("No list or select has been deleted, so there is nothing to put back.")
        deletion_id = latest[0].deletion_id
    _report(call(UndeleteSelects(deletion_id)), "Put back.")


def existing_list(name: str) -> SelectsList:
    if not (held := call(GetSelects(name))).revision:
        raise InvalidRequest(f"There is no list named {name!r}. `video-harness selects` lists them.")
    return held


def _place_of(number: int, held: SelectsList) -> int:
    if not 1 <= number <= len(held.ranges):
        raise InvalidRequest(f"{held.name} has no select {number}. It holds {len(held.ranges)}, numbered from 1.")
    return number - 1


def _store(held: SelectsList) -> ListSummary:
    return call(ReplaceSelects(held.name, held.revision, tuple(held.ranges)))


def _frames_at(media: str, ends: Sequence[str]) -> list[int]:
    if all(end.isdecimal() for end in ends):
        return [int(end) for end in ends]
    if (probed := call(Probe(media))).kind == "sound":
        raise InvalidRequest(f"{probed.path} is a sound file, whose recorder counted at its own rate. Give frames.")
    clock = TimecodeClock.starting_at(probed.start_timecode, probed.media_fps)
    frames = [int(end) if end.isdecimal() else clock.frame_at(end) % clock.frames_per_day for end in ends]
    if max(frames) > probed.frames:
        runs = f"from {clock.timecode_at(0)} up to {clock.timecode_at(probed.frames)}"
        raise InvalidRequest(f"{' to '.join(ends)} is not inside {probed.path}, which runs {runs}.")
    return frames


def _ranges_in(source: BinaryIO) -> list[SourceRange]:
    try:
        return from_json(source.read(), list[SourceRange])
    except ValueError as error:
        raise InvalidRequest(
            f"{source.name} is not a list of hits: {error}. Give what `search --json` prints."
        ) from error


def _hits_of(request: Search) -> list[SourceRange]:
    explain(found := call(request), request, offers_nearest=False)
    fields = [name for name in SourceRange.__struct_fields__ if name not in ("media_id", "query")]
    return [SourceRange(media_id=hit.path, **{name: getattr(hit, name) for name in fields}) for hit in found.hits]


def _report(summary: ListSummary, done: str) -> None:
    show(summary, lambda: say(f'{done} "{summary.name}" holds {count(summary.count, "select")}.'.lstrip()))


def _print_lists(lists: list[ListSummary]) -> None:
    if lists:
        print_table(["Selects", "List"], [[each.count, each.name] for each in lists])
    else:
        say("There are no lists. Start one with `video-harness selects add NAME --query QUERY`.")


def _print_selects(held: SelectsList) -> None:
    def row(number: int, select: ListedRange) -> list[object]:
        clip = (Path(select.path).name or "An unknown clip") + " (gone)" * select.missing
        label = ": ".join(filter(None, [select.query, select.caption]))
        return [number, clip, select.timecode_in, select.timecode_out, f"{select.source_in}-{select.source_out}", label]

    if held.ranges:
        print_table(["#", "Clip", "In", "Out", "Frames", "Shows"], [row(*each) for each in enumerate(held.ranges, 1)])
    warn(f"{count(len(held.ranges), 'select')}, {duration(sum(select.duration_s for select in held.ranges))}.")


def _print_deletions(deletions: list[Deletion]) -> None:
    rows = [
        [
            each.deletion_id,
            date_and_time(each.deleted_at),
            each.name,
            f"the list, of {each.count}" if each.whole_list else count(each.count, "select"),
            ", ".join(each.clips),
        ]
        for each in deletions
    ]
    if rows:
        print_table(["Id", "When", "List", "Deleted", "Clips"], rows)
    else:
        say("Nothing has been deleted.")
