"""Follows points from one picture to the next, and works out which of them are the scene."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange
from video_harness.media.motion.fitting import Points, camera_shift
from video_harness.media.motion.track import Shift, Track

GREY_PX = 320
Grey = NDArray[np.uint8]

_CELL_PX = 20
"""Each cell gives one point, so a busy subject has no more say than a plain wall of its size."""
_FAINTEST_CORNER = 4e-5
_WINDOW_PX = (13, 13)
_LEAST_LIKENESS = 0.8
_LEAST_FOLLOWED_SHARE = 0.25
_FEWEST_POINTS = 10
_SPARSE_SHARE = 0.55
_RIGID_SHARE = 0.6
_PATCH_RADIUS = 0.2
_FIDGET = 0.002
_STREAKED_LEAN = 0.25
_FAINTEST_EDGE = 5
_LONGEST_STEP_S = 1.0
"""Across more than this, which only damage or a held picture leaves, the camera may have done anything."""


class _Seen(NamedTuple):
    grey: Grey
    corners: NDArray[np.float32]


class CameraFollower:
    """Is shown the pictures of one shot in order, and keeps two at most."""

    def __init__(self, span: FrameRange, fps: float) -> None:
        self._span, self._fps = span, fps
        self._frames: list[int] = []
        self._shifts: list[Shift] = []
        self._last: _Seen | None = None
        self._last_followed: Grey | None = None

    def see(self, frame: int, grey: Grey | None) -> None:
        """With no picture, the steps to this frame and from it are unknown."""
        if self._frames:
            is_near = frame - self._frames[-1] <= _LONGEST_STEP_S * self._fps
            self._shifts.append(self._shift_to(grey) if is_near and grey is not None else Shift())
        self._frames.append(frame)
        self._last = None if grey is None else _Seen(grey, _corners_of(grey))

    def _shift_to(self, grey: Grey) -> Shift:
        if self._last is None or self._last.grey.shape != grey.shape:
            return Shift()
        if shift := _shift_between(self._last, grey):
            self._last_followed = self._last.grey
            return shift
        return Shift(is_streaked=self._last_followed is not None and _is_streaked(grey, self._last_followed))

    def track(self) -> Track:
        return Track.of(self._span, self._fps, self._frames, self._shifts)


def _corners_of(grey: Grey) -> NDArray[np.float32]:
    rows, columns = (side // _CELL_PX for side in grey.shape)
    if not (rows and columns):
        return np.empty((0, 2), np.float32)
    top, left = (side % _CELL_PX // 2 for side in grey.shape)
    strength = cv2.cornerMinEigenVal(grey, 5)
    strength[:4], strength[-4:], strength[:, :4], strength[:, -4:] = 0, 0, 0, 0
    inside = strength[top : top + rows * _CELL_PX, left : left + columns * _CELL_PX]
    cells = inside.reshape(rows, _CELL_PX, columns, _CELL_PX).swapaxes(1, 2).reshape(rows, columns, -1)
    row, column = np.nonzero(cells.max(axis=2) >= _FAINTEST_CORNER)
    down, across = np.divmod(cells.argmax(axis=2)[row, column], _CELL_PX)
    return np.column_stack([left + column * _CELL_PX + across, top + row * _CELL_PX + down]).astype(np.float32)


def _shift_between(earlier: _Seen, later: Grey) -> Shift | None:
    if len(earlier.corners) < _FEWEST_POINTS:
        return None
    enough = max(_FEWEST_POINTS, _LEAST_FOLLOWED_SHARE * len(earlier.corners))
    starts, ends = _followed(earlier, later, (0.0, 0.0))
    if len(starts) < 2 * enough:
        starts, ends = max((starts, ends), _followed(earlier, later, _leap(earlier.grey, later)), key=_count)
    cells = later.size // _CELL_PX**2
    shift = camera_shift(starts, ends, cells) if len(starts) >= enough else None
    return None if shift and _may_be_a_subject(starts, shift, len(earlier.corners), cells) else shift


def _may_be_a_subject(points: Points, shift: Shift, corners: int, cells: int) -> bool:
    """Before a plain wall, a person is all there is to follow. Unlike a skyline, they lie together or bend."""
    is_plain = corners < _SPARSE_SHARE * cells
    # Grain gives corners that cannot be followed. Any that stay put show that the camera did not move.
    is_grainy = len(points) < _SPARSE_SHARE * cells and shift.still > 0
    is_bunched = float(np.median(np.abs(points - points.mean()))) < _PATCH_RADIUS
    bends = shift.support * cells < _RIGID_SHARE * len(points)
    return _is_moving(shift) and ((is_plain and (is_bunched or bends)) or (is_grainy and is_bunched))


def _is_moving(shift: Shift) -> bool:
    return max(map(abs, (shift.right, shift.down, shift.zoom / 4))) > _FIDGET


def _count(followed: tuple[Points, Points]) -> int:
    return len(followed[0])


def _followed(earlier: _Seen, later: Grey, guess_px: tuple[float, float]) -> tuple[Points, Points]:
    """Where the corners were and where they went, from the middle of the picture, if they look the same there."""
    guesses = earlier.corners + np.array(guess_px, np.float32)
    ends, is_found, _ = cv2.calcOpticalFlowPyrLK(
        earlier.grey,
        later,
        earlier.corners,
        guesses,
        winSize=_WINDOW_PX,
        maxLevel=3,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        minEigThreshold=1e-5,
    )
    arrived = np.asarray(ends, np.float32)
    before, after = _patches(earlier.grey, earlier.corners), _patches(later, arrived)
    is_kept = (is_found.ravel() == 1) & ((before * after).sum(axis=1) >= _LEAST_LIKENESS)
    middle = complex(later.shape[1], later.shape[0]) / 2
    starts, arrivals = ((each[is_kept] @ (1, 1j) - middle) / max(later.shape) for each in (earlier.corners, arrived))
    return starts, arrivals


def _patches(grey: Grey, places: NDArray[np.float32]) -> NDArray[np.float32]:
    """What surrounds each place, scaled so that the product of two is their correlation."""
    down, across = np.mgrid[-4:5:2, -4:5:2].reshape(2, -1).astype(np.float32)
    sampled = cv2.remap(grey, places[:, :1] + across, places[:, 1:] + down, cv2.INTER_LINEAR).astype(np.float32)
    centred = sampled - sampled.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3), np.float32)


def _leap(earlier: Grey, later: Grey) -> tuple[float, float]:
    """How far the whole picture went, roughly, when that is too far for points to be followed."""
    first, second = (cv2.pyrDown(cv2.pyrDown(each)).astype(np.float32) for each in (earlier, later))
    (across, down), _ = cv2.phaseCorrelate(first, second, cv2.createHanningWindow(first.shape[::-1], cv2.CV_32F))
    return 4 * across, 4 * down


def _is_streaked(grey: Grey, clear: Grey) -> bool:
    """Its edges run much more one way than those of a clear picture of the scene did."""
    lean, usual = _lean_of(grey), _lean_of(clear)
    return abs(lean) > abs(usual) and abs(lean - usual) > _STREAKED_LEAN


def _lean_of(grey: Grey) -> complex:
    """From 0, for edges that run every way or no edges, to a size of 1 for parallel ones."""
    small = cv2.pyrDown(grey)  # Grain has no direction, and would hide that of faint streaks.
    across, down = (cv2.Sobel(small, cv2.CV_32F, *order).ravel() for order in ((1, 0), (0, 1)))
    energy = float(across @ across + down @ down) + _FAINTEST_EDGE**2 * small.size
    return complex(across @ across - down @ down, 2 * across @ down) / energy
