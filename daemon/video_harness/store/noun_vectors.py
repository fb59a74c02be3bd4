"""What the embedder, SigLIP 2 (Google, Apache 2.0), makes of everyday nouns. `scripts/vocabulary.py` writes them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from video_harness.store.clip import Vectors

VECTORS_FILE = Path(__file__).parent / "data" / "noun_vectors.npz"


class NounVectors(NamedTuple):
    each: Vectors
    """In the order of the search's vocabulary, which ends with a few phrases."""
    mean: Vectors


@cache
def noun_vectors() -> NounVectors:
    with np.load(VECTORS_FILE) as stored:
        mean = stored["mean"]
        return NounVectors(stored["codes"] * stored["steps"] + mean, mean)
