"""Under the results: rates, tags and notes those that are selected."""

from functools import partial
from typing import List, NamedTuple, Optional

from . import style
from .hits import own_mark
from .layout.results import RATINGS
from .operations import Json, Operations
from .results import Results
from .window import Window

_TARGET_FIELDS = ("media_id", "source_in", "source_out")
_BUTTONS = [*(f"Rate{rating}" for rating in RATINGS), "SaveMark", "ClearMark"]


class _Texts(NamedTuple):
    tags: str = ""
    note: str = ""


class Marking:
    def __init__(self, window: Window, operations: Operations, results: Results) -> None:
        self._window, self._operations, self._results = window, operations, results
        self._filled_with = _Texts()
        """What the fields began from: the mark of the one selected result, or nothing."""
        self._filled_for: List[Json] = []
        self._change_ids: List[int] = []
        for rating in RATINGS:
            window.on(f"Rate{rating}", "Clicked", partial(self._rate, rating))
        window.on_submit("MarkTags", "SaveMark", self._save)
        window.on("MarkNote", "ReturnPressed", self._save)
        window.on("ClearMark", "Clicked", lambda: self._change({"clear": True}, "Removed the marks from"))
        window.on("UndoMark", "Clicked", self._undo)
        results.on_change.append(self._show)

    @property
    def _typed(self) -> _Texts:
        return _Texts(self._window["MarkTags"].Text.strip(), self._window["MarkNote"].Text.strip())

    @property
    def _targets(self) -> List[Json]:
        return [{field: hit[field] for field in _TARGET_FIELDS} for hit in self._results.selected]

    def _show(self) -> None:
        """What the editor has typed stays, whatever is selected next."""
        selected = self._results.selected
        for button_id in _BUTTONS:
            self._window[button_id].Enabled = bool(selected)
        if self._typed == self._filled_with:
            mark = own_mark(selected[0]) if len(selected) == 1 else None
            self._filled_with = _Texts(", ".join(mark["tags"]), mark["note"]) if mark else _Texts()
            self._window["MarkTags"].Text, self._window["MarkNote"].Text = self._filled_with
        elif self._targets != self._filled_for:
            self._filled_with = _Texts()
        self._filled_for = self._targets

    def _rate(self, rating: int) -> None:
        self._change({"rating": rating}, f"Gave {style.count(rating, 'star')} to")

    def _save(self) -> None:
        typed, before = self._typed, self._filled_with
        tags = _tags_in(typed.tags)
        kept = {tag.casefold() for tag in tags}
        changes: Json = {
            "add_tags": tags,
            "remove_tags": [t for t in _tags_in(before.tags) if t.casefold() not in kept],
        }
        if typed.note != before.note:
            changes.update(note=typed.note, expected_note=before.note)
        if typed == before:
            self._window.say("Type a tag or a note, or change what is there.")
        else:
            self._change(changes, "Marked", saved=typed)

    def _change(self, changes: Json, outcome: str, saved: Optional[_Texts] = None) -> None:
        def changed(result: Json) -> None:
            if result["change_id"]:
                self._change_ids.append(result["change_id"])
            if saved is not None and (saved == self._typed or targets == self._targets):
                self._filled_with = saved
            self._report(result, f"{outcome} {style.count(len(targets), 'result')}.")

        targets = self._targets
        if targets:
            self._operations.start("Marking", "marks_set", {"targets": targets, **changes}, changed)
        else:
            self._window.say("Select the results to mark.", style.WARNING)

    def _undo(self) -> None:
        def undone(result: Json) -> None:
            self._change_ids = [each for each in self._change_ids if each != change_id]
            self._report(result, "Undid the last change to marks.")

        change_id = self._change_ids[-1]
        self._operations.start("Undoing it", "marks_undo", {"change_id": change_id}, undone)

    def _report(self, result: Json, message: str) -> None:
        self._window["UndoMark"].Enabled = bool(self._change_ids)
        self._results.show_marks(result["clips"])
        self._operations.show_done(message, result["warnings"])


def _tags_in(text: str) -> List[str]:
    return [" ".join(tag.split()) for tag in text.split(",") if tag.strip()]
