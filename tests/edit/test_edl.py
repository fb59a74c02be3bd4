from fractions import Fraction

import opentimelineio as otio
import pytest

from tests.edit.samples import AWKWARD_TEXT, CLOCKS, FILM, NTSC, export, mixed_rates, select, sound, still
from video_harness.core.errors import LimitExceeded


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cut.edl"


def read_back(file, fps=25):
    return otio.adapters.read_from_string(file.read_text(encoding="utf-8"), "cmx_3600", rate=float(fps))


def fields(file, prefix="0"):
    return [line.split() for line in file.read_text(encoding="utf-8").splitlines() if line.startswith(prefix)]


@pytest.mark.parametrize(("fps", "timecode", "count", "one_hour"), CLOCKS)
def test_events_are_in_media_timecode(file, fps, timecode, count, one_hour):
    selects = [select(span=span, fps=fps, start_timecode=timecode) for span in [(10, 4000), (7300, 7310)]]
    assert export(file, "Selects", selects) == []
    [track] = read_back(file, fps).tracks
    ranges = [(clip.source_range.start_time.value, clip.source_range.duration.value) for clip in track]
    assert ranges == [(count + 10, 3990), (count + 7300, 10)]
    assert otio.opentime.from_timecode(fields(file)[0][6], float(fps)).value == one_hour
    assert fields(file, "FCM") == [["FCM:", "DROP" if ";" in timecode else "NON-DROP", "FRAME"]]


def test_a_source_that_counts_differently_is_announced(file):
    export(file, "Selects", [select(fps=NTSC), select("b.mov", fps=NTSC, start_timecode="10:00:00;00")])
    assert [mode for _, mode, _ in fields(file, "FCM")] == ["NON-DROP", "DROP"]


def test_sound_goes_with_its_picture(file):
    export(file, "Selects", [select(audio=sound(6)), select("b.mov", audio=sound(1)), select("c.mov")])
    timeline = read_back(file)
    tracks = {track.name: [clip.name for clip in track] for track in timeline.tracks}
    assert tracks == {"V": ["a.mov", "b.mov", "c.mov"], "A1": ["a.mov", "b.mov"], "A2": ["a.mov"]}


def test_mixed_rates_get_speed_lines_and_leave_no_gaps(file):
    warnings = export(file, "Selects", mixed_rates())
    cuts = ["01:00:00:00", "01:00:02:00", "01:00:03:16", "01:00:05:18", "01:00:06:13"]
    assert [event[6] for event in fields(file)] == cuts[:-1]
    assert [event[7] for event in fields(file)] == cuts[1:]
    assert [line[1:3] for line in fields(file, "M2")] == [["1", "030.0"], ["2", "024.0"], ["3", "059.9"]]
    assert sum("speed lines" in warning for warning in warnings) == 1


def take(start_s, **facts):
    recording = {"kind": "sound", "width": 0, "height": 0, "audio": sound(1), "time_of_day_s": Fraction(start_s)}
    return select("T001.WAV", (50, 100), **recording | facts)


@pytest.mark.parametrize(("fps", "timecode", "count", "one_hour"), CLOCKS)
def test_sound_counts_at_the_timelines_rate(file, fps, timecode, count, one_hour):
    picture = select(fps=fps, start_timecode=f"05{timecode[2:]}")
    assert export(file, "Selects", [picture, take(count / fps)]) == []
    event = fields(file)[1]
    assert event[4] == f"10:00:02{timecode[8:]}"
    assert read_back(file, fps).audio_tracks()[0][-1].duration().value == int(2 * fps)
    assert fields(file, "M2") == []


def test_sound_keeps_its_recorders_way_of_counting(file):
    dropped = take(1_078_920 / NTSC, start_timecode="10:00:00;00", timecode_fps=NTSC)
    export(file, "Selects", [select(fps=NTSC), dropped])
    assert fields(file)[1][4] == "10:00:02;00"
    export(file, "Sound alone", [dropped])
    assert fields(file)[0][4:7:2] == ["10:00:02;00", "01:00:00;00"]


@pytest.mark.parametrize(
    ("night", "fps", "sources"),
    [
        (select(start_timecode="23:59:59:00"), 25, ["23:59:59:10", "24:00:00:00", "00:00:00:00", "00:00:01:10"]),
        (
            select(fps=NTSC, start_timecode="23:59:59;00"),
            NTSC,
            ["23:59:59;10", "24:00:00;00", "00:00:00;00", "00:00:01;00"],
        ),
        (take(86_397 / Fraction(1000, 1001)), FILM, ["23:59:59:00", "24:00:00:00", "00:00:00:00", "00:00:00:23"]),
        (select(start_timecode="23:59:57:15"), 25, ["23:59:58:00", "24:00:00:00"]),
        (select(start_timecode="23:59:59:15"), 25, ["00:00:00:00", "00:00:02:00"]),
    ],
)
def test_no_event_runs_past_midnight(file, night, fps, sources):
    warnings = export(file, "Selects", [night], Fraction(fps))
    assert [timecode for event in fields(file) for timecode in event[4:6]] == sources
    assert read_back(file, fps).duration().value == int(50 * fps / night.facts.media_fps)
    assert ["past midnight" in warning for warning in warnings] == [True] * (len(sources) == 4)
    assert len(fields(file, "* LOC")) == 1


def test_timecode_overlaps_across_midnight_too(file):
    [warning] = export(file, "Selects", [select(start_timecode="23:59:00:00"), select("b.mov")])
    assert "overlapping timecode" in warning


def test_a_still_is_a_frozen_frame(file):
    export(file, "Selects", [select(), still()])
    _, photo = read_back(file).find_clips()
    assert (photo.duration().value, photo.effects[0].time_scalar) == (125, 0)


def test_every_file_has_a_reel_of_its_own(file):
    names = ["A/C0001.MP4", "B/C0001.MP4", "my clip.mov", "車.mov", "bl.mov", "x" * 40 + ".mov", "A/C0001.MP4"]
    export(file, "Selects", [select(name) for name in names])
    assert [event[1] for event in fields(file)] == ["C0001", "C0001_2", "my_clip", "CLIP", "bl_2", "x" * 32, "C0001"]


def test_text_never_becomes_an_event(file):
    export(file, AWKWARD_TEXT, [select(AWKWARD_TEXT, query=AWKWARD_TEXT)])
    timeline = read_back(file)
    [clip] = timeline.find_clips()
    assert timeline.name == clip.name == clip.markers[0].name == AWKWARD_TEXT.replace("\n", " ")


def test_only_clips_with_overlapping_timecode_get_a_warning(file):
    assert export(file, "Selects", [select(), select("b.mov", start_timecode="10:00:00:00")]) == []
    [warning] = export(file, "Selects", [select(), select("b.mov")])
    assert "a.mov and /footage/b.mov have overlapping timecode" in warning


@pytest.mark.parametrize(
    ("selects", "fps", "reason"),
    [
        ([select()] * 1000, None, "999 events"),
        ([select(fps=120)], Fraction(25), "a.mov runs at 120"),
        ([select()], Fraction(100), "the timeline runs at 100"),
        ([select(span=(0, 10_000))] * 207, None, "24:00:00:00"),
    ],
)
def test_what_an_edl_cannot_hold_is_refused(file, selects, fps, reason):
    with pytest.raises(LimitExceeded, match=reason):
        export(file, "Selects", selects, fps)
    assert not file.exists()
