"""The objects pass: what it finds in boxed photos, how well it counts people, and its cost beside the picture pass.

Name the parts to run, or none for all: boxes, people, cost.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from operator import itemgetter
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks import SHARED_MEDIA, read_labels, report
from tests.recipes import analysis_task, usual_model
from video_harness.core.detections import Box, Detection
from video_harness.media.decoder import Decoder
from video_harness.passes.objects.people import count_people
from video_harness.workers.analysis import analyse
from video_harness.workers.toolkit import Toolkit

PHOTO_LABELS = Path(__file__).parent / "labels" / "pictures.jsonl"
LEAST_SHARE = 0.01
SAME_BOX_OVERLAP = 0.5
SURE_SCORE = 0.85
CROWD = 10
"""The labels count no higher."""
MOST_MB_AN_HOUR = 30
toolkit = Toolkit()


def detections_in(file: str) -> list[Detection]:
    return toolkit.models.get(usual_model("objects")).detect(Image.open(SHARED_MEDIA / file))


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def labelled_objects(label: dict[str, Any]) -> list[Detection]:
    sides_px = Image.open(SHARED_MEDIA / label["file"]).size * 2
    return [
        Detection(each["name"], 1, Box(*(px / side for px, side in zip(each["box"], sides_px, strict=True))))
        for each in label["objects"]
    ]


def boxes() -> None:
    """Each labelled object may be claimed by one detection, the surest first."""
    found, right, named = list[bool](), list[bool](), list[bool]()
    for label in read_labels("scenes.jsonl"):
        sure = [each for each in detections_in(label["file"]) if each.score >= SURE_SCORE]
        unclaimed = labelled_objects(label)
        large = [each for each in unclaimed if each.box.area > LEAST_SHARE]
        for seen in sure:
            alike = [(each.box.overlap(seen.box), each) for each in unclaimed if each.kind == seen.kind]
            overlap, closest = max(alike, key=itemgetter(0), default=(0, seen))
            if is_right := overlap >= SAME_BOX_OVERLAP:
                unclaimed.remove(closest)
            right += [is_right] * (seen.box.area > LEAST_SHARE)
        found += [each not in unclaimed for each in large]
        named += [any(seen.kind == kind for seen in sure) for kind in {each.kind for each in large}]
    report("Objects over 1% of the frame that get a box", share(found))
    report("Boxes of that size that are right", share(right))
    report("Their kinds that are found, photo by photo", share(named))


def people() -> None:
    labels = [json.loads(line) for line in PHOTO_LABELS.read_text(encoding="utf-8").splitlines()]
    pairs = [
        (label["people"], count_people(detections_in(label["file"])))
        for label in labels
        if label["file"].startswith("photos/") and label["people"] is not None
    ]
    report("Counted exactly, short of a crowd", share([true == counted for true, counted in pairs if true < CROWD]))
    report("people:>3: crowds found", share([(counted or 0) > 3 for true, counted in pairs if true == CROWD]))
    for number in range(3):
        report(f"people:{number}: found", share([counted == number for true, counted in pairs if true == number]))
        report(f"people:{number}: right", share([true == number for true, counted in pairs if counted == number]))
    report("people:>0: found", share([bool(counted) for true, counted in pairs if true]))
    report("people:>0: right", share([true > 0 for true, counted in pairs if counted]))


def cost() -> None:
    """In processor seconds, with both models loaded. The passes take turns, so a busy machine slows them alike."""
    spent_s, footage_s = Counter[str](), 0.0
    for name in ("picture", "objects"):
        toolkit.models.get(usual_model(name))
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted((SHARED_MEDIA / "footage").iterdir()):
            with Decoder(path) as decoder:
                footage_s += decoder.facts.seconds_at(decoder.facts.frames)
            for name in ("picture", "objects"):
                began_s = time.process_time()
                analyse(analysis_task(path, Path(folder), name), toolkit)
                spent_s[name] += time.process_time() - began_s
        mb_an_hour = sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6 / (footage_s / 3600)
    ratio = spent_s["objects"] / spent_s["picture"]
    report("Picture pass, objects pass", f"{spent_s['picture']:.0f} s, {spent_s['objects']:.0f} s")
    report("Objects pass over picture pass", f"{ratio:.2f}", "at most 1", ratio <= 1)
    report("Sidecars, MB an hour", f"{mb_an_hour:.1f}", f"under {MOST_MB_AN_HOUR}", mb_an_hour < MOST_MB_AN_HOUR)


if __name__ == "__main__":
    for part in (boxes, people, cost):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
