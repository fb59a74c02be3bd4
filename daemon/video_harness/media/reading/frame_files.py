"""Reads an image sequence as a video. A frame whose file is missing or unreadable counts as damaged."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Self

import av

from video_harness.core.errors import BadMedia, InvalidRequest
from video_harness.core.facts import MediaFacts
from video_harness.core.timebase import FrameRange, TimecodeClock, parse_rate
from video_harness.media.files.cloud import is_cloud_only
from video_harness.media.files.sequence import ImageSequence
from video_harness.media.reading.camera import with_camera
from video_harness.media.reading.container import COPY_AGAIN, check_duration
from video_harness.media.reading.still import read_still
from video_harness.media.reading.stills.decoded import Still

_ASSUMED_FPS = Fraction(24)


class FrameFiles:
    uses_hardware = False

    def __init__(self, sequence: ImageSequence) -> None:
        self._sequence = sequence
        statuses = sequence.statuses().items()  # A render that fails leaves an empty file.
        sizes = {number - sequence.first: status.st_size for number, status in statuses if status.st_size}
        self.sizes_bytes = [sizes.get(index, 0) for index in range(len(sequence.numbers))]
        ends = pairwise([-1, *sizes, len(self.sizes_bytes)])
        self.gaps = [FrameRange(before + 1, after) for before, after in ends if after > before + 1]
        readable = ((index, still) for index in sizes if (still := self._still_at(index)))
        if (first := next(readable, None)) is None:
            raise BadMedia(f"{sequence.path} is an image sequence, and none of its frames can be read. {COPY_AGAIN}")
        index, (frame, codec, tags) = first
        self._latest: tuple[int, av.VideoFrame | None] = index, frame
        fps = _stated_rate(tags)
        self.facts = with_camera(
            MediaFacts(
                kind="video",
                media_fps=fps or _ASSUMED_FPS,
                assumed_rate=fps is None,
                frames=len(self.sizes_bytes),
                stored_frames=len(sizes),
                width=frame.width,
                height=frame.height,
                codec=codec,
                start_timecode=_start_timecode(sequence, index, tags, fps or _ASSUMED_FPS),
                time_base_s=1 / (fps or _ASSUMED_FPS),
            ),
            sequence.file(sequence.first),
            tags,
        )
        check_duration(sequence.path, self.facts.frames / self.facts.media_fps)

    def another(self) -> Self:
        other = copy.copy(self)
        other._latest = -1, None
        return other

    def read(self, index: int, *, more_follow: bool = False) -> av.VideoFrame | None:
        if index != self._latest[0]:
            still = self._still_at(index)
            self._latest = index, still.frame.reformat(self.facts.width, self.facts.height) if still else None
        return self._latest[1]

    def first_decoded(self, indices: range) -> int:
        return indices[0]

    def sweep(self, indices: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        return iter(())

    def close(self) -> None:
        """Each file is closed once it has been read."""

    def _still_at(self, index: int) -> Still | None:
        file = self._sequence.file(self._sequence.first + index)
        with suppress(BadMedia, OSError):
            return read_still(file) if file.is_file() and not is_cloud_only(file) else None
        return None


def _stated_rate(tags: Mapping[str, str]) -> Fraction | None:
    with suppress(InvalidRequest):
        return parse_rate(tags.get("frame_rate", ""))
    return None


def _start_timecode(sequence: ImageSequence, tagged_index: int, tags: Mapping[str, str], fps: Fraction) -> str:
    """Without one in its header, a frame's number is its timecode, as in Resolve. Writers with none put zeros."""
    with suppress(InvalidRequest):
        if (clock := TimecodeClock.starting_at(tags.get("timecode"), fps)).start_count:
            return clock.timecode_at(-tagged_index)
    return TimecodeClock(fps).timecode_at(sequence.first)
