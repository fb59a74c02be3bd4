"""Finds the best hits for a query among some media."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from video_harness.index.catalog import Catalog
from video_harness.index.clip import Clip, Vectors
from video_harness.index.locations import Whereabouts
from video_harness.protocol.searching import Hit
from video_harness.search.query import key_words_of, words_of
from video_harness.search.ranges import Peak, peaks
from video_harness.search.scoring import CUT_OFF, WordMatch, confidence_of, score_moments

_MAX_PASSAGES = 2000


class _Match(NamedTuple):
    score: float
    clip: Clip
    peak: Peak
    matched: tuple[str, ...]


def rank(
    catalog: Catalog,
    subject: str,
    vector: Vectors,
    media_ids: Collection[str],
    locate: Callable[[str], Whereabouts | None],
    top_k: int,
    nearest: bool = False,
) -> list[Hit]:
    """Media that `locate` cannot find has been deleted or overwritten, and gives no hit."""
    floor = -math.inf if nearest else CUT_OFF
    word_matches = _word_matches(catalog, subject, media_ids)
    best_scores = catalog.best_scores(vector, media_ids)
    best_scores.update(dict.fromkeys(word_matches, math.inf))
    kept: list[tuple[_Match, Whereabouts]] = []
    for media_id in sorted(best_scores, key=lambda media_id: (-best_scores[media_id], media_id)):
        if best_scores[media_id] < (kept[-1][0].score if len(kept) == top_k else floor):
            break
        matches = list(itertools.islice(_matches(catalog, media_id, vector, word_matches[media_id], floor), top_k))
        if matches and (whereabouts := locate(media_id)):
            found = [(match, whereabouts) for match in matches]
            kept = heapq.nlargest(top_k, kept + found, key=lambda pair: pair[0].score)
    return [_hit(match, whereabouts) for match, whereabouts in kept]


def _word_matches(catalog: Catalog, subject: str, media_ids: Collection[str]) -> dict[str, list[WordMatch]]:
    matches: dict[str, list[WordMatch]] = defaultdict(list)
    # Quoted, so that a word such as NEAR or OR stays a word.
    terms = " ".join(f'"{word}"' for word in key_words_of(subject))
    if terms and (scattered := catalog.matching_passages(terms, media_ids, _MAX_PASSAGES)):
        near = f"NEAR({terms}, {len(words_of(subject)) - 1})"
        together = set(catalog.matching_passages(near, media_ids, _MAX_PASSAGES))
        for media_id, passage in {*scattered, *together}:
            matches[media_id].append(WordMatch(passage, (media_id, passage) in together))
    return matches


def _matches(
    catalog: Catalog, media_id: str, vector: Vectors, word_matches: list[WordMatch], floor: float
) -> Iterator[_Match]:
    loaded = catalog.clip_with_vectors(media_id)
    if loaded is None or not loaded[0].moments:
        return
    clip, vectors = loaded
    scores = score_moments(clip, vectors, vector, word_matches)
    for peak in peaks(clip, scores.total, floor):
        worded = peak.moment in scores.worded
        seen = scores.picture[peak.moment] >= CUT_OFF or not worded
        yield _Match(float(scores.total[peak.moment]), clip, peak, ("picture",) * bool(seen) + ("captions",) * worded)


def _hit(match: _Match, whereabouts: Whereabouts) -> Hit:
    facts, span, frame = match.clip.facts, match.peak.span, match.clip.moments[match.peak.moment].source_frame
    clock = facts.clock
    return Hit(
        media_id=match.clip.media_id,
        path=str(whereabouts.path),
        source_in=span.source_in,
        source_out=span.source_out,
        media_fps=facts.media_fps,
        start_s=facts.seconds_at(span.source_in),
        end_s=facts.seconds_at(span.source_out),
        timecode_in=clock.timecode_at(span.source_in),
        timecode_out=clock.timecode_at(span.source_out),
        frame=frame,
        confidence=confidence_of(match.score),
        matched=match.matched,
        caption=match.clip.caption_at(frame),
        offline=whereabouts.absent_drive is not None,
        drive=whereabouts.absent_drive,
    )
