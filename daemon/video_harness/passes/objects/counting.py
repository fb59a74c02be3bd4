"""How many people there are through a shot. Nobody is claimed only where nobody can be coming or going."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap

from video_harness.core.timebase import FrameRange
from video_harness.passes.objects.people import count_people, shows_a_passer_by
from video_harness.store.sidecar.records import ObjectsSeen
from video_harness.store.sightings import Sighting

_FEWEST_FRAMES = 12
"""With someone on both sides of it, little more than the sampled frame may be left, which is of no use."""


def by_shot(moments: Sequence[ObjectsSeen]) -> list[Sequence[ObjectsSeen]]:
    starts = [place for place, seen in enumerate(moments) if not (place and seen.continues)]
    return [moments[start:stop] for start, stop in pairwise([*starts, len(moments)])]


def joined_changes(shot: Sequence[ObjectsSeen]) -> list[Sighting]:
    """One that runs on into the next moment is one change."""
    joined: list[Sighting] = []
    for change in (change for seen in shot for change in seen.changes):
        span, objects = FrameRange(change.source_in, change.source_out), change.objects
        if joined and joined[-1].span.source_out == span.source_in:
            earlier = joined.pop()
            span, objects = earlier.span.extended_to(span), [*earlier.detections, *objects]
        joined.append(Sighting(span, span.middle, objects, is_change=True))
    return joined


def people_through(shot: Sequence[ObjectsSeen], changes: Sequence[Sighting]) -> Iterator[tuple[FrameRange, int | None]]:
    """In time order. None where there may be someone."""
    crossed = [change.span for change in changes if _may_be_someone(change, shot)]
    for seen in shot:
        if (people := count_people(seen.objects)) != 0:
            yield seen.span, people
            continue
        first = bisect_right(crossed, seen.source_in, key=lambda span: span.source_out)
        stop = bisect_left(crossed, seen.source_out, key=lambda span: span.source_in)
        doubtful = [span.clamped_to(seen.span) for span in crossed[first:stop]]
        edges = (edge for span in doubtful for edge in (span.source_in, span.source_out))
        for part in starmap(FrameRange, pairwise(sorted({seen.source_in, *edges, seen.source_out}))):
            yield part, None if part in doubtful or (doubtful and part.frames < _FEWEST_FRAMES) else 0


def _may_be_someone(change: Sighting, shot: Sequence[ObjectsSeen]) -> bool:
    """They were seen in it, or in a moment that it touches."""
    first = bisect_left(shot, change.span.source_in, key=lambda seen: seen.source_out)
    touched = shot[first : bisect_right(shot, change.span.source_out, key=lambda seen: seen.source_in)]
    return any(map(shows_a_passer_by, (change.detections, *(seen.objects for seen in touched))))
