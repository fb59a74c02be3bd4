"""Shot boundaries in a strip that was decoded in full: its cuts, wipes and blends, less flashes, with dips made one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.core.facts import Boundary, MediaFacts
from video_harness.core.timebase import FrameRange
from video_harness.media.scanning.blends import find_blends, is_dissolve
from video_harness.media.scanning.cuts import find_cuts
from video_harness.media.scanning.jumps import find_jumps
from video_harness.media.scanning.likeness import Miniature, colour_mismatch, contrast, is_blank, is_relit, without_bars
from video_harness.media.scanning.survey import Strip
from video_harness.media.scanning.travel import STRIDE_FRAMES, only_travels
from video_harness.media.scanning.wipes import find_wipes

_LONGEST_FLASH_S = 0.3
_FLASH_LEVELS = 15
_BLOWN_OUT_LEVELS = 240
_SHORTEST_SHOT_PICTURES = 3
_SAME_SCENE_MISMATCH = 0.45
_LONGEST_DIP_HOLD_S = 1
_FAINT_CONTRAST_SHARE = 0.35

_FindGradual = Callable[[NDArray[np.uint8], float], dict[range, float]]


class _Change(NamedTuple):
    """The pictures from `start` up to `stop` belong to neither shot. A cut has none."""

    start: int
    stop: int
    strength: float

    @property
    def is_gradual(self) -> bool:
        return self.stop > self.start

    def is_near(self, index: int) -> bool:
        return self.start - _SHORTEST_SHOT_PICTURES < index < self.stop + _SHORTEST_SHOT_PICTURES


def find_boundaries(strip: Strip, facts: MediaFacts) -> list[Boundary]:
    frames, pictures = strip.frames, without_bars(strip.pictures)
    fps = float(facts.media_fps)
    hold = round(_LONGEST_DIP_HOLD_S * fps)
    changes = _joined(_without_flashes(_changes(pictures, fps), pictures, fps), pictures, hold)
    # A fade in from the start, or out to the end, has no shot on its other side.
    if changes and frames[0] == 0 and _fades_to(changes[0], pictures[: changes[0].start], hold):
        del changes[0]
    if changes and strip.ends_clip and _fades_to(changes[-1], pictures[changes[-1].stop :], hold):
        del changes[-1]
    return [_boundary(change, frames) for change in changes]


def _changes(pictures: NDArray[np.uint8], fps: float) -> list[_Change]:
    """Each kind is looked for only where no plainer one is found."""
    changes = [_Change(index, index, strength) for index, strength in find_cuts(pictures).items()]
    changes += _between(changes, find_wipes, pictures, fps)
    changes += [
        _Change(index, index, strength)
        for index, strength in find_jumps(pictures).items()
        if not any(change.is_near(index) for change in changes)
    ]
    return sorted(changes + _between(changes, find_blends, pictures, fps))


def _between(changes: list[_Change], find: _FindGradual, pictures: NDArray[np.uint8], fps: float) -> list[_Change]:
    edges = [0, *(edge for change in sorted(changes) for edge in (change.start, change.stop)), len(pictures)]
    found = (
        _Change(start + mixed.start, start + mixed.stop, strength)
        for start, stop in zip(edges[::2], edges[1::2], strict=True)
        for mixed, strength in find(without_bars(pictures[start:stop]), fps).items()
    )
    return [change for change in found if not _is_motion(change, pictures)]


def _is_motion(change: _Change, pictures: NDArray[np.uint8]) -> bool:
    return only_travels(pictures[[*range(change.start - 1, change.stop, STRIDE_FRAMES), change.stop]])


def _without_flashes(changes: list[_Change], pictures: NDArray[np.uint8], fps: float) -> list[_Change]:
    reach = max(_SHORTEST_SHOT_PICTURES + 1, round(_LONGEST_FLASH_S * fps))
    flashes = [_flash_at(change, pictures, reach) for change in changes if change.stop - change.start <= reach]
    return [change for change in changes if not any(change.start in flash for flash in flashes)]


def _flash_at(change: _Change, pictures: NDArray[np.uint8], reach: int) -> range:
    """If `change` is an edge of a burst of light after which the same scene goes on, the steps that the burst takes."""

    def level(index: int) -> float:
        return float(pictures[index].mean())

    dim, lit = sorted((change.start - 1, change.stop), key=level)
    rise = level(lit) - level(dim)
    onward = range(len(pictures))[lit :: 1 if lit > dim else -1][: reach + 1]
    back = next((index for index in onward if level(index) < level(dim) + rise / 4), None)
    if rise < _FLASH_LEVELS or back is None or colour_mismatch(pictures[dim], pictures[back]) > _SAME_SCENE_MISMATCH:
        return range(0)
    # Unlike a flash, an insert shot lasts longer and shows a different scene.
    too_brief = abs(back - dim) - 1 < _SHORTEST_SHOT_PICTURES
    if too_brief or level(lit) > _BLOWN_OUT_LEVELS or is_relit(pictures[dim], pictures[lit]):
        return range(min(dim, back) + 1, max(dim, back) + 1)
    return range(0)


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
        return brief and (is_dissolve(before, between[0], after) or _splits_fields(before, between, after))
    faint = _FAINT_CONTRAST_SHARE * max(contrast(before), contrast(after))
    return brief or (len(between) <= hold and all(contrast(picture) < faint for picture in between))


def _splits_fields(before: Miniature, between: NDArray[np.uint8], after: Miniature) -> bool:
    """A cut between the fields of an interlaced frame leaves one picture that is neither shot."""
    return len(between) == 1 and colour_mismatch(before, after) > colour_mismatch(before, between[0]) / 2


def _fades_to(change: _Change, rest: NDArray[np.uint8], hold: int) -> bool:
    return change.is_gradual and len(rest) <= hold and (is_blank(rest[0]) or is_blank(rest[-1]))


def _boundary(change: _Change, frames: list[int]) -> Boundary:
    blend = FrameRange(frames[change.start], frames[change.stop])
    if change.is_gradual:
        return Boundary(source_frame=blend.middle, transition="gradual", strength=change.strength, blend=blend)
    return Boundary(source_frame=blend.source_in, transition="cut", strength=change.strength)
