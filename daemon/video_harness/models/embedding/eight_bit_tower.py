"""SigLIP's image tower for a processor, in 8-bit integers.

Its vectors lie close enough to the float32 ones to be searched with them. Each picture is run alone, which costs no
more than in a batch, so that a vector never depends on the pictures beside it.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from video_harness.models.eight_bit import in_eight_bits, read_calibration
from video_harness.models.embedding.siglip import HEAD_WIDTH, Siglip
from video_harness.models.onnx_graph import EXTENSIONS, Graph
from video_harness.models.weights import Floats, Weight

CALIBRATION_FILE = Path(__file__).with_name("calibration.npz")
"""For each linear layer but those after a GELU, the mean and the scale of each channel that enters it."""

_PICTURES_AT_ONCE = 2
"""Threads that share one picture wait for each other at every step, and longest when a decoder has one's core."""
_SIGNED_ZERO, _GELU_ZERO = 128, 32
"""Of 255. GELU gives nothing below `_GELU_LEAST`, so most of its range is left for what lies above zero."""
_GELU_LEAST = -0.17


def is_rounded(linear_layer: str) -> bool:
    """The first layer would lose more than all the rest together, and the head is too small to gain."""
    return ".layers." in linear_layer and ".layers.0." not in linear_layer


class EightBitTower:
    def __init__(self, weights: Mapping[str, Weight]) -> None:
        graph = Graph()
        model = _EightBitSiglip(graph, weights, read_calibration(CALIBRATION_FILE))
        self._run = graph.compiled(model.image_features(graph.input()), runs_at_once=_PICTURES_AT_ONCE)

    def __call__(self, batch: Floats) -> Floats:
        with ThreadPoolExecutor(_PICTURES_AT_ONCE) as pool:
            return np.concatenate([features for (features,) in pool.map(self._run, batch)])


class _Rounded(NamedTuple):
    integers: str
    zero: str
    row_steps: str


@dataclass(frozen=True)
class _EightBitSiglip(Siglip[str]):
    ops: Graph
    calibration: Mapping[str, Floats]
    _evened: dict[str, _Rounded] = field(default_factory=dict)
    """Queries, keys and values share their input."""

    def _linear(self, x: str, name: str) -> str:
        if not is_rounded(name):
            return super()._linear(x, name)
        graph, matrix, bias = self.ops, self.weights[f"{name}.weight"].mapped(), self.weights[f"{name}.bias"].mapped()
        if name.endswith("fc2"):
            return self._product(self._rounded(x, x, _GELU_ZERO, -_GELU_LEAST / _GELU_ZERO), matrix, 1, bias)
        # A few channels dwarf the rest, so all are evened out, and the weights make up for it.
        means, scales = self.calibration[name]
        if x not in self._evened:
            evened = graph.node("Mul", graph.node("Sub", x, graph.floats(means)), graph.floats(1 / scales))
            self._evened[x] = self._rounded(evened, graph.node("Abs", evened), _SIGNED_ZERO, least_step=1e-9)
        return self._product(self._evened[x], matrix, scales, bias + matrix @ means)

    def _rounded(self, x: str, sizes: str, zero: int, least_step: float) -> _Rounded:
        """Each token has a step of its own, since a few are hundreds of times as large as the others."""
        graph = self.ops
        steps = graph.node(
            "Div", graph.node("ReduceMax", sizes, graph.constant(np.array([1]))), graph.floats(255 - zero)
        )
        steps, zero_point = graph.node("Max", steps, graph.floats(least_step)), graph.constant(np.array(zero, np.uint8))
        integers = graph.node("QuantizeLinear", graph.node("Div", x, steps), graph.floats(1), zero_point)
        return _Rounded(integers, zero_point, steps)

    def _product(self, x: _Rounded, matrix: Floats, scales: Floats | float, bias: Floats) -> str:
        graph, (integers, steps) = self.ops, in_eight_bits(matrix, scales)
        operands = (x.integers, graph.converted(integers.T), graph.floats(1), graph.floats(steps), x.zero)
        product = graph.node("MatMulIntegerToFloat", *operands, domain=EXTENSIONS)
        return graph.add(graph.node("Mul", product, x.row_steps), graph.floats(bias))

    def _pool(self, x: str, head: str) -> str:
        """The same result for less: the one query is projected in place of every key, and the values once summed."""
        graph, width = self.ops, self._sizes.width
        to_query, to_keys, to_values = self.weights[f"{head}.attention.in_proj_weight"].split(3)
        query_bias, _, value_bias = self.weights[f"{head}.attention.in_proj_bias"].split(3)
        query = to_query.mapped() @ self.weights[f"{head}.probe"].mapped().ravel() + query_bias.mapped()
        probes = query.reshape(-1, 1, HEAD_WIDTH) @ to_keys.mapped().reshape(-1, HEAD_WIDTH, width) * HEAD_WIDTH**-0.5
        shares = graph.softmax(graph.node("Gemm", graph.floats(probes[:, 0]), x, transB=1))
        sums = graph.reshape(graph.node("MatMul", shares, x), (-1, width, 1))
        values = graph.node("MatMul", graph.load(to_values.reshaped(len(probes), HEAD_WIDTH, width)), sums)
        return self._head(graph.add(graph.reshape(values, (1, width)), graph.load(value_bias)), head)
