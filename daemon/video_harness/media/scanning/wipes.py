"""Wipes in a run of pictures that has no cut.

The picture is divided into bands along each common pattern. In a wipe the bands change one after another, each in a
burst, and halfway the picture is part one shot and part the other.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from video_harness.media.scanning.likeness import (
    HEIGHT_PX,
    UNRELATED_STRUCTURE,
    WIDTH_PX,
    colour_mismatch,
    displaced,
    halved,
    is_blank,
    structure_mismatch,
)

_BANDS = 8
_SHORTEST_PICTURES = 7
"""A whip pan can pass for a shorter one."""
_SHORTEST_SUSPECTED_PICTURES = 5
_LONGEST_S = 2
_LEAST_BURST = 0.55
"""The mean logarithm of how much more a band changes as the edge crosses it than before or after."""
_CLEAR_BURST, _LONG_PICTURES = 0.8, 16
"""Motion more easily imitates a brief sweep, so more is asked of one."""
_LEAST_SUSPECTED_BURST = 0.2
_MOST_BURST = 1.5
_LEAST_MISMATCH = 0.25
_MOST_SPLIT_ERROR = 0.75
_MOSTLY = 0.7


class _Sweep(NamedTuple):
    burst: float
    first: int
    last: int
    pattern: int


def find_wipes(pictures: NDArray[np.uint8], fps: float) -> dict[range, float]:
    """The strength of each wipe, by the indices of the pictures that show both shots."""
    wipes: dict[range, float] = {}
    taken = np.zeros(len(pictures), bool)
    for sweep in sorted(_sweeps(pictures, fps, _LEAST_BURST, _SHORTEST_PICTURES), reverse=True):
        is_clear = sweep.burst > _CLEAR_BURST or sweep.last - sweep.first >= _LONG_PICTURES
        if is_clear and not taken[sweep.first : sweep.last].any() and _is_wipe(pictures, sweep):
            wipes[range(sweep.first + 1, sweep.last)] = min(1.0, colour_mismatch(*pictures[[sweep.first, sweep.last]]))
            taken[sweep.first : sweep.last] = True
    return wipes


def suspected_wipes(
    pictures: NDArray[np.uint8], fps: float, is_swift: Sequence[bool] = ()
) -> Iterator[tuple[int, int]]:
    """The first and last index of each run worth a closer look. It serves where some frames are missing.

    There is none where the whole picture mostly `is_swift` from one to the next, if that is known.
    """
    return (
        (sweep.first, sweep.last)
        for sweep in _sweeps(pictures, fps, _LEAST_SUSPECTED_BURST, _SHORTEST_SUSPECTED_PICTURES)
        if sum(is_swift[sweep.first : sweep.last]) < _MOSTLY * (sweep.last - sweep.first) and _is_wipe(pictures, sweep)
    )


def _sweeps(pictures: NDArray[np.uint8], fps: float, least_burst: float, shortest: int) -> Iterator[_Sweep]:
    if len(pictures) <= shortest:
        return
    small = halved(pictures).reshape(len(pictures), -1, 3)
    steps = cv2.transform(cv2.absdiff(small[1:], small[:-1]), np.full((1, 3), 1 / 3))
    by_band = steps.astype(np.float32) @ _band_weights()
    for length in np.unique(np.geomspace(shortest, max(32, _LONGEST_S * fps), 12).round().astype(int)).tolist():
        if length > len(steps):
            return
        bursts = _bursts(by_band, length).reshape(len(steps), -1, _BANDS)
        starts = np.arange(len(steps) - length + 1)
        crossings = starts[:, None] + ((np.arange(_BANDS) + 0.5) * length / _BANDS).astype(int)
        scores = bursts[crossings, :, np.arange(_BANDS)].mean(axis=1)
        best = scores.max(axis=1)
        peaks = (best > least_burst) & (best >= cv2.dilate(best, np.ones((length, 1), np.uint8)).ravel())
        for first in np.flatnonzero(peaks).tolist():
            yield _Sweep(best[first], first, first + length, scores[first].argmax())


def _bursts(by_band: NDArray[np.float32], length: int) -> NDArray[np.float32]:
    """For each step and band, how far it stands above the steps that are a third of a wipe away."""
    levels = np.log1p(cv2.blur(by_band, (1, length // 12 * 2 + 1), borderType=cv2.BORDER_REPLICATE))
    away = max(2, length // 3)
    padded = np.pad(levels, ((away, away), (0, 0)), "edge")
    return np.asarray(np.minimum(levels - np.maximum(padded[: -2 * away], padded[2 * away :]), _MOST_BURST), np.float32)


def _is_wipe(pictures: NDArray[np.uint8], sweep: _Sweep) -> bool:
    halfway = (sweep.first + sweep.last) // 2
    before, middle, after = pictures[[sweep.first, halfway, sweep.last]]
    # An eased wipe starts and ends slowly, outside the sweep.
    margin = (sweep.last - sweep.first) // 2
    earlier, later = pictures.take([sweep.first - margin, sweep.last + margin], axis=0, mode="clip")
    if is_blank(earlier) or is_blank(later) or colour_mismatch(before, after) < _LEAST_MISMATCH:
        return False
    split = np.where(_patterns()[sweep.pattern, ..., None] < 0.5, after, before)
    to_nearer_end = min(colour_mismatch(middle, before), colour_mismatch(middle, after))
    return (
        colour_mismatch(middle, split) < _MOST_SPLIT_ERROR * to_nearer_end
        and structure_mismatch(earlier, later) > UNRELATED_STRUCTURE
        and all(
            displaced(*pair) is None for pair in ((before, middle), (middle, after), pictures[halfway : halfway + 2])
        )
    )


@cache
def _patterns() -> NDArray[np.float64]:
    """For each pattern, the share of the wipe that is done when it reaches each pixel."""
    y, x = np.meshgrid(np.linspace(-1, 1, HEIGHT_PX), np.linspace(-1, 1, WIDTH_PX), indexing="ij")
    edges = [x * np.cos(angle) + y * np.sin(angle) for angle in np.arange(8) * np.pi / 8]
    iris, box, clock = np.hypot(x * WIDTH_PX / HEIGHT_PX, y), np.maximum(abs(x), abs(y)), np.arctan2(x, y)
    forwards = np.array([(each - each.min()) / np.ptp(each) for each in (*edges, iris, box, clock, abs(x), abs(y))])
    return np.concatenate([forwards, 1 - forwards])


@cache
def _band_weights() -> NDArray[np.float32]:
    """A column for each band of each pattern, which averages the pixels of a halved picture that lie in it."""
    shares = _patterns().reshape(-1, HEIGHT_PX // 2, 2, WIDTH_PX // 2, 2).mean(axis=(2, 4))
    bands = np.minimum(shares * _BANDS, _BANDS - 1).astype(int).reshape(len(shares), -1).T
    inside = (bands[..., None] == np.arange(_BANDS)).reshape(len(bands), -1)
    return np.asarray(inside / inside.sum(axis=0).clip(1), np.float32)
