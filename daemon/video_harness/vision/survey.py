"""The coarse look at a clip, which decides what is worth decoding in full."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from video_harness.media import SampleMode
from video_harness.timebase import FrameRange
from video_harness.vision.decoder import Decoder
from video_harness.vision.likeness import HEIGHT_PX, WIDTH_PX, Miniature, mismatch

_LONGEST_SKIP_S = 2.1
_ALIKE_MISMATCH = 0.12
_MOSTLY_OPEN = 0.7
_SPIKE_RATIO = 1.6
_SPIKE_REACH_PICTURES = 8
_FOLLOW_THROUGH_FRAMES = 6
"""A cut on a keyframe is judged against the frames after it too."""


class Stretch(NamedTuple):
    """Consecutive pictures: their source frames, and a stack of their miniatures."""

    frames: list[int]
    pictures: NDArray[np.uint8]


class Sighting(NamedTuple):
    """What was seen of a window: every miniature by source frame, and the stretches that were decoded in full."""

    miniatures: dict[int, Miniature]
    stretches: list[Stretch]


class Survey:
    """Looks at windows of a clip, in order. What it sees in one never depends on the windows before."""

    def __init__(self, decoder: Decoder, mode: SampleMode) -> None:
        self._decoder = decoder
        self._mode = mode
        self._fps = float(decoder.facts.media_fps)
        self._probe_frames = _probe_frames(decoder)
        self._decoded: dict[int, Miniature] = {}

    def look_at(self, window: FrameRange) -> Sighting:
        self._decoded = {frame: each for frame, each in self._decoded.items() if frame >= window.source_in}
        probes = self._probes_in(window) if self._mode == "scene" else {}
        miniatures, stretches = dict(probes), []
        for span in self._suspect_spans(window, probes):
            if decoded := self._decode(span):
                miniatures |= decoded
                stretches.append(Stretch(list(decoded), np.stack(list(decoded.values()))))
        return Sighting(dict(sorted(miniatures.items())), stretches)

    def widened(self, span: FrameRange) -> FrameRange:
        """`span` taken out to the probes around it, where they are near, so that its ends can be skipped too."""
        reach = round(_LONGEST_SKIP_S * self._fps)
        before = _within(self._probe_frames, FrameRange(span.source_in - reach, span.source_in + 1))
        after = _within(self._probe_frames, FrameRange(span.source_out - 1, span.source_out + reach))
        wide = FrameRange(max(before, default=span.source_in), min(after, default=span.source_out - 1) + 1)
        return wide.clamped_to(self._decoder.facts.whole)

    def _probes_in(self, window: FrameRange) -> dict[int, Miniature]:
        frames = _within(self._probe_frames, window)
        for picture in self._decoder.keyframes([frame for frame in frames if frame not in self._decoded]):
            self._decoded[picture.frame] = picture.miniature(WIDTH_PX, HEIGHT_PX)
        return {frame: self._decoded[frame] for frame in frames if frame in self._decoded}

    def _suspect_spans(self, window: FrameRange, probes: dict[int, Miniature]) -> list[FrameRange]:
        spans: list[FrameRange] = []
        for first, last in pairwise(sorted({window.source_in, *probes, window.source_out - 1})):
            if first in probes and last in probes and self._is_quiet(first, last):
                continue
            span = FrameRange(first, last + 1 + _FOLLOW_THROUGH_FRAMES).clamped_to(window)
            spans.append(spans.pop().extended_to(span) if spans and spans[-1].overlaps(span) else span)
        mostly_open = sum(span.frames for span in spans) > _MOSTLY_OPEN * window.frames
        return [window] if mostly_open or not probes else spans

    def _is_quiet(self, first: int, last: int) -> bool:
        return (
            last - first <= _LONGEST_SKIP_S * self._fps
            and not self._has_spike(first, last)
            and mismatch(self._decoded[first], self._decoded[last]) < _ALIKE_MISMATCH
        )

    def _has_spike(self, first: int, last: int) -> bool:
        """Whether packet sizes hint at something that came and went between two probes."""
        table = self._decoder.table
        start, stop = np.searchsorted(table.frames, (first, last))
        sizes = table.sizes_bytes[start : stop + 1]
        if table.intra_only:
            return bool(np.any(np.abs(np.diff(np.log1p(sizes))) > 0.15))
        if table.is_keyframe[start + 1 : stop].any():
            return True
        low = max(0, start - 24)
        around = np.where(table.is_keyframe[low : stop + 24], 0, table.sizes_bytes[low : stop + 24])
        if len(around) < 8:
            return True
        usual = np.median(sliding_window_view(around, 5).max(axis=1))
        return bool(sizes[1:-1].max(initial=0) > _SPIKE_RATIO * usual)

    def _decode(self, span: FrameRange) -> dict[int, Miniature]:
        frames = _within(self._decoder.table.frames, span)
        if missing := [frame for frame in frames if frame not in self._decoded]:
            for picture in self._decoder.pictures(FrameRange(missing[0], missing[-1] + 1)):
                self._decoded[picture.frame] = picture.miniature(WIDTH_PX, HEIGHT_PX)
        return {frame: self._decoded[frame] for frame in frames if frame in self._decoded}


def _probe_frames(decoder: Decoder) -> NDArray[np.int64]:
    """The pictures that are cheap to reach: keyframes, or where all are, one every half second and the last."""
    table = decoder.table
    if not table.intra_only:
        return table.frames[table.is_keyframe]
    step = max(1, round(decoder.facts.media_fps / 2))
    return np.union1d(table.frames[::step], table.frames[-1:])


def _within(sorted_frames: NDArray[np.int64], span: FrameRange) -> list[int]:
    start, stop = np.searchsorted(sorted_frames, (span.source_in, span.source_out))
    return [int(frame) for frame in sorted_frames[start:stop]]
