"""Rough cuts that are planned from a brief, and kept by name."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.core.errors import InvalidRequest, LimitExceeded
from video_harness.core.facts import MediaKind
from video_harness.core.quality import Framing
from video_harness.protocol.editing import CutResult, check_timeline_name
from video_harness.protocol.lengths import MAX_LENGTH_S
from video_harness.protocol.movies import DEFAULT_SIZE, BurnIn, MovieSize, movie_size_px
from video_harness.protocol.requests import Request
from video_harness.protocol.selects import Document, ListName

MAX_BRIEF_CHARACTERS = 100_000
BeatKind = Literal["picture", "speech"]
Seconds = Annotated[float, Meta(gt=0, le=MAX_LENGTH_S)]
Ordinal = Annotated[int, Meta(ge=1)]


class StoryOptions(Struct, frozen=True, kw_only=True):
    length_s: float | None = None
    longest_s: float | None = None
    music: str | None = None
    interview: str | None = None
    scope: tuple[str, ...] = ()
    fps: str | None = None
    script: bool = False
    cutaways: bool = False
    tighten: bool = False
    good_sound: bool = True


class StoryRange(Struct, frozen=True, kw_only=True):
    media_id: str
    path: str
    kind: MediaKind
    source_in: int
    source_out: int
    media_fps: Fraction
    frame: int
    """The one to show."""
    duration_s: float
    framing: Framing | None = None
    words: str | None = None


class StoryShot(StoryRange, frozen=True, kw_only=True):
    record_in: int
    """Frames since the story's start, at its own rate."""
    record_out: int


class Beat(Struct, frozen=True, kw_only=True):
    number: int
    """From 1."""
    text: str
    kind: BeatKind
    over: int | None = None
    """For B-roll, the spoken beat that it covers."""
    wanted_s: float | None = None
    duration_s: float
    shots: list[StoryShot]
    """Empty if it was not filled."""
    alternatives: list[StoryRange]
    notes: list[str] = []
    """Why it was not filled, or how it falls short."""


class Story(Struct, kw_only=True):
    name: str
    revision: int
    brief: str
    options: StoryOptions
    fps: Fraction
    frames: int
    duration_s: float
    beats: list[Beat]
    warnings: list[str]
    """All that falls short, the beats' own notes included."""
    sent: CutResult | None = None
    """If `timeline_name` was given."""


class StorySummary(Struct):
    name: str
    revision: int
    beats: int
    duration_s: float


class Swap(Struct, frozen=True):
    beat: Ordinal
    alternative: Ordinal = 1
    shot: Ordinal = 1
    refit: Annotated[bool, Meta(description="Let a line of another length move the other beats.")] = False


class CutStory(Request[Story], frozen=True):
    """Plan a rough cut from a `brief` and keep it as `name`; with only `name`, read it. `swap` puts in one of a beat's
    alternatives. Read `warnings`, then look at it with cut_sheet or render.

    Beats, shots and alternatives count from 1. What a swap replaces goes to the end of the alternatives, and planning
    again keeps what was swapped in. A beat with no `shots` was not filled. `record_in` counts frames at `fps`."""

    OPERATION = "story"
    name: ListName
    brief: Annotated[
        str | None,
        Meta(description='One beat a line: a picture, a "spoken line", or "a line" over boats. Any may end in (5s).'),
    ] = None
    length_s: Annotated[Seconds | None, Meta(description="The running time.")] = None
    longest_s: Annotated[Seconds | None, Meta(description="Of one shot.")] = None
    music: Annotated[str | None, Meta(description="A sound file to lay under.")] = None
    interview: Annotated[str | None, Meta(description="A clip whose sentences are the beats.")] = None
    scope: tuple[str, ...] = ()
    fps: str | None = None
    script: Annotated[bool, Meta(description="`brief` is prose: find each sentence, and B-roll for it.")] = False
    cutaways: Annotated[bool, Meta(description="Propose B-roll over spoken lines.")] = False
    tighten: Annotated[bool, Meta(description="Remove pauses and fillers.")] = False
    good_sound: bool = True
    swap: Swap | None = None
    revision: Annotated[int | None, Meta(description="Refuse if it has changed since.")] = None
    timeline_name: Annotated[str | None, Meta(description="Also build it in Resolve.")] = None
    dry_run: bool = False

    def __post_init__(self) -> None:
        check_timeline_name(self.timeline_name)
        if len(self.brief or "") > MAX_BRIEF_CHARACTERS:
            raise LimitExceeded(f"The brief is over the limit of {MAX_BRIEF_CHARACTERS:,} characters. Divide it.")
        if self.brief is not None and self.interview is not None:
            raise InvalidRequest("An interview's sentences are its beats. Give `interview` or `brief`, and not both.")
        if self.swap and self.plans:
            raise InvalidRequest("Plan a story or swap one of its beats, one call for each.")
        if not self.plans and self.options != StoryOptions():
            raise InvalidRequest("Options apply when a story is planned. Give its `brief` again with them.")

    @property
    def is_safe_to_repeat(self) -> bool:
        """The same swap made again tries the next alternative."""
        return self.swap is None or self.dry_run or self.revision is not None

    @property
    def plans(self) -> bool:
        return self.brief is not None or self.interview is not None

    @property
    def options(self) -> StoryOptions:
        return StoryOptions(**{name: getattr(self, name) for name in StoryOptions.__struct_fields__})


class GetStory(Request[Story], frozen=True):
    """Read a story as it was planned or last changed."""

    OPERATION = "story_get"
    name: ListName


class ListStories(Request[list[StorySummary]], frozen=True):
    """Name the stories."""

    OPERATION = "story_list"


class DeleteStory(Request[list[StorySummary]], frozen=True):
    """Delete a story. Returns those that remain."""

    OPERATION = "story_delete"
    name: ListName


class ExportStory(Request[Document], frozen=True):
    """Give a story as the text of a file in an export format."""

    OPERATION = "story_export"
    name: ListName
    format: Annotated[str, Meta(description="As `capabilities` lists them, such as otio.")]


class WriteStory(Request[CutResult], frozen=True):
    """Write a story as a timeline file, or as a movie."""

    OPERATION = "story_write"
    name: ListName
    file: Annotated[str, Meta(description="An absolute path. Its suffix, such as .otio or .mp4, picks the format.")]
    overwrite: Annotated[bool, Meta(description="Replace `file` even if it is not as video-harness wrote it.")] = False
    size: MovieSize = DEFAULT_SIZE
    burn_in: BurnIn = False
    check_only: Annotated[bool, Meta(description="Only refuse a `file` that could not be written.")] = False

    def __post_init__(self) -> None:
        movie_size_px(self.size)
