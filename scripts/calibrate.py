"""Measures the activations of the float32 embedder on some photos, so that they can be rounded to 8 bits.

Needs the labelled media. No label is read, and `python -m benchmarks.embedders rounding` reports on other pictures.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from benchmarks import SHARED_MEDIA
from video_harness.models import published
from video_harness.models.embedding import eight_bit_tower
from video_harness.models.embedding.encoders import patches_of
from video_harness.models.embedding.siglip import Siglip, Sizes
from video_harness.models.onnx_graph import Graph
from video_harness.models.shelf import Shelf
from video_harness.models.weights import Floats, Weight, locate_weights

PHOTOS = [*sorted((SHARED_MEDIA / "things").iterdir())[7::25], *sorted((SHARED_MEDIA / "scenes").iterdir())[::5]]
_QUIET_CHANNEL_SHARE = 0.1
"""Of the usual spread, added to each, since a channel that was quiet in these photos may not be in others."""


@dataclass(frozen=True)
class WatchedSiglip(Siglip[str]):
    layers_by_input: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def _linear(self, x: str, name: str) -> str:
        if eight_bit_tower.is_rounded(name) and not name.endswith("fc2"):
            self.layers_by_input[x].append(name)
        return super()._linear(x, name)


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


def main() -> None:
    np.savez_compressed(eight_bit_tower.CALIBRATION_FILE, **embedder_calibration())


if __name__ == "__main__":
    main()
