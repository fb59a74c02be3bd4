"""What all commands share: the program they belong to, `--json`, and their kinds of argument."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any, get_args

import click
from click.core import ParameterSource

from video_harness import __version__
from video_harness.cli.contents import CONTENTS, MODULE_OF
from video_harness.cli.output import in_command_terms
from video_harness.core.errors import HarnessError, error_from
from video_harness.core.facts import PassName, SampleMode
from video_harness.protocol.scopes import is_bin_or_library


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            _settle_media(ctx)
            return super().invoke(ctx)
        except HarnessError as error:
            raise error_from(error.code, in_command_terms(str(error))) from error


class _Group(Command, click.Group):
    command_class = Command

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        super().add_command(json_option(cmd), name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _first_sentence(each)) for name, each in self.commands.items()])


class _Program(click.Group):
    """The commands written in this package, and then those made from the operation table."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*MODULE_OF, *_derived_commands()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self._written(cmd_name) if cmd_name in MODULE_OF else _derived_commands().get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {heading: {name: self._written(name) for name in names} for heading, names in CONTENTS.items()}
        sections["More"] = {name: each for name, each in _derived_commands().items() if name not in MODULE_OF}
        width = max(len(name) for commands in sections.values() for name in commands)
        for heading, commands in sections.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _first_sentence(each)) for name, each in commands.items()])

    def _written(self, name: str) -> click.Command:
        import_module(f"video_harness.cli.{MODULE_OF[name]}")
        return self.commands[name]


def _first_sentence(command: click.Command) -> str:
    return command.get_short_help_str(limit=sys.maxsize)


def _derived_commands() -> dict[str, click.Command]:
    from video_harness.cli.derived import derived_commands

    return derived_commands()


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.pass_context
def program(context: click.Context, as_json: bool) -> None:
    """Private, local footage search for DaVinci Resolve."""
    context.meta["json"] = as_json


def _note_json(context: click.Context, _option: click.Parameter, as_json: bool) -> None:
    context.meta["json"] |= as_json


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print one JSON value."
)


def command(name: str) -> Callable[[Callable[..., Any]], click.Command]:
    return lambda function: json_option(program.command(name)(function))


def group(name: str) -> Callable[[Callable[..., None]], click.Group]:
    """A command with commands under it. Its own function runs only if none of those is named."""

    def declare(function: Callable[..., None]) -> click.Group:
        @wraps(function)
        def run(**options: Any) -> None:
            context = click.get_current_context()
            if context.invoked_subcommand is None:
                function(**options)
                return
            for option in context.command.params:
                if option.name in options and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
                    raise click.UsageError(f"Put {option.opts[0]} after {context.invoked_subcommand}, or leave it out.")

        return json_option(program.group(name, cls=_Group, invoke_without_command=True)(run))

    return declare


def _text(typed: str) -> str:
    try:
        typed.encode()
    except UnicodeEncodeError as error:
        raise click.BadParameter("it is not valid UTF-8.") from error
    return typed


def _path(typed: str) -> str:
    return os.path.abspath(os.path.expanduser(_text(typed)))


def _settle_media(context: click.Context) -> None:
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
