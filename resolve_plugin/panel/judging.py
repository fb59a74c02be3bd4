"""Second opinions on results: the vision-language model's, and the editor's."""

from typing import Callable, List

from . import style
from .hits import awaits_verdict, frame_of
from .operations import Json, Operations
from .results import Results
from .window import Window

_VERIFIED_AT_ONCE = 12


class Judging:
    def __init__(self, window: Window, operations: Operations, results: Results, refresh: Callable[[], None]) -> None:
        self._window, self._operations, self._results, self._refresh = window, operations, results, refresh
        self._last_rejection: Json = {}
        window.on("Verify", "Clicked", self._verify)
        window.on("Reject", "Clicked", self._reject)
        window.on("UndoReject", "Clicked", lambda: self._send_rejection(undo=True))

    def _verify(self) -> None:
        query = self._results.query
        asked = [frame_of(hit) for hit in self._results.chosen if awaits_verdict(hit)][:_VERIFIED_AT_ONCE]

        def show_so_far(job: Json) -> None:
            self._results.show_verdicts(query, job["result"] or [])

        def finished(verdicts: List[Json]) -> None:
            self._results.show_verdicts(query, verdicts)
            confirmed = sum(verdict["verified"] is True for verdict in verdicts)
            self._operations.show_done(f"The model confirmed {confirmed} of {style.count(len(asked), 'result')}.", [])

        self._operations.start(
            "Verifying", "verify", {"query": query, "hits": asked}, finished, on_progress=show_so_far
        )

    def _reject(self) -> None:
        (hit,) = self._results.chosen
        place = {field: hit[field] for field in ("media_id", "source_in", "source_out")}
        self._last_rejection = {"query": self._results.query, **place}
        self._send_rejection(undo=False)

    def _send_rejection(self, undo: bool) -> None:
        def changed(_: Json) -> None:
            self._window.set_shown(RejectionRow=not undo)
            self._refresh()

        arguments = {**self._last_rejection, "undo": undo}
        self._operations.start("Restoring it" if undo else "Rejecting it", "reject", arguments, changed)
