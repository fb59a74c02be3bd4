"""The gaps between probes, and the spans of frames that are decoded for them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange

Gap = tuple[int, int]
"""The source frames of two neighbouring probes."""

CUT_CONTEXT_FRAMES = 6
"""A cut is judged against this many frames on each side."""


def opened(gap: Gap) -> FrameRange:
    """A cut on a keyframe is judged against the frames after it too."""
    return FrameRange(gap[0], gap[1] + 1 + CUT_CONTEXT_FRAMES)


def widened(span: FrameRange, frames: int) -> FrameRange:
    return FrameRange(span.source_in - frames, span.source_out + frames)


def joined(spans: Iterable[FrameRange], window: FrameRange) -> list[FrameRange]:
    """Their parts in the window, in order, with those that meet made one."""
    apart: list[FrameRange] = []
    for span in sorted(span.clamped_to(window) for span in spans):
        apart.append(apart.pop().extended_to(span) if apart and span.source_in <= apart[-1].source_out else span)
    return apart


def runs_of(gaps: list[Gap]) -> Iterator[list[Gap]]:
    starts = [index for index, gap in enumerate(gaps) if index == 0 or gaps[index - 1][1] != gap[0]]
    return (gaps[start:stop] for start, stop in pairwise([*starts, len(gaps)]))


def within(sorted_frames: NDArray[np.int64], span: FrameRange) -> list[int]:
    start, stop = np.searchsorted(sorted_frames, (span.source_in, span.source_out))
    return [int(frame) for frame in sorted_frames[start:stop]]
