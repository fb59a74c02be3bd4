"""Assembles the daemon and runs it until it is told to stop. Launched, never imported.

Its argument, if any, is the operation for which a client is starting it. Importing takes most of a start, so each
part is imported only once all that can run beside it has begun.
"""

import gc
import logging
import os
import resource
import secrets
import signal
import sqlite3
import sys
import threading
from logging.handlers import RotatingFileHandler
from typing import TYPE_CHECKING

from video_harness import __version__
from video_harness.core.blas import import_numpy_with_one_thread
from video_harness.core.errors import HarnessError
from video_harness.home import Home
from video_harness.jobs.failure import failure_of
from video_harness.protocol.discovery import Connection, last_connection, publish, sole_daemon
from video_harness.protocol.wire import PROTOCOL_VERSION

if TYPE_CHECKING:
    from video_harness.workers.pool import WorkerPool

log = logging.getLogger("video_harness")
_HOME_CHECK_S = 10
_OPEN_FILES = 4096
_SWITCH_S = 0.0002
"""A search lets go of the GIL hundreds of times. Beside a busy thread, Python's 5 ms for each would take seconds."""


def start_workers(home: Home, first_operation: str) -> "WorkerPool":
    import_numpy_with_one_thread()
    from video_harness.workers.head_start import SEARCHING_OPERATIONS, give_head_start
    from video_harness.workers.pool import WorkerPool

    workers = WorkerPool(home)
    if first_operation in SEARCHING_OPERATIONS:
        give_head_start(workers.interactive, home)
    return workers


def serve(home: Home, workers: "WorkerPool") -> None:
    from video_harness.engine.engine import Engine
    from video_harness.engine.zmq_server import ZmqServer
    from video_harness.operations.table import operations
    from video_harness.web.backend import Backend
    from video_harness.web.server import listen, serve_in_background

    operations()
    # A full collection would hold up a search while it walked through every module.
    gc.freeze()
    gc.enable()
    stopping = threading.Event()
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *_: stopping.set())
    home.stopped_mark.unlink(missing_ok=True)
    last = last_connection(home)
    key, listener = last.key if last else secrets.token_urlsafe(32), listen(last.http_port or 0 if last else 0)
    engine, http_port = Engine(home, workers=workers), listener.getsockname()[1]
    try:
        engine.page.url = f"http://127.0.0.1:{http_port}"
        serve_in_background(listener, Backend(engine.perform, engine.page.redeem, key, http_port))
        server = ZmqServer(engine, key)
        threading.Thread(target=server.serve_forever, name="zmq", daemon=True).start()
        ports = {"zmq_port": server.port, "http_port": http_port}
        publish(home, Connection(protocol=PROTOCOL_VERSION, version=__version__, pid=os.getpid(), key=key, **ports))
        log.info("Version %s is serving", __version__)
        # A daemon whose home has been deleted can never be reached again.
        while not stopping.wait(_HOME_CHECK_S) and home.daemon_lock.exists():
            engine.stores.daily_snapshots.renew_if_due()
            engine.timelines.read_if_due()
        if stopping.is_set():
            home.stopped_mark.touch()
    finally:
        home.connection_file.unlink(missing_ok=True)
        engine.close()


def allow_more_open_files() -> None:
    """macOS starts a process with 256, and each waiting client holds one."""
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(_OPEN_FILES, ceiling)), ceiling))


def main() -> None:
    gc.disable()
    sys.setswitchinterval(_SWITCH_S)
    allow_more_open_files()
    home = Home.current()
    home.create()
    with sole_daemon(home) as is_sole:
        if not is_sole:
            print(f"A daemon is already running for {home.folder}.", file=sys.stderr)
            return
        file = RotatingFileHandler(home.logs / "daemon.log", maxBytes=1 << 20, backupCount=3, encoding="utf-8")
        logging.basicConfig(handlers=[file], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        log.setLevel(logging.INFO)
        serve(home, start_workers(home, first_operation="".join(sys.argv[1:])))
        # Request threads may still be waiting on jobs, and all that matters is already on disk.
        os._exit(0)


if __name__ == "__main__":
    try:
        main()
    except (HarnessError, OSError, sqlite3.Error) as error:
        sys.exit(failure_of(error).message)
