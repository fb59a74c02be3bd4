"""Fetches a clip's miniatures for a survey, and remembers them for as long as windows overlap."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from video_harness.media.decoder import Decoder
from video_harness.media.picture import Picture
from video_harness.media.scanning.likeness import HEIGHT_PX, WIDTH_PX, Miniature

Seen = dict[int, Miniature]
"""By source frame. Damaged frames are left out."""


class Glimpses:
    """A group is remembered as a whole, so what it gives never depends on what was asked before."""

    def __init__(self, decoder: Decoder, longest_draft_frames: int) -> None:
        self._decoder, self._longest_draft_frames = decoder, longest_draft_frames
        self._keyframes = decoder.table.frames[decoder.table.is_keyframe]
        self._seen: dict[tuple[tuple[int, ...], float], Seen] = {}

    def forget_before(self, frame: int) -> None:
        self._seen = {(group, share): seen for (group, share), seen in self._seen.items() if group[-1] >= frame}

    def of_each(self, frames: Sequence[int]) -> Seen:
        return {frame: each for seen in self.of([[frame] for frame in frames]) for frame, each in seen.items()}

    def of(self, groups: Sequence[Sequence[int]], top_share: float = 1) -> Iterator[Seen]:
        """Later groups are decoded while the caller looks at earlier ones. See `Decoder.drafts`."""
        keys = [(tuple(group), top_share) for group in groups]
        missing = [group for group, share in dict.fromkeys(keys) if (group, share) not in self._seen]
        drafts = self._decoder.drafts([group for group in missing if self._is_near_key(group)], _miniature, top_share)
        for key in keys:
            if key not in self._seen:
                self._seen[key] = next(drafts) if self._is_near_key(key[0]) else self.exactly(key[0])
            yield self._seen[key]

    def exactly(self, frames: Sequence[int]) -> Seen:
        """Not drafted, and not remembered."""
        return {picture.frame: _miniature(picture) for picture in self._decoder.play(frames) if picture}

    def grouped(self, frames: Sequence[int]) -> list[list[int]]:
        """Divides consecutive frames at each keyframe, and where those are far apart, at even steps from one."""

        def start_of(frame: int) -> int:
            return frame - (frame - self._key_before(frame)) % self._longest_draft_frames

        return [list(group) for _, group in groupby(frames, start_of)]

    def _key_before(self, frame: int) -> int:
        keys_so_far = int(self._keyframes.searchsorted(frame, side="right"))
        return int(self._keyframes[keys_so_far - 1]) if keys_so_far else 0

    def _is_near_key(self, group: Sequence[int]) -> bool:
        """A draft starts afresh from its keyframe, and its errors grow with the distance."""
        return group[0] - self._key_before(group[0]) < self._longest_draft_frames


def _miniature(picture: Picture) -> Miniature:
    return picture.miniature(WIDTH_PX, HEIGHT_PX)
