"""The command that traces a finished movie to its sources."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from video_harness.cli.arguments import MEDIA, PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.core.timebase import TimecodeClock
from video_harness.protocol.matching import Matched, MatchEdit


@command("match")
@click.argument("edit", type=MEDIA)
@click.argument("scope", nargs=-1, type=MEDIA, metavar="[PATH]...")
@click.option("-o", "--output", "file", type=PATH, metavar="FILE", help="Write a timeline: .otio, .fcpxml or .edl.")
@overwrite_option
@click.option("--timeline", "timeline_name", type=TEXT, metavar="NAME", help="Build this timeline in Resolve.")
@click.option("--used/--no-used", "count_as_used", default=True, help="Have used: count the frames that are found.")
def match(**options: Any) -> int:
    """Find the source clip and frame of each shot in a finished movie, in the library or only in PATHs."""
    matched = call(MatchEdit(**options))
    for line in [*matched.unreadable, *matched.warnings]:
        warn(line)
    clock = TimecodeClock.starting_at(matched.start_timecode, matched.fps)
    show(matched.shots, lambda: _print_shots(matched, clock))
    for number, shot in enumerate(matched.shots, 1):
        if shot.note:
            warn(f"Shot {number}, at {clock.timecode_at(shot.record_in)}: {shot.note}")
    return int(bool(matched.unreadable))


def _print_shots(matched: Matched, clock: TimecodeClock) -> None:
    rows = [
        [
            number,
            clock.timecode_at(shot.record_in),
            shot.record_out - shot.record_in,
            shot.status.replace("_", " "),
            shot.timecode_in or "",
            f"{shot.source_in}-{shot.source_out}" if shot.path else "",
            Path(shot.path or "").name,
        ]
        for number, shot in enumerate(matched.shots, 1)
    ]
    print_table(["Shot", "At", "Length", "Status", "Source in", "Frames", "Clip"], rows)
    statuses = Counter(shot.status.replace("_", " ") for shot in matched.shots)
    say(f"{count(len(rows), 'shot')}: {', '.join(f'{number} {status}' for status, number in statuses.most_common())}.")
    if sent := matched.sent:
        if sent.file:
            say(f"Wrote {count(len(sent.items), 'shot')} to {sent.file}. {sent.notice or ''}".rstrip())
        elif sent.items:
            say(f"{sent.timeline_name} holds {count(len(sent.items), 'shot')}.")
        else:
            say("No shot was placed, so no timeline was made.")
