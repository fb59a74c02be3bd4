"""What is in a picture, and where."""

import json
import math
from typing import Literal

import numpy as np
from PIL import Image

from video_harness.core.detections import Box, Detection
from video_harness.models.detection.detr import cell_positions
from video_harness.models.detection.resnet import CELL_PX
from video_harness.models.identity import DETECTOR_CONFIG, on_apple_silicon
from video_harness.models.published import DETECTOR, WEIGHTS_FILE
from video_harness.models.shelf import Shelf
from video_harness.models.weights import Floats, locate_weights

_CELLS = 200
"""Every picture is scaled to about this many, so each costs the same: 608 by 352 pixels at 16:9."""
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)
_LEAST_SCORE = 0.2
_MOST_DETECTIONS = 30
_SAME_OBJECT_OVERLAP = 0.7
_DECIMALS = 3


class Detector:
    def __init__(self, shelf: Shelf | None = None, runtime: Literal["mlx", "onnx"] | None = None) -> None:
        folder = (shelf or Shelf()).fetch(DETECTOR)
        self._kinds: dict[str, str] = json.loads((folder / DETECTOR_CONFIG).read_bytes())["id2label"]
        if runtime == "mlx" or (runtime is None and on_apple_silicon()):
            from video_harness.models.detection.mlx_runtime import load_detr
        else:
            from video_harness.models.detection.onnx_runtime import load_detr
        # The cache holds links, and onnxruntime refuses one that leads out of its folder.
        self._predict = load_detr(locate_weights((folder / WEIGHTS_FILE).resolve()))

    def detect(self, image: Image.Image) -> list[Detection]:
        """The surest first. Doubtful ones are included, since they are still evidence."""
        probabilities, boxes = self._predict(pixels_of(image), cell_positions(*_grid_for(image)))
        of_kinds = probabilities[:, :-1]  # The last class is "nothing".
        found = [
            Detection(self._kinds[str(scores.argmax())], round(float(scores.max()), _DECIMALS), _box(*box.tolist()))
            for scores, box in zip(of_kinds, boxes, strict=True)
            if scores.max() >= _LEAST_SCORE
        ]
        return distinct(found)[:_MOST_DETECTIONS]


def distinct(found: list[Detection]) -> list[Detection]:
    """The surest first, less those that repeat a surer one."""
    kept: list[Detection] = []
    for each in sorted(found, key=lambda each: -each.score):
        if not any(each.kind == surer.kind and each.box.overlap(surer.box) >= _SAME_OBJECT_OVERLAP for surer in kept):
            kept.append(each)
    return kept


def _grid_for(image: Image.Image) -> tuple[int, int]:
    """The rows and columns of cells, in about the picture's shape."""
    rows = min(max(1, round(math.sqrt(_CELLS * image.height / image.width))), _CELLS)
    return rows, round(_CELLS / rows)


def pixels_of(image: Image.Image) -> Floats:
    """(1, row, column, channel), as the backbone takes them."""
    rows, columns = _grid_for(image)
    scaled = image.convert("RGB").resize((columns * CELL_PX, rows * CELL_PX), Image.Resampling.BILINEAR)
    pixels = (np.asarray(scaled, np.float32) / 255 - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
    return np.asarray(pixels[None], np.float32)


def _box(centre_x: float, centre_y: float, width: float, height: float) -> Box:
    """Cut to the frame."""
    left, right = max(0.0, centre_x - width / 2), min(1.0, centre_x + width / 2)
    top, bottom = max(0.0, centre_y - height / 2), min(1.0, centre_y + height / 2)
    return Box(*(round(fraction, _DECIMALS) for fraction in (left, top, right - left, bottom - top)))
