"""Finds the clips whose moments are closest to a query, among any number of them.

Recent clips are scanned exactly. Older ones are sealed into segments, whose best candidates are scored again from
their stored vectors, so that every cosine given out is exact.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from video_harness.store.catalog.codes import Rows
from video_harness.store.catalog.records import vectors_in
from video_harness.store.catalog.segments import Segment
from video_harness.store.catalog.unsealed import Unsealed
from video_harness.store.clip import Vectors
from video_harness.store.database import PLACE_BITS, Database, rows_of

DEPTHS = tuple(256 * 5**step for step in range(11))
"""How many sealed moments to score exactly, at first and for a caller who is not yet satisfied."""
# In units of this query's usual error, so one that suits the codes badly is followed deeper.
_MARGIN = 2.0
_SCORED_AT_ONCE = 4096


class Candidates(NamedTuple):
    ranked: list[tuple[int, float]]
    """(key, its best cosine), best first."""
    complete: bool


class VectorIndex:
    def __init__(self, database: Database, segments: Iterable[Segment], moments: Mapping[int, int]) -> None:
        """`moments` says how many each key has."""
        self.unsealed, self.segments = Unsealed(database), list[Segment]()
        self._segment_of: dict[int, Segment] = {}
        self._scanners = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "scan")
        for segment in segments:
            self._adopt(segment, moments)
        for key, count in moments.items():
            if key not in self._segment_of:
                self.add(key, count)

    def __contains__(self, key: object) -> bool:
        return key in self._segment_of or key in self.unsealed.counts

    def add(self, key: int, count: int) -> None:
        if count:
            self.unsealed.add(key, count)

    def remove(self, key: int) -> None:
        if segment := self._segment_of.pop(key, None):
            segment.retire(key)
        elif key in self:
            self.unsealed.remove([key])

    def replace(self, old: Collection[Segment], new: Segment | None) -> None:
        """`new` has all that is live in the `old`, and perhaps some that were unsealed."""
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

    def candidates(self, query: Vectors, keys: Rows | None, depth: int) -> Candidates:
        """Among these `keys`, or all. It gives only those that no unscored moment is likely to beat."""
        sealed, unscored_best = self._sealed_cosines(query, keys, depth)
        scored = [(np.empty(0, np.int64), np.empty(0, np.float32)), *sealed, *self.unsealed.cosines(query)]
        owners, cosines = map(np.concatenate, zip(*scored, strict=True))
        wanted = cosines >= unscored_best
        if keys is not None:
            wanted &= np.isin(owners, keys, kind="table")
        order = np.flatnonzero(wanted)[np.argsort(-cosines[wanted], kind="stable")]
        firsts = order[np.sort(np.unique(owners[order], return_index=True)[1])]
        ranked = list(zip(owners[firsts].tolist(), cosines[firsts].tolist(), strict=True))
        return Candidates(ranked, unscored_best == -np.inf)

    def _sealed_cosines(
        self, query: Vectors, keys: Rows | None, depth: int
    ) -> tuple[list[tuple[Rows, Vectors]], float]:
        """Of the `depth` with the best estimates, each with its key. Then the most that any other is likely to have."""
        masks = (each.is_live & (keys is None or np.isin(each.keys, keys, kind="table")) for each in self.segments)
        chosen = {segment: mask for segment, mask in zip(self.segments, masks, strict=True) if mask.any()}
        if not chosen:
            return [], -np.inf
        scans = list(self._scanners.map(lambda segment: segment.closest(query, depth + 1, chosen[segment]), chosen))
        sources = np.repeat(np.arange(len(scans)), [len(places) for places, _ in scans])
        places, estimates = map(np.concatenate, zip(*scans, strict=True))
        order = np.argpartition(-estimates, min(depth, len(estimates) - 1))
        scored, squared_error = [], 0.0
        for source, segment in enumerate(chosen):
            own = order[:depth][sources[order[:depth]] == source]
            for batch in (own[start : start + _SCORED_AT_ONCE] for start in range(0, len(own), _SCORED_AT_ONCE)):
                cosines = segment.vectors_at(places[batch]) @ query
                scored.append((segment.rows_at(places[batch]) >> PLACE_BITS, cosines))
                squared_error += float(np.square(cosines - estimates[batch]).sum())
        if len(order) <= depth:
            return scored, -np.inf
        return scored, float(estimates[order[depth]]) + _MARGIN * (squared_error / depth) ** 0.5

    def _adopt(self, segment: Segment, live: Collection[int]) -> None:
        keys = segment.keys.tolist()
        segment.is_live[:] = [key in live for key in keys]
        self._segment_of.update((key, segment) for key in keys if key in live)
        self.segments.append(segment)
