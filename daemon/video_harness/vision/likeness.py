"""How alike two miniatures are, once motion or light is allowed for.

Differences are relative to the pictures' own contrast, so that one threshold serves night scenes and daylight.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Miniature = NDArray[np.uint8]
"""BGR, `HEIGHT_PX` by `WIDTH_PX`, whatever the shape of the picture."""

WIDTH_PX, HEIGHT_PX = 64, 36
_BLOCK_COLUMNS, _BLOCK_ROWS = 8, 6
_REACH_X_PX, _REACH_Y_PX = 6, 4
_NOISE_LEVELS = 4.0
_BLANK_LEVELS = 2.5
_RELIT_MISMATCH = 0.12


def contrast(picture: Miniature) -> float:
    """The standard deviation, in levels of 255."""
    return float(np.mean(cv2.meanStdDev(picture)[1]))


def is_blank(picture: Miniature) -> bool:
    """Black, white or any other flat colour."""
    return contrast(picture) < _BLANK_LEVELS


def mismatch(one: Miniature, other: Miniature) -> float:
    """What motion cannot explain: under 0.1 within most shots, and 0.3 to 2 between unrelated pictures."""
    unexplained_levels = max(_unexplained_levels(one, other), _unexplained_levels(other, one))
    return unexplained_levels / ((contrast(one) + contrast(other)) / 2 + _NOISE_LEVELS)


def is_relit(one: Miniature, other: Miniature) -> bool:
    """Whether a tone curve accounts for the difference, as after a flash, a lamp or a change of exposure."""
    if is_blank(one) or is_blank(other):
        return False
    # Clipping loses detail for good, so the picture with more levels is the one to regrade.
    poorer, richer = sorted((one, other), key=_entropy)
    return mismatch(_graded_like(richer, poorer), poorer) < min(_RELIT_MISMATCH, mismatch(one, other) / 2)


def halved(pictures: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A stack of miniatures at half the size, where small motion matters less."""
    tall = cv2.resize(pictures.reshape(-1, WIDTH_PX, 3), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(tall, np.uint8).reshape(len(pictures), HEIGHT_PX // 2, WIDTH_PX // 2, 3)


def _unexplained_levels(source: Miniature, target: Miniature) -> float:
    """The mean error left when each block of `target` is taken from wherever it fits best nearby in `source`."""
    padded = cv2.copyMakeBorder(source, _REACH_Y_PX, _REACH_Y_PX, _REACH_X_PX, _REACH_X_PX, cv2.BORDER_REPLICATE)
    rows = padded.reshape(len(padded), -1)
    shifted = sliding_window_view(rows, (HEIGHT_PX, WIDTH_PX * 3))[:, ::3].reshape(-1, WIDTH_PX * 3)
    shifts = len(shifted) // HEIGHT_PX
    errors = cv2.absdiff(shifted, np.tile(target.reshape(HEIGHT_PX, -1), (shifts, 1)))
    totals = cv2.integral(errors)[:: HEIGHT_PX // _BLOCK_ROWS, :: WIDTH_PX * 3 // _BLOCK_COLUMNS]
    by_block = np.diff(np.diff(totals, axis=0), axis=1).reshape(shifts, -1)
    return float(by_block.min(axis=0).sum() / target.size)


def _entropy(picture: Miniature) -> float:
    shares = np.unique_counts(picture).counts / picture.size
    return float(-shares @ np.log(shares))


def _graded_like(picture: Miniature, model: Miniature) -> Miniature:
    """`picture` with each channel's histogram matched to the model's."""
    graded = np.empty((WIDTH_PX * HEIGHT_PX, 3), np.uint8)
    order = picture.reshape(-1, 3).argsort(axis=0, kind="stable")
    np.put_along_axis(graded, order, np.sort(model.reshape(-1, 3), axis=0, kind="stable"), axis=0)
    return graded.reshape(picture.shape)
