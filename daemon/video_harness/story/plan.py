"""A story as it is stored: what fills each beat, where that lies in time, and what else could."""

import math
from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from video_harness.core.facts import MediaKind
from video_harness.core.quality import Framing
from video_harness.core.timebase import FrameRange
from video_harness.protocol.stories import BeatKind, StoryOptions

MAX_ALTERNATIVES = 5
_ENDLESS_FRAMES = 1 << 32


class Blemish(Struct, frozen=True):
    span: FrameRange
    what: str
    """Ends the sentence "These frames are…"."""


class Source(Struct, frozen=True, kw_only=True):
    """A stretch of footage that could fill a beat."""

    media_id: str
    path: str
    kind: MediaKind
    media_fps: Fraction
    assumed_rate: bool = False
    has_sound: bool = False
    reach: FrameRange
    """All that may be taken: a hit inside one shot, or a spoken line and the silence after it."""
    clean: FrameRange
    """The best part of that which is usable and unused, which may be empty."""
    frame: int
    setup: str
    """The same for the stretches of one shot, and for its retakes."""
    confidence: float = 1.0
    rating: int | None = None
    """The lowest of the frames that would be taken first."""
    framing: Framing | None = None
    blemishes: tuple[Blemish, ...] = ()
    speech: tuple[FrameRange, ...] = ()
    """Where a picture's own sound holds sentences."""
    pieces: tuple[FrameRange, ...] = ()
    """Of a spoken line, all of which are played, end to end. There are several if it was tightened."""
    words: str | None = None
    notes: tuple[str, ...] = ()
    heard_in: tuple[tuple[str, FrameRange], ...] = ()
    """The same line, in the other recordings of it that the story found."""

    def record_frames(self, span: FrameRange, fps: Fraction) -> int:
        """The longest that it can last on a timeline at that rate."""
        if self.kind == "still":
            return _ENDLESS_FRAMES * span.frames
        return span.frames if self.assumed_rate else math.floor(span.frames * fps / self.media_fps)

    def source_frames(self, record_frames: int, fps: Fraction) -> int:
        if self.kind == "still":
            return 1
        return record_frames if self.assumed_rate else math.ceil(record_frames * self.media_fps / fps)

    def overlaps(self, other: "Source") -> bool:
        return self.media_id == other.media_id and self.reach.overlaps(other.reach)

    def repeats(self, other: "Source") -> bool:
        """It has the same frames, or the same line from another camera."""
        is_same_line = any(
            media_id == other.media_id and any(map(span.overlaps, other.pieces)) for media_id, span in self.heard_in
        )
        return is_same_line or self.overlaps(other)

    @property
    def media_ids(self) -> set[str]:
        return {self.media_id, *(media_id for media_id, _ in self.heard_in)}


class Shot(Struct, frozen=True):
    source: Source
    span: FrameRange
    record_in: int
    record_frames: int

    @property
    def record_out(self) -> int:
        return self.record_in + self.record_frames

    @property
    def cuts_into_speech(self) -> bool:
        ends = (self.span.source_in, self.span.source_out)
        return any(said.source_in < end < said.source_out for said in self.source.speech for end in ends)


class PlannedBeat(Struct, kw_only=True):
    text: str
    kind: BeatKind
    wanted_s: float | None = None
    over: int | None = None
    """The place in the plan of the spoken beat that it covers."""
    is_voice_over: bool = False
    shots: list[Shot] = []
    alternatives: list[Source] = []
    by_hand: bool = False
    """The editor has swapped something in, which planning again keeps."""
    notes: list[str] = []

    @property
    def frames(self) -> int:
        return sum(shot.record_frames for shot in self.shots)


class Plan(Struct, kw_only=True):
    brief: str
    options: StoryOptions
    fps: Fraction
    beats: list[PlannedBeat]
    length_s: float | None = None
    """From the options, or else from the brief."""
    music_id: str | None = None
    music_beats: list[int] = []
    """Their frames, as far as the cut runs."""
    notes: list[str] = []
    made_within: str | None = None
    """The folder to which its maker was kept."""

    @property
    def shots(self) -> Iterator[Shot]:
        return (shot for beat in self.beats for shot in beat.shots)

    @property
    def frames(self) -> int:
        return max((shot.record_out for shot in self.shots), default=0)

    @property
    def media_ids(self) -> set[str]:
        alternatives = {source.media_id for beat in self.beats for source in beat.alternatives}
        return alternatives | {shot.source.media_id for shot in self.shots} | {*filter(None, [self.music_id])}

    def is_heard(self, beat: PlannedBeat, shot: Shot) -> bool:
        """B-roll is silent, and so is a picture whose own sound would begin or end in the middle of a sentence."""
        return beat.kind == "speech" or (shot.source.has_sound and beat.over is None and not shot.cuts_into_speech)
