import json
import shutil

import pytest

from tests.models.reference import photo
from tests.models.tiny_qwen import build_tiny_qwen
from video_harness.core.errors import ModelError
from video_harness.models.captioning.captioner import TAG_KINDS, caption_pictures
from video_harness.models.identity import SMALL_CAPTION_MODEL

pytestmark = pytest.mark.usefixtures("mlx")


def load(model, **options):
    from video_harness.models.captioning.mlx_captioner import MlxCaptioner

    return MlxCaptioner(str(model), **options)


@pytest.fixture(scope="module")
def tiny_qwen(tmp_path_factory):
    return build_tiny_qwen(tmp_path_factory.mktemp("qwen"))


def test_qwen_obeys_a_schema_and_prints_nothing(tiny_qwen, capfd):
    answer = load(tiny_qwen).answer(photo("camera.png"), "Day or night?", 20, {"enum": ["day", "night"]})
    assert json.loads(answer) in ("day", "night")
    assert capfd.readouterr().out == ""


def test_qwen_gives_a_caption(tiny_qwen):
    (caption,) = caption_pictures(load(tiny_qwen), [photo("chelsea.png")])
    assert caption.description
    assert tuple(caption.tags) == TAG_KINDS


def test_a_batch_gives_each_frame_the_answer_that_it_gets_alone(tiny_qwen):
    captioner, schema = load(tiny_qwen), {"type": "string", "pattern": "^[a-z]{12}$"}
    frames = [photo(name).resize((56, 56)) for name in ("chelsea.png", "rocket.jpg", "coffee.png")]
    alone = [captioner.answer(frame, "What is it?", 20, schema) for frame in frames]
    assert len(set(alone)) > 1
    assert captioner.answers(frames, "What is it?", 20, schema) == alone


def test_memory_is_returned_after_each_frame_and_on_closing(tiny_qwen):
    import mlx.core as mx

    captioner = load(tiny_qwen)
    captioner.answer(photo("chelsea.png"), "Describe it.", 5)
    assert mx.get_cache_memory() < 50_000  # The frame alone takes megabytes.
    loaded_bytes = mx.get_active_memory()
    captioner.close()
    assert loaded_bytes - mx.get_active_memory() > (tiny_qwen / "model.safetensors").stat().st_size * 0.9


def test_the_memory_limit_reaches_mlx(tiny_qwen):
    import mlx.core as mx

    original_bytes = mx.set_memory_limit(2**32)
    load(tiny_qwen, memory_limit_bytes=2**30)
    assert mx.set_memory_limit(original_bytes) == 2**30


def test_a_folder_over_the_limit_is_refused_naming_a_smaller_model(tiny_qwen):
    with pytest.raises(ModelError, match=f"memory limit.*{SMALL_CAPTION_MODEL}"):
        load(tiny_qwen, memory_limit_bytes=1000)


def test_a_model_over_the_limit_is_not_downloaded(hub):
    hub.files = {"model.safetensors": b"w" * 2000}
    with pytest.raises(ModelError, match="memory limit"):
        load(hub.repo, memory_limit_bytes=1000)
    assert not hub.sent_files()


def test_damaged_weights_are_an_error_naming_the_folder(tiny_qwen, tmp_path):
    folder = shutil.copytree(tiny_qwen, tmp_path / "damaged")
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged could not be loaded"):
        load(folder)
