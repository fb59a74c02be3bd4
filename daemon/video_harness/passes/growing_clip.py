"""What the picture pass has found so far, for the passes that keep pace with it."""

import threading
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from video_harness.core.errors import Cancelled
from video_harness.store.clip import Clip, IndexedMoment

if TYPE_CHECKING:
    from PIL import Image

    from video_harness.media.picture import Picture

_MOST_HELD_IMAGES = 64


class GrowingClip:
    """Its shots and moments are final up to a frame, which is the last one if the picture pass is not running."""

    def __init__(self, clip: Clip, settled_to: int) -> None:
        self._clip, self._settled_to = clip, settled_to
        self._changed = threading.Condition()
        self._has_stopped = False
        self._held_px: int | None = None
        self._held: dict[int, Image.Image] = {}

    def through(self, frame: int) -> Clip:
        """Waits until that frame is settled. Raises `Cancelled` if the picture pass stops short of it."""
        frame = min(frame, self._clip.facts.frames - 1)
        with self._changed:
            self._changed.wait_for(lambda: self._settled_to > frame or self._has_stopped)
            if self._settled_to <= frame:
                raise Cancelled("The picture pass was stopped.")
            return self._clip

    def moments_from(self, frame: int) -> Iterator[IndexedMoment]:
        """Each that starts there or later, as soon as it is found."""
        while frame < self._clip.facts.frames:
            with self._changed:
                moments, settled_to = self.through(frame).moments, self._settled_to
            yield from moments[bisect_left(moments, frame, key=lambda moment: moment.source_in) :]
            frame = settled_to

    def grow(self, clip: Clip, settled_to: int) -> None:
        with self._changed:
            self._clip, self._settled_to = clip, settled_to
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._has_stopped = True
            self._changed.notify_all()

    def hold_samples(self, long_side_px: int) -> None:
        """Asks for the frames that the picture pass samples, so that they need not be decoded again."""
        self._held_px = long_side_px

    def offer_sample(self, picture: "Picture") -> None:
        if self._held_px and len(self._held) < _MOST_HELD_IMAGES:
            self._held[picture.frame] = picture.displayed(self._held_px)

    def take_sample(self, frame: int) -> "Image.Image | None":
        """None if it was not held. Earlier ones are dropped."""
        taken = {each: self._held.pop(each) for each in list(self._held) if each <= frame}
        return taken.get(frame)
