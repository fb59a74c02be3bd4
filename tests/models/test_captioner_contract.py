"""What every captioner must do, shown with real weights."""

from contextlib import closing

import httpx
import pytest

from tests.harness import eventually
from tests.models.child import in_model_process
from tests.models.reference import photo
from video_harness.core.errors import ModelError
from video_harness.models.captioning.captioner import caption_pictures
from video_harness.models.captioning.ollama_captioner import OllamaCaptioner, ollama_has_model
from video_harness.models.identity import SMALL_CAPTION_MODEL

pytestmark = pytest.mark.slow


def look_at_the_cat(captioner):
    with closing(captioner):
        cat = photo("chelsea.png")
        return captioner.answer(cat, "What animal is this?", 12), caption_pictures(captioner, [cat])[0]


def look_with_mlx():
    from video_harness.models.captioning.mlx_captioner import MlxCaptioner

    return look_at_the_cat(MlxCaptioner(SMALL_CAPTION_MODEL))


@pytest.fixture(scope="module")
def seen_by_mlx(mlx):
    return in_model_process(look_with_mlx)


@pytest.fixture(scope="module")
def seen_by_ollama(real_ollama):
    # Questions are answered at the model's own temperature, so this copy's is 0.
    greedy = {"model": "llava-greedy", "from": "llava", "parameters": {"temperature": 0}, "stream": False}
    httpx.post(f"http://{real_ollama}/api/create", json=greedy, timeout=60, trust_env=False).raise_for_status()
    return look_at_the_cat(OllamaCaptioner(real_ollama, greedy["model"], 240))


@pytest.mark.timeout(1200)  # Without OpenBLAS, MLX takes minutes over one frame.
@pytest.mark.parametrize("seen", ["seen_by_mlx", "seen_by_ollama"])
def test_a_captioner_answers_in_prose_and_captions_to_the_schema(seen, request):
    answer, caption = request.getfixturevalue(seen)
    assert "cat" in answer.lower()
    assert "cat" in caption.description.lower()
    assert caption.tags["people"] == caption.tags["clothing"] == []
    assert len(caption.tags["shot_size"]) == 1
    assert caption.tags["setting"]


def test_ollama_lets_go_of_the_model_after_captions(real_ollama, seen_by_ollama):
    eventually(lambda: httpx.get(f"http://{real_ollama}/api/ps", trust_env=False).json()["models"] == [])


def test_a_model_that_ollama_lacks_is_an_error_saying_how_to_get_it(real_ollama):
    assert ollama_has_model(real_ollama, "llava")
    assert not ollama_has_model(real_ollama, "absent")
    with pytest.raises(ModelError, match="ollama pull absent"):
        OllamaCaptioner(real_ollama, "absent", 30).answer(photo("chelsea.png"), "What is it?", 5)
