"""A cut of several tracks, in Resolve and in the files that stand in for it."""

import wave
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
import PIL.Image
import pytest
from msgspec import structs

from tests.clips import numbered_image
from tests.edit.samples import FILM, NTSC, placed
from tests.in_process import running_engine
from tests.resolve_double import FLIPS, ResolveDouble
from tests.resolve_double.timeline import Item
from tests.resolve_hosts import HOST_KINDS, running_host
from video_harness.access.caller import Caller
from video_harness.core.errors import GuardFailed, HarnessError
from video_harness.edit.selecting import Selector
from video_harness.edit.selects import Recording
from video_harness.home import Home
from video_harness.jobs.request_job import RequestJob
from video_harness.protocol.resolve import SourceRange
from video_harness.resolve.delivery import Delivery
from video_harness.store.pairs import Pair

DUCKED = [(0, 0.8), (20, 0.8), (30, 0.1), (100, 0.1), (120, 0.8), (160, 0.8), (180, 0)]
# On a timeline at 23.976: each item's clip, first and last record frames, and first source frame.
TRACKS = {
    "video": [
        [("film.mov", 10, 60, 65), ("DSC1.jpg", 100, 137, 0), ("film.mov", 137, 170, 3)],
        [("drop.mov", 40, 83, 20)],
    ],
    "audio": [
        [("film.mov", 10, 60, 65), ("drop.mov", 70, 110, 50), ("film.mov", 137, 170, 3)],
        [("music.wav", 0, 25, 24), ("music.wav", 25, 110, 49), ("music.wav", 110, 180, 134)],
    ],
}


class Desk:
    def __init__(self, engine, footage, folder):
        self._engine, self.home = engine, engine.stores.home.folder
        PIL.Image.fromarray(numbered_image(1)).save(folder / "DSC1.jpg")
        with wave.open(str(folder / "music.wav"), "wb") as file:
            file.setparams((1, 2, 8_000, 0, "NONE", ""))
            file.writeframes(bytes(2 * 80_000))
        self.cut = [
            placed(self._select(footage.film, 65, "Hello"), 10, 60, video=1, audio=1),
            placed(self._select(footage.drop, 20, "boats"), 40, 83, video=2),
            placed(self._select(footage.drop, 50, "narration"), 70, 110, audio=1),
            placed(self._select(folder / "DSC1.jpg", 0, "a photo"), 100, 137, video=1),
            placed(self._select(footage.film, 3, "Goodbye"), 137, 170, video=1, audio=1),
            placed(self._select(folder / "music.wav", 25, ""), 0, 180, audio=2, levels=DUCKED),
        ]
        self.swapped = [*self.cut[:1], placed(self._select(footage.late, 5, "boats"), 40, 83, video=2), *self.cut[2:]]

    def send(self, selects=None, fps=FILM, name="Story"):
        return self._service(Delivery).as_cut(name, selects or self.cut, Fraction(fps))

    def _select(self, path, source_in, query):
        wanted = SourceRange(media_id=str(path), source_in=source_in, source_out=source_in + 1, query=query)
        return self._service(Selector).for_ranges([wanted])[0]

    def _service(self, kind):
        return self._engine.services.for_request(Caller(Home(self.home), {}, RequestJob("cut", None))).get(kind)


@pytest.fixture(scope="module")
def desk(footage, tmp_path_factory):
    with running_engine(Home(tmp_path_factory.mktemp("home"))) as engine:
        yield Desk(engine, footage, tmp_path_factory.mktemp("card"))


@pytest.fixture
def double(desk):
    with running_host("python", double := ResolveDouble(timeline_fps=FILM), desk.home):
        yield double


def tracks_of(timeline):
    def row(item):
        return item.name, item.start - timeline.start_frame, item.end - timeline.start_frame, item.source_in

    return {
        kind: [list(map(row, timeline.items(kind, n + 1))) for n in range(timeline.GetTrackCount(kind))]
        for kind in TRACKS
    }


def music_of(timeline):
    levels = [(item.volume_db, item.fades["FadeOut"]) for item in timeline.items("audio", 2)]
    ramps = [(each.start, each.end) for each in timeline.tracks["audio"][1].transitions]
    return levels, [(start - timeline.start_frame, end - timeline.start_frame) for start, end in ramps]


MUSIC = [(-1.94, 0), (-20, 0), (-1.94, 20)], [(20, 30), (100, 120)]
FLIPPED = ["end_frame_inclusive", "occupied_range_slides", "missing_track_lands_on_first", "rate_truncated"]


@pytest.mark.parametrize(("kind", "flip"), [*((kind, None) for kind in HOST_KINDS), *(("python", f) for f in FLIPPED)])
def test_every_item_and_level_lands_exactly_and_only_once(desk, kind, flip):
    double = ResolveDouble("studio" if kind == "python" else "free", FLIPS.get(flip), FILM)
    with running_host(kind, double, desk.home):
        first, again = desk.send(), desk.send()
    (timeline,) = double.timelines
    assert [(each.status, each.appended, each.warnings) for each in (first, again)] == [
        ("placed", 6, []),
        ("placed", 0, []),
    ]
    assert (tracks_of(timeline), music_of(timeline)) == (TRACKS, MUSIC)
    assert [len(item.linked) for item in timeline.items()] == [2, 1, 2]
    markers = {frame: marker["name"] for frame, marker in timeline.markers.items()}
    assert markers == {10: "Hello", 40: "boats", 70: "narration", 100: "a photo", 137: "Goodbye"}


@pytest.mark.parametrize("fps", [25, NTSC])
def test_the_timeline_takes_the_cuts_rate_and_slower_clips_leave_no_gap(desk, double, fps):
    result = desk.send([placed(desk.cut[0], 10, 34, video=1), placed(desk.cut[4], 34, 60, video=1), desk.cut[5]], fps)
    timeline = double.timeline("Story")
    rows = tracks_of(timeline)["video"][0]
    assert (timeline.rate, rows[0][1], rows[-1][2], sum(end - start for _, start, end, _ in rows)) == (fps, 10, 60, 50)
    assert (rows[0][3], next(row[3] for row in rows if row[1] == 34)) == (65, 3)
    assert music_of(timeline) == ([(-20, 20)], [])
    assert "music.wav stays at its ducked level" in result.warnings[-2]


def test_a_rate_that_is_refused_keeps_each_edit_at_its_time(desk):
    double = ResolveDouble(switches=FLIPS["custom_rate_refused"], timeline_fps=FILM)
    with running_host("python", double, desk.home):
        result = desk.send(desk.cut[:2], 2 * FILM)
    assert tracks_of(double.timeline("Story"))["video"] == [[("film.mov", 5, 30, 65)], [("drop.mov", 20, 41, 20)]]
    assert "drop.mov ends at 01:00:01:17 in place of 01:00:01:18" in result.warnings[0]
    assert "runs at 23.976 fps and the cut at 47.952" in result.warnings[-2]
    assert not double.timeline("Story").has_own_settings


def test_an_old_resolve_gets_what_it_can_take_and_a_file_with_the_rest(desk):
    double = ResolveDouble(timeline_fps=FILM, version=(19, 0, 3, 5))
    with running_host("python", double, desk.home):
        result = desk.send(name="Old")
    assert tracks_of(double.timeline("Old"))["audio"] == [TRACKS["audio"][0], [("music.wav", 0, 180, 24)]]
    still, levels, remedy = result.warnings
    assert "did not place DSC1.jpg on video track 1 at 01:00:04:04" in still and "music.wav plays as recorded" in levels
    assert result.files[0] in remedy and len(otio.adapters.read_from_file(result.files[0]).tracks) == 4


def test_a_recorder_is_heard_in_place_of_the_camera(desk, double):
    music = desk.cut[5]
    recorded = (Recording(music.path, music.facts, Pair(music.media_id, 1.001, 1.0, 1.0)),)
    assert desk.send([structs.replace(each, recordings=recorded) for each in desk.cut[:2]]).warnings == []
    assert tracks_of(double.timeline("Story"))["audio"][0] == [("music.wav", 10, 60, 89)]


@pytest.mark.slow
def test_what_the_editor_has_done_is_never_touched(desk, double):
    desk.send()
    timeline = double.timeline("Story")
    timeline.DeleteClips(timeline.items("video", 2))
    timeline.items("audio", 2)[1].volume_db = 0.0
    edited = tracks_of(timeline), music_of(timeline)
    (warning,) = desk.send().warnings
    assert "It differs now, and is left as it is" in warning
    results = [desk.send(selects) for selects in (desk.swapped, desk.swapped, desk.cut, desk.cut[:1] + desk.cut[2:])]
    assert [(each.timeline_name, each.appended) for each in results] == [
        ("Story 2", 6),
        ("Story 2", 0),
        ("Story", 0),
        ("Story 3", 5),
    ]
    assert (tracks_of(timeline), music_of(timeline)) == edited
    assert [item.name for item in double.timeline("Story 2").items("video", 2)] == ["late.mp4"]


def test_the_editors_own_timeline_of_that_name_is_left_alone(desk, double):
    (mine := double.add_timeline("Story")).add_title(mine.start_frame + 500, 10)
    assert desk.send().timeline_name == "Story 2"
    assert (len(mine.items()), mine.GetTrackCount("video"), tracks_of(double.timeline("Story 2"))) == (1, 1, TRACKS)


@pytest.mark.parametrize("call", ["SetMarkInOut", "AddTransition"])
def test_a_cut_that_was_interrupted_is_finished(desk, double, call):
    def wander():
        double.switch_project("Another") if call == "AddTransition" else double.open_timeline("Other")

    other = double.add_timeline("Other")
    double.before_call(call, wander, nth=1 + (call == "AddTransition"))
    with pytest.raises(GuardFailed):
        desk.send()
    double.switch_project("Project 1")
    assert desk.send().warnings == []
    timeline = double.timeline("Story")
    assert (tracks_of(timeline), music_of(timeline), other.items(), len(double.timelines)) == (TRACKS, MUSIC, [], 2)


def test_a_first_item_that_ends_late_is_never_removed_with_one_of_the_editors(desk):
    double = ResolveDouble(switches=FLIPS["end_frame_inclusive"], timeline_fps=FILM)
    timeline = double.add_timeline("Story")
    double.before_call("AppendToTimeline", lambda: timeline.add_title(timeline.start_frame + 500, 10))
    with running_host("python", double, desk.home), pytest.raises(GuardFailed):
        desk.send()
    assert timeline.items()[-1].name == "Text"


def test_a_crossfade_that_is_refused_is_reported(desk, double, monkeypatch):
    monkeypatch.setattr(Item, "AddTransition", lambda *_: None)
    assert "did not take every volume, fade and crossfade of music.wav" in desk.send().warnings[0]


def test_a_locked_track_is_reported(desk, double):
    double.add_timeline("Story").lock("audio")
    with pytest.raises(HarnessError, match="locked"):
        desk.send()


def test_with_resolve_absent_the_files_hold_the_latest_cut(desk):
    results = [desk.send(selects, name="Saved") for selects in (desk.swapped, desk.cut, desk.cut)]
    assert [(Path(each.file).name, each.appended) for each in results] == [("Saved.otio", n) for n in (6, 6, 0)]
    tracks = otio.adapters.read_from_file(results[-1].file).tracks
    starts = [
        [(clip.name, round(clip.range_in_parent().start_time.value_rescaled_to(float(FILM)))) for clip in clips]
        for clips in (track.find_clips() for track in tracks)
    ]
    assert starts == [[row[:2] for row in rows] for rows in (*TRACKS["video"], TRACKS["audio"][0])] + [
        [("music.wav", 0)]
    ]
    assert any("survive in .edl" in warning for warning in results[-1].warnings)
