"""Divides a shot into moments: ranges over which the picture stays alike."""

import math
from fractions import Fraction

import cv2
import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange, nearest_frame
from video_harness.media.scanning.likeness import Miniature, contrast, halved

LONGEST_MOMENT_S = 20
_SAMPLE_STEP_S = Fraction(1, 2)
_NEARBY = np.ones((5, 5), np.uint8)
_CHANGED_LEVELS = (8, 20)
"""The least change in levels that counts: the first for dark or flat footage, the second for other footage."""
_CELL_ROWS, _CELL_COLUMNS = 3, 4
_ALL_OVER_SHARE = 0.8
_SHORTEST_MOVE_S = 6
"""A shorter shot has few moments to spare."""
_PALETTE_BINS = 5
_LEAST_MOVED_DISTANCE = 0.15
"""Like colours may be new things, so a camera that keeps moving is still sampled every six seconds or so."""
_SPLIT_COST_S = 0.2
"""The cost of one more moment: a split must remove this much variation, in seconds of wholly different picture."""
_DOUBLE_WEIGHT_AT_S = 20
"""A moment's variation counts double at this length. Otherwise an ever-changing picture would never be split."""


def edges_each_second(span: FrameRange, fps: Fraction) -> list[int]:
    return _grid(span, max(fps, Fraction(1)))


def edges_at_changes(span: FrameRange, miniatures: dict[int, Miniature], fps: Fraction) -> list[int]:
    """The frames inside `span` at which a new moment starts, judging by whatever `miniatures` there are of it."""
    step = max(fps * _SAMPLE_STEP_S, Fraction(1))
    starts = [span.source_in, *_grid(span, step)]
    seen = [frame for frame in miniatures if frame in span]
    if seen:
        showing = np.maximum(np.searchsorted(seen, np.add(starts, step // 2), side="right") - 1, 0)
        shown, repeats = np.unique(showing, return_inverse=True)
        distances = _distances(halved(np.stack([miniatures[seen[index]] for index in shown])), repeats)
    else:
        distances = np.zeros((len(starts), len(starts)))
    return [starts[index] for index in _cheapest_division(distances, float(step / fps))]


def _grid(span: FrameRange, step_frames: Fraction) -> list[int]:
    """Even steps through `span`. A remainder under half a step joins the last one."""
    return [
        span.source_in + nearest_frame(Fraction(n), step_frames) for n in range(1, round(span.frames / step_frames))
    ]


def _distances(pictures: NDArray[np.uint8], samples: NDArray[np.intp]) -> NDArray[np.float64]:
    """0 to 1 for each pair of samples, which are indices of pictures.

    If the picture is different all over from each second to the next, the camera keeps moving, and only colours count.
    """
    pairs = np.ix_(samples, samples)
    in_place, changed_cells = (each[pairs] for each in _changes_in_place(pictures))
    lag = round(1 / _SAMPLE_STEP_S)
    if len(samples) * _SAMPLE_STEP_S < _SHORTEST_MOVE_S or np.median(changed_cells.diagonal(lag)) < _ALL_OVER_SHARE:
        return in_place
    moved = np.minimum(in_place, _palette_distances(pictures)[pairs])
    return np.asarray(np.where(changed_cells >= _ALL_OVER_SHARE, moved, in_place), np.float64)


def _changes_in_place(small: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each pair, a distance, and the share of cells that hold a changed pixel.

    A pixel has changed if its colour is nowhere near that place in the other picture, so small shifts are ignored.
    The distance is the square root of their share, which makes a small figure in a still room count.
    """
    highest, lowest = (
        np.stack([extreme(picture, _NEARBY) for picture in small]).reshape(len(small), -1, 3)
        for extreme in (cv2.dilate, cv2.erode)
    )
    changed_levels = np.clip(max(map(contrast, small)) / 2, *_CHANGED_LEVELS)
    changed = np.zeros((len(small), *small.shape[:3]), bool)
    for index, picture in enumerate(small):
        copies = np.tile(picture.reshape(1, -1, 3), (len(small), 1, 1))
        excess = cv2.max(cv2.subtract(copies, highest), cv2.subtract(lowest, copies))
        changed[index] = (np.max(cv2.split(excess), axis=0) > changed_levels).reshape(changed.shape[1:])
    shares = changed.mean(axis=(2, 3))
    in_place = np.sqrt(np.maximum(shares, shares.T))
    in_cells = changed.reshape(*shares.shape, _CELL_ROWS, -1, _CELL_COLUMNS, small.shape[2] // _CELL_COLUMNS)
    cells = in_cells.max(axis=(3, 5))
    return in_place, (cells | cells.swapaxes(0, 1)).mean(axis=(2, 3))


def _palette_distances(pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    """For each pair, the share of one picture's colours that the other lacks, wherever they lie and however lit."""
    palettes = np.stack([_palette(picture) for picture in pictures])
    distances = np.array([1 - np.minimum(palette, palettes).sum(axis=1) for palette in palettes], np.float64)
    return np.maximum(distances, _LEAST_MOVED_DISTANCE)


def _palette(picture: Miniature) -> NDArray[np.float32]:
    """Each pixel is shared between the bins around its colour, so that a slight change of shade moves little."""
    places = np.minimum(picture.reshape(-1, 3) / (picture.mean() + 1) * (_PALETTE_BINS - 1) / 2, _PALETTE_BINS - 1)
    blue, green, red = np.maximum(1 - np.abs(places.T[..., None] - np.arange(_PALETTE_BINS)), 0)
    return np.asarray(np.einsum("pb,pg,pr->bgr", blue, green, red).ravel() / len(places), np.float32)


def _cheapest_division(distances: NDArray[np.float64], step_s: float) -> list[int]:
    """Where to split the samples so that the variation within moments, plus a cost for each moment, is least."""
    totals = np.pad(distances.cumsum(axis=0).cumsum(axis=1), (1, 0)) * step_s**2 / 2
    costs = np.zeros(len(totals))
    last_start = np.zeros(len(totals), int)
    for stop in range(1, len(totals)):
        starts = np.arange(max(0, stop - math.ceil(LONGEST_MOMENT_S / step_s)), stop)
        within = totals[stop, stop] - 2 * totals[starts, stop] + totals[starts, starts]
        lengths_s = (stop - starts) * step_s
        options = costs[starts] + within / lengths_s * (1 + lengths_s / _DOUBLE_WEIGHT_AT_S) + _SPLIT_COST_S
        costs[stop], last_start[stop] = options.min(), starts[options.argmin()]
    splits = [len(distances)]
    while start := int(last_start[splits[-1]]):
        splits.append(start)
    return splits[:0:-1]
