"""Builds a model as an ONNX graph, and runs it on onnxruntime.

The graph holds no weights, only their places in a safetensors file or in memory. It is therefore small enough to build
at each start, and nothing is stored twice.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import ArrayLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from video_harness.models.weights import Floats, Weight

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import.
import onnxruntime

EXTENSIONS = "com.microsoft"
"""The domain of onnxruntime's own operators."""
_OPSETS = (helper.make_opsetid("", 20), helper.make_opsetid(EXTENSIONS, 1))  # 20 is the first with Gelu.
_IR_VERSION = 9


def session_of(file: Path | bytes, threads: int) -> Any:
    """For a model that is published as an ONNX file."""
    options = _options()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


def _options() -> Any:
    options = onnxruntime.SessionOptions()
    # Idle threads would otherwise spin on the cores that the decoder needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


class Graph:
    """Operations that record nodes. A tensor is the name of a value in the graph."""

    def __init__(self) -> None:
        self._inputs: list[str] = []
        self._nodes: list[NodeProto] = []
        self._initializers: list[TensorProto] = []
        self._weight_folders: set[Path] = set()
        self._converted: dict[str, Any] = {}

    def compiled(self, *outputs: str, runs_at_once: int = 1) -> Callable[..., list[Floats]]:
        """A function from an array for each input, in the order in which they were made, to one for each output.

        The cores are divided among the runs that the caller will make at once.
        """
        options = _options()
        if runs_at_once > 1:
            options.intra_op_num_threads = max(1, (psutil.cpu_count(logical=False) or 1) // runs_at_once)
        if self._weight_folders:
            (folder,) = self._weight_folders
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        options.add_external_initializers(list(self._converted), list(self._converted.values()))
        session = onnxruntime.InferenceSession(self._serialised(outputs), options, ["CPUExecutionProvider"])
        inputs = self._inputs
        return lambda *arrays: session.run(None, dict(zip(inputs, arrays, strict=True)))

    def input(self) -> str:
        self._inputs.append(f"input_{len(self._inputs)}")
        return self._inputs[-1]

    def load(self, weight: Weight) -> str:
        self._weight_folders.add(weight.file.parent)
        tensor = TensorProto(data_type=TensorProto.FLOAT, dims=weight.shape, data_location=TensorProto.EXTERNAL)
        place = {"location": weight.file.name, "offset": weight.offset_bytes, "length": weight.size_bytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return self._initializer(tensor)

    def converted(self, weight: NDArray[Any]) -> str:
        """A large constant, which is handed over beside the graph. Inside it, it would be copied four times."""
        kind = helper.np_dtype_to_tensor_dtype(weight.dtype)
        name = self._initializer(TensorProto(data_type=kind, dims=weight.shape, data_location=TensorProto.EXTERNAL))
        self._converted[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(weight))
        return name

    def floats(self, value: ArrayLike) -> str:
        return self.constant(np.array(value, np.float32))

    def constant(self, value: NDArray[Any]) -> str:
        return self._initializer(numpy_helper.from_array(value))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def add(self, a: str, b: str) -> str:
        return self.node("Add", a, b)

    def reshape(self, x: str, shape: tuple[int, ...]) -> str:
        return self.node("Reshape", x, self.constant(np.array(shape, np.int64)))

    def transpose(self, x: str, axes: tuple[int, ...]) -> str:
        return self.node("Transpose", x, perm=axes)

    def take(self, x: str, index: int, axis: int) -> str:
        return self.node("Gather", x, self.constant(np.array(index, np.int64)), axis=axis)

    def linear(self, x: str, weight: str, bias: str) -> str:
        return self.node("Gemm", x, weight, bias, transB=1)

    def layer_norm(self, x: str, scale: str, bias: str, epsilon: float) -> str:
        return self.node("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def relu(self, x: str) -> str:
        return self.node("Relu", x)

    def sigmoid(self, x: str) -> str:
        return self.node("Sigmoid", x)

    def softmax(self, x: str) -> str:
        return self.node("Softmax", x)

    def tanh_gelu(self, x: str) -> str:
        return self.node("Gelu", x, approximate="tanh")

    def attention(self, queries: str, keys: str, values: str, scale: float) -> str:
        """Each is (batch, head, token, feature)."""
        scores = self.node("MatMul", queries, self.transpose(keys, (0, 1, 3, 2)))
        scaled = self.node("Mul", scores, self.floats(scale))
        return self.node("MatMul", self.softmax(scaled), values)

    def _serialised(self, outputs: Sequence[str]) -> bytes:
        sources, results = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (self._inputs, outputs)
        )
        graph = helper.make_graph(self._nodes, "model", sources, results, self._initializers)
        model: bytes = helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION).SerializeToString()
        return model

    def _initializer(self, tensor: TensorProto) -> str:
        tensor.name = f"constant_{len(self._initializers)}"
        self._initializers.append(tensor)
        return tensor.name
