"""The commands that choose what `used:` goes by."""

import os

import click

from video_harness.cli.arguments import MEDIA, PATH, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import group
from video_harness.cli.output import date_and_time, print_table, say, show, warn
from video_harness.protocol.usage import ListUsageSources, ListUses, UpdateUsageSources, UsageSources


@group("used")
def used() -> None:
    """List the selects lists, Resolve timelines and files whose footage counts as used."""
    _report(call(ListUsageSources()))


@used.command("add")
@click.argument("files", nargs=-1, required=True, type=PATH)
def add(files: tuple[str, ...]) -> None:
    """Count the clips in OTIO or FCPXML files. Each is read again whenever it changes."""
    _report(call(UpdateUsageSources(add=files)))


@used.command("remove")
@click.argument("files", nargs=-1, required=True, type=TEXT)
def remove(files: tuple[str, ...]) -> None:
    """Stop counting files, given by path or by name. The files themselves stay."""
    _report(call(UpdateUsageSources(remove=tuple(PATH(name) if os.sep in name else name for name in files))))


@used.command("read")
def read() -> None:
    """Read the timelines of the project that is open in Resolve now."""
    _report(call(UpdateUsageSources(read_resolve=True)))


@used.command("show")
@click.argument("media", type=MEDIA)
def show_uses(media: str) -> None:
    """List the frames of one clip that are used, and where."""
    uses = call(ListUses(media))
    rows = [[f"{use.source_in}-{use.source_out}", use.kind, use.name] for use in uses]
    show(uses, lambda: print_table(["Frames", "Kind", "Used in"], rows) if rows else say("None of it is used."))


def _report(found: UsageSources) -> None:
    show(found, lambda: _print_sources(found))
    for note in found.notes:
        warn(note)


def _print_sources(found: UsageSources) -> None:
    if not found.sources:
        say("Nothing counts as used yet. Add an edit with `video-harness used add FILE`, or connect Resolve.")
        return
    rows = [
        [each.kind, each.ranges, date_and_time(each.read_at) if each.read_at else "", each.path or each.name]
        for each in found.sources
    ]
    print_table(["Kind", "Ranges", "Read", "Name"], rows)
    for source in found.sources:
        for line in [*(f"Not matched to the library: {path}" for path in source.unmatched), *source.warnings]:
            say(f"{source.name}: {line}")
