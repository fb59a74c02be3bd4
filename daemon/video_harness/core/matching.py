"""What is known of where a stretch of a finished movie comes from."""

import math
from typing import Literal

from msgspec import Struct

from video_harness.core.facts import Moment
from video_harness.core.timebase import FrameRange

Proof = Literal["motion", "photo", "picture"]
"""`motion`: it moves as the clip does. `photo`: it shows a still. `picture`: it looks the same, but nothing moves."""


class Lead(Struct, frozen=True, kw_only=True):
    """A clip that looks like a piece of an edit."""

    media_id: str
    closest: tuple[Moment, ...]
    alike: tuple[FrameRange, ...]
    """All that is nearly as close, which from a locked-off camera is the whole clip."""
    is_likeliest: bool
    """It is searched even if no features are shared, as in a blurred or a dark picture."""


class Line(Struct, frozen=True):
    """Which source frame each frame of an edit shows."""

    record_frame: int
    position: float
    """At `record_frame`, in source frames. Where the rates differ, its fraction decides which frames are dropped."""
    step: float
    """Source frames for each frame of the edit."""

    def position_at(self, record_frame: int) -> float:
        return self.position + (record_frame - self.record_frame) * self.step

    def frame_at(self, record_frame: int) -> int:
        return math.floor(self.position_at(record_frame))


class Finding(Struct, frozen=True, kw_only=True):
    media_id: str
    line: Line
    proof: Proof
    score: float
    """0 to 1: how closely it agrees. Only those with the same proof can be compared."""
    is_mirrored: bool = False
    moves_faintly: bool = False
    """Its proof is only `picture`, though something moves. A cut may be hidden in it."""


class Traced(Struct, frozen=True):
    """Frames of an edit, with no cut among them, and every place that shows them."""

    span: FrameRange
    findings: tuple[Finding, ...] = ()
    is_blank: bool = False

    @property
    def proven(self) -> list[Finding]:
        return [each for each in self.findings if each.proof != "picture"]
