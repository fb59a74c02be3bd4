"""Three listed tools that lead to all the others. Running has two, as a client asks the user's leave by the tool."""

from typing import Any

from msgspec import Struct

from video_harness.core.errors import InvalidRequest
from video_harness.mcp.tools import Json, Tool


class MoreTools(Struct, forbid_unknown_fields=True):
    """Give any tool's whole description and every argument, or with no `name` a line on each unlisted tool."""

    name: str = ""


class RunTool(Struct, forbid_unknown_fields=True):
    """Run any tool that more_tools describes, unless it is destructive."""

    name: str
    arguments: dict[str, Any] = {}


class RunDestructiveTool(RunTool):
    """Run a tool that deletes or replaces something, or any call with `overwrite` or `replace`."""


GATEWAYS: dict[str, type[MoreTools | RunTool]] = {
    "more_tools": MoreTools,
    "run_tool": RunTool,
    "run_destructive_tool": RunDestructiveTool,
}


def explained(tool: Tool) -> Json:
    operation = tool.operation
    return {
        "name": operation.name,
        "description": operation.description,
        "arguments": tool.schema,
        "run_with": "run_destructive_tool" if operation.destructive else "run_tool",
    }


def check_route(tool: Tool, arguments: Json, route: RunTool | None) -> None:
    """Nothing is destroyed through a tool whose hints say that it destroys nothing. No route is a call by name."""
    name, is_destructive = tool.operation.name, tool.operation.destructive
    if isinstance(route, RunDestructiveTool) or (route is None and is_destructive):
        return
    if is_destructive:
        raise InvalidRequest(f"{name} deletes or replaces something. Run it with run_destructive_tool.")
    for option, what in (("overwrite", "file"), ("replace", "work")):
        if arguments.get(option):
            raise InvalidRequest(f"`{option}` may replace the user's own {what}. Run {name} with run_destructive_tool.")
