"""The editor's saved lists of selects, and their export."""

from contextlib import suppress

from msgspec import structs

from video_harness.edit.export import file_stem_for, timeline_text
from video_harness.edit.formats.csv_sheet import to_csv
from video_harness.errors import HarnessError
from video_harness.protocol.editing import Shaping
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import (
    AddSelects,
    DeleteSelects,
    Document,
    Export,
    GetSelects,
    ListedRange,
    ListSelects,
    ListSummary,
    ReplaceSelects,
    SelectsList,
)
from video_harness.service.call import Call, handler
from video_harness.service.finding.selecting import selects_for_ranges


@handler
def list_selects(call: Call, request: ListSelects) -> list[ListSummary]:
    return call.resources.library.selects.all()


@handler
def get_selects(call: Call, request: GetSelects) -> SelectsList:
    revision, ranges = call.resources.library.selects.get(request.name)
    return SelectsList(name=request.name, revision=revision, ranges=[_listed(call, wanted) for wanted in ranges])


@handler
def add_selects(call: Call, request: AddSelects) -> ListSummary:
    return call.resources.library.selects.add(request.name, _checked(call, request.ranges))


@handler
def replace_selects(call: Call, request: ReplaceSelects) -> ListSummary:
    lists = call.resources.library.selects
    # What is in the list already is kept as it is, even if its media has gone since.
    held = set(lists.get(request.name)[1])
    ranges = [wanted if wanted in held else _checked(call, (wanted,))[0] for wanted in request.ranges]
    return lists.replace(request.name, request.revision, ranges)


@handler
def delete_selects(call: Call, request: DeleteSelects) -> list[ListSummary]:
    call.resources.library.selects.delete(request.name)
    return call.resources.library.selects.all()


@handler
def export(call: Call, request: Export) -> Document:
    selects, suffix = selects_for_ranges(call, request.ranges, Shaping()), f".{request.format}"
    text, warnings = (to_csv(selects), []) if suffix == ".csv" else timeline_text(suffix, request.name, selects)
    return Document(file_name=file_stem_for(request.name) + suffix, text=text, warnings=call.warnings + warnings)


def _checked(call: Call, ranges: tuple[SourceRange, ...]) -> list[SourceRange]:
    """By media id, which outlasts a path."""
    selects = selects_for_ranges(call, ranges)
    return [structs.replace(wanted, media_id=select.media_id) for wanted, select in zip(ranges, selects, strict=True)]


def _listed(call: Call, wanted: SourceRange) -> ListedRange:
    """A range whose media has gone stays in the list, with no path."""
    listed = ListedRange(**structs.asdict(wanted), path="", timecode_in="", timecode_out="", duration_s=0)
    with suppress(HarnessError):
        (select,) = selects_for_ranges(call, [wanted])
        return structs.replace(
            listed,
            path=str(select.path),
            kind=select.facts.kind,
            timecode_in=select.facts.clock.timecode_at(wanted.source_in),
            timecode_out=select.facts.clock.timecode_at(wanted.source_out),
            duration_s=select.facts.seconds_at(select.span.frames),
        )
    return listed
