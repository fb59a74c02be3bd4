"""Any vision-language model that mlx-vlm can run. Load, ask and close it on one thread: MLX streams belong to one."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from PIL import Image

from video_harness.core.errors import ModelError
from video_harness.models.download import first_line
from video_harness.models.identity import MEDIUM_CAPTION_MODEL, SMALL_CAPTION_MODEL
from video_harness.models.shelf import Shelf

try:
    import mlx.core as mx
    import mlx_vlm
    from mlx_vlm.structured import build_json_schema_logits_processor

    from video_harness.models.mlx_model import MlxModel, on_cpu
except ImportError as error:
    raise ModelError(
        f"Captions through MLX need mlx-vlm, which did not load: {first_line(error)}. "
        "To install it, see docs/indexing.md#models."
    ) from error

# Its annotations are narrower than what it takes: they leave out PIL images, for one.
_vlm: Any = mlx_vlm
_FRAMES_ON_A_GPU = 4
"""A GPU reads all the weights for each token that it writes, and one reading serves several captions."""


class MlxCaptioner(MlxModel):
    smaller_models = (MEDIUM_CAPTION_MODEL, SMALL_CAPTION_MODEL)

    def __init__(self, model: str, shelf: Shelf | None = None, memory_limit_bytes: int | None = None) -> None:
        super().__init__(model, shelf or Shelf(), memory_limit_bytes)
        with self._library_call("could not be loaded", "Choose a vision-language model that mlx-vlm supports."):
            self._model, self._processor = _vlm.load(str(self._folder), lazy=True, trust_remote_code=False)
            if on_cpu():
                self._model.set_dtype(mx.float32)
            mx.eval(self._model.parameters())
        self.frames_at_once = 1 if on_cpu() else _FRAMES_ON_A_GPU
        image_processor = getattr(self._processor, "image_processor", None)
        if image_processor is not None and getattr(image_processor, "do_image_splitting", False):
            # SmolVLM would enlarge each frame and cut it into tiles, at ten times the cost.
            image_processor.do_image_splitting = False

    def answer(
        self,
        image: Image.Image,
        prompt: str,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        *,
        greedy: bool = False,
    ) -> str:
        with self._working():
            result = _vlm.generate(
                self._model,
                self._processor,
                _vlm.apply_chat_template(self._processor, self._model.config, prompt, num_images=1),
                image=[image.convert("RGB")],
                max_tokens=max_tokens,
                temperature=0.0,
                logits_processors=[self._held_to(schema)] if schema else None,
            )
        return str(result.text).strip()

    def answers(self, images: Sequence[Image.Image], prompt: str, max_tokens: int, schema: dict[str, Any]) -> list[str]:
        if len(images) == 1:
            return [self.answer(images[0], prompt, max_tokens, schema)]
        with self._working():
            result = _vlm.batch_generate(
                self._model,
                self._processor,
                images=[image.convert("RGB") for image in images],
                prompts=[prompt] * len(images),
                max_tokens=max_tokens,
                logits_processors=[[self._held_to(schema)] for _ in images],
            )
        return [text.strip() for text in result.texts]

    def close(self) -> None:
        self._processor = None
        super().close()

    def _working(self) -> AbstractContextManager[None]:
        return self._library_call("failed on a frame", "Close other programs to free memory, or choose another model.")

    def _held_to(self, schema: dict[str, Any]) -> Any:
        return build_json_schema_logits_processor(getattr(self._processor, "tokenizer", self._processor), schema)
