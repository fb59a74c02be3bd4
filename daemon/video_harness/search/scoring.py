"""Puts picture and word evidence on one scale: SigLIP's cosine between a query and a frame."""

import math
from typing import NamedTuple

import numpy as np

from video_harness.index.clip import Clip, Vectors

CUT_OFF = 0.10
"""The score at which a hit becomes confident. docs/benchmarks.md says how it was chosen."""
_SCORE_PER_LOGIT = 0.0125
_SCATTERED_WORDS_BONUS = 0.004
_WORDS_TOGETHER_BONUS = 0.008


class WordMatch(NamedTuple):
    """A passage that holds every key word of the query."""

    passage: int
    together: bool
    """They stand as close as in the query. "A red flower under a blue sky" is no blue flower."""


class Scores(NamedTuple):
    total: Vectors
    picture: Vectors
    worded: set[int]
    """The moments for which words gave evidence."""


def score_moments(clip: Clip, vectors: Vectors, query: Vectors, word_matches: list[WordMatch]) -> Scores:
    picture = vectors @ query
    total, worded = picture.copy(), set[int]()
    for match in word_matches:
        span = clip.passages[match.passage].span
        covered = range(clip.moment_index_at(span.source_in), clip.moment_index_at(span.source_out - 1) + 1)
        worded.update(covered)
        seen = picture[covered.start : covered.stop]
        if match.together:
            # The words alone make a hit, but one that ranks below anything the picture confirms.
            lifted = np.maximum(seen + _WORDS_TOGETHER_BONUS, CUT_OFF + np.clip(seen, 0, None) / 100)
        else:
            lifted = np.where(seen >= CUT_OFF, seen + _SCATTERED_WORDS_BONUS, seen)
        total[covered.start : covered.stop] = np.maximum(total[covered.start : covered.stop], lifted)
    return Scores(total, picture, worded)


def confidence_of(score: float) -> float:
    """0.5 at the cut-off. It depends on no other hit, so it compares between queries."""
    return math.floor(1000 / (1 + math.exp((CUT_OFF - score) / _SCORE_PER_LOGIT))) / 1000
