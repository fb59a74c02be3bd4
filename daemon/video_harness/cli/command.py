"""The program that all commands belong to, and its `--json`."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import click
from click.core import ParameterSource

from video_harness import __version__
from video_harness.cli.arguments import settle_media
from video_harness.cli.contents import CONTENTS, MODULE_OF
from video_harness.cli.output import in_command_terms
from video_harness.core.errors import HarnessError, error_from


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            settle_media(ctx)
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
