"""Operations that search."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.core.detections import Detection
from video_harness.core.errors import InvalidRequest, LimitExceeded
from video_harness.core.facts import MediaKind
from video_harness.core.marks import EditorMark, ResolveMarks
from video_harness.core.moves import Move
from video_harness.core.quality import FlawRange, Framing
from video_harness.core.timebase import FrameRange
from video_harness.protocol.footage import FrameOf, MediaName
from video_harness.protocol.requests import Request
from video_harness.protocol.usage import Use

MAX_QUERY_CHARACTERS = 2000
MAX_TOP_K = 1000
BY_FILTER = "filter"
"""What a hit has matched when the query only narrows the footage."""
BY_MARK = ("note", "tag")
"""What it has matched when the query's words are in the editor's own marks."""

QUERY_DESCRIPTION = (
    'Plain words on one subject, such as "someone in a red shirt", search pictures, speech, on-screen text, notes and '
    "people's names. "
    'Also: "exact phrase", -word, this OR that.'
)
QueryText = Annotated[str, Meta(description=QUERY_DESCRIPTION)]
TopK = Annotated[int, Meta(description=f"The most hits to return, 1 to {MAX_TOP_K}.")]
Nearest = Annotated[bool, Meta(description="Also return the nearest misses, whose `confident` is false.")]
Like = Annotated[FrameOf | None, Meta(description="Find other pictures like this frame or hit.")]
LikeImage = Annotated[bytes | None, Meta(description="Find pictures like this JPEG or PNG, in base64.")]
LikeBy = Annotated[
    Literal["face", "look"] | None,
    Meta(description="What to match in the example. By default, a portrait photo's face, if faces are analysed."),
]
Scope = Annotated[
    tuple[str, ...],
    Meta(description="Folders, files, media ids or Resolve bins (bin:NAME). Empty means the whole library."),
]


def check_text(name: str, text: str) -> None:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise LimitExceeded(f"The {name} has {len(text):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}.")
    if not text.strip():
        raise InvalidRequest(f"The {name} is empty. Say in a few words what you are looking for.")


def _check_question(request: "Search | Reject") -> None:
    if request.query.strip() or not (request.like or request.like_image):
        check_text("query", request.query)


def check_top_k(top_k: int) -> None:
    if top_k > MAX_TOP_K:
        raise LimitExceeded(f"`top_k` is {top_k:,}, and the limit is {MAX_TOP_K:,}.")
    if top_k < 1:
        raise InvalidRequest(f"`top_k` is {top_k}. Give a number from 1 to {MAX_TOP_K:,}.")


class Take(Struct, frozen=True, kw_only=True):
    media_id: str
    path: str
    kind: MediaKind
    source_in: int
    source_out: int
    media_fps: Fraction
    start_s: float
    end_s: float
    timecode_in: str
    timecode_out: str
    frame: int
    confidence: float
    confident: bool
    """False for a near miss."""
    matched: tuple[str, ...]
    caption: str | None
    query: str = ""
    """The one that found it, which names its marker or its item wherever it is passed on."""
    offline: bool = False
    drive: str | None = None
    """The drive to plug in, when offline."""
    words: str | None = None
    """The sentence said, or the writing on screen, that matched."""
    language: str | None = None
    """That of the subtitles in which `words` stand, if their name gives it."""
    within_frames: int = 0
    """How far its ends may be out, if it is RAW that was indexed from frames which Resolve exported."""
    rough: bool = False
    """It was found by a keyframe alone, in a clip that is still waiting to be indexed. Its ends are arbitrary."""
    verifiable: bool = False
    """Whether `verify` can check it: its picture matched the query's words, and its footage is online."""
    verified: bool | None = None
    """The vision-language model's verdict, if it has been asked. It is already weighed into `confidence`."""
    boxes: tuple[Detection, ...] = ()
    """The objects in `frame` that the query asked for."""
    people: tuple[str, ...] = ()
    """The names of those on screen in it, longest first."""
    speakers: tuple[str, ...] = ()
    """The names of those who speak in it."""
    marks: tuple[EditorMark, ...] = ()
    """The editor's own: the whole clip's, and those on ranges that overlap it."""
    resolve: ResolveMarks | None = None
    used: tuple[Use, ...] = ()
    """The parts of it that lists, timelines and files hold."""
    framing: Framing | None = None
    """None where nothing in the picture tells its size."""
    moves: tuple[Move, ...] | None = None
    """What the camera does in it, and where. None, like `flaws`, if the camera pass has not looked."""
    flaws: tuple[FlawRange, ...] | None = None
    """What is wrong with it, and where."""

    @property
    def span(self) -> FrameRange:
        return FrameRange(self.source_in, self.source_out)

    @property
    def is_only_listed(self) -> bool:
        return self.matched == (BY_FILTER,)


class SyncedPicture(Struct, frozen=True, kw_only=True):
    media_id: str
    path: str
    kind: MediaKind
    source_in: int
    source_out: int
    frame: int
    """The one to show."""
    timecode_in: str
    timecode_out: str
    media_fps: Fraction
    start_s: float
    end_s: float
    query: str = ""
    offline: bool = False
    drive: str | None = None


class Hit(Take, frozen=True, kw_only=True):
    similar: tuple[Take, ...] = ()
    """Retakes and copies that look the same."""
    picture: SyncedPicture | None = None
    """For a hit in a sound file, the picture that was shot with it."""
    angles: tuple[SyncedPicture, ...] = ()
    """The same moment from other cameras, which the sync pass has paired by their sound."""


class HiddenHit(Hit, frozen=True, kw_only=True):
    rejection_ids: tuple[int, ...]
    """Pass these to rejections_restore to show the hit again."""


class QueryPart(Struct, frozen=True):
    kind: Literal["words", "wording", "phrase", "without", "filter"]
    """`wording` is plain words that are looked for everywhere but in the picture."""
    text: str


class Way(Struct, frozen=True):
    """One pass whose findings a search read."""

    pass_name: str
    label: str
    searched: int
    not_searched: int
    """Indexed clips that have not had the pass. Indexing them with it closes the gap."""
    needed: bool
    """The query names it, as `said:` does, and so can say nothing of a clip that lacks it."""
    indexing: int = 0
    """Of `not_searched`, those that a running job is about to give the pass."""


class UnindexedFolder(Struct, frozen=True):
    """Footage that the scope or `folder:` names, but that nobody has asked to index. `index` on `path` adds it."""

    path: str
    clips: int


class Found(Struct, kw_only=True):
    hits: list[Hit]
    total: int | None = 0
    """The confident hits that a larger `top_k` would give. None if there are too many to count."""
    more: bool = False
    """Whether a larger `top_k` would give more of them."""
    read_as: list[list[QueryPart]] = []
    """How the query was understood. A hit meets all the parts of one of these."""
    searched: int
    """Indexed media in the scope that the filters let through."""
    filtered_out: int = 0
    ways: list[Way] = []
    gaps: list[Way] = []
    """The ways that missed clips, where that may be why something was not found."""
    notes: list[str] = []
    """How names were read, which filters left nothing or look mistyped, and what a verdict made near misses."""
    not_indexed: int
    """Files in the scope that are still being copied or have not finished their picture pass. Failed ones do not count.
    Nor, in a search of the whole library, do those that nobody has asked to index, unless `folder:` names them."""
    indexing: int = 0
    """Of those, the ones that are queued or being indexed. The others need `index` to be run."""
    rough: int = 0
    """Of `not_indexed`, the ones that were searched by a few keyframes. `notes` names them."""
    unindexed_folders: list[UnindexedFolder] = []
    """Where such others lie, if the library does not list them yet."""
    gone: int = 0
    """Media that would have been hits, had their files not been moved, changed or deleted since."""
    hidden: int = 0
    """Hits that this search would show, had the editor not rejected them."""
    hidden_hits: list[HiddenHit] = []
    verifiable: bool = False
    """Whether the query has words about the picture, against which `verify` can check a hit."""

    @property
    def listed_but_idle(self) -> int:
        """Of `not_indexed`, those that the library lists and that no job is going to index."""
        return self.not_indexed - self.indexing - sum(folder.clips for folder in self.unindexed_folders)


class Search(Request[Found], frozen=True):
    """Search indexed footage, best hit first. A hit is a range with its best `frame`, and `confidence` is the chance
    that it is right. With none, `notes`, `gaps` and `not_indexed` say what went unsearched.

    `gaps` count clips that lack a pass, which index can add, and `unindexed_folders` names folders to index. `gone`
    counts matches whose files have moved, and `hidden` those that the editor has rejected. If `more` is true, raise
    `top_k`. Pass hits on to selects_add, timeline_place or marker_upsert.
    """

    OPERATION = "search"
    query: QueryText = ""
    scope: Scope = ()
    top_k: TopK = 5
    nearest: Nearest = False
    like: Like = None
    like_image: LikeImage = None
    verify: Annotated[
        bool, Meta(description="Slow: a vision-language model checks each hit, which moves its confidence.")
    ] = False
    group: Annotated[bool, Meta(description="Put retakes and copies under the best one, as `similar`.")] = True
    like_by: LikeBy = None

    def __post_init__(self) -> None:
        _check_question(self)
        check_top_k(self.top_k)
        if self.like_by and not (self.like or self.like_image):
            raise InvalidRequest(f"To search by {self.like_by}, give an example picture too.")

    @property
    def is_by_look(self) -> bool:
        return bool(self.like or self.like_image) and self.like_by != "face"


class Verdict(Struct):
    media_id: str
    frame: int
    verified: bool | None
    """None if the model would not say."""


class Rejected(Struct):
    query: str
    rejections: int
    """How many now hold for this search."""
    rejection_id: int | None = None
    restored: int = 0


class Reject(Request[Rejected], frozen=True):
    """Keep a wrong hit out of one search from now on. Give that search's own `query`.

    It may be empty for a search by `like` or `like_image`, which must then be given too. The hit stays out after the
    clip is indexed again, and other searches still find it.
    """

    OPERATION = "reject"
    query: QueryText
    media_id: MediaName
    source_in: Annotated[int, Meta(ge=0, lt=1 << 62)]
    source_out: Annotated[int, Meta(ge=1, lt=1 << 62)]
    undo: bool = False
    like: Like = None
    like_image: LikeImage = None
    matched: Annotated[
        tuple[str, ...],
        Meta(description="The hit's own `matched`. Without it, any hit on these frames is hidden."),
    ] = ()

    def __post_init__(self) -> None:
        _check_question(self)
        if self.source_out <= self.source_in:
            raise InvalidRequest("`source_out` must be greater than `source_in`. Give the hit's own range.")
