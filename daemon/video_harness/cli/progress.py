"""Shows how a job is going: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from video_harness.cli.output import duration, plain, warn
from video_harness.protocol.jobs import JobStatus

_LOG_EVERY_S = 10


def time_left(status: JobStatus) -> str:
    return "" if status.seconds_left is None else f"about {duration(status.seconds_left)} left"


@contextmanager
def progress_display() -> Iterator[Callable[[JobStatus], None]]:
    if not sys.stderr.isatty():
        yield _logger()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    text = TextColumn("{task.description}", markup=False)
    with Progress(BarColumn(24), TaskProgressColumn(), text, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda status: bar.update(task, completed=status.progress, description=_describe(status))


def _describe(status: JobStatus) -> str:
    return plain(", ".join(filter(None, [status.stage, time_left(status)])))


def _logger() -> Callable[[JobStatus], None]:
    due_at = 0.0

    def log(status: JobStatus) -> None:
        nonlocal due_at
        if time.monotonic() >= due_at:
            warn(f"{status.progress:4.0%} {_describe(status)}")
            due_at = time.monotonic() + _LOG_EVERY_S

    return log
