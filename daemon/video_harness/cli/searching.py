"""Commands that search, and that correct a search."""

import io
import os
from pathlib import Path
from typing import Any

import click

from video_harness.cli.calls import call
from video_harness.cli.command import MEDIA, TEXT, command
from video_harness.cli.indexing import exit_status, index_and_wait
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.errors import InvalidRequest
from video_harness.protocol.footage import FrameOf
from video_harness.protocol.jobs import Index
from video_harness.protocol.searching import Found, Hit, Reject, Search

_EXAMPLE_PX = 896


def index_new_files(scope: tuple[str, ...]) -> int:
    """Give new files in the scope their picture pass. Offline paths and names are searched as they are."""
    present = tuple(path for path in scope if os.path.isabs(path) and os.path.lexists(path))
    return exit_status(index_and_wait(Index(present, passes=("picture",)))) if present else 0


@command("search")
@click.argument("query", type=TEXT, default="")
@click.argument("paths", nargs=-1, type=MEDIA)
@click.option("--top-k", type=int, default=5, show_default=True, help="The most hits to show.")
@click.option("--nearest", is_flag=True, help="Also show the nearest misses.")
@click.option("--like", type=MEDIA, metavar="FILE", help="Find pictures like this image, or like a clip's --frame.")
@click.option("--frame", type=int, metavar="N", help="The frame of the --like clip.")
@click.option("--verify", is_flag=True, help="Have the vision-language model check each hit.")
@click.option("--group/--no-group", default=True, help="Fold retakes and copies under the best of them.")
def search(query: str, paths: tuple[str, ...], like: str | None, frame: int | None, **options: Any) -> int:
    """Search all indexed footage, or only PATHS after indexing what is new there."""
    if like and frame is None:
        options["like_image"] = _read_example(like)
    elif like:
        options["like"] = FrameOf(like, frame or 0)
    request = Search(query, paths, **options)
    status = index_new_files(paths)
    found = call(request)
    show(found.hits, lambda: _print_hits(found.hits))
    _explain(found, request.nearest)
    return status


@command("reject")
@click.argument("query", type=TEXT)
@click.argument("media", type=MEDIA)
@click.argument("source_in", type=int)
@click.argument("source_out", type=int)
@click.option("--undo", is_flag=True, help="Let the hit back in.")
def reject(query: str, media: str, source_in: int, source_out: int, undo: bool) -> None:
    """Keep a wrong hit out of a query's results from now on."""
    result = call(Reject(query, media, source_in, source_out, undo))
    show(result, lambda: say(f'{count(result.rejections, "hit")} now rejected for "{result.query}".'))


def _read_example(path: str) -> bytes:
    """Made small here, since a photo can be larger than a request may be."""
    from PIL import Image, ImageOps

    try:
        image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise InvalidRequest(f"{path} is not an image that can be read. For a clip, add --frame N.") from error
    image.thumbnail((_EXAMPLE_PX, _EXAMPLE_PX))
    image.save(jpeg := io.BytesIO(), "jpeg", quality=92)
    return jpeg.getvalue()


def _print_hits(hits: list[Hit]) -> None:
    # Two cameras' C0001.MP4 are told apart by their folders.
    whole_paths = len({Path(hit.path).name for hit in hits}) < len({hit.path for hit in hits})
    rows = [
        [
            (hit.path if whole_paths else Path(hit.path).name) + _notes(hit),
            hit.timecode_in,
            hit.timecode_out,
            f"{hit.source_in}-{hit.source_out}",
            # Cut short, not rounded, so that a near miss never reads 0.50.
            f"{hit.confidence:.3f}"[:-1] + {True: " confirmed", False: " refuted", None: ""}[hit.verified],
            "+".join(hit.matched),
            f'"{hit.words}"' if hit.words else hit.caption or "",
        ]
        for hit in hits
    ]
    if rows:
        print_table(["Clip", "In", "Out", "Frames", "Confidence", "Matched", "Caption"], rows)


def _notes(hit: Hit) -> str:
    notes = [f"offline: {hit.drive}"] * hit.offline + [f"{len(hit.similar)} more like it"] * bool(hit.similar)
    notes += [f"picture: {Path(hit.picture.path).name} at {hit.picture.timecode_in}"] if hit.picture else []
    return f" ({', '.join(notes)})" if notes else ""


def _explain(found: Found, nearest: bool) -> None:
    if not (found.searched or found.not_indexed):
        warn("Nothing is indexed there yet. Run `video-harness index FOLDER`, or give a folder after the query.")
    elif found.searched and not found.hits:
        offer = "" if nearest else " Add --nearest to see the nearest misses."
        warn(f"No confident match in {count(found.searched, 'clip')}.{offer}")
    if found.gone and not found.hits:
        warn(f"Matched, but moved or deleted since: {count(found.gone, 'clip')}. Index the new folder to find it.")
    if found.not_indexed:
        warn(f"Not indexed yet: {count(found.not_indexed, 'clip')}. `video-harness jobs` shows what is under way.")
