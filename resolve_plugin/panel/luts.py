"""The tab that lists the LUTs through which folders and clips are seen."""

from pathlib import Path
from typing import List, Optional

from . import style
from .indexing import IndexProgress
from .operations import Json, Operations
from .thumbnails import Thumbnails
from .window import LUTS_TAB, Window

_COLUMNS = [("Folder or clip", 440), ("LUT", 200)]


class Luts:
    def __init__(self, window: Window, operations: Operations, progress: IndexProgress, thumbnails: Thumbnails) -> None:
        self._window, self._operations, self._progress, self._thumbnails = window, operations, progress, thumbnails
        self._luts: List[Json] = []
        window.set_columns("Luts", _COLUMNS)
        window.on_tab(LUTS_TAB, lambda: operations.send("lut_list", {}, self._show, operations.show_error))
        window.on("LutFolder", "Clicked", lambda: self._fill("LutFootage", window.ask_for_folder()))
        window.on("LutClip", "Clicked", lambda: self._fill("LutFootage", window.ask_for_file()))
        window.on("LutBrowse", "Clicked", lambda: self._fill("LutFile", window.ask_for_file()))
        window.on_submit("LutFile", "SetLut", self._set)
        window.on("RemoveLut", "Clicked", self._remove)

    def _fill(self, field_id: str, path: Optional[Path]) -> None:
        if path:
            self._window[field_id].Text = str(path)

    def _set(self) -> None:
        path, lut = (self._window[field_id].Text.strip() for field_id in ("LutFootage", "LutFile"))
        if path and lut:
            self._change(path, lut, f"{Path(path).name} is seen through {Path(lut).name}.")
        else:
            self._window.say("Choose a folder or a clip, and a .cube file.", style.WARNING)

    def _remove(self) -> None:
        rows = self._window.selected_rows("Luts")
        if rows:
            path = self._luts[rows[0]]["path"]
            self._change(path, None, f"{Path(path).name} has no LUT of its own.")
        else:
            self._window.say("Choose a row to remove.", style.WARNING)

    def _change(self, path: str, lut: Optional[str], outcome: str) -> None:
        def changed(result: Json) -> None:
            self._show(result["luts"])
            self._operations.show_done(outcome, result["warnings"])
            if result["job_id"]:
                self._progress.follow(result["job_id"], then=self._thumbnails.forget_fetched)

        self._operations.start("Changing the LUT", "lut_set", {"path": path, "lut": lut}, changed)

    def _show(self, luts: List[Json]) -> None:
        self._luts, tree = luts, self._window["Luts"]
        tree.Clear()
        for choice in luts:
            item = tree.NewItem()
            item.Text[0], item.ToolTip[0] = choice["path"], style.rich(choice["path"])
            item.Text[1] = choice["problem"] or Path(choice["lut"]).name
            item.ToolTip[1] = style.rich(choice["problem"] or choice["lut"])
            item.TextColor[1] = style.channels(style.ERROR if choice["problem"] else style.TEXT)
            tree.AddTopLevelItem(item)
