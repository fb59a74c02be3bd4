"""Weights as 8-bit integers, which a processor multiplies nearly twice as fast as floats."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from video_harness.models.weights import Floats

_LARGEST = 127
_ROWS_AT_ONCE = 64  # They stay in the processor's cache.


def in_eight_bits(
    rows: Floats, column_scales: Floats | float = 1, least_steps: ArrayLike = 0
) -> tuple[NDArray[np.int8], Floats]:
    """The scaled rows as integers, and what one step is worth in each.

    An x86 processor without VNNI adds each two neighbouring products in 16 bits, and clips the sum. So the two weights'
    sum is kept within 8 bits too, and then no processor clips.
    """
    integers, steps = np.empty(rows.shape, np.int8, order="F"), np.full(len(rows), least_steps, np.float32)
    for some in (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(rows), _ROWS_AT_ONCE)):
        scaled = np.asarray(rows[some]) * column_scales
        pair_sums = scaled[:, ::2] + scaled[:, 1::2]
        largest = np.maximum(abs(scaled).max(axis=1), abs(pair_sums).max(axis=1, initial=1e-12))
        steps[some] = np.maximum(steps[some], largest / _LARGEST)
        scaled /= steps[some, None]
        integers[some] = np.rint(scaled, out=scaled).astype(np.int8)
    return integers, steps


def read_calibration(file: Path) -> dict[str, Floats]:
    """What `scripts/calibrate.py` measured of a model's activations."""
    with np.load(file) as kept:
        return {name: kept[name].astype(np.float32) for name in kept}
