"""Finds where the picture is unlike a moment's sampled frame, and which frames there are worth showing the detector."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange
from video_harness.media.picture import Picture
from video_harness.media.sweep import Glimpse
from video_harness.store.clip import IndexedMoment

Miniature = NDArray[np.uint8]

_MINIATURE_PX, _MINIATURES_PER_S = (96, 54), 3
_CHANGED_LEVELS = 24
_LEAST_SHARE = 0.002
"""Of the picture. It is about that of a person a tenth as tall."""
_SECONDS_PER_LOOK = 5
"""A look costs as much as a moment, so this bounds what footage with nobody in it adds."""
_MARGIN_S, _APART_S = 0.6, 2


class Stretch(NamedTuple):
    span: FrameRange
    """All the frames between two that are like the sampled one, or up to the moment's end."""
    frames_to_see: list[int]


def miniature_of(fps: Fraction, picture: Picture, span: FrameRange) -> Miniature | None:
    """What is kept of a glimpse."""
    is_due = -span.source_in % max(1, round(fps / _MINIATURES_PER_S)) < span.frames
    return picture.miniature(*_MINIATURE_PX) if is_due else None


def changes_in(
    moment: IndexedMoment, shot: FrameRange, glimpses: Sequence[Glimpse[Miniature | None]], fps: Fraction
) -> list[Stretch]:
    """In time order. None holds the sampled frame."""
    kept = {span.source_in: each for span, each in glimpses if each is not None and span.source_in >= moment.source_in}
    if not kept:
        return []
    sampled = kept.pop(min(kept, key=lambda frame: abs(frame - moment.source_frame)))
    shares = {frame: _share_changed(each, sampled) for frame, each in kept.items()}
    shares |= dict.fromkeys((moment.source_in - 1, moment.source_frame, moment.source_out), 0)
    count = math.ceil((moment.source_out - moment.source_in) / fps / _SECONDS_PER_LOOK)
    to_see = sorted(islice(_worth_seeing(moment, shot, shares, fps), count))
    return [Stretch(span, [frame for frame in to_see if frame in span]) for span in _changed_spans(shares)]


def _share_changed(picture: Miniature, sampled: Miniature) -> float:
    """Allowing for a change of exposure."""
    difference = picture.astype(np.int16) - sampled
    difference -= np.median(difference[::4, ::4], axis=(0, 1)).astype(np.int16)
    return float((np.abs(difference).max(axis=2) > _CHANGED_LEVELS).mean())


def _changed_spans(shares: dict[int, float]) -> Iterator[FrameRange]:
    frames = sorted(shares)
    for is_changed, group in groupby(range(len(frames)), lambda place: shares[frames[place]] >= _LEAST_SHARE):
        if is_changed:
            places = list(group)
            yield FrameRange(frames[places[0] - 1] + 1, frames[places[-1] + 1])


def _worth_seeing(moment: IndexedMoment, shot: FrameRange, shares: dict[int, float], fps: Fraction) -> Iterator[int]:
    """The most changed first, each apart from the sampled frame, the others and the moments beside it."""
    margin, apart = round(_MARGIN_S * fps), _APART_S * fps
    start = shot.source_in if moment.source_in <= shot.source_in else moment.source_in + margin
    stop = shot.source_out if moment.source_out >= shot.source_out else moment.source_out - margin
    seen: list[int] = []
    for frame in sorted(shares, key=lambda frame: -shares[frame]):
        is_new = abs(frame - moment.source_frame) >= margin and all(abs(frame - each) >= apart for each in seen)
        if is_new and start <= frame < stop and shares[frame] >= _LEAST_SHARE:
            seen.append(frame)
            yield frame
