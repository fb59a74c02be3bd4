"""Packet sizes as a hint that something came and went between two pictures that look alike."""

import numpy as np

from video_harness.vision.table import PictureTable

_SPIKE_RATIO = 1.4
_LATE_SPIKE_RATIO = 1.2
"""An encoder that looks ahead spends little on the last pictures before a keyframe, as nothing will refer to them."""
_LATE_PICTURES = 4
_LEAST_KEYFRAME_SHARE = 0.1
_INTRA_STEP_RATIO = 1.15

# Each side spans a reference picture or two, and leaves room for the other end of a short insert.
_BEFORE, _AFTER = range(-12, -3), range(7, 16)


def has_spike(table: PictureTable, first_frame: int, last_frame: int) -> bool:
    first, last = table.index_shown_at(first_frame), table.index_shown_at(last_frame)
    sizes = table.sizes_bytes
    if table.intra_only:
        return bool(np.abs(np.diff(np.log1p(sizes[first : last + 1]))).max() > np.log(_INTRA_STEP_RATIO))
    between = np.arange(first + 1, last)
    around = np.clip(between[:, None] + [*_BEFORE, *_AFTER], 0, len(sizes) - 1)
    usual = np.where(table.is_keyframe[around], 0, sizes[around]).max(axis=1)
    ratios = np.where(last - between <= _LATE_PICTURES, _LATE_SPIKE_RATIO, _SPIKE_RATIO)
    least = _LEAST_KEYFRAME_SHARE * min(sizes[first], sizes[last])
    return bool(np.any(sizes[between] > np.maximum(ratios * usual, least)))
