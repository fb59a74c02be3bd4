"""Runs a SigLIP tower on onnxruntime.

The graph holds no weights, only their places in the safetensors file. It is therefore small enough to build at each
start, and nothing is converted or stored twice.
"""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from video_harness.models.embedding.siglip import Siglip, Tower
from video_harness.models.embedding.weights import Floats, Weight

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import.
import onnxruntime

_OPSET = helper.make_opsetid("", 20)  # The first with Gelu.
_INPUT = "input"


class OnnxTower:
    def __init__(self, tower: Tower[str], weights: Mapping[str, Weight]) -> None:
        graph = _Graph()
        output = tower(Siglip(graph, weights), _INPUT)
        options = onnxruntime.SessionOptions()
        (folder,) = {weight.file.parent for weight in weights.values()}
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        # Idle threads would otherwise spin on the cores that the decoder needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph.serialised(output), options, ["CPUExecutionProvider"])

    def __call__(self, batch: Floats) -> Floats:
        features: Floats = self._session.run(None, {_INPUT: batch})[0]
        return features


class _Graph:
    """`Operations` that record nodes. A tensor is the name of a value in the graph."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._initializers: list[TensorProto] = []

    def serialised(self, output: str) -> bytes:
        source, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (_INPUT, output))
        graph = helper.make_graph(self._nodes, "siglip", [source], [result], self._initializers)
        model: bytes = helper.make_model_gen_version(graph, opset_imports=[_OPSET]).SerializeToString()
        return model

    def load(self, weight: Weight) -> str:
        tensor = TensorProto(data_type=TensorProto.FLOAT, dims=weight.shape, data_location=TensorProto.EXTERNAL)
        place = {"location": weight.file.name, "offset": weight.offset_bytes, "length": weight.size_bytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return self._initializer(tensor)

    def add(self, a: str, b: str) -> str:
        return self._node("Add", a, b)

    def reshape(self, x: str, shape: tuple[int, ...]) -> str:
        return self._node("Reshape", x, self._constant(np.array(shape, np.int64)))

    def transpose(self, x: str, axes: tuple[int, ...]) -> str:
        return self._node("Transpose", x, perm=axes)

    def take(self, x: str, index: int, axis: int) -> str:
        return self._node("Gather", x, self._constant(np.array(index, np.int64)), axis=axis)

    def linear(self, x: str, weight: str, bias: str) -> str:
        return self._node("Gemm", x, weight, bias, transB=1)

    def layer_norm(self, x: str, scale: str, bias: str, epsilon: float) -> str:
        return self._node("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def tanh_gelu(self, x: str) -> str:
        return self._node("Gelu", x, approximate="tanh")

    def attention(self, queries: str, keys: str, values: str, scale: float) -> str:
        scores = self._node("MatMul", queries, self.transpose(keys, (0, 1, 3, 2)))
        scaled = self._node("Mul", scores, self._constant(np.array(scale, np.float32)))
        return self._node("MatMul", self._node("Softmax", scaled), values)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        return self._initializer(numpy_helper.from_array(value))

    def _initializer(self, tensor: TensorProto) -> str:
        tensor.name = f"constant_{len(self._initializers)}"
        self._initializers.append(tensor)
        return tensor.name
