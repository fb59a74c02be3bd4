"""Dissolves and fades in a run of pictures that has no cut.

Taking pictures as points, a blend travels in a straight line from one shot to the other, while motion wanders.
Halfway it has also lost detail, since two unrelated pictures partly cancel.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from video_harness.media.scanning.likeness import (
    UNRELATED_STRUCTURE,
    Miniature,
    colour_mismatch,
    edge_energies,
    halved,
    is_blank,
    is_relit,
    structure_mismatch,
)

LONGEST_BLEND_S = 3
_LEAST_STRAIGHTNESS = 0.2
_MOST_DETAIL_KEPT = 0.8
_MOST_DIP_DETAIL = 0.65
_DIP_HALVES = (2, 4)
_LEAST_MISMATCH = 0.25
_LEAST_LEVELS = 6
_FADED_SHARE = 1 / 6
_MOST_FADE_ERROR = 0.3
_MOST_DISSOLVE_ERROR = 0.5
"""Either end is as close to the mixture as this."""
_PLAIN_DETAIL_SHARE = 0.25
_MOST_RAMP_PICTURES = 65
"""Fitting a ramp takes time cubic in the number of pictures, so high frame rates are thinned to this many."""


def find_blends(pictures: NDArray[np.uint8], fps: float) -> dict[range, float]:
    """The strength of each blend, by the indices of the pictures that are mixed."""
    points = _points(pictures)
    blends: dict[range, float] = {}
    taken = np.zeros(len(pictures), bool)
    for first, last in _straight_runs(points, _detail(pictures), fps):
        if taken[first + 1 : last].any():
            continue
        mixed = _ramp(points, first, last)
        before, middle, after = pictures[[mixed.start - 1, mixed[len(mixed) // 2], mixed.stop]]
        judge = _is_fade if _one_is_faded(pictures[first], pictures[last]) else is_dissolve
        if judge(before, middle, after):
            blends[mixed] = min(1.0, colour_mismatch(before, after))
            taken[mixed.start : mixed.stop] = True
    return blends


def suspected_blends(
    pictures: NDArray[np.uint8], fps: float, detail: NDArray[np.float64] | None = None
) -> Iterator[tuple[int, int]]:
    """The first and last index of each run worth a closer look. It serves where some frames are missing.

    Give each picture's `detail` where it is known apart from what moves into view.
    """
    detail = _detail(pictures) if detail is None else detail
    yield from _straight_runs(_points(pictures), detail, fps)
    # Fast motion bends any run this sparse, which leaves only the loss of detail to go by.
    for half in _DIP_HALVES:
        before, middle, after = detail[: -2 * half], detail[half:-half], detail[2 * half :]
        dips = (middle < np.minimum(before, after)) & (2 * middle < _MOST_DIP_DETAIL * (before + after))
        yield from ((first, first + 2 * half) for first in np.flatnonzero(dips).tolist())


def is_dissolve(before: Miniature, middle: Miniature, after: Miniature) -> bool:
    """Whether `middle` shows two different pictures at once."""
    if colour_mismatch(before, after) < _LEAST_MISMATCH or is_relit(before, after):
        return False
    to_mixture = structure_mismatch(middle, before // 2 + after // 2)
    to_nearer_end = min(structure_mismatch(middle, before), structure_mismatch(middle, after))
    # With motion a dissolve is a less exact mix, so more error is allowed when the two ends are unrelated.
    is_lenient = structure_mismatch(before, after) > UNRELATED_STRUCTURE and not _may_only_leave(before, middle, after)
    return to_mixture < to_nearer_end * (1.1 if is_lenient else 0.7)


def _may_only_leave(before: Miniature, middle: Miniature, after: Miniature) -> bool:
    """Where things leave a plain backdrop or enter it, its edges say nothing. Only the colours can show a mixture."""
    plainer, busier = sorted(_detail(np.stack([before, after])))
    return plainer < _PLAIN_DETAIL_SHARE * busier and not _mixes_within(_MOST_DISSOLVE_ERROR, before, middle, after)


def _is_fade(before: Miniature, middle: Miniature, after: Miniature) -> bool:
    """A fade dims the whole picture, where a pan to a bare wall leaves part of it as it was."""
    return _mixes_within(_MOST_FADE_ERROR, before, middle, after)


def _mixes_within(error: float, before: Miniature, middle: Miniature, after: Miniature) -> bool:
    """`error` is a share of the difference between the ends."""
    return colour_mismatch(middle, before // 2 + after // 2) < error * colour_mismatch(before, after)


def _one_is_faded(one: Miniature, other: Miniature) -> bool:
    """A quick dip may reach black only between two pictures."""
    darker, brighter = sorted((float(one.mean()), float(other.mean())))
    return is_blank(one) != is_blank(other) or (darker < _FADED_SHARE * brighter and not is_blank(one))


def _points(pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    return halved(pictures).reshape(len(pictures), -1).astype(np.float32)


def _detail(pictures: NDArray[np.uint8]) -> NDArray[np.float64]:
    return np.asarray(edge_energies(pictures).sum(axis=1), np.float64)


def _straight_runs(points: NDArray[np.float32], detail: NDArray[np.float64], fps: float) -> Iterator[tuple[int, int]]:
    """The first and last index of each run that may hold a blend, likeliest first."""
    runs: list[tuple[float, int, int]] = []
    longest_half = max(32, LONGEST_BLEND_S * fps / 2)
    for half in np.unique(np.geomspace(2, longest_half, 10).round().astype(int)).tolist():
        middles = np.arange(half, len(points) - half)
        middles = middles[2 * detail[middles] < _MOST_DETAIL_KEPT * (detail[middles - half] + detail[middles + half])]
        there, onward = points[middles] - points[middles - half], points[middles + half] - points[middles]
        agreement = 2 * (there * onward).mean(axis=1)
        distance = np.square(there + onward).mean(axis=1)
        straight = (agreement > _LEAST_STRAIGHTNESS * distance) & (distance > _LEAST_LEVELS**2)
        runs += zip(agreement[straight], middles[straight] - half, middles[straight] + half, strict=True)
    return ((int(first), int(last)) for _, first, last in sorted(runs, reverse=True))


def _ramp(points: NDArray[np.float32], first: int, last: int) -> range:
    """The pictures over which a linear ramp best fits the progress from `first` to `last`."""
    indices = np.linspace(first, last, min(last - first + 1, _MOST_RAMP_PICTURES)).round().astype(int)
    progress = (points[indices] - points[first]) @ (points[last] - points[first])
    starts, ends = (indices[pick, None] for pick in np.triu_indices(len(indices), 2))
    ramps = np.clip((indices - starts) / (ends - starts), 0, 1)
    ramps -= ramps.mean(axis=1, keepdims=True)
    best = np.argmax(ramps @ progress / np.linalg.norm(ramps, axis=1))
    return range(starts[best].item() + 1, ends[best].item())
