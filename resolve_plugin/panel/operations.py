"""Starts operations in the daemon, and reports on them in the status line."""

from functools import partial
from typing import Any, Callable, Dict, List, Optional

from ..client import DaemonClient
from . import style
from .window import Window

Json = Dict[str, Any]
OnResult = Callable[[Any], None]
OnError = Callable[[Json], None]


class Operations:
    def __init__(self, client: DaemonClient, window: Window) -> None:
        self._client, self._window = client, window
        self._was_connected: Optional[bool] = None

    @property
    def connected(self) -> bool:
        return self._client.connected

    def start(
        self,
        doing: str,
        operation: str,
        arguments: Json,
        on_result: OnResult,
        on_error: Optional[OnError] = None,
        on_progress: Callable[[Json], None] = lambda job: None,
    ) -> None:
        """For what the editor asked for. `doing` is shown until the reply comes."""
        was_downloading = False

        def show_progress(job: Json) -> None:
            nonlocal was_downloading
            on_progress(job)
            # The first search or question fetches a model, which takes long enough to need explaining.
            stage = f" {job['stage']}," if job["download"] else ""
            if stage or job["progress"]:
                self._window.say(f"{doing}…{stage} {job['progress']:.0%}")
            elif was_downloading:
                self._window.say(f"{doing}…")
            was_downloading = bool(stage)

        self._window.say(f"{doing}…")
        self.send(operation, arguments, on_result, on_error or self.show_error, show_progress)

    def send(
        self,
        operation: str,
        arguments: Json,
        on_result: OnResult,
        on_error: OnError,
        on_progress: Callable[[Json], None] = lambda job: None,
    ) -> None:
        """For what the panel needs itself. Nothing is shown."""
        on_result, on_error, on_progress = (
            partial(self._window.guarded, callback) for callback in (on_result, on_error, on_progress)
        )
        self._client.send(operation, arguments, on_result, on_error, on_progress)

    def show_error(self, error: Json) -> None:
        self._window.say(error["message"], style.ERROR)

    def show_done(self, message: str, warnings: List[str]) -> None:
        self._window.say(" ".join([message, *warnings]), style.WARNING if warnings else style.GOOD)

    def show_connection(self) -> None:
        if self.connected != self._was_connected:
            self._was_connected = self.connected
            dot = style.rich("● ", style.GOOD if self.connected else style.WARNING)
            self._window["Connection"].Text = dot + style.rich("Ready" if self.connected else "Not running", style.DIM)
