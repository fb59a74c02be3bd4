"""Commands that say what is in the footage without being asked for anything."""

import os
import shlex
from pathlib import Path

import click

from video_harness.cli.arguments import MEDIA, PATH, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.indexing import exit_status, index_and_wait
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.core.outputs import check_output
from video_harness.core.settings import PERSONAL_PASSES
from video_harness.home import Home
from video_harness.protocol import log_wording as words
from video_harness.protocol.jobs import Index
from video_harness.protocol.log import Log, LoggedShot, LogPage, format_of
from video_harness.protocol.overview import GetOverview, Overview

_LOGGED_AT_ONCE = 1000
_OFFERED_APART = (*PERSONAL_PASSES, "sounds")
"""Nobody should have faces measured by pasting a command, and the model for sounds has to be put in place by hand."""


@command("log")
@click.argument("paths", nargs=-1, required=True, type=MEDIA)
@click.option("-o", "--output", "file", type=PATH, metavar="FILE", help="Write it as .html, .csv or .ale.")
@overwrite_option
def log(paths: tuple[str, ...], file: str | None, overwrite: bool) -> int:
    """Log PATHS shot by shot. Files that are new there get the default passes first."""
    if file:  # Before a card's worth of indexing.
        format_of(Path(file))
        check_output(Home.current(), Path(file), overwrite=overwrite)
    status = _analyse_new_files(paths)
    if file:
        page = call(Log(paths, file=file, overwrite=overwrite))
        shots = _every_shot(paths).shots if click.get_current_context().meta["json"] else []
        show(shots, lambda: say(f"Logged {count(page.total, 'shot')} in {' and '.join(page.files)}."))
    else:
        page = _every_shot(paths)
        show(page.shots, lambda: _print_shots(page.shots))
    for note in page.notes:
        warn(note)
    if page.gaps:
        warn(words.gaps_sentence(page.gaps))
    if offered := ",".join(gap.pass_name for gap in page.gaps if gap.pass_name not in _OFFERED_APART):
        warn(f"To add to the log, run `{_index_command(offered, paths)}`.")
    lacking = {gap.pass_name for gap in page.gaps}
    if "sounds" in lacking:
        warn(f"For sounds, run `{_index_command('sounds', paths)}`. If its model is missing, it says where to get it.")
    if "faces" in lacking:
        warn("For names, see `video-harness people`.")
    return status


@command("overview")
@click.argument("paths", nargs=-1, type=MEDIA)
def overview(paths: tuple[str, ...]) -> None:
    """List the main subjects, places and people in all indexed footage, or in PATHS."""
    found = call(GetOverview(paths))
    show(found, lambda: _print_overview(found))
    if not found.clips:
        warn("Nothing is indexed there yet. Run `video-harness index FOLDER`.")
    elif found.sampled < found.clips:
        warn(f"From a sample of {found.sampled} of the {count(found.clips, 'clip')}. Name a folder to look closer.")


def _index_command(passes: str, paths: tuple[str, ...]) -> str:
    return shlex.join(["video-harness", "index", "--passes", passes, *paths])


def _analyse_new_files(paths: tuple[str, ...]) -> int:
    """Not those that were indexed already, of which an archive may have days' worth that lack a pass."""
    present = tuple(path for path in paths if os.path.isabs(path) and os.path.lexists(path))
    return exit_status(index_and_wait(Index(present, only_new=True))) if present else 0


def _every_shot(paths: tuple[str, ...]) -> LogPage:
    whole = page = call(Log(paths, 0, _LOGGED_AT_ONCE, said_characters=None))
    while page.next_offset:
        whole.shots += (page := call(Log(paths, page.next_offset, _LOGGED_AT_ONCE, said_characters=None))).shots
    return whole


def _print_shots(shots: list[LoggedShot]) -> None:
    if not shots:
        say("There is nothing to log.")
        return
    rows = [
        [
            Path(shot.path).name + "".join(f" ({trouble})" for trouble in words.troubles_of(shot)),
            shot.timecode_in,
            shot.timecode_out,
            words.length_of(shot),
            words.framing_of(shot),
            words.NOT_ANALYSED if shot.moves is None else ", ".join(dict.fromkeys(each.words for each in shot.moves)),
            words.NOT_ANALYSED if shot.flaws is None else ", ".join(dict.fromkeys(each.flaw for each in shot.flaws)),
            "; ".join(filter(None, _the_rest(shot))),
        ]
        for shot in shots
    ]
    print_table(["Clip", "In", "Out", "Length", "Framing", "Moves", "Flaws", "Marks, and what is in it"], rows)


def _the_rest(shot: LoggedShot) -> list[str]:
    slate = [("scene", shot.resolve.scene), ("take", shot.resolve.take)] if shot.resolve else []
    return [
        " ".join(f"{name} {value}" for name, value in slate if value),
        *(mark.in_words for mark in shot.marks),
        words.who_is_in(shot),
        shot.caption or ", ".join(words.contents_of(shot)),
        f'"{" ".join(words.speech_of(shot))}"' if shot.said else "",
    ]


def _print_overview(found: Overview) -> None:
    rows = [[group.family.capitalize(), group.label, group.hits or "", group.query] for group in found.groups]
    if rows:
        print_table(["Kind", "Group", "Hits", "Search for"], rows)
    elif found.clips:
        say("No subject, place or person stands out.")
