"""Commands made from the operation table, for operations that declare the command line as a door.

Reading that table takes longer than a search, so this is imported only for help and for a name that is not built in.
"""

import json
from typing import Any

import click
import yaml
from click.core import ParameterSource

from video_harness.cli.arguments import TEXT, argument_kind
from video_harness.cli.calls import call
from video_harness.cli.command import Command, json_option
from video_harness.cli.output import say, show
from video_harness.core.serial import to_plain
from video_harness.operations.table import Door, Operation, operations
from video_harness.protocol.fields import Field, fields_of

_TYPES: dict[str, Any] = {
    "string": TEXT,
    "integer": int,
    "number": float,
    "boolean": bool,
    "json": argument_kind("json", json.loads),
}


def derived_commands() -> dict[str, click.Command]:
    return {_dashed(name): _command_for(operation) for name, operation in operations(Door.CLI).items()}


def _command_for(operation: Operation) -> click.Command:
    def run(**values: object) -> None:
        source_of = click.get_current_context().get_parameter_source
        given = {name: value for name, value in values.items() if source_of(name) is ParameterSource.COMMANDLINE}
        result = call(operation.parse(given))
        show(result, lambda: _print_as_yaml(result))

    parameters = [_parameter_for(field) for field in fields_of(operation.request_type)]
    return json_option(Command(_dashed(operation.name), None, run, parameters, operation.description))


def _parameter_for(field: Field) -> click.Parameter:
    flag = _dashed(field.name)
    if field.required:
        return click.Argument([field.name], type=_TYPES[field.kind])
    if field.kind == "boolean":
        return click.Option([f"--{flag}/--no-{flag}"], help=field.help)
    return click.Option([f"--{flag}"], type=_TYPES[field.kind], help=field.help)


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _print_as_yaml(result: object) -> None:
    text = yaml.safe_dump(to_plain(result), sort_keys=False, allow_unicode=True, width=110)
    for line in text.removesuffix("...\n").splitlines():
        say(line)
