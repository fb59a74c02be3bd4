"""A shoot with timecode and no sync pass: two cameras and a recorder, and a fourth device whose clock was never set."""

from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import opentimelineio as otio
import pytest

from tests.cameras import write_bwf
from tests.operations.test_subtitle_languages import write_subtitles
from tests.shoot import CAMERA
from tests.speech import RATE_HZ, tone, track, write_clip
from video_harness.media.rhythm.measuring import measure
from video_harness.media.rhythm.spectrum import loudness_lufs
from video_harness.protocol.editing import Cut
from video_harness.protocol.movies import RenderMovie
from video_harness.protocol.searching import Search
from video_harness.protocol.stories import CutStory, ExportStory

pytestmark = pytest.mark.slow

DAY, TEN_S = "2024-05-31", 36_000
FLOOD, GOATS = "The valley was flooded.", "I stayed with the goats."


def chatter(seed, seconds=12):
    """Bursts at uneven times and pitches, with a pause around each subtitle."""
    rng = np.random.default_rng(seed)
    starts_s = [at_s for at_s in np.cumsum(rng.uniform(0.2, 0.4, 5 * seconds)) if at_s < seconds - 1 and at_s % 3 < 2]
    voices = (sum(tone(0.12, pitch * n) for n in (1, 2, 3, 5)) for pitch in rng.uniform(200, 700, len(starts_s)))
    return track(seconds, *zip(starts_s, voices, strict=True)) / 8


def recorded(path, sound, start_s):
    write_bwf(path, start_s, f"{DAY} 10:00:00", seconds=(seconds := len(sound) // RATE_HZ))
    resampled = np.interp(np.arange(8000 * seconds) * RATE_HZ / 8000, np.arange(len(sound)), sound)
    samples = (resampled * 32_767).astype("<i2").tobytes()
    path.write_bytes(path.read_bytes()[: -len(samples)] + samples)


def filmed(path, sound, timecode, cues):
    write_clip(path, sound, timecode=timecode, tags={"creation_time": f"{DAY}T{timecode[:8]}Z"})
    write_subtitles(path.with_suffix(".srt"), cues)


@pytest.fixture(scope="module")
def shoot(new_harness, tmp_path_factory):
    harness, card, rng = new_harness(), tmp_path_factory.mktemp("card"), np.random.default_rng(0)
    event = chatter(1)
    filmed(card / "A001.MOV", CAMERA.record(event, RATE_HZ, rng), "10:00:00:00", [(3, 5, FLOOD), (6, 8, GOATS)])
    filmed(card / "B001.MOV", event[RATE_HZ:] / 2, "10:00:01:00", [(2, 4, FLOOD), (5, 7, GOATS)])
    recorded(card / "T001.WAV", event, TEN_S - 0.4)
    recorded(card / "T002.WAV", chatter(2), TEN_S)
    write_subtitles(card / "T002.srt", [(3, 5, "Pass me the ladder.")])
    for name, level, words in (("C0001.MOV", 0.02, "Softly does it."), ("C0002.MOV", 0.7, "Mind your backs!")):
        write_clip(card / name, track(4, (1, level * tone(2, 500) / np.abs(tone(2, 500)).max())), fps=27)
        write_subtitles((card / name).with_suffix(".srt"), [(1, 3, words)])
    write_clip(card / "C0003.MOV", track(14, (1, tone(4, 500)), (8, tone(6, 500))))
    said = [(1, 3, "We sold the farm."), (3, 5, "Nobody minded much."), (8, 10, "Then winter came.")]
    write_subtitles(card / "C0003.srt", said)
    subtitled = [file for file in card.iterdir() if file.suffix != ".srt" and file.stem != "T001"]
    harness.run("index", *subtitled, "--passes", "speech")
    harness.run("index", card, "--passes", "picture")
    return SimpleNamespace(call=harness.call, folder=tmp_path_factory.mktemp("out"))


def test_timecode_is_put_right_or_refused_by_what_was_heard(shoot):
    result = shoot.call(Cut(("said:flooded",), str(file := shoot.folder / "cut.otio")))
    _, sound = otio.adapters.read_from_file(str(file)).find_clips()
    assert sound.name == "T001.WAV"
    assert not any("timecode" in warning for warning in result.warnings)
    start_s = sound.source_range.start_time.to_seconds() - sound.available_range().start_time.to_seconds()
    assert start_s == pytest.approx(3, abs=0.03)
    assert shoot.call(Search("said:ladder")).hits[0].picture is None


def test_a_line_that_two_cameras_heard_is_one_hit_and_is_cut_in_once(shoot):
    (hit,) = shoot.call(Search("said:flooded")).hits
    assert sorted(each.path[-8:] for each in (hit, *hit.similar)) == ["A001.MOV", "B001.MOV"]
    cut = Cut(("said:flooded", "said:goats"), str(shoot.folder / "all.otio"), hits_per_query="all")
    assert [item.query for item in shoot.call(cut).items] == ["said:flooded", "said:goats"]

    first, again, other = shoot.call(CutStory("Twice", f'"{FLOOD}"\n"the valley"\n"{GOATS}"', dry_run=True)).beats
    assert [len(beat.shots) for beat in (first, again, other)] == [1, 0, 1]
    assert {each.path[-8:] for each in (*first.shots, *first.alternatives)} == {"A001.MOV", "B001.MOV"}


def heard_lufs(movie, *stretches_s):
    with av.open(movie.file) as container:
        ticks = range(container.duration // 10_000)
    power = measure(Path(movie.file), 0, ticks).power
    return [loudness_lufs(power[round(100 * start_s) : round(100 * end_s)]) for start_s, end_s in stretches_s]


def test_speech_from_a_quiet_and_a_loud_clip_is_levelled_and_a_movie_says_nothing_of_resolve(shoot):
    shoot.call(CutStory("Level", '"Softly does it"\n"Mind your backs"', fps="27"))
    movie = shoot.call(RenderMovie("Level", size="64x48"))
    plain = shoot.call(Cut(("said:softly", "said:backs"), str(shoot.folder / "plain.mp4"), size="64x48")).movie
    for each in (movie, plain):
        assert heard_lufs(each, (0.5, 1.5), (2.8, 3.8)) == pytest.approx([-23, -23], abs=1.5)
    exported = shoot.call(ExportStory("Level", "fcpxml"))
    assert exported.text.count("<adjust-volume") == 2
    assert "Resolve may refuse" in exported.warnings[0]
    assert movie.warnings == []


def test_a_line_runs_on_to_a_pause_or_says_that_it_found_none(shoot):
    farm, winter = shoot.call(CutStory("Edges", '"We sold the farm"\n"Then winter came"', dry_run=True)).beats
    assert farm.shots[0].source_in < 25 < 125 < farm.shots[0].source_out < 150
    assert farm.notes == ['It takes in "Nobody minded much." too, since there is no pause to cut in.']
    (note,) = winter.notes
    assert note.startswith("C0003.MOV is cut in speech at 00:00:10")
