"""The host's loop: fetch, acknowledge, apply, reply. docs/formats.md explains it."""

import fcntl
from typing import IO, Any, Callable, Optional

from .client import DaemonClient, Json
from .launcher import take_lock
from .primitives import Applier

# The daemon usually confirms an order within a millisecond. Waiting for that in one tick doubles throughput.
_GO_AHEAD_WAIT_S = 0.01


class Host:
    def __init__(
        self, resolve: Any, client: DaemonClient, link: str = "panel", on_offer: Callable[[], None] = lambda: None
    ) -> None:
        """`on_offer` is called before each order is taken, while the daemon can still give it to another host."""
        self._applier = Applier(resolve)
        self._client, self._link, self._on_offer = client, link, on_offer
        # The daemon counts a host as present while it holds this lock, which survives a stall but not the process.
        self._presence: Optional[IO[bytes]] = None
        self._closed = False
        self._awaiting_daemon = False
        self._offered: Optional[Json] = None
        self._granted: Optional[Json] = None
        # At once, so that an operation started before the first tick already finds a host.
        self._become_active()

    @property
    def has_work(self) -> bool:
        return bool(self._offered or self._granted)

    def tick(self) -> None:
        """Applies at most one request. Call it from the one thread that may touch Resolve."""
        self._client.poll()
        if not self._client.connected:
            self._offered = self._granted = None
        elif self._become_active():
            if self._offered:
                self._on_offer()
                self._acknowledge(self._offered)
            if self._granted:
                self._apply(self._granted)
            if not self._awaiting_daemon and not self.has_work and self._client.connected:
                self._awaiting_daemon = True
                self._client.send("host_fetch", {"link": self._link}, self._on_fetched, self._on_error)

    def close(self) -> None:
        """Releases the lock, so that the daemon finds this host absent."""
        self._closed = True
        if self._presence:
            self._presence.close()

    def _become_active(self) -> bool:
        """A second panel stands by until the first has gone."""
        if not self._presence and not self._closed and self._client.home.is_dir():
            self._presence = take_lock(self._client.home / f"{self._link}.lock", fcntl.LOCK_EX)
        return bool(self._presence) and not self._closed

    def _on_fetched(self, order: Optional[Json]) -> None:
        self._awaiting_daemon, self._offered = False, order

    def _on_error(self, _error: Json) -> None:
        self._awaiting_daemon = False

    def _acknowledge(self, order: Json) -> None:
        def on_answer(go_ahead: bool) -> None:
            self._awaiting_daemon, self._granted = False, order if go_ahead else None

        self._awaiting_daemon, self._offered = True, None
        self._client.send("host_acknowledge", {"link": self._link, "order_id": order["id"]}, on_answer, self._on_error)
        self._client.poll(_GO_AHEAD_WAIT_S)

    def _apply(self, order: Json) -> None:
        def reply(outcome: Json, on_error: Callable[[Json], None]) -> None:
            self._client.send("host_reply", dict(outcome, link=self._link, order_id=order["id"]), _ignore, on_error)

        def on_rejected(error: Json) -> None:
            if error["code"] == "limit_exceeded":
                reply({"error": {"code": "failed", "message": "Resolve's answer is over the limit of 4 MiB."}}, _ignore)

        self._granted = None
        reply(self._applier.apply(order["primitive"], order["expires_at"]), on_rejected)


def _ignore(_answer: object) -> None:
    """If a reply is lost, the daemon reads back and plans again."""
