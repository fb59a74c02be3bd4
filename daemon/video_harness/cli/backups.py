"""Commands that save and bring back all that is the user's."""

import time
from pathlib import Path

import click

from video_harness.cli.arguments import PATH
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.home import Home
from video_harness.protocol.backups import Backup


@command("backup")
@click.argument("file", type=PATH)
@click.option("--sidecars", is_flag=True, help="Add the index, so that no footage need be analysed again.")
@click.option("--overwrite", is_flag=True, help="Replace a file that video-harness did not write.")
def backup(file: str, sidecars: bool, overwrite: bool) -> None:
    """Save your selects, rejections, folders, settings and marker types as one ZIP file."""
    saved = call(Backup(file, sidecars, overwrite))
    index = f", with {count(saved.sidecars, 'sidecar')}" * sidecars
    show(saved, lambda: say(f"Saved the library and settings{index} as {saved.file}."))


@command("restore")
@click.argument("file", type=PATH, required=False)
@click.option("--repair", is_flag=True, help="Mend a damaged library from what can be read and its newest good copy.")
def restore(file: str | None, repair: bool) -> None:
    """Put a backup in place of the library and settings, which are set aside. With no FILE, list copies."""
    from video_harness.setup.recovery import repair_library, restore_from

    if file and repair:
        raise click.UsageError("Give either FILE or --repair.")
    if not (file or repair):
        _list_copies()
        return
    restored = restore_from(Home.current(), Path(file)) if file else repair_library(Home.current())
    for warning in restored.warnings:
        warn(warning)
    done = f"Restored {file}" if file else "The library opens again"
    index = f", and added {count(restored.sidecars, 'sidecar')}" * bool(restored.sidecars)
    show(restored, lambda: say(f"{done}{index}. What was replaced is kept in {restored.set_aside}."))


def _list_copies() -> None:
    from video_harness.setup.recovery import copies_to_offer

    copies = copies_to_offer(Home.current())
    rows = [[time.strftime("%Y-%m-%d %H:%M", time.localtime(copy.made_at)), copy.file] for copy in copies]
    show(copies, lambda: print_table(["Made", "Copy"], rows) if rows else say("There are no automatic copies yet."))
    warn("Nothing was restored. Give the file to restore.")
