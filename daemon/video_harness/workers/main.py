"""A worker process: carries out one task at a time, sent over the socket that its parent hands it."""

import logging
import os
import queue
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from video_harness.core.errors import HarnessError
from video_harness.workers.cluster.messages import without_cause
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Toolkit

log = logging.getLogger(__name__)
_FOOTPRINT_EVERY_S = 0.5


class _Worker:
    def __init__(self, parent: Connection) -> None:
        self._parent = parent
        self._sending = threading.Lock()
        self._inbox: queue.SimpleQueue[Task[Any] | None] = queue.SimpleQueue()
        self._stop_asked = threading.Event()
        self._toolkit = Toolkit(self._send, self._stop_asked.is_set)

    def serve(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        task = None
        while (task := self._next_task(after=task)) is not None:
            done = threading.Event()
            reporter = threading.Thread(target=self._report_footprint, args=[done], daemon=True)
            reporter.start()
            with suppress(OSError):  # The cache may be deleted at any time. A full disk is for the task to report.
                Path(tempfile.gettempdir()).mkdir(parents=True, exist_ok=True)
            reply = self._attempt(task)
            done.set()
            reporter.join()
            self._send(reply)
        self._toolkit.close()

    def _attempt(self, task: Task[Any]) -> object:
        try:
            self._toolkit.follow(task.settings)
            return "outcome", task.perform(self._toolkit)
        except HarnessError as error:
            return without_cause(error)
        except Exception as error:
            log.exception("%s failed", task)
            return HarnessError(f"{type(error).__name__}: {error}. This is a bug; the worker's log has more.")

    def _report_footprint(self, done: threading.Event) -> None:
        while not done.wait(_FOOTPRINT_EVERY_S):
            self._send(self._toolkit.footprint())
        self._send(self._toolkit.footprint())

    def _next_task(self, after: Task[Any] | None) -> Task[Any] | None:
        try:
            return self._inbox.get(timeout=(after or Task).keeps_file_open_s)
        except queue.Empty:
            self._toolkit.close_decoder()
            return self._inbox.get()

    def _listen(self) -> None:
        try:
            while True:
                message = self._parent.recv()
                if message == "stop":
                    self._stop_asked.set()
                else:
                    self._stop_asked.clear()
                    self._inbox.put(message)
        except (EOFError, OSError):
            # The parent is gone. Sidecars survive an end at any point, so there is nothing to wait for.
            os._exit(0)

    def _send(self, message: object) -> None:
        with self._sending:
            self._parent.send(message)


if __name__ == "__main__":
    os.nice(int(sys.argv[2]))
    # Whatever a kill leaves there is cleared away. Being told also spares Python a trial file in the system's folder.
    tempfile.tempdir = sys.argv[3]
    logging.basicConfig(format="%(asctime)s %(process)d %(levelname)s %(message)s")
    _Worker(Connection(int(sys.argv[1]))).serve()
