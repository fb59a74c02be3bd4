"""Runs a host on a thread, between a stand-in for Resolve and the real daemon."""

import threading
from contextlib import contextmanager

from resolve_plugin.client import DaemonClient
from resolve_plugin.host import Host
from tests.harness import Harness, eventually
from video_harness.protocol.resolve import GetResolveStatus

LUA_SANDBOXES = {"lua-io": "full", "lua-openfile": "21.1.2"}
HOST_KINDS = ("python", *LUA_SANDBOXES)


@contextmanager
def running_host(kind, double, home):
    """Starts the daemon of `home` if need be, and yields once the host is connected to it."""
    daemon = Harness(home).client
    daemon.connection()
    if kind == "python":
        host, link = _running_python_host(double, home), "panel"
    else:
        from tests.resolve_double.lua import running_bridge

        host, link = running_bridge(double, home, LUA_SANDBOXES[kind]), "bridge"
    with host as running:
        eventually(lambda: (status := daemon.call(GetResolveStatus())).link == link and status.product)
        yield running


@contextmanager
def _running_python_host(double, home):
    client = DaemonClient(home, start_command=None)
    host, stopping = Host(double.resolve, client), threading.Event()

    def run():
        while not stopping.is_set():
            host.tick()
            client.poll(0 if host.has_work else 0.01)

    thread = threading.Thread(target=run, name="host", daemon=True)
    thread.start()
    try:
        yield host
    finally:
        stopping.set()
        thread.join()
        host.close()
        client.close()
