"""DETR's backbone, ResNet-50, written once over the few operations that each runtime supplies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from video_harness.models.weights import Floats, Weight

CELL_PX = 32
"""It gives one row of features for each square of this side."""
FEATURES = 2048

_PREFIX = "model.backbone.conv_encoder.model"
_BLOCKS_IN_STAGE = {1: 3, 2: 4, 3: 6, 4: 3}
_BATCH_NORM_PARTS = ("weight", "bias", "running_mean", "running_var")
_NORM_EPSILON = 1e-5

T = TypeVar("T")
Grid = TypeVar("Grid")


class Convolution(NamedTuple):
    """With its batch norm folded in, and padded so that only its stride changes the size."""

    name: str
    kernel: Floats
    """(output channel, row, column, input channel)."""
    bias: Floats
    stride: int
    is_rectified: bool

    @property
    def padding(self) -> int:
        return int(self.kernel.shape[1]) // 2


class Grids(Protocol[T, Grid]):
    """What a runtime supplies, over feature maps in whichever form suits it."""

    def stem(self, pixels: T, convolution: Convolution) -> Grid:
        """Convolves (1, row, column, channel), and keeps the greatest of each 3 by 3 at a stride of 2."""

    def convolve(self, x: Grid, convolution: Convolution) -> Grid: ...
    def rectified_sum(self, a: Grid, b: Grid, name: str) -> Grid: ...

    def cells(self, x: Grid) -> T:
        """As (cell, feature)."""


@dataclass(frozen=True)
class Resnet(Generic[T, Grid]):
    ops: Grids[T, Grid]
    weights: Mapping[str, Weight]

    def cells(self, pixels: T) -> T:
        x = self.ops.stem(pixels, self._convolution("conv1", "bn1", stride=2))
        for stage, blocks in _BLOCKS_IN_STAGE.items():
            for block in range(blocks):
                x = self._bottleneck(x, f"layer{stage}.{block}", stride=2 if stage > 1 and block == 0 else 1)
        return self.ops.cells(x)

    def _bottleneck(self, x: Grid, block: str, stride: int) -> Grid:
        convolve = self.ops.convolve
        y = convolve(x, self._convolution(f"{block}.conv1", f"{block}.bn1"))
        y = convolve(y, self._convolution(f"{block}.conv2", f"{block}.bn2", stride))
        y = convolve(y, self._convolution(f"{block}.conv3", f"{block}.bn3", is_rectified=False))
        if f"{_PREFIX}.{block}.downsample.0.weight" in self.weights:
            x = convolve(
                x, self._convolution(f"{block}.downsample.0", f"{block}.downsample.1", stride, is_rectified=False)
            )
        return self.ops.rectified_sum(y, x, block)

    def _convolution(self, name: str, norm: str, stride: int = 1, *, is_rectified: bool = True) -> Convolution:
        scale, bias, mean, variance = (self.weights[f"{_PREFIX}.{norm}.{part}"].mapped() for part in _BATCH_NORM_PARTS)
        gain = scale / np.sqrt(variance + _NORM_EPSILON)
        kernel = self.weights[f"{_PREFIX}.{name}.weight"].mapped() * gain[:, None, None, None]
        return Convolution(name, kernel.transpose(0, 2, 3, 1), bias - mean * gain, stride, is_rectified)
