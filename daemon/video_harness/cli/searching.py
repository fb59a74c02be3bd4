"""The `search` command."""

import os
from pathlib import Path

import click

from video_harness.cli.calls import call
from video_harness.cli.command import MEDIA, TEXT, command
from video_harness.cli.indexing import exit_status, index_and_wait
from video_harness.cli.output import count, print_table, show, warn
from video_harness.protocol.jobs import Index
from video_harness.protocol.searching import Found, Hit, Search


def index_new_files(scope: tuple[str, ...]) -> int:
    """Give new files in the scope their picture pass. Offline paths and names are searched as they are."""
    present = tuple(path for path in scope if os.path.isabs(path) and os.path.lexists(path))
    return exit_status(index_and_wait(Index(present, passes=("picture",)))) if present else 0


@command("search")
@click.argument("query", type=TEXT)
@click.argument("paths", nargs=-1, type=MEDIA)
@click.option("--top-k", type=int, default=5, show_default=True, help="The most hits to show.")
@click.option("--nearest", is_flag=True, help="Also show the nearest misses.")
def search(query: str, paths: tuple[str, ...], top_k: int, nearest: bool) -> int:
    """Search all indexed footage, or only PATHS after indexing what is new there."""
    request = Search(query, paths, top_k, nearest)
    status = index_new_files(paths)
    found = call(request)
    show(found.hits, lambda: _print_hits(found.hits))
    _explain(found, nearest)
    return status


def _print_hits(hits: list[Hit]) -> None:
    if hits:
        names = [Path(hit.path).name for hit in hits]
        # Two cameras' C0001.MP4 are told apart by their folders.
        shared = len(set(names)) < len({hit.path for hit in hits})
        print_table(
            ["Clip", "In", "Out", "Frames", "Confidence", "Caption"],
            (
                [
                    (hit.path if shared else name) + (f" (offline: {hit.drive})" if hit.offline else ""),
                    hit.timecode_in,
                    hit.timecode_out,
                    f"{hit.source_in}-{hit.source_out}",
                    f"{hit.confidence:.2f}",
                    hit.caption or "",
                ]
                for hit, name in zip(hits, names, strict=True)
            ),
        )


def _explain(found: Found, nearest: bool) -> None:
    if not found.searched:
        warn("Nothing is indexed there yet. Run `video-harness index FOLDER`, or give a folder after the query.")
    elif not found.hits:
        offer = "" if nearest else " Add --nearest to see the nearest misses."
        warn(f"No confident match in {count(found.searched, 'clip')}.{offer}")
    if found.not_indexed:
        warn(f"Not indexed yet: {count(found.not_indexed, 'clip')}.")
