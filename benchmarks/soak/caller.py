"""Calls the product as its command line does, and tells the errors that a kill excuses from those that it does not."""

import time
from typing import Any, Literal

from benchmarks.soak.tally import Tally
from video_harness.core.errors import DaemonUnavailable, HarnessError, WorkerFailed
from video_harness.protocol.client import Client
from video_harness.protocol.requests import Request, Result

Outcome = Literal["done", "refused", "unknown"]
_HUNG_S = 120


class Caller:
    def __init__(self, client: Client, tally: Tally) -> None:
        self.client, self.tally = client, tally

    def attempt(self, request: Request[Any]) -> Outcome:
        try:
            self._call(request)
        except DaemonUnavailable:
            return "unknown"
        except WorkerFailed:
            return "refused"
        except HarnessError as error:
            self.tally.fault("wrong errors", f"{request.OPERATION}: {error}")
            return "refused"
        return "done"

    def insist(self, request: Request[Result]) -> Result:
        deadline = time.monotonic() + _HUNG_S
        while True:
            try:
                return self._call(request)
            except (DaemonUnavailable, WorkerFailed):
                if time.monotonic() > deadline:
                    raise

    def _call(self, request: Request[Result]) -> Result:
        began = time.monotonic()
        try:
            return self.client.call(request, self.client.wait_for)
        except (DaemonUnavailable, WorkerFailed):
            self.tally.work["calls that reported a kill"] += 1
            raise
        finally:
            if (waited_s := time.monotonic() - began) > _HUNG_S:
                self.tally.fault("hangs", f"{request.OPERATION} took {waited_s:.0f} s")
