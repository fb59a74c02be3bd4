"""Any vision-language model that mlx-vlm can run. Load, ask and close it on one thread: MLX streams belong to one."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from PIL import Image

from video_harness.errors import ModelError
from video_harness.models.download import WEIGHTS_PATTERN, DownloadProgress, fetch_files, first_line
from video_harness.models.identity import MEDIUM_CAPTION_MODEL, SMALL_CAPTION_MODEL

try:
    import mlx.core as mx
    import mlx_vlm
    from mlx_vlm.structured import build_json_schema_logits_processor
except ImportError as error:
    raise ModelError(
        f"Captions through MLX need mlx-vlm, which did not load: {first_line(error)}. "
        "Install it with `pip install 'video-harness[mlx]'`."
    ) from error

# Its annotations are narrower than what it takes: they leave out PIL images, for one.
_vlm: Any = mlx_vlm

_MODEL_FILES = [WEIGHTS_PATTERN, "*.json", "*.jinja", "*.model", "*.tiktoken", "*.txt"]
# Sizes on disk, largest first.
_SMALLER_MODELS_BYTES = {MEDIUM_CAPTION_MODEL: 1_300_000_000, SMALL_CAPTION_MODEL: 513_000_000}


class MlxCaptioner:
    def __init__(
        self, model: str, on_download: DownloadProgress | None = None, memory_limit_bytes: int | None = None
    ) -> None:
        """`model` is a folder, or a name on Hugging Face."""
        self._name = model
        self._memory_limit_bytes = memory_limit_bytes
        folder = Path(model).expanduser()
        if not folder.is_dir():
            folder = fetch_files(model, None, _MODEL_FILES, on_download, self._check_fit)
        self._check_fit(sum(file.stat().st_size for file in folder.glob(WEIGHTS_PATTERN)))
        if memory_limit_bytes is not None:
            mx.set_memory_limit(memory_limit_bytes)

        with self._library_call("could not be loaded", "Choose a vision-language model that mlx-vlm supports."):
            self._model, self._processor = _vlm.load(str(folder), lazy=True, trust_remote_code=False)
            if _on_cpu():
                self._model.set_dtype(mx.float32)  # BLAS speeds up no other type.
            mx.eval(self._model.parameters())
        image_processor = getattr(self._processor, "image_processor", None)
        if image_processor is not None and getattr(image_processor, "do_image_splitting", False):
            # SmolVLM would enlarge each frame and cut it into tiles, at ten times the cost.
            image_processor.do_image_splitting = False

    def answer(self, image: Image.Image, prompt: str, max_tokens: int, schema: dict[str, Any] | None = None) -> str:
        with self._library_call("failed on a frame", "Close other programs to free memory, or choose another model."):
            tokenizer = getattr(self._processor, "tokenizer", self._processor)
            result = _vlm.generate(
                self._model,
                self._processor,
                _vlm.apply_chat_template(self._processor, self._model.config, prompt, num_images=1),
                image=[image.convert("RGB")],
                max_tokens=max_tokens,
                temperature=0.0,
                logits_processors=[build_json_schema_logits_processor(tokenizer, schema)] if schema else None,
            )
        return str(result.text).strip()

    def active_memory_bytes(self) -> int:
        return int(mx.get_active_memory())

    def close(self) -> None:
        self._model = self._processor = None
        gc.collect()
        mx.clear_cache()

    def _check_fit(self, weight_bytes: int) -> None:
        limit_bytes = self._memory_limit_bytes
        if limit_bytes is None or _loaded_bytes(weight_bytes) <= limit_bytes:
            return
        fitting = (name for name, size in _SMALLER_MODELS_BYTES.items() if _loaded_bytes(size) <= limit_bytes)
        smaller = next((name for name in fitting if name != self._name), SMALL_CAPTION_MODEL)
        alternative = "" if smaller == self._name else f", or choose a smaller model such as {smaller}"
        raise ModelError(
            f"The model {self._name} needs {_loaded_bytes(weight_bytes) / 1e6:,.0f} MB for its weights, and the memory "
            f"limit is {limit_bytes / 1e6:,.0f} MB. Raise the limit{alternative}."
        )

    @contextmanager
    def _library_call(self, failure: str, remedy: str) -> Iterator[None]:
        """Keeps mlx-vlm's prints off standard output, words its failures, and returns its spare buffers."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except Exception as error:  # Each architecture fails in its own way.
            raise ModelError(f"The model {self._name} {failure}: {first_line(error)}. {remedy}") from error
        finally:
            mx.clear_cache()


def _on_cpu() -> bool:
    return bool(mx.default_device() == mx.cpu)


def _loaded_bytes(stored_bytes: int) -> int:
    """On the CPU weights are widened to 32 bits, usually from 16."""
    return stored_bytes * 2 if _on_cpu() else stored_bytes
