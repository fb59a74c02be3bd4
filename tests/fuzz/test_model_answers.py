import pytest

from tests.fuzz.mutations import ODD_TEXT, Outcomes, mutations
from video_harness.core.serial import to_json
from video_harness.models.captioning.captioner import TAG_KINDS, read_caption

_ANSWER = (
    '{"description": "A man in a red shirt, holding a cup.", "people": ["man"], "clothing": ["red shirt"], '
    '"objects": ["cup", "a"], "action": ["holding"], "setting": "kitchen", "shot_size": "medium"}'
)
_PIECES = [*ODD_TEXT, *'[]{}",:\\ .-', r"\u", r"\ud83c", r"\udfac", r"\u0000", r"\"", '"description": "', '"people": [']


@pytest.mark.parametrize("trust_tags", [False, True])
def test_any_answer_gives_a_caption_that_can_be_stored(trust_tags):
    outcomes = Outcomes()
    for answer in mutations([_ANSWER], _PIECES, 500):
        with outcomes.of(answer):
            caption = read_caption(answer, trust_tags=trust_tags)
            assert tuple(caption.tags) == TAG_KINDS and to_json(caption)
