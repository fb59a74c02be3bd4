"""Commands that look at one media."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import click

from video_harness.cli.arguments import MEDIA, PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import print_table, say, show, warn
from video_harness.core.errors import InvalidRequest
from video_harness.core.outputs import check_output, write_output
from video_harness.core.serial import to_plain
from video_harness.core.stand_ins import caveat
from video_harness.core.timebase import TimecodeClock
from video_harness.home import Home
from video_harness.protocol.asking import DEFAULT_PROMPT, Ask
from video_harness.protocol.footage import GetFrame, ListShots, Probe

_IMAGE_FORMATS: dict[str, Literal["jpeg", "png", "tiff"]] = {
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".png": "png",
    ".tif": "tiff",
    ".tiff": "tiff",
}


@command("probe")
@click.argument("media", type=MEDIA)
def probe(media: str) -> None:
    """Show a media's rate, length, size and timecode."""
    facts = call(Probe(media))
    rows = [(name, "none" if value is None else value) for name, value in to_plain(facts).items()]
    show(facts, lambda: print_table(["Fact", "Value"], rows))


@command("shots")
@click.argument("media", type=MEDIA)
def shots(media: str) -> None:
    """List a media's shots, finding them if need be."""
    found = call(ListShots(media))

    def print_shots() -> None:
        facts = call(Probe(media))
        label = TimecodeClock.starting_at(facts.start_timecode, facts.media_fps).timecode_at
        rows = ([label(s.source_in), label(s.source_out), f"{s.source_in}-{s.source_out}", s.transition] for s in found)
        print_table(["In", "Out", "Frames", "Transition"], rows)

    show(found, print_shots)


@command("frame")
@click.argument("media", type=MEDIA)
@click.argument("frame", type=int)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="A .jpg, .png or .tif file.")
@overwrite_option
def frame(media: str, frame: int, output: str, overwrite: bool) -> None:
    """Save one source frame as a player shows it."""
    file = Path(output)
    if (image_format := _IMAGE_FORMATS.get(file.suffix.lower())) is None:
        raise InvalidRequest(f"{file} is not a kind of image that can be written. End it in .jpg, .png or .tif.")
    if _is_the_footage(file, media):
        raise InvalidRequest(f"{file} is the footage itself. Choose another name.")
    check_output(home := Home.current(), file, overwrite=overwrite)
    write_output(home, file, call(GetFrame(media, frame, image_format=image_format)).data, overwrite=overwrite)
    if off_by := call(Probe(media)).within_frames:
        warn(f"{media} {caveat(off_by)}")
    show({"file": output, "frame": frame}, lambda: say(f"Saved frame {frame} as {output}."))


@command("ask")
@click.argument("media", type=MEDIA)
@click.argument("frame", type=int)
@click.argument("prompt", type=TEXT, default=DEFAULT_PROMPT)
def ask(media: str, frame: int, prompt: str) -> None:
    """Ask the vision-language model about one frame."""
    described = call(Ask(media, frame, prompt))
    if off_by := described.result.within_frames:
        warn(f"{media} {caveat(off_by)}")
    show(described, lambda: say(described.result.description))


def _is_the_footage(file: Path, media: str) -> bool:
    """`media` may be a name or an id, so the daemon says where it lies."""
    for source in (media, call(Probe(media)).path) if os.path.exists(file) else ():
        with suppress(OSError):
            if file.samefile(source):
                return True
    return False
