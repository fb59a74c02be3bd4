"""Runs DETR on onnxruntime, with its backbone, which is most of the work, in 8-bit integers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from video_harness.models.detection.detr import Detr
from video_harness.models.detection.resnet import FEATURES, Convolution, Resnet
from video_harness.models.eight_bit import in_eight_bits, read_calibration
from video_harness.models.onnx_graph import EXTENSIONS, Graph
from video_harness.models.weights import Floats, Weight

CALIBRATION_FILE = Path(__file__).with_name("calibration.npz")
"""For each feature map, the mean and the scale of each channel, and the range of the scaled values."""

_CHANNELS_FIRST = (0, 3, 1, 2)
_LARGEST_BIAS = 1e8
"""In steps. Some channels are all bias, and it must fit in 32 bits."""


def load_detr(weights: Mapping[str, Weight]) -> Callable[..., list[Floats]]:
    graph = Graph()
    cells = Resnet(_EightBitGrids(graph, read_calibration(CALIBRATION_FILE)), weights).cells(graph.input())
    return graph.compiled(*Detr(graph, weights).predictions(cells, graph.input()))


def float_stem(graph: Graph, pixels: str, convolution: Convolution) -> str:
    x = float_convolution(graph, graph.transpose(pixels, _CHANNELS_FIRST), convolution)
    return graph.node("MaxPool", x, kernel_shape=(3, 3), strides=(2, 2), pads=(1, 1, 1, 1))


def float_convolution(graph: Graph, x: str, convolution: Convolution) -> str:
    kernel, bias = graph.floats(convolution.kernel.transpose(_CHANNELS_FIRST)), graph.floats(convolution.bias)
    x = graph.node("Conv", x, kernel, bias, **_geometry(convolution))
    return graph.relu(x) if convolution.is_rectified else x


def _geometry(convolution: Convolution) -> dict[str, list[int]]:
    return {"strides": [convolution.stride] * 2, "pads": [convolution.padding] * 4}


class _Coding(NamedTuple):
    """An integer stands for (integer - zero) * step * its channel's scale."""

    step: float
    zero: int
    scales: Floats
    means: Floats


class _Grid(NamedTuple):
    integers: str
    coding: _Coding


@dataclass(frozen=True)
class _EightBitGrids:
    """A rectified map's range starts at zero, so rounding it rectifies it."""

    graph: Graph
    calibration: Mapping[str, Floats]

    def stem(self, pixels: str, convolution: Convolution) -> _Grid:
        """In float32, since rounding it would double the error."""
        graph, coding = self.graph, self._coding(convolution.name)
        x = graph.node("Mul", float_stem(graph, pixels, convolution), graph.floats(1 / coding.scales[:, None, None]))
        return _Grid(graph.node("QuantizeLinear", x, *self._step_and_zero(coding)), coding)

    def convolve(self, x: _Grid, convolution: Convolution) -> _Grid:
        graph, source, coding, shape = self.graph, x.coding, self._coding(convolution.name), convolution.kernel.shape
        rows = (convolution.kernel * source.scales).reshape(shape[0], -1) / coding.scales[:, None]
        bias = convolution.bias / coding.scales
        integers, steps = in_eight_bits(rows, least_steps=abs(bias) / source.step / _LARGEST_BIAS)
        # What rounding takes from the usual output, the bias gives back.
        bias += (rows - integers * steps[:, None]) @ np.tile(source.means / source.scales, shape[1] * shape[2])
        result = graph.node(
            "QLinearConv",
            *self._operand(x),
            graph.converted(integers.reshape(shape).transpose(_CHANNELS_FIRST)),
            graph.floats(steps),
            graph.constant(np.array(0, np.int8)),
            *self._step_and_zero(coding),
            graph.constant(np.rint(bias / steps / source.step).astype(np.int32)),
            **_geometry(convolution),
        )
        return _Grid(result, coding)

    def rectified_sum(self, a: _Grid, b: _Grid, name: str) -> _Grid:
        coding = self._coding(name)
        operands = (*self._operand(a), *self._operand(b), *self._step_and_zero(coding))
        return _Grid(self.graph.node("QLinearAdd", *operands, domain=EXTENSIONS), coding)

    def cells(self, x: _Grid) -> str:
        graph = self.graph
        grid = graph.transpose(graph.node("DequantizeLinear", *self._operand(x)), (0, 2, 3, 1))
        return graph.node("Mul", graph.reshape(grid, (-1, FEATURES)), graph.floats(x.coding.scales))

    def _coding(self, name: str) -> _Coding:
        (means, scales), (least, most) = self.calibration[name], self.calibration[f"{name}.range"].tolist()
        step = (most - least) / 255
        return _Coding(step, round(-least / step), scales, means)

    def _operand(self, x: _Grid) -> tuple[str, str, str]:
        return x.integers, *self._step_and_zero(x.coding)

    def _step_and_zero(self, coding: _Coding) -> tuple[str, str]:
        return self.graph.floats(coding.step), self.graph.constant(np.array(coding.zero, np.uint8))
