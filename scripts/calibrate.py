"""Measures the activations of the float32 embedder and detector on some photos, so that they can be rounded to 8 bits.

Needs the labelled media. No label is read, and `python -m benchmarks.embedders rounding` reports on other pictures.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from benchmarks import SHARED_MEDIA
from video_harness.models import published
from video_harness.models.detection import onnx_runtime as detection
from video_harness.models.detection.detector import pixels_of
from video_harness.models.detection.resnet import Convolution, Resnet
from video_harness.models.embedding import eight_bit_tower
from video_harness.models.embedding.encoders import patches_of
from video_harness.models.embedding.siglip import Siglip, Sizes
from video_harness.models.onnx_graph import Graph
from video_harness.models.shelf import Shelf
from video_harness.models.weights import Floats, Weight, locate_weights

PHOTOS = [*sorted((SHARED_MEDIA / "things").iterdir())[7::25], *sorted((SHARED_MEDIA / "scenes").iterdir())[::5]]
_QUIET_CHANNEL_SHARE = 0.1
"""Of the usual spread, added to each, since a channel that was quiet in these photos may not be in others."""

_HEADROOM = 1.6
"""A feature map's range, over the mean of the photos' own."""


@dataclass(frozen=True)
class WatchedSiglip(Siglip[str]):
    layers_by_input: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def _linear(self, x: str, name: str) -> str:
        if eight_bit_tower.is_rounded(name) and not name.endswith("fc2"):
            self.layers_by_input[x].append(name)
        return super()._linear(x, name)


@dataclass(frozen=True)
class WatchedGrids:
    graph: Graph
    by_name: dict[str, str] = field(default_factory=dict)

    def stem(self, pixels: str, convolution: Convolution) -> str:
        return self.by_name.setdefault(convolution.name, detection.float_stem(self.graph, pixels, convolution))

    def convolve(self, x: str, convolution: Convolution) -> str:
        return self.by_name.setdefault(convolution.name, detection.float_convolution(self.graph, x, convolution))

    def rectified_sum(self, a: str, b: str, name: str) -> str:
        return self.by_name.setdefault(name, self.graph.relu(self.graph.add(a, b)))

    def cells(self, x: str) -> str:
        return x


def weights_of(model: published.HubModel) -> dict[str, Weight]:
    return locate_weights((Shelf().fetch(model) / published.WEIGHTS_FILE).resolve())


def means_and_scales(rows: Floats, matrix: Floats) -> Floats:
    """The scales share each channel's spread equally between the activations and the weights."""
    means = rows.mean(axis=0)
    spreads = np.square(np.square(rows - means)).mean(axis=0) ** 0.25  # The fourth power heeds the peaks.
    spreads += _QUIET_CHANNEL_SHARE * np.median(spreads)
    return np.array([means, np.sqrt(spreads / np.sqrt(np.square(matrix).mean(axis=0)))])


def embedder_calibration() -> dict[str, Floats]:
    graph, weights = Graph(), weights_of(published.EMBEDDER)
    model = WatchedSiglip(graph, weights)
    model.image_features(graph.input())
    run = graph.compiled(*model.layers_by_input)
    seen = zip(*(run(patches_of(Image.open(photo), Sizes.of(weights))) for photo in PHOTOS), strict=True)
    calibration = {}
    for names, inputs in zip(model.layers_by_input.values(), seen, strict=True):
        matrix = np.concatenate([weights[f"{name}.weight"].mapped() for name in names])
        calibration |= dict.fromkeys(names, means_and_scales(np.concatenate(inputs), matrix).astype(np.float16))
    return calibration


def scale_group(name: str) -> str:
    """The maps that a stage adds together must have the same scales."""
    return name if name.endswith(("conv1", "conv2")) else name.partition(".")[0]


def detector_calibration() -> dict[str, Floats]:
    grids = WatchedGrids(graph := Graph())
    Resnet(grids, weights_of(published.DETECTOR)).cells(graph.input())
    run = graph.compiled(*grids.by_name.values())
    measured = (
        [[measure(grid, axis=(0, 2, 3)) for measure in (np.min, np.max, np.mean)] for grid in run(pixels_of(image))]
        for image in map(Image.open, PHOTOS)
    )
    # Each is (measure, photo, channel).
    seen = {name: np.stack(each, axis=1) for name, each in zip(grids.by_name, zip(*measured, strict=True), strict=True)}
    calibration = {}
    for name, (least, most, means) in seen.items():
        peaks = np.max(
            [abs(seen[other]).max(axis=(0, 1)) for other in seen if scale_group(other) == scale_group(name)], 0
        )
        scales = np.sqrt(peaks + _QUIET_CHANNEL_SHARE * np.median(peaks))
        calibration[name] = np.array([means.mean(axis=0), scales], np.float16)
        ends = min(0, (least / scales).min(axis=1).mean()), (most / scales).max(axis=1).mean()
        calibration[f"{name}.range"] = _HEADROOM * np.array(ends, np.float32)
    return calibration


def main() -> None:
    np.savez_compressed(detection.CALIBRATION_FILE, **detector_calibration())
    np.savez_compressed(eight_bit_tower.CALIBRATION_FILE, **embedder_calibration())


if __name__ == "__main__":
    main()
