"""Holds background workers still while a query is embedded.

A low priority is not enough. An encoder's threads meet hundreds of times a query, and wait each time for whichever has
lost its core. Nor does a priority count on a GPU.
"""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from video_harness.workers.process import Worker

# It lets them go when its input closes, which happens however the daemon ends.
_HOLD = 'kill -s STOP "$@"; read -r _; kill -s CONT "$@"'
_LONGEST_HOLD_S = 3
"""The search may be waiting for one of them, which is downloading the same model."""
_HELD_SHARE = 0.5
"""Of the time, at most, so that a stream of searches cannot halt the indexing."""


class RightOfWay:
    def __init__(self, background: Sequence[Worker]) -> None:
        self._background = background
        self._taken = threading.Lock()
        self._allowance_s, self._counted_at = float(_LONGEST_HOLD_S), time.monotonic()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Searches embed one at a time anyway, so each waits for the one before."""
        with self._taken:
            began_at = time.monotonic()
            earned_s, self._counted_at = (began_at - self._counted_at) * _HELD_SHARE, began_at
            self._allowance_s = min(self._allowance_s + earned_s, _LONGEST_HOLD_S)
            if not (pids := [pid for worker in self._background if (pid := worker.busy_pid)]):
                yield
                return
            try:
                with _held(pids, self._allowance_s):
                    yield
            finally:
                self._allowance_s = max(self._allowance_s - (time.monotonic() - began_at), 0)


@contextmanager
def _held(pids: Sequence[int], at_most_s: float) -> Iterator[None]:
    command = ["/bin/sh", "-c", _HOLD, "sh", *map(str, pids)]
    holder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, process_group=0)
    done = threading.Event()

    def let_go() -> None:
        done.wait(at_most_s)
        holder.communicate()
        if holder.returncode < 0:  # It was killed.
            for pid in pids:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)

    (keeper := threading.Thread(target=let_go, name="right of way", daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        keeper.join()
