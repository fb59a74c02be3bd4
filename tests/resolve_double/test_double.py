"""The stand-in behaves as Resolve is reported to, so that a product which passes against it has met the traps."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from fractions import Fraction

import av
import pytest
from PIL import Image

from tests.clips import write_numbered_clip
from tests.harness import eventually
from tests.resolve_double import FLIPS, ResolveDouble
from tests.resolve_double.proxy import unwrap
from tests.resolve_double.timecode import exact_rate, to_frame, to_timecode

START = 86400


class Script:
    """A project with one clip and an empty timeline, as a script holds them."""

    def __init__(self, flip=None, fps=24, **options):
        self.double = ResolveDouble(switches=FLIPS[flip] if flip else None, **options)
        self.double.add_clip("/card/a.mov", FPS=float(fps))
        self.project = self.double.resolve.GetProjectManager().GetCurrentProject()
        self.pool = self.project.GetMediaPool()
        self.clip = self.pool.GetRootFolder().GetClipList()[0]
        self.timeline = self.pool.CreateEmptyTimeline("Cut")

    def append(self, start=0, end=24, **keys):
        return self.pool.AppendToTimeline([{"mediaPoolItem": self.clip, "startFrame": start, "endFrame": end, **keys}])

    def spans(self, track_type="video", track=1):
        return [(item.start - START, item.end - START) for item in unwrap(self.timeline).items(track_type, track)]

    def mark(self, frame=0, color="Blue", name="Cat", duration=1, custom_data=""):
        return self.clip.AddMarker(frame, color, name, "", duration, custom_data)


def test_a_proxy_has_every_attribute_hides_the_model_and_equals_nothing():
    script = Script()
    assert hasattr(script.clip, "Invented")
    assert script.clip.Invented is script.clip.markers is None
    assert "AddMarker" in dir(script.clip) and "Invented" not in dir(script.clip)
    assert script.project.GetCurrentTimeline() != script.timeline
    assert script.project.GetCurrentTimeline().GetUniqueId() == script.timeline.GetUniqueId()
    script.clip.GetClipProperty()["Frames"] = "1"
    assert script.clip.GetClipProperty("Frames") == "240"


def test_a_frame_holds_one_marker_with_a_name_and_a_marker_colour():
    script = Script()
    assert script.mark(3.9)
    assert not any([script.mark(3, name="Dog"), script.mark(4, "Orange"), script.mark(5, name="")])
    assert script.clip.GetMarkers() == {
        3: {"color": "Blue", "name": "Cat", "note": "", "duration": 1, "customData": ""}
    }


def test_deleting_by_custom_data_removes_one_marker():
    script = Script()
    script.mark(1, custom_data="ours")
    script.mark(2, custom_data="ours")
    assert script.clip.DeleteMarkerByCustomData("ours")
    assert list(script.clip.GetMarkers()) == [2]


def test_clip_markers_reach_only_items_appended_later():
    script = Script()
    script.mark(1)
    (item,) = script.append()
    script.mark(2)
    assert list(item.GetMarkers()) == [1]


def test_timeline_markers_count_from_its_start_and_record_frames_do_not():
    script = Script()
    script.append()
    assert script.timeline.AddMarker(0, "Blue", "Cat", "", 1)
    assert not script.timeline.AddMarker(START, "Blue", "Cat", "", 1)
    script.append(recordFrame=0)
    assert script.spans() == script.spans("audio") == [(-START, 24 - START), (0, 24)]


def test_mixed_rates_round_down_and_left_offset_counts_timeline_frames():
    (item,) = Script(fps=30).append(135, 146)
    assert (item.GetLeftOffset(), item.GetDuration()) == (108, 8)


def test_appends_report_success_and_place_nothing():
    script = Script()
    assert script.append(trackIndex=1)
    assert script.append(trackIndex=3, mediaType=1)
    unwrap(script.timeline).lock("video", 1)
    assert script.append()
    assert script.timeline.GetEndFrame() == START


def test_deleting_an_item_leaves_its_sound_and_fails_on_fairlight():
    script = Script()
    items = script.append()
    script.double.page = "fairlight"
    assert not script.timeline.DeleteClips(items)
    script.double.page = "edit"
    assert script.timeline.DeleteClips(items)
    assert (script.spans(), script.spans("audio")) == ([], [(0, 24)])


def test_timelines_have_unique_names_appear_as_clips_and_cannot_be_deleted_while_current():
    script = Script()
    assert script.pool.CreateEmptyTimeline("Cut") is None
    assert [clip.GetClipProperty("File Path") for clip in script.pool.GetRootFolder().GetClipList()][1:] == [""]
    assert not script.pool.DeleteTimelines([script.timeline])
    script.double.add_timeline("Other")
    assert script.pool.DeleteTimelines([script.timeline])
    assert script.double.timeline("Cut") is None


def test_a_new_bin_may_repeat_a_name_and_becomes_current():
    script = Script()
    bins = [script.pool.AddSubFolder(script.pool.GetRootFolder(), "Day 1") for _ in range(2)]
    assert script.double.bin_paths == ["Master", "Master/Day 1", "Master/Day 1"]
    assert script.double.current_bin_path == "Master/Day 1"
    assert script.pool.DeleteFolders(bins)
    assert script.double.bin_paths == [script.double.current_bin_path] == ["Master"]


def test_the_media_page_has_no_playhead():
    script = Script()
    script.append()
    assert script.timeline.GetCurrentVideoItem().GetStart() == START
    script.double.page = "media"
    assert not script.timeline.GetCurrentTimecode() and not script.timeline.SetCurrentTimecode("01:00:00:01")


def test_dialogs_and_closed_projects_refuse_writes():
    script = Script(edition="free")
    with script.double.dialog():
        assert (script.mark(), script.append(), script.clip.GetName()) == (False, None, "a.mov")
    script.double.before_call("AddMarker", lambda: script.double.switch_project("Other"), nth=2)
    assert [script.mark(1), script.mark(2)] == [True, False]
    script.double.switch_project("Project 1")
    assert not script.clip.AnalyzeForIntellisearch()
    assert script.double.upgrade_dialog_opened and not script.mark(3)
    assert script.double.calls["AddMarker"] == 4


@pytest.mark.parametrize("state", ["playback", "dialog"])
@pytest.mark.parametrize("injected", [False, True])
def test_a_stalled_write_happens_later(state, injected):
    script = Script("dialog_hangs")
    with ThreadPoolExecutor() as threads, ExitStack() as stack:
        if injected:
            script.double.before_call("AddMarker", lambda: stack.enter_context(getattr(script.double, state)()))
        else:
            stack.enter_context(getattr(script.double, state)())
        marked = threads.submit(script.mark)
        eventually(lambda: script.double.stalled_calls)
        assert not unwrap(script.clip).markers
    assert marked.result()


def twice_on_one_frame(script):
    script.append(recordFrame=START)
    script.append(recordFrame=START)
    return script.spans()


def onto_a_missing_track(script):
    script.append(trackIndex=2, mediaType=1)
    return len(script.spans()), len(script.spans(track=2))


def listed_with_a_transition(script):
    script.append()
    unwrap(script.timeline).add_transition(START + 24)
    return len(script.timeline.GetItemListInTrack("video", 1))


def parked(script):
    assert script.timeline.SetCurrentTimecode("01:00:00:05")
    return unwrap(script.timeline).playhead - START


def marked_frames(script):
    script.clip.SetMarkInOut(2, 4)
    return list(unwrap(script.clip).marked_frames)


def project_once_closed(script):
    script.double.close_project()
    assert script.double.resolve.GetCurrentPage() is None
    return script.double.resolve.GetProjectManager().GetCurrentProject() is not None


@pytest.mark.parametrize(
    ("flip", "options", "observe", "usual", "flipped"),
    [
        ("end_frame_inclusive", {}, lambda script: script.append()[0].GetDuration(), 24, 25),
        ("occupied_range_slides", {}, twice_on_one_frame, [(0, 24)], [(0, 24), (24, 48)]),
        ("missing_track_lands_on_first", {}, onto_a_missing_track, (0, 1), (1, 0)),
        ("left_offset_rounds_to_nearest", {"fps": 30}, lambda script: script.append(1)[0].GetLeftOffset(), 0, 1),
        ("transitions_listed", {}, listed_with_a_transition, 2, 1),
        ("rate_truncated", {"timeline_fps": 23.976}, lambda s: s.timeline.GetSetting("timelineFrameRate"), 23.976, 23),
        ("first_playhead_set_ignored", {}, lambda script: [parked(script), parked(script)], [5, 5], [0, 5]),
        ("marker_past_end_stored", {}, lambda script: script.mark(240), False, True),
        ("negative_marker_stored", {}, lambda script: script.mark(-1), False, True),
        ("zero_duration_marker_stored", {}, lambda script: script.mark(duration=0), False, True),
        ("float_marker_keys", {}, lambda script: script.mark() and str(*script.clip.GetMarkers()), "0", "0.0"),
        ("marker_miss_is_none", {}, lambda script: script.clip.GetMarkerByCustomData("ours"), {}, None),
        ("mark_out_inclusive", {}, marked_frames, [2, 3, 4], [2, 3]),
        ("audio_mapping_absent_on_free", {"edition": "free"}, lambda s: bool(s.clip.GetAudioMapping), True, False),
        ("project_manager_has_project", {}, project_once_closed, True, False),
        ("empty_lists_are_none", {}, lambda script: script.pool.GetSelectedClips(), [], None),
    ],
)
def test_a_switch_changes_what_a_script_sees(flip, options, observe, usual, flipped):
    assert (observe(Script(**options)), observe(Script(flip, **options))) == (usual, flipped)


def test_import_probes_the_file(tmp_path):
    path = write_numbered_clip(tmp_path / "a.mov", 30, fps=Fraction(30000, 1001), timecode="01:00:59;20")
    script = Script()
    assert not script.pool.ImportMedia([{"FilePath": str(path)}, __file__, str(tmp_path / "missing.mov")])
    (clip,) = script.pool.ImportMedia([str(path)])
    expected = {"FPS": 29.97, "Frames": "30", "End": "29", "End TC": "01:01:00;22", "Drop frame": "1", "Type": "Video"}
    assert expected.items() <= clip.GetClipProperty().items()


@pytest.mark.parametrize(("flip", "copies"), [(None, 1), ("import_duplicates", 2)])
def test_a_still_is_imported_again_and_placed_at_its_default_length(tmp_path, flip, copies):
    Image.new("RGB", (16, 16)).save(tmp_path / "still.png")
    script = Script(flip)
    for _ in range(2):
        (script.clip,) = script.pool.ImportMedia([str(tmp_path / "still.png")])
    assert [clip.name for clip in script.double.clips].count("still.png") == copies
    assert script.append(0, 1)[0].GetDuration() == 120


@pytest.mark.parametrize(
    ("flip", "settings", "usual", "flipped"),
    [
        ("vfr_counts_stored_frames", {"frames": [0, 1, 2, 5, 6, 7]}, [0, 1, 2, 2, 2, 5, 6, 7], [0, 1, 2, 5, 6, 7]),
        ("edit_lists_ignored", {"frames": 18, "start_frame": -15}, [0, 1, 2], list(range(-15, 3))),
    ],
)
def test_a_switch_changes_which_picture_a_frame_shows(tmp_path, flip, settings, usual, flipped):
    path = write_numbered_clip(tmp_path / "a.mp4", **settings)
    clips = [ResolveDouble(switches=switches).add_clip(path) for switches in (None, FLIPS[flip])]
    assert [clip.footage.pictures for clip in clips] == [usual, flipped]
    assert [clip.frame_count for clip in clips] == [len(usual), len(flipped)]


@pytest.mark.parametrize(("switches", "first_picture"), [(None, None), (FLIPS["counts_from_first_picture"], 2)])
def test_a_picture_that_starts_after_its_sound_has_black_before_it(tmp_path, switches, first_picture):
    with av.open(tmp_path / "late.mov", "w") as container:
        video, sound = container.add_stream("mjpeg", 24, pix_fmt="yuvj420p"), container.add_stream("pcm_s16le", 8000)
        silence = av.AudioFrame("s16", "stereo", 4000)
        silence.sample_rate, silence.pts = 8000, 0
        container.mux(sound.encode(silence))
        for number in range(6, 12):
            picture = av.VideoFrame(16, 16, "yuvj420p")
            picture.pts = number
            container.mux(video.encode(picture))
    double = ResolveDouble(switches=switches)
    item = double.add_timeline("Cut").append(double.add_clip(tmp_path / "late.mov"), 2, 5)
    assert item.first_picture == first_picture


@pytest.mark.parametrize(("frame", "timecode"), [(1799, "00:00:59;29"), (1800, "00:01:00;02"), (107892, "01:00:00;00")])
def test_drop_frame_timecode(frame, timecode):
    assert to_timecode(frame, exact_rate(29.97), drop_frame=True) == timecode
    assert to_frame(timecode, exact_rate(29.97)) == frame
