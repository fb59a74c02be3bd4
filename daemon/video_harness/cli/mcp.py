"""The command that an agent's client runs."""

import os

import click

from video_harness.cli.arguments import PATH
from video_harness.cli.command import command
from video_harness.core.errors import InvalidRequest
from video_harness.home import Home
from video_harness.protocol.client import Client


def _folder(typed: str) -> str:
    """An empty name, as an unset variable gives, must not stand for the working folder."""
    if not (typed and os.path.isdir(folder := PATH(typed))):
        raise InvalidRequest(f"--scope {typed!r} is not a folder. Check the path, and that its drive is connected.")
    return str(folder)


@command("mcp")
@click.option("--scope", type=_folder, metavar="FOLDER", help="Let the agent use only the footage in this folder.")
@click.option("--no-images", is_flag=True, help="Never show the agent a picture.")
def serve_mcp(scope: str | None, no_images: bool) -> None:
    """Serve the tools to an agent, over MCP on standard input and output."""
    from video_harness.mcp.server import serve

    serve(Client(Home.current(), within=scope), images=not no_images)
