"""Calls the daemon, starting it if need be. Threads may share a client."""

import os
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import zmq

from video_harness import __version__
from video_harness.core.errors import Cancelled, DaemonUnavailable, HarnessError, UnknownJob, error_from
from video_harness.core.serial import from_json, from_plain, to_json, to_plain
from video_harness.home import OVERRIDING_VARIABLES, Home
from video_harness.protocol.discovery import Connection, find_daemon, start_daemon, stop_daemon
from video_harness.protocol.jobs import MAX_WAIT_S, GetJob, JobStatus, Running
from video_harness.protocol.requests import Request, Result, refuse_huge_numbers, result_type_of
from video_harness.protocol.wire import PROTOCOL_VERSION, Envelope, Reply, check_request_size

T = TypeVar("T")
_CHECK_EVERY_MS = 200
_GRACE_S = 15
_ATTEMPTS = 3
_UNSURE = "The daemon restarted during this call, which may have been carried out. Check before you repeat it."


class _DaemonDied(Exception):
    pass


class Client:
    def __init__(self, home: Home, within: str | None = None) -> None:
        self.home, self.within = home, within

    def is_running(self) -> bool:
        return find_daemon(self.home) is not None

    def connection(self, operation: str = "") -> Connection:
        """To a daemon no older than this client. One that has to be started prepares for `operation` meanwhile."""
        found = find_daemon(self.home)
        if found and _release(found.version) < _release(__version__):
            stop_daemon(self.home, found)
            found = None
        return found or start_daemon(self.home, operation)

    def call(self, request: Request[Result], follow: Callable[[str], JobStatus] | None = None) -> Result:
        """Wait for the result. If it takes over a second, `follow` is given the job's id to see it to its end."""
        return self._repeating(request, lambda: self._see_through(request, follow))

    def wait_for(self, job_id: str) -> JobStatus:
        while (status := self.call(GetJob(job_id, MAX_WAIT_S))).status == "running":
            pass
        return status

    def submit(self, request: Request[Result], wait_s: float) -> Result | Running:
        return self._repeating(request, lambda: self._submit_once(request, wait_s))

    def _repeating(self, request: Request[Any], attempt: Callable[[], T]) -> T:
        """A request whose daemon dies is put to the next daemon."""
        for repeats in range(_ATTEMPTS):
            try:
                return attempt()
            except _DaemonDied:
                if not request.is_safe_to_repeat:
                    raise DaemonUnavailable(_UNSURE) from None
            except HarnessError as error:
                # The first attempt may have worked, and may even be what stands in this one's way.
                if repeats and not isinstance(error, UnknownJob):
                    raise DaemonUnavailable(f"{_UNSURE} The second attempt failed: {error}") from error
                raise
        raise DaemonUnavailable(f"The daemon keeps dying. Run `video-harness doctor`, and see {self.home.logs}.")

    def _see_through(self, request: Request[Result], follow: Callable[[str], JobStatus] | None) -> Result:
        reply = self._submit_once(request, 1 if follow else MAX_WAIT_S)
        if not isinstance(reply, Running):
            return reply
        try:
            status = (follow or self.wait_for)(reply.job_id)
        except UnknownJob:  # Only indexing jobs outlive their daemon.
            raise _DaemonDied from None
        if status.error:
            raise error_from(status.error.code, status.error.message)
        if status.status == "cancelled":
            raise Cancelled("The job was cancelled.")
        return cast(Result, from_plain(status.result, result_type_of(type(request))))

    def _submit_once(self, request: Request[Result], wait_s: float) -> Result | Running:
        reply = self._exchange(self.connection(request.OPERATION), request, wait_s)
        if reply.error:
            raise error_from(reply.error.code, reply.error.message)
        if reply.running:
            return Running(job_id=reply.running)
        return cast(Result, from_json(bytes(reply.result), result_type_of(type(request))))

    def _exchange(self, connection: Connection, request: Request[Any], wait_s: float) -> Reply:
        envelope = Envelope(
            protocol=PROTOCOL_VERSION,
            id=os.urandom(8).hex(),
            key=connection.key,
            operation=request.OPERATION,
            arguments=to_plain(request),
            wait_s=wait_s,
            environment={name: os.environ[name] for name in OVERRIDING_VARIABLES if name in os.environ},
            within=self.within,
        )
        # JSON would turn an infinity into null, which the daemon would take for a value left out.
        refuse_huge_numbers(envelope.arguments)
        check_request_size(len(message := to_json(envelope)))
        timeout_s = _GRACE_S + max(wait_s, getattr(request, "wait_s", 0))
        deadline = time.monotonic() + timeout_s
        with zmq.SyncContext.instance().socket(zmq.DEALER) as socket:
            socket.linger = 0
            socket.connect(f"tcp://127.0.0.1:{connection.zmq_port}")
            socket.send(message)
            while not socket.poll(_CHECK_EVERY_MS):
                if find_daemon(self.home) != connection:
                    if self.home.stopped_mark.exists():
                        raise DaemonUnavailable("The daemon was stopped. Run the command again to go on.")
                    raise _DaemonDied
                if time.monotonic() > deadline:
                    raise DaemonUnavailable("The daemon is not answering. Run `video-harness stop`, and try again.")
            return from_json(socket.recv(), Reply)


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
