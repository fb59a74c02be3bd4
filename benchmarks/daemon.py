"""How little the daemon is felt. `--captions` also shows the caption model's memory being returned."""

import functools
import statistics
import sys
import time
from collections.abc import Callable

from benchmarks import SHARED_MEDIA, report
from benchmarks.product import PeakMemory, Product, running_product
from benchmarks.text_vectors import text_vectors
from video_harness.passes.indexing import indexer
from video_harness.protocol.daemon import GetStatus
from video_harness.protocol.jobs import CancelJob, Index
from video_harness.protocol.watching import Watch
from video_harness.search.hits import take_of
from video_harness.search.ranking import Ranking
from video_harness.search.syntax import parse_query
from video_harness.search.targets import Described
from video_harness.store.catalog import Catalog
from video_harness.store.library import Library

FOOTAGE = SHARED_MEDIA / "footage"


def times_ms(action: Callable[[], object], repeats: int, pause_s: float = 0) -> list[float]:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(pause_s)
    return times


def measure_one_clip(product: Product) -> None:
    longest = max(product.index(FOOTAGE), key=lambda file: file.moments)
    catalog, locations = (
        Catalog(product.home.cache, product.home.sidecars, indexer()),
        Library(product.home.library_file).locations,
    )
    (vector,) = text_vectors("a person")

    def search() -> object:
        locate = functools.cache(locations.find)
        target = Described("a person", vector)
        ranking = Ranking(catalog, target, {longest.media_id}, lambda media_id: bool(locate(media_id)), 5)
        return [take_of(match, locate(longest.media_id)) for match in ranking.matches(parse_query("a person"))]

    median_ms = statistics.median(times_ms(search, 500))
    report(f"Search of one clip of {longest.moments} moments", f"{median_ms:.1f} ms")


def measure_status(product: Product) -> None:
    job_id = product.call(Index((str(FOOTAGE),), force=True)).job_id
    p99_ms = statistics.quantiles(times_ms(lambda: product.call(GetStatus()), 1000, 0.01), n=100)[-1]
    product.call(CancelJob(job_id))
    report("status while indexing, p99", f"{p99_ms:.1f} ms", "under 50 ms", p99_ms < 50)


def measure_idle(product: Product) -> None:
    product.call(Watch((str(FOOTAGE),)))
    while product.call(GetStatus()).jobs or len(product.call(GetStatus()).workers) > 1:
        time.sleep(1)
    daemon = product.processes()[0]
    percent, megabytes = daemon.cpu_percent(20), round(daemon.memory_info().rss / 1e6)
    report("Idle daemon watching a folder, CPU over 20 s", f"{percent}%", "none measurable", percent <= 0.1)
    report("Idle daemon, memory", f"{megabytes} MB", "under 200 MB", megabytes < 200)


def measure_captions() -> None:
    with running_product("captions") as product, PeakMemory(product) as peak:
        product.index(FOOTAGE / "mdn_flower.mp4", passes=("captions",))
        after = round(sum(process.memory_info().rss for process in product.processes()) / 1e6)
    report("Memory while captioning, and as the job ends", f"{peak.megabytes} MB, {after} MB", "returned", after < 200)


def main() -> None:
    with running_product("search", keep_index=True) as product:
        for measure in (measure_one_clip, measure_status, measure_idle):
            measure(product)
    if "--captions" in sys.argv:
        measure_captions()


if __name__ == "__main__":
    main()
