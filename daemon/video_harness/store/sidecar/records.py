"""The lines of a sidecar. docs/formats.md describes them, and a test keeps that page true."""

import functools
import operator
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from fractions import Fraction
from typing import Any, cast

from msgspec import Struct

from video_harness.core.detections import Detection
from video_harness.core.errors import InvalidRequest
from video_harness.core.facts import Boundary, MediaFacts, SampleMode, Word
from video_harness.core.serial import from_json
from video_harness.core.timebase import FrameRange

FORMAT = "video-harness"
FORMAT_VERSION = 1
FACTS_VERSION = 1
"""Raise it when a file's facts are read differently, and those already stored are read again."""


class Header(Struct, frozen=True, kw_only=True, tag="header"):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    media_id: str
    facts: MediaFacts
    facts_version: int = FACTS_VERSION

    def __post_init__(self) -> None:
        _check(self.facts)


def _check(facts: MediaFacts) -> None:
    if min(facts.media_fps, facts.time_base_s, facts.timecode_fps or 1) <= 0 or facts.frames < 1:
        raise ValueError("no media has such a rate or length")
    if facts.shoot_date:
        date.fromisoformat(facts.shoot_date)
    try:
        _ = facts.clock
    except InvalidRequest as error:
        raise ValueError(str(error)) from error


class Recipe(Struct, frozen=True, kw_only=True):
    """All that decides what a run finds."""

    pass_name: str
    model: str
    mode: SampleMode
    algorithm: int
    lut: str = ""
    """A digest of the LUT through which the pictures were seen."""


class Record(Struct, frozen=True, kw_only=True):
    run: int


class CorrectedFacts(Record, frozen=True, kw_only=True, tag="facts"):
    """Takes the place of the header's. It belongs to no run, so its `run` is 0."""

    facts: MediaFacts
    facts_version: int

    def __post_init__(self) -> None:
        _check(self.facts)


class RunStart(Record, frozen=True, kw_only=True, tag="start"):
    """Written again when a run resumes, which voids its records since the last checkpoint."""

    recipe: Recipe


class Checkpoint(Record, frozen=True, kw_only=True, tag="checkpoint"):
    findings: int
    """How many the run has written, which shows up a line lost to a damaged disk."""
    resume: str
    by_type: dict[str, int] = {}
    """The same count for each type, so that a record of an unknown type cannot pass for a lost line."""


class RunEnd(Record, frozen=True, kw_only=True, tag="end"):
    discarded: bool = False


class ShotStart(Record, frozen=True, kw_only=True, tag="shot"):
    boundary: Boundary


class Ranged(Record, frozen=True, kw_only=True):
    source_in: int
    source_out: int

    @property
    def span(self) -> FrameRange:
        return FrameRange(self.source_in, self.source_out)


class Sample(Ranged, frozen=True, kw_only=True, tag="sample"):
    source_frame: int
    pts_seconds: float
    media_fps: Fraction
    embedding: bytes


class Thumbnail(Record, frozen=True, kw_only=True, tag="thumbnail"):
    source_frame: int
    jpeg: bytes


class Damage(Ranged, frozen=True, kw_only=True, tag="damage"):
    pass


class Change(Struct, frozen=True, kw_only=True):
    """A part of a moment that is unlike its sampled frame."""

    source_in: int
    source_out: int
    objects: list[Detection]
    """The surest of each kind in the frames of it that were looked at, if any were."""


class ObjectsSeen(Ranged, frozen=True, kw_only=True, tag="objects"):
    source_frame: int
    objects: list[Detection]
    changes: list[Change] = []
    continues: bool = False
    """It is in the same shot as the moment before."""


class CaptionRecord(Ranged, frozen=True, kw_only=True, tag="caption"):
    source_frame: int
    description: str
    tags: dict[str, list[str]]


class Sentence(Ranged, frozen=True, kw_only=True, tag="sentence"):
    text: str
    words: list[Word]
    language: str | None = None


class ScreenText(Ranged, frozen=True, kw_only=True, tag="text"):
    source_frame: int
    text: str


class UnknownRecord(Struct, frozen=True):
    """A line of a type that another release or program wrote."""

    type: str
    run: int | None = None


_BUILT_IN: tuple[type[Record], ...] = (
    CorrectedFacts,
    RunStart,
    Checkpoint,
    RunEnd,
    ShotStart,
    Sample,
    Thumbnail,
    Damage,
    ObjectsSeen,
    CaptionRecord,
    Sentence,
    ScreenText,
)


def type_name(kind: type[Record]) -> str:
    return str(kind.__struct_config__.tag)


class RecordTypes:
    """The kinds of line that a reader understands: those above, and any that passes have added."""

    def __init__(self, added: Iterable[type[Record]] = ()) -> None:
        kinds = dict.fromkeys((*_BUILT_IN, *added))
        self.names = frozenset(map(type_name, kinds))
        if len(self.names) < len(kinds) or not all(kind.__struct_config__.tag for kind in kinds):
            raise TypeError("Each kind of record needs a tag of its own.")
        self._union: Any = functools.reduce(operator.or_, kinds)

    def parse(self, line: bytes) -> Record | UnknownRecord | None:
        """None for a damaged line."""
        with suppress(ValueError, RecursionError):
            return cast(Record, from_json(line, self._union))
        with suppress(ValueError, RecursionError):
            record = from_json(line, UnknownRecord)
            return None if record.type in self.names else record
        return None


BUILT_IN_TYPES = RecordTypes()
