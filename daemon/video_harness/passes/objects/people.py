"""How many people a frame shows."""

from collections.abc import Iterable, Sequence

from video_harness.core.detections import Detection

PERSON = "person"
COUNTED_SCORE = 0.85
"""See docs/benchmarks.md#objects. Counts are stored in the catalog, so a change needs a new layout version."""
PASSING_SCORE = 0.5
"""Enough to rule out a range whose sampled frame showed no such thing."""


def people_among(detections: Iterable[Detection]) -> list[Detection]:
    """Those that are sure enough to be counted, however small."""
    return [each for each in detections if each.kind == PERSON and each.score >= COUNTED_SCORE]


def count_people(detections: Sequence[Detection]) -> int | None:
    """None if nobody can be counted but there is any sign of someone, so that 0 can be relied on."""
    if counted := people_among(detections):
        return len(counted)
    return None if any(each.kind == PERSON for each in detections) else 0


def shows_a_passer_by(detections: Iterable[Detection]) -> bool:
    return any(each.kind == PERSON and each.score >= PASSING_SCORE for each in detections)
