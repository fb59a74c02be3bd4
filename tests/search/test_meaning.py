from fractions import Fraction

import numpy as np
import pytest

from tests.fake_embedder import fake_sentence_encoder
from tests.speech import RATE_HZ, write_wav
from video_harness.core.errors import ModelError
from video_harness.core.timebase import FrameRange
from video_harness.passes.meaning.thoughts import thoughts_in
from video_harness.protocol.searching import Search
from video_harness.search.meaning.topic import Asking, topic_of
from video_harness.search.query import subject_of
from video_harness.store.clip import Passage

WAGES = {1: "It rained all week.", 6: "They had not paid us...", 8: "our wages since March.", 14: "Then we left town."}


def subtitle(clip, lines, language=""):
    """Each line lasts a second, from the second that is its key."""
    cues = (f"{at_s}\n00:00:{at_s:02},000 --> 00:00:{at_s + 1:02},000\n{text}\n\n" for at_s, text in lines.items())
    clip.with_suffix(f"{language}.srt").write_text("".join(cues), encoding="utf-8")


@pytest.fixture
def interview(tmp_path):
    clip = write_wav(tmp_path / "A001_C001.wav", np.zeros(20 * RATE_HZ))
    subtitle(clip, WAGES)
    return clip


def found(harness, query, **options):
    return [(hit.source_in, hit.source_out, hit.matched) for hit in harness.call(Search(query, **options)).hits]


@pytest.mark.parametrize(
    ("typed", "text", "asking"),
    [
        ("where she says where she grew up", "where I grew up", Asking.REPORTED),
        ("Find the part where Maria talks about her Chicago years", "my Chicago years", Asking.REPORTED),
        ("where does he mention the flood?", "the flood", Asking.REPORTED),
        ("What did the judge say about it?", "What did the judge say about it?", Asking.QUESTION),
        ("Woher kommt sie? folder:day1", "Woher kommt sie?", Asking.QUESTION),
        ("a sign that says stop", "a sign that says stop", Asking.PLAIN),
        ("can you find a dog?", "a dog?", Asking.PLAIN),
        ("where the dog jumps", "where the dog jumps", Asking.PLAIN),
        ("two people talking in a car", "two people talking in a car", Asking.PLAIN),
    ],
)
def test_a_topic_is_what_would_be_said(typed, text, asking):
    assert topic_of(subject_of(typed.removesuffix(" folder:day1")), typed) == (text, asking)


def test_a_thought_holds_hesitations_and_short_answers_but_no_long_pause():
    said = {
        0: "Where are you from?",
        2: "Chicago.",
        4: "We moved when I",
        7: "was nine.",
        9: "And after that",
        20: "Yes.",
    }
    sentences = [Passage(FrameRange(at_s, at_s + 1), text) for at_s, text in said.items()]
    assert [each.text for each in thoughts_in(sentences, Fraction(1))] == [
        "Where are you from? Chicago.",
        "We moved when I was nine.",
        "And after that",
        "Yes.",
    ]


def test_a_paraphrase_finds_the_whole_thought_and_the_very_words_find_themselves(harness, interview):
    harness.json("index", interview, "--passes", "speech")
    (hit,) = harness.json("search", "where he talks about his salary")
    assert (hit["source_in"], hit["source_out"], hit["matched"]) == (150, 225, ["speech", "meaning"])
    assert hit["words"] == "They had not paid us... our wages since March."
    assert len(harness.call(Search("he says he got no salary")).read_as) == 1
    ((source_in, source_out, matched),) = found(harness, "wages")
    assert 200 < source_in < source_out < 225 and matched == ("speech",)
    for query in ("where he talks about his birthplace", "said:salary", '"salary"', "salary -said:march"):
        assert found(harness, query) == []


def test_a_thought_and_its_translation_are_one_hit(harness, interview):
    subtitle(interview, {6: "Seit März haben wir", 8: "keinen Lohn bekommen."}, ".de")
    harness.json("index", interview, "--passes", "speech")
    (hit,) = harness.call(Search("Wurde der Lohn im März gezahlt?")).hits
    assert (hit.words, hit.language) == ("Seit März haben wir keinen Lohn bekommen.", "de")


def test_speech_ranks_above_pictures_only_when_it_is_asked_for(harness, interview, reel):
    subtitle(reel, {1: "Hello there."})
    harness.json("index", reel, interview, "--passes", "speech")
    assert [matched[0] for *_, matched in found(harness, "a cat on a salary")] == ["picture", "speech"]
    assert [matched[0] for *_, matched in found(harness, "he talks about a cat's salary")] == ["speech", "picture"]


def test_edited_subtitles_are_embedded_again(harness, interview):
    harness.json("index", interview, "--passes", "speech")
    subtitle(interview, {6: "This is my hometown."})
    harness.json("index", interview, "--passes", "speech")
    assert found(harness, "salary") == []
    assert found(harness, "birthplace") == [(150, 175, ("speech", "meaning"))]


def test_a_search_says_when_meaning_was_not_searched(harness, interview, monkeypatch):
    def refuse(*_):
        raise ModelError("It could not be downloaded.")

    with monkeypatch.context() as patch:
        patch.setattr(fake_sentence_encoder.SentenceEncoder, "embed", refuse)
        assert "Only the meaning pass was skipped" in harness.run("index", interview, "--passes", "speech").stderr
        assert [file["status"] for file in harness.json("index", interview, "--passes", "speech")] == ["unchanged"]
        searched = harness.run("search", "wages")
        assert "A001_C001" in searched.stdout and "Meaning not searched in 1 clip" in searched.stderr
    harness.json("index", interview, "--passes", "meaning")
    assert harness.call(Search("wages")).gaps == []

    monkeypatch.setattr(fake_sentence_encoder.SentenceEncoder, "embed", refuse)
    by_words = harness.call(Search("since March"))
    assert by_words.hits and "not by its meaning. It could not be downloaded." in by_words.notes[0]


@pytest.mark.real_sentences
def test_the_real_model_finds_paraphrases_and_translations_and_nothing_else(harness, interview):
    subtitle(
        interview, {1: "I'm originally from Chicago.", 8: "We could not pay the rent.", 15: "My father died last year."}
    )
    harness.json("index", interview, "--passes", "speech")
    expected = {
        "where she says where she grew up": [25],
        "Wir konnten die Miete nicht bezahlen": [200],
        "where he talks about football": [],
        "a city street": [],
        "an old man": [],
    }
    assert {query: [source_in for source_in, *_ in found(harness, query)] for query in expected} == expected


def test_meaning_follows_a_correction_and_its_undoing(harness, interview):
    harness.json("index", interview, "--passes", "speech")
    harness.run("correct", "wages", "hometown", "--everywhere")
    assert found(harness, "where he talks about his birthplace") == [(150, 225, ("speech", "meaning"))]
    assert found(harness, "where he talks about his salary") == []
    harness.run("corrections", "--undo", 1)
    assert found(harness, "where he talks about his birthplace") == []
    assert found(harness, "where he talks about his salary") == [(150, 225, ("speech", "meaning"))]
