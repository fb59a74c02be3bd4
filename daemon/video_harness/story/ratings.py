"""What the editor's ratings say of the frames that a story could take."""

from dataclasses import dataclass

from video_harness.access.marks import Marks
from video_harness.core.timebase import FrameRange
from video_harness.search.spans import union
from video_harness.story.plan import Blemish


@dataclass(frozen=True)
class Ratings:
    _marks: Marks

    def rejected(self, media_id: str, span: FrameRange) -> list[Blemish]:
        """The stretches rated 0 that touch it."""
        spans = union(each for each, rating in self._marks.of(media_id).ratings() if rating == 0)
        return [Blemish(each, "rated 0") for each in spans if each.overlaps(span)]

    def lowest(self, media_id: str, span: FrameRange) -> int | None:
        return min((rating for each, rating in self._marks.of(media_id).ratings() if each.overlaps(span)), default=None)
