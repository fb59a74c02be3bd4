"""Some frames as the judge sees them: their vectors, what the detector found, and how well every noun fits."""

from collections.abc import Callable, Sequence

import numpy as np

from video_harness.core.detections import Detection
from video_harness.search.judging.vocabulary import vocabulary
from video_harness.store.clip import Vectors

# About SigLIP's own, by which a cosine becomes a logit.
_SHARPNESS = 100
_SAMPLED_ONE_IN = 8

Objects = Sequence[Sequence[Detection] | None]
"""For each frame, or None where no detector has looked."""


class Frames:
    def __init__(self, vectors: Vectors, objects: Objects) -> None:
        self.vectors, self._objects = vectors, objects
        self.looked_at = np.array([seen is not None for seen in objects], np.float32)
        self.noun_cosines = vocabulary().cosines_with(vectors)
        self.blandness: Vectors = vectors @ vocabulary().mean
        """A blank or blurred picture is fairly close to any words."""
        self.spread: Vectors = self.noun_cosines[:, ::_SAMPLED_ONE_IN].std(axis=1)
        """How much better some nouns fit than others."""
        self._best = self.noun_cosines.max(axis=1)
        logits = self.noun_cosines - self._best[:, None]
        logits *= _SHARPNESS
        self._weights = np.exp(np.maximum(logits, -60, out=logits), out=logits)

    def best_of(self, nouns: Vectors) -> Vectors:
        """A soft maximum of their cosines, so that several that fit count for more than one. `nouns` holds 0 or 1."""
        return np.asarray(self._best + np.log(self._weights @ nouns) / _SHARPNESS)

    def measure(self, kinds: frozenset[str], of: Callable[[list[Detection]], float]) -> Vectors:
        """Of each frame's objects of these kinds. 0 where no detector has looked."""
        found = (None if seen is None else [each for each in seen if each.kind in kinds] for seen in self._objects)
        return np.array([0 if each is None else of(each) for each in found], np.float32)
