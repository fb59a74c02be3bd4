"""Turns in transcripts and their exports, and naming a voice from one."""

import io

import docx
import pytest
from msgspec.structs import replace

from tests.operations.test_subtitle_languages import write_subtitles
from tests.people import look, voice
from tests.speech import tone, write_wav
from video_harness.core.errors import InvalidRequest, NotIndexed
from video_harness.passes.speakers import SPEAKERS
from video_harness.passes.table import record_types
from video_harness.protocol.transcripts import Correct, ExportTranscript, GetTranscript, NameSpeaker
from video_harness.store.sidecar import read_sidecar
from video_harness.store.sidecar.records import Recipe
from video_harness.store.sidecar.writing import appending_to

ASKED, ANSWERED = "and then the money", "the money ran out."
CUES = [(1, 3, "Where was the money?"), (3, 5, "In the bank."), (5, 9, f"{ASKED} {ANSWERED}"), (15, 17, "Cut.")]
HOST, GUEST = voice(look("host"), (25, 75), (125, 175)), voice(look("guest"), (75, 125), (175, 225))


def interview(harness, path, voices=(HOST, GUEST), pitch_hz=440, cues=CUES):
    """The voices are written into its sidecar, which indexing then reads again."""
    write_subtitles(path.with_suffix(".srt"), cues)
    (file,) = harness.json("index", write_wav(path, tone(18, pitch_hz)), "--passes", "speech")
    if voices:
        sidecar = harness.sidecar(file["media_id"])
        recipe = Recipe(pass_name="speakers", model="test", mode="scene", algorithm=SPEAKERS.version)
        with appending_to(sidecar.parent, read_sidecar(sidecar, record_types()).header, record_types()) as writer:
            run = writer.start(recipe, afresh=True)
            writer.checkpoint(run, [replace(each, run=run.number) for each in voices], "")
            writer.end(run)
        harness.run("index", path, "--passes", "speech")
    return str(path)


def turns(harness, clip):
    return [(each.speaker, each.text) for each in harness.call(GetTranscript(clip)).sentences]


def labels(harness, clip):
    return [each.label for each in harness.call(GetTranscript(clip)).speakers]


@pytest.fixture
def clip(harness, tmp_path):
    return interview(harness, tmp_path / "ZOOM0001.wav")


def test_sentences_have_speakers_and_a_divided_one_can_still_be_corrected(harness, clip):
    assert turns(harness, clip) == [
        ("Speaker 1", CUES[0][2]),
        ("Speaker 2", CUES[1][2]),
        ("Speaker 1", ASKED),
        ("Speaker 2", ANSWERED),
        (None, "Cut."),
    ]
    assert "Speaker 2 In the bank." in " ".join(harness.run("transcript", clip).stdout.split())
    at = harness.call(GetTranscript(clip)).sentences[3].timecode_in
    harness.call(Correct("ran out", "was gone", clip, at))
    assert turns(harness, clip)[3] == ("Speaker 2", "the money was gone.")


def test_a_name_reaches_other_clips_and_a_wrong_one_is_put_right_in_one(harness, clip, tmp_path):
    other = interview(harness, tmp_path / "ZOOM0002.wav", pitch_hz=550)
    assert "heard in 2 clips" in harness.run("speaker", clip, "2", "Maria Lopez").stdout
    assert labels(harness, other) == ["Speaker 1", "Maria Lopez"]
    harness.call(NameSpeaker(other, "maria lopez", "Ana"))
    assert (labels(harness, clip), labels(harness, other)) == (["Speaker 1", "Maria Lopez"], ["Speaker 1", "Ana"])
    harness.call(NameSpeaker(other, "Speaker 1", "Ana"))
    assert labels(harness, other) == ["Ana"] and turns(harness, other)[2] == ("Ana", CUES[2][2])


def test_a_voice_too_short_to_be_a_person_can_be_named(harness, tmp_path):
    clip = interview(harness, tmp_path / "ZOOM0001.wav", [HOST, voice(look("crew"), (375, 425))])
    assert harness.call(GetTranscript(clip)).speakers[1].person_id is None
    harness.call(NameSpeaker(clip, "Speaker 2", "Speaker 1"))
    assert labels(harness, clip) == ["Speaker 1 (unnamed)", "Speaker 1"]


def test_exports_name_speakers_as_each_format_expects(harness, clip):
    harness.call(NameSpeaker(clip, "Speaker 2", "<Q> & Co"))
    text, srt, vtt, word = (
        harness.call(ExportTranscript(clip, each)).content for each in ("txt", "srt", "vtt", "docx")
    )
    assert "00:00:03:00  <Q> & Co\nIn the bank.\n" in text.decode() and text.decode().endswith("00:00:15:00\nCut.\n")
    assert f"\nSpeaker 1: {ASKED}\n" in srt.decode() and srt.decode().endswith("\nCut.\n\n")
    assert "\n<v &lt;Q&gt; &amp; Co>In the bank.\n" in vtt.decode()
    paragraphs = [each.text for each in docx.Document(io.BytesIO(word)).paragraphs]
    assert paragraphs[4:6] == ["00:00:03:00  <Q> & Co", "In the bank."]


def test_naming_says_what_is_missing(harness, clip, tmp_path):
    with pytest.raises(InvalidRequest, match="Choose from Speaker 1, Speaker 2"):
        harness.call(NameSpeaker(clip, "Speaker 3", "Maria"))
    with pytest.raises(InvalidRequest, match="Give the speaker's name"):
        harness.call(NameSpeaker(clip, "Speaker 1", " "))
    other = interview(harness, tmp_path / "ZOOM0002.wav", voices=(), pitch_hz=550)
    assert harness.call(GetTranscript(other)).speakers is None
    with pytest.raises(NotIndexed, match="speakers pass"):
        harness.call(NameSpeaker(other, "Speaker 1", "Maria"))


def hits(harness, query):
    return sorted((hit["source_in"], hit["source_out"], hit["words"]) for hit in harness.json("search", query))


def test_a_search_by_speaker_keeps_inside_their_turns(harness, clip):
    harness.call(NameSpeaker(clip, "Speaker 2", "Maria Lopez"))
    for query in ("speaker:Maria money", 'speaker:"maria lopez" said:money'):
        ((source_in, source_out, words),) = hits(harness, query)
        assert 170 <= source_in < source_out <= 225 and "then" not in words
    asked, again = hits(harness, "money -speaker:Maria")
    assert asked[1] <= 75 and 125 <= again[0] < again[1] <= 180
    assert [edges for *edges, _ in hits(harness, "speaker:Maria")] == [[75, 125], [175, 225]]
    assert "Maria Lopez" in harness.run("search", "speaker:Mario money").stderr


def test_a_hit_quotes_its_own_speaker_when_both_say_the_word(harness, tmp_path):
    guest = voice(look("guest"), (75, 125))
    cues = [(1, 3, "I am from Chicago."), (3, 5, "Chicago is my home too.")]
    clip = interview(harness, tmp_path / "ZOOM0001.wav", [voice(look("host"), (25, 75)), guest], cues=cues)
    harness.call(NameSpeaker(clip, "Speaker 2", "Maria"))
    assert [words for *_, words in hits(harness, "speaker:Maria Chicago")] == ["Chicago is my home too."]


def test_whole_sentences_stop_where_the_speaker_changes(harness, clip, tmp_path):
    (item,) = harness.json("cut", "said:ran", "-o", tmp_path / "selects.otio")["items"]
    assert (item["source_in"], item["source_out"]) == pytest.approx((175, 225), abs=5)
