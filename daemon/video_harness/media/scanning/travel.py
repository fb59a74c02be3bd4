"""Follows a picture that moves as a whole.

A pan on to something plain loses detail as a dissolve does, and a pan past an edge sweeps the picture as a wipe does.
But whatever stays in view stays the same.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from video_harness.media.scanning.likeness import (
    HEIGHT_PX,
    WIDTH_PX,
    Miniature,
    contrast,
    structure,
    unexplained_levels,
)

STRIDE_FRAMES = 3
"""A fast pan can be followed over this many, and the shortest shot cannot hide in them."""
_REACH_X_PX, _REACH_Y_PX = 14, 6
_LEAST_FIT = 0.4
"""Of the middle of one picture's structure to the next: near 1 in a pan, and about 0.25 between unrelated pictures."""
_LEG_SHARE = 1 / 4
"""Of the picture. Over a shorter leg, the errors of rounding would add up to a change."""
_MOST_CHANGED_SHARE = 1 / 3
"""Of the difference between the ends. It is over a half in a dissolve, and about a tenth in a pan."""


class Shift(NamedTuple):
    x_px: int = 0
    y_px: int = 0

    @property
    def source(self) -> tuple[slice, slice]:
        """The rows and columns that stay in view."""
        return Shift(-self.x_px, -self.y_px).target

    @property
    def target(self) -> tuple[slice, slice]:
        """Where they go."""
        rows = slice(max(0, self.y_px), HEIGHT_PX + min(0, self.y_px))
        return rows, slice(max(0, self.x_px), WIDTH_PX + min(0, self.x_px))

    @property
    def share(self) -> float:
        """Of the picture's width or height, whichever is more."""
        return max(abs(self.x_px) / WIDTH_PX, abs(self.y_px) / HEIGHT_PX)

    def then(self, other: "Shift") -> "Shift":
        return Shift(self.x_px + other.x_px, self.y_px + other.y_px)

    def moved(self, before: Miniature, after: Miniature) -> Miniature:
        """`before` shifted, with `after` where that leaves it bare."""
        moved = after.copy()
        moved[self.target] = before[self.source]
        return moved


def shift_between(before: Miniature, after: Miniature) -> tuple[Shift, float]:
    """With how well it fits, which is 0 if the picture cannot be followed."""
    middle = structure(before)[_REACH_Y_PX:-_REACH_Y_PX, _REACH_X_PX:-_REACH_X_PX]
    _, fit, _, (left_px, top_px) = cv2.minMaxLoc(cv2.matchTemplate(structure(after), middle, cv2.TM_CCOEFF_NORMED))
    if fit < _LEAST_FIT or not contrast(middle):
        return Shift(), 0
    return Shift(left_px - _REACH_X_PX, top_px - _REACH_Y_PX), fit


def only_travels(pictures: NDArray[np.uint8]) -> bool:
    """Whether the camera's travel accounts for the change from first to last. They are at most a stride apart."""
    leg_start, step, leg, travel, changed_levels = pictures[0], Shift(), Shift(), Shift(), 0.0
    for index, picture in enumerate(pictures[1:], 1):
        found, fit = shift_between(pictures[index - 1], picture)
        step = found if fit else step  # Over something plain, the camera is taken to go on as it was.
        leg, travel = leg.then(step), travel.then(step)
        if leg.share >= _LEG_SHARE or index == len(pictures) - 1:
            kept_share = picture[leg.target].size / picture.size
            changed_levels += unexplained_levels(leg.moved(leg_start, picture), picture).mean() / kept_share
            leg_start, leg = picture, Shift()
    first, last = pictures[0], pictures[-1]
    between_ends_levels = max(unexplained_levels(first, last).mean(), unexplained_levels(last, first).mean())
    return travel.share >= _LEG_SHARE and bool(changed_levels < _MOST_CHANGED_SHARE * between_ends_levels)
