"""Named lists of ranges that an agent can fill and an editor review."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.media import MediaKind
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.table import Request, operation

ListName = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"\S")]


class ListedRange(SourceRange, frozen=True, kw_only=True):
    path: str
    kind: MediaKind | None = None
    timecode_in: str
    timecode_out: str
    duration_s: float


class SelectsList(Struct, kw_only=True):
    name: str
    revision: int
    """0 for a list that does not exist."""
    ranges: list[ListedRange]


class ListSummary(Struct):
    name: str
    revision: int
    count: int


@operation("selects_lists", read_only=True)
class ListSelects(Request[list[ListSummary]], frozen=True):
    """Name the selects lists, in which ranges of footage are gathered for review. Read one with selects_get."""


@operation("selects_get", slow=True, read_only=True)
class GetSelects(Request[SelectsList], frozen=True):
    """Read a selects list as the editor has left it. Its `ranges` can be passed to timeline_place."""

    name: ListName


@operation("selects_add", slow=True)
class AddSelects(Request[ListSummary], frozen=True):
    """Add ranges, such as search hits, to a named selects list for the editor to review on the web page. The list is
    made if need be, and a range that it holds is not added again."""

    name: ListName
    ranges: tuple[SourceRange, ...]


@operation("selects_replace", slow=True, destructive=True)
class ReplaceSelects(Request[ListSummary], frozen=True):
    """Reorder, trim or remove a list's ranges. Refused if someone has changed it since `revision`."""

    name: ListName
    revision: int
    ranges: tuple[SourceRange, ...]


@operation("selects_delete", destructive=True)
class DeleteSelects(Request[list[ListSummary]], frozen=True):
    """Delete a selects list."""

    name: ListName


class Document(Struct, kw_only=True):
    file_name: str
    text: str
    warnings: list[str]


@operation("export", slow=True, read_only=True)
class Export(Request[Document], frozen=True):
    """Give ranges as the text of a timeline file, or as CSV."""

    name: ListName
    ranges: Annotated[tuple[SourceRange, ...], Meta(min_length=1)]
    format: Literal["otio", "fcpxml", "edl", "csv"]
