"""DETR's transformer (Carion et al., 2020), for one picture of any size, written once for both runtimes.

Activations are matrices with one row for each cell of the picture, or for each object query.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from video_harness.models.detection.resnet import FEATURES
from video_harness.models.operations import Operations
from video_harness.models.weights import Floats, Weight

T = TypeVar("T")

_LAYERS = 6
_WIDTH = 256
_HEADS = 8
_HEAD_WIDTH = _WIDTH // _HEADS
_NORM_EPSILON = 1e-5
_LONGEST_WAVE = 10_000


def cell_positions(rows: int, columns: int) -> Floats:
    """(cell, feature): sines and cosines of how far down each cell lies, then of how far across."""
    wavelengths = _LONGEST_WAVE ** np.linspace(0, 1, _WIDTH // 4, endpoint=False)
    turns = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns)
    angles = 2 * np.pi * turns[..., None] / wavelengths
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(-1, _WIDTH).astype(np.float32)


@dataclass(frozen=True)
class Detr(Generic[T]):
    ops: Operations[T]
    weights: Mapping[str, Weight]

    def predictions(self, features: T, positions: T) -> list[T]:
        """From the backbone's cells to each query's class probabilities, and its box's centre and size."""
        ops, projection = self.ops, self.weights["model.input_projection.weight"].reshaped(_WIDTH, FEATURES)
        cells = ops.linear(features, ops.load(projection), self._load("model.input_projection.bias"))
        found = box = self._decode(self._encode(cells, positions), positions)
        for index in range(2):
            box = ops.relu(self._linear(box, f"bbox_predictor.layers.{index}"))
        return [
            ops.softmax(self._linear(found, "class_labels_classifier")),
            ops.sigmoid(self._linear(box, "bbox_predictor.layers.2")),
        ]

    def _encode(self, x: T, positions: T) -> T:
        for index in range(_LAYERS):
            layer = f"model.encoder.layers.{index}"
            placed = self.ops.add(x, positions)
            x = self._feed_forward(self._attend(x, placed, placed, x, f"{layer}.self_attn"), layer)
        return x

    def _decode(self, cells: T, positions: T) -> T:
        add, table = self.ops.add, self.weights["model.query_position_embeddings.weight"]
        queries, placed_cells = self.ops.load(table), add(cells, positions)
        x = self.ops.floats(np.zeros(table.shape))
        for index in range(_LAYERS):
            layer = f"model.decoder.layers.{index}"
            placed = add(x, queries)
            x = self._attend(x, placed, placed, x, f"{layer}.self_attn")
            x = self._attend(x, add(x, queries), placed_cells, cells, f"{layer}.encoder_attn")
            x = self._feed_forward(x, layer)
        return self._norm(x, "model.decoder.layernorm")

    def _attend(self, x: T, queries: T, keys: T, values: T, name: str) -> T:
        """Adds what was attended to, to `x`."""
        ops, swap_rows_and_heads = self.ops, (0, 2, 1, 3)

        def by_head(rows: T, part: str) -> T:
            projected = self._linear(rows, f"{name}.{part}_proj")
            return ops.transpose(ops.reshape(projected, (1, -1, _HEADS, _HEAD_WIDTH)), swap_rows_and_heads)

        attended = ops.attention(by_head(queries, "q"), by_head(keys, "k"), by_head(values, "v"), _HEAD_WIDTH**-0.5)
        merged = ops.reshape(ops.transpose(attended, swap_rows_and_heads), (-1, _WIDTH))
        return self._norm(ops.add(x, self._linear(merged, f"{name}.out_proj")), f"{name}_layer_norm")

    def _feed_forward(self, x: T, layer: str) -> T:
        change = self._linear(self.ops.relu(self._linear(x, f"{layer}.fc1")), f"{layer}.fc2")
        return self._norm(self.ops.add(x, change), f"{layer}.final_layer_norm")

    def _linear(self, x: T, name: str) -> T:
        return self.ops.linear(x, *self._weight_and_bias(name))

    def _norm(self, x: T, name: str) -> T:
        return self.ops.layer_norm(x, *self._weight_and_bias(name), _NORM_EPSILON)

    def _weight_and_bias(self, name: str) -> tuple[T, T]:
        return self._load(f"{name}.weight"), self._load(f"{name}.bias")

    def _load(self, name: str) -> T:
        return self.ops.load(self.weights[name])
