import shutil
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import opentimelineio as otio
import PIL.Image
import pytest

from tests.clips import write_clip
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from video_harness.core.serial import from_plain
from video_harness.protocol.matching import ExportMatch, MatchEdit, MatchedShot, SendMatch

pytestmark = pytest.mark.slow
SIZE = (256, 144)


@cache
def backdrop(scene):
    chance = np.random.default_rng(scene)
    image = np.full((180, 400, 3), chance.integers(40, 200, 3), np.uint8)
    for x, y, side, *colour in chance.integers(0, [400, 180, 24, 255, 255, 255], (260, 6)).tolist():
        cv2.rectangle(image, (x, y), (x + side + 4, y + 28 - side), colour, cv2.FILLED)
    return image


def filmed(scene, take, frame, pan_px=0):
    """Two balls wander over a set, on other paths in each take."""
    image = backdrop(scene)[:144, pan_px * frame :][:, :256].copy()
    for colour, phases in zip((250, 5), np.random.default_rng(take).uniform(0, 6, (2, 2)), strict=True):
        x, y = np.sin(phases + frame * np.array([0.09, 0.13]) + take * np.sin(frame / 23))
        cv2.circle(image, (round(128 + 70 * x), round(66 + 34 * y)), 14, [colour] * 3, cv2.FILLED, cv2.LINE_AA)
    return image


def finished(image):
    graded = (20 + 200 * (image[12:132, 30:243] / 255) ** [0.7, 0.8, 1.1]).astype(np.uint8)
    return cv2.putText(cv2.resize(graded, SIZE), "Day one", (20, 130), cv2.FONT_HERSHEY_SIMPLEX, 0.8, [255] * 3, 2)


def letterboxed(image):
    return cv2.copyMakeBorder(image[18:126], 18, 18, 0, 0, cv2.BORDER_CONSTANT)


@pytest.fixture(scope="module")
def shoot(tmp_path_factory, new_harness):
    card = tmp_path_factory.mktemp("card")
    write_clip(card / "C0001.MOV", (filmed(1, 1, n) for n in range(75)), fps=30, timecode="10:00:00:00")
    write_clip(card / "C0002.MOV", (filmed(1, 2, n) for n in range(60)), fps=25, with_sound=True)
    write_clip(card / "C0003.MOV", (filmed(2, 3, n, pan_px=2) for n in range(60)), fps=25)
    PIL.Image.fromarray(backdrop(3)).save(card / "DSC0004.JPG", quality=92)
    shots = [
        [finished(filmed(1, 1, 17 + n * 6 // 5)) for n in range(25)],
        [letterboxed(filmed(2, 3, 21 + n, pan_px=2)[:, ::-1]) for n in range(25)],
        [finished(filmed(1, 4, n)) for n in range(25)],
        [backdrop(3)[20:164, 40 + n :][:, :256] for n in range(25)],
        [filmed(1, 2, 5 + 2 * n) for n in range(25)],
        [filmed(2, 3, 10, pan_px=2)] * 25,
        [filmed(1, 1, 120 + n) for n in range(25)],
        [np.zeros((144, 256, 3), np.uint8)] * 25,
    ]
    edit = write_clip(card / "Final.mp4", (image for shot in shots for image in shot), fps=25, options={"crf": "27"})
    harness, file = new_harness(), tmp_path_factory.mktemp("out") / "Final.otio"
    found = from_plain(harness.json("match", edit, card, "-o", file), tuple[MatchedShot, ...])
    return SimpleNamespace(harness=harness, card=card, edit=edit, file=file, shots=found)


def source_of(shot):
    return shot.status, shot.path and Path(shot.path).name, shot.source_in, shot.source_out


def test_the_shots_tile_the_edit(shoot):
    assert [(shot.record_in, shot.record_out) for shot in shoot.shots] == [(at, at + 25) for at in range(0, 200, 25)]


def test_a_shot_is_placed_on_its_exact_frames_through_all_that_was_done_to_it(shoot):
    graded, mirrored, _, photo, *_ = shoot.shots
    assert (source_of(graded), graded.timecode_in) == (("placed", "C0001.MOV", 17, 46), "10:00:00:17")
    assert (source_of(mirrored), mirrored.note) == (("placed", "C0003.MOV", 21, 46), "It is mirrored.")
    assert source_of(photo) == ("placed", "DSC0004.JPG", 0, 1)


def test_another_take_another_stretch_and_black_are_not_placed(shoot):
    assert [source_of(shoot.shots[place]) for place in (2, 6, 7)] == [("not_placed", None, None, None)] * 3
    assert shoot.shots[7].note == "It is blank."


def test_a_change_of_speed_and_a_freeze_frame_are_ambiguous(shoot):
    fast, frozen = shoot.shots[4:6]
    assert (source_of(fast), fast.speed) == (("ambiguous", "C0002.MOV", 5, 54), pytest.approx(2, abs=0.02))
    assert source_of(frozen) == ("ambiguous", None, None, None)
    assert [Path(each.path).name for each in frozen.candidates] == ["C0003.MOV"]


def test_the_timeline_has_gaps_where_nothing_was_placed(shoot):
    exported = shoot.harness.call(ExportMatch("Final", "25/1", shoot.shots))
    assert exported.text == shoot.file.read_text()
    timeline = otio.adapters.read_from_file(str(shoot.file))
    clips = list(timeline.video_tracks()[0].find_clips())
    assert [(clip.name, round(clip.range_in_parent().start_time.value_rescaled_to(25))) for clip in clips] == [
        ("C0001.MOV", 0),
        ("C0003.MOV", 25),
        ("DSC0004.JPG", 75),
        ("C0002.MOV", 100),
    ]
    assert clips[1].source_range.start_time.value == 21


def test_the_timeline_is_built_in_resolve(shoot):
    with running_host("python", double := ResolveDouble(timeline_fps=25), shoot.harness.home):
        assert shoot.harness.call(SendMatch("Final", "25/1", shoot.shots)).status == "placed"
    items = double.timeline("Final").items()
    assert [item.start - items[0].start for item in items] == [0, 25, 75, 100]


def test_the_edit_is_not_searched_and_its_sources_count_as_used(shoot):
    harness = shoot.harness
    assert len(list((harness.home / "describe").glob("*.jsonl"))) == 4
    assert harness.json("used", "show", "C0001.MOV") == [
        {"source_in": 17, "source_out": 46, "kind": "file", "name": "Final.mp4"}
    ]
    shoot.edit.touch()
    assert [source["problem"] for source in harness.json("used")["sources"]] == [None]


def test_a_jump_cut_is_found_and_an_original_is_preferred_to_its_copies(shoot, new_harness, tmp_path):
    shutil.copy(shoot.card / "C0002.MOV", tmp_path)
    write_clip(tmp_path / "small.mp4", (cv2.resize(filmed(1, 2, n), (224, 126)) for n in range(60)), fps=25)
    edit = write_clip(tmp_path / "Teaser.mp4", (filmed(1, 2, n) for n in [*range(3, 23), *range(26, 50)]), fps=25)
    harness = new_harness()
    harness.run("index", edit, "--passes", "picture")
    shots = harness.call(MatchEdit(str(edit), (str(tmp_path),), count_as_used=False)).shots
    assert [*map(source_of, shots)] == [("ambiguous", "C0002.MOV", 3, 23), ("ambiguous", "C0002.MOV", 26, 50)]
    assert [[Path(each.path).name for each in shot.candidates] for shot in shots] == [["small.mp4"]] * 2
    assert harness.json("used")["sources"] == []


def test_a_shot_whose_faint_motion_was_lost_is_ambiguous_and_not_absent(new_harness, tmp_path):
    grain = np.random.default_rng(0).normal(0, 9, (30, 72, 128, 1)).repeat(2, axis=1).repeat(2, axis=2)
    write_clip(
        tmp_path / "C0005.MOV", ((filmed(5, 1, 0) + each).clip(0, 255).astype(np.uint8) for each in grain), fps=25
    )
    edit = write_clip(tmp_path / "Denoised.mp4", [filmed(5, 1, 0)] * 20, fps=25)
    harness = new_harness()
    harness.run("index", tmp_path / "C0005.MOV", "--passes", "picture")
    (shot,) = harness.call(MatchEdit(str(edit), count_as_used=False)).shots
    assert (shot.status, Path(shot.candidates[0].path).name) == ("ambiguous", "C0005.MOV")


def test_bad_input_is_refused_before_any_work(shoot, tmp_path):
    run = shoot.harness.run
    (theirs := tmp_path / "Mine.otio").write_text("mine")
    assert "--overwrite" in run("match", shoot.edit, "-o", theirs, status=1).stderr
    assert "not a movie" in run("match", shoot.card / "DSC0004.JPG", status=2).stderr
    assert "no indexed footage" in run("match", shoot.edit, shoot.edit, status=1).stderr
