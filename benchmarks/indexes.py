"""The catalog's codes against other indexes, on 100,000 moments and one thread. Name some to run only those.

It needs `uv pip install usearch lancedb`. Each index is searched ever harder until it finds 0.98 of the ten closest for
the footage's queries, and is then timed on the photos' queries. Its candidates are scored again exactly.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import faiss
import numpy as np

from benchmarks import report
from benchmarks.grown import SEEN_QUERIES, grown_clip, held_out_queries, recall_of, ten_best, tuning_queries
from video_harness.store.catalog.codes import SAMPLE_VECTORS, Codes, Projection, evenly
from video_harness.store.clip import Vectors

CLIPS = 2000
FEW, MANY = 128, 512
"""Candidates for each unit of effort. Cells and graphs spend theirs on looking further, and cells give `MANY`."""
EFFORTS = [2**step for step in range(9)]
Built = tuple[Callable[[Vectors, int], np.ndarray], int]
"""Finds candidates for a query with some effort; its size in bytes."""


def exact(vectors: Vectors) -> Built:
    return lambda query, _: np.argpartition(-(vectors @ query), 10)[:10], vectors.nbytes


def ours(vectors: Vectors) -> Built:
    codes = Codes.of(vectors[evenly(SAMPLE_VECTORS, len(vectors))], np.array_split(vectors, 50))
    return lambda query, effort: codes.closest(query, FEW * effort, None)[0], len(codes.packed())


def with_faiss(layout: str, vectors: Vectors) -> Built:
    index = faiss.index_factory(vectors.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    if layout.startswith("OPQ"):
        rotation = faiss.downcast_VectorTransform(index.chain.at(0))
        rotation.niter, rotation.niter_pq_0 = 5, 4
    index.train(vectors[:: 10 if "IVF" in layout else 25])
    index.add(vectors)

    def search(query: Vectors, effort: int) -> np.ndarray:
        count = FEW * effort
        if "IVF" in layout:
            index.nprobe, count = effort, MANY
        elif "HNSW" in layout:
            index.hnsw.efSearch, count = 64 * effort, FEW
        return index.search(query[np.newaxis], count)[1][0]

    return search, len(faiss.serialize_index(index))


def projected(layout: str, vectors: Vectors) -> Built:
    projection = Projection.fitted_to(vectors[evenly(SAMPLE_VECTORS, len(vectors))])
    search, size_bytes = with_faiss(layout, projection.of(vectors))
    return lambda query, effort: search(query @ projection.for_queries, effort), size_bytes


def with_usearch(vectors: Vectors) -> Built:
    from usearch.index import Index

    index = Index(ndim=vectors.shape[1], metric="ip", dtype="f16", expansion_add=40)
    index.add(np.arange(len(vectors)), vectors, threads=1)

    def search(query: Vectors, effort: int) -> np.ndarray:
        index.expansion_search = 64 * effort
        return index.search(query, FEW, threads=1).keys.astype(int)

    return search, index.serialized_length


def with_lancedb(vectors: Vectors) -> Built:
    import lancedb
    import pyarrow

    folder = tempfile.TemporaryDirectory()
    column = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    table = lancedb.connect(folder.name).create_table("moments", pyarrow.table({"vector": column}))
    table.create_index(metric="dot", index_type="IVF_RQ", num_partitions=256, sample_rate=40, max_iterations=10)

    def search(query: Vectors, effort: int, _kept: object = folder) -> np.ndarray:
        found = table.search(query).distance_type("dot").nprobes(effort).limit(FEW)
        return found.select(["_distance"]).with_row_id(True).to_arrow()["_rowid"].to_numpy().astype(int)

    return search, sum(file.stat().st_size for file in Path(folder.name).glob("*/_indices/*/*"))


INDEXES: dict[str, Callable[[Vectors], Built]] = {
    "exact": exact,
    "ours": ours,
    **{
        layout: partial(with_faiss, layout)
        for layout in (
            "PQ384x4fs",
            "PCAR256,PQ128x4fs",
            "OPQ128_256,PQ128x4fs",
            "RaBitQfs",
            "IVF256,PQ384x4fs",
            "HNSW16,SQ8",
        )
    },
    "projected:IVF256,PQ272x4fs": partial(projected, "IVF256,PQ272x4fs"),
    "usearch": with_usearch,
    "lancedb": with_lancedb,
}


def measure(name: str, vectors: Vectors) -> None:
    began_s = time.process_time()
    search, size_bytes = INDEXES[name](vectors)
    build_s = time.process_time() - began_s

    def trial(queries: Vectors, effort: int) -> tuple[float, float]:
        found, times_ms = [], []
        for query in queries:
            began_s = time.process_time()
            places = search(query, effort)
            times_ms.append(1000 * (time.process_time() - began_s))
            found.append(places[np.argsort(-(vectors[places] @ query))[:10]])
        return recall_of(found, ten_best(queries @ vectors.T)), statistics.median(times_ms)

    effort = next((each for each in EFFORTS if trial(tuning_queries(), each)[0] >= 0.98), EFFORTS[-1])
    recall, median_ms = trial(held_out_queries()[:SEEN_QUERIES], effort)
    cost = f"{size_bytes / len(vectors):.0f} bytes each, built in {build_s:.0f} s"
    report(f"{name}, effort {effort}", f"{median_ms:.2f} ms, recall {recall:.3f}", cost)


def main() -> None:
    faiss.omp_set_num_threads(1)
    vectors = np.concatenate([grown_clip(number) for number in range(CLIPS)])
    # That changes no ranking, and spares each index from coding what all pictures share.
    vectors -= vectors.mean(axis=0)
    for name in sys.argv[1:] or INDEXES:
        measure(name, vectors)


if __name__ == "__main__":
    main()
