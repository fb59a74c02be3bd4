"""The command for LUTs."""

import click

from video_harness.cli.arguments import MEDIA, PATH
from video_harness.cli.calls import call, follow
from video_harness.cli.command import command
from video_harness.cli.output import print_table, say, show, warn
from video_harness.core.errors import error_from
from video_harness.protocol.luts import ListLuts, LutStatus, SetLut


@command("lut")
@click.argument("path", required=False, type=MEDIA)
@click.argument("cube", required=False, type=PATH, metavar="[FILE.cube]")
@click.option("--remove", is_flag=True, help="Drop the LUT that was chosen for PATH.")
def lut(path: str | None, cube: str | None, remove: bool) -> None:
    """See a folder or a clip through a LUT, and index it again. With no arguments, list the LUTs in use."""
    if path is None and not remove:
        luts = call(ListLuts())
    elif path is None or remove == (cube is not None):
        raise click.UsageError("Give a folder or a clip, and then either a .cube file or --remove.")
    else:
        changed = call(SetLut(path, cube))
        for warning in changed.warnings:
            warn(warning)
        if changed.job_id and (failure := follow(changed.job_id).error):
            raise error_from(failure.code, failure.message)
        luts = changed.luts
    show(luts, lambda: _print_luts(luts))


def _print_luts(luts: list[LutStatus]) -> None:
    if not luts:
        say("No LUT is in use. Choose one with `video-harness lut PATH FILE.cube`.")
        return
    print_table(["Folder or clip", "LUT"], [[status.path, status.lut] for status in luts])
    for problem in dict.fromkeys(status.problem for status in luts if status.problem):
        warn(problem)
