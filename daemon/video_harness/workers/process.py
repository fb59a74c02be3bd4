"""Starts, watches and ends worker processes."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import psutil

from video_harness.core.errors import HarnessError, WorkerCrashed, WorkerFailed
from video_harness.home import Home
from video_harness.protocol.daemon import WorkerStatus
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Footprint, Progress

log = logging.getLogger(__name__)
Outcome = TypeVar("Outcome")
_POLL_S = 0.1
_EXIT_GRACE_S = 5
_MAX_LOG_BYTES = 1 << 20


class Limits(NamedTuple):
    memory_bytes: int
    stall_s: float


class _Process:
    def __init__(self, log_file: Path, scratch: Path, niceness: int, environment: dict[str, str]) -> None:
        if log_file.exists() and log_file.stat().st_size > _MAX_LOG_BYTES:
            log_file.replace(log_file.with_suffix(".log.1"))
        self.footprint = Footprint()
        self.connection: Connection
        self.connection, theirs = multiprocessing.Pipe()
        arguments = map(str, (theirs.fileno(), niceness, scratch))
        with theirs, log_file.open("ab") as output:
            self.popen = subprocess.Popen(
                [sys.executable, "-P", "-m", "video_harness.workers.main", *arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | environment,
                # Out of the terminal's process group, so that Ctrl-C reaches only its parent.
                process_group=0,
            )

    def memory_bytes(self) -> int:
        with suppress(psutil.Error):
            return max(psutil.Process(self.popen.pid).memory_info().rss, self.footprint.mlx_bytes)
        return 0

    def end(self, grace_s: float) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self.connection.send(None)
            self.popen.wait(grace_s)
        self.popen.kill()
        self.popen.wait()
        self.connection.close()


class Worker:
    """One process, started when a task needs it. It runs one task at a time, and other callers wait."""

    def __init__(
        self,
        name: str,
        home: Home,
        *,
        niceness: int,
        idle_exit_s: float,
        environment: Callable[[], dict[str, str]] = dict,
    ) -> None:
        self.name = name
        self._log_file, self._scratch = home.logs / f"{name}-worker.log", home.scratch
        self._niceness, self._idle_exit_s, self._environment = niceness, idle_exit_s, environment
        self.on_idle: Callable[[], None] = lambda: None
        self._busy = threading.Lock()
        self._process: _Process | None = None
        self._idle_timer: threading.Timer | None = None
        self._closed = False

    def run(
        self,
        task: Task[Outcome],
        limits: Limits,
        on_progress: Callable[[Progress], None],
        should_stop: Callable[[], bool] = lambda: False,
    ) -> Outcome:
        with self._busy:
            if self._closed:
                raise WorkerFailed("video-harness is stopping. Try again.")
            if self._process is None or self._process.popen.poll() is not None:
                self._end(0)
                self._process = _Process(self._log_file, self._scratch, self._niceness, self._environment())
            try:
                reply = self._await_reply(self._process, task, limits, on_progress, should_stop)
            except BaseException:
                self._end(0)
                raise
            self._restart_idle_timer()
        if isinstance(reply, HarnessError):
            raise reply
        return cast(Outcome, reply[1])

    @property
    def busy_pid(self) -> int | None:
        """Its process's id, while that has a task."""
        process = self._process
        return process.popen.pid if process and self._busy.locked() else None

    @property
    def loaded_models(self) -> tuple[str, ...]:
        return status.models if (status := self.status()) else ()

    def status(self) -> WorkerStatus | None:
        if (process := self._process) is None or process.popen.poll() is not None:
            return None
        memory_mb = round(process.memory_bytes() / 1e6)
        return WorkerStatus(name=self.name, pid=process.popen.pid, memory_mb=memory_mb, models=process.footprint.models)

    def release(self) -> None:
        """End the process unless it is at work, which returns all of its memory."""
        if self._busy.acquire(blocking=False):
            try:
                self._end(_EXIT_GRACE_S)
            finally:
                self._busy.release()

    def close(self) -> None:
        self._closed = True
        self.release()
        if process := self._process:
            process.popen.kill()
            process.popen.wait()

    def _await_reply(
        self,
        process: _Process,
        task: Task[Outcome],
        limits: Limits,
        on_progress: Callable[[Progress], None],
        should_stop: Callable[[], bool],
    ) -> HarnessError | tuple[str, object]:
        heard_at, stopping, progress = time.monotonic(), False, Progress(0)
        try:
            process.connection.send(task)
            while True:
                if process.connection.poll(_POLL_S):
                    match process.connection.recv():
                        case Footprint() as footprint:
                            process.footprint = footprint
                        case Progress() as progress:
                            heard_at = time.monotonic()
                            on_progress(progress)
                        case reply:
                            return cast(HarnessError | tuple[str, object], reply)
                elif progress.download:
                    on_progress(progress)  # Its caller may end a download by raising, even when no bytes come.
                self._enforce(process, limits, time.monotonic() - heard_at)
                if not stopping and (stopping := should_stop()):
                    process.connection.send("stop")
        except (EOFError, ConnectionError) as error:
            status = process.popen.wait()
            cause = signal.Signals(-status).name if status < 0 else f"exit status {status}"
            raise WorkerCrashed(f"The worker crashed ({cause}). Try again, and see {self._log_file}.") from error

    def _enforce(self, process: _Process, limits: Limits, silent_s: float) -> None:
        if silent_s > limits.stall_s:
            raise WorkerFailed(
                f"The worker made no progress for {limits.stall_s:g} s and was ended. Check the file and its drive, "
                "or raise stall_timeout_s in config.yaml."
            )
        if process.memory_bytes() > limits.memory_bytes:
            raise WorkerFailed(
                f"The worker passed the memory ceiling of {limits.memory_bytes / 1e9:.2f} GB and was ended. Raise "
                "memory_ceiling_gb in config.yaml, or choose a smaller model."
            )

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(self._idle_exit_s, self._end_idle)
        self._idle_timer.daemon = True
        self._idle_timer.start()

    def _end_idle(self) -> None:
        self.release()
        self.on_idle()

    def _end(self, grace_s: float) -> None:
        if self._process:
            self._process.end(grace_s)
            log.info("The %s worker has ended", self.name)
        self._process = None
