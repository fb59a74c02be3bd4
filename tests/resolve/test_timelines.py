import shutil
import wave
from pathlib import Path

import opentimelineio as otio
import PIL.Image
import pytest

from tests.clips import numbered_image
from tests.resolve_double import FLIPS, ResolveDouble, Switches
from tests.resolve_double.clip import Clip
from tests.resolve_double.timeline import Item
from tests.resolve_hosts import HOST_KINDS, running_host
from video_harness.core.errors import GuardFailed, HarnessError
from video_harness.operations.markers import MarkRanges
from video_harness.operations.resolve import (
    IndexResolvePool,
    ReadUnderPlayhead,
    SetClipInOut,
    ShowInResolve,
    WriteKeywords,
)
from video_harness.operations.timelines import CutFromVisual, PlaceRanges, ReadExport
from video_harness.protocol.resolve import SelfTest, SourceRange
from video_harness.protocol.searching import Search

_OF_OTHER_TESTS = ("ui_", "readline", "sequence_", "export_", "transcript_", "custom_rate")
API_FLIPS = {name: switches for name, switches in FLIPS.items() if not name.startswith(_OF_OTHER_TESTS)}


def ranges_of(path, *spans, query=""):
    return tuple(SourceRange(media_id=path, source_in=start, source_out=end, query=query) for start, end in spans)


@pytest.fixture
def double(harness):
    with running_host("python", double := ResolveDouble(), harness.home):
        yield double


@pytest.mark.parametrize("switches", [Switches(), *API_FLIPS.values()], ids=["usual", *API_FLIPS])
@pytest.mark.slow
def test_ranges_land_on_their_exact_pictures_however_resolve_behaves(harness, footage, switches):
    double = ResolveDouble(switches=switches)
    paths = [footage.film, footage.drop, footage.variable, footage.late, footage.trimmed]
    ranges = tuple(span for path in paths for span in ranges_of(path, (65, 95), query=Path(path).stem))
    with running_host("python", double, harness.home):
        result = harness.call(PlaceRanges("Selects", ranges))
        assert harness.call(PlaceRanges("Selects", ranges)).appended == 0
        assert harness.call(PlaceRanges("Selects", ranges[:2], track=2)).warnings == []
        harness.call(MarkRanges(ranges))
        harness.call(ShowInResolve(SourceRange(media_id=footage.drop, source_in=10, source_out=60, frame=30)))
        assert harness.call(ReadUnderPlayhead()).frame == 30
    timeline = double.timeline("Selects")
    assert (result.status, result.warnings) == ("placed", [])
    assert [item.first_picture for item in timeline.items()] == [65] * 5
    starts = [86400, 86430, 86454, 86484, 86514]
    assert [(item.start, item.end) for item in timeline.items()] == list(zip(starts, [*starts[1:], 86544], strict=True))
    assert [item.start for item in timeline.items("audio")] == [86400, 86430, 86484]
    assert [item.start for item in timeline.items("video", 2) + timeline.items("audio", 2)] == [86544, 86574] * 2
    assert {frame + 86400: marker["name"] for frame, marker in timeline.markers.items()}.items() >= dict(
        zip(starts, ["film", "drop", "variable", "late", "trimmed"], strict=True)
    ).items()
    assert [clip.picture_at(frame) for clip in double.clips for frame in clip.markers] == [65] * 5


@pytest.mark.parametrize("kind", HOST_KINDS)
def test_queries_are_cut_from_the_pools_own_copy_after_what_is_there(harness, footage, tmp_path, kind):
    double = ResolveDouble(edition="studio" if kind == "python" else "free", timeline_fps=25)
    copy = double.add_clip(shutil.copy(footage.reel, tmp_path), bin="Master/Day 1")
    double.add_timeline("Selects").append(copy, 60, 70)
    request = CutFromVisual("bin:Day 1", "Selects", ("an astronaut", "a sailing boat", "a cat"), longest_s=1)
    with running_host(kind, double, harness.home):
        result = harness.call(request)
        assert harness.call(SelfTest()).passed
        assert len(harness.call(Search("a cat", (copy.unique_id,))).hits) == 1
    assert (result.status, result.unmatched) == ("placed", ["a sailing boat"])
    items = double.timeline("Selects").items()
    assert [(item.source_in, item.source_out) for item in items] == [(60, 70), (163, 188), (13, 38)]
    assert (double.clips, len(double.timelines)) == ([copy], 1)


@pytest.mark.parametrize("kind", HOST_KINDS)
def test_given_ranges_are_placed_exactly_and_in_order_and_only_once(harness, footage, kind):
    double = ResolveDouble(edition="studio" if kind == "python" else "free", timeline_fps=25)
    (a,), (b,) = ranges_of(footage.reel, (10, 30), query="A"), ranges_of(footage.reel, (20, 25), query="B")
    (trimmed,) = ranges_of(footage.reel, (10, 29), query="A")
    sends = [(a, b, a), (a, b, a), (b, b), (a, b, a), (trimmed,), (b, b), (a, a)]
    with running_host(kind, double, harness.home):
        results = [harness.call(PlaceRanges("Selects", ranges)) for ranges in sends]
    assert [each.appended for each in results] == [3, 0, 2, 0, 1, 0, 2]
    assert [each.others for each in results] == [0, 0, 3, 2, 5, 4, 6]
    timeline = double.timeline("Selects")
    assert [(item.source_in, item.source_out) for item in timeline.items()] == [
        (each.source_in, each.source_out) for each in (a, b, a, b, b, trimmed, a, a)
    ]
    chapters = {frame: marker["name"] for frame, marker in timeline.markers.items()}
    assert chapters == {0: "A", 20: "B", 25: "A", 45: "B", 55: "A", 74: "A"}


@pytest.mark.parametrize("track", [1, 2])
def test_a_sequence_of_pictures_stills_and_sound_is_known_again(harness, footage, double, tmp_path, track):
    PIL.Image.fromarray(numbered_image(1)).save(still := tmp_path / "DSC1.jpg")
    with wave.open(sound := str(tmp_path / "ZOOM0001.wav"), "wb") as file:
        file.setparams((1, 2, 48_000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 96_000))
    film, heard = ranges_of(footage.film, (0, 10)), ranges_of(sound, (0, 20))
    request = PlaceRanges("Mixed", film + heard + ranges_of(str(still), (0, 1)) + film + heard, track=track)
    assert [harness.call(request).appended for _ in range(2)] == [5, 0]


def test_missing_media_is_imported_into_one_bin_and_the_editors_bin_is_restored(harness, footage, double):
    double.add_clip(footage.drop, bin="Master/Mine")
    double.set_current_bin("Master/Mine")
    for path in (footage.film, footage.late):
        harness.call(PlaceRanges("Selects", ranges_of(path, (0, 10))))
    assert sorted(clip.bin_path for clip in double.clips) == ["Master/Mine", *["Master/Video Harness"] * 2]
    assert double.current_bin_path == "Master/Mine"


@pytest.mark.parametrize("switch", ["project", "timeline"])
def test_switching_midway_puts_nothing_in_the_wrong_place_and_a_retry_finishes(harness, footage, double, switch):
    other = double.add_timeline("Other")
    request = PlaceRanges("Selects", ranges_of(footage.film, (0, 10), (20, 30), (40, 50)))

    def wander():
        double.switch_project("Another") if switch == "project" else double.open_timeline("Other")

    double.before_call("GetLeftOffset", wander)
    with pytest.raises(GuardFailed):
        harness.call(request)
    assert other.items() == []
    if switch == "project":
        assert double.timelines == []
    else:
        assert harness.call(request).appended == 2
        assert [item.source_in for item in double.timeline("Selects").items()] == [0, 20, 40]


def test_a_locked_track_is_reported_though_resolve_claims_success(harness, footage, double):
    double.add_timeline("Selects").lock()
    with pytest.raises(HarnessError, match="locked"):
        harness.call(PlaceRanges("Selects", ranges_of(footage.film, (0, 10))))


def test_a_wrong_length_on_the_editors_timeline_is_reported_and_not_deleted(harness, footage):
    double = ResolveDouble(switches=FLIPS["end_frame_inclusive"])
    timeline = double.add_timeline("Mine")
    with running_host("python", double, harness.home):
        (warning,) = harness.call(PlaceRanges("Mine", ranges_of(footage.film, (0, 10), (20, 30)))).warnings
    assert "last 10" in warning and "lasts 11" in warning
    assert [item.end - item.start for item in timeline.items()] == [11, 10]
    assert double.calls["DeleteClips"] == 0


def test_a_dry_run_touches_nothing(harness, double):
    result = harness.json("cut", "a cat", "--timeline", "Selects", "--dry-run", "--handles", 5)
    assert (result["status"], [(i["source_in"], i["source_out"]) for i in result["items"]]) == ("planned", [(0, 50)])
    assert double.timelines == []


def test_with_no_host_the_timeline_and_its_markers_are_written_as_files(harness):
    result = harness.call(CutFromVisual("*", "../A|B", ("a rocket", "a cat")))
    file = Path(result.file)
    assert (result.status, file.parent) == ("exported", harness.home / "exports")
    assert [harness.call(ReadExport(each)).text for each in result.files] == [Path(f).read_text() for f in result.files]
    assert len(otio.adapters.read_from_file(result.file).video_tracks()[0]) == 2
    assert file.with_suffix(".markers.edl").read_text().splitlines()[6:8] == [
        "002  001      V     C        01:00:02:00 01:00:02:01 01:00:02:00 01:00:02:01",
        " |C:ResolveColorPurple |M:a cat |D:1",
    ]


def test_the_pool_is_indexed_with_raw_through_its_proxy_and_the_rest_explained(harness, footage, double, tmp_path):
    (raw := tmp_path / "A001.braw").write_bytes(b"sensor data")
    double.add_raw_clip(raw, footage.reel)
    double.add_offline_clip()
    double.add_compound_clip()
    started = harness.call(IndexResolvePool(passes=("picture",)))
    assert [("offline" in entry.skipped, "compound" in entry.skipped) for entry in started.skipped] == [
        (True, False),
        (False, True),
    ]
    assert harness.client.wait_for(started.job_id).shots_found == 4
    assert [hit.path for hit in harness.call(Search("a cat", ("bin:Master",))).hits] == [str(raw)]
    harness.run("forget", raw)


def test_keywords_are_merged_and_in_and_out_are_set(harness, footage, double):
    clip = double.add_clip(footage.film)
    clip.metadata["Keywords"] = "Cat, day"
    for changed in (1, 0):
        assert harness.call(WriteKeywords((footage.film,), ("cat", "red, shiny car"))).clips == changed
    assert clip.metadata["Keywords"] == "Cat, day,red shiny car"
    harness.call(SetClipInOut(*ranges_of(footage.film, (10, 20))))
    assert clip.mark_in_out == (10, 19)


def test_a_second_hit_is_shown_without_reading_the_whole_pool(harness, double, footage):
    for number in range(300):
        double.add_offline_clip(f"/Volumes/Unplugged/{number}.mov")
    first, second = ranges_of(footage.film, (10, 20), (50, 60))
    harness.call(ShowInResolve(first))
    calls_before = double.calls["GetClipProperty"]
    harness.call(ShowInResolve(second))
    assert double.calls["GetClipProperty"] - calls_before == 1
    assert harness.call(ReadUnderPlayhead()).frame == 55


def test_a_clip_that_was_relinked_since_is_not_taken_for_the_old_media(harness, double, footage):
    clip = double.add_clip(footage.film)
    harness.call(PlaceRanges("First", ranges_of(footage.film, (10, 20))))
    clip.properties["File Path"] = footage.drop
    assert harness.call(PlaceRanges("Second", ranges_of(footage.film, (10, 20)))).appended == 1
    assert len([each for each in double.clips if each.properties["File Path"] == footage.film]) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flip", "call"), [("sequence_counts_from_first_number", "ExportFrame"), ("export_frame_fails", "ExportThumbnails")]
)
def test_the_self_test_checks_a_sequence_an_exported_frame_and_the_transcript(harness, flip, call):
    (double := ResolveDouble(switches=FLIPS[flip])).add_timeline("Edit")
    with running_host("python", double, harness.home):
        report = harness.call(SelfTest())
    assert report.passed, report.lines
    tried = ("transcript", "used frames", "playhead", "Keywords", "People", "in and out", "cut of several tracks")
    for expected in ("image sequence: length, left offset [(6, 3)]", f"{call}: frame 57 shows 57", *tried):
        assert any(line.startswith(f"ok     {expected}") for line in report.lines), report.lines
    assert [each.name for each in double.project.timelines] == ["Edit"]
    assert (double.clips, list((harness.home / "mailbox").glob("*self-test*"))) == ([], [])


@pytest.mark.slow
def test_the_self_test_fails_if_an_exported_frame_is_one_out_or_a_volume_is_refused(harness, double, monkeypatch):
    monkeypatch.setattr(Item, "SetProperties", lambda *_: False)
    monkeypatch.setattr(Clip, "picture_at", lambda _, frame: frame + 1)
    said = "".join(harness.call(SelfTest()).lines)
    assert "FAILED ExportFrame: frame 57 shows 58" in said
    assert "FAILED cut of several tracks" in said and "did not take every volume" in said
