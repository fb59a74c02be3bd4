"""Hard cuts in a run of consecutive pictures.

scenedetect's detectors, set leniently, nominate. Motion and light, which they cannot tell from a cut, are then
allowed for.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scenedetect import AdaptiveDetector, ContentDetector, FrameTimecode

from video_harness.vision.likeness import is_relit, mismatch

_LEAST_MISMATCH = 0.15
_SURE_MISMATCH = 0.4
_LEAST_RATIO = 1.6
_NEIGHBOURS = 5


def find_cuts(pictures: NDArray[np.uint8]) -> dict[int, float]:
    """The strength of each cut, by the index of the picture after it."""

    @cache
    def step(index: int) -> float:
        return mismatch(pictures[index - 1], pictures[index]) if 0 < index < len(pictures) else 0.0

    return {
        index: min(1.0, step(index) / (2 * _SURE_MISMATCH))
        for index in _nominees(pictures)
        if _stands_out(step, index) and not is_relit(pictures[index - 1], pictures[index])
    }


def _nominees(pictures: NDArray[np.uint8]) -> list[int]:
    detectors = (
        AdaptiveDetector(adaptive_threshold=1.3, min_content_val=4, window_width=1, min_scene_len=0),
        ContentDetector(threshold=27, min_scene_len=0),
    )
    # The adaptive detector judges a picture only once it has seen the next, so the last is shown twice.
    shown = [*pictures, pictures[-1]]
    nominees: set[int] = set()
    for index, picture in enumerate(shown):
        position = FrameTimecode(index, fps=1.0)
        for detector in detectors:
            nominees.update(cut.frame_num for cut in detector.process_frame(position, picture))
    return sorted(nominees)


def _stands_out(step: Callable[[int], float], index: int) -> bool:
    if step(index) < _LEAST_MISMATCH:
        return False
    ceiling = step(index) / _LEAST_RATIO
    if step(index) > _SURE_MISMATCH and max(step(index - 1), step(index + 1)) < ceiling:
        return True
    # One rival may be the other end of a short shot. Two are motion, perhaps with repeated frames between them.
    rivals = sum(step(index + offset) > ceiling for offset in range(-_NEIGHBOURS, _NEIGHBOURS + 1) if offset)
    return rivals < 2
