"""The commands that hand a selects list to Resolve, or to the editor as a file."""

from pathlib import Path
from typing import Any

import click

from video_harness.cli.arguments import PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.editing import describe_cut, describe_marking, warn_of
from video_harness.cli.movies import describe_movie, movie_options, warn_of_movie
from video_harness.cli.output import count, say, show, warn
from video_harness.cli.selects import existing_list, list_name, selects
from video_harness.core.errors import InvalidRequest
from video_harness.core.outputs import check_output, write_output
from video_harness.core.serial import to_plain
from video_harness.home import Home
from video_harness.protocol.movies import DEFAULT_SIZE, RenderMovie, is_movie
from video_harness.protocol.selects import ListedRange

_SECONDS = click.FloatRange(min=0)
_fps = click.option("--fps", metavar="RATE", help="An exported timeline's rate. By default the first select's.")


@selects.command("export")
@list_name
@click.option("-o", "--output", "file", type=PATH, required=True, metavar="FILE", help="Such as selects.otio or .mp4.")
@overwrite_option
@_fps
@movie_options
def export(name: str, file: str, overwrite: bool, fps: str | None, size: str, burn_in: bool) -> None:
    """Write a list as a timeline or a movie, in the format that the file's suffix names."""
    if is_movie(file):
        selects_count = sum(not select.missing for select in existing_list(name).ranges)
        warn_of_movie(movie := call(RenderMovie(name, file, size, burn_in, fps, "list", overwrite)))
        show(to_plain(movie) | {"count": selects_count}, lambda: say(describe_movie(movie)))
        return
    if burn_in or size != DEFAULT_SIZE:
        raise click.UsageError("--size and --burn-in go with a movie. End FILE in .mp4.")
    check_output(home := Home.current(), path := Path(file), overwrite=overwrite)
    ranges = _present_in(name)
    document = _call("export", name=name, ranges=ranges, format=path.suffix.lower().removeprefix("."), fps=fps)
    write_output(home, path, document.text.encode(), overwrite=overwrite)
    for warning in document.warnings:
        warn(warning)
    result = {"file": file, "count": len(ranges), "warnings": document.warnings}
    show(result, lambda: say(f"Wrote {count(len(ranges), 'select')} to {file}."))


@selects.command("send")
@list_name
@click.option("--timeline", "timeline_name", type=TEXT, metavar="NAME", help="By default the list's name.")
@click.option("--shortest", "shortest_s", type=_SECONDS, default=0, metavar="S", help="Lengthen shorter selects.")
@click.option("--longest", "longest_s", type=_SECONDS, metavar="S", help="Trim longer ones around their best frame.")
@click.option("--handles", "handles_s", type=_SECONDS, default=0, metavar="S", help="Add this at each end.")
@click.option("--track", type=int, default=1, help="The video and audio track to place on.")
@click.option("--order", type=click.Choice(["query", "source", "confidence"], case_sensitive=False), default="query")
@click.option("--good-sound/--camera-sound", default=True, help="Use a recorder's sound where `sync` has paired one.")
@click.option("--dry-run", is_flag=True, help="Only say what would be placed.")
@_fps
def send(name: str, timeline_name: str | None, **options: Any) -> None:
    """Append a list to a timeline in Resolve, or to a file to import if it is not connected."""
    result = _call("timeline_place", timeline_name=timeline_name or name, ranges=_present_in(name), **options)
    warn_of(result)
    show(result, lambda: describe_cut(result))


@selects.command("mark")
@list_name
@click.option("--type", "type_name", type=TEXT, default="visual.shot", metavar="TYPE", help="One from types.yaml.")
def mark(name: str, type_name: str) -> None:
    """Put a marker for each select on its clip in Resolve."""
    result = _call("marker_upsert", ranges=_present_in(name), type=type_name)
    warn_of(result)
    show(result, lambda: say(describe_marking(result, cleared=False)))


@selects.command("keywords")
@list_name
@click.argument("keywords", nargs=-1, type=TEXT)
def write_keywords(name: str, keywords: tuple[str, ...]) -> None:
    """Add KEYWORDS to a list's clips in Resolve. By default, the queries that found its selects."""
    ranges = _present_in(name)
    if not (words := list(keywords or dict.fromkeys(select.query for select in ranges if select.query))):
        raise click.UsageError("No query found these selects, so give the keywords.")
    _report_change("keywords", _call("resolve_keywords", media_ids=_clips_of(ranges), keywords=words))


@selects.command("people")
@list_name
def write_people(name: str) -> None:
    """Add the names of those on screen to the People field of a list's clips in Resolve."""
    _report_change("people", _call("resolve_people", media_ids=_clips_of(_present_in(name))))


def _call(operation: str, **arguments: Any) -> Any:
    """The table is slow to import, and every command imports this file."""
    from video_harness.operations.table import operation_named

    return call(operation_named(operation).parse(to_plain(arguments)))


def _present_in(name: str) -> list[ListedRange]:
    held = existing_list(name).ranges
    for gone in (select for select in held if select.missing):
        warn(f"Left out, because its clip has gone: {gone.path}, frames {gone.source_in}-{gone.source_out}.")
    if not (present := [select for select in held if not select.missing]):
        raise InvalidRequest(f"{name} has nothing to send. Add to it with `video-harness selects add`.")
    return present


def _clips_of(ranges: list[ListedRange]) -> list[str]:
    return list(dict.fromkeys(select.media_id for select in ranges))


def _report_change(what: str, result: Any) -> None:
    for warning in result.warnings:
        warn(warning)
    done = f"Wrote {what} to {count(result.clips, 'clip')}." if result.clips else "There was nothing to add."
    show(result, lambda: say(done))
