"""Each stated limit is refused quickly under a 0.4 GB ceiling, and ten times the work costs no more than ten times."""

import shutil
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import WORK_FOLDER, report
from benchmarks.product import PeakMemory, running_product
from benchmarks.workloads import cached, take
from tests.clips import write_numbered_clip
from video_harness.core.errors import LimitExceeded
from video_harness.protocol.footage import Probe
from video_harness.protocol.searching import Search


def measure_refusals() -> None:
    too_long = cached("25-hours.mp4", lambda path: write_numbered_clip(path, [0, 1, 2, 25 * 3600 * 24]))
    too_large = cached("20k.png", lambda path: Image.new("1", (20_000, 20_000)).save(path))
    requests = {
        "A clip of 25 hours": lambda: Probe(str(too_long)),
        "A still 20,000 px square": lambda: Probe(str(too_large)),
        "A query of a million characters": lambda: Search("x" * 1_000_000),
        "A million hits": lambda: Search("cat", top_k=1_000_000),
        "A request of 50 MiB": lambda: Search("cat", ("x" * (50 << 20),)),
    }
    with running_product("limits") as product:
        product.client.connection()
        product.home.settings_file.write_text("memory_ceiling_gb: 0.4")
        for name, request in requests.items():
            began, refused = time.perf_counter(), False
            try:
                product.call(request())
            except LimitExceeded:
                refused = True
            seconds = time.perf_counter() - began
            report(
                name, f"{'refused' if refused else 'TAKEN'} in {seconds:.2f} s", "under 2 s", refused and seconds < 2
            )


def stills(count: int) -> Path:
    """Named as by a camera, since they would otherwise be one image sequence."""
    shutil.rmtree(folder := WORK_FOLDER / "stills", ignore_errors=True)
    folder.mkdir()
    for number in range(count):
        Image.fromarray(np.random.default_rng(number).integers(0, 255, (90, 160, 3), np.uint8)).save(
            folder / f"IMG_{number:04}.png"
        )
    return folder


def cost(path: Path) -> tuple[float, int]:
    with running_product("limits") as product, PeakMemory(product) as peak:
        began = time.perf_counter()
        product.index(path, passes=("picture",))
        return time.perf_counter() - began, peak.megabytes


def measure_growth() -> None:
    workloads = {
        "1 and 10 minutes": lambda scale: take("sam2_04_coffee", "h264", 60 * scale),
        "10 and 100 files": lambda scale: stills(10 * scale),
    }
    for name, make in workloads.items():
        (small_s, small_mb), (large_s, large_mb) = cost(make(1)), cost(make(10))
        value = f"{small_s:.0f} s, {large_s:.0f} s; {small_mb} MB, {large_mb} MB"
        report(name, value, "at most 10x", large_s <= 10 * small_s and large_mb <= 10 * small_mb)


if __name__ == "__main__":
    measure_refusals()
    measure_growth()
