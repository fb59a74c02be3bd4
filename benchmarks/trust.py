"""How far hits can be trusted: refined edges, a growing library, and every pass at once.

The last needs captions for all the footage, which take about half an hour on two cores: add `--every-pass`.
`--keep` reuses the index of the last run, or of `search`.
"""

import statistics
import sys
from pathlib import Path

from msgspec import structs

from benchmarks import SHARED_MEDIA, read_labels, report
from benchmarks.product import Product, running_product
from benchmarks.search import answer_given, first_hit, measure_queries, overlap
from video_harness.operations.timelines import CutFromVisual
from video_harness.passes.table import passes
from video_harness.protocol.searching import Search

FOOTAGE, PHOTOS = SHARED_MEDIA / "footage", SHARED_MEDIA / "photos"
LABELS = read_labels("queries.jsonl")


def measure_refinement(product: Product) -> None:
    overlaps = []
    for label in (label for label in LABELS if label["kind"] == "moment"):
        hit = first_hit(product, label, FOOTAGE)
        for item in product.call(CutFromVisual(str(FOOTAGE), "Refined", (label["query"],), dry_run=True)).items:
            hit = structs.replace(hit, start_s=item.source_in / hit.media_fps, end_s=item.source_out / hit.media_fps)
        overlaps.append(float(overlap(label, hit)))
    mean = statistics.mean(overlaps)
    report("Moment queries after refinement, mean IoU", f"{mean:.2f}", "0.75", mean >= 0.75)
    print("  each:", [round(value, 2) for value in overlaps])


def measure_growth(product: Product) -> None:
    """The photos carry no labels for these queries, so a hit in one counts against us even if it is right."""
    answerable, unanswerable = ([label for label in LABELS if bool(label["answers"]) == has] for has in (True, False))
    clips = sorted({FOOTAGE / label["answers"][0]["file"] for label in answerable})

    def first(label: dict, *scope: Path):
        return next(iter(product.call(Search(label["query"], tuple(map(str, scope)), 1)).hits), None)

    missed = sum(not answer_given(label, first(label, FOOTAGE / label["answers"][0]["file"])) for label in answerable)
    false = statistics.mean(sum(bool(first(label, clip)) for label in unanswerable) for clip in clips)
    report("One clip: missed of 37, and false of 20 (mean over clips)", f"{missed}, {false:.2f}")
    for name, scope in (("The footage", [FOOTAGE]), ("With the photos", [FOOTAGE, PHOTOS])):
        missed = sum(not answer_given(label, first(label, *scope)) for label in answerable)
        false_hits = {label["query"]: Path(hit.path).name for label in unanswerable if (hit := first(label, *scope))}
        report(f"{name}: missed of 37, and false of 20", f"{missed}, {len(false_hits)}")
        print("  hits:", false_hits)


def main() -> None:
    with running_product("search", keep_index="--keep" in sys.argv) as product:
        product.index(FOOTAGE, PHOTOS)
        measure_refinement(product)
        measure_growth(product)
    if "--every-pass" in sys.argv:
        with running_product("every-pass", keep_index="--keep" in sys.argv) as product:
            product.index(FOOTAGE, passes=tuple(passes()))
            measure_queries(product, FOOTAGE)


if __name__ == "__main__":
    main()
