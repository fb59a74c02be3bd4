"""The command for watched folders."""

import click

from video_harness.cli.arguments import PATH, mode_option, passes_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import print_table, say, show, warn
from video_harness.core.facts import PassName, SampleMode
from video_harness.protocol.watching import ListWatched, Unwatch, Watch, WatchStatus


@command("watch")
@click.argument("folders", nargs=-1, type=PATH)
@mode_option
@passes_option
@click.option("--remove", is_flag=True, help="Stop watching the folders. What is indexed stays.")
def watch(folders: tuple[str, ...], mode: SampleMode, passes: tuple[PassName, ...] | None, remove: bool) -> None:
    """Index footage as it lands in folders. With no folder, list those watched."""
    if folders:
        watched = call(Unwatch(folders) if remove else Watch(folders, mode, passes))
    elif remove:
        raise click.UsageError("--remove needs a folder.")
    else:
        watched = call(ListWatched())
    show(watched, lambda: _print_folders(watched))


def _print_folders(watched: list[WatchStatus]) -> None:
    if not watched:
        say("No folder is watched. Add one with `video-harness watch FOLDER`.")
        return
    print_table(
        ["State", "Mode", "Passes", "Arriving", "Folder"],
        [
            [folder.state, folder.sample_mode, ",".join(folder.passes or ["default"]), folder.arriving, folder.path]
            for folder in watched
        ],
    )
    for folder in watched:
        for line in filter(None, [folder.message, *folder.warnings]):
            warn(line)
