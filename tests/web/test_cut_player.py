"""The player of whole cuts, in a real browser. What is on screen is read from the shown element's own pixels."""

import re
from itertools import groupby

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.clips import numbered_image, read_number, write_numbered_clip
from tests.harness import eventually
from tests.speech import tone, write_wav
from tests.web.test_page import button, expect_notice, sign_in
from tests.web.test_player import image_from
from video_harness.core.serial import to_plain
from video_harness.operations.play_plans import GetPlayPlan
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects

STILL_NUMBER = 999
PICTURE = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 90 });
  canvas.getContext("2d").drawImage(document.querySelector(".player-shown"), 0, 0, 160, 90);
  return canvas.toDataURL();
}"""
# Plays a plan through, and gives what was shown, heard and waiting at each frame that the player passed.
PLAY_THROUGH = """async plan => {
  const { CutPlayer } = await import("/player/cut-player.js");
  const player = new CutPlayer(document.body, await import("/js/api.js"));
  const seen = [];
  const ended = new Promise((end) => player.addEventListener("frame", () => {
    const videos = [...document.querySelectorAll(".player-cut video[src]")];
    seen.push({
      frame: player.frame,
      name: document.querySelector(".player-shown") && document.querySelector(".player-showing").textContent,
      heard: videos.filter((each) => !each.paused && !each.muted).map((each) => [each.currentTime, each.volume]),
      loaded: videos.length,
    });
    if (player.frame === plan.frames - 1) end();
  }));
  player.open(plan);
  player.play();
  await ended;
  return seen;
}"""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    card, small = tmp_path_factory.mktemp("card"), {"size": (160, 96)}
    write_numbered_clip(card / "C0001.MP4", 96, with_sound=True, **small)
    write_numbered_clip(card / "A001.mov", 100, codec="prores", fps=50, **small)
    Image.fromarray(numbered_image(STILL_NUMBER)).save(card / "DSC001.png")
    write_wav(card / "ZOOM0001.WAV", tone(4, 220))
    return card


@pytest.fixture(scope="module")
def library(card, new_harness):
    harness = new_harness()
    harness.run("index", card, "--passes", "picture")
    return harness


def add(harness, name, *ranges):
    harness.call(AddSelects(name, tuple(SourceRange(media_id=str(p), source_in=a, source_out=b) for p, a, b in ranges)))


def watch(page, harness, name):
    sign_in(page, harness)
    page.get_by_label("Selects list", exact=True).select_option(name)
    expect(page.locator("#selects li").first).to_be_visible()
    button(page, "Watch").dblclick()
    expect(page.locator("#watch-title")).to_have_text(name)


def shown_at(page, frame):
    page.locator(f".player-cut:not(.player-waiting, .player-playing) [title='Timeline frame {frame}']").wait_for()
    return read_number(image_from(page.evaluate(PICTURE)))


def test_a_list_stops_on_the_exact_frame_of_each_clip_and_is_rendered(page, library, card):
    name = "<img src=x class=injected>"
    add(library, name, (card / "C0001.MP4", 30, 42), (card / "A001.mov", 60, 85), (card / "C0001.MP4", 90, 96))
    watch(page, library, name)
    assert shown_at(page, 29) == 95
    steps = [("Home", 0, 30), ("ArrowDown", 12, 60), ("ArrowLeft", 11, 41), ("Shift+ArrowRight", 21, 78)]
    for key, frame, number in steps:
        page.keyboard.press(key)
        assert shown_at(page, frame) == number

    button(page, "Render movie…").click()
    page.get_by_label("Movie size").select_option("360p")
    with page.expect_download() as download:
        button(page, "Render").dblclick()
    assert download.value.path().read_bytes()[4:8] == b"ftyp"
    expect_notice(page, "1.25 s")
    expect(page.locator(".injected, .player-cut")).to_have_count(0)


@pytest.mark.slow
def test_sound_runs_on_under_b_roll_and_music_ducks_through_stills_and_gaps(page, library, card):
    clips = [("C0001.MP4", 24, 72), ("A001.mov", 0, 40), ("DSC001.png", 0, 1), ("ZOOM0001.WAV", 0, 100)]
    add(library, "Layers", *((card / name, *span) for name, *span in clips))
    plan = to_plain(library.call(GetPlayPlan("Layers")))
    spine, b_roll, still, music = plan["cues"]
    b_roll |= {"start_s": 0.5, "end_s": 1.25, "picture_track": 2}
    still |= {"start_s": 2.5, "end_s": 3}
    music |= {"start_s": 0, "end_s": 3, "sound_track": 2, "levels": [(2, 0.25), (2.25, 1)]}
    plan["lowered_db"] = 12.2
    sign_in(page, library)

    seen = page.evaluate(PLAY_THROUGH, plan | {"cues": [spine, music, b_roll, still], "frames": 72, "length_s": 3})
    expect(page.locator(".player-remark")).to_contain_text("Plays 12 dB quieter")

    runs = [(name, next(frames)["frame"]) for name, frames in groupby(seen, key=lambda each: each["name"])]
    assert runs == [("C0001.MP4", 0), ("A001.mov", 12), ("C0001.MP4", 30), (None, 48), ("DSC001.png", 60)]
    assert seen[1]["loaded"] == 3, "The B-roll is loaded before its cut"
    under_b_roll = [each for each in seen if each["name"] == "A001.mov" and len(each["heard"]) == 2]
    assert under_b_roll
    for each in under_b_roll:
        (music_s, music_gain), (spine_s, spine_gain) = sorted(each["heard"])
        assert (spine_s, spine_gain, music_gain) == (pytest.approx(1 + each["frame"] / 24, abs=0.1), 1, 0.25)
        assert music_s == pytest.approx(spine_s - 1, abs=0.4)
    assert {gain for each in seen if each["frame"] > 55 for _, gain in each["heard"]} == {1}
    assert read_number(image_from(page.evaluate(PICTURE))) == STILL_NUMBER


def test_an_offline_clip_is_named_and_passed_over(page, library, card, tmp_path):
    (drive := tmp_path / "<b>Card").mkdir()
    away = write_numbered_clip(drive / "B001.mp4", 40, size=(160, 96), fps=1)
    library.run("index", away, "--passes", "picture")
    add(library, "Away", (card / "C0001.MP4", 0, 6), (away, 0, 40), (card / "C0001.MP4", 50, 56))
    drive.rename(tmp_path / "away")
    plan = to_plain(eventually(lambda: (plan := library.call(GetPlayPlan("Away"))).cues[1].problem and plan))
    watch(page, library, "Away")
    expect(page.locator(".player-problem")).to_have_text(re.compile(r"B001.mp4 is passed over.*Connect <b>Card"))
    assert shown_at(page, plan["frames"] - 1) == 55

    button(page, "Close").click()
    assert not [each for each in page.evaluate(PLAY_THROUGH, plan) if 6 <= each["frame"] < 966]
