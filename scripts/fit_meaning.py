"""Prints the weights and bars for search/meaning/weighing.py. It sees none of the benchmark's held-out trials."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.meaning import FOLDER, Trial, index_footage, trials
from benchmarks.product import running_product
from video_harness.passes.indexing import indexer
from video_harness.passes.meaning import SPACE
from video_harness.search.meaning.clues import Clues, candidates_among
from video_harness.search.meaning.topic import Asking, topic_of
from video_harness.search.query import subject_of
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Vectors
from video_harness.workers.tasks import EmbedTopic
from video_harness.workers.toolkit import Toolkit

_STEPS = (0, 0.1, 0.2, 0.3, 0.45, 0.6)
_FALSE_SHARES = {Asking.PLAIN: 0.02, Asking.QUESTION: 0.06, Asking.REPORTED: 0.06}


class Outcome(NamedTuple):
    trial: Trial
    asking: Asking
    clues: Vectors
    """A row for each candidate, after one of zeros that stands for finding nothing."""
    is_right: list[bool]

    def best(self, weights: Clues) -> tuple[float, bool]:
        totals = self.clues @ np.array(weights)
        return float(totals.max()), self.is_right[totals.argmax()]


def outcomes_of(chosen: list[Trial]) -> list[Outcome]:
    with running_product("meaning", keep_index=True) as product:
        index_footage(product)
        paths = {file.media_id: Path(file.path) for file in product.index(FOLDER, passes=("speech",)) if file.media_id}
    catalog, toolkit, outcomes = Catalog(product.home.cache, product.home.sidecars, indexer()), Toolkit(), []
    for trial in chosen:
        topic = topic_of(subject_of(trial.query), trial.query)
        among = [media_id for media_id, path in paths.items() if {*trial.scope} & {*path.parents}]
        vector, surprises = EmbedTopic(topic.text).perform(toolkit)
        found = candidates_among(catalog.nearest(SPACE, vector, among, 200), catalog, surprises)
        is_right = [
            trial.is_answered_by(paths[each.media_id], each.span.source_in / 25, each.span.source_out / 25)
            for each in found
        ]
        clues = np.array([Clues(0, 0), *(each.clues for each in found)], np.float32)
        outcomes.append(Outcome(trial, topic.asking, clues, [False, *is_right]))
    return outcomes


def bars_for(outcomes: list[Outcome], weights: Clues) -> dict[Asking, float]:
    absent = [each for each in outcomes if not each.trial.answer]
    bars = {
        asking: round(
            float(np.quantile([each.best(weights)[0] for each in absent if each.asking is asking], 1 - share)), 2
        )
        for asking, share in _FALSE_SHARES.items()
    }
    # Reported speech is tried on a few lines only, and chance does better among many, as the questions show.
    return bars | {Asking.REPORTED: round((bars[Asking.REPORTED] + bars[Asking.QUESTION]) / 2, 2)}


def merit_of(outcomes: list[Outcome], weights: Clues) -> int:
    """A right answer counts twice for coming first, and once more for clearing its bar."""
    bars, firsts = bars_for(outcomes, weights), ((each.asking, *each.best(weights)) for each in outcomes)
    return sum(2 + (total >= bars[asking]) for asking, total, is_right in firsts if is_right)


def main() -> None:
    outcomes = outcomes_of([trial for trial in trials() if not trial.is_held_out])
    weights = max((Clues(1, step) for step in _STEPS), key=lambda each: merit_of(outcomes, each))
    print(weights, bars_for(outcomes, weights))


if __name__ == "__main__":
    main()
