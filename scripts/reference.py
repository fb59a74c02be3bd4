"""Writes docs/reference.md from the code: `python -m scripts.reference`."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from video_harness.cli.command import program
from video_harness.core.settings import Settings
from video_harness.edit.formats.table import formats
from video_harness.operations.table import Door, Operation, operations
from video_harness.passes.table import passes
from video_harness.protocol.schema import schema_of
from video_harness.search.filters.table import filters

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"


def reference() -> str:
    sections = {
        "Commands": _commands(),
        "Settings": _settings(),
        "Passes": _passes(),
        "Filters": _filters(),
        "Export formats": _formats(),
        "Operations": _operations(),
    }
    contents = ", ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in sections)
    blocks = ["# Reference", f"{contents}.\nWritten from the code by `python -m scripts.reference`."]
    for title, paragraphs in sections.items():
        blocks += [f"## {title}", *paragraphs]
    return "\n\n".join(blocks) + "\n"


def _commands() -> Iterator[str]:
    yield (
        "With `--json`, standard output is one JSON value. The exit status is 0 when done, 1 for a failure in\n"
        "whole or part, and 2 for bad syntax or a limit. MEDIA is a media id, a path, or a file or clip name."
    )
    root = click.Context(program)
    for name in program.list_commands(root):
        _, command, _ = program.resolve_command(root, [name])
        assert command is not None
        yield from _command(name, command)


def _command(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, info_name=name)
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    yield f"**`{usage}`** {' '.join((command.help or '').split())}"
    if options := [each.get_help_record(context) for each in command.params if _is_own_option(each)]:
        yield "\n".join(f"- `{flags}` {text}".rstrip() for flags, text in filter(None, options))
    if isinstance(command, click.Group):
        for word, under in command.commands.items():
            yield from _command(f"{name} {word}", under)


def _is_own_option(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and parameter.name != "json"


def _settings() -> Iterator[str]:
    yield "In `config.yaml` in the home. All are optional, and take effect at the next request."
    fields = schema_of(Settings)["properties"]
    rows = [(_code(name), _code(_default_of(field)), field["description"]) for name, field in fields.items()]
    yield _table(("Key", "Default", "Meaning"), rows)


def _passes() -> Iterator[str]:
    yield "For `--passes`, in the order that they run. Naming one also runs those that it needs."
    rows = [
        (_code(name), each.label, each.description, each.reads.capitalize(), ", ".join(map(_code, each.needs)))
        for name, each in passes().items()
    ]
    yield _table(("Name", "In menus", "Does", "Reads", "Needs"), rows)


def _filters() -> Iterator[str]:
    yield "Typed in [the query box](searching.md#narrow-a-search). A minus before one leaves out what it finds."
    rows = [(_code(each.example), each.help, _code(each.needs)) for each in filters().values()]
    yield _table(("Example", "Finds", "Needs the pass"), rows)


def _formats() -> Iterator[str]:
    yield "For `cut -o`, the page's downloads and `export`. [Exporting](reviewing.md#export-a-timeline) compares them."
    rows = [
        (_code(name), _code(each.suffix), each.label, "Yes" if each.is_timeline else "No")
        for name, each in formats().items()
    ]
    yield _table(("Name", "Suffix", "Label", "Imports as a timeline"), rows)


def _operations() -> Iterator[str]:
    yield (
        "Served over [HTTP](agents.md#http) and [ZeroMQ](formats.md#the-zeromq-protocol). Agents have those marked *\n"
        "over MCP too. `GET /api/v1/tools` gives each one's whole description, and its arguments' types."
    )
    rows = [_operation_row(operation) for _, operation in sorted(operations(Door.HTTP).items())]
    yield _table(("Operation", "Required", "Optional, with defaults", "Does"), rows)


def _operation_row(operation: Operation) -> tuple[str, ...]:
    schema = schema_of(operation.request_type)
    required = schema.get("required", ())
    optional = [
        f"{name}={default}" if (default := _default_of(field)) else name
        for name, field in schema["properties"].items()
        if name not in required
    ]
    first_sentence = re.split(r"(?<=\.) (?=[A-Z`])", operation.description)[0]
    name = _code(operation.name) + " *" * (Door.MCP in operation.doors)
    return name, ", ".join(map(_code, required)), ", ".join(map(_code, optional)), first_sentence


def _default_of(field: dict[str, Any]) -> str | None:
    default = field.get("default")
    return None if default in (None, "", [], ()) else json.dumps(default)


def _code(text: str | None) -> str:
    return f"`{text}`" if text else ""


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
