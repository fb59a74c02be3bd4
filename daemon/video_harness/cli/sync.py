"""The command that pairs recordings by their sound."""

from pathlib import Path

import click

from video_harness.cli.arguments import MEDIA
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.indexing import exit_status, index_and_wait
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.protocol.jobs import Index
from video_harness.protocol.sync import ListPairs, SyncedPair, Unpair


@command("sync")
@click.argument("paths", nargs=-1, type=MEDIA)
def sync(paths: tuple[str, ...]) -> int:
    """Pair cameras and sound recorders by what they heard. With no PATHS, list the pairs found so far."""
    reports = index_and_wait(Index(paths, passes=("sync",))) if paths else []
    found = call(ListPairs(paths))
    show(found.pairs, lambda: _print_pairs(found.pairs))
    for path in found.unpaired if paths else []:
        warn(f"Not paired: {path}")
    for path, other_path in found.parted:
        warn(f"Unpaired by you: {path} and {other_path}")
    if found.not_compared:
        warn(f"Not compared: {count(len(found.not_compared), 'clip')}. Run `video-harness sync` on their folder.")
    return exit_status(reports)


@command("unpair")
@click.argument("media", type=MEDIA)
@click.argument("other", type=MEDIA)
@click.option("--undo", is_flag=True, help="Let them be paired again.")
def unpair(media: str, other: str, undo: bool) -> None:
    """Say that two recordings which were paired are not of one event."""
    result = call(Unpair(media, other, undo))
    if undo:
        show(result, lambda: say("They are paired again." if result.changed else "They were not unpaired."))
    else:
        show(result, lambda: say("They are no longer paired." if result.changed else "They were unpaired already."))


def _print_pairs(pairs: list[SyncedPair]) -> None:
    if not pairs:
        say("No recordings are paired.")
        return
    paths = {path for pair in pairs for path in (pair.path, pair.other_path)}
    are_names_enough = len({Path(path).name for path in paths}) == len(paths)
    rows = [
        [
            *(Path(path).name if are_names_enough else path for path in (pair.path, pair.other_path)),
            f"{pair.offset_s:+.2f} s",
            f"{pair.offset_frames:+}",
            f"{pair.drift_ppm:+} ppm",
        ]
        for pair in pairs
    ]
    print_table(["Picture", "Paired with", "Which starts at", "Frames", "Drift"], rows)
