"""Finds the clips whose moments are closest to a query, looking deeper only as it is asked for more.

Recent clips are scanned exactly. Of sealed ones, those with the best estimates are scored again from their stored
vectors, so that every cosine given out is exact.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from video_harness.store.catalog.codes import Rows
from video_harness.store.catalog.vectors import VectorIndex
from video_harness.store.clip import Vectors
from video_harness.store.database import PLACE_BITS

DEPTHS = tuple(96 * 3**step for step in range(17))
"""How many sealed moments to score exactly, at first and for a caller who is not yet satisfied."""
# In units of this query's usual error, so one that suits the codes badly is followed deeper.
_MARGIN = 2.75
_SCORED_AT_ONCE = 4096
_SCANNERS = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "scan")


class _Shortlist(NamedTuple):
    """Sealed moments, best estimate first."""

    sources: Rows
    """Which segment each is in."""
    places: Rows
    estimates: Vectors
    is_all: bool


class Probe:
    """One query, among some `keys` or all. It holds only until the index changes."""

    def __init__(self, index: VectorIndex, query: Vectors, keys: Rows | None) -> None:
        self._index, self._revision, self._query = index, index.revision, query
        masks = (each.is_live & (keys is None or np.isin(each.keys, keys, kind="table")) for each in index.segments)
        self._chosen = [(segment, mask) for segment, mask in zip(index.segments, masks, strict=True) if mask.any()]
        recent = _SCANNERS.submit(index.unsealed.cosines, query, keys)
        try:
            self._scan(DEPTHS[1])
        finally:
            self._recent = recent.result()
        self.is_complete = False

    def is_current_in(self, index: VectorIndex) -> bool:
        return index is self._index and index.revision == self._revision

    def closest(self, depth: int) -> list[tuple[int, float]]:
        """Each key with its best cosine, best first, as far down as no unscored moment is likely to come."""
        if depth >= len(self._shortlist.places) and not self._shortlist.is_all:
            self._scan(3 * depth)
        self._score_to(min(depth, len(self._shortlist.places)))
        self.is_complete = self._depth == len(self._shortlist.places)
        nothing = np.empty(0, np.int64), np.empty(0, np.float32)
        keys, cosines = map(np.concatenate, zip(nothing, *self._scored, *self._recent, strict=True))
        is_sure = cosines >= (-np.inf if self.is_complete else self._most_that_is_left())
        order = np.flatnonzero(is_sure)[np.argsort(-cosines[is_sure], kind="stable")]
        firsts = order[np.sort(np.unique(keys[order], return_index=True)[1])]
        return list(zip(keys[firsts].tolist(), cosines[firsts].tolist(), strict=True))

    def _most_that_is_left(self) -> float:
        usual_error = (self._squared_error / self._depth) ** 0.5
        return float(self._shortlist.estimates[self._depth] + _MARGIN * usual_error)

    def _scan(self, count: int) -> None:
        """Asks each segment for `count`. The shortlist ends where any might have had more to give."""
        scans = list(_SCANNERS.map(lambda each: each[0].closest(self._query, count, each[1]), self._chosen))
        floor = max((estimates.min() for _, estimates in scans if len(estimates) == count), default=-np.inf)
        sources = np.repeat(np.arange(len(scans)), [len(places) for places, _ in scans])
        places, estimates = map(np.concatenate, zip((sources[:0], np.empty(0, np.float32)), *scans, strict=True))
        order = np.flatnonzero(estimates >= floor)
        order = order[np.argsort(-estimates[order])]
        self._shortlist = _Shortlist(sources[order], places[order], estimates[order], floor == -np.inf)
        self._scored, self._depth, self._squared_error = list[tuple[Rows, Vectors]](), 0, 0.0

    def _score_to(self, depth: int) -> None:
        sources, places, estimates, _ = self._shortlist
        for start in range(self._depth, depth, _SCORED_AT_ONCE):
            batch = np.arange(start, min(start + _SCORED_AT_ONCE, depth))
            for source in np.unique(sources[batch]):
                segment, own = self._chosen[source][0], batch[sources[batch] == source]
                cosines = segment.vectors_at(places[own]) @ self._query
                self._scored.append((segment.rows_at(places[own]) >> PLACE_BITS, cosines))
                self._squared_error += float(np.square(cosines - estimates[own]).sum())
        self._depth = depth
