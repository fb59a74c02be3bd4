"""Pictures and texts as unit vectors in one space, the same on either runtime."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from video_harness.models import published
from video_harness.models.embedding.siglip import TEXT_TOKENS, Siglip, Sizes, Tower
from video_harness.models.identity import EMBEDDER, EMBEDDER_TOKENIZER, on_apple_silicon
from video_harness.models.shelf import Shelf
from video_harness.models.weights import Floats, Weight, locate_weights

Runtime = Literal["mlx", "onnx", "onnx-float32"]
"""The last is the reference, since "onnx" rounds the default model's image tower to 8 bits."""
Item = TypeVar("Item")

_BATCH_SIZE = 8  # Bounds the memory of activations, however many items a caller passes.


class ImageEncoder:
    def __init__(self, shelf: Shelf | None = None, runtime: Runtime | None = None, model: str = EMBEDDER) -> None:
        weights = _weights(_fetch(model, shelf))
        self._sizes = Sizes.of(weights)
        if model != EMBEDDER and runtime != "mlx":  # No other is calibrated.
            runtime = "onnx-float32"
        self._tower = _load_tower(Siglip.image_features, weights, runtime)

    def embed(self, images: Sequence[Image.Image]) -> Floats:
        """One row of unit length for each image."""
        return _embed(images, lambda image: patches_of(image, self._sizes), self._tower, self._sizes.width)


def patches_of(image: Image.Image, sizes: Sizes) -> Floats:
    """Squeezed to a square without cropping, as in training, and cut into one row per patch."""
    across, side_px = sizes.patches_across, sizes.patch_side_px
    square = image.convert("RGB").resize((across * side_px, across * side_px), Image.Resampling.BILINEAR)
    pixels = np.asarray(square, np.float32) / 127.5 - 1
    grid = pixels.reshape(across, side_px, across, side_px, 3)
    return grid.transpose(0, 2, 4, 1, 3).reshape(sizes.patches, -1)


class TextEncoder:
    def __init__(self, shelf: Shelf | None = None, runtime: Runtime | None = None, model: str = EMBEDDER) -> None:
        folder = _fetch(model, shelf)
        weights = _weights(folder)
        self._width = Sizes.of(weights).width
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / EMBEDDER_TOKENIZER))
        # The table is half of the model. Mapped, only the rows that queries use are ever read.
        self._token_table = weights["text_model.embeddings.token_embedding.weight"].mapped()
        self._tower = _load_tower(Siglip.text_features, weights, runtime)

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of unit length for each text. One that is too long for the model is the mean of its parts."""
        parts = [self._parts_of(text) for text in texts]
        rows = iter(_embed([part for each in parts for part in each], self._token_vectors, self._tower, self._width))
        sums = np.array([sum(next(rows) for _ in each) for each in parts], np.float32).reshape(-1, self._width)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    def _parts_of(self, text: str) -> list[list[int]]:
        """Token ids, in parts of even length that each leave room for the end token."""
        # The model was trained on lower case, but its tokenizer keeps case.
        token_ids = np.array(self._tokenizer.encode(text.lower()), int)
        return [part.tolist() for part in np.array_split(token_ids, math.ceil(len(token_ids) / (TEXT_TOKENS - 1)) or 1)]

    def _token_vectors(self, part: list[int]) -> Floats:
        token_ids: list[int] = [*part, self._tokenizer.eos_id()]
        padding: list[int] = [self._tokenizer.pad_id()] * (TEXT_TOKENS - len(token_ids))
        return self._token_table[token_ids + padding]


def _fetch(model: str, shelf: Shelf | None) -> Path:
    repo, revision = model.split("@")
    return (shelf or Shelf()).fetch(published.EMBEDDER._replace(name=repo, revision=revision))


def _weights(folder: Path) -> dict[str, Weight]:
    # The cache holds links, and onnxruntime refuses one that leads out of its folder.
    return locate_weights((folder / published.WEIGHTS_FILE).resolve())


def _load_tower(
    tower: Tower[Any], weights: Mapping[str, Weight], runtime: Runtime | None
) -> Callable[[Floats], Floats]:
    if runtime == "mlx" or (runtime is None and on_apple_silicon()):
        from video_harness.models.embedding.mlx_runtime import MlxTower

        return MlxTower(tower, weights)
    if tower is Siglip.image_features and runtime != "onnx-float32":
        from video_harness.models.embedding.eight_bit_tower import EightBitTower

        return EightBitTower(weights)
    from video_harness.models.embedding.onnx_runtime import OnnxTower

    return OnnxTower(tower, weights)


def _embed(
    items: Sequence[Item], prepare: Callable[[Item], Floats], tower: Callable[[Floats], Floats], width: int
) -> Floats:
    vectors = np.empty((len(items), width), np.float32)
    for start in range(0, len(items), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        vectors[batch] = tower(np.stack([prepare(item) for item in items[batch]]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
