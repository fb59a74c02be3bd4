"""What search loses on a copy of the labelled footage that is flattened to S-Log3, with no tag to say so and no LUT."""

import itertools
from functools import partial
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageFilter

from benchmarks import SHARED_MEDIA, WORK_FOLDER, read_labels, report
from benchmarks.product import Product, running_product
from benchmarks.search import answer_given, first_hit
from benchmarks.workloads import cached
from tests.clips import write_clip
from video_harness.models.identity import EMBEDDED_PX

FOOTAGE = SHARED_MEDIA / "footage"
_BT709_TO_SGAMUT3_CINE = np.array([[0.6457, 0.2591, 0.0952], [0.0875, 0.7597, 0.1528], [0.0370, 0.1293, 0.8337]])
_FLARE = 0.005


def to_slog3(shown: np.ndarray) -> np.ndarray:
    """RGB from 0 to 1. Middle grey stays at 18%, and white becomes the highlight that a grade would have rolled off."""
    display_light = shown**2.2
    light = (0.865 * display_light / (1 - 0.75 * display_light) + _FLARE) @ _BT709_TO_SGAMUT3_CINE.T
    curve, toe = 420 + 261.5 * np.log10((light + 0.01) / 0.19), 95 + light * 76.2103 / 0.01125
    return np.where(light >= 0.01125, curve, toe) / 1023


def write_flat_copy(source: Path, path: Path) -> None:
    """At the size that the embedder is given, and at half of any rate over 20, which keeps it quick."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 33)] * 3, indexing="ij")[::-1], axis=-1)
    flatten = ImageFilter.Color3DLUT(33, to_slog3(grid).astype(np.float32))
    with av.open(str(source)) as container:
        stream = container.streams.video[0]
        step, width = 1 + (stream.guessed_rate > 20), stream.width * (stream.sample_aspect_ratio or 1)
        scale = min(1, EMBEDDED_PX / max(width, stream.height))
        size = {"width": 2 * round(width * scale / 2), "height": 2 * round(stream.height * scale / 2)}
        frames = itertools.islice(container.decode(stream), 0, None, step)
        images = (Image.fromarray(frame.to_ndarray(format="rgb24", **size)).filter(flatten) for frame in frames)
        write_clip(path, images, fps=stream.guessed_rate / step, b_frames=0)


def flat_footage() -> Path:
    (WORK_FOLDER / "log").mkdir(exist_ok=True)
    for source in sorted(FOOTAGE.iterdir()):
        cached(f"log/{source.stem}.mp4", partial(write_flat_copy, source))
    return WORK_FOLDER / "log"


def right_queries(product: Product, folder: Path) -> set[str]:
    """Those answered, and those rightly left with no hit."""
    moments = sum(file.moments for file in product.index(folder, passes=("picture",)))
    results = [(label, first_hit(product, label, folder)) for label in read_labels("queries.jsonl")]
    right = {label["query"] for label, hit in results if (answer_given(label, hit) if label["answers"] else not hit)}
    report(f"Queries right on {folder.name}, of {len(results)}", f"{len(right)} ({moments} moments)")
    return right


def main() -> None:
    with running_product("log") as product:
        ordinary, flat = right_queries(product, FOOTAGE), right_queries(product, flat_footage())
    report("Queries lost on the flat copy", len(ordinary - flat), "at most 1", len(ordinary - flat) <= 1)
    print("  lost:", sorted(ordinary - flat), "\n  gained:", sorted(flat - ordinary))


if __name__ == "__main__":
    main()
