"""Scores frames for one description, by the network for a single thing or the one for a phrase."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from video_harness.core.detections import Detection
from video_harness.search.judging.description import Description, Thing, describe
from video_harness.search.judging.frames import Frames, Objects
from video_harness.search.judging.network import networks
from video_harness.search.judging.noun_clues import NounClues
from video_harness.search.judging.phrase_clues import PhraseClues
from video_harness.search.judging.vocabulary import vocabulary
from video_harness.store.clip import Vectors

# Words this close to a noun are another name for it, as "Zitrone" is for a lemon.
_SAME_MEANING_COSINE = 0.91
_SHOWN_SCORE = 0.7
_FRAMES_AT_ONCE = 256  # Each has a cosine with every noun.
# BLAS has one thread in the daemon, since its own would spin after each product. These sleep.
_JUDGES = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "judge")


class Judge:
    def __init__(self, words: str, vector: Vectors) -> None:
        description = describe(words)
        self._clues: NounClues | PhraseClues
        if thing := single_thing(description, vector):
            self._clues, self._network, kinds = NounClues(thing, vector), networks().noun, thing.kinds
        else:
            self._clues = PhraseClues(description, vector, networks().noun)
            self._network, kinds = networks().phrase, description.kinds
        self.kinds = kinds
        """Those that it asks for."""
        self.kinds_weighed = self.kinds | Thing(vocabulary().nearest_to(vector)[0]).kinds
        """`scores` needs no objects but these."""

    def scores(self, vectors: Vectors, objects: Objects) -> Vectors:
        """For each frame, the logarithm of the odds that it shows what was described."""
        scores = np.empty(len(vectors), np.float32)

        def score_from(start: int) -> None:
            batch = slice(start, start + _FRAMES_AT_ONCE)
            scores[batch] = self._network.scores(self._clues.of(Frames(vectors[batch], objects[batch])))

        list(_JUDGES.map(score_from, range(0, len(vectors), _FRAMES_AT_ONCE)))
        return scores

    def boxes(self, seen: Sequence[Detection]) -> tuple[Detection, ...]:
        return tuple(each for each in seen if each.kind in self.kinds and each.score >= _SHOWN_SCORE)


def single_thing(description: Description, vector: Vectors) -> Thing | None:
    """The thing that it names, if that is all it does."""
    if description.is_one_noun:
        return description.things[0]
    nearest, cosine = vocabulary().nearest_to(vector)
    return Thing(nearest) if cosine >= _SAME_MEANING_COSINE and not description.things else None
