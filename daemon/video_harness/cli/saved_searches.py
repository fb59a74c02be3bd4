"""The commands for searches that are kept under a name."""

import shlex

import click

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import group
from video_harness.cli.hits import explain, print_hits
from video_harness.cli.indexing import index_new_files
from video_harness.cli.output import count, date_and_time, print_table, say, show, warn
from video_harness.protocol.saved_searches import EditSearch, ListSearches, RunSearch, SavedSearch
from video_harness.protocol.searching import Search

_name = click.argument("name", type=TEXT)


@group("searches")
@click.option("--count/--no-count", "counts", default=True, help="Run each, to count its hits and the new ones.")
def searches(counts: bool) -> None:
    """List the saved searches, and how many hits each has gained since you last ran it."""
    saved = call(ListSearches(counts))
    show(saved, lambda: _print_searches(saved))
    for search in (each for each in saved if each.problem):
        warn(f"{search.name}: {search.problem}")


@searches.command("save")
@_name
@click.argument("query", type=TEXT)
@click.argument("paths", nargs=-1, type=MEDIA)
def save(name: str, query: str, paths: tuple[str, ...]) -> None:
    """Save a search of all footage, or only of PATHS. Put -- before a QUERY that begins with a minus."""
    edited = call(EditSearch(name, query, paths))
    if (before := edited.before) and (before.query, before.scope) != (query, paths):
        warn(f"It replaces another. {_how_to_undo(before)}")
    hits = edited.search.hits if edited.search else 0
    show(edited.search, lambda: say(f'Saved "{name}". It has {count(hits or 0, "hit")} now.'))


@searches.command("run")
@_name
@click.option("--top-k", type=int, default=5, show_default=True, help="The most hits to show.")
@click.option("--new", "only_new", is_flag=True, help="Show only the hits that it did not have last time.")
def run(name: str, top_k: int, only_new: bool) -> int:
    """Run a saved search, after indexing what is new in its PATHS."""
    request = RunSearch(name, top_k, only_new)
    status = index_new_files(next((each.scope for each in call(ListSearches()) if each.name == name), ()))
    result = call(request)
    search, found = result.search, result.found
    show(found.hits, lambda: print_hits(found.hits))
    if found.hits or not search.hits:
        explain(found, Search(search.query, search.scope, top_k), offers_nearest=False)
    warn(f"{count(search.new or 0, 'new hit')} since {date_and_time(search.looked_at)}.")
    return status


@searches.command("rename")
@_name
@click.argument("new_name", type=TEXT)
def rename(name: str, new_name: str) -> None:
    """Give a saved search another name."""
    edited = call(EditSearch(name, new_name=new_name))
    show(edited.search, lambda: say(f'It is now "{new_name}".'))


@searches.command("delete")
@_name
def delete(name: str) -> None:
    """Delete a saved search."""
    if before := call(EditSearch(name, delete=True)).before:
        show(before, lambda: say(f'Deleted "{name}". {_how_to_undo(before)}'))


def _how_to_undo(before: SavedSearch) -> str:
    arguments = [before.name, before.query, *before.scope]
    dashes = ["--"] * any(each.startswith("-") for each in arguments)
    return f"Undo that with `{shlex.join(['video-harness', 'searches', 'save', *dashes, *arguments])}`."


def _print_searches(saved: list[SavedSearch]) -> None:
    rows = [
        [
            each.name,
            "" if each.hits is None else f"{each.hits}{'+' * each.more}",
            each.new or "",
            each.query + f" in {', '.join(each.scope)}" * bool(each.scope),
        ]
        for each in saved
    ]
    if rows:
        print_table(["Name", "Hits", "New", "Search"], rows)
    else:
        say("No search is saved. Save one with `video-harness searches save NAME QUERY`.")
