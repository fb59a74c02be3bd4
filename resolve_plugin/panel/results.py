"""The list of hits, or the message that stands in its place."""

import textwrap
from functools import partial
from pathlib import Path
from typing import Any, Callable, Dict, List

from . import style
from .hits import folded_under, has_picture, is_hidden, seen_as, who_is_in
from .layout.results import THUMBNAIL_PX
from .logged import logged_lines
from .operations import Json
from .thumbnails import Thumbnails
from .window import Window

_COLUMNS = [("", 124), ("Clip", 190), ("In / out", 100), ("Match", 86), ("Words or caption", 250), ("Logged", 200)]
_PICTURE, _CLIP, _TIMECODES, _MATCH, _CAPTION, _LOGGED = range(len(_COLUMNS))
_ROW_PX = [THUMBNAIL_PX[0], THUMBNAIL_PX[1] + 8]
_ROW_LINES = 4
_VERDICTS = {True: "✓ Verified", False: "✕ Doubted", None: ""}


class Results:
    def __init__(self, window: Window, thumbnails: Thumbnails) -> None:
        self._window, self._thumbnails = window, thumbnails
        self.question: Json = {"query": ""}
        """The search's `query`, with its `like` or `like_image`."""
        self.hits: List[Json] = []
        """One for each row of the list, which includes the similar takes that are unfolded."""
        self.on_change: List[Callable[[], None]] = []
        """Each is called when the rows or the selection change."""
        self._found: List[Json] = []
        self._unfolded: List[Json] = []
        self._items: List[Any] = []
        self._clip_names: Dict[str, str] = {}
        window.set_columns("Hits", _COLUMNS)
        window.on("Hits", "ItemSelectionChanged", self._announce)
        self.show_message(
            "Find a shot by describing it",
            "Index your footage below, then search above. Everything stays on this machine.",
        )

    @property
    def query(self) -> str:
        return str(self.question["query"])

    @property
    def selected(self) -> List[Json]:
        return [self.hits[row] for row in self._window.selected_rows("Hits")]

    @property
    def chosen(self) -> List[Json]:
        """The selected hits, else all the confident ones. A miss or a hidden hit has to be selected."""
        return self.selected or [hit for hit in self._found if hit["confident"] and not is_hidden(hit)]

    def show_message(self, title: str, advice: str, offer_nearest: bool = False, colour: str = style.DIM) -> None:
        self._clear()
        self._window["Blank"].Text = f"<p><big><b>{style.rich(title)}</b></big></p><p>{style.rich(advice, colour)}</p>"
        self._window.set_shown(HitsPage=False, BlankPage=True, Nearest=offer_nearest)

    def show_hits(self, question: Json, hits: List[Json], clip_names: Dict[str, str]) -> None:
        self.question = question
        self._found, self._unfolded, self._clip_names = hits, [], clip_names
        self._list_hits()
        self._window.set_shown(HitsPage=True, BlankPage=False)

    def toggle_takes(self, hit: Json) -> None:
        (self._unfolded.remove if hit in self._unfolded else self._unfolded.append)(hit)
        self._list_hits()

    def show_verdicts(self, query: str, verdicts: List[Json]) -> None:
        verdict_on = {(each["media_id"], each["frame"]): each["verified"] for each in verdicts if query == self.query}
        for row, hit in enumerate(self.hits):
            hit["verified"] = verdict_on.get((hit["media_id"], hit["frame"]), hit["verified"])
            _describe_match(self._items[row], hit)
        self._announce()

    def show_marks(self, clips: List[Json]) -> None:
        """In the rows that are there, so that the selection stays. `clips` are as `marks_set` gives them."""
        marks_of = {clip["media_id"]: clip["marks"] for clip in clips}
        folded = [take for best in self._found for take in best.get("similar", [])]
        for hit in self.hits + folded:
            if hit["media_id"] in marks_of:
                hit["marks"] = [mark for mark in marks_of[hit["media_id"]] if _applies(mark, hit)]
        for item, hit in zip(self._items, self.hits):
            _describe_logged(item, hit)
        self._announce()

    def _announce(self) -> None:
        for listener in self.on_change:
            listener()

    def _list_hits(self) -> None:
        self._clear()
        for best in self._found:
            for hit in [best, *(folded_under(best) if best in self._unfolded else [])]:
                item = self._item(hit, "" if hit is best else "↳ ")
                self._window["Hits"].AddTopLevelItem(item)
                self.hits.append(hit)
                self._items.append(item)
                if has_picture(hit):
                    self._thumbnails.want(seen_as(hit), partial(self._set_picture, item))
        self._announce()

    def _clear(self) -> None:
        self._thumbnails.forget_wanted()
        self._window["Hits"].Clear()
        self.hits, self._items = [], []

    def _item(self, hit: Json, prefix: str) -> Any:
        name = self._clip_names.get(hit["media_id"]) or Path(hit["path"]).name
        item = self._window["Hits"].NewItem()
        item.SizeHint[_PICTURE] = _ROW_PX
        item.Text[_PICTURE] = "" if has_picture(hit) else "Sound only"
        item.Text[_CLIP] = "\n".join([prefix + " ".join(name.split()), *_facts(hit)])
        item.ToolTip[_CLIP] = style.rich(f"{name}\n{hit['path']}")
        item.Text[_TIMECODES] = f"{hit['timecode_in']}\n{hit['timecode_out']}"
        _describe_match(item, hit)
        _describe_logged(item, hit)
        words = f"“{hit['words']}”" if hit["words"] else hit["caption"]
        who = who_is_in(hit)
        # A tree does not wrap its text.
        lines = textwrap.wrap(words or "", 38, max_lines=2 if who else 3, placeholder="…")
        item.Text[_CAPTION] = "\n".join(filter(None, [who, *lines]))
        if who or words:
            item.ToolTip[_CAPTION] = style.rich("\n".join(filter(None, [who, words])))
        return item

    def _set_picture(self, item: Any, path: Path) -> None:
        item.Icon[_PICTURE] = self._window.ui.Icon({"File": str(path)})


def _facts(hit: Json) -> List[str]:
    offline = f"Offline: connect {hit['drive']}" if hit["drive"] else "Offline"
    state = offline if hit["offline"] else f"{hit['end_s'] - hit['start_s']:.1f} s"
    takes = f", {style.count(len(hit['similar']), 'similar take')}" if hit.get("similar") else ""
    takes += f", {style.count(len(hit['angles']), 'other camera')}" if hit.get("angles") else ""
    hidden = ["Hidden by you"] if is_hidden(hit) else []
    roughly = [f"To within {hit['within_frames']} frames"] if hit["within_frames"] else []
    return [state + takes, *hidden, *roughly] + (
        [f"Picture: {Path(hit['picture']['path']).name}"] if hit.get("picture") else []
    )


def _applies(mark: Json, hit: Json) -> bool:
    return mark["source_out"] is None or (
        mark["source_in"] < hit["source_out"] and hit["source_in"] < mark["source_out"]
    )


def _describe_logged(item: Any, hit: Json) -> None:
    lines = logged_lines(hit)
    item.Text[_LOGGED], item.ToolTip[_LOGGED] = "\n".join(lines[:_ROW_LINES]), style.rich("\n".join(lines))


def _describe_match(item: Any, hit: Json) -> None:
    first, *others = hit["matched"] or ["sync"]
    evidence = f"{first} +{len(others)}" if others else first
    confidence = "" if first == "filter" else f"{int(hit['confidence'] * 100) or '<1'}%"
    lines = [confidence, evidence, _VERDICTS[hit["verified"]]]
    colour = style.GOOD if hit["confident"] else style.WARNING
    colour = style.DIM if is_hidden(hit) else colour
    item.Text[_MATCH], item.TextColor[_MATCH] = "\n".join(filter(None, lines)), style.channels(colour)
    item.ToolTip[_MATCH] = f"{'A match' if hit['confident'] else 'A near miss'}. Evidence: {', '.join(hit['matched'])}."
