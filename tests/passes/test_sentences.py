from video_harness.models.speech.heard import HeardWord, Stretch
from video_harness.passes.speech.sentences import MAX_SENTENCE_S, merge_channels, split_sentences


def said(text, start_s=0.0, probability=0.9):
    return [
        HeardWord(f" {word}", Stretch(0, 0.4).later_by(start_s + 0.4 * place), probability)
        for place, word in enumerate(text.split())
    ]


def texts(sentences):
    return ["".join(word.text for word in words).strip() for words in sentences]


def test_sentences_end_at_full_stops_and_long_pauses():
    words = said('Ask Dr. Lee. "Why?" Because') + said("we can", 5)
    assert texts(split_sentences(words)) == ["Ask Dr. Lee.", '"Why?"', "Because", "we can"]


def test_talk_without_full_stops_is_divided_at_a_comma():
    sentences = list(split_sentences(said("on " * 35 + "so, " + "on " * 45)))
    assert [len(words) for words in sentences] == [36, 45]
    assert all(words[-1].time.end_s - words[0].time.start_s <= MAX_SENTENCE_S for words in sentences)


def test_speech_on_two_microphones_comes_once_as_heard_best():
    channels = [said("Over the rainy fog.", 0.05, probability=0.5), said("Over the lazy dog.")]
    assert texts(merge_channels(channels)) == ["Over the lazy dog."]


def test_two_people_talking_at_once_are_both_kept():
    assert len(merge_channels([said("Where did you park it?"), said("I was just going to say.")])) == 2


def test_a_line_said_again_later_is_kept():
    assert len(merge_channels([said("Good morning."), said("Good morning.", 3)])) == 2


def test_words_that_run_on_from_an_echo_are_kept():
    channels = [said("How old is it?"), said("How old is it", probability=0.5) + said("about ten years.", 2, 0.5)]
    assert texts(merge_channels(channels)) == ["How old is it?", "about ten years."]
