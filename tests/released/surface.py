"""Describes all that the code offers, in the lines that `surface.txt` is written in."""

import re
from collections.abc import Iterator
from typing import Any

import click

from video_harness.cli.command import program
from video_harness.core import errors
from video_harness.core.settings import Settings
from video_harness.edit.formats.table import formats
from video_harness.home import OVERRIDING_VARIABLES
from video_harness.mcp.listing import listing
from video_harness.mcp.tools import offered_tools
from video_harness.operations.table import Door, operations
from video_harness.passes.table import passes, record_types
from video_harness.protocol.schema import schema_of
from video_harness.protocol.wire import Envelope
from video_harness.search.filters.table import filters
from video_harness.web.openapi import describe_api
from video_harness.web.server import FILE_ROUTES


def surface() -> set[str]:
    lines = {f"mcp {tool.name}" for tool in listing(offered_tools(images=True))}
    lines |= {"route " + re.sub(r"\{\w+\}", "{}", path) for path in describe_api(FILE_ROUTES)["paths"]}
    lines |= {f"error {kind.code}" for kind in vars(errors).values() if hasattr(kind, "code")}
    lines |= {*_fields("setting ", schema_of(Settings)), *_fields("envelope ", schema_of(Envelope))}
    lines |= {*_commands("command", program), *(f"variable {name}" for name in OVERRIDING_VARIABLES)}
    lines |= {f"filter {name}" for each in filters().values() for name in (each.name, *each.aliases)}
    lines |= {*(f"pass {name}" for name in passes()), *(f"format {name}" for name in formats())}
    lines |= {f"record {name}" for name in record_types().names}
    for name, operation in operations(Door.HTTP).items():
        request = schema_of(operation.request_type)
        lines.add(f"operation {name} requires {sorted(request.get('required', ()))}")
        lines |= {*_fields(f"argument {name} ", request), *_fields(f"result {name} ", schema_of(operation.result_type))}
    return lines


def _commands(prefix: str, group: click.Group) -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (line := f"{prefix} {name}")
        yield from (f"{line} {flag}" for each in command.params for flag in each.opts + each.secondary_opts)
        if isinstance(command, click.Group):
            yield from _commands(line, command)


def _fields(prefix: str, schema: dict[str, Any]) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        yield prefix + name
        yield from _fields(f"{prefix}{name}.", field)
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from _fields(prefix, inner)
