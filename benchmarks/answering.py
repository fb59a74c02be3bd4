"""How soon a search is answered: with the daemon warm, from cold, and beside indexing. Every query is new."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import SHARED_MEDIA, WORK_FOLDER, read_labels, report
from benchmarks.product import Product, running_product
from tests.model_copies import fill
from video_harness.passes.table import passes
from video_harness.protocol.jobs import CancelJob, GetJob, Index
from video_harness.protocol.searching import Search

FOOTAGE = SHARED_MEDIA / "footage"
_INTERVIEW = FOOTAGE / "grid_bbaf2n.mpg"
"""It has a face and speech, so every pass has work to do, and every search needs both encoders."""
_WARM_RUNS, _COLD_RUNS, _IDLE_SEARCHES = 20, 5, 40
_INDEXING_S = 100
_BETWEEN_SEARCHES_S = 0.25


def new_queries() -> Iterator[str]:
    labelled = [label["query"] for label in read_labels("queries.jsonl")]
    for round_number in itertools.count():
        yield from (f"{query} {round_number}" if round_number else query for query in labelled)


def elapsed_ms(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def command_ms(product: Product, query: str) -> float:
    command = [Path(sys.executable).with_name("video-harness"), "search", query]
    environment = os.environ | {"VIDEO_HARNESS_HOME": str(product.home.folder)}
    return elapsed_ms(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def request_ms(product: Product, query: str) -> float:
    time.sleep(_BETWEEN_SEARCHES_S)
    return elapsed_ms(lambda: product.call(Search(query)))


def measure_cold(product: Product, queries: Iterator[str]) -> None:
    times_s = []
    for query in itertools.islice(queries, _COLD_RUNS):
        product.close()
        times_s.append(command_ms(product, query) / 1000)
    figures = f"{statistics.median(times_s):.2f} s, {max(times_s):.2f} s"
    report("video-harness search with no daemon: median, slowest", figures, "under 2.5 s", max(times_s) < 2.5)


def measure_warm(product: Product, queries: Iterator[str]) -> None:
    def processor_s() -> list[float]:
        return [sum(os.times()[2:4]), *(sum(process.cpu_times()[:2]) for process in product.processes())]

    before = processor_s()
    median_ms = statistics.median(command_ms(product, query) for query in itertools.islice(queries, _WARM_RUNS))
    report("video-harness search, whole process, median", f"{median_ms:.0f} ms", "under 200 ms", median_ms < 200)
    each_ms = (1000 * (end - start) / _WARM_RUNS for start, end in zip(before, processor_s(), strict=True))
    report("  processor time in the command, the daemon and the encoders", ", ".join(f"{ms:.0f} ms" for ms in each_ms))


def measure_beside_indexing(product: Product, queries: Iterator[str]) -> None:
    idle_ms = statistics.median(request_ms(product, query) for query in itertools.islice(queries, _IDLE_SEARCHES))
    report("A search request while idle, median", f"{idle_ms:.0f} ms")
    by_stage, ends_at = defaultdict[str, list[float]](list), time.monotonic() + _INDEXING_S
    while time.monotonic() < ends_at:
        job_id = product.call(Index((str(_INTERVIEW),), passes=tuple(passes()), force=True)).job_id
        while (status := product.call(GetJob(job_id))).status == "running":
            if time.monotonic() > ends_at:
                product.call(CancelJob(job_id))
                break
            by_stage[status.stage.partition(":")[0]].append(request_ms(product, next(queries)))
        if status.error:
            raise SystemExit(status.error.message)
    times_ms = [*itertools.chain(*by_stage.values())]
    p99_ms = statistics.quantiles(times_ms, n=100, method="inclusive")[-1]
    figures = f"{statistics.median(times_ms):.0f} ms, {p99_ms:.0f} ms"
    report(f"{len(times_ms)} beside every pass: median, p99", figures, f"{3 * idle_ms:.0f} ms", p99_ms <= 3 * idle_ms)
    for stage, stage_ms in by_stage.items():
        print(f"  {max(stage_ms):.0f} ms was the slowest of {len(stage_ms)} during {stage}")
    if unmet := passes().keys() - {name for stage in by_stage for name in stage.split(", ")}:
        print("  No search began during", ", ".join(sorted(unmet)))


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every start would compile all that it imports.
    os.environ |= {"VIDEO_HARNESS_MODELS": str(fill(WORK_FOLDER / "models")), "VIDEO_HARNESS_CAPTIONER": "mlx"}
    with running_product("answering", keep_index=True) as product:
        product.index(FOOTAGE, passes=("picture", "objects"))
        product.index(_INTERVIEW, passes=("speech",))
        queries = new_queries()
        command_ms(product, next(queries))
        for measure in (measure_cold, measure_warm, measure_beside_indexing):
            measure(product, queries)


if __name__ == "__main__":
    main()
