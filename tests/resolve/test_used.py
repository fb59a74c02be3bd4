"""`used:` by lists, files and Resolve's timelines."""

import shutil
from pathlib import Path

import pytest

from tests.clips import write_numbered_clip
from tests.edits import otio, otio_clip
from tests.harness import eventually
from tests.resolve_double import ResolveDouble, Switches
from tests.resolve_hosts import running_host
from video_harness.core.errors import InvalidRequest
from video_harness.edit import hit_edges
from video_harness.home import Home
from video_harness.operations.changes import GetVersions
from video_harness.operations.resolve import ShowInResolve
from video_harness.operations.selects import Export
from video_harness.operations.timelines import CutFromVisual, PlaceRanges
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.client import Client
from video_harness.protocol.jobs import Index
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search
from video_harness.protocol.selects import AddSelects, DeleteSelects
from video_harness.protocol.usage import ListUsageSources, ListUses, UpdateUsageSources
from video_harness.resolve import timeline_keeper
from video_harness.search.readings import readings_of


def index(harness, *paths):
    harness.client.wait_for(harness.call(Index(tuple(map(str, paths)), passes=("picture",))).job_id)


@pytest.fixture(scope="module")
def paths(harness, footage):
    index(harness, *(paths := [footage.film, footage.drop, footage.variable, footage.late, footage.trimmed]))
    return paths


@pytest.fixture(autouse=True)
def nothing_used(harness, tmp_path):
    harness.call(Backup(before := str(tmp_path / "before.zip")))
    yield
    harness.call(Restore(before))


def span_of(path, source_in, source_out):
    return SourceRange(media_id=str(path), source_in=source_in, source_out=source_out)


def uses(caller, path):
    return [(use.source_in, use.source_out, use.name) for use in caller.call(ListUses(str(path)))]


def spans(caller, query, path):
    found = caller.call(Search(query, (str(path),), 20, group=False))
    return sorted((hit.source_in, hit.source_out) for hit in found.hits)


def notes(caller):
    return " ".join(caller.call(Search("used:no")).notes)


def added(harness, file, *items):
    file.write_text(otio(*items))
    return harness.call(UpdateUsageSources(add=(str(file),))).sources[-1]


def test_a_list_divides_the_footage_to_the_frame(harness, footage):
    harness.call(AddSelects("Day 1", (span_of(footage.reel, 13, 30), span_of(footage.reel, 52, 150))))
    harness.call(AddSelects("Spare", (span_of(footage.reel, 20, 35),)))
    assert spans(harness, "used:yes", footage.reel) == [(13, 35), (52, 100), (100, 150)]
    # Frames 50 and 51 are too few to be worth offering.
    assert spans(harness, "used:no", footage.reel) == [(0, 13), (35, 50), (150, 200)]
    assert spans(harness, "-used:no", footage.reel) == spans(harness, "used:yes", footage.reel)
    assert spans(harness, "a cat that I have not used yet", footage.reel) == [(0, 13), (35, 50)]
    assert spans(harness, 'a cat -used:"day 1"', footage.reel) == [(0, 13), (30, 50)]
    (hit,) = harness.json("search", "a rocket", footage.reel)
    assert hit["used"] == [{"source_in": 100, "source_out": 150, "kind": "list", "name": "Day 1"}]
    harness.call(DeleteSelects("Day 1"))
    assert spans(harness, "used:yes", footage.reel) == [(20, 35)]
    with pytest.raises(InvalidRequest, match="used:yes, used:no"):
        harness.call(Search("used:maybe"))


def test_a_hit_does_not_grow_into_used_frames_as_its_edges_are_found(harness, footage, monkeypatch):
    monkeypatch.setattr(hit_edges, "refine", lambda clip, scores, span, score_at: clip.shots_around(span))
    harness.call(AddSelects("Day 1", (span_of(footage.reel, 0, 20),)))
    (item,) = harness.call(CutFromVisual(footage.reel, "Cut", ("an unused cat",), dry_run=True)).items
    assert (item.source_in, item.source_out) == (20, 50)


@pytest.mark.parametrize(
    ("typed", "subject", "conditions"),
    [
        ("unused shots of a harbour", "a harbour", "used:no"),
        ("a harbour that I haven\u2019t used yet", "a harbour", "used:no"),
        ("a harbour we never used", "a harbour", "used:no"),
        ("a harbour, not used in the edit", "a harbour", "used:no"),
        ("harbour shots that have not been used", "harbour shots", "used:no"),
        ("a harbour I've already used", "a harbour", "used:yes"),
        ("a used car", "a used car", ""),
        ("a used car that I have not used", "a used car", "used:no"),
        ("a pan not used for cooking", "a pan not used for cooking", ""),
        ("we used to live here", "we used to live here", ""),
    ],
)
def test_plain_phrases(typed, subject, conditions):
    query = readings_of(typed)[0]
    assert (query.subject, query.spelled_conditions) == (subject, conditions)


@pytest.mark.parametrize("suffix", ["otio", "fcpxml"])
def test_an_exported_timeline_uses_the_frames_that_went_into_it(harness, paths, tmp_path, suffix):
    ranges = tuple(span_of(path, 65, 95) for path in paths)
    (file := tmp_path / f"Cut.{suffix}").write_text(harness.call(Export("Cut", ranges, suffix)).text)
    (source,) = harness.call(UpdateUsageSources(add=(str(file),))).sources
    assert (source.unmatched, source.warnings) == ([], [])
    assert [uses(harness, path) for path in paths] == [[(65, 95, file.name)]] * 5


def test_a_file_is_followed_as_it_changes_breaks_and_goes(harness, footage, tmp_path):
    added(harness, file := tmp_path / "Cut.otio", otio_clip(footage.reel, (10, 20)))
    version = harness.call(GetVersions()).used
    file.write_text(otio(otio_clip(footage.reel, (60, 20)), otio_clip("/Music/Theme.wav", (0, 9))))
    eventually(lambda: harness.call(GetVersions()).used != version)
    assert spans(harness, "used:yes", footage.reel) == [(60, 80)]
    assert "Used in Cut.otio, but not matched to the library: Theme.wav." in notes(harness)
    file.write_text("{")
    assert f"{file} cannot be read" in notes(harness)
    file.unlink()
    harness.call(Backup(saved := str(tmp_path / "saved.zip")))
    assert f"{file} is missing" in notes(harness)
    assert spans(harness, "used:yes", footage.reel) == [(60, 80)]
    assert harness.json("used", "remove", "Cut.otio")["sources"] == []
    assert spans(harness, "used:yes", footage.reel) == []
    harness.call(Restore(saved))
    assert spans(harness, "used:yes", footage.reel) == [(60, 80)]


def test_moved_media_is_matched_and_a_namesake_is_not(harness, tmp_path):
    def card(folder, frames, **settings):
        (tmp_path / folder).mkdir()
        return write_numbered_clip(tmp_path / folder / "C0001.mov", frames, fps=25, size=(160, 90), **settings)

    file, hour = tmp_path / "Cut.otio", 90_000
    first, second = card("A", 30, timecode="01:00:00:00"), card("B", 30, timecode="02:00:00:00")
    source = added(
        harness,
        file,
        otio_clip("file:///Volumes/Old%20RAID/C0001.mov", (2 * hour + 5, 10), (2 * hour, 30)),
        otio_clip("/Volumes/Longer/C0001.mov", (hour, 10), (hour, 90)),
        otio_clip("/Volumes/Either/C0001.mov", (0, 10), (0, 30)),
        otio_clip(first, (hour + 20, 5), None),
    )
    assert len(source.unmatched) == 4
    index(harness, first, second)
    (source,) = harness.call(ListUsageSources()).sources
    assert source.unmatched == ["/Volumes/Longer/C0001.mov", "/Volumes/Either/C0001.mov"]
    assert (uses(harness, first), uses(harness, second)) == ([(20, 25, "Cut.otio")], [(5, 15, "Cut.otio")])
    index(harness, renamed := shutil.move(first, tmp_path / "Harbour.mov"))
    assert uses(harness, renamed) == [(20, 25, "Cut.otio")]
    source = added(harness, file, otio_clip(second, (500, 10), (0, 30)))
    assert "timecodes that it does not have" in source.warnings[0]


@pytest.mark.parametrize(
    ("host", "switches"),
    [
        ("python", Switches()),
        ("lua-openfile", Switches()),
        (
            "python",
            Switches(left_offset_rounds_to_nearest=True, vfr_counts_stored_frames=True, edit_lists_ignored=True),
        ),
    ],
    ids=["python", "lua", "counting otherwise"],
)
def test_resolves_timelines_count_to_the_frame(harness, footage, paths, host, switches):
    with running_host(host, double := ResolveDouble(switches=switches), harness.home):
        harness.call(PlaceRanges("Cut", tuple(span_of(path, 65, 95) for path in paths)))
        harness.call(ShowInResolve(span_of(footage.film, 0, 20)))
        slowed = double.add_timeline("Slowed", fps=25)
        slowed.append(double.add_clip(footage.reel), 100, 141).retime(0.5)
        slowed.append(double.add_compound_clip("Montage"))
        slowed.add_title(slowed.end_frame, 10)
        found = harness.call(UpdateUsageSources(read_resolve=True))
    assert [uses(harness, path) for path in paths] == [[(65, 95, "Cut")]] * 5
    assert uses(harness, footage.reel) == [(100, 141, "Slowed")]
    assert (found.project_name, [source.name for source in found.sources]) == ("Project 1", ["Cut", "Slowed"])
    assert "inside Montage" in found.sources[1].warnings[0]


def test_search_goes_by_the_last_reading_and_starts_the_next(harness, footage, monkeypatch):
    monkeypatch.setattr(timeline_keeper, "_REST_WHEN_WANTED_S", 0)
    assert "never been read" in notes(harness)
    # Before the host starts. A reading that began earlier would not know it for the open timeline.
    double = ResolveDouble(timeline_fps=25)
    first, clip = double.add_timeline("First"), double.add_clip(footage.reel)
    first.append(clip, 10, 30)
    with running_host("python", double, harness.home):
        eventually(lambda: spans(harness, "used:yes", footage.reel) == [(10, 30)])
        assert notes(harness) == ""
        monkeypatch.setattr(timeline_keeper, "_OLD_AFTER_S", 0)
        with double.playback():
            eventually(lambda: notes(harness) and double.stalled_calls)
            for item in first.items() + first.items("audio"):
                item.source_in, item.source_out = 12, 32
            double.add_timeline("Second").append(clip, 60, 80)
            assert spans(harness, "used:yes", footage.reel) == [(10, 30)]
            assert "The timelines of Project 1 count as they were a moment ago." in notes(harness)
        eventually(lambda: spans(harness, "used:yes", footage.reel) == [(12, 32), (60, 80)])
        double.switch_project("Another")
        eventually(lambda: spans(harness, "used:yes", footage.reel) == [])


def test_each_cut_of_unused_footage_takes_something_new(harness, footage):
    request = CutFromVisual(footage.reel, "Cut", ("used:no",))
    with running_host("python", ResolveDouble(timeline_fps=25), harness.home):
        items = [item for _ in range(3) for item in harness.call(request).items]
    assert [item.source_in for item in items] == [0, 50, 100]


def test_an_idle_host_is_read_without_being_asked(engine, home):
    (double := ResolveDouble()).add_timeline("Cut")
    with running_host("python", double, home):
        eventually(lambda: engine.timelines.read_if_due() or engine.stores.library.edits.project())
    assert [name for name, _ in engine.stores.library.edits.timelines().values()] == ["Cut"]


def test_a_confined_caller_learns_no_names_from_outside(harness, footage, tmp_path):
    (folder := tmp_path / "shoot").mkdir()
    index(harness, own := write_numbered_clip(folder / "C0002.mov", 60, fps=25, size=(160, 90)))
    harness.call(AddSelects("Secret list", (span_of(footage.reel, 0, 9),)))
    items = otio_clip(own, (0, 20), (0, 60)), otio_clip("/Secret/Secret.mov", (0, 9))
    added(harness, file := tmp_path / "Secret.otio", *items)
    double = ResolveDouble(timeline_fps=25)
    double.switch_project("Secret project")
    double.add_timeline("Secret cut").append(double.add_clip(own), 20, 30)
    with running_host("python", double, harness.home):
        harness.call(UpdateUsageSources(read_resolve=True))
        harness.call(PlaceRanges("Secret too", (span_of(footage.reel, 0, 9),)))
    file.unlink()
    confined = Client(Home(harness.home), str(folder))
    assert uses(confined, own) == [(0, 20, ""), (20, 30, "")]
    assert spans(confined, "used:no", own) == [(30, 60)]
    found = confined.call(Search("used:yes"))
    assert len(found.notes) == 2 and [Path(hit.path) for hit in found.hits] == [own]
    assert "Secret" not in repr(found)
    for name in ("Secret list", "Secret cut", "Secret.otio"):
        with pytest.raises(InvalidRequest, match="not understood"):
            confined.call(Search(f'used:"{name}"'))
