"""The real engine behind its real ZeroMQ and HTTP doors, on threads of the test's process, where it starts at once."""

import os
import pickle
import threading
from contextlib import ExitStack, contextmanager
from unittest import mock

from tests.harness import Harness
from video_harness import __version__
from video_harness.core.errors import HarnessError, WorkerFailed
from video_harness.engine.engine import Engine
from video_harness.engine.zmq_server import ZmqServer
from video_harness.home import Home
from video_harness.protocol.client import Client
from video_harness.protocol.daemon import WorkerStatus
from video_harness.protocol.discovery import Connection, is_locked, publish, sole_daemon
from video_harness.protocol.wire import PROTOCOL_VERSION
from video_harness.web.backend import Backend
from video_harness.web.server import listen, serve_in_background
from video_harness.workers.main import _Worker as WorkerSide
from video_harness.workers.process import Worker

_NO_PROCESS = 2**31 - 1
"""Given as the process id of the daemon and its workers, so that a signal meant for them cannot end the tests."""


class InProcessHarness(Harness):
    """Starts the engine at the first call or command, as a client starts the daemon, and again after `stop`.

    Commands, agents and browsers reach it as they would a daemon. It has no log, and no process to signal.
    """

    def __init__(self, home):
        super().__init__(home, _StartingClient(Home(home), self._start_engine))
        self._running, self._starting = ExitStack(), threading.Lock()

    def start(self, *arguments, cwd=None):
        self._start_engine()
        return super().start(*arguments, cwd=cwd)

    def stop(self):
        self._running.close()
        super().stop()

    def _start_engine(self):
        with self._starting:
            if not is_locked(self.client.home.daemon_lock):
                self._running.enter_context(running_engine(self.client.home))


class _StartingClient(Client):
    def __init__(self, home, start_engine):
        super().__init__(home)
        self._start_engine = start_engine

    def connection(self, operation=""):
        self._start_engine()
        return super().connection()


@contextmanager
def running_engine(home, hosts=None):
    home.create()
    with sole_daemon(home) as is_sole:
        assert is_sole
        with mock.patch("video_harness.workers.pool.Worker", ThreadWorker):
            engine = Engine(home, hosts)
        doors = _spare_doors.pop() if _spare_doors else _Doors()
        try:
            doors.engine, engine.page.url = engine, f"http://127.0.0.1:{doors.connection.http_port}"
            publish(home, doors.connection)
            yield engine
        finally:
            home.connection_file.unlink(missing_ok=True)
            engine.close()
            _spare_doors.append(doors)


class _Doors:
    """Both servers last as long as their process, so one engine after another is put behind them."""

    def __init__(self):
        self.engine, key, listener = None, os.urandom(16).hex(), listen(0)
        server, http_port = ZmqServer(self, key), listener.getsockname()[1]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        serve_in_background(listener, Backend(self.perform, self.redeem, key, http_port))
        ports = {"zmq_port": server.port, "http_port": http_port}
        self.connection = Connection(protocol=PROTOCOL_VERSION, version=__version__, pid=_NO_PROCESS, key=key, **ports)

    def perform(self, *arguments, **options):
        return self.engine.perform(*arguments, **options)

    def redeem(self, ticket):
        return self.engine.page.redeem(ticket)


_spare_doors = []


class ThreadWorker(Worker):
    """Does a task on its caller's thread. Tasks and outcomes are still pickled, as on their way to a process."""

    _side = None

    def run(self, task, limits, on_progress, should_stop=lambda: False):
        with self._busy:
            if self._closed:
                raise WorkerFailed("video-harness is stopping. Try again.")
            side = self._side = self._side or WorkerSide(None)
            side._toolkit.report, side._toolkit.should_stop = on_progress, lambda: self._closed or should_stop()
            reply = _sent(side._attempt(_sent(task)))
        if isinstance(reply, HarnessError):
            raise reply
        return reply[1]

    def status(self):
        if side := self._side:
            return WorkerStatus(name=self.name, pid=_NO_PROCESS, memory_mb=0, models=side._toolkit.footprint().models)
        return None

    def _end(self, grace_s):
        if side := self._side:
            self._side = None
            side._toolkit.close()


def _sent(message):
    return pickle.loads(pickle.dumps(message))
