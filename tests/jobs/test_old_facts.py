"""Facts that release 0.1 stored wrongly are corrected, and nothing is analysed again."""

import json

import pytest
from msgspec import structs

from tests.cameras import LUMIX_TAG, LUMIX_XML, SONY_XML, ixml, write_bwf, write_tagged
from tests.harness import eventually
from video_harness.media.decoder import Decoder
from video_harness.operations.playback import GetPlayback
from video_harness.operations.selects import AddSelects, GetSelects
from video_harness.passes.indexing import digest_of
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import FACTS_VERSION, Header
from video_harness.store.sidecar.writing import appending_to, correct_facts

MEDIA_ID = "6e44266f-40b2-2547-0635-2e2f81b5046b"
UNREAD = {"start_timecode": None, "shoot_date": None, "camera": None, "log_curve": None}


def as_released(sidecar, **facts):
    header, *rest = sidecar.read_bytes().splitlines(keepends=True)
    header = json.loads(header)
    del header["facts_version"], header["facts"]["recorded_at"], header["facts"]["timecode_fps"]
    header["facts"] |= facts
    sidecar.write_bytes(json.dumps(header, separators=(",", ":")).encode() + b"\n" + b"".join(rest))
    return sidecar.read_bytes()


def facts_of(path):
    with Decoder(path) as decoder:
        return decoder.facts


@pytest.fixture
def lumix(tmp_path):
    (tmp_path / "card").mkdir()
    return write_tagged(tmp_path / "card/P1000001.MP4", {LUMIX_TAG: LUMIX_XML}, frames=10, fps=25)


def indexed_by_the_release(harness, path, passes="picture", **facts):
    (report,) = harness.json("index", path, "--passes", passes)
    harness.stop()
    return report["media_id"], as_released(harness.sidecar(report["media_id"]), **facts)


def test_they_are_corrected_unasked_by_one_added_line(harness, lumix):
    media_id, before = indexed_by_the_release(harness, lumix, **UNREAD)
    (hit,) = eventually(lambda: harness.call(Search("camera:s5 date:2022-03-30")).hits)
    assert hit.timecode_in == "14:20:31:07"
    harness.stop()
    assert harness.json("index", lumix, "--passes", "picture")[0]["status"] == "unchanged"
    after = harness.sidecar(media_id).read_bytes()
    assert after.startswith(before)
    assert json.loads(after[len(before) :])["type"] == "facts"


@pytest.mark.parametrize("command", [["probe"], ["index", "--passes", "picture"]])
def test_a_clip_that_was_away_is_corrected_with_its_selects_when_it_returns(harness, lumix, command):
    media_id, before = indexed_by_the_release(harness, lumix, **UNREAD)
    away = lumix.parent.rename(lumix.parent.with_name("away"))
    harness.call(AddSelects("Keepers", (SourceRange(media_id=media_id, source_in=2, source_out=6),)))
    assert harness.call(GetSelects("Keepers")).ranges[0].timecode_in == "00:00:00:02"
    assert harness.sidecar(media_id).read_bytes() == before
    away.rename(lumix.parent)
    harness.run(*command, lumix)
    assert harness.call(GetSelects("Keepers")).ranges[0].timecode_in == "14:20:31:09"


def test_a_recorders_sound_is_relabelled_and_keeps_its_words(harness, tmp_path):
    take = write_bwf(tmp_path / "T001.WAV", 36_036, ixml=ixml("24000/1001"), seconds=4)
    take.with_suffix(".srt").write_text("1\n00:00:02,000 --> 00:00:03,000\nSorrel.\n")
    media_id, _ = indexed_by_the_release(harness, take, "speech", start_timecode="10:00:36:00")
    assert harness.json("probe", take)["start_timecode"] == "10:00:00:00"
    (hit,) = harness.call(Search("said:sorrel")).hits
    assert (hit.source_in, hit.timecode_in) == (50, "10:00:02:00")
    harness.call(AddSelects("Keepers", (SourceRange(media_id=media_id, source_in=50, source_out=75),)))
    assert harness.call(GetSelects("Keepers")).ranges[0].timecode_in == "10:00:02:00"
    playback = harness.call(GetPlayback(media_id))
    assert (playback.timecode_start_count, round(1001 * playback.timecode_labels_per_frame)) == (864_000, 960)


@pytest.mark.slow
def test_a_held_last_picture_is_found_to_its_end(harness, tmp_path):
    path = write_tagged(tmp_path / "C0001.mp4", {}, frames=20, end_frame=60, b_frames=0)
    media_id, stored = indexed_by_the_release(harness, path, frames=20, variable_rate=False)
    harness.sidecar(media_id).write_bytes(shorter := stored.replace(b'"source_out":60', b'"source_out":20'))
    assert shorter != stored
    assert harness.json("probe", path)["frames"] == 60
    assert digest_of(read_sidecar(harness.sidecar(media_id))).clip.moments[-1].source_out == 60


def stored_then_read(folder, old, new, old_version=0):
    with appending_to(folder, Header(media_id=MEDIA_ID, facts=old, facts_version=old_version)):
        pass
    correct_facts(folder, Header(media_id=MEDIA_ID, facts=new))
    header = read_sidecar(sidecar_path(folder, MEDIA_ID)).header
    assert header.facts_version == FACTS_VERSION
    return header.facts


def test_a_copy_without_the_cameras_xml_takes_nothing_away(tmp_path):
    path = write_tagged(tmp_path / "C0001.MP4", {"creation_time": "2024-06-01T12:00:00Z"})
    bare = facts_of(path)
    (tmp_path / "C0001M01.XML").write_text(SONY_XML)
    assert stored_then_read(tmp_path, facts_of(path), bare) == facts_of(path)


def test_xml_that_arrives_later_is_added(tmp_path):
    bare = facts_of(path := write_tagged(tmp_path / "C0001.MP4", {}))
    (tmp_path / "C0001M01.XML").write_text(SONY_XML)
    assert stored_then_read(tmp_path, bare, facts_of(path), FACTS_VERSION).camera == "Sony ILME-FX3"


def test_frames_are_never_numbered_anew_under_a_run(tmp_path, lumix):
    old = structs.replace(facts_of(lumix), media_fps=facts_of(lumix).media_fps * 2, frames=20, **UNREAD)
    facts = stored_then_read(tmp_path, old, facts_of(lumix))
    assert (facts.media_fps, facts.frames, facts.start_timecode, facts.camera) == (50, 20, None, "Panasonic DC-S5")


def test_a_still_that_was_taken_for_one_tile_of_itself_gets_its_size(tmp_path, lumix):
    tile = structs.replace(facts_of(lumix), frames=1, stored_frames=1)
    whole = structs.replace(tile, kind="still", width=4032, height=3024)
    assert stored_then_read(tmp_path, tile, whole, FACTS_VERSION) == whole


def test_a_forgotten_clip_is_not_brought_back(tmp_path, lumix):
    correct_facts(tmp_path, Header(media_id=MEDIA_ID, facts=facts_of(lumix)))
    assert not sidecar_path(tmp_path, MEDIA_ID).exists()
