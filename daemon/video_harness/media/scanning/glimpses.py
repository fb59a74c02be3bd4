"""Fetches a clip's miniatures for a survey, and remembers them for as long as windows overlap."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.picture import Picture
from video_harness.media.scanning.likeness import HEIGHT_PX, WIDTH_PX, Miniature

Seen = dict[int, Miniature]
"""By source frame. Damaged frames are left out."""


class Glimpses:
    """A group is remembered as a whole, so what it gives never depends on what was asked before."""

    def __init__(self, decoder: Decoder, longest_draft_frames: int) -> None:
        self._decoder, self._longest_draft_frames = decoder, longest_draft_frames
        self._gop_edges = np.union1d(decoder.table.frames[decoder.table.is_keyframe], (0, decoder.facts.frames))
        self._seen: dict[tuple[tuple[int, ...], float], Seen] = {}

    def forget_before(self, frame: int) -> None:
        self._seen = {(group, share): seen for (group, share), seen in self._seen.items() if group[-1] >= frame}

    def of_each(self, frames: Sequence[int]) -> Seen:
        return {frame: each for seen in self.of([[frame] for frame in frames]) for frame, each in seen.items()}

    def of(self, groups: Sequence[Sequence[int]], top_share: float = 1) -> Iterator[Seen]:
        """Later groups are decoded while the caller looks at earlier ones. See `Decoder.drafts`."""
        keys = [(tuple(group), top_share) for group in groups]
        missing = [group for group, share in dict.fromkeys(keys) if (group, share) not in self._seen]
        drafts = self._decoder.drafts([group for group in missing if self._can_draft(group)], _miniature, top_share)
        for key in keys:
            if key not in self._seen:
                self._seen[key] = next(drafts) if self._can_draft(key[0]) else self.exactly(key[0])
            yield self._seen[key]

    def exactly(self, frames: Sequence[int]) -> Seen:
        """Not drafted, and not remembered."""
        return {picture.frame: _miniature(picture) for picture in self._decoder.play(frames) if picture}

    def grouped(self, frames: Sequence[int]) -> list[list[int]]:
        """Divides consecutive frames at each keyframe, and where those are far apart, at even steps from one."""

        def start_of(frame: int) -> int:
            return frame - (frame - self._gop_at(frame).source_in) % self._longest_draft_frames

        return [list(group) for _, group in groupby(frames, start_of)]

    def _gop_at(self, frame: int) -> FrameRange:
        begun = int(self._gop_edges.searchsorted(frame, side="right"))
        return FrameRange(*self._gop_edges[begun - 1 : begun + 1].tolist())

    def _can_draft(self, group: Sequence[int]) -> bool:
        """A draft starts afresh from its keyframe, and its errors grow with the distance."""
        gop = self._gop_at(group[0])
        return gop.frames <= self._longest_draft_frames or group[-1] == gop.source_in


def _miniature(picture: Picture) -> Miniature:
    return picture.miniature(WIDTH_PX, HEIGHT_PX)
