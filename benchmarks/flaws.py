"""Flaws: those that are put into real photos and footage, what only looks like one, and false alarms on clean footage.

Give `tuning` for the half on which the limits were chosen. Name the parts to run, or none for all: photos, takes,
footage, cost.
"""

import random
import sys
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks import SHARED_MEDIA, WORK_FOLDER, report
from benchmarks.edits.takes import PARTS
from tests import flawed
from tests.clips import write_clip
from tests.flawed import FPS
from tests.recipes import analysis_task
from video_harness.core.quality import FLAWS, Flaw
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.sweep import glimpses_of
from video_harness.passes.camera.flaws.looks import LOOK_PX, look_at, look_of
from video_harness.passes.camera.flaws.picture import flaw_of
from video_harness.passes.camera.inspecting import Stretch, seen_in
from video_harness.passes.camera.watching import findings_in
from video_harness.passes.indexing import indexer
from video_harness.store.catalog import Catalog
from video_harness.store.clip import LabelledRange
from video_harness.workers.analysis import analyse
from video_harness.workers.toolkit import Toolkit

PART = "tuning" if "tuning" in sys.argv else "held-out"
TAKE_PX, TAKE_FRAMES, SPOILT = (640, 360), 6 * FPS, FrameRange(2 * FPS, 4 * FPS)
FUMBLE_FRAMES = 38
Pixels = Any

PHOTO_CHANGES: dict[str, tuple[Flaw | None, Callable[[Pixels], Pixels]]] = {
    "as it is": (None, lambda rgb: rgb),
    "in shallow focus": (None, flawed.in_shallow_focus),
    "at night, with one light": (None, flawed.at_night),
    "in log": (None, flawed.in_log),
    "in fog": (None, flawed.in_fog),
    "before a white backdrop": (None, flawed.on_white),
    "at 240 px": (None, lambda rgb: cv2.resize(rgb, None, fx=0.375, fy=0.375, interpolation=cv2.INTER_AREA)),
    "blurred over 12 px of 1920": ("soft", lambda rgb: flawed.defocused(rgb, 6 / 1920)),
    "blurred over 24 px of 1920": ("soft", lambda rgb: flawed.defocused(rgb, 12 / 1920)),
    "blurred over 60 px of 1920": ("soft", lambda rgb: flawed.defocused(rgb, 30 / 1920)),
    "in log, blurred over 24 px": ("soft", lambda rgb: flawed.in_log(flawed.defocused(rgb, 12 / 1920))),
    "3 stops under": ("dark", lambda rgb: flawed.exposed(rgb, -3)),
    "5 stops under": ("dark", lambda rgb: flawed.exposed(rgb, -5)),
    "3 stops over": ("blown", lambda rgb: flawed.exposed(rgb, 3)),
    "4 stops over": ("blown", lambda rgb: flawed.exposed(rgb, 4)),
}


class Trial(NamedTuple):
    """A take of six seconds."""

    flaw: Flaw | None = None
    span: FrameRange = SPOILT
    path: Callable[[int], Pixels] = lambda seed: np.zeros((TAKE_FRAMES, 3))
    change: Callable[[Pixels, int], Pixels] = lambda rgb, frame: rgb


def _while_spoilt(change: Callable[[Pixels], Pixels]) -> Callable[[Pixels, int], Pixels]:
    return lambda rgb, frame: change(rgb) if frame in SPOILT else rgb


def _shake(size: float) -> Callable[[int], Pixels]:
    is_spoilt = np.array([frame in SPOILT for frame in range(TAKE_FRAMES)])[:, None]
    return lambda seed: flawed.tremor(TAKE_FRAMES, size, (1.5, 7), seed) * is_spoilt


def _pan(speed: float, frames: int) -> Callable[[int], Pixels]:
    return lambda seed: np.outer(np.minimum(np.arange(TAKE_FRAMES), frames) * speed / FPS, (1, 0, 0))


TRIALS = {
    "shaken by 0.5% of the width": Trial("shaky", path=_shake(0.005)),
    "shaken by 1.2%": Trial("shaky", path=_shake(0.012)),
    "fumbled at the head": Trial(
        "fumble", FrameRange(0, FUMBLE_FRAMES), lambda seed: flawed.lurch(TAKE_FRAMES, FUMBLE_FRAMES, seed)
    ),
    "fumbled at the tail": Trial(
        "fumble",
        FrameRange(TAKE_FRAMES - FUMBLE_FRAMES, TAKE_FRAMES),
        lambda seed: flawed.lurch(TAKE_FRAMES, FUMBLE_FRAMES, seed)[::-1],
    ),
    "loses focus": Trial("soft", change=_while_spoilt(lambda rgb: flawed.defocused(rgb, 12 / 1920))),
    "4 stops under": Trial("dark", change=_while_spoilt(lambda rgb: flawed.exposed(rgb, -4))),
    "4 stops over": Trial("blown", change=_while_spoilt(lambda rgb: flawed.exposed(rgb, 4))),
    "in a steady hand": Trial(path=lambda seed: flawed.tremor(TAKE_FRAMES, 0.003, (0.3, 2), seed)),
    "opens on a fast, blurred pan": Trial(
        path=_pan(0.8, 2 * FPS), change=lambda rgb, frame: cv2.blur(rgb, (10, 1)) if frame < 2 * FPS else rgb
    ),
    "fades in over 3 s": Trial(change=lambda rgb, frame: cv2.convertScaleAbs(rgb, alpha=min(1, frame / (3 * FPS)))),
}


def in_part(paths: Iterable[Path]) -> list[Path]:
    return [path for path in sorted(paths) if zlib.crc32(path.name.encode()) % 2 == (PART == "tuning")]


def pixels_of(photo: Path) -> Pixels:
    image = Image.open(photo).convert("RGB")
    image.thumbnail((LOOK_PX, LOOK_PX))
    return np.asarray(image)


def photos() -> None:
    originals = [pixels_of(path) for path in in_part((SHARED_MEDIA / "photos").iterdir())]
    for name, (flaw, change) in PHOTO_CHANGES.items():
        found = Counter(flaw_of(look_of(0, flawed.with_grain(change(rgb), 1))) for rgb in originals)
        report(f"Photo {name}: {flaw or 'usable'}", f"{found[flaw]} of {len(originals)}")
    things = [flaw_of(look_of(0, pixels_of(path))) for path in in_part((SHARED_MEDIA / "things").iterdir())]
    report("Photos of things, many on white: usable", f"{things.count(None)} of {len(things)}")


def generated_take(source: str, first: int, frames: int, name: str) -> Path:
    path = WORK_FOLDER / "flaws" / f"{Path(source).stem} {name}.mp4"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        trial, seed = TRIALS[name], random.Random(path.name).getrandbits(32)
        with Decoder(SHARED_MEDIA / source) as decoder:
            pictures = decoder.pictures(FrameRange(first, first + frames).clamped_to(decoder.facts.whole))
            images = [np.asarray(each.displayed(960)) for each in islice(pictures, TAKE_FRAMES)]
        there_and_back = (images + images[::-1]) * TAKE_FRAMES
        seen = (
            flawed.seen_from(rgb, at, TAKE_PX, 1.1) for rgb, at in zip(there_and_back, trial.path(seed), strict=False)
        )
        write_clip(path, (trial.change(rgb, frame) for frame, rgb in enumerate(seen)), fps=FPS, gop=FPS)
    return path


def flaws_in(path: Path, shots: Iterable[FrameRange] = ()) -> list[LabelledRange]:
    with Decoder(path) as decoder:
        stretches = [Stretch(shot, shot, decoder.facts) for shot in shots or [decoder.facts.whole]]
        glimpses = list(glimpses_of(decoder, partial(seen_in, decoder.facts)))
    return [each for stretch in stretches for each in findings_in(stretch, glimpses) if each.label in FLAWS]


def takes() -> None:
    sources, timely = [scene[0] for scene in PARTS[PART][:4]], list[bool]()
    for name, trial in TRIALS.items():
        right = 0
        for source in sources:
            found = flaws_in(generated_take(*source, name))
            own = [each.span for each in found if each.label == trial.flaw and each.span.overlaps(trial.span)]
            right += bool(own) if trial.flaw else not found
            if own:
                errors = own[0].source_in - trial.span.source_in, own[-1].source_out - trial.span.source_out
                timely += [abs(frames) <= FPS / 2 for frames in errors]
        report(f"Take {name}: {trial.flaw or 'usable'}", f"{right} of {len(sources)}")
    report("Their edges within half a second", f"{sum(timely)} of {len(timely)}")


def shots_of(path: Path) -> Iterator[FrameRange]:
    with tempfile.TemporaryDirectory() as name:
        task = analysis_task(path, folder := Path(name), "shots")
        analyse(task, Toolkit())
        catalog = Catalog(folder, folder, indexer())
        catalog.refresh(task.media_id)
        clip = catalog.clip(task.media_id)
        catalog.close()
    assert clip
    return filter(lambda span: span.frames > 0, (clip.shots_around(shot.span) for shot in clip.shots))


def footage() -> None:
    """It was all published as it is, so any flaw counts as a false alarm. Each is listed, to be looked at."""
    frames, flagged_s, total_s = Counter[str](), 0.0, 0.0
    paths = in_part(path for folder in ("footage", "edited", "people") for path in (SHARED_MEDIA / folder).iterdir())
    for path in paths:
        with Decoder(path) as decoder:
            facts = decoder.facts
        total_s += facts.seconds_at(facts.frames)
        for each in flaws_in(path, shots_of(path)):
            frames[path.name] += each.span.frames
            flagged_s += facts.seconds_at(each.span.frames)
            report(f"  {path.name}", f"{each.label} {each.span.source_in}-{each.span.source_out}")
    report("Real clips with no flaw", f"{len(paths) - len(frames)} of {len(paths)}")
    report("Real footage that is flagged", f"{flagged_s:.0f} s of {total_s:.0f} s")


def cost() -> None:
    rgb = cv2.resize(pixels_of(next((SHARED_MEDIA / "photos").iterdir())), (1920, 1080))
    with Decoder(write_clip(WORK_FOLDER / "flaws-1080p.mp4", [rgb] * 2)) as decoder:
        picture, began_s = decoder.picture_at(0), time.process_time()
        for _ in range(100):
            look_at(picture)
    report("Processor time for one look at 1080p", f"{10 * (time.process_time() - began_s):.1f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(0)
    parts = (photos, takes, footage, cost)
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part()
