"""The command that indexes camera RAW through Resolve."""

import click
from msgspec import structs

from video_harness.cli.arguments import MEDIA, passes_option
from video_harness.cli.calls import call, follow
from video_harness.cli.command import command
from video_harness.cli.indexing import exit_status
from video_harness.cli.output import count, say, show, warn
from video_harness.core.facts import PassName
from video_harness.core.serial import from_plain
from video_harness.protocol.jobs import FileReport
from video_harness.protocol.raw import IndexRaw


@command("index-raw")
@click.argument("paths", nargs=-1, type=MEDIA)
@passes_option
def index_raw(paths: tuple[str, ...], passes: tuple[PassName, ...] | None) -> int:
    """Index RAW that has no proxy, from one frame a second that Resolve exports.

    With no PATHS, all such clips in the open project. RAW in PATHS that the project lacks is imported into it.
    """
    started = call(IndexRaw(paths, passes=passes))
    for warning in started.warnings:
        warn(warning)
    reports = from_plain(follow(started.job_id).result or [], list[FileReport]) if started.job_id else []
    reports += [
        FileReport(path=path, media_id=None, status="failed", shots=0, moments=0, warnings=[], error=f"{path}: {error}")
        for path, error in map(structs.astuple, started.failed)
    ]
    for error in dict.fromkeys(report.error for report in reports if report.error):
        warn(error)
    ready = count(sum(not report.error for report in reports), "RAW clip")
    show(reports, lambda: say(f"{ready} can be searched, to within about a second."))
    return exit_status(reports)
