"""Follows a moving picture from frame to frame, to find where it may do more than move."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from video_harness.core.timebase import FrameRange
from video_harness.media.scanning.blends import suspected_blends
from video_harness.media.scanning.likeness import (
    HEIGHT_PX,
    NOISE_LEVELS,
    WIDTH_PX,
    Miniature,
    contrast,
    edge_energies,
    is_blank,
    structure,
    unexplained_levels,
    without_bars,
)
from video_harness.media.scanning.travel import STRIDE_FRAMES, only_travels
from video_harness.media.scanning.wipes import suspected_wipes

_REACH_X_PX, _REACH_Y_PX = 14, 6
_SURE_FIT, _LEAST_FIT = 0.6, 0.4
"""Of the middle of one picture's structure to the next: near 1 in a pan, and about 0.25 between unrelated pictures."""
_LOST_MISMATCH = 0.52
_MISMATCH_MARGIN = 0.15
_RECOLOURED_LEVELS = 12
_NEARBY_STRIDES, _JUMP_RATIO, _JUMP_MARGIN = 3, 2, 0.08
_SWIFT_PX = 3
_MOST_DIP_DETAIL = 0.8


class _Step(NamedTuple):
    fit: float
    shift_px: int
    detail_gain: float
    """In the part that both pictures show."""


class Skim:
    """The pictures of a run of gaps. They are measured as they are added, while others are being decoded."""

    def __init__(self) -> None:
        self.breaks: list[FrameRange] = []
        """Each pair of neighbouring pictures that may have a cut between them."""
        self._pictures: dict[int, Miniature] = {}
        """A stride apart."""
        self._strides: list[_Step] = []
        self._since: dict[int, Miniature] = {}

    def add(self, frame: int, picture: Miniature) -> None:
        self._since[frame] = picture
        if not self._pictures:
            self._pictures[frame] = picture
        elif frame - min(self._since) >= STRIDE_FRAMES:
            self.end_stride()

    def end_stride(self) -> None:
        if len(self._since) < 2:
            return
        first, *_, last = pictures = list(self._since.values())
        self._strides.append(stride := _followed(first, last)[0])
        if stride.fit < _SURE_FIT:
            steps = list(map(_mismatch, pictures, pictures[1:]))
            stands_out = max(steps) > min(steps) + _MISMATCH_MARGIN if len(steps) > 1 else not stride.fit
            self.breaks += (
                FrameRange(before, after + 1)
                for (before, after), step in zip(pairwise(self._since), steps, strict=True)
                if step > _LOST_MISMATCH or (stands_out and step == max(steps))
            )
        self._since = {max(self._since): last}
        self._pictures |= self._since

    def jumps(self) -> Iterator[FrameRange]:
        """Each stride that can be followed, but far less well than those around it."""
        misfits = [1 - stride.fit for stride in self._strides]
        for index, (before, after) in enumerate(pairwise(self._pictures)):
            nearby = misfits[max(0, index - _NEARBY_STRIDES) : index] + misfits[index + 1 :][:_NEARBY_STRIDES]
            if nearby and misfits[index] > _JUMP_RATIO * max(nearby) + _JUMP_MARGIN:
                yield FrameRange(before, after + 1)

    def stands_still(self, first_frame: int, last_frame: int) -> bool:
        """Whether the picture is in the same place at the ends of those two strides."""
        if not {first_frame, last_frame} <= self._pictures.keys():
            return False
        step, _ = _followed(self._pictures[first_frame], self._pictures[last_frame])
        return step.fit > _SURE_FIT and not step.shift_px

    def transitions(self, fps: float) -> Iterator[FrameRange]:
        """Where there may be a dissolve or a wipe, which is smooth too."""
        frames, pictures = list(self._pictures), without_bars(np.stack(list(self._pictures.values())))
        # This dips in a dissolve, but not as a pan passes something plain.
        detail = np.cumprod([1, *(stride.detail_gain for stride in self._strides)], dtype=np.float64)
        is_swift = [stride.fit > _SURE_FIT and stride.shift_px >= _SWIFT_PX for stride in self._strides]
        travelled_px = np.cumsum([0, *(stride.shift_px for stride in self._strides)])
        # Once all has moved out of view, a steady change from first to last says nothing by itself.
        blends = (
            (first, last)
            for first, last in suspected_blends(pictures, fps, detail)
            if travelled_px[last] - travelled_px[first] < WIDTH_PX / 2
            or detail[(first + last) // 2] < _MOST_DIP_DETAIL * min(detail[first], detail[last])
        )
        for first, last in (*blends, *suspected_wipes(pictures, fps, is_swift)):
            if not only_travels(pictures[first : last + 1]):
                yield FrameRange(frames[first], frames[last] + 1)


def _mismatch(before: Miniature, after: Miniature) -> float:
    """The structure that no shift of the whole picture, and then of each block, explains. It is 1 for a new colour."""
    step, moved = _followed(before, after)
    recolouring_levels = np.abs(np.subtract(cv2.mean(moved), cv2.mean(after))).max()
    if is_blank(after) or (step.fit < _SURE_FIT and recolouring_levels > _RECOLOURED_LEVELS):
        return 1
    edges = structure(after)
    return float(unexplained_levels(structure(moved), edges).mean()) / (contrast(edges) + NOISE_LEVELS)


def _followed(before: Miniature, after: Miniature) -> tuple[_Step, Miniature]:
    """How the picture moved, and `before` moved so, with `after` where that leaves it bare."""
    middle = structure(before)[_REACH_Y_PX:-_REACH_Y_PX, _REACH_X_PX:-_REACH_X_PX]
    _, fit, _, (left_px, top_px) = cv2.minMaxLoc(cv2.matchTemplate(structure(after), middle, cv2.TM_CCOEFF_NORMED))
    if fit < _LEAST_FIT or not contrast(middle):
        return _Step(0, 0, 1), before
    x_px, y_px = left_px - _REACH_X_PX, top_px - _REACH_Y_PX
    was_at, is_at = _overlap(-x_px, -y_px), _overlap(x_px, y_px)
    old_detail, new_detail = edge_energies(np.stack([before[was_at], after[is_at]])).sum(axis=1) + 1
    moved = after.copy()
    moved[is_at] = before[was_at]
    return _Step(fit, abs(x_px), float(new_detail / old_detail)), moved


def _overlap(x_px: int, y_px: int) -> tuple[slice, slice]:
    """The rows and columns of a picture that are covered by another, shifted that far."""
    return slice(max(0, y_px), HEIGHT_PX + min(0, y_px)), slice(max(0, x_px), WIDTH_PX + min(0, x_px))
