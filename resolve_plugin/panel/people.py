"""The tab that lists the people in the search's scope, to be named, merged, hidden and searched for."""

from functools import partial
from pathlib import Path
from typing import Any, Callable, List

from . import layout, style
from .footage import media_ids
from .indexing import IndexProgress
from .layout.tabs import PORTRAIT_PX
from .operations import Json, Operations
from .thumbnails import Thumbnails
from .window import PEOPLE_TAB, Window

_COLUMNS = [("", 76), ("Name", 220), ("Appears", 200), ("Most of all in", 200)]
_PICTURE, _NAME, _EXTENT, _CLIP = range(len(_COLUMNS))
_ROW_PX = [side + 6 for side in PORTRAIT_PX]
_PAGE = 50


class People:
    """`search` is given a query to run."""

    def __init__(
        self,
        window: Window,
        operations: Operations,
        progress: IndexProgress,
        portraits: Thumbnails,
        search: Callable[[str], None],
    ) -> None:
        self._window, self._operations, self._progress = window, operations, progress
        self._portraits, self._search = portraits, search
        self._people: List[Json] = []
        self._offset = self._latest_reading = 0
        self._lists_hidden = False
        self._namesake: Json = {}
        self._switches = {"faces": True, "speakers": True}
        window.set_columns("People", _COLUMNS)
        window.on_tab(PEOPLE_TAB, self._open)
        window.on("SearchScope", "CurrentIndexChanged", self._open)
        window.on("People", "ItemSelectionChanged", self._show_choice)
        window.on("People", "ItemDoubleClicked", self._find_seen_or_heard)
        window.on_submit("PersonName", "NamePerson", self._name)
        window.on("SamePerson", "Clicked", lambda: self._merge([self._namesake, *self._chosen]))
        window.on("MergePeople", "Clicked", lambda: self._merge(self._chosen))
        window.on("HidePeople", "Clicked", lambda: self._hide(self._chosen))
        window.on("FindShots", "Clicked", partial(self._find, "person"))
        window.on("FindLines", "Clicked", partial(self._find, "speaker"))
        window.on("HiddenPeople", "Clicked", self._toggle_hidden)
        window.on("EarlierPeople", "Clicked", lambda: self._read(max(self._offset - _PAGE, 0)))
        window.on("LaterPeople", "Clicked", lambda: self._read(self._offset + _PAGE))
        window.on("Recognise", "Clicked", self._turn_on)

    @property
    def _chosen(self) -> List[Json]:
        return [self._people[row] for row in self._window.selected_rows("People")]

    def _open(self) -> None:
        if int(self._window["Tabs"].CurrentIndex) == PEOPLE_TAB:
            self._portraits.forget_fetched()  # A drive may have come back, or someone been forgotten.
            self._operations.send("people_status", {}, self._show_status, self._operations.show_error)
            self._read(0)

    def _show_status(self, status: Json) -> None:
        is_on = status["faces"] or status["speakers"]
        self._window["Recognition"].Text = style.rich(status["not_analysed"] or status["explanation"], style.DIM)
        self._window["Recognise"].Text = "Analyse the library" if is_on else "Turn on and analyse the library"
        self._window.set_shown(RecognitionRow=not is_on or bool(status["not_analysed"]))
        self._switches = {name: bool(status[name] or not is_on) for name in self._switches}

    def _turn_on(self) -> None:
        def started(status: Json) -> None:
            self._show_status(status)
            warnings = [f"{drive} is offline, and was left out." for drive in status["absent_drives"]]
            self._operations.show_done("People are recognised from now on.", warnings)
            if status["job_id"]:
                self._progress.follow(status["job_id"], then=self._open)

        self._operations.start("Turning on", "people_switch", dict(self._switches, index=True), started)

    def _toggle_hidden(self) -> None:
        self._lists_hidden = not self._lists_hidden
        self._window["HiddenPeople"].Text = "Back to the rest" if self._lists_hidden else "Hidden people"
        self._window["HidePeople"].Text = "Bring back" if self._lists_hidden else "Hide"
        self._show(0, [])
        self._read(0)

    def _read(self, offset: int) -> None:
        """Replies come in any order, and only the one to the latest request is shown."""
        self._latest_reading = reading = self._latest_reading + 1
        send = partial(self._operations.send, on_error=self._operations.show_error)

        def listed(people: List[Json]) -> None:
            if reading != self._latest_reading:
                return
            if people or not offset:
                self._show(offset, people)
            else:
                self._read(offset - _PAGE)

        def among(scope: List[str]) -> None:
            send("people", {"scope": scope, "hidden": self._lists_hidden, "offset": offset, "limit": _PAGE + 1}, listed)

        def pooled(entries: List[Json]) -> None:
            if media_ids(entries):
                among(media_ids(entries))
            else:
                listed([])

        part = layout.SEARCH_SCOPES[int(self._window["SearchScope"].CurrentIndex)].part
        if part:
            send("resolve_pool", {"part": part}, pooled)
        else:
            among([])

    def _show(self, offset: int, people: List[Json]) -> None:
        self._portraits.forget_wanted()
        self._window["People"].Clear()
        self._offset, self._people = offset, people[:_PAGE]
        for person in self._people:
            self._add(person)
        nobody = "Nobody here is hidden." if self._lists_hidden else "Nobody has been found in these clips."
        place = f"{offset + 1} to {offset + len(self._people)}, most seen first" if people else nobody
        self._window["PeopleListed"].Text = style.rich(place, style.DIM)
        self._window.set_shown(EarlierPeople=offset > 0, LaterPeople=len(people) > _PAGE)
        self._show_choice()

    def _add(self, person: Json) -> None:
        item = self._window["People"].NewItem()
        item.SizeHint[_PICTURE] = _ROW_PX
        item.Text[_PICTURE] = "" if person["face"] else "Voice"
        item.Text[_NAME] = person["name"] or "No name yet"
        item.TextColor[_NAME] = style.channels(style.TEXT if person["name"] else style.DIM)
        item.Text[_EXTENT] = _extent(person)
        item.Text[_CLIP] = "\n".join(Path(clip["path"]).name for clip in person["clips"][:3])
        self._window["People"].AddTopLevelItem(item)
        if person["face"]:
            self._portraits.want(person["face"], partial(self._set_picture, item))

    def _set_picture(self, item: Any, path: Path) -> None:
        item.Icon[_PICTURE] = self._window.ui.Icon({"File": str(path)})

    def _show_choice(self) -> None:
        chosen = self._chosen
        only = chosen[0] if len(chosen) == 1 else {}
        usable = {
            "NamePerson": only,
            "MergePeople": len(chosen) > 1,
            "HidePeople": chosen,
            "FindShots": only.get("faces"),
            "FindLines": only.get("voices"),
        }
        for button_id, is_usable in usable.items():
            self._window[button_id].Enabled = bool(is_usable)
        self._window.set_shown(NamesakeRow=False)

    def _name(self) -> None:
        chosen, name = self._chosen, self._window["PersonName"].Text.strip()
        if len(chosen) != 1 or not name:
            self._window.say("Choose one person in the list, and type their name.", style.WARNING)
            return
        person_id = chosen[0]["person_id"]

        def give(_: object = None) -> None:
            self._decide("Naming", "people_name", {"person_id": person_id, "name": name})

        def found(page: Json) -> None:
            if page["person"]["person_id"] == person_id:
                give()
            elif self._chosen == chosen:
                self._offer_merge(page["person"])

        def not_found(error: Json) -> None:
            (give if error["code"] == "invalid_request" else self._operations.show_error)(error)

        self._operations.send("people_show", {"person_id": name, "limit": 1}, found, not_found)

    def _offer_merge(self, namesake: Json) -> None:
        """The daemon would merge them unasked, which is wrong for a second Maria."""
        self._namesake = namesake
        words = f"{namesake['name']} is known already. If this is someone else, add a surname."
        self._window["Namesake"].Text = style.rich(words, style.WARNING)
        self._window.set_shown(NamesakeRow=True)

    def _merge(self, people: List[Json]) -> None:
        self._decide("Merging", "people_merge", {"person_ids": [person["person_id"] for person in people]})

    def _hide(self, people: List[Json]) -> None:
        for person in people:
            self._decide("Saving", "people_hide", {"person_id": person["person_id"], "undo": person["is_hidden"]})

    def _decide(self, doing: str, operation: str, arguments: Json) -> None:
        def decided(result: Json) -> None:
            self._window["PersonName"].Text = ""
            self._operations.show_done(result["message"], [])
            self._read(self._offset)

        self._operations.start(doing, operation, arguments, decided)

    def _find_seen_or_heard(self) -> None:
        self._find("person" if any(person["faces"] for person in self._chosen) else "speaker")

    def _find(self, filter_name: str) -> None:
        for person in self._chosen[:1]:
            self._search(f'{filter_name}:"{person["name"] or person["person_id"]}"')


def _extent(person: Json) -> str:
    seen = f"Seen for {_duration(person['seconds_seen'])}" if person["seconds_seen"] >= 0.5 else ""
    heard = f"Heard for {_duration(person['seconds_heard'])}" if person["voices"] else ""
    return "\n".join(filter(None, [style.count(person["clip_count"], "clip"), seen, heard]))


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:,.0f} min"
