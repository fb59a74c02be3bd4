"""The search box: finds the scope's media, searches it, and says what could not be searched."""

from typing import Any, Callable, List, Sequence

from . import coverage, layout, style
from .actions import ResultActions
from .examples import Example
from .feedback import Feedback
from .footage import NOTHING_USABLE, Footage, media_ids
from .operations import Json, OnResult, Operations
from .results import Results
from .skipped import SkippedClips
from .window import RESULTS_TAB, Window

_MOST_HITS, _MOST_MISSES = 50, 8


class Searching:
    def __init__(
        self,
        window: Window,
        operations: Operations,
        results: Results,
        actions: ResultActions,
        skipped: SkippedClips,
        footage: Footage,
    ) -> None:
        self._window, self._operations, self._results = window, operations, results
        self._actions, self._skipped, self._footage = actions, skipped, footage
        self._query, self._scope = "", layout.SEARCH_SCOPES[0]
        self._entries: List[Json] = []
        self._saved_scope: List[str] = []
        """That of the saved search on show. It holds until the next search."""
        self._missing_passes: List[str] = []
        self._unindexed_folders: List[str] = []
        self._latest_request = 0
        self._nearest = self._shows_hidden = False
        self._example = Example(window, operations, results, self._begin)
        Feedback(window, operations, results, lambda then: self._search(self._nearest, then))
        window["SearchScope"].AddItems([scope.label for scope in layout.SEARCH_SCOPES])
        window.on_submit("Query", "Search", self._begin)
        window.on("Nearest", "Clicked", lambda: self._search(nearest=True))
        window.on("ShowHidden", "Clicked", self._toggle_hidden)
        window.on("IndexRest", "Clicked", self._index_rest)

    def search_for(self, query: str) -> None:
        """As if the editor had typed it, with no picture to resemble."""
        self._window["Query"].Text = query
        self._example.drop()

    @property
    def lasting_scope(self) -> List[str]:
        """For a search that is saved. The current bin and the selection come and go, so they give the project."""
        return ["bin:"] if layout.SEARCH_SCOPES[int(self._window["SearchScope"].CurrentIndex)].part else []

    def open_saved(self, query: str, scope: List[str]) -> None:
        is_project = scope == ["bin:"]
        self._window["SearchScope"].CurrentIndex = 0 if is_project else len(layout.SEARCH_SCOPES) - 1
        self._window["Query"].Text = query
        self._example.forget()
        self._begin([] if is_project else scope)

    def _begin(self, saved_scope: Sequence[str] = ()) -> None:
        query = self._window["Query"].Text.strip()
        if not query and not self._example.fields:
            self._window.say("Type a few words about the shot that you are looking for.", style.WARNING)
            return
        self._query, self._scope = query, layout.SEARCH_SCOPES[int(self._window["SearchScope"].CurrentIndex)]
        self._saved_scope, self._shows_hidden = list(saved_scope), False
        self._window.open_tab(RESULTS_TAB)
        self._window.set_shown(Nearest=False, IndexRest=False, Answer=False, RejectionRow=False)
        if self._scope.part:
            self._request("resolve_pool", {"part": self._scope.part}, self._search_among)
        else:
            self._search_among([])

    def _toggle_hidden(self) -> None:
        self._shows_hidden = not self._shows_hidden
        self._search(self._nearest)

    def _index_rest(self) -> None:
        if self._unindexed_folders:
            self._footage.index_folders(self._unindexed_folders)
        else:
            self._footage.index(self._scope, self._missing_passes)
        self._window["NotIndexed"].Text = style.rich("Search again to include the new clips", style.DIM)
        self._window.set_shown(IndexRest=False)

    def _search_among(self, entries: List[Json]) -> None:
        self._entries = entries
        self._skipped.show(entries)
        if self._scope.part and not media_ids(entries):
            self._show_instead("Nothing to search", NOTHING_USABLE if entries else self._scope.when_empty)
        else:
            self._search(nearest=False)

    def _search(self, nearest: bool, then: Callable[[], None] = lambda: None) -> None:
        self._nearest = nearest
        top_k = _MOST_MISSES if nearest else _MOST_HITS
        question = {"query": self._query, **self._example.fields}
        scope = self._saved_scope or media_ids(self._entries)
        arguments = {**question, "scope": scope, "top_k": top_k, "nearest": nearest}
        question.pop("like_by", None)  # A rejection holds for the picture, however it is matched.

        def show(found: Json) -> None:
            self._show(question, found)
            then()

        self._request("search", arguments, show)

    def _request(self, operation: str, arguments: Json, on_result: OnResult) -> None:
        """Replies come in any order, and one to an earlier search must not replace a later one's."""
        self._latest_request += 1
        request = self._latest_request

        def if_latest(callback: OnResult) -> OnResult:
            def call(reply: Any) -> None:
                if request == self._latest_request:
                    self._window.say("")
                    callback(reply)

            return call

        def failed(error: Json) -> None:
            self._show_instead("The search failed", error["message"], style.ERROR)

        self._operations.start("Searching", operation, arguments, if_latest(on_result), if_latest(failed))

    def _show_instead(self, title: str, advice: str, colour: str = style.DIM) -> None:
        self._results.show_message(title, advice, colour=colour)
        self._window.set_shown(ReadAs=False, SummaryRow=False)

    def _show(self, question: Json, found: Json) -> None:
        hits, hidden, clips = found["hits"], found["hidden"], style.count(found["searched"], "clip")
        self._shows_hidden = self._shows_hidden and hidden > 0
        listed = found["hidden_hits"] + hits if self._shows_hidden else hits
        if listed:
            names = {entry["media_id"]: entry["name"] for entry in self._entries}
            self._results.show_hits(question, listed, names)
            self._actions.reset()
            self._window.say("Double-click a result to see it in the viewer.")
        elif found["unindexed_folders"] and not found["searched"]:
            self._results.show_message("That folder is not indexed yet", "Click Index now, then search again.")
        elif found["notes"] and not found["searched"]:
            self._results.show_message("A filter left nothing to search", " ".join(found["notes"]))
        elif found["searched"] or found["filtered_out"]:
            wanted = "looks like that" if self._example.fields else f"shows “{coverage.shortened(self._query)}”"
            title, nothing = (
                ("No other confident match", "Nothing else") if hidden else ("No confident match", "Nothing")
            )
            advice = f"{nothing} in {clips} clearly {wanted}. Try other words or a wider scope."
            self._results.show_message(title, advice, offer_nearest=True)
        else:
            self._results.show_message("Nothing here is indexed yet", "Index your footage, then search again.")
        self._window["Summary"].Text = style.rich("  ·  ", style.DIM).join(
            filter(None, [_summary(found, clips), _hidden(hidden)])
        )
        self._window["ShowHidden"].Text = "Hide them" if self._shows_hidden else "Show hidden"
        self._window.set_shown(ShowHidden=bool(hidden))
        self._show_coverage(found)

    def _show_coverage(self, found: Json) -> None:
        self._missing_passes = coverage.passes_to_run(found)
        self._unindexed_folders = [folder["path"] for folder in found["unindexed_folders"]]
        reading, gaps = coverage.read_as(found), coverage.gaps(found)
        warnings = (found["notes"] if found["searched"] else []) + coverage.moved(found)
        warnings += [f"Only in {', '.join(self._saved_scope)}, as it was saved"] * bool(self._saved_scope)
        parts = [style.rich(reading, style.DIM)] * bool(reading) + [
            style.rich(each, style.WARNING) for each in warnings
        ]
        self._window["ReadAs"].Text = style.rich("  ·  ", style.DIM).join(parts)
        self._window["NotIndexed"].Text = style.rich("  ·  ".join(gaps), style.WARNING)
        self._window.set_shown(
            ReadAs=bool(parts),
            SummaryRow=bool(found["hits"] or gaps or found["hidden"]),
            IndexRest=bool(self._unindexed_folders or (coverage.needs_indexing(found) and self._scope.part)),
        )


def _summary(found: Json, clips: str) -> str:
    hits = found["hits"]
    if not hits:
        return ""
    if not hits[0]["confident"]:
        return style.rich("No confident match. These are the nearest misses.", style.WARNING)
    matches = style.count(sum(hit["confident"] for hit in hits), "match", "matches")
    headline = f"The best {matches} of {found['total'] or 'many'}" if found["more"] else matches
    return style.rich(headline) + style.rich(f"  ·  {clips} searched", style.DIM)


def _hidden(hits: int) -> str:
    return style.rich(f"{hits} hidden by you", style.WARNING) if hits else ""
