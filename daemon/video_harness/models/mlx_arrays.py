"""Runs the models that are written here on MLX."""

import math
from collections.abc import Callable
from functools import cache
from multiprocessing.pool import ThreadPool
from typing import Any

import mlx.core as mx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from video_harness.models.weights import Floats, Weight

_GELU_SLOPE = 2 * math.sqrt(2 / math.pi)  # Doubled, since (1 + tanh(u)) / 2 is sigmoid(2u).
_GELU_LIMIT = 10


def on_gpu() -> bool:
    return bool(mx.default_device() == mx.gpu)


class Arrays:
    """Operations on MLX arrays. A weight is read when first used, then kept."""

    def __init__(self, *, may_halve: bool) -> None:
        """A GPU works faster in 16 bits, and they take half the memory."""
        self._type = np.float16 if may_halve and on_gpu() else np.float32
        self._loaded: dict[Weight, mx.array] = {}

    def compiled(self, model: Callable[..., list[mx.array]]) -> Callable[..., list[Floats]]:
        """It may be called from any thread, and waits for the GPU once in a call."""
        fused = mx.compile(model) if on_gpu() else model  # On the CPU it would need a C++ compiler.

        def run(*inputs: Floats) -> list[Floats]:
            outputs = fused(*map(self.floats, inputs))
            mx.eval(outputs)
            return [np.array(output, np.float32) for output in outputs]

        return lambda *inputs: _thread().apply(run, inputs)

    def floats(self, value: ArrayLike) -> mx.array:
        converted: NDArray[Any] = np.ascontiguousarray(value, self._type)
        return mx.array(converted)

    def load(self, weight: Weight) -> mx.array:
        if weight not in self._loaded:
            self._loaded[weight] = self.floats(weight.mapped())
        return self._loaded[weight]

    def add(self, a: mx.array, b: mx.array) -> mx.array:
        return a + b

    def reshape(self, x: mx.array, shape: tuple[int, ...]) -> mx.array:
        return mx.reshape(x, shape)

    def transpose(self, x: mx.array, axes: tuple[int, ...]) -> mx.array:
        return mx.transpose(x, axes)

    def take(self, x: mx.array, index: int, axis: int) -> mx.array:
        return mx.take(x, index, axis)

    def linear(self, x: mx.array, weight: mx.array, bias: mx.array) -> mx.array:
        return mx.addmm(bias, x, weight.T)

    def layer_norm(self, x: mx.array, scale: mx.array, bias: mx.array, epsilon: float) -> mx.array:
        return mx.fast.layer_norm(x, scale, bias, epsilon)

    def relu(self, x: mx.array) -> mx.array:
        return mx.maximum(x, 0)

    def sigmoid(self, x: mx.array) -> mx.array:
        return mx.sigmoid(x)

    def softmax(self, x: mx.array) -> mx.array:
        return mx.softmax(x, axis=-1, precise=True)

    def tanh_gelu(self, x: mx.array) -> mx.array:
        # Not mlx.nn's version, which is always compiled. The sigmoid is 0 or 1 long before a cube overflows 16 bits.
        near = mx.clip(x, -_GELU_LIMIT, _GELU_LIMIT)
        return x * mx.sigmoid(_GELU_SLOPE * (near + 0.044715 * near * near * near))

    def attention(self, queries: mx.array, keys: mx.array, values: mx.array, scale: float) -> mx.array:
        queries = mx.broadcast_to(queries, (keys.shape[0], *queries.shape[1:]))
        return mx.fast.scaled_dot_product_attention(queries, keys, values, scale=scale)


@cache
def _thread() -> ThreadPool:
    """MLX's streams, and what it has compiled, belong to one thread, while passes come and go on theirs."""
    return ThreadPool(1)
