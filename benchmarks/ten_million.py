"""The catalog's index of vectors alone, at 1,000,000 moments and at 10,000,000. It keeps 16 GB of disk between runs.

No sidecars, clips or library are made at this size. Each size is searched in a new process, whose memory is reported.
"""

import shutil
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil

from benchmarks import WORK_FOLDER, report
from benchmarks.grown import MOMENTS, SEEN_QUERIES, grown_clip, held_out_queries, recall_of, ten_best
from video_harness.store.catalog import segments
from video_harness.store.catalog.probing import DEPTHS, Probe
from video_harness.store.catalog.records import as_records
from video_harness.store.catalog.vectors import VectorIndex
from video_harness.store.clip import Vectors, pack_vectors
from video_harness.store.database import Database

FOLDER = WORK_FOLDER / "ten-million"
FILE, BEST_COSINES = FOLDER / "catalog.db", FOLDER / "best-cosines.npy"
CLIPS, CLIPS_IN_A_SEGMENT, FOLDERS = 200_000, 2500, 20


def build(queries: Vectors) -> None:
    """With each clip's best cosine for each query, from which the exact answers follow."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    database, best = Database(FILE, segments.SCHEMA), np.empty((len(queries), CLIPS), np.float32)

    def clip(key: int) -> tuple[int, bytes]:
        vectors = grown_clip(key)
        best[:, key] = (vectors @ queries.T).max(axis=0)
        return key, as_records(key, pack_vectors(vectors))

    for keys in np.arange(CLIPS).reshape(-1, CLIPS_IN_A_SEGMENT).tolist():
        segment = segments.Segment.written(FILE, map(clip, keys))
        with database.transaction() as connection:
            segments.insert_segment(connection, segment, map(str, keys))
    database.close()
    np.save(BEST_COSINES, best)


def ten_closest(index: VectorIndex, query: Vectors, keys: np.ndarray | None) -> list[int]:
    attempts = map(Probe(index, query, keys).closest, DEPTHS)
    return [key for key, _ in next(ranked for ranked in attempts if len(ranked) >= 10)[:10]]


def measure(clips: int, queries: Vectors) -> None:
    database = Database(FILE)
    index = VectorIndex(database, segments.read_segments(database, FILE), dict.fromkeys(range(clips), MOMENTS))
    folders = np.arange(clips) * FOLDERS // clips
    scopes = {"everything": folders >= 0, "a quarter of the folders": folders % 4 == 0, "one folder": folders == 7}
    began_s = time.perf_counter()
    ten_closest(index, queries[0], None)
    report(f"{clips * MOMENTS:,} moments: the first search, which loads", f"{time.perf_counter() - began_s:.1f} s")
    for name, is_inside in scopes.items():
        inside, found, times_ms = np.flatnonzero(is_inside), [], []
        for query in queries:
            began_s = time.perf_counter(), time.process_time()
            found.append(ten_closest(index, query, None if is_inside.all() else inside))
            times_ms.append(1000 * np.subtract((time.perf_counter(), time.process_time()), began_s))
        clock_ms, processor_ms = map(statistics.median, zip(*times_ms, strict=True))
        recall = recall_of(found, (inside[ten_best(each[inside])] for each in np.load(BEST_COSINES, "r")))
        value = f"{clock_ms:.1f} ms, {processor_ms:.1f} ms, {recall:.3f}"
        report(f"  ten closest clips in {name}: clock, processor, recall", value, "0.98", recall >= 0.98)
    report("  memory of the process", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    queries = held_out_queries()[:SEEN_QUERIES]
    if not BEST_COSINES.exists():
        build(queries)
    for clips in (CLIPS // 10, CLIPS):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(measure, clips, queries).result()


if __name__ == "__main__":
    main()
