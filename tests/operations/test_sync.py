"""A shoot with two cameras and a recorder, none of which has timecode."""

import shutil
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from tests.shoot import shoot
from video_harness.core.errors import InvalidRequest
from video_harness.home import Home
from video_harness.operations.timelines import PlaceRanges
from video_harness.protocol.client import Client
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search
from video_harness.protocol.sync import ListPairs, Unpair

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    return shoot(tmp_path_factory.mktemp("day"))


@pytest.fixture(scope="module")
def library(day, new_harness):
    harness = new_harness()
    harness.run("index", day / "A" / "A001.MOV", day / "sound", "--passes", "speech,sync")
    harness.run("index", day, "--passes", "sync")
    return harness


def starts(pairs):
    return {(pair["path"][-8:], pair["other_path"][-8:]): pair["offset_frames"] for pair in pairs}


def test_cameras_and_their_recorder_are_paired_to_the_frame_and_another_take_is_not(library, day):
    expected = {("A001.MOV", "B001.MOV"): 75, ("A001.MOV", "T001.WAV"): -50, ("B001.MOV", "T001.WAV"): -250}
    assert starts(library.json("sync", day)) == expected
    assert library.call(ListPairs()).unpaired == [str(day / "A" / "A002.MOV")]
    assert starts(library.json("sync", day / "sound")).keys() == {each for each in expected if "T001.WAV" in each}


def test_a_hit_offers_the_other_camera_only_while_it_was_rolling(library):
    (hit,) = library.call(Search("said:marmalade")).hits
    assert [(angle.path[-8:], angle.source_in) for angle in hit.angles] == [("B001.MOV", 2 * (hit.source_in - 75))]
    assert library.call(Search("said:rolling")).hits[0].angles == ()
    assert "other camera: B001.MOV at 00:00:05:00" in library.run("search", "said:marmalade").stdout


def test_a_hit_in_the_recorders_file_has_both_pictures(library):
    (hit,) = library.call(Search("said:toast")).hits
    starts_s = {each.path[-8:]: each.start_s for each in (hit.picture, *hit.angles)}
    assert starts_s == {"A001.MOV": pytest.approx(10), "B001.MOV": pytest.approx(7)}


def test_a_caller_kept_to_one_folder_hears_of_no_partner_outside_it(library, day):
    confined = Client(Home(library.home), str(day / "A"))
    assert confined.call(ListPairs()).pairs == []
    assert confined.call(Search("said:marmalade")).hits[0].angles == ()


def test_exports_take_the_recorders_sound(library, tmp_path):
    for suffix in ("otio", "fcpxml", "edl"):
        library.run("cut", "said:marmalade", "-o", tmp_path / f"cut.{suffix}")
    timeline = otio.adapters.read_from_file(str(tmp_path / "cut.otio"))
    picture, sound = timeline.find_clips()
    assert (picture.name, sound.name, sound.duration()) == ("A001.MOV", "T001.WAV", picture.duration())
    assert sound.source_range.start_time.to_seconds() == pytest.approx(10, abs=0.015)

    clip = ElementTree.parse(tmp_path / "cut.fcpxml").find(".//spine/asset-clip")
    connected = clip.find("asset-clip").attrib
    assert (clip.get("srcEnable"), connected["name"], connected["offset"]) == ("video", "T001.WAV", clip.get("start"))
    assert float(Fraction(connected["start"][:-1])) == pytest.approx(10, abs=0.015)

    events = [line.split() for line in (tmp_path / "cut.edl").read_text().splitlines() if line[:1] == "0"]
    assert [(reel, channels, source_in, record_in) for _, reel, channels, _, source_in, _, record_in, _ in events] == [
        ("A001", "V", "00:00:08:00", "01:00:00:00"),
        ("T001", "AA", "00:00:10:00", "01:00:00:00"),
    ]
    library.run("cut", "said:marmalade", "--camera-sound", "-o", tmp_path / "camera.otio")
    assert "T001" not in (tmp_path / "camera.otio").read_text()


def test_a_saved_timeline_keeps_its_sound_and_a_range_past_the_recorders_end_keeps_the_cameras(library):
    def place(source_in, source_out):
        ranges = (SourceRange(media_id="B001.MOV", source_in=source_in, source_out=source_out),)
        return library.call(PlaceRanges("Saved", ranges))

    place(0, 100)
    result = place(700, 900)
    timeline = otio.adapters.read_from_file(result.file)
    assert [clip.name for clip in timeline.tracks[1]] == ["T001.WAV", "B001.MOV"]
    assert any("covers only part" in warning for warning in result.warnings)


def test_resolve_gets_the_sound_in_place_of_the_cameras_once(library):
    double = ResolveDouble(timeline_fps=25)
    with running_host("python", double, library.home):
        for _ in range(2):
            result = library.json("cut", "said:marmalade", "--timeline", "Selects")
    (picture,), (sound,) = double.timeline("Selects").items("video"), double.timeline("Selects").items("audio", 2)
    assert (sound.name, sound.start, sound.end, sound.source_in) == ("T001.WAV", picture.start, picture.end, 250)
    assert double.timeline("Selects").items("audio") == []
    assert not any("did not" in warning or "Mute" in warning for warning in result["warnings"])


def test_an_unpaired_recorder_is_neither_listed_nor_heard_until_that_is_undone(library, day, tmp_path):
    camera, recorder = day / "A" / "A001.MOV", day / "sound" / "T001.WAV"
    assert library.json("unpair", recorder, camera) == {"changed": True}
    assert library.json("unpair", camera, recorder) == {"changed": False}
    assert starts(library.json("sync", day)).keys() == {("A001.MOV", "B001.MOV"), ("B001.MOV", "T001.WAV")}
    assert library.call(ListPairs()).parted == [(str(camera), str(recorder))]
    assert Client(Home(library.home), str(day / "A")).call(ListPairs()).parted == []
    assert library.call(Search("said:toast")).hits[0].picture.path.endswith("B001.MOV")
    library.run("cut", "said:marmalade", "-o", tmp_path / "cut.otio")
    assert "T001" not in (tmp_path / "cut.otio").read_text()
    with pytest.raises(InvalidRequest, match="are not paired"):
        library.call(Unpair(str(camera), str(day / "A" / "A002.MOV")))

    library.run("unpair", camera, recorder, "--undo")
    assert len(library.json("sync", day)) == 3


def test_a_damaged_cache_is_filled_again_and_a_forgotten_clip_leaves_it(harness, library, day):
    shutil.copytree(library.home / "describe", harness.home / "describe", dirs_exist_ok=True)
    (harness.home / "cache").mkdir(exist_ok=True)
    (cache := harness.home / "cache" / "pairs-1.db").write_bytes(b"not a database" * 100)
    assert len(harness.json("sync", day)) == 3
    media_id = harness.json("forget", day / "B" / "B001.MOV")["media_id"]
    assert starts(harness.json("sync")) == {("A001.MOV", "T001.WAV"): -50}
    assert media_id.encode() not in cache.read_bytes()
