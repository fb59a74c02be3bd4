"""Packet sizes as a hint that something came and went between two pictures that look alike."""

import numpy as np

from video_harness.media.reading.table import PictureTable

# Each pair is a minimum packet size: as a multiple of the largest nearby packet, and as a share of a keyframe.
_NEW_PICTURE = (1.4, 0.12)
_PLAIN_NEW_PICTURE = (3.2, 0.05)
_PARTLY_NEW_PICTURE = (1.7, 0.07)
_LATE_NEW_PICTURE = (1.2, 0.15)
"""An encoder that looks ahead spends little on the last pictures before a keyframe, as nothing will refer to them."""
_LATE_PICTURES = 4
_INTRA_STEP_RATIO = 1.15

_NEIGHBOUR_OFFSETS = (*range(-12, -3), *range(7, 16))
"""Each side spans a reference picture or two, and leaves room for the other end of a short insert."""


def has_spike(table: PictureTable, first_frame: int, last_frame: int, *, is_moving: bool = False) -> bool:
    """The packets of a picture that `is_moving` vary with what passes, so a slight spike does not count."""
    first, last = table.index_shown_at(first_frame), table.index_shown_at(last_frame)
    sizes = table.sizes_bytes
    if table.intra_only:
        return bool(np.abs(np.diff(np.log1p(sizes[first : last + 1]))).max() > np.log(_INTRA_STEP_RATIO))
    between = np.arange(first + 1, last)
    neighbours = np.clip(between[:, None] + _NEIGHBOUR_OFFSETS, 0, len(sizes) - 1)
    usual_bytes = np.where(table.is_keyframe[neighbours], 0, sizes[neighbours]).max(axis=1)
    keyframe_bytes = min(sizes[first], sizes[last])
    new, plain, partly, late = (
        sizes[between] > np.maximum(ratio * usual_bytes, share * keyframe_bytes)
        for ratio, share in (_NEW_PICTURE, _PLAIN_NEW_PICTURE, _PARTLY_NEW_PICTURE, _LATE_NEW_PICTURE)
    )
    return bool(plain.any() or partly.any() or (not is_moving and (new.any() or late[-_LATE_PICTURES:].any())))
