"""Shows how a job is going: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from video_harness.cli.output import duration, plain, warn
from video_harness.protocol.jobs import JobStatus

_LOG_EVERY_S = 10


def time_left(status: JobStatus) -> str:
    return "" if status.seconds_left is None else f"about {duration(status.seconds_left)} left"


@contextmanager
def progress_display() -> Iterator[Callable[[JobStatus], None]]:
    announced = set[str]()

    def announce(status: JobStatus) -> None:
        """On a line that stays, and however lately the log was written to."""
        if status.download and status.download not in announced:
            announced.add(status.download)
            doing = status.stage[0].upper() + status.stage[1:]
            print(plain(f"{doing}, once. `video-harness models` lists every model."), file=sys.stderr)

    with _bar() if sys.stderr.isatty() else nullcontext(_logger()) as show:

        def display(status: JobStatus) -> None:
            announce(status)
            show(status)

        yield display


@contextmanager
def _bar() -> Iterator[Callable[[JobStatus], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    text = TextColumn("{task.description}", markup=False)
    with Progress(BarColumn(24), TaskProgressColumn(), text, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda status: bar.update(task, completed=status.progress, description=_describe(status))


def _describe(status: JobStatus) -> str:
    return plain(", ".join(filter(None, [status.stage, time_left(status)])))


def _logger() -> Callable[[JobStatus], None]:
    due_at, last_line = 0.0, ""

    def log(status: JobStatus) -> None:
        nonlocal due_at, last_line
        if time.monotonic() >= due_at and (line := f"{status.progress:4.0%} {_describe(status)}") != last_line:
            warn(line)
            due_at, last_line = time.monotonic() + _LOG_EVERY_S, line

    return log
