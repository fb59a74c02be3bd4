"""The product as benchmarks drive it: default settings, and a home of its own."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks import WORK_FOLDER
from video_harness.home import Home
from video_harness.protocol.jobs import FileReport, GetJob, Index
from video_harness.protocol.table import Request
from video_harness.service.engine import Engine


class Product:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._engine = Engine(home)

    def call(self, request: Request[Any]) -> Any:
        return self._engine.perform(request)

    def index(self, *paths: Path, **options: Any) -> list[FileReport]:
        job_id = self.call(Index(tuple(map(str, paths)), **{"passes": ("picture",), **options})).job_id
        while (status := self.call(GetJob(job_id, 50))).status == "running":
            pass
        if status.error:
            raise SystemExit(status.error.message)
        return status.result

    def processes(self) -> list[psutil.Process]:
        return [psutil.Process(), *psutil.Process().children(recursive=True)]

    def close(self) -> None:
        self._engine.close()


@contextmanager
def running_product(name: str, keep_index: bool = False) -> Iterator[Product]:
    home = Home(WORK_FOLDER / "homes" / name)
    if not keep_index:
        shutil.rmtree(home.folder, ignore_errors=True)
    product = Product(home)
    try:
        yield product
    finally:
        product.close()


class PeakMemory:
    """The highest RSS summed over the product's processes, sampled 20 times a second."""

    def __init__(self, product: Product) -> None:
        self.megabytes = 0
        self._product, self._done = product, threading.Event()

    def __enter__(self) -> "PeakMemory":
        threading.Thread(target=self._sample, daemon=True).start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._done.set()

    def _sample(self) -> None:
        while not self._done.wait(0.05):
            with suppress(psutil.Error):
                total_bytes = sum(process.memory_info().rss for process in self._product.processes())
                self.megabytes = max(self.megabytes, round(total_bytes / 1e6))
