from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage import data

from tests import flawed
from tests.clips import write_clip
from tests.flawed import FPS
from tests.search.library import ScoredLibrary, write_runs
from tests.search.test_readings import read
from video_harness.core.timebase import FrameRange
from video_harness.passes.camera import CameraWork
from video_harness.protocol.jobs import Index
from video_harness.protocol.searching import Search
from video_harness.search.hits import shown_and_hidden
from video_harness.search.matches import Match
from video_harness.search.quality import usable_everywhere
from video_harness.search.scoring import score_of
from video_harness.search.syntax import parse_query
from video_harness.search.usable_first import UsableFirst
from video_harness.search.verdicts import Verdicts


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a harbour, in focus", "a harbour, -quality:soft"),
        ("a dog that is not in focus", "a dog, quality:soft"),
        ("out of focus", "quality:soft"),
        ("usable takes of a dog", "a dog, quality:usable"),
        ("a steady shot of a boat", "a boat, -quality:shaky, -quality:fumble"),
        ("a boat, not shaky", "a boat, -quality:shaky"),
        ("overexposed", "quality:blown"),
        ("quality:out-of-focus", "quality:soft"),
        ("static wide shot", "move:static, shot:wide"),
        ("close-up of a woman", "a woman, shot:close-up"),
        ("a chef in close-up", "a chef, shot:close-up"),
        ("a shaky medium shot of two men talking", "two men talking, quality:shaky, shot:medium"),
        ("size:ECU", "shot:close-up"),
    ],
)
def test_plain_words_are_read_as_filters(typed, expected):
    assert read(typed).split(" | ")[0] == expected


@pytest.mark.parametrize(
    "typed",
    [
        *("steady rain", "a shaky bridge", "a sharp knife", "a dark room", "a soft toy", "candles being blown out"),
        *("a woman with an out of focus background", "people in focus groups", "close-up of a flower"),
        *("wide shot of a harbour", "close-up of a woman's hands", "a flower in close-up"),
    ],
)
def test_words_that_describe_the_picture_stay_words(typed):
    assert read(typed) == typed


@pytest.fixture
def library(tmp_path):
    """Clips of 100 frames."""
    library = ScoredLibrary(tmp_path)
    flaws = {"clean": [], "soft": [("soft", 0, 100)], "fumbled": [("fumble", 0, 4)], "unseen": None}
    for name, found in (flaws | {"mixed": [("shaky", 10, 40), ("dark", 30, 60)]}).items():
        library.add(name, [0.2] * 10)
        if found is not None:
            records = [CameraWork(run=1, label=label, source_in=start, source_out=end) for label, start, end in found]
            write_runs(tmp_path, name, library.catalog.clip(name).facts, {"camera": records})
            library.catalog.refresh(name)
    return library


def match_in(library, name, confidence, matched="picture"):
    return Match(score_of(confidence), library.catalog.clip(name), FrameRange(0, 100), 50, (matched,))


def test_what_is_usable_is_known_only_where_the_pass_has_looked(library):
    usable = usable_everywhere(library.catalog, {"mixed", "soft", "unseen"})
    within = [(name, span.clamped_to(FrameRange(5, 90))) for name, span in usable]
    assert [each for each in within if each[1].frames] == [("mixed", FrameRange(5, 10)), ("mixed", FrameRange(60, 90))]


@pytest.mark.parametrize(
    ("found", "typed", "first"),
    [
        ([("soft", 0.97), ("clean", 0.94)], "a dog", "clean"),
        ([("soft", 0.97), ("clean", 0.8)], "a dog", "soft"),
        ([("soft", 0.51), ("clean", 0.49)], "a dog", "soft"),
        ([("soft", 0.98, "speech"), ("clean", 0.97)], "a dog", "soft"),
        ([("fumbled", 0.9), ("clean", 0.9)], "a dog", "fumbled"),
        ([("soft", 0.99, "filter"), ("clean", 0.99, "filter")], "folder:day1", "soft"),
        ([("soft", 0.99, "filter"), ("clean", 0.99, "filter")], "move:pan", "clean"),
    ],
)
def test_a_flaw_decides_only_between_equals(library, found, typed, first):
    matches = [match_in(library, *each) for each in found]
    ranked = UsableFirst(library.catalog, Verdicts()).reordered(matches, [parse_query(typed)])
    assert (ranked[0].clip.media_id, len(ranked)) == (first, 2)


@pytest.mark.parametrize(("confidence", "leader"), [(0.7, "clean"), (0.4, "soft")])
def test_the_usable_retake_leads_unless_it_is_a_near_miss(library, confidence, leader):
    takes = [match_in(library, "soft", 0.95), match_in(library, "clean", confidence)]
    unfitness = UsableFirst(library.catalog, Verdicts()).unfitness
    (group,), _ = shown_and_hidden(takes, lambda match: False, 5, lambda *pair: True, unfitness)
    assert group[0].clip.media_id == leader


@pytest.fixture(scope="module")
def card(new_harness, tmp_path_factory):
    """Three takes of a coffee, a dark still of a rocket, and an astronaut that the camera pass has not seen."""
    harness, folder, coffee = new_harness(), tmp_path_factory.mktemp("card"), data.coffee()
    still, lurch = np.zeros((FPS, 3)), flawed.lurch(4 * FPS, FPS)
    takes = {"C0001": (flawed.defocused(coffee, 0.014), still), "C0002": (coffee, still), "C0003": (coffee, lurch)}
    for name, (rgb, path) in takes.items():
        write_clip(folder / f"{name}.mp4", (flawed.seen_from(rgb, at, (320, 214), 1) for at in path), fps=FPS)
    Image.fromarray(flawed.exposed(data.rocket(), -5)).save(folder / "DSC0004.jpg")
    harness.client.wait_for(harness.call(Index((str(folder),), passes=("objects", "camera"))).job_id)
    Image.fromarray(data.astronaut()).save(folder / "DSC0005.jpg")
    harness.client.wait_for(harness.call(Index((str(folder),), passes=("picture",))).job_id)
    return harness


def hits_of(card, typed):
    return card.call(Search(typed, top_k=9, group=False)).hits


def names(hits):
    return [Path(hit.path).stem for hit in hits]


@pytest.mark.slow
def test_flaws_are_found_filtered_and_never_hidden(card):
    assert names(hits_of(card, "out of focus")) == ["C0001"]
    assert names(hits_of(card, "quality:dark")) == ["DSC0004"]
    assert names(usable := hits_of(card, "quality:usable")) == ["C0002", "C0003"]
    assert (abs(usable[1].source_in - FPS) <= FPS / 2, usable[1].flaws) == (True, ())
    *_, last = hits_of(card, "coffee")
    assert (names([last]), [each.flaw for each in last.flaws]) == (["C0001"], ["soft"])
    assert [(hit.flaws, hit.moves) for hit in hits_of(card, "an astronaut")] == [(None, None)]


@pytest.mark.slow
def test_the_command_says_what_is_wrong_and_what_it_could_not_judge(card):
    listed = card.run("search", "--no-group", "--", "-shot:wide -quality:blown")
    rows = {line.split(".")[0].strip(): line for line in listed.stdout.splitlines()}
    assert "close-up, static" in rows["C0001"]
    assert "soft" in rows["C0001"]
    assert "fumble 0-" in rows["C0003"]
    assert "1 shot shows nothing that tells a size" in listed.stderr
    assert "Camera work not searched in 1 clip" in listed.stderr
