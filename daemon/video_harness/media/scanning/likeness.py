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
NOISE_LEVELS = 4
UNRELATED_STRUCTURE = 0.55
"""Unrelated pictures have a `structure_mismatch` near 0.7. Neighbouring frames of an action scene seldom pass 0.5."""

_BLOCK_COLUMNS, _BLOCK_ROWS = 8, 6
_REACH_X_PX, _REACH_Y_PX = 6, 4
_BLANK_CONTRAST_LEVELS = 2.5
_BLACK_LEVELS = 10
_GREYEST_BAR_LEVELS = 20
"""Tape transfers, and video levels read as full range, lift black by this much."""
_STRUCTURE_LEVELS = 40
_RELIT_MISMATCH = 0.2


def contrast(picture: Miniature) -> float:
    """The standard deviation, in levels of 255."""
    return float(np.mean(cv2.meanStdDev(picture)[1]))


def is_blank(picture: Miniature) -> bool:
    """All but black, or any flat colour."""
    return contrast(picture) < _BLANK_CONTRAST_LEVELS or bool(picture.mean() < _BLACK_LEVELS)


def is_detailed(picture: Miniature) -> bool:
    """Whether it has edges all over, as a photograph has and a title or a colour card has not."""
    return contrast(structure(picture)) > _STRUCTURE_LEVELS * 0.6


def edge_energies(pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How much each picture varies down its columns, and along its rows. Motion hardly alters it, short of blur."""
    green = pictures[..., 1].astype(np.float32)
    return np.stack([np.square(np.diff(green, axis=axis)).mean(axis=(1, 2)) for axis in (1, 2)], axis=1)


def colour_mismatch(one: Miniature, other: Miniature) -> float:
    """What motion cannot explain: under 0.1 within most shots, and 0.5 to 2 between unrelated pictures."""
    levels = float(max(unexplained_levels(one, other).mean(), unexplained_levels(other, one).mean()))
    return levels / ((contrast(one) + contrast(other)) / 2 + NOISE_LEVELS)


def structure_mismatch(one: Miniature, other: Miniature) -> float:
    """The same for edges alone, which flares, explosions and shadows leave in place."""
    return colour_mismatch(structure(one), structure(other))


def is_relit(one: Miniature, other: Miniature) -> bool:
    """Whether one tone curve accounts for the difference, as after a flash, a lamp or a change of exposure."""
    # Clipping loses detail for good, so the picture with more levels is the one to regrade.
    poorer, richer = sorted((one, other), key=_entropy)
    return colour_mismatch(_graded_like(richer, poorer), poorer) < min(_RELIT_MISMATCH, colour_mismatch(one, other) / 2)


def displaced(one: Miniature, other: Miniature) -> Miniature | None:
    """`one` moved onto `other`, if the whole picture jumped further than blocks are followed, as in a jolt or a pan."""
    moved, overlap = aligned(one, other)
    return moved if structure_mismatch(moved, other) < 0.6 * overlap * structure_mismatch(one, other) else None


def aligned(one: Miniature, other: Miniature) -> tuple[Miniature, float]:
    """`one` shifted to where it best fits `other`, and the share that it then covers, which is 0 if it fits nowhere."""
    (x_px, y_px), _ = cv2.phaseCorrelate(*(structure(picture).astype(np.float32) - 128 for picture in (one, other)))
    if abs(x_px) > WIDTH_PX / 3 or abs(y_px) > HEIGHT_PX / 3:
        return one, 0
    shift = np.array([[1, 0, x_px], [0, 1, y_px]])
    moved = cv2.warpAffine(one, shift, (WIDTH_PX, HEIGHT_PX), other.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return np.asarray(moved, np.uint8), (1 - abs(x_px) / WIDTH_PX) * (1 - abs(y_px) / HEIGHT_PX)


def without_bars(pictures: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A stack of miniatures enlarged past any black bars they all have, which make unrelated pictures look alike."""
    return enlarged(pictures, *inside_bars(pictures))


def inside_bars(pictures: NDArray[np.uint8]) -> tuple[slice, slice]:
    """The rows and the columns."""
    brightest = pictures.max(axis=0).max(axis=2)
    lit = brightest > min(int(brightest.min()), _GREYEST_BAR_LEVELS) + _BLACK_LEVELS
    return _inside_bars(lit.any(axis=1)), _inside_bars(lit.any(axis=0))


def enlarged(pictures: NDArray[np.uint8], rows: slice, columns: slice) -> NDArray[np.uint8]:
    inside = pictures[:, rows, columns]
    if inside.shape == pictures.shape:
        return pictures
    return np.array([cv2.resize(picture, (WIDTH_PX, HEIGHT_PX)) for picture in inside], np.uint8)


def halved(pictures: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A stack of miniatures at half the size, where small motion matters less."""
    tall = cv2.resize(pictures.reshape(-1, WIDTH_PX, 3), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(tall, np.uint8).reshape(len(pictures), HEIGHT_PX // 2, WIDTH_PX // 2, 3)


def _inside_bars(lit_lines: NDArray[np.bool_]) -> slice:
    """Bars come in pairs, and the line next to each is partly black."""
    bar_px = int(min(lit_lines.argmax(), lit_lines[::-1].argmax()))
    return slice(bar_px + 1, -bar_px - 1) if 0 < bar_px < 0.4 * len(lit_lines) else slice(None)


def unexplained_levels(source: Miniature, target: Miniature) -> NDArray[np.float64]:
    """The mean error left in each block of `target` when it is taken from wherever it fits best nearby in `source`."""
    channels = target.size // (WIDTH_PX * HEIGHT_PX)
    row = WIDTH_PX * channels
    padded = cv2.copyMakeBorder(source, _REACH_Y_PX, _REACH_Y_PX, _REACH_X_PX, _REACH_X_PX, cv2.BORDER_REPLICATE)
    # Every sideways shift of the source, side by side, so that one call compares them all.
    beside = sliding_window_view(padded.reshape(len(padded), -1), row, axis=1)[:, ::channels].reshape(len(padded), -1)
    targets = cv2.repeat(target.reshape(HEIGHT_PX, row), 1, 2 * _REACH_X_PX + 1)
    errors = np.empty((2 * _REACH_Y_PX + 1, *targets.shape), np.uint8)
    for top, at_that_height in enumerate(errors):
        cv2.absdiff(beside[top : top + HEIGHT_PX], targets, at_that_height)
    by_column = errors.reshape(-1, HEIGHT_PX // _BLOCK_ROWS, targets.shape[1]).sum(axis=1, dtype=np.uint16)
    by_block = np.einsum("bc->b", by_column.reshape(-1, row // _BLOCK_COLUMNS))
    least = by_block.reshape(len(errors), _BLOCK_ROWS, -1, _BLOCK_COLUMNS).min(axis=(0, 2))
    return np.asarray(least.ravel() * (least.size / target.size), np.float64)


def structure(picture: Miniature) -> NDArray[np.uint8]:
    """A grey picture of the fine detail, brought to the same contrast everywhere."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = grey - cv2.GaussianBlur(grey, (0, 0), 2)
    local_contrast = np.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), 4)) + NOISE_LEVELS / 2
    return np.asarray(np.clip(128 + _STRUCTURE_LEVELS * detail / local_contrast, 0, 255), np.uint8)


def _entropy(picture: Miniature) -> float:
    shares = np.unique_counts(picture).counts / picture.size
    return float(-shares @ np.log(shares))


def _graded_like(picture: Miniature, model: Miniature) -> Miniature:
    """`picture` with its histogram matched to the model's."""
    graded = np.empty(picture.size, np.uint8)
    graded[picture.argsort(axis=None, kind="stable")] = np.sort(model, axis=None, kind="stable")
    return graded.reshape(picture.shape)
