"""Whether search can be believed, on the labelled questions to which it was not fitted, all in one library.

Name a file in `labels/` to ask its questions about the footage instead. `--keep` reuses the last run's index.
"""

import statistics
import sys
import time
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import SHARED_MEDIA, report
from benchmarks.product import Product, running_product
from benchmarks.questions import SOURCES, Question, every_question, footage_questions
from video_harness.protocol.searching import MAX_TOP_K, Search


class Answer(NamedTuple):
    question: Question
    confidences: dict[Path, float]
    """Of the best hit in each labelled file that has one, best first."""
    took_s: float

    @property
    def found(self) -> int:
        return len(self.confidences.keys() & self.question.right)

    @property
    def false(self) -> int:
        return len(self.confidences.keys() & self.question.wrong)

    @property
    def is_fully_right(self) -> bool:
        return self.found == len(self.question.right) and not self.false


def ask(product: Product, question: Question) -> Answer:
    labelled = question.right | question.wrong | question.faint
    scope = SHARED_MEDIA / question.source if len(labelled) > 1 else next(iter(labelled))
    began_s = time.perf_counter()
    hits = product.call(Search(question.query, (str(scope),), MAX_TOP_K, group=False)).hits
    took_s, confidences, by_name = time.perf_counter() - began_s, {}, {file.name: file for file in labelled}
    for hit in hits:
        # A name is no evidence here: editors' clips have camera names.
        if "picture" in hit.matched and (file := by_name.get(Path(hit.path).name)):
            confidences.setdefault(file, hit.confidence)
    return Answer(question, confidences, took_s)


def precision_and_recall(answers: Sequence[Answer]) -> tuple[float, float]:
    hits, wanted = sum(len(each.confidences) for each in answers), sum(len(each.question.right) for each in answers)
    return 1 - sum(each.false for each in answers) / max(1, hits), sum(each.found for each in answers) / max(1, wanted)


def report_both(name: str, answers: Sequence[Answer], least: tuple[float, float] | None = None) -> None:
    precision, recall = precision_and_recall(answers)
    target, met = (f"{least[0]}, {least[1]}", precision >= least[0] and recall >= least[1]) if least else ("", None)
    report(f"{name}, {len(answers)} queries: precision, recall", f"{precision:.2f}, {recall:.2f}", target, met)


def report_share(name: str, outcomes: Sequence[bool], least: float | None = None) -> None:
    target, met = (f"{least:.0%}", statistics.mean(outcomes) >= least) if least else ("", None)
    report(name, f"{sum(outcomes)} of {len(outcomes)}", target, met)


def report_calibration(answers: Sequence[Answer]) -> None:
    """The mean gap, over hits, between the confidence in a tenth of the scale and the share that is right there."""
    hits = [(level, file not in each.question.wrong) for each in answers for file, level in each.confidences.items()]
    confidences, are_right = np.array(hits).T
    tenths, error = np.minimum(confidences * 10, 9).astype(int), 0.0
    for tenth in np.unique(tenths):
        inside = tenths == tenth
        error += abs(confidences[inside].mean() - are_right[inside].mean()) * inside.mean()
        report(f"  right, of {inside.sum()} hits from 0.{tenth}", f"{are_right[inside].mean():.2f}")
    report("Calibration error", f"{error:.3f}", "under 0.1", error < 0.1)


def report_footage(answers: Sequence[Answer]) -> None:
    report_both("footage", answers)
    present = [each for each in answers if each.question.right]
    firsts = [next(iter(each.confidences), None) in each.question.right for each in present]
    report_share("  right clip first", firsts, 0.95)
    report_share("  the same, where there is a hit", [*compress(firsts, (each.confidences for each in present))])
    for kind, least in (("near-miss", 0.75), ("absent", None)):
        report_share(f"  no hit for {kind}", [not each.false for each in answers if each.question.kind == kind], least)
    report_share("  every right clip and no other", [each.is_fully_right for each in answers], 25 / 30)


def report_all(answers: Sequence[Answer]) -> None:
    english = [each for each in answers if each.question.kind != "translated"]
    things, scenes, photos, footage = ([each for each in english if each.question.source == s] for s in SOURCES)
    report_both("things", things, (0.92, 0.90))
    report_share("  no hit, with the noun's own photos left out", [not each.false for each in things], 0.85)
    report_both("scenes", scenes, (0.85, 0.75))
    report_both("photos, all labelled", [each for each in photos if len(each.question.right | each.question.wrong) > 1])
    pairs = [each for each in photos if len(each.question.right | each.question.wrong) == 1]
    for kind in sorted({each.question.kind for each in pairs}):
        report_both(f"one photo, {kind}", [each for each in pairs if each.question.kind == kind])
    report_footage(footage)
    report_both("Translations", [each for each in answers if each.question.kind == "translated"])
    # A photo that is labelled alone is right for half of its questions, as no library is.
    report_calibration([each for each in english if each not in pairs])
    times_s = [each.took_s for each in answers]
    median_s, slow_s = np.percentile(times_s, [50, 99])
    report("A search: median, p99", f"{median_s:.2f} s, {slow_s:.2f} s", "under 0.5 s", slow_s < 0.5)


def main() -> None:
    with running_product("belief", keep_index="--keep" in sys.argv) as product:
        product.index(*(SHARED_MEDIA / source for source in SOURCES))
        product.call(Search("a first search, which loads the model"))
        if labels_file := next((word for word in sys.argv[1:] if word != "--keep"), None):
            answers = [ask(product, question) for question in footage_questions(labels_file)]
            for each in answers:
                print(f"  {each.found} of {len(each.question.right)}, {each.false} wrong: {each.question.query}")
            report_footage(answers)
            return
        questions = every_question()
        report_all([ask(product, question) for question in questions if not question.is_fitted])
        for question in (each for each in questions if each.query in ("person", "people") and len(each.right) > 1):
            name = f'"{question.query}" in {question.source}{", which was fitted" * question.is_fitted}'
            report_both(name, [ask(product, question)], (0.85, 0.90))


if __name__ == "__main__":
    main()
