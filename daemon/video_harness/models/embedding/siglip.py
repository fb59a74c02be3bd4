"""SigLIP 2, base or large, written once over the few operations that both runtimes supply.

Activations are matrices with one row per token, the whole batch stacked, except inside attention.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

from video_harness.models.operations import Operations
from video_harness.models.weights import Weight

TEXT_TOKENS = 64
HEAD_WIDTH = 64
"""The one size that the weights' shapes do not give."""
NORM_EPSILON = 1e-6

T = TypeVar("T")


class Sizes(NamedTuple):
    """Both towers have the same width and depth."""

    width: int
    layers: int
    patches: int
    patch_side_px: int

    @classmethod
    def of(cls, weights: Mapping[str, Weight]) -> Self:
        patches, width = weights["vision_model.embeddings.position_embedding.weight"].shape
        layers = sum(name.startswith("vision_model.") and name.endswith(".layer_norm1.weight") for name in weights)
        return cls(width, layers, patches, weights["vision_model.embeddings.patch_embedding.weight"].shape[-1])

    @property
    def patches_across(self) -> int:
        return math.isqrt(self.patches)


@dataclass(frozen=True)
class Siglip(Generic[T]):
    ops: Operations[T]
    weights: Mapping[str, Weight]

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes.of(self.weights)

    def image_features(self, patches: T) -> T:
        """From (batch, patch, channel * row * column) to (batch, feature)."""
        x, tokens = self._patch_rows(patches), self._sizes.patches
        for layer in self._layers("vision_model"):
            x = self._layer(x, x, layer, tokens, tokens)
        return self._pool(self._norm(x, "vision_model.post_layernorm"), "vision_model.head")

    def text_features(self, token_vectors: T) -> T:
        """From (batch, token, feature) to (batch, feature). Padding is attended to, as it was in training."""
        x = self._placed(token_vectors, "text_model")
        *layers, last_layer = self._layers("text_model")
        for layer in layers:
            x = self._layer(x, x, layer, TEXT_TOKENS, TEXT_TOKENS)
        # Only the last token is read, so the last layer works out no other.
        last = self.ops.take(self.ops.reshape(x, (-1, TEXT_TOKENS, self._sizes.width)), TEXT_TOKENS - 1, axis=1)
        last = self._layer(last, x, last_layer, 1, TEXT_TOKENS)
        return self._linear(self._norm(last, "text_model.final_layer_norm"), "text_model.head")

    def _patch_rows(self, patches: T) -> T:
        stem, sizes = "vision_model.embeddings", self._sizes
        # A convolution whose stride is its size is a linear layer over the patches.
        kernel = self.weights[f"{stem}.patch_embedding.weight"].reshaped(sizes.width, 3 * sizes.patch_side_px**2)
        rows = self.ops.reshape(patches, (-1, kernel.shape[1]))
        x = self.ops.linear(rows, self.ops.load(kernel), self._load(f"{stem}.patch_embedding.bias"))
        return self._placed(self.ops.reshape(x, (-1, sizes.patches, sizes.width)), "vision_model")

    def _placed(self, x: T, tower: str) -> T:
        x = self.ops.add(x, self._load(f"{tower}.embeddings.position_embedding.weight"))
        return self.ops.reshape(x, (-1, self._sizes.width))

    def _layers(self, tower: str) -> list[str]:
        return [f"{tower}.encoder.layers.{index}" for index in range(self._sizes.layers)]

    def _layer(self, x: T, context: T, layer: str, tokens: int, context_tokens: int) -> T:
        """`x` is all of the `context`, or those of its tokens that are wanted."""
        normed = self._norm(context, f"{layer}.layer_norm1")
        asking = normed if x is context else self._norm(x, f"{layer}.layer_norm1")
        queries = self._linear(asking, f"{layer}.self_attn.q_proj")
        keys, values = (self._linear(normed, f"{layer}.self_attn.{part}_proj") for part in "kv")
        attended = self._attend(queries, keys, values, tokens, context_tokens)
        x = self.ops.add(x, self._linear(attended, f"{layer}.self_attn.out_proj"))
        return self.ops.add(x, self._mlp(self._norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp"))

    def _pool(self, x: T, head: str) -> T:
        """One learnt query attends to all the patches of each image."""
        probe = self.ops.load(self.weights[f"{head}.probe"].reshaped(1, self._sizes.width))
        matrices = self.weights[f"{head}.attention.in_proj_weight"].split(3)
        biases = self.weights[f"{head}.attention.in_proj_bias"].split(3)
        queries, keys, values = (
            self.ops.linear(source, self.ops.load(matrix), self.ops.load(bias))
            for source, matrix, bias in zip((probe, x, x), matrices, biases, strict=True)
        )
        return self._head(self._attend(queries, keys, values, 1, self._sizes.patches), head)

    def _head(self, attended: T, head: str) -> T:
        pooled = self._linear(attended, f"{head}.attention.out_proj")
        return self.ops.add(pooled, self._mlp(self._norm(pooled, f"{head}.layernorm"), f"{head}.mlp"))

    def _attend(self, queries: T, keys: T, values: T, query_tokens: int, key_tokens: int) -> T:
        heads, swap_tokens_and_heads = self._sizes.width // HEAD_WIDTH, (0, 2, 1, 3)

        def by_head(x: T, tokens: int) -> T:
            return self.ops.transpose(self.ops.reshape(x, (-1, tokens, heads, HEAD_WIDTH)), swap_tokens_and_heads)

        attended = self.ops.attention(
            by_head(queries, query_tokens), by_head(keys, key_tokens), by_head(values, key_tokens), HEAD_WIDTH**-0.5
        )
        return self.ops.reshape(self.ops.transpose(attended, swap_tokens_and_heads), (-1, self._sizes.width))

    def _mlp(self, x: T, name: str) -> T:
        return self._linear(self.ops.tanh_gelu(self._linear(x, f"{name}.fc1")), f"{name}.fc2")

    def _linear(self, x: T, name: str) -> T:
        return self.ops.linear(x, self._load(f"{name}.weight"), self._load(f"{name}.bias"))

    def _norm(self, x: T, name: str) -> T:
        return self.ops.layer_norm(x, self._load(f"{name}.weight"), self._load(f"{name}.bias"), NORM_EPSILON)

    def _load(self, name: str) -> T:
        return self.ops.load(self.weights[name])


Tower = Callable[[Siglip[T], T], T]
"""`Siglip.image_features` or `Siglip.text_features`."""
