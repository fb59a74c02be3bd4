"""Tells a moving picture from a boundary with few of its frames, where each is as cheap to reach as any other."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from video_harness.media.scanning.likeness import Miniature, colour_mismatch, displaced, is_blank, structure_mismatch

_SMOOTH_MISMATCH = 0.12
_SHIFTED_MISMATCH = 0.18
_LIVELY_MISMATCH = 0.4
_LIVELY_STRUCTURE = 0.5
_STRUCTURE_MARGIN = 0.12


def bisects_smoothly(frames: list[int], picture_at: Callable[[int], Miniature | None]) -> bool:
    """Halves `frames` until each part's end follows from its start."""
    if len(frames) < 3:
        return False
    middle = len(frames) // 2
    pictures = [picture for index in (0, middle, -1) if (picture := picture_at(frames[index])) is not None]
    halves = zip((frames[: middle + 1], frames[middle:]), _steps_follow(pictures), strict=True)
    return len(pictures) == 3 and all(follows or bisects_smoothly(half, picture_at) for half, follows in halves)


def _steps_follow(pictures: list[Miniature]) -> Iterator[bool]:
    """A step is smooth if it is slight, no larger than a step beside it, or a shift of the whole picture."""

    @cache
    def structure(step: int) -> float:
        return structure_mismatch(pictures[step], pictures[step + 1]) if 0 <= step < len(pictures) - 1 else 0.0

    def is_even(step: int) -> bool:
        return structure(step) < _LIVELY_STRUCTURE and any(
            structure(step) < structure(beside) + _STRUCTURE_MARGIN for beside in (step - 1, step + 1)
        )

    for step, (before, after) in enumerate(pairwise(pictures)):
        mismatch = colour_mismatch(before, after)
        yield not is_blank(after) and (
            mismatch < _SMOOTH_MISMATCH or (mismatch < _LIVELY_MISMATCH and is_even(step)) or _is_shifted(before, after)
        )


def _is_shifted(before: Miniature, after: Miniature) -> bool:
    """Whether the picture only moved as a whole. In a dissolve between two pans it also changes."""
    moved = displaced(before, after)
    return moved is not None and colour_mismatch(moved, after) < _SHIFTED_MISMATCH
