"""Commands that keep wrong hits out of a search, and let them back in."""

from pathlib import Path

import click

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.examples import example_given, frame_option
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.protocol.rejections import ListedRejection, ListRejections, RestoreRejections
from video_harness.protocol.searching import Reject

_LISTED_AT_ONCE = 1000


@command("reject")
@click.argument("query", type=TEXT)
@click.argument("media", type=MEDIA)
@click.argument("source_in", type=int)
@click.argument("source_out", type=int)
@click.option("--like", type=MEDIA, metavar="FILE", help='The search\'s own --like. QUERY may then be "".')
@frame_option
@click.option("--undo", is_flag=True, help="Let the hit back in.")
def reject(
    query: str, media: str, source_in: int, source_out: int, like: str | None, frame: int | None, undo: bool
) -> None:
    """Keep a wrong hit out of a query's results from now on."""
    result = call(Reject(query, media, source_in, source_out, undo, **example_given(like, frame)))
    if undo and not result.restored:
        warn("That hit was not rejected for this search. `video-harness rejections` lists those that are.")
    question = _question(result.query, Path(like).name if like else None)
    show(result, lambda: say(f"{count(result.rejections, 'hit')} now rejected for {question}."))


@command("rejections")
@click.argument("ids", nargs=-1, type=int)
@click.option("--restore", is_flag=True, help="Let the hits with these IDS back in.")
def rejections(ids: tuple[int, ...], restore: bool) -> None:
    """List the hits that you have rejected, newest first, or restore some."""
    if restore != bool(ids):
        raise click.UsageError("To let hits back in, give both --restore and their ids.")
    if restore:
        result = call(RestoreRejections(ids))
        if missing := len(set(ids)) - result.restored:
            warn(f"Not in the list of rejections: {count(missing, 'id')}.")
        show(result, lambda: say(f"Restored {count(result.restored, 'hit')}."))
        return
    listed = (page := call(ListRejections(limit=_LISTED_AT_ONCE))).rejections
    while page.next_offset:
        listed += (page := call(ListRejections(page.next_offset, _LISTED_AT_ONCE))).rejections
    show(listed, lambda: _print_rejections(listed))


def _question(query: str, example: str | None) -> str:
    return " and ".join([f'"{query}"'] * bool(query) + [f"pictures like {example}"] * bool(example))


def _print_rejections(listed: list[ListedRejection]) -> None:
    if not listed:
        say("Nothing is rejected.")
        return
    rows = [
        [
            each.rejection_id,
            Path(each.path).name if each.path else "(no longer in the library)",
            each.timecode_in or "",
            f"{each.source_in}-{each.source_out}",
            _question(each.query, _example_of(each)) or "any search by filters alone",
        ]
        for each in listed
    ]
    print_table(["Id", "Clip", "In", "Frames", "Hidden from"], rows)


def _example_of(rejection: ListedRejection) -> str | None:
    if like := rejection.like:
        return f"frame {like.frame} of {Path(like.path).name if like.path else 'a clip'}"
    return "an image file" if rejection.like_image else None
