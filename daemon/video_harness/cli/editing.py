"""Commands that hand hits to Resolve."""

import click

from video_harness.cli.calls import call
from video_harness.cli.command import MEDIA, PATH, TEXT, command
from video_harness.cli.output import count, say, show, warn
from video_harness.cli.searching import index_new_files
from video_harness.protocol.editing import Cut, CutResult


@command("cut")
@click.argument("queries", nargs=-1, required=True, type=TEXT)
@click.option("--in", "scope", multiple=True, type=MEDIA, metavar="PATH", help="Look only here. May be repeated.")
@click.option("--fps", metavar="RATE", help="The timeline's rate. By default the first hit's.")
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="An .otio, .fcpxml or .edl file.")
def cut(queries: tuple[str, ...], scope: tuple[str, ...], fps: str | None, output: str) -> int:
    """Build a selects timeline from the best hit of each query."""
    request = Cut(queries, output, scope, fps)
    status = index_new_files(scope)
    result = call(request)
    for line in [*(f'No confident match for "{query}".' for query in result.unmatched), *result.warnings]:
        warn(line)
    show(result, lambda: say(_outcome(result)))
    return status


def _outcome(result: CutResult) -> str:
    if result.status == "empty":
        return "Nothing matched, so no timeline was made."
    return f"Wrote {count(len(result.items), 'select')} to {result.file}. In Resolve: File > Import > Timeline."
