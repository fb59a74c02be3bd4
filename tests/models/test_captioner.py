import json

from video_harness.models.captioning.captioner import TAG_KINDS, read_caption

WALK = {
    "description": "A young woman is walking a dog on a path.",
    "people": ["a young woman"],
    "clothing": ["blue jeans", "a white shirt with"],
    "objects": ["the dog", "a dog"],
    "action": ["walking"],
    "setting": ["park"],
    "shot_size": "wide",
}


def tags_with(**fields):
    return read_caption(json.dumps(WALK | fields)).tags


def test_a_good_answer_keeps_its_tags_trimmed_and_once_each():
    assert tags_with() == {
        "people": ["young woman"],
        "clothing": ["blue jeans", "white shirt"],
        "objects": ["dog"],
        "action": ["walking"],
        "setting": ["park"],
        "shot_size": ["wide"],
    }


def test_tags_that_the_description_does_not_bear_out_are_dropped():
    tags = tags_with(description="A red flower.")
    assert tags["people"] == tags["clothing"] == tags["objects"] == tags["action"] == []


def test_a_trusted_model_keeps_tags_that_add_to_its_description():
    answer = json.dumps(WALK | {"objects": ["a bench", "none"]})
    assert read_caption(answer, trust_tags=True).tags["objects"] == ["bench"]


def test_people_come_from_the_description_when_their_tags_are_wrong():
    assert tags_with(people=["a man", "a dog"])["people"] == ["woman"]


def test_filler_is_dropped():
    assert tags_with(clothing=["None", "", "n/a", "no clothing visible", "the", "-"])["clothing"] == []


def test_a_tag_that_reached_its_limit_loses_its_broken_word():
    assert tags_with(setting=["a street intersection in the mid"])["setting"] == ["street intersection"]


def test_a_described_close_up_overrules_the_shot_size():
    assert tags_with(description="A close-up of a flower.")["shot_size"] == ["close-up"]


def test_a_loop_is_said_once():
    answer = json.dumps({"description": "A road, there is a tree, there is a tree, there is a tree."})
    assert read_caption(answer).description == "A road, there is a tree."


def test_an_answer_cut_off_anywhere_keeps_what_was_finished():
    answer = json.dumps(WALK | {"description": 'A woman and a dog by a "café".'})
    for length in range(len(answer)):
        caption = read_caption(answer[:length])
        assert tuple(caption.tags) == TAG_KINDS
        assert set(caption.tags["clothing"]) <= {"blue jeans", "white shirt"}

    caption = read_caption(answer[: answer.index("shirt")])
    assert caption.description == 'A woman and a dog by a "café".'
    assert caption.tags["clothing"] == ["blue jeans"]


def test_an_answer_in_prose_is_the_description():
    assert read_caption(" A man\nwaves.").description == "A man waves."
