"""The services that hear music and speech, and that find cutaways, on real files."""

import shutil
from fractions import Fraction

import numpy as np
import pytest
from msgspec import structs

from examples import make_music
from tests.in_process import InProcessHarness, running_engine
from tests.search.test_names import add_footage
from tests.speech import track, write_wav
from tests.story.test_pauses import words
from video_harness.access.caller import Caller
from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import FrameRange
from video_harness.edit.levelling import Leveller
from video_harness.edit.position import Position, gain_at
from video_harness.edit.selecting import Selector
from video_harness.edit.timeline import lay_out
from video_harness.home import Home
from video_harness.jobs.request_job import RequestJob
from video_harness.protocol.resolve import SourceRange
from video_harness.story.cutaways import Cutaways
from video_harness.story.music import Scoring
from video_harness.story.tightening import Tightener

FPS = Fraction(24000, 1001)


@pytest.fixture(scope="module")
def card(tmp_path_factory, reel_file):
    card, rng = tmp_path_factory.mktemp("card"), np.random.default_rng(0)
    shutil.copy(reel_file, card / "C0001.mp4")
    write_wav(card / "T001.wav", 0.3 * track(6, (0.2, words(1.8)), (4, words(1.8))))
    (card / "T001.srt").write_text("1\n00:00:00,400 --> 00:00:05,600\nWe left very early that day.\n")
    chords = 0.3 * make_music.play({"pad": "5 . ."}, np.arange(11) * 0.5, rng)
    band = make_music.play(make_music.STYLES["band"], np.arange(25) * 0.5, rng)
    make_music.write_wav(card / "music.wav", np.concatenate([np.zeros(2 * make_music.RATE_HZ), chords, band]))
    make_music.write_wav(card / "silence.wav", np.zeros(1000))
    return card


@pytest.fixture(scope="module")
def service(tmp_path_factory, card, reel_sidecars):
    harness = InProcessHarness(tmp_path_factory.mktemp("home"))
    shutil.copytree(reel_sidecars(), harness.home / "describe")
    harness.json("index", card / "C0001.mp4", card / "T001.wav", "--passes", "picture,speech")
    harness.stop()
    with running_engine(home := Home(harness.home)) as engine:
        yield lambda kind: engine.services.for_request(Caller(home, {}, RequestJob("story", None))).get(kind)


@pytest.fixture
def select_of(service, card):
    def select(name, source_in, source_out):
        wanted = SourceRange(media_id=str(card / name), source_in=source_in, source_out=source_out)
        return service(Selector).for_ranges([wanted])[0]

    return select


def test_music_is_laid_from_its_first_sound_and_says_where_it_falls_short(service, card, select_of):
    music = service(Scoring).music(str(card / "music.wav"))
    line = structs.replace(
        select_of("T001.wav", 0, 50), position=Position(record_in=200, record_frames=47, audio_track=1)
    )
    (speaking,) = service(Leveller).speaking_in([line])
    bed = service(Scoring).lay_under(music, [("T001.wav", speaking)], 480, FPS, track=2)

    start_s = bed.select.span.source_in / 25
    assert 2 <= start_s < 2.3
    beats_s = np.array(music.beat_frames(FPS)) / float(FPS) + start_s
    assert beats_s == pytest.approx(7 + np.arange(24) * 0.5, abs=0.04)
    item, levels = lay_out("cut", [line, bed.select], FPS).items[1], bed.select.position.levels
    assert (item.video_track, item.audio_track, item.record_in) == (None, 2, 0)
    assert gain_at(levels, 200) == gain_at(levels, 247) < gain_at(levels, 150) / 4
    assert levels[-1] == (item.record_frames, 0)
    short, no_beat = bed.notes
    assert "music.wav ends at 16.9 s, 3.1 s before the cut does" in short
    assert "No steady beat was found in music.wav from 0.0 to 5.0 s" in no_beat


def test_silence_is_refused_as_music(service, card):
    with pytest.raises(InvalidRequest, match=r"silence\.wav is silent"):
        service(Scoring).music(str(card / "silence.wav"))


def test_a_pause_inside_a_subtitle_is_taken_out_and_named(service, select_of):
    bite = service(Tightener).whole_words(select_of("T001.wav", 10, 140)).select
    (first, second), _, notes = service(Tightener).tighten(bite)
    assert first.span.source_in < 5 < 50 < first.span.source_out < 58
    assert 93 < second.span.source_in < 100 < 145 < second.span.source_out
    assert notes == ["Tightened T001.wav by 1.6 s, at 00:00:02:05: 1 pause."]


def test_a_clip_with_no_transcript_is_left_and_named(service, select_of):
    pieces, _, (note,) = service(Tightener).tighten(select := select_of("C0001.mp4", 0, 100))
    assert pieces == [select]
    assert "C0001.mp4 was not tightened" in note


def test_cutaways_show_what_is_said_and_never_come_from_the_spine(service, select_of):
    hits = service(Cutaways).hits("I feed the cat, and then I make coffee.", (), [select_of("T001.wav", 0, 50)])
    assert [(query, hit.frame // 50) for query, hit in hits] == [("cat", 0), ("coffee", 1)]
    assert service(Cutaways).hits("I feed the cat.", (), [select_of("C0001.mp4", 0, 50)]) == []
    assert service(Cutaways).hits("It made all the difference.", ()) == []


def test_a_named_person_is_looked_for_by_face_and_not_as_a_thing(engine, home, tmp_path):
    add_footage(engine, tmp_path)
    cutaways = engine.services.for_request(Caller(Home(home), {}, RequestJob("story", None))).get(Cutaways)
    assert cutaways.queries("I met Rose and Maria in Leeds.") == ["person:Rose", 'person:"María Lopez"', '"Leeds"']
    assert cutaways.queries("I will give Tom a rose.") == ["rose"]
    assert [hit.span for _, hit in cutaways.hits("Then I met Rose.", ())] == [FrameRange(1000, 1100)]
