"""Operations that hand hits to an editor."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.protocol.searching import QueryText, Scope, check_text
from video_harness.protocol.table import Request, operation


class CutItem(Struct, kw_only=True):
    query: str
    media_id: str
    source_in: int
    source_out: int


class CutResult(Struct, kw_only=True):
    status: Literal["placed", "exported", "empty"]
    timeline_name: str
    items: list[CutItem]
    unmatched: list[str]
    file: str | None
    warnings: list[str]


@operation("cut", slow=True)
class Cut(Request[CutResult], frozen=True):
    """Write a selects timeline that holds the best hit of each query, in order."""

    queries: Annotated[tuple[QueryText, ...], Meta(min_length=1)]
    file: Annotated[str, Meta(description="An absolute path ending in .otio, .fcpxml or .edl.")]
    scope: Scope = ()
    fps: Annotated[str | None, Meta(description="The timeline's rate. By default the first hit's.")] = None

    def __post_init__(self) -> None:
        for query in self.queries:
            check_text("query", query)
