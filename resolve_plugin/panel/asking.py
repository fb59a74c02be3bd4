"""Questions about the frame under the playhead."""

from . import style
from .operations import Json, Operations
from .window import Window


class Asking:
    def __init__(self, window: Window, operations: Operations) -> None:
        self._window, self._operations = window, operations
        window.on_submit("Question", "Ask", self._ask)

    def _ask(self) -> None:
        if not self._window["Ask"].Enabled:
            return
        question = self._window["Question"].Text.strip()

        def located(place: Json) -> None:
            arguments = {"file_uuid": place["media_id"], "frame": place["frame"]}
            if question:
                arguments["prompt"] = question
            self._operations.start(
                "Looking at the frame", "vlm_describe", arguments, lambda reply: self._show(place, reply), self._fail
            )

        self._window["Ask"].Enabled = False
        self._window.set_shown(Answer=False)
        self._operations.start("Finding the frame", "resolve_playhead", {}, located, self._fail)

    def _show(self, place: Json, reply: Json) -> None:
        self._window["Ask"].Enabled = True
        source = style.rich(f"{place['name']}, frame {place['frame']}", style.DIM)
        self._window["Answer"].HTML = f"{source}<br>{style.rich(reply['result']['description'])}"
        self._window.set_shown(Answer=True)
        self._window.say("")

    def _fail(self, error: Json) -> None:
        self._window["Ask"].Enabled = True
        self._operations.show_error(error)
