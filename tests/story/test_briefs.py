"""A brief is read as editors write one."""

import pytest

from video_harness.core.errors import InvalidRequest, LimitExceeded
from video_harness.protocol.briefs import MAX_BEATS, parse_brief
from video_harness.protocol.lengths import parse_length


def only_line(text):
    (line,) = parse_brief(text).lines
    return line


@pytest.mark.parametrize(
    "text",
    [
        *(f"{bullet}a red car (5s)" for bullet in ("", "- ", "* ", "• ", "1. ", "12) ", "a) ", "3\t", "- [ ] ", "-")),
        *(
            f"a red car{end}"
            for end in (" [5 sec]", " (0:05)", ", 5 seconds", " - 5s", "\t5s", " 5s", " for 5s", " (5)")
        ),
        "\ufeff(5,0 s) a red car\r\n",
        "5s: a red car",
        "**Scene 2:** a\xa0red car (about 5s)  # if we have it",
        "# Opening\n\n---\n// not this\n  a red car (5S);",
    ],
)
def test_bullets_comments_and_lengths_are_not_searched_for(text):
    line = only_line(text)
    assert (line.text, line.kind, line.length_s) == ("a red car", "picture", 5)


@pytest.mark.parametrize(
    "text",
    [
        "a woman in her 30s",
        "80s car",
        "cars (1950s)",
        "3 red cups",
        "2.5 metre wave",
        "-used:yes dog",
        "dog duration:5s",
        'said:"we won"',
        '"red car" OR "blue car"',
        "runner #1",
        "the dog's bowl",
        "clock at 10:30",
    ],
)
def test_a_query_is_left_as_it_is(text):
    line = only_line(text)
    assert (line.text, line.kind, line.length_s) == (text, "picture", None)


@pytest.mark.parametrize(
    ("text", "speaker", "is_voice_over"),
    [
        ('"We didn\'t stop"', None, False),
        ("“We didn't stop”.", None, False),
        ("'We didn't stop'", None, False),
        ("Maria: We didn't stop", "Maria", False),
        ('2. Dr. Ana Ruiz: "We didn\'t stop" (3s)', "Dr. Ana Ruiz", False),
        ('Maria says "We didn\'t stop"', "Maria", False),
        ('"We didn\'t stop" - Maria', "Maria", False),
        ("MARIA (V.O.): We didn't stop", "MARIA", True),
        ("VO: We didn't stop", None, True),
        ('SOT:"We didn\'t stop"', None, False),
    ],
)
def test_a_spoken_line_and_who_says_it(text, speaker, is_voice_over):
    line = only_line(text)
    assert (line.text, line.kind, line.speaker, line.is_voice_over) == (
        "We didn't stop",
        "speech",
        speaker,
        is_voice_over,
    )


def test_b_roll_follows_its_line_and_settings_are_no_beats():
    brief = parse_brief(
        'Title: Harbour\nLength: 1:30\nMusic: "theme.wav"\n"It was over by noon" over boats, gulls\n'
        "  - nets (2s)\nB-roll: ropes\nWide: the quay\n  the sea"
    )
    assert (brief.length_s, brief.music) == (90, "theme.wav")
    assert [(line.text, line.is_cover) for line in brief.lines] == [
        ("It was over by noon", False),
        *((text, True) for text in ("boats", "gulls", "nets", "ropes")),
        ("wide shot of the quay", False),
        ("the sea", False),
    ]
    assert brief.notes == ["Line 1 is taken as a heading, and not as a beat: Title: Harbour"]


@pytest.mark.parametrize("wish", ["Keep it to 20 seconds", "should be about 20s.", "Total 20 sec"])
def test_a_running_time_may_be_asked_for_in_words(wish):
    brief = parse_brief(f"{wish}\nboats")
    assert (brief.length_s, [line.text for line in brief.lines]) == (20, ["boats"])


def test_a_script_is_read_by_its_sentences_however_it_is_wrapped():
    lines = parse_brief("Dr. Ruiz sails at\ndawn. Why? For fish\n\nThe end.", as_script=True).lines
    assert [line.text for line in lines] == ["Dr. Ruiz sails at dawn.", "Why?", "For fish", "The end."]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# nothing\n", "no beats"),
        ("a dog\na cat (3-5s)", "Line 2 .*'3-5s' is not a length"),
        ("a dog (120 frames)", "not a length"),
        ("a dog (00:00:05:00)", "not a length"),
        ("a dog (0s)", "not a length"),
        ('"Hello" over a dog (2s), a cat (3s)', "several lengths"),
        ("{\\rtf1\\ansi a dog}", "Make Plain Text"),
    ],
)
def test_what_cannot_be_read_is_refused(text, complaint):
    with pytest.raises(InvalidRequest, match=complaint):
        parse_brief(text)


def test_the_number_of_beats_is_limited():
    with pytest.raises(LimitExceeded):
        parse_brief("a dog\n" * (MAX_BEATS + 1))


@pytest.mark.parametrize(
    ("text", "seconds"), [("45", 45), ("45s", 45), ("1m30s", 90), ("1.5 min", 90), ("1:30", 90), ("1:00:02.5", 3602.5)]
)
def test_lengths(text, seconds):
    assert parse_length(text) == seconds
