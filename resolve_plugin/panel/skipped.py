"""The tab that lists clips which a search cannot look in, and why."""

import textwrap
from pathlib import Path
from typing import Dict, List

from . import style
from .operations import Json
from .window import SKIPPED_TAB, Window

_COLUMNS = [("Clip", 190), ("Bin", 130), ("Why", 300)]
_LINE_PX = 17


class SkippedClips:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._failures: Dict[str, str] = {}
        """Why indexing failed, by path. The pool only knows that such a clip is not indexed."""
        window.set_columns("Skipped", _COLUMNS)

    def show(self, entries: List[Json]) -> None:
        """Lists those pool entries that are not indexed, with the ones that need the editor's attention first."""
        self._window["Skipped"].Clear()
        left_out = [(self._reason(entry), entry) for entry in entries if entry["skipped"] or not entry["indexed"]]
        for reason, entry in sorted(left_out, key=lambda pair: not pair[0]):
            self._add(entry["name"], entry["bin"], reason or "Not indexed yet.")
        self._show_count()

    def add_failures(self, reports: List[Json]) -> None:
        for report in reports:
            self._failures[report["path"]] = report["error"]
            self._add(Path(report["path"]).name, "", report["error"])
        self._show_count()

    def _reason(self, entry: Json) -> str:
        return str(entry["skipped"] or self._failures.get(entry["path"], ""))

    def _add(self, name: str, bin_path: str, reason: str) -> None:
        item = self._window["Skipped"].NewItem()
        lines = textwrap.wrap(reason, 70)  # A tree does not wrap its text.
        for column, text in enumerate([name, bin_path, "\n".join(lines)]):
            item.Text[column], item.ToolTip[column] = text, style.rich(text)
        item.SizeHint[0] = [_COLUMNS[0][1], 12 + _LINE_PX * len(lines)]
        self._window["Skipped"].AddTopLevelItem(item)

    def _show_count(self) -> None:
        rows = int(self._window["Skipped"].TopLevelItemCount())
        self._window["Tabs"].TabText[SKIPPED_TAB] = f"Skipped clips ({rows:,})" if rows else "Skipped clips"
