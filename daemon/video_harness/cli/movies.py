"""The commands that let a story or a selects list be watched."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from video_harness.cli.arguments import PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, say, show, warn
from video_harness.core.errors import InvalidRequest
from video_harness.core.outputs import check_output, write_output
from video_harness.core.sizes import size_text
from video_harness.home import Home
from video_harness.protocol.movies import DEFAULT_SIZE, SHEET_TILES, GetCutSheet, Movie, RenderMovie

Function = TypeVar("Function", bound=Callable[..., Any])


def movie_options(function: Function) -> Function:
    size = click.option(
        "--size", default=DEFAULT_SIZE, show_default=True, metavar="SIZE", help="A movie's, such as 1080p or 1080x1920."
    )
    burn_in = click.option("--burn-in", is_flag=True, help="Write each clip's name and timecode on a movie.")
    return size(burn_in(function))


@command("render")
@click.argument("name", type=TEXT)
@click.option("-o", "--output", "file", type=PATH, metavar="FILE", help="An .mp4 file. By default, one in our exports.")
@overwrite_option
@movie_options
@click.option("--fps", metavar="RATE", help="The rate for a list. By default its first select's.")
def render(**options: Any) -> None:
    """Render a story or a selects list as a movie, with its sound."""
    warn_of_movie(movie := call(RenderMovie(**options)))
    show(movie, lambda: say(describe_movie(movie)))


@command("sheet")
@click.argument("name", type=TEXT)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="A .jpg file.")
@overwrite_option
@click.option("--page", type=click.IntRange(1), default=1, help=f"A page holds {SHEET_TILES} shots.")
def sheet(name: str, output: str, overwrite: bool, page: int) -> None:
    """Save a contact sheet of a story or a selects list."""
    if (file := Path(output)).suffix.lower() not in (".jpg", ".jpeg"):
        raise InvalidRequest(f"A contact sheet is a JPEG, which {file} does not name. End it in .jpg.")
    check_output(home := Home.current(), file, overwrite=overwrite)
    write_output(home, file, call(GetCutSheet(name, page)).data, overwrite=overwrite)
    show({"file": output, "page": page}, lambda: say(f"Saved page {page} as {output}."))


def warn_of_movie(movie: Movie) -> None:
    for warning in movie.warnings:
        warn(warning)


def describe_movie(movie: Movie) -> str:
    sound = "silent" if movie.peak_db is None else "with sound"
    facts = f"{movie.duration_s:.2f} s, {count(movie.frames, 'frame')} of {movie.width}x{movie.height}, {sound}"
    return f"Wrote {movie.file}: {facts}, {size_text(movie.size_bytes)}."
