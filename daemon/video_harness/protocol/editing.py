"""Operations that hand hits to an editor as a timeline."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import parse_rate
from video_harness.protocol.movies import DEFAULT_SIZE, BurnIn, Movie, MovieSize, movie_size_px
from video_harness.protocol.requests import Request
from video_harness.protocol.searching import QueryText, Scope, check_text, check_top_k

_DAY_S = 86_400
TimelineName = Annotated[str, Meta(description="The timeline to append to. It is made if need be.")]
Queries = Annotated[tuple[QueryText, ...], Meta(min_length=1)]
HitsPerQuery = Annotated[int | Literal["all"], Meta(description='How many hits of each query to use, or "all".')]


class CutItem(Struct, kw_only=True):
    query: str
    media_id: str
    path: str
    source_in: int
    source_out: int


class CutResult(Struct, kw_only=True):
    status: Literal["placed", "exported", "empty", "planned"]
    timeline_name: str
    items: list[CutItem]
    unmatched: list[str]
    file: str | None = None
    files: list[str] = []
    """With Resolve absent, every file that was written. `file` is the one to import."""
    notice: str | None = None
    """How to import `file`."""
    appended: int = 0
    """Items that were not on the timeline already."""
    others: int = 0
    """What else the track holds, from earlier calls or edits."""
    duration_s: float = 0
    """The running time of `items`."""
    silent: bool = False
    """None of them has sound."""
    movie: Movie | None = None
    warnings: list[str] = []


class Shaping(Request[CutResult], frozen=True, kw_only=True):
    """The options that every way of building a timeline shares."""

    shortest_s: Annotated[float, Meta(ge=0, le=_DAY_S, description="Lengthen shorter hits, inside their shot.")] = 0
    longest_s: Annotated[
        Annotated[float, Meta(gt=0, le=_DAY_S)] | None, Meta(description="Trim longer hits around their best frame.")
    ] = None
    handles_s: Annotated[float, Meta(ge=0, le=_DAY_S, description="Add this at each end, inside the shot.")] = 0
    track: Annotated[int, Meta(ge=1, le=99, description="The video and audio track to place on.")] = 1
    order: Literal["query", "source", "confidence"] = "query"
    fps: Annotated[str | None, Meta(description="An exported timeline's rate. By default the first hit's.")] = None
    refine: Annotated[bool, Meta(description="Tighten a picture hit to where its subject enters and leaves.")] = True
    whole_sentences: Annotated[bool, Meta(description="Place a speech hit as its whole sentence.")] = True
    good_sound: Annotated[bool, Meta(description="Use a recorder's sound where the sync pass has paired one.")] = True
    dry_run: Annotated[bool, Meta(description="Only say what would be placed.")] = False

    def __post_init__(self) -> None:
        if self.longest_s is not None and self.longest_s < self.shortest_s:
            raise InvalidRequest("The longest length is under the shortest. Swap them.")

    @property
    def rate(self) -> Fraction | None:
        return parse_rate(self.fps) if self.fps else None


def check_queries(queries: tuple[str, ...], hits_per_query: int | str) -> None:
    for query in queries:
        check_text("query", query)
    if isinstance(hits_per_query, int):
        check_top_k(hits_per_query)


def check_timeline_name(name: str | None) -> None:
    if name is not None and not name.strip():
        raise InvalidRequest("The timeline's name is empty. Give it one, such as Selects.")


class Cut(Shaping, frozen=True):
    """Search, and build a selects timeline: as `file`, or in Resolve as `timeline_name`."""

    OPERATION = "cut"
    queries: Queries
    file: Annotated[
        str | None, Meta(description="An absolute path. Its suffix, such as .otio or .mp4, picks the format.")
    ] = None
    scope: Scope = ()
    timeline_name: TimelineName | None = None
    hits_per_query: HitsPerQuery = 1
    overwrite: Annotated[bool, Meta(description="Replace `file` even if it is not as video-harness wrote it.")] = False
    size: MovieSize = DEFAULT_SIZE
    burn_in: BurnIn = False

    def __post_init__(self) -> None:
        super().__post_init__()
        movie_size_px(self.size)
        check_queries(self.queries, self.hits_per_query)
        check_timeline_name(self.timeline_name)
        if self.overwrite and self.file is None:
            raise InvalidRequest("Only a file can be overwritten: a timeline is appended to. Leave `overwrite` out.")
