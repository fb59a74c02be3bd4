"""The host as a child of the daemon, attached through external scripting.

Importing Resolve's library can crash or hang, so this process is disposable. Status 0 means that it was not needed.
"""

import importlib
import os
import sys
import threading
import time

from .client import DaemonClient
from .host import Host


def main(home: str, idle_exit_s: float) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    resolve = importlib.import_module("DaVinciResolveScript").scriptapp("Resolve")
    if resolve is None:
        sys.exit("Resolve is not running, is the free edition, or has external scripting off.")
    client = DaemonClient(home, start_command=None)
    last_work_at = time.monotonic()

    def before_work() -> None:
        nonlocal last_work_at
        last_work_at = time.monotonic()
        # Once Resolve has quit, every call answers None.
        if not resolve.GetProductName():
            sys.exit("Resolve has quit.")

    host = Host(resolve, client, link="external", on_offer=before_work)
    while time.monotonic() - last_work_at < idle_exit_s:
        host.tick()
        client.poll(0 if host.has_work else 1)
    host.close()


def _exit_with_parent() -> None:
    """The daemon holds the other end of standard input, and writes nothing to it."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
