"""What each size of SigLIP 2 costs, and how well it ranks photos whatever the cut-off.

Name the models to run, or none for all. Vectors and their times are kept in the work folder.
`rounding` instead holds the default encoder against float32, afresh, on photos that did not calibrate it.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image

from benchmarks import SHARED_MEDIA, WORK_FOLDER, read_labels, report
from video_harness.models.embedding.encoders import ImageEncoder, TextEncoder
from video_harness.models.identity import EMBEDDER
from video_harness.models.weights import Floats

MODELS = {
    "base-224": EMBEDDER,
    "base-384": "google/siglip2-base-patch16-384@f775b65a79762255128c981547af89addcfe0f88",
    "large-256": "google/siglip2-large-patch16-256@787800c8990e6f058423089178e718139608408c",
}
LEAST_SHARE = 0.01
NOUNS = 24

Photos = dict[str, dict[str, bool]]
"""For each file, the things that it holds, and whether each is large enough to count."""


def released_image_encoder(model: str = EMBEDDER) -> ImageEncoder:
    """In float32 on onnxruntime, as release 0.1 ran it."""
    return ImageEncoder(runtime="onnx-float32", model=model)


def scenes() -> Photos:
    return {
        label["file"]: {
            each["name"]: each["share"] > LEAST_SHARE for each in sorted(label["objects"], key=lambda x: x["share"])
        }
        for label in read_labels("scenes.jsonl")
    }


def things() -> Photos:
    """Every photo of some nouns, which are evenly spaced through the alphabet."""
    labels = read_labels("things.jsonl")
    nouns = sorted({label["shows"] for label in labels})
    chosen = {nouns[place * len(nouns) // NOUNS] for place in range(NOUNS)}
    return {label["file"]: {label["shows"]: True} for label in labels if label["shows"] in chosen}


def kept_vectors(name: str, items: Sequence[Any], load: Callable[[], Any], at_once: int) -> tuple[Floats, float]:
    """The items' vectors, and the median processor seconds for one."""
    file = WORK_FOLDER / f"embedders-{name}.npz"
    if not file.exists():
        encoder, vectors, times_s = load(), [], []
        for batch in (items[start : start + at_once] for start in range(0, len(items), at_once)):
            began_s = time.process_time()
            vectors.extend(encoder.embed(batch))
            times_s.append((time.process_time() - began_s) / len(batch))
        np.savez(file, vectors=vectors, each_s=statistics.median(times_s))
    with np.load(file) as kept:
        return kept["vectors"], float(kept["each_s"])


def ranked(thing: str, photos: Photos, scores: Floats) -> list[bool]:
    """Whether each photo shows the thing, best first. One that holds only a speck of it is neither right nor wrong."""
    contents = list(photos.values())
    return [thing in contents[place] for place in np.argsort(-scores) if contents[place].get(thing, True)]


def average_precision(ranking: list[bool]) -> float:
    places = [place for place, is_right in enumerate(ranking, 1) if is_right]
    return statistics.mean(found / place for found, place in enumerate(places, 1))


def measure(name: str, set_name: str, photos: Photos) -> None:
    model = MODELS[name]
    wanted = sorted({thing for contents in photos.values() for thing, is_large in contents.items() if is_large})
    images = [Image.open(SHARED_MEDIA / file).convert("RGB") for file in photos]
    frames, frame_s = kept_vectors(f"{name}-{set_name}-photos", images, lambda: released_image_encoder(model), 4)
    queries, query_s = kept_vectors(f"{name}-{set_name}-queries", wanted, lambda: TextEncoder(model=model), 1)
    rankings = [ranked(thing, photos, frames @ query) for thing, query in zip(wanted, queries, strict=True)]
    above_every_wrong = sum(ranking.index(False) for ranking in rankings)
    print(f"{name} on {set_name}: {len(wanted)} queries, {len(photos)} photos")
    report("  Mean average precision", f"{statistics.mean(map(average_precision, rankings)):.3f}")
    report("  Right photos above every wrong one", f"{above_every_wrong} of {sum(map(sum, rankings))}")
    report("  Processor seconds for a frame, and for a query", f"{frame_s:.2f}, {query_s:.2f}")


def measure_rounding() -> None:
    """The two take turns, so a busy machine slows them alike."""
    images = [Image.open(file).convert("RGB") for file in sorted((SHARED_MEDIA / "photos").iterdir())[::5][:24]]
    encoders, cosines = (released_image_encoder(), ImageEncoder()), list[float]()
    processor_s, clock_s = np.zeros(2), np.zeros(2)
    for batch in (images[start : start + 8] for start in range(0, len(images), 8)):
        vectors = []
        for place, encoder in enumerate(encoders):
            began_s, began_at = time.process_time(), time.perf_counter()
            vectors.append(encoder.embed(batch))
            processor_s[place] += time.process_time() - began_s
            clock_s[place] += time.perf_counter() - began_at
        cosines.extend((vectors[0] * vectors[1]).sum(axis=1))
    report("Cosine to the float32 vector: mean, least", f"{np.mean(cosines):.4f}, {min(cosines):.4f}")
    for kind, (float_s, rounded_s) in (("Processor", processor_s / len(images)), ("Clock", clock_s / len(images))):
        times = f"{float_s:.2f}, {rounded_s:.2f}: {float_s / rounded_s:.2f} times"
        report(f"{kind} seconds a frame: float32, the default", times, "2 times", float_s >= 2 * rounded_s)


def main() -> None:
    if sys.argv[1:] == ["rounding"]:
        measure_rounding()
        return
    for name in sys.argv[1:] or MODELS:
        measure(name, "scenes", scenes())
        measure(name, "things", things())
        repo, revision = MODELS[name].split("@")
        weights = Path(hf_hub_download(repo, "model.safetensors", revision=revision))
        report(f"{name}: weights, MB", round(weights.stat().st_size / 1e6))


if __name__ == "__main__":
    main()
