"""Commands that add to the index and take from it."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

import click

from video_harness.cli.arguments import MEDIA, mode_option, passes_option
from video_harness.cli.calls import call, follow
from video_harness.cli.command import command
from video_harness.cli.output import count, say, show, warn
from video_harness.core.errors import error_from
from video_harness.core.facts import PassName, SampleMode
from video_harness.core.serial import from_plain
from video_harness.protocol.footage import Forget
from video_harness.protocol.jobs import FileReport, Index, JobStatus

_WORTH_WAITING_S = 5


def index_and_wait(request: Index, until: Callable[[JobStatus], bool] = lambda status: False) -> list[FileReport]:
    """Reports each bad file on standard error."""
    status = follow(call(request).job_id, until)
    reports = from_plain(status.result or [], list[FileReport])
    problems = dict.fromkeys(report.error for report in reports if report.error)
    if status.error and not problems:
        raise error_from(status.error.code, status.error.message)
    for line in [*_warnings(reports), *problems]:
        warn(line)
    return reports


def _warnings(reports: Sequence[FileReport]) -> list[str]:
    """The job itself has summed up what it skipped."""
    return [f"{each.path}: {warning}" for each in reports if each.status != "skipped" for warning in each.warnings]


def exit_status(reports: list[FileReport]) -> int:
    return int(any(report.error for report in reports))


def index_new_files(scope: tuple[str, ...], *, roughly: bool = False) -> int:
    """Give new files in the scope the passes that judge a picture. Offline paths and names are searched as they are.

    If `roughly` will do, a long job is left running once every clip has had its first look.
    """

    def will_do(status: JobStatus) -> bool:
        is_nearly_done = status.seconds_left is not None and status.seconds_left < _WORTH_WAITING_S
        return roughly and status.is_roughly_searchable and not is_nearly_done

    present = tuple(path for path in scope if os.path.isabs(path) and os.path.lexists(path))
    # Not the files that were searchable already, of which an archive may have days' worth without these passes.
    request = Index(present, passes=("picture", "camera", "objects"), only_new=True)
    return exit_status(index_and_wait(request, until=will_do)) if present else 0


@command("index")
@click.argument("paths", nargs=-1, required=True, type=MEDIA)
@mode_option
@passes_option
@click.option("--force", is_flag=True, help="Analyse again even what is unchanged.")
@click.option("--scheduler", metavar="ADDRESS", help="Spread the files over the Dask cluster at this address.")
def index(
    paths: tuple[str, ...], mode: SampleMode, passes: tuple[PassName, ...] | None, force: bool, scheduler: str | None
) -> int:
    """Index files and folders, and wait until they are done."""
    reports = index_and_wait(Index(paths, mode, passes, force, scheduler))
    statuses = ", ".join(f"{number:,} {status}" for status, number in Counter(r.status for r in reports).items())
    shots, moments = sum(report.shots for report in reports), sum(report.moments for report in reports)
    show(reports, lambda: say(f"{statuses or 'No files'}: {count(shots, 'shot')}, {count(moments, 'moment')}."))
    return exit_status(reports)


@command("forget")
@click.argument("media", type=MEDIA)
@click.option(
    "--offline",
    type=click.Choice(["location", "drive"]),
    help="Only stop listing this offline clip or folder, or all of its offline drive. The index stays.",
)
def forget(media: str, offline: Literal["location", "drive"] | None) -> None:
    """Drop a media's index. The footage is not touched."""
    forgotten = call(Forget(media, offline))

    def print_outcome() -> None:
        say(
            f"Removed {count(len(forgotten.paths), 'offline location')}."
            if offline
            else f"Forgot {forgotten.media_id}."
        )
        for name, selects in forgotten.selects.items():
            say(f"The list {name} keeps {count(selects, 'select')} of it. Index the footage again to export them.")
        if forgotten.marks:
            say(f"Kept {count(forgotten.marks, 'mark')} of yours, which will apply if the footage is indexed again.")

    show(forgotten, print_outcome)
