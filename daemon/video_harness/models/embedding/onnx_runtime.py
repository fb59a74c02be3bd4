"""Runs a SigLIP tower on onnxruntime."""

from collections.abc import Mapping

from video_harness.models.embedding.siglip import Siglip, Tower
from video_harness.models.onnx_graph import Graph
from video_harness.models.weights import Floats, Weight


class _GraphInPlace(Graph):
    """Reads each weight where it lies in its file, and so loads in a tenth of the time, for 5% of the speed."""

    def linear(self, x: str, weight: str, bias: str) -> str:
        # onnxruntime copies a product's right operand into a layout of its own, but not its left.
        return self.transpose(self.node("Gemm", weight, x, self.reshape(bias, (-1, 1)), transB=1), (1, 0))


class OnnxTower:
    def __init__(self, tower: Tower[str], weights: Mapping[str, Weight]) -> None:
        # Somebody is waiting for the first query.
        graph = _GraphInPlace() if tower is Siglip.text_features else Graph()
        self._run = graph.compiled(tower(Siglip(graph, weights), graph.input()))

    def __call__(self, batch: Floats) -> Floats:
        (features,) = self._run(batch)
        return features
