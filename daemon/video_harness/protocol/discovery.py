"""How a client finds a home's daemon, starts one, or ends one that will not stop."""

import fcntl
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from video_harness.core.errors import DaemonUnavailable
from video_harness.core.serial import from_json, to_json
from video_harness.home import Home

# -P keeps a module in the working folder from standing in for one of ours.
DAEMON_COMMAND = (sys.executable, "-P", "-m", "video_harness.main")
# The first start after an upgrade may rebuild a large catalog.
_START_TIMEOUT_S = 300


class Connection(Struct, frozen=True, kw_only=True):
    protocol: int
    version: str
    pid: int
    zmq_port: int
    http_port: int | None = None
    key: str


def publish(home: Home, connection: Connection) -> None:
    from video_harness.core.atomic import write_atomically  # No client needs it, and it loads OpenSSL.

    for file in (home.last_connection_file, home.connection_file):
        write_atomically(file, to_json(connection), private=True, durable=False)


def last_connection(home: Home) -> Connection | None:
    """Its key and HTTP port are used again, so that pages and programs outlive a restart."""
    try:
        return from_json(home.last_connection_file.read_bytes(), Connection)
    except (OSError, ValueError):
        return None


def find_daemon(home: Home) -> Connection | None:
    try:
        return from_json(home.connection_file.read_bytes(), Connection) if is_locked(home.daemon_lock) else None
    except (OSError, ValueError):
        return None


def is_locked(file: Path) -> bool:
    """The system frees a lock however its holder ends, and no reused process id can fake one."""
    try:
        with file.open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return False
    return False


@contextmanager
def sole_daemon(home: Home) -> Iterator[bool]:
    """Whether this process is now the home's one daemon."""
    with home.daemon_lock.open("ab") as lock:

        def take() -> bool:
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            return False

        # A client that is only looking holds the lock for an instant.
        taken = wait_until(take, 1)
        if taken:
            home.connection_file.unlink(missing_ok=True)
        yield taken


def start_daemon(home: Home, first_operation: str = "") -> Connection:
    """Of many clients that ask at once, one starts it and the rest wait."""
    home.create()
    try:
        return _start_or_wait(home, first_operation)
    except OSError as error:
        raise home.unusable(error) from error


def _start_or_wait(home: Home, first_operation: str) -> Connection:
    import subprocess

    with (home.folder / "start.lock").open("ab") as start_lock:
        fcntl.flock(start_lock, fcntl.LOCK_EX)
        # One that holds the lock and cannot be found is still starting, as at login, or still stopping.
        wait_until(lambda: bool(find_daemon(home)) or not is_locked(home.daemon_lock), _START_TIMEOUT_S)
        if connection := find_daemon(home):
            return connection
        home.connection_file.unlink(missing_ok=True)
        output = home.logs / "start.log"
        with output.open("wb") as log:
            process = subprocess.Popen(
                [*DAEMON_COMMAND, first_operation],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env=os.environ | {"VIDEO_HARNESS_HOME": str(home.folder)},
                start_new_session=True,
            )

        def settled() -> bool:
            return bool(find_daemon(home)) or (process.poll() is not None and not is_locked(home.daemon_lock))

        wait_until(settled, _START_TIMEOUT_S)
        if connection := find_daemon(home):
            return connection
        cause = (output.read_text(errors="replace").splitlines() or ["Run `video-harness doctor`."])[-1]
        if cause.startswith(("ModuleNotFoundError", "ImportError")):  # The checkout is newer than its installation.
            cause += ". Run `./install.sh` again."
        raise DaemonUnavailable(f"The daemon did not start. {cause}")


def stop_daemon(home: Home, connection: Connection) -> None:
    """By signal, which every version understands, and by force if it hangs. Sidecars and jobs survive either."""

    def is_gone() -> bool:
        return not is_locked(home.daemon_lock) or find_daemon(home) not in (connection, None)

    for ending, grace_s in ((signal.SIGTERM, 8), (signal.SIGKILL, 5)):
        if not is_gone():
            with suppress(ProcessLookupError):
                os.kill(connection.pid, ending)
        if wait_until(is_gone, grace_s):
            return
    raise DaemonUnavailable(f"The daemon (process {connection.pid}) cannot be ended. A drive may have hung.")


def wait_until(condition: Callable[[], bool], timeout_s: float, every_s: float = 0.01) -> bool:
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(every_s)
    return True
