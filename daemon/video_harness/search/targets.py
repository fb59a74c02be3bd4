"""What the picture should be like. Each kind of target gives a clip's moments their scores."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from video_harness.core.detections import Detection
from video_harness.models.identity import DIMENSIONS
from video_harness.search.judging import judge
from video_harness.search.scoring import CERTAIN, score_of
from video_harness.store.clip import Clip, Vectors

# Likeness has no right answer to fit to. Two pictures this close are as likely as not to be wanted together.
_ALIKE_COSINE = 0.72
_SCORE_PER_COSINE = 32


class Target:
    """With nothing asked of the picture, any picture will do."""

    plateau = math.inf
    """A neighbouring moment with this score belongs to a hit, however much better the hit's best one is."""

    @property
    def vector(self) -> Vectors:
        """The clips that come closest to it are scored first."""
        return np.zeros(DIMENSIONS, np.float32)

    @property
    def kinds(self) -> frozenset[str]:
        """Clips with such objects are scored too, however far they are from the vector."""
        return frozenset()

    def prepare(self, loaded: Iterable[tuple[Clip, Vectors]]) -> None:
        """These clips are about to be scored, which may take less time together."""

    def scores(self, clip: Clip, vectors: Vectors) -> Vectors:
        return np.full(len(vectors), CERTAIN, np.float32)

    def ceiling(self, cosine: float) -> float:
        """The most that a moment this close to the vector can score."""
        return CERTAIN

    def boxes(self, seen: Sequence[Detection]) -> tuple[Detection, ...]:
        """Those of a frame's objects that were asked for."""
        return ()


class Described(Target):
    """Shows what some words describe."""

    plateau = score_of(0.75)

    def __init__(self, words: str, vector: Vectors) -> None:
        self._vector, self._judge = vector, judge.Judge(words, vector)
        self._scored: dict[tuple[str, int], Vectors] = {}

    @property
    def vector(self) -> Vectors:
        return self._vector

    @property
    def kinds(self) -> frozenset[str]:
        return self._judge.kinds

    def prepare(self, loaded: Iterable[tuple[Clip, Vectors]]) -> None:
        """The judge reads all of its nouns' vectors at each call, however few frames it is given."""
        if not (new := [(clip, vectors) for clip, vectors in loaded if _key(clip, vectors) not in self._scored]):
            return
        kinds = self._judge.kinds_weighed
        objects = [clip.objects_in(moment, kinds) if kinds else None for clip, _ in new for moment in clip.moments]
        scores = self._judge.scores(np.concatenate([vectors for _, vectors in new]), objects)
        for clip, vectors in new:
            self._scored[_key(clip, vectors)], scores = np.split(scores, [len(vectors)])

    def scores(self, clip: Clip, vectors: Vectors) -> Vectors:
        self.prepare([(clip, vectors)])
        return self._scored[_key(clip, vectors)]

    def ceiling(self, cosine: float) -> float:
        return math.inf

    def boxes(self, seen: Sequence[Detection]) -> tuple[Detection, ...]:
        return self._judge.boxes(seen)


def _key(clip: Clip, vectors: Vectors) -> tuple[str, int]:
    """A clip that is being indexed can grow during a search."""
    return clip.media_id, len(vectors)


@dataclass
class Like(Target):
    """Looks like an example."""

    example: Vectors

    @property
    def vector(self) -> Vectors:
        return self.example

    def scores(self, clip: Clip, vectors: Vectors) -> Vectors:
        return (vectors @ self.example - np.float32(_ALIKE_COSINE)) * np.float32(_SCORE_PER_COSINE)

    def ceiling(self, cosine: float) -> float:
        return (cosine - _ALIKE_COSINE) * _SCORE_PER_COSINE


@dataclass
class LikeBut(Target):
    """Words given with an example say how hits should differ from it, so they get twice its weight."""

    like: Like
    but: Described

    @property
    def vector(self) -> Vectors:
        # A score changes about two and a half times as fast with the cosine of words as with that of a picture.
        return (self.like.vector + 5 * self.but.vector) / np.float32(6)

    def prepare(self, loaded: Iterable[tuple[Clip, Vectors]]) -> None:
        self.but.prepare(loaded)

    def scores(self, clip: Clip, vectors: Vectors) -> Vectors:
        return (self.like.scores(clip, vectors) + 2 * self.but.scores(clip, vectors)) / np.float32(3)

    def ceiling(self, cosine: float) -> float:
        return math.inf
