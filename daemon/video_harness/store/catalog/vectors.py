"""Where each clip's picture vectors are: in which segment, or not yet sealed."""

from collections.abc import Collection, Iterable, Mapping

from video_harness.store.catalog.records import vectors_in
from video_harness.store.catalog.segments import Segment
from video_harness.store.catalog.unsealed import Unsealed
from video_harness.store.clip import Vectors
from video_harness.store.database import Database, rows_of


class VectorIndex:
    def __init__(self, database: Database, segments: Iterable[Segment], moments: Mapping[int, int]) -> None:
        """`moments` says how many each key has."""
        self.unsealed, self.segments = Unsealed(database), list[Segment]()
        self._segment_of: dict[int, Segment] = {}
        self.revision = 0
        for segment in segments:
            self._adopt(segment, moments)
        for key, count in moments.items():
            if key not in self._segment_of:
                self.add(key, count)

    def __contains__(self, key: object) -> bool:
        return key in self._segment_of or key in self.unsealed.counts

    def add(self, key: int, count: int) -> None:
        self.revision += 1
        if count:
            self.unsealed.add(key, count)

    def remove(self, key: int) -> None:
        self.revision += 1
        if segment := self._segment_of.pop(key, None):
            segment.retire(key)
        elif key in self:
            self.unsealed.remove([key])

    def replace(self, old: Collection[Segment], new: Segment | None) -> None:
        """`new` has all that is live in the `old`, and perhaps some that were unsealed."""
        self.revision += 1
        self.segments = [each for each in self.segments if each not in old]
        if new:
            live = {key for key in new.keys.tolist() if key in self}
            self.unsealed.remove([*live & self.unsealed.counts.keys()])
            self._adopt(new, live)

    def records_of(self, key: int) -> bytes:
        return self._segment_of.get(key, self.unsealed).records_of(key)

    def vectors_of(self, key: int, count: int) -> Vectors:
        return vectors_in(self.records_of(key), rows_of(key)[:count])

    def warm_up(self) -> None:
        for segment in self.segments:
            segment.codes()

    def release(self) -> None:
        """Gives the memory back until the next search."""
        self.unsealed.release()
        for segment in self.segments:
            segment.release()

    def _adopt(self, segment: Segment, live: Collection[int]) -> None:
        keys = segment.keys.tolist()
        segment.is_live[:] = [key in live for key in keys]
        self._segment_of.update((key, segment) for key in keys if key in live)
        self.segments.append(segment)
