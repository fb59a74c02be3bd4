"""Stands in for the picture model in every process that has this folder on its PYTHONPATH."""

import sys
import time
from types import ModuleType

SECONDS_A_PICTURE = 0.25
"""Time for a test to interrupt a pass."""


class ImageEncoder:
    def __init__(self, _on_download):
        pass

    def embed(self, images):
        """A picture's vector is its 16 by 16 thumbnail, so a wrong frame shows."""
        import numpy as np

        time.sleep(SECONDS_A_PICTURE * len(images))
        vectors = np.array([image.convert("RGB").resize((16, 16)) for image in images], np.float32).reshape(-1, 768) + 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


encoders = ModuleType("video_harness.models.embedding.encoders")
encoders.ImageEncoder = ImageEncoder
sys.modules[encoders.__name__] = encoders
