"""Whether probes about a second apart show one scene, allowing for light, a drifting camera and people who move."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import starmap
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from video_harness.media.scanning.likeness import (
    NOISE_LEVELS,
    Miniature,
    contrast,
    is_blank,
    structure_mismatch,
    unexplained_levels,
)

_MOST_GAIN = 1.4
"""Light seldom changes by more in a second, and a fade does."""
_SLIGHT_MISMATCH = 0.07
_GESTURE_MISMATCH, _STILL_BACKGROUND_MISMATCH = 0.15, 0.04
_SAME_SCENE_MISMATCH = 0.3
_SAME_SCENE_STRUCTURE = 0.45
_USUAL_RATIO = 2
_NEARBY_GAPS = 3


class Change(Enum):
    USUAL = auto()
    """The same scene, changed no more than it does nearby."""
    MOVING = auto()
    """Much is new, as it is nearby: the camera keeps moving, or something large does."""
    SLIGHT = auto()
    """The same scene, changed more than nearby, as by a jump in time or a move to a like angle."""
    SUDDEN = auto()
    """Much is new, and far more than nearby."""


class _Mismatch(NamedTuple):
    whole: float
    background: float
    """Of the median block, which a person in the picture leaves alone."""


def changes_between(pairs: Sequence[tuple[Miniature, Miniature]]) -> list[Change]:
    """The pairs are the two ends of neighbouring gaps."""
    mismatches = list(starmap(_mismatch, pairs))
    wholes = [each.whole for each in mismatches]
    return [
        _change(pair, mismatch, median(wholes[max(0, index - _NEARBY_GAPS) : index + _NEARBY_GAPS + 1]))
        for index, (pair, mismatch) in enumerate(zip(pairs, mismatches, strict=True))
    ]


def _change(pair: tuple[Miniature, Miniature], mismatch: _Mismatch, usual: float) -> Change:
    if is_blank(pair[0]):  # It may be the bottom of a dip, which has to be seen whole.
        return Change.SUDDEN
    is_gesture = mismatch.whole < _GESTURE_MISMATCH and mismatch.background < _STILL_BACKGROUND_MISMATCH
    if mismatch.whole < _SLIGHT_MISMATCH or is_gesture:
        return Change.USUAL
    is_usual = mismatch.whole < _USUAL_RATIO * usual
    if mismatch.whole > _SAME_SCENE_MISMATCH or structure_mismatch(*pair) > _SAME_SCENE_STRUCTURE:
        return Change.MOVING if is_usual else Change.SUDDEN
    return Change.USUAL if is_usual else Change.SLIGHT


def _mismatch(one: Miniature, other: Miniature) -> _Mismatch:
    """Blurred, since blocks are matched to the nearest pixel and a drift is finer than that."""
    darker, brighter = sorted((one, other), key=np.mean)
    gain = min((brighter.mean() + 1) / (darker.mean() + 1), _MOST_GAIN)
    relit = (darker, cv2.convertScaleAbs(brighter, alpha=1 / gain))
    one, other = (np.asarray(cv2.GaussianBlur(each, (0, 0), 1), np.uint8) for each in relit)
    levels = np.maximum(unexplained_levels(one, other), unexplained_levels(other, one))
    blocks = levels / ((contrast(one) + contrast(other)) / 2 + NOISE_LEVELS)
    return _Mismatch(float(blocks.mean()), float(np.median(blocks)))
