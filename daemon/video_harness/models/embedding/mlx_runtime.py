"""Runs a SigLIP tower on MLX."""

from collections.abc import Mapping

import mlx.core as mx

from video_harness.models.embedding.siglip import Siglip, Tower
from video_harness.models.mlx_arrays import Arrays
from video_harness.models.weights import Floats, Weight


class MlxTower:
    def __init__(self, tower: Tower[mx.array], weights: Mapping[str, Weight]) -> None:
        # A query is over in moments either way, and somebody is waiting for the first.
        arrays = Arrays(may_halve=tower is Siglip.image_features)
        model = Siglip(arrays, weights)
        self._run = arrays.compiled(lambda batch: [tower(model, batch)])

    def __call__(self, batch: Floats) -> Floats:
        (features,) = self._run(batch)
        return features
