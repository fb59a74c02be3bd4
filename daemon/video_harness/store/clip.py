"""What search needs to know about one media, drawn from its sidecar."""

from bisect import bisect_right
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from msgspec import Struct, field

from video_harness.core.detections import Detection
from video_harness.core.facts import Boundary, MediaFacts, MediaKind, Shot, Word
from video_harness.core.timebase import FrameRange
from video_harness.models.identity import DIMENSIONS
from video_harness.store.appearances import Appearance
from video_harness.store.sidecar import Sidecar
from video_harness.store.sidecar.records import (
    Recipe,
    RecordTypes,
)
from video_harness.store.sightings import Sighting, Sightings

_RUNS_ON_WITHIN_S = 2
VECTOR_BYTES = 2 * DIMENSIONS
Vectors = npt.NDArray[np.float32]


def pack_vectors(vectors: Vectors) -> bytes:
    return vectors.astype("<f2").tobytes()


def unpack_vectors(packed: bytes, dimensions: int = DIMENSIONS) -> Vectors:
    return np.frombuffer(packed, "<f2").reshape(-1, dimensions).astype(np.float32)


class Passage(Struct, frozen=True, array_like=True):
    """Words that belong to a range."""

    span: FrameRange
    text: str
    frame: int | None = None
    """The one that was looked at."""
    tags: dict[str, list[str]] = {}
    words: list[Word] = []
    """Where each word has its own time, a hit is narrowed to the words that matched."""
    describes_picture: bool = False
    pass_name: str = ""
    """This and `describes_picture` are filled in from its pass when it is indexed."""
    track: int = 0
    """Where a pass has several versions of the same words, such as subtitles in two languages. 0 is the main one."""
    language: str | None = None
    """Names its track."""

    @property
    def may_cross_cut(self) -> bool:
        """Timed words run on across a cut. Anything else belongs to the shot in which it was seen."""
        return bool(self.words)


class LabelledRange(Struct, frozen=True, array_like=True):
    """A range that shows or sounds like one of a fixed set of things, such as `pan-left` or `applause`."""

    span: FrameRange
    label: str
    score: float = 1.0
    """0 to 1: how sure the pass is."""
    details: dict[str, float] = {}
    """Any measurements, such as a count or the edges of a box."""
    pass_name: str = ""
    """Filled in when it is indexed."""


class Embedding(Struct, frozen=True, array_like=True):
    """A unit vector that belongs to a range, in a named space such as `thoughts`."""

    span: FrameRange
    space: str
    """Vectors in one space are compared, so a space that two models can fill should include the model's name."""
    vector: bytes
    """From `pack_vectors`."""
    pass_name: str = ""
    """Filled in when it is indexed."""


Searchable = Passage | LabelledRange | Sighting | Embedding | Appearance


class IndexedMoment(Struct, frozen=True, array_like=True):
    source_in: int
    source_out: int
    source_frame: int
    shot: int
    thumbnail_offset: int | None


class Clip(Struct, frozen=True, kw_only=True):
    media_id: str
    facts: MediaFacts
    boundaries: list[Boundary]
    moments: list[IndexedMoment]
    passages: list[Passage]
    damaged: list[FrameRange]
    sightings: Sightings = field(default_factory=Sightings)
    changes: Sightings = field(default_factory=Sightings)
    """Where something may come or go that no sampled frame shows. None crosses a cut."""
    as_heard: list[Passage] = []
    """Its sentences before the editor's corrections, if any have changed them."""
    rough_from: int | None = None
    """From this frame on, its moments are a few keyframes that stand in until the picture pass gets there."""

    @property
    def shots(self) -> list[Shot]:
        ends = [boundary.source_frame for boundary in self.boundaries[1:]] + [self.facts.frames]
        return [
            Shot(source_in=boundary.source_frame, source_out=end, transition=boundary.transition)
            for boundary, end in zip(self.boundaries, ends, strict=False)
        ]

    def shots_around(self, span: FrameRange) -> FrameRange:
        """From the start of the shot in which it begins to the end of the one in which it ends, less dissolves."""
        first, after = (
            bisect_right(self.boundaries, frame, key=lambda boundary: boundary.source_frame)
            for frame in (span.source_in, span.source_out - 1)
        )
        starts = [b.blend.source_out if b.blend else b.source_frame for b in self.boundaries[first - 1 : first]]
        ends = [b.blend.source_in if b.blend else b.source_frame for b in self.boundaries[after : after + 1]]
        return FrameRange(max(starts, default=0), min(ends, default=self.facts.frames))

    def shot_at(self, frame: int) -> FrameRange:
        """Without its dissolves, which show the neighbouring shot too, but always including the given frame."""
        own = FrameRange(frame, frame + 1)
        return self.shots_around(own).extended_to(own)

    def moment_index_at(self, frame: int) -> int:
        return max(0, bisect_right(self.moments, frame, key=lambda moment: moment.source_in) - 1)

    def moments_over(self, span: FrameRange) -> slice:
        return slice(self.moment_index_at(span.source_in), self.moment_index_at(span.source_out - 1) + 1)

    def objects_in(self, moment: IndexedMoment, kinds: Container[str] | None = None) -> Sequence[Detection] | None:
        """Of those kinds or of all, the surest first. None where no detector has looked."""
        sighting = self.sightings.over(moment.source_frame, kinds)
        return sighting.detections if sighting else None

    def objects_at(self, frame: int) -> Sequence[Detection]:
        """Only what was seen in that very frame, since a box drawn on another would be out of place."""
        sighting = self.sightings.over(frame)
        return sighting.detections if sighting and sighting.frame == frame else ()

    def passages_of(self, pass_name: str, track: int = 0) -> list[Passage]:
        return [passage for passage in self.passages if (passage.pass_name, passage.track) == (pass_name, track)]

    def languages_of(self, pass_name: str) -> list[str]:
        """One for each of its tracks, in order, if they are named."""
        named = {each.track: each.language for each in self.passages if each.pass_name == pass_name and each.language}
        return [named[track] for track in sorted(named)]

    def caption_at(self, frame: int) -> Passage | None:
        return next((p for p in self.passages if p.describes_picture and frame in p.span), None)

    def words_from(self, place: int) -> list[Word]:
        """A sentence's words and, if it runs straight on, the next one's: a phrase may span the two."""
        sentence = self.passages[place]
        later = (self.passages[each] for each in range(place + 1, len(self.passages)))
        following = next((p for p in later if (p.pass_name, p.track) == (sentence.pass_name, sentence.track)), None)
        if not (sentence.words and following):
            return sentence.words
        pause_frames = following.span.source_in - sentence.span.source_out + 1
        runs_on = 0 <= pause_frames <= _RUNS_ON_WITHIN_S * self.facts.media_fps
        return sentence.words + following.words if runs_on else sentence.words

    def sentences_over(self, span: FrameRange, pass_names: Container[str]) -> list[Passage]:
        """Of one track: the first whose words start and end where the range does, else the first that has any."""
        over = [
            each for each in self.passages if each.words and each.pass_name in pass_names and each.span.overlaps(span)
        ]
        starts = {each.track for each in over for word in each.words if word.source_in == span.source_in}
        ends = {each.track for each in over for word in each.words if word.source_out == span.source_out}
        track = min(starts & ends or {each.track for each in over}, default=0)
        return [each for each in over if each.track == track]


class Summary(Struct, frozen=True, kw_only=True):
    """The little that is kept in memory for every media."""

    finished: dict[str, Recipe]
    is_searchable: bool
    """Its whole picture has been embedded."""
    is_rough: bool = False
    """Some of it is known only by a few keyframes."""
    has_all_shots: bool
    kind: MediaKind
    shots: int
    moments: int
    damaged: int
    duration_s: float
    width: int
    height: int
    camera: str | None
    shoot_date: str | None
    has_old_facts: bool = False
    """An earlier release read the file's facts, and may have read them wrongly."""
    warnings: tuple[str, ...] = ()
    """What its passes skipped or guessed."""
    corrections: dict[str, int] = {}
    """How many places in its transcript each of the editor's corrections has changed, by the correction's key."""
    appearances_crc: int | None = None
    """Changes when its faces or voices do. None if it has none."""

    @property
    def is_begun(self) -> bool:
        """There is something of it to search."""
        return bool(self.moments) or self.is_searchable


class Digest(Struct, frozen=True):
    """All that the catalog stores of one media."""

    summary: Summary
    clip: Clip
    packed_vectors: bytes
    """One for each of the clip's moments."""
    ranges: list[LabelledRange]
    embeddings: list[Embedding]
    appearances: list[Appearance] = []
    """Kept by `People`, apart from the catalog's file, which so holds nobody's face or voice."""


class Indexer(NamedTuple):
    """What the passes tell the catalog: how to read a sidecar, and what to store of it."""

    version: str
    """A catalog that was built under another is built again."""
    record_types: RecordTypes
    digest_of: Callable[[Sidecar], Digest]
