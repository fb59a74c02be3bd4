"""How well the camera pass names moves, and how fast it is.

Its arguments choose among `generated`, `real` and `speed`. With `tuning` among them it measures that part, and lists
its mistakes.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks import SHARED_MEDIA, report, workloads
from tests.camera_moves import FPS, filmed, path_of
from tests.clips import write_clip
from video_harness.core.moves import MOVE_NAMES
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.sweep import glimpses_of
from video_harness.passes.camera.inspecting import Stretch, seen_in
from video_harness.passes.camera.watching import findings_in
from video_harness.store.clip import LabelledRange

_CODECS = {"H.264": ("libx264", ".mp4"), "HEVC": ("libx265", ".mp4"), "ProRes": ("prores", ".mov")}
_TAKES_EACH = 2
_SPEEDS = {"whip": (2, 4), "handheld": (0.002, 0.008), "tracking": (0.08, 0.3), "tilt": (0.02, 0.2), "pan": (0.02, 0.4)}
_ZOOM_SPEEDS = (0.02, 0.2)
_FOUND_SHARE, _STRAY_SHARE = 1 / 3, 1 / 4
"""A real shot is right if its move covers the first share of it, and no move that is ruled out covers the second."""


class Take(NamedTuple):
    path: Path
    codec: str
    move: str
    span: FrameRange
    """The camera is locked off before and after it."""


def moves_found(path: Path, span: FrameRange | None = None) -> list[LabelledRange]:
    with Decoder(path) as decoder:
        span = span or FrameRange(0, decoder.facts.frames)
        glimpses = glimpses_of(decoder, partial(seen_in, decoder.facts), span.source_in)
        within = takewhile(lambda glimpse: glimpse.span.source_in < span.source_out, glimpses)
        return [each for each in findings_in(Stretch(span, span, decoder.facts), within) if each.label in MOVE_NAMES]


def takes_of(part: str) -> Iterator[Take]:
    """The two parts share no photo."""
    photos = sorted((SHARED_MEDIA / "photos").glob("*.jpg"))[part == "tuning" :: 2]
    kinds = [(move, codec) for _ in range(_TAKES_EACH) for move in MOVE_NAMES for codec in _CODECS]
    for number, (move, codec) in enumerate(kinds):
        yield _take(f"{part}-{number}", move, codec, photos, seed=number + 1000 * (part == "tuning"))


def _take(name: str, move: str, codec: str, photos: list[Path], seed: int) -> Take:
    random = np.random.default_rng(seed)
    speed = np.exp(random.uniform(*np.log(_SPEEDS.get(move.split("-")[0], _ZOOM_SPEEDS))))
    before, during = random.integers(25, 40), random.integers(10, 18) if move == "whip" else random.integers(60, 85)
    path = path_of(("static", before / FPS, 0), (move, during / FPS, speed), ("static", 1.2, 0), seed=seed)
    chosen = random.choice(len(photos), 1 + random.integers(1, 3), replace=False)
    encoder, suffix = _CODECS[codec]

    def write(file: Path) -> None:
        scene, *cast = (np.asarray(Image.open(photos[each]).convert("RGB")) for each in chosen)
        images = filmed(scene, path, size=(480, 270), cast=cast, noise=random.uniform(2, 8), seed=seed)
        write_clip(file, images, fps=FPS, codec=encoder, gop=FPS)

    span = FrameRange(0, len(path)) if move == "static" else FrameRange(int(before), int(before + during))
    return Take(workloads.cached(f"move-{name}{suffix}", write), codec, move, span)


def measure_generated(part: str) -> None:
    """A take is right if its move covers half of its range, and nothing else but `static` is claimed."""
    right, takes, edges_s, moved_when_locked = Counter[str](), Counter[str](), [], 0
    for take in takes_of(part):
        found = moves_found(take.path)
        own = [each.span for each in found if each.label == take.move]
        implied = {take.move, "static", *["pan-right"] * (take.move in ("whip", "tracking"))}
        has_others = any(each.label not in implied for each in found)
        is_right = not has_others and 2 * sum(each.clamped_to(take.span).frames for each in own) >= take.span.frames
        takes.update(("all", take.codec, take.move))
        right.update(("all", take.codec, take.move) * is_right)
        moved_when_locked += take.move == "static" and has_others
        if own and take.move != "static":
            ends = (own[0].source_in - take.span.source_in, own[-1].source_out - take.span.source_out)
            edges_s += [abs(end) / FPS for end in ends]
        if part == "tuning" and not is_right:
            print(f"  {take.path.name}: {take.move} {take.span.source_in}-{take.span.source_out}, but {_listed(found)}")
    met = right["all"] >= 0.92 * takes["all"]
    report(f"Generated takes right, {part} part", f"{right['all']}/{takes['all']}", "92%", met)
    for name in (*_CODECS, *MOVE_NAMES):
        report(f"  {name}", f"{right[name]}/{takes[name]}")
    locked = f"{moved_when_locked}/{takes['static']}"
    report("Locked-off takes with walkers that were given a move", locked, "0", not moved_when_locked)
    close = sum(each <= 0.5 for each in edges_s)
    value = f"{close}/{len(edges_s)}, median {np.median(edges_s):.2f} s"
    report("Edges within half a second", value, "all", close == len(edges_s))


def measure_real(part: str) -> None:
    rows = map(json.loads, (Path(__file__).parent / "labels" / "moves.jsonl").read_text().splitlines())
    counts = Counter[str]()
    for row in (row for row in rows if row["part"] == part):
        span, covered = FrameRange(row["source_in"], row["source_out"]), Counter[str]()
        for each in (found := moves_found(SHARED_MEDIA / row["file"], span)):
            covered[each.label] += each.span.frames
        strays = covered.keys() - {row["move"], *row["may"]}
        is_wrong = any(covered[each] >= _STRAY_SHARE * span.frames for each in strays)
        is_right = not is_wrong and covered[row["move"]] >= _FOUND_SHARE * span.frames
        is_locked = row["move"] == "static"
        counts.update(shots=1, right=is_right, wrong=is_wrong, locked=is_locked, moved=is_locked and bool(strays))
        if part == "tuning" and (not is_right or (is_locked and strays)):
            print(f"  {row['file']} {span.source_in}-{span.source_out}: {row['move']}, but {_listed(found)}")
    met = counts["right"] >= 0.85 * counts["shots"]
    report(f"Real shots right, {part} part", "{right}/{shots}".format_map(counts), "85%", met)
    report("  Given a wrong move, and not merely none", counts["wrong"])
    report(
        "Real locked-off shots that were given a move", "{moved}/{locked}".format_map(counts), "0", not counts["moved"]
    )


def _listed(found: list[LabelledRange]) -> str:
    return ", ".join(f"{each.label} {each.span.source_in}-{each.span.source_out}" for each in found) or "nothing"


def measure_speed() -> None:
    """Flaws are included, since they share the decode."""
    for source in ("sam2_01_dog", "udacity_solidWhiteRight"):
        path = workloads.take(source, "h264", 60)
        seconds = workloads.frames_of(path) / workloads.FPS
        began, used = time.perf_counter(), time.process_time()
        moves_found(path)
        times, of_one_core = seconds / (time.perf_counter() - began), seconds / (time.process_time() - used)
        value = f"{times:.1f} ({of_one_core:.1f} a core)"
        report(f"Times real time, 1080p H.264, {source}", value, "15", times >= 15)


def main(*arguments: str) -> None:
    part = "tuning" if "tuning" in arguments else "held-out"
    wanted = set(arguments) - {part} or {"generated", "real", "speed"}
    if "generated" in wanted:
        measure_generated(part)
    if "real" in wanted:
        measure_real(part)
    if "speed" in wanted:
        measure_speed()


if __name__ == "__main__":
    main(*sys.argv[1:])
