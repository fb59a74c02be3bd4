"""Tells motion from a transition.

A pan on to something plain loses detail as a dissolve does, and someone who walks in sweeps the picture as a wipe does.
But whatever stays in view stays the same, once it is followed.
"""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from video_harness.media.scanning.likeness import HEIGHT_PX, WIDTH_PX

STRIDE_FRAMES = 3
"""A fast pan can be followed over this many, and the shortest shot cannot hide in them."""
_MOST_CHANGED_SHARE = 0.25
"""Of the difference between the ends. It is about a half or more in a transition, and a twentieth in a pan."""
_BLUR_PX = 1.5
_PLACES = np.dstack(np.meshgrid(np.arange(WIDTH_PX), np.arange(HEIGHT_PX))).astype(np.float32)


def only_travels(pictures: NDArray[np.uint8]) -> bool:
    """Whether motion accounts for the change from first to last. They are at most a stride apart."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    flow.setFinestScale(0)
    # Each point carries its changes along with it, so that errors cancel and a transition adds up.
    changes = np.zeros(pictures[0].shape, np.float32)
    for before, after in pairwise(pictures):
        new, old = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (after, before))
        origins = _PLACES + flow.calc(new, old, None)  # type: ignore[call-overload]
        x_px, y_px = origins[..., 0], origins[..., 1]
        moved = cv2.remap(before, x_px, y_px, cv2.INTER_LINEAR, after.copy(), cv2.BORDER_TRANSPARENT)
        carried = cv2.remap(changes, x_px, y_px, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        changes = np.asarray(carried + after - moved, np.float32)
    return _levels(changes) < _MOST_CHANGED_SHARE * _levels(pictures[-1].astype(np.float32) - pictures[0])


def _levels(differences: NDArray[np.float32]) -> float:
    return float(np.abs(cv2.GaussianBlur(differences, (0, 0), _BLUR_PX)).mean())
