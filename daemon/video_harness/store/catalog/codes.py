"""A batch of vectors as 64 bytes each, from which faiss estimates a million cosines in a few milliseconds.

A query is words and the vectors are pictures, and the two lie far apart. So the bytes are spent on the directions along
which both vary: these pictures, and everyday nouns. Every code is scanned, since graphs and cells steer badly across
that gap.
"""

import io
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import numpy.typing as npt

from video_harness.models.identity import DIMENSIONS
from video_harness.store.clip import Vectors
from video_harness.store.noun_vectors import noun_vectors

Rows = npt.NDArray[np.int64]
Mask = npt.NDArray[np.bool_]
SAMPLE_VECTORS = 4096
_TRAINING_VECTORS = 1024
_BANDS = ((16, 1), (32, 1), (48, 2), (32, 4))
"""From the directions that matter most to the least: how many 4-bit codes, and how many directions share each."""
_WIDTH = max(shared for _, shared in _BANDS)
_IS_USED = np.concatenate([np.tile(np.arange(_WIDTH) < shared, codes) for codes, shared in _BANDS])
"""faiss gives every code the same number of dimensions, so the rest are left at 0."""
# A sentence or a picture strays from where nouns lie. This much, in any direction, for each unit that nouns vary.
_STRAYING = 2
# One zebra among hours of interviews must be coded well too, so the sample is taken to vary this much more, every way.
_UNSEEN_VARIANCE = 0.4 / DIMENSIONS


def _faiss() -> Any:
    """Only a large library pays for the import."""
    import faiss

    # OpenMP's threads would spin beside Resolve after every search. Segments are scanned side by side instead.
    faiss.omp_set_num_threads(1)
    return faiss


class Projection(NamedTuple):
    """`(query @ for_queries) @ ((picture - mean) @ for_pictures)` is about `query @ (picture - mean)`."""

    mean: Vectors
    for_pictures: Vectors
    for_queries: Vectors

    @classmethod
    def fitted_to(cls, sample: Vectors) -> Self:
        mean, spread = sample.mean(axis=0), _spread_of_queries()
        as_queries_see_it = (sample - mean) @ spread
        variance = as_queries_see_it.T @ as_queries_see_it / len(sample) + _UNSEEN_VARIANCE * spread.T @ spread
        strongest = np.linalg.eigh(variance).eigenvectors[:, ::-1]
        sizes, random = [codes * shared for codes, shared in _BANDS], np.random.default_rng(0)
        # A band is turned at random, so that its codes have equal shares of it.
        bands = np.split(strongest, np.cumsum(sizes), axis=1)[:-1]
        turned = [band @ np.linalg.qr(random.standard_normal((band.shape[1],) * 2, np.float32)).Q for band in bands]
        directions = np.hstack(turned)
        return cls(mean, spread @ directions, np.linalg.solve(spread.T, directions))

    def of(self, pictures: Vectors) -> Vectors:
        return (pictures - self.mean) @ self.for_pictures


class Codes(NamedTuple):
    mean: Vectors
    for_queries: Vectors
    scanner: Any

    @classmethod
    def of(cls, sample: Vectors, batches: Iterable[Vectors]) -> Self:
        faiss, projection = _faiss(), Projection.fitted_to(sample)
        # Of faiss's fast scans only the one with cells can skip vectors, so it is given a single cell.
        layout = f"IVF1,PQ{len(_IS_USED) // _WIDTH}x4fs"
        scanner = faiss.index_factory(len(_IS_USED), layout, faiss.METRIC_INNER_PRODUCT)
        scanner.pq.cp.niter = 8
        unseen = np.random.default_rng(0).normal(0, _UNSEEN_VARIANCE**0.5, (_TRAINING_VECTORS, DIMENSIONS))
        training = sample[evenly(_TRAINING_VECTORS, len(sample))] + unseen.astype(np.float32)
        scanner.train(_padded(projection.of(training)))
        for batch in batches:
            scanner.add(_padded(projection.of(batch)))
        return cls(projection.mean, projection.for_queries, scanner)

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        stream = io.BytesIO(packed)
        mean, for_queries, scanner = (np.load(stream) for _ in cls._fields)
        try:
            return cls(mean, for_queries, _faiss().deserialize_index(scanner))
        except RuntimeError as error:
            raise ValueError("a segment is from another version of faiss") from error

    def packed(self) -> bytes:
        stream = io.BytesIO()
        for array in (self.mean, self.for_queries, _faiss().serialize_index(self.scanner)):
            np.save(stream, array)
        return stream.getvalue()

    def closest(self, query: Vectors, count: int, wanted: Mask | None) -> tuple[Rows, Vectors]:
        """The places of `count` vectors, of which as many must be `wanted`, and their estimated cosines."""
        faiss, only = _faiss(), None
        if wanted is not None:
            only = faiss.SearchParametersIVF(sel=faiss.IDSelectorBitmap(np.packbits(wanted, bitorder="little")))
        (scores,), (places,) = self.scanner.search(_padded(query[np.newaxis] @ self.for_queries), count, params=only)
        if (unfilled := (places < 0) | ~np.isfinite(scores)).any():
            # faiss leaves out the vectors that round to its lowest score, as most of a locked-off shot's may.
            allowed = np.arange(self.scanner.ntotal) if wanted is None else np.flatnonzero(wanted)
            places[unfilled] = np.setdiff1d(allowed, places[~unfilled])[: unfilled.sum()]
            scores[unfilled] = scores[~unfilled].min(initial=0)
        return places, scores + query @ self.mean


def evenly(count: int, among: int) -> Rows:
    return np.linspace(0, among - 1, count, dtype=np.int64)


@cache
def _spread_of_queries() -> Vectors:
    """The square root of their second moment."""
    nouns = noun_vectors().each
    straying = _STRAYING * nouns.var(axis=0).mean() * np.eye(DIMENSIONS, dtype=np.float32)
    return np.asarray(np.linalg.cholesky(nouns.T @ nouns / len(nouns) + straying), np.float32)


def _padded(projected: Vectors) -> Vectors:
    padded = np.zeros((len(projected), len(_IS_USED)), np.float32)
    padded[:, _IS_USED] = projected
    return padded
