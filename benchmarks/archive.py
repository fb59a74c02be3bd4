"""Search at a facility's scale: 1,000,000 moments in 20,000 clips, from `grown`. It keeps 6 GB of disk between runs."""

import functools
import itertools
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks import WORK_FOLDER, report
from benchmarks.grown import (
    MOMENTS,
    SEEN_QUERIES,
    grown_clip,
    held_out_queries,
    recall_of,
    ten_best,
    tuning_queries,
    tuning_words,
)
from benchmarks.product import PeakMemory, Product, running_product
from tests.recipes import picture_recipe
from video_harness.core.facts import Boundary, MediaFacts
from video_harness.core.serial import to_json
from video_harness.home import Home
from video_harness.media.files.identity import media_id_of
from video_harness.passes.indexing import indexer
from video_harness.protocol.footage import Forget
from video_harness.protocol.searching import Search
from video_harness.search.ranking import Ranking
from video_harness.search.syntax import parse_query
from video_harness.search.targets import Like
from video_harness.store.catalog import Among, Catalog
from video_harness.store.clip import Vectors, pack_vectors, unpack_vectors
from video_harness.store.library import Library
from video_harness.store.sidecar import sidecar_path
from video_harness.store.sidecar.records import Checkpoint, Header, RunEnd, RunStart, Sample, ShotStart

T = TypeVar("T")
CLIPS, FOLDERS, FRAMES = 20_000, 20, 90
LATEST = range(CLIPS - 1150, CLIPS)
"""Added one by one in each run, which leaves small segments and half a segment unsealed, as in a library in use."""
HOME, FOOTAGE = Home(WORK_FOLDER / "homes" / "archive"), WORK_FOLDER / "archive-footage"
ALL_VECTORS = WORK_FOLDER / "archive-moments.f16"


def path_of(number: int) -> Path:
    return FOOTAGE / f"card{number * FOLDERS // CLIPS}" / f"{number}.mov"


@functools.cache
def media_ids() -> list[str]:
    return [media_id_of(path_of(number)) for number in range(CLIPS)]


def write_sidecar(number: int, home: Home = HOME) -> str:
    """Each moment is a shot of its own, so that the exact answer is simply the ten best vectors."""
    media_id, fps = media_ids()[number], Fraction(25)
    facts = MediaFacts(kind="video", media_fps=fps, frames=MOMENTS * FRAMES, stored_frames=1, width=16, height=9)
    lines = [Header(media_id=media_id, facts=facts), RunStart(run=1, recipe=picture_recipe())]
    for start, vector in zip(range(0, facts.frames, FRAMES), stored_vectors()[number], strict=True):
        span = {"source_in": start, "source_out": start + FRAMES, "source_frame": start}
        lines.append(ShotStart(run=1, boundary=Boundary(source_frame=start, transition="cut")))
        lines.append(Sample(run=1, **span, pts_seconds=0, media_fps=fps, embedding=vector.tobytes()))
    lines += [Checkpoint(run=1, findings=2 * MOMENTS, resume=""), RunEnd(run=1)]
    sidecar_path(home.sidecars, media_id).write_bytes(b"".join(to_json(line) + b"\n" for line in lines))
    return media_id


@functools.cache
def stored_vectors() -> np.ndarray:
    return np.memmap(ALL_VECTORS, "<f2", "r").reshape(CLIPS, MOMENTS, -1)


def grow_archive() -> None:
    shutil.rmtree(HOME.folder, ignore_errors=True)
    HOME.create()
    with closing(Library(HOME.library_file)) as library, (partial := ALL_VECTORS.with_suffix("")).open("wb") as stream:
        for number in range(CLIPS):
            if not (path := path_of(number)).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(str(number))
            library.locations.identify(path)
            stream.write(pack_vectors(grown_clip(number)))
    partial.rename(ALL_VECTORS)


def opened(home: Home) -> closing[Catalog]:
    home.create()
    return closing(Catalog(home.cache, home.sidecars, indexer()))


def timed_ms(action: Callable[..., object], *arguments: object) -> tuple[float, object]:
    began = time.perf_counter()
    result = action(*arguments)
    return 1000 * (time.perf_counter() - began), result


def closest(catalog: Catalog, among: Among, query: Vectors) -> set[tuple[str, int]]:
    """A description's best matches are not its closest vectors, so the index is checked by likeness to each vector."""
    matches = Ranking(catalog, Like(query), among, lambda _: True, 10, nearest=True).matches(parse_query(""))
    return {(each.clip.media_id, each.frame // FRAMES) for each in matches}


def searching_during(
    search: Callable[[T], object], queries: Iterable[T], action: Callable[[], object]
) -> tuple[list[float], object]:
    """The milliseconds of each search, about ten a second, and what the action gives."""
    times_ms = []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(action)
        for query in itertools.cycle(queries):
            times_ms.append(timed_ms(search, query)[0])
            time.sleep(0.1)
            if running.done():
                break
    return times_ms, running.result()


def spread(times_ms: Iterable[float]) -> str:
    return ", ".join(f"{ms:.0f} ms" for ms in np.percentile([*times_ms], (50, 99, 100)))


def adding_ms(catalog: Catalog, home: Home, numbers: Iterable[int]) -> list[float]:
    return [timed_ms(catalog.refresh, write_sidecar(number, home))[0] for number in numbers]


def measure_adding(catalog: Catalog) -> None:
    with tempfile.TemporaryDirectory() as folder, opened(home := Home(Path(folder))) as empty:
        empty_ms = statistics.median(adding_ms(empty, home, LATEST[:40]))
    closest(catalog, None, tuning_queries()[0])
    during = functools.partial(searching_during, functools.partial(closest, catalog, None), held_out_queries())
    report("Closest moments when idle: median, 99%, most", spread(during(lambda: time.sleep(5))[0]))
    searches_ms, added_ms = during(lambda: adding_ms(catalog, HOME, LATEST))
    report("  while clips are added and sealed without a pause", spread(searches_ms))
    full_ms = statistics.median(added_ms)
    report("Adding a clip: empty, full", f"{empty_ms:.1f} ms, {full_ms:.1f} ms", "within 2x", full_ms < 2 * empty_ms)
    report("  the slowest, which seals a segment", f"{max(added_ms) / 1000:.1f} s")


def measure_index(catalog: Catalog) -> None:
    everything, cards = unpack_vectors(stored_vectors().data), np.arange(CLIPS) * FOLDERS // CLIPS
    pictures = np.array([grown_clip(CLIPS + number)[0] for number in range(50)])
    queries = np.concatenate([held_out_queries()[SEEN_QUERIES:], pictures])
    exact_ms = statistics.median(timed_ms(lambda each: ten_best(everything @ each), each)[0] for each in queries[:20])
    report("An exact scan", f"{exact_ms:.0f} ms")
    cosines = queries @ everything.T
    time.sleep(1)  # BLAS threads spin for a while after a scan.
    scopes = {"everything": range(FOLDERS), "a quarter of the folders": range(0, FOLDERS, 4), "one folder": [7]}
    for name, chosen in scopes.items():
        is_inside = np.isin(cards, chosen)
        among = None if is_inside.all() else frozenset(itertools.compress(media_ids(), is_inside))
        inside = np.flatnonzero(is_inside.repeat(MOMENTS))
        best = [inside[ten_best(each[inside])].tolist() for each in cosines]
        truths = [{(media_ids()[row // MOMENTS], row % MOMENTS) for row in rows} for rows in best]
        times_ms, found = zip(*(timed_ms(closest, catalog, among, query) for query in queries), strict=True)
        for kind, part in (("words", slice(-len(pictures))), ("a picture", slice(-len(pictures), None))):
            ours_ms, recall = statistics.median(times_ms[part]), recall_of(found[part], truths[part])
            value = f"{exact_ms / ours_ms:.1f}x ({ours_ms:.1f} ms), {recall:.3f}"
            met = exact_ms >= 10 * ours_ms and recall >= 0.98
            report(f"Closest to {kind} in {name}: speed, recall@10", value, "10x, 0.98", met)


def measure_searching(product: Product) -> None:
    first, *others = map(Search, tuning_words())
    start_ms, _ = timed_ms(product.call, first)
    with PeakMemory(product) as peak:
        times_ms, found = zip(*(timed_ms(product.call, search) for search in others), strict=True)
    median_ms, slowest_ms = statistics.median(times_ms), max(times_ms)
    report("A search: median, slowest", f"{median_ms:.0f} ms, {slowest_ms:.0f} ms", "under 500 ms", slowest_ms < 500)
    report("  searches with hits", f"{sum(bool(each.hits) for each in found)} of {len(found)}")
    report("Daemon start to first answer", f"{start_ms / 1000:.1f} s", "under 5 s", start_ms < 5000)
    report("Memory, query encoder included", f"{peak.megabytes} MB", "under 1500 MB", peak.megabytes < 1500)


def measure_forgetting(product: Product, media_id: str) -> None:
    forget = functools.partial(timed_ms, product.call, Forget(media_id))
    searches_ms, (forgetting_ms, _) = searching_during(product.call, map(Search, tuning_words()), forget)
    report("Forgetting a clip", f"{forgetting_ms / 1000:.1f} s")
    report("  searches meanwhile: median, 99%, most", spread(searches_ms))


def in_the_largest_segment(catalog: Catalog) -> str:
    """Forgetting it rewrites the most."""
    largest = max(catalog._contents.vectors.segments, key=lambda segment: segment.live_moments)
    return catalog._contents.media_ids[largest.keys[largest.is_live][0]]


def leave_all_but_the_latest() -> None:
    with closing(Library(HOME.library_file)) as library:
        for number, media_id in enumerate(media_ids()):
            if number in LATEST:
                sidecar_path(HOME.sidecars, media_id).unlink(missing_ok=True)
            elif not sidecar_path(HOME.sidecars, media_id).exists():
                library.locations.identify(path_of(number))
                write_sidecar(number)


def main() -> None:
    if not ALL_VECTORS.exists():
        grow_archive()
    leave_all_but_the_latest()
    with opened(HOME) as catalog:
        measure_adding(catalog)
        measure_index(catalog)
        forgotten = in_the_largest_segment(catalog)
    with running_product("archive", keep_index=True) as product:
        measure_searching(product)
        measure_forgetting(product, forgotten)


if __name__ == "__main__":
    main()
