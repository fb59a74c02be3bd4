"""Shot boundaries in a stretch that was decoded in full: its cuts and blends, less flashes, with dips made one."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.media import Boundary, MediaFacts
from video_harness.timebase import FrameRange
from video_harness.vision.blends import find_blends, is_dissolve
from video_harness.vision.cuts import find_cuts
from video_harness.vision.likeness import colour_mismatch, contrast, is_blank, is_relit
from video_harness.vision.survey import Stretch

_LONGEST_FLASH_S = 0.3
_FLASH_LEVELS = 15
_BLOWN_OUT_LEVELS = 240
_SHORTEST_SHOT_PICTURES = 3
_SAME_SCENE_MISMATCH = 0.45
_LONGEST_DIP_HOLD_S = 1
_FAINT_CONTRAST_SHARE = 0.35


class _Change(NamedTuple):
    """The pictures from `start` up to `stop` belong to neither shot. A cut has none."""

    start: int
    stop: int
    strength: float

    @property
    def is_gradual(self) -> bool:
        return self.stop > self.start


def find_boundaries(stretch: Stretch, facts: MediaFacts) -> list[Boundary]:
    frames, pictures = stretch
    fps = float(facts.media_fps)
    hold = round(_LONGEST_DIP_HOLD_S * fps)
    changes = [change for change in _changes(pictures, fps) if not _is_flash(change, pictures, fps)]
    changes = _joined(changes, pictures, hold)
    # A fade in from the start, or out to the end, has no shot on its other side.
    if changes and frames[0] == 0 and _fades_to(changes[0], pictures[: changes[0].start], hold):
        del changes[0]
    if changes and frames[-1] == facts.frames - 1 and _fades_to(changes[-1], pictures[changes[-1].stop :], hold):
        del changes[-1]
    return [_boundary(change, frames) for change in changes]


def _changes(pictures: NDArray[np.uint8], fps: float) -> list[_Change]:
    cuts = find_cuts(pictures)
    changes = [_Change(index, index, strength) for index, strength in cuts.items()]
    for start, stop in pairwise([0, *cuts, len(pictures)]):
        blends = find_blends(pictures[start:stop], fps)
        changes += [_Change(start + mixed.start, start + mixed.stop, strength) for mixed, strength in blends.items()]
    return sorted(changes)


def _is_flash(change: _Change, pictures: NDArray[np.uint8], fps: float) -> bool:
    """Whether the change is an edge of a brief burst of light, after which the same scene goes on."""
    reach = max(_SHORTEST_SHOT_PICTURES + 1, round(_LONGEST_FLASH_S * fps))
    if change.stop - change.start > reach:
        return False
    offset = max(0, change.start - 1 - reach)
    near = pictures[offset : change.stop + reach + 1]
    levels = near.mean(axis=(1, 2, 3))
    dim, lit = sorted((change.start - 1 - offset, change.stop - offset), key=levels.__getitem__)
    if levels[lit] - levels[dim] < _FLASH_LEVELS:
        return False
    onward = range(lit, len(near)) if lit > dim else range(lit, -1, -1)
    back = next((index for index in onward if levels[index] < levels[dim] + (levels[lit] - levels[dim]) / 4), None)
    if back is None or colour_mismatch(near[dim], near[back]) > _SAME_SCENE_MISMATCH:
        return False
    # An insert also comes and goes, but shows something else.
    too_brief = abs(back - dim) - 1 < _SHORTEST_SHOT_PICTURES
    return too_brief or levels[lit] > _BLOWN_OUT_LEVELS or is_relit(near[dim], near[lit])


def _joined(changes: list[_Change], pictures: NDArray[np.uint8], hold: int) -> list[_Change]:
    joined: list[_Change] = []
    for change in changes:
        while joined and _are_one(joined[-1], change, pictures, hold):
            earlier = joined.pop()
            change = _Change(earlier.start, change.stop, max(earlier.strength, change.strength))
        joined.append(change)
    return joined


def _are_one(earlier: _Change, later: _Change, pictures: NDArray[np.uint8], hold: int) -> bool:
    """Whether too little lies between two changes to be a shot, as at the bottom of a dip."""
    between = pictures[earlier.stop : later.start]
    before, after = pictures[earlier.start - 1], pictures[later.stop]
    brief = len(between) < _SHORTEST_SHOT_PICTURES
    if not (earlier.is_gradual or later.is_gradual):
        return brief and is_dissolve(before, between[0], after)
    faint = _FAINT_CONTRAST_SHARE * max(contrast(before), contrast(after))
    return brief or (len(between) <= hold and all(contrast(picture) < faint for picture in between))


def _fades_to(change: _Change, rest: NDArray[np.uint8], hold: int) -> bool:
    return change.is_gradual and len(rest) <= hold and (is_blank(rest[0]) or is_blank(rest[-1]))


def _boundary(change: _Change, frames: list[int]) -> Boundary:
    blend = FrameRange(frames[change.start], frames[change.stop])
    if change.is_gradual:
        return Boundary(source_frame=blend.middle, transition="gradual", strength=change.strength, blend=blend)
    return Boundary(source_frame=blend.source_in, transition="cut", strength=change.strength)
