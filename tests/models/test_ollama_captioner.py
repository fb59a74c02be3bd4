import base64
import io
import os

import pytest
from PIL import Image

from tests.ollama import StandInOllama
from video_harness.core.errors import ModelError
from video_harness.models.captioning.captioner import caption_pictures
from video_harness.models.captioning.ollama_captioner import OllamaCaptioner, ollama_has_model, ollama_url

FRAME = Image.new("RGBA", (48, 27), "red")


@pytest.fixture
def ollama():
    with StandInOllama() as server:
        yield server


def ask(host, model="llava", timeout_s=30):
    captioner = OllamaCaptioner(host, model, timeout_s)
    answer = captioner.answer(FRAME, "What is it?", 80)
    captioner.close()
    return answer


def test_a_question_is_one_plain_request_with_a_jpeg(ollama):
    ollama.answer = lambda body: " Red.\n"
    assert ask(ollama.host) == "Red."
    ((path, body),) = ollama.requests
    (image,) = (Image.open(io.BytesIO(base64.b64decode(text))) for text in body.pop("images"))
    assert (path, image.format, image.size) == ("/api/generate", "JPEG", FRAME.size)
    assert body == {"model": "llava", "prompt": "What is it?", "stream": False, "options": {"num_predict": 80}}


def test_captions_follow_a_schema_without_chance_and_the_model_is_then_released(ollama):
    captioner = OllamaCaptioner(ollama.host, "llava", 30)
    caption_pictures(captioner, [FRAME])
    captioner.close()
    (_, caption), (_, release) = ollama.requests
    assert "description" in caption["format"]["required"]
    assert caption["options"]["temperature"] == 0
    assert release == {"model": "llava", "keep_alive": 0}


def test_a_model_that_thinks_is_told_not_to_from_then_on(ollama):
    ollama.models["qwen"] = ["completion", "vision", "thinking"]
    captioner = OllamaCaptioner(ollama.host, "qwen", 30)
    assert [captioner.answer(FRAME, "What is it?", 80) for _ in range(2)] == ["A picture of something."] * 2
    assert [body.get("think") for _, body in ollama.requests] == [None, False, False]


def test_a_stopped_server_is_an_error_to_ask_but_not_to_close():
    with StandInOllama() as ollama:
        captioner = OllamaCaptioner(ollama.host, "llava", 30)
        caption_pictures(captioner, [FRAME])
    with pytest.raises(ModelError, match=f"{ollama.host}.*ollama serve"):
        caption_pictures(captioner, [FRAME])
    captioner.close()


def test_a_time_out_names_the_setting(ollama):
    ollama.gate.shut()
    with pytest.raises(ModelError, match=r"within 0\.05 s.*ollama_timeout_s"):
        ask(ollama.host, timeout_s=0.05)


def test_an_empty_answer_is_an_error(ollama):
    ollama.answer = lambda body: " \n"
    with pytest.raises(ModelError, match=r"empty answer.*ollama_model"):
        ask(ollama.host)


def test_frames_never_go_through_a_proxy(ollama, monkeypatch):
    with StandInOllama() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://{proxy.host}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        ask(ollama.host)
    assert (len(ollama.requests), proxy.requests) == (1, [])


def test_only_a_running_server_with_a_model_that_can_see_has_it(ollama):
    ollama.models["llama3"] = ["completion"]
    assert ollama_has_model(ollama.host, "llava")
    assert not ollama_has_model(ollama.host, "llama3")
    assert not ollama_has_model(ollama.host, "absent")
    assert not ollama_has_model(os.environ["OLLAMA_HOST"], "llava")
    assert not ollama_has_model("127.0.0.1:port", "llava")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("studio.local", "http://studio.local:11434"),
        (' "localhost:8080" ', "http://localhost:8080"),
        ("localhost:80", "http://localhost"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:8080/", "http://127.0.0.1:8080"),
        (":8080", "http://127.0.0.1:8080"),
        ("::", "http://[::1]:11434"),
        ("[::1]:8080", "http://[::1]:8080"),
        ("https://studio.local/ollama/", "https://studio.local/ollama"),
    ],
)
def test_an_address_is_read_as_people_write_it(typed, url):
    assert ollama_url(typed) == url
