"""The list of hits, or the message that stands in its place."""

import textwrap
from functools import partial
from pathlib import Path
from typing import Any, Dict, List

from . import layout, style
from .operations import Json
from .thumbnails import Thumbnails
from .window import Window

_COLUMNS = [("", 124), ("Clip", 215), ("In / out", 100), ("Match", 58), ("Caption", 200)]
_PICTURE, _CLIP, _TIMECODES, _MATCH, _CAPTION = range(len(_COLUMNS))
_ROW_PX = [layout.THUMBNAIL_PX[0], layout.THUMBNAIL_PX[1] + 8]
_CUT_OFF = 0.5


class Results:
    def __init__(self, window: Window, thumbnails: Thumbnails) -> None:
        self._window, self._thumbnails = window, thumbnails
        self.query = ""
        self.hits: List[Json] = []
        window.set_columns("Hits", _COLUMNS)
        self.show_message(
            "Find a shot by describing it",
            "Index your footage below, then search above. Everything stays on this machine.",
        )

    @property
    def selected(self) -> List[Json]:
        return [self.hits[row] for row in self._window.selected_rows("Hits")]

    @property
    def chosen(self) -> List[Json]:
        """The selected hits, or else all the confident ones. A miss is only ever used on purpose."""
        return self.selected or [hit for hit in self.hits if is_confident(hit)]

    def show_message(self, title: str, advice: str, offer_nearest: bool = False, colour: str = style.DIM) -> None:
        self._clear()
        self._window["Blank"].Text = f"<p><big><b>{style.rich(title)}</b></big></p><p>{style.rich(advice, colour)}</p>"
        self._window.set_shown(HitsPage=False, BlankPage=True, Nearest=offer_nearest)

    def show_hits(self, query: str, hits: List[Json], clip_names: Dict[str, str]) -> None:
        self._clear()
        self.query, self.hits = query, hits
        for hit in hits:
            item = self._item(hit, clip_names.get(hit["media_id"]) or Path(hit["path"]).name)
            self._window["Hits"].AddTopLevelItem(item)
            self._thumbnails.want(hit, partial(self._set_picture, item))
        self._window.set_shown(HitsPage=True, BlankPage=False)

    def _clear(self) -> None:
        self._thumbnails.forget_wanted()
        self._window["Hits"].Clear()
        self.hits = []

    def _item(self, hit: Json, name: str) -> Any:
        item = self._window["Hits"].NewItem()
        item.SizeHint[_PICTURE] = _ROW_PX
        length = f"{hit['end_s'] - hit['start_s']:.1f} s"
        offline = f"Offline: connect {hit['drive']}" if hit["drive"] else "Offline"
        item.Text[_CLIP] = f"{' '.join(name.split())}\n{offline if hit['offline'] else length}"
        item.ToolTip[_CLIP] = style.rich(f"{name}\n{hit['path']}")
        item.Text[_TIMECODES] = f"{hit['timecode_in']}\n{hit['timecode_out']}"
        item.Text[_MATCH] = f"{int(hit['confidence'] * 100) or '<1'}%"
        item.TextColor[_MATCH] = style.channels(style.GOOD if is_confident(hit) else style.WARNING)
        item.ToolTip[_MATCH] = f"Evidence: {', '.join(hit['matched'])}. Under {_CUT_OFF:.0%} is a miss."
        if hit["caption"]:
            # A tree does not wrap its text.
            item.Text[_CAPTION] = textwrap.fill(hit["caption"], 38, max_lines=3, placeholder="…")
            item.ToolTip[_CAPTION] = style.rich(hit["caption"])
        return item

    def _set_picture(self, item: Any, path: Path) -> None:
        item.Icon[_PICTURE] = self._window.ui.Icon({"File": str(path)})


def is_confident(hit: Json) -> bool:
    return bool(hit["confidence"] >= _CUT_OFF)
