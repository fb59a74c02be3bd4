"""Runs DETR on MLX."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import mlx.core as mx
from mlx.nn.layers.pooling import MaxPool2d

from video_harness.models.detection.detr import Detr
from video_harness.models.detection.resnet import FEATURES, Convolution, Resnet
from video_harness.models.mlx_arrays import Arrays
from video_harness.models.weights import Floats, Weight


def load_detr(weights: Mapping[str, Weight]) -> Callable[..., list[Floats]]:
    arrays = Arrays(may_halve=True)
    backbone, detr = Resnet(_Grids(arrays), weights), Detr(arrays, weights)
    return arrays.compiled(lambda pixels, positions: detr.predictions(backbone.cells(pixels), positions))


@dataclass(frozen=True)
class _Grids:
    arrays: Arrays
    _kernels: dict[str, mx.array] = field(default_factory=dict)
    """Each shape of picture is compiled apart, and all share these."""

    def stem(self, pixels: mx.array, convolution: Convolution) -> mx.array:
        pooled: mx.array = MaxPool2d(3, stride=2, padding=1)(self.convolve(pixels, convolution))
        return pooled

    def convolve(self, x: mx.array, convolution: Convolution) -> mx.array:
        if convolution.name not in self._kernels:
            self._kernels[convolution.name] = self.arrays.floats(convolution.kernel)
        x = mx.conv2d(x, self._kernels[convolution.name], convolution.stride, convolution.padding)
        x += self.arrays.floats(convolution.bias)
        return self.arrays.relu(x) if convolution.is_rectified else x

    def rectified_sum(self, a: mx.array, b: mx.array, name: str) -> mx.array:
        return self.arrays.relu(a + b)

    def cells(self, x: mx.array) -> mx.array:
        return mx.reshape(x, (-1, FEATURES))
