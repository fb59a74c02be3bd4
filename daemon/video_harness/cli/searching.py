"""The search command."""

from typing import Any

import click

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.examples import example_given, frame_option
from video_harness.cli.hits import explain, print_hits
from video_harness.cli.indexing import index_new_files
from video_harness.cli.output import show
from video_harness.core.errors import UnknownMedia
from video_harness.protocol.searching import Found, Search


@command("search")
@click.argument("query", type=TEXT, default="")
@click.argument("paths", nargs=-1, type=MEDIA)
@click.option("--top-k", type=int, default=5, show_default=True, help="The most hits to show.")
@click.option("--nearest", is_flag=True, help="Also show the nearest misses.")
@click.option(
    "--like",
    type=MEDIA,
    metavar="FILE",
    help="Find the person in this photo or pictures like it, or like a clip's --frame.",
)
@frame_option
@click.option(
    "--by", "like_by", type=click.Choice(["face", "look"]), help="Match the example's face, or its whole look."
)
@click.option("--verify", is_flag=True, help="Have the vision-language model check each hit.")
@click.option("--group/--no-group", default=True, help="Fold retakes and copies under the best of them.")
@click.option(
    "--wait/--no-wait",
    default=None,
    help="Index a new card in full first, as --json does, or answer once it is roughly searchable.",
)
def search(
    query: str, paths: tuple[str, ...], like: str | None, frame: int | None, wait: bool | None, **options: Any
) -> int:
    """Search all indexed footage, or only PATHS after indexing what is new there.

    Put -- before a QUERY that begins with a minus, such as -camera:fx3.
    """
    request = Search(query, paths, **options, **example_given(like, frame))
    waits = click.get_current_context().meta["json"] if wait is None else wait
    status = index_new_files(paths, roughly=not waits)
    found = _found(request)
    # A filter such as move: can say nothing of a clip that is only roughly indexed.
    if paths and wait is None and found.rough and any(way.needed and way.not_searched for way in found.ways):
        status, found = index_new_files(paths), call(request)
    show(found.hits, lambda: print_hits(found.hits))
    explain(found, request)
    return status


def _found(request: Search) -> Found:
    try:
        return call(request)
    except UnknownMedia as error:
        if not (request.scope and request.scope[0].isalpha()):
            raise
        raise UnknownMedia(f"{error} If it is part of the query, put the whole query in quotes.") from error
