"""Packet sizes as a hint that something came and went between two pictures that look alike."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from video_harness.vision.decoder import PictureTable

_SPIKE_RATIO = 1.6
_INTRA_STEP_RATIO = 1.15
_CONTEXT_PICTURES = 24
_REFERENCE_INTERVAL = 5
"""Encoders put a reference picture at least this often, and the small ones between say little."""


def has_spike(table: PictureTable, first_frame: int, last_frame: int) -> bool:
    first, last = np.searchsorted(table.frames, (first_frame, last_frame)).tolist()
    if table.intra_only:
        steps = np.diff(np.log1p(table.sizes_bytes[first : last + 1]))
        return bool(np.abs(steps).max() > np.log(_INTRA_STEP_RATIO))
    around = slice(max(0, first - _CONTEXT_PICTURES), last + _CONTEXT_PICTURES)
    predicted = table.sizes_bytes[around][~table.is_keyframe[around]]
    if len(predicted) < _REFERENCE_INTERVAL:
        return True
    usual = np.median(sliding_window_view(predicted, _REFERENCE_INTERVAL).max(axis=1))
    return bool(table.sizes_bytes[first + 1 : last].max(initial=0) > _SPIKE_RATIO * usual)
