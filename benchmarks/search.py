"""How well search answers the labelled queries. `--keep` reuses the last run's index."""

import statistics
import sys
from pathlib import Path
from typing import Any

from benchmarks import SHARED_MEDIA, read_labels, report
from benchmarks.product import Product, running_product
from video_harness.protocol.searching import Hit, Search

Label = dict[str, Any]


def first_hit(product: Product, label: Label, scope: Path, nearest: bool = False) -> Hit | None:
    return next(iter(product.call(Search(label["query"], (str(scope),), 1, nearest)).hits), None)


def answer_given(label: Label, hit: Hit | None) -> Label | None:
    """The labelled answer that holds the hit's frame."""
    for answer in label["answers"]:
        if hit and Path(hit.path).stem == Path(answer["file"]).stem:
            seconds = hit.frame / hit.media_fps
            if answer.get("start_s", 0) <= seconds <= answer.get("end_s", seconds):
                return answer
    return None


def overlap(label: Label, hit: Hit | None) -> float:
    """Intersection over union with the labelled span. A wrong or missing hit counts as 0."""
    if hit is None or (answer := answer_given(label, hit)) is None:
        return 0.0
    starts, ends = (hit.start_s, answer["start_s"]), (hit.end_s, answer["end_s"])
    return (min(ends) - max(starts)) / (max(ends) - min(starts))


def measure_queries(product: Product, folder: Path) -> None:
    results = [(label, first_hit(product, label, folder)) for label in read_labels("queries.jsonl")]
    missed = [label["query"] for label, hit in results if label["answers"] and not answer_given(label, hit)]
    report("Queries answered, of 37", 37 - len(missed), "36", len(missed) <= 1)
    print("  missed:", missed)
    for kind, total, target in (("absent", 12, 12), ("near-miss", 8, 6)):
        false = [label["query"] for label, hit in results if label["kind"] == kind and hit]
        report(f"No hit for {kind} queries, of {total}", total - len(false), str(target), total - len(false) >= target)
        print("  false hits:", false)
    overlaps = [overlap(label, hit) for label, hit in results if label["kind"] == "moment"]
    report("Moment queries, mean IoU", f"{statistics.mean(overlaps):.2f}", "0.6", statistics.mean(overlaps) >= 0.6)
    print("  each:", [round(value, 2) for value in overlaps])


def measure_photos(product: Product, folder: Path) -> None:
    labels = read_labels("photo-queries.jsonl")
    nearest, confident = (
        statistics.mean(bool(answer_given(label, first_hit(product, label, folder, flag))) for label in labels)
        for flag in (True, False)
    )
    report("The right photo first, with --nearest", f"{nearest:.1%}", "80%", nearest >= 0.8)
    report("The right photo first, without", f"{confident:.1%}")


def main() -> None:
    with running_product("search", keep_index="--keep" in sys.argv) as product:
        embedded = sum(file.moments for file in product.index(SHARED_MEDIA / "footage"))
        report("Frames embedded", embedded, "under 300", embedded < 300)
        measure_queries(product, SHARED_MEDIA / "footage")
        product.index(SHARED_MEDIA / "photos")
        measure_photos(product, SHARED_MEDIA / "photos")


if __name__ == "__main__":
    main()
