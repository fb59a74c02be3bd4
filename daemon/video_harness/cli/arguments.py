"""The kinds of argument, and the options, that several commands take."""

import os
from collections.abc import Callable
from typing import Any, get_args

import click

from video_harness.core.facts import PassName, SampleMode
from video_harness.protocol.scopes import is_bin_or_library


def _text(typed: str) -> str:
    try:
        typed.encode()
    except UnicodeEncodeError as error:
        raise click.BadParameter("it is not valid UTF-8.") from error
    return typed


def _path(typed: str) -> str:
    return os.path.abspath(os.path.expanduser(_text(typed)))


def settle_media(context: click.Context) -> None:
    """Not done while parsing, as it may ask the daemon, which a mistyped command should not start."""
    for name in (each.name for each in context.command.params if each.name and each.type is MEDIA):
        match context.params[name]:
            case str(typed):
                context.params[name] = _media(typed)
            case tuple(several):
                context.params[name] = tuple(map(_media, several))


def _media(typed: str) -> str:
    """A path is made whole here, where the working folder is known. Anything else is an id or a name."""
    path = _path(typed)
    if os.path.lexists(typed):
        return path
    if not typed or is_bin_or_library(typed):
        return typed
    return path if os.sep in typed or _is_offline_footage(path) else typed


def _is_offline_footage(absent_path: str) -> bool:
    # Imported here, as most commands never need to ask.
    from video_harness.cli.calls import call
    from video_harness.protocol.library import KnowsPath

    return call(KnowsPath(absent_path))


def _passes(typed: str) -> tuple[PassName, ...]:
    names = typed.lower().replace(",", " ").split()
    if not names:
        raise click.BadParameter("it names no pass. `video-harness capabilities` lists them.")
    return tuple(names)


def argument_kind(name: str, convert: Callable[[str], Any]) -> Any:
    """Help calls its values by `name`, where click would show the function's."""
    kind = click.types.convert_type(convert)
    kind.name = name
    return kind


TEXT, PATH, MEDIA = argument_kind("text", _text), argument_kind("path", _path), argument_kind("media", _text)
mode_option = click.option(
    "--mode",
    type=click.Choice(get_args(SampleMode), case_sensitive=False),
    default="scene",
    help="scene samples where the picture changes; dense judges every frame and samples each second.",
)
passes_option = click.option(
    "--passes",
    type=_passes,
    metavar="LIST",
    help="Names with commas between, as `video-harness capabilities` lists them. By default, the passes setting.",
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace FILE even if video-harness did not write it, or it has been changed."
)
