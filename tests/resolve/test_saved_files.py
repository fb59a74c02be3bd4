"""With Resolve absent, timelines and markers go to files."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from tests.clips import write_numbered_clip
from tests.mcp.agent import connected_agent
from video_harness.core.errors import InvalidRequest
from video_harness.operations.markers import MarkRanges
from video_harness.operations.selects import AddSelects
from video_harness.operations.timelines import PlaceRanges, ReadExport
from video_harness.protocol.footage import Probe
from video_harness.protocol.resolve import SourceRange


def ranges_of(path, *spans, **more):
    return tuple(SourceRange(media_id=str(path), source_in=start, source_out=end, **more) for start, end in spans)


def clips_by_track(file):
    """Each clip as its place on the timeline, its first source frame and its length."""

    def described(clip):
        start = clip.source_range.start_time - clip.available_range().start_time
        return clip.range_in_parent().start_time.value, start.value, clip.duration().value

    timeline = otio.adapters.read_from_file(file)
    return {track.name: list(map(described, track.find_clips())) for track in timeline.tracks}


def markers_in(file):
    markers = otio.adapters.read_from_file(file).tracks.markers
    return [(m.marked_range.start_time.value, m.name, m.metadata["Resolve_OTIO"]["Note"], m.color) for m in markers]


def test_cuts_append_on_the_track_asked_for_across_a_restart(harness):
    harness.run("cut", "a cat", "--timeline", "Selects", "--no-refine")
    harness.stop()
    cut = ("cut", "a rocket", "--timeline", "Selects", "--track", 2, "--no-refine")
    first, again = harness.json(*cut), harness.run(*cut)
    assert (first["appended"], Path(first["file"]).name) == (1, "Selects.otio")
    cat, rocket = [(0, 0, 50)], [(50, 100, 50)]
    assert clips_by_track(first["file"]) == {"Video 1": cat, "Video 2": rocket, "Audio 1": cat, "Audio 2": rocket}
    assert [marker[:2] for marker in markers_in(first["file"])] == [(0, "a cat"), (50, "a rocket")]
    assert "Appended 0 selects" in again.stdout and "Prefer the .otio" in again.stderr
    assert (again.stdout + again.stderr).count("File > Import > Timeline") == 1


def test_every_format_has_exactly_the_ranges_given_in_order(harness, footage):
    spans = [(10, 30), (20, 25), (10, 30), (29, 40)]
    request = PlaceRanges("Exact", ranges_of(footage.film, *spans))
    result, again = harness.call(request), harness.call(request)
    expected = [(0, 10, 20), (20, 20, 5), (25, 10, 20), (45, 29, 11)]
    assert (result.appended, again.appended, again.files) == (4, 0, result.files)
    assert clips_by_track(result.file) == {"Video 1": expected, "Audio 1": expected}
    _, fcpxml, edl, _ = map(Path, result.files)
    assert len(ElementTree.parse(fcpxml).findall(".//spine/asset-clip")) == 4
    events = [line.split()[4] for line in edl.read_text().splitlines() if line[:1] == "0"]
    assert events == ["10:00:00:10", "10:00:00:20", "10:00:00:10", "10:00:01:05"]


def test_a_list_that_is_sent_again_after_a_change_is_said_to_follow_the_old_one(harness, footage):
    harness.call(AddSelects("Changed", ranges_of(footage.film, (10, 30), (40, 50))))
    assert "earlier" not in harness.run("selects", "send", "Changed", "--timeline", "Twice").stdout
    harness.run("selects", "trim", "Changed", 1, 12, 30)
    assert "also holds 2 earlier clips" in harness.run("selects", "send", "Changed", "--timeline", "Twice").stdout


def test_what_the_edl_lacks_is_said_in_one_line(harness, footage):
    ranges = ranges_of(footage.reel, (0, 10)) + ranges_of(footage.late, (0, 10))
    (warning,) = (each for each in harness.call(PlaceRanges("Zero", ranges)).warnings if "edl" in each.lower())
    assert warning.startswith("Prefer the .otio")


def test_a_file_from_an_earlier_release_is_left_and_said_to_be(harness, footage):
    (harness.home / "exports").mkdir(exist_ok=True)
    (old := harness.home / "exports" / "Old.otio").write_text("days of selecting")
    result = harness.call(PlaceRanges("Old", ranges_of(footage.film, (0, 10))))
    assert (old.read_text(), Path(result.file).name) == ("days of selecting", "Old 2.otio")
    assert any("saved as Old 2" in warning for warning in result.warnings)


def test_what_is_on_the_timeline_follows_a_moved_clip_and_outlasts_a_deleted_one(harness, footage, tmp_path):
    moved, deleted = (write_numbered_clip(tmp_path / f"C000{n}.mp4", 10 + n) for n in (1, 2))
    harness.call(PlaceRanges("Moved", ranges_of(moved, (0, 5)) + ranges_of(deleted, (0, 5))))
    harness.call(Probe(str(moved := moved.rename(tmp_path / "C0009.mp4"))))
    deleted.unlink()
    result = harness.call(PlaceRanges("Moved", ranges_of(footage.late, (0, 5))))
    timeline = otio.adapters.read_from_file(result.file)
    (clips,) = timeline.video_tracks()
    assert [clip.media_reference.target_url for clip in clips] == [str(moved), str(deleted), footage.late]
    assert any(warning.startswith(f"{deleted}, which is on the timeline") for warning in result.warnings)


def test_each_range_gets_a_marker_with_its_words_and_no_send_replaces_another(harness, footage):
    words = ["Hello.", "Again.", "3 | 4 times.", "Bye."]
    quotes = tuple(
        ranges_of(footage.film, (10 * n, 10 * n + 8), query="said:x", words=said)[0] for n, said in enumerate(words)
    )
    first, second, again = (harness.call(MarkRanges(ranges)) for ranges in (quotes, quotes[:1], quotes))
    assert markers_in(first.file) == [(8 * n, "said:x", said, "GREEN") for n, said in enumerate(words)]
    _, fcpxml, edl, marker_edl = map(Path, first.files)
    assert [marker.get("note") for marker in ElementTree.parse(fcpxml).iter("marker")] == words
    assert all(f"* COMMENT: {said}\n" in edl.read_text() for said in words)
    assert [line for line in marker_edl.read_text().splitlines() if "|M:" in line] == [
        f"{note} |C:ResolveColorMint |M:said:x |D:8" for note in ("Hello.", "Again.", "_3 4 times.", "Bye.")
    ]
    assert len(markers_in(second.file)) == 1 and not set(first.files) & set(second.files)
    assert (first.added, again.added, again.unchanged, again.files) == (4, 0, 4, first.files)
    assert "Import" in first.notice and not any("Import" in warning for warning in first.warnings)


def test_hits_and_cuts_are_marked_together_with_each_cut_on_the_shot_it_starts(harness, footage):
    result = harness.json("mark", "a cat", "--cuts", "--in", footage.reel)
    assert [(start, name, color) for start, name, _, color in markers_in(result["file"])] == [
        (0, "a cat", "GREEN"),
        *((start, "Cut", "CYAN") for start in (50, 100, 150)),
    ]
    assert clips_by_track(result["file"])["Video 1"] == [(start, start, 50) for start in (0, 50, 100, 150)]


@pytest.mark.slow
def test_a_scoped_agent_neither_changes_nor_reads_the_editors_exports(harness, footage, tmp_path):
    secret = ranges_of(footage.film, (0, 10), query="secret")
    editors = [*harness.call(PlaceRanges("Shared", secret)).files, *harness.call(MarkRanges(secret)).files]
    before = [Path(file).read_bytes() for file in editors]
    clip = shutil.copy(footage.drop, tmp_path / "C0001.mov")
    ranges = [{"media_id": str(clip), "source_in": start, "source_out": start + 5} for start in (0, 10)]
    with connected_agent(harness.home, "--scope", tmp_path) as agent:
        placed = [agent.call("timeline_place", timeline_name="Shared", ranges=[each]) for each in ranges]
        marked = agent.call("marker_upsert", ranges=ranges)
        assert "export_read" not in agent.offered()
    assert [Path(file).read_bytes() for file in editors] == before
    assert clips_by_track(placed[1]["file"])["Video 1"] == [(0, 0, 5), (5, 10, 5)]
    assert not any("secret" in Path(file).read_text() for file in placed[1]["files"] + marked["files"])
    assert Path(marked["file"]).name == "Marked ranges.otio"
    assert harness.call(PlaceRanges("Shared", secret)).appended == 0


def test_only_timeline_files_in_the_exports_folder_can_be_read(harness, footage, tmp_path):
    exports = Path(harness.call(PlaceRanges("Read", ranges_of(footage.film, (0, 10)))).file).parent
    (outside := tmp_path / "private.edl").write_text("private")
    (exports / "link.edl").symlink_to(outside)
    for name in (outside, exports / "link.edl", exports / ".." / "library.db", exports / "absent.edl", "\0"):
        with pytest.raises(InvalidRequest, match="not a timeline file"):
            harness.call(ReadExport(str(name)))
