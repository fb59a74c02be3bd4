"""Finds the best picture matches in a library without scoring all of it."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from video_harness.search.matches import Match, MatchesIn, picture_matches
from video_harness.search.scoring import CUT_OFF, highest_with_captions
from video_harness.search.targets import Target
from video_harness.search.words import EvidenceByMedia
from video_harness.store.catalog import Among, Catalog

_PATIENCE_CLIPS = 40
"""Clips come likeliest first, so the rest are left after this many in a row with no hit, or beyond those wanted."""
_MOMENTS_AT_ONCE = 2000


@dataclass
class PictureSearch:
    _catalog: Catalog
    _target: Target
    _evidence: EvidenceByMedia
    _admitted_in: Callable[[str, MatchesIn], list[Match]]
    _count: int
    _nearest: bool
    _kept: list[Match] = field(default_factory=list)
    _best_scores: dict[str, float] = field(default_factory=dict)
    """Of each clip that has been scored, before anything is excluded."""
    _idle: int = 0
    """How many clips in a row have tried its patience."""

    def best_among(self, among: Among) -> list[Match]:
        captioned = {media for media, found in self._evidence.items() if any(each.found.is_caption for each in found)}

        def ceiling(cosine: float) -> float:
            score = self._target.ceiling(cosine)
            return highest_with_captions(score) if captioned and score >= CUT_OFF else score

        closest = self._catalog.closest_media(self._target.vector, among)
        last_score = self._follow((media_id, ceiling(cosine)) for media_id, cosine in closest)
        if self._target.kinds:
            showing = self._catalog.media_showing(self._target.kinds, among)
            self._follow((media_id, math.inf) for media_id, _ in showing)
        # A common word is in thousands of captions, so only the clips that might still rank are loaded.
        for media_id in sorted(captioned):
            if self._could_be_kept(highest_with_captions(last_score)):
                self._consider(media_id)
        return self._kept

    def _follow(self, candidates: Iterator[tuple[str, float]]) -> float:
        """Each comes with the most that it can score. Returns about the most that those left over can."""
        self._idle, score = 0, -math.inf
        for media_id, ceiling in self._prepared(candidates):
            if not self._could_be_kept(ceiling):
                return ceiling
            score = self._consider(media_id)
            has_enough = len(self._kept) == self._count and self._kept[-1].score >= CUT_OFF
            self._idle = 0 if score >= CUT_OFF and not has_enough else self._idle + 1
            is_known_to_be_worth_it = ceiling < math.inf or (self._nearest and len(self._kept) < self._count)
            if self._idle >= _PATIENCE_CLIPS and not is_known_to_be_worth_it:
                break
        return score

    def _prepared(self, candidates: Iterator[tuple[str, float]]) -> Iterator[tuple[str, float]]:
        """Scores as many together as will be needed in any case. A ceiling may spare reading a clip at all."""
        batch, loaded, moments = [], [], 0
        for media_id, ceiling in candidates:
            batch.append((media_id, ceiling))
            is_needed = ceiling == math.inf and media_id not in self._best_scores
            if is_needed and (clip_with_vectors := self._catalog.clip_with_vectors(media_id)):
                loaded.append(clip_with_vectors)
                moments += len(clip_with_vectors[1])
            if ceiling < math.inf or self._idle + len(batch) >= _PATIENCE_CLIPS or moments >= _MOMENTS_AT_ONCE:
                self._target.prepare(loaded)
                yield from batch
                batch, loaded, moments = [], [], 0
        self._target.prepare(loaded)
        yield from batch

    def _consider(self, media_id: str) -> float:
        if media_id not in self._best_scores:
            loaded = self._catalog.clip_with_vectors(media_id)
            self._best_scores[media_id] = float(self._target.scores(*loaded).max(initial=-math.inf)) if loaded else 0
            evidence = self._evidence.get(media_id, [])
            if evidence or self._could_be_kept(self._best_scores[media_id]):
                matches = partial(picture_matches, target=self._target, evidence=evidence, floor=self._to_beat)
                found = self._admitted_in(media_id, matches)
                self._kept = heapq.nlargest(self._count, self._kept + found, key=lambda match: match.score)
        return self._best_scores[media_id]

    @property
    def _to_beat(self) -> float:
        if len(self._kept) == self._count:
            return self._kept[-1].score
        return -math.inf if self._nearest else CUT_OFF

    def _could_be_kept(self, score: float) -> bool:
        return score > self._to_beat if len(self._kept) == self._count else score >= self._to_beat
