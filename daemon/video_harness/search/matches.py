"""A match is a hit before it has been given a path, timecodes and a confidence."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from video_harness.core.detections import Detection
from video_harness.core.timebase import FrameRange
from video_harness.protocol.searching import BY_FILTER
from video_harness.search.ranges import Likeness, frame_for, indexed_parts, peaks
from video_harness.search.scoring import CUT_OFF, WORD_SCORES, score_moments
from video_harness.search.spans import Spans
from video_harness.search.targets import Target
from video_harness.search.words import Closeness, Evidence
from video_harness.store.clip import Clip, Vectors


class Match(NamedTuple):
    score: float
    clip: Clip
    span: FrameRange
    frame: int
    matched: tuple[str, ...]
    vector: Vectors | None = None
    """Of the best frame, where the picture is what matched."""
    words: str | None = None
    boxes: tuple[Detection, ...] = ()
    language: str | None = None

    @property
    def is_confident_picture(self) -> bool:
        return "picture" in self.matched and self.score >= CUT_OFF


MatchesIn = Callable[[Clip, Vectors, Spans], Iterable[Match]]
"""Is given a clip, the vectors of its moments, and where in it to look."""


def picture_matches(
    clip: Clip, vectors: Vectors, within: Spans, target: Target, evidence: list[Evidence], floor: float
) -> Iterator[Match]:
    """Best first."""
    captions = [each for each in evidence if each.found.is_caption]
    scores = score_moments(clip, target.scores(clip, vectors), captions)
    likeness = Likeness(scores.total, vectors @ target.vector, target.plateau)
    for span, best, frame in peaks(clip, likeness, floor, within):
        captioned_by = scores.captioned_by.get(best, ())
        seen = bool(scores.picture[best] >= CUT_OFF) or not captioned_by
        matched = ("picture",) * seen + tuple(sorted(captioned_by))
        boxes = target.boxes(clip.objects_at(frame))
        yield Match(float(scores.total[best]), clip, span, frame, matched, vectors[best], boxes=boxes)


def word_matches(clip: Clip, within: Spans, evidence: list[Evidence], with_captions: bool = False) -> Iterator[Match]:
    """Those that overlap `within`. They are not cut to it, which would cut through words."""
    reached: dict[str, int] = {}
    for each in _in_one_language(clip, evidence):
        passage = clip.passages[each.found.place]
        if each.closeness is Closeness.SCATTERED or (passage.describes_picture and not with_captions):
            continue
        span = each.span_in(clip, within)
        if passage.words and span.source_in >= passage.span.source_out:
            continue  # These words are the next sentence's, which is evidence of its own.
        frame = span.middle if passage.frame is None else passage.frame
        if not passage.may_cross_cut:
            span = span.clamped_to(clip.shot_at(frame))
        if span.source_in >= reached.get(passage.pass_name, 0) and any(map(span.overlaps, within)):
            reached[passage.pass_name] = span.source_out
            score, matched = WORD_SCORES[each.closeness], (passage.pass_name,)
            yield Match(score, clip, span, frame, matched, words=passage.text, language=passage.language)


def _in_one_language(clip: Clip, evidence: list[Evidence]) -> list[Evidence]:
    """A name that stands in both a sentence and its translation was said once. The closer match is kept."""
    kept: list[Evidence] = []
    for each in evidence:
        this, last = (clip.passages[one.found.place] for one in (each, kept[-1] if kept else each))
        if this.pass_name != last.pass_name or this.track == last.track or not this.span.overlaps(last.span):
            kept.append(each)
        elif (each.closeness, -this.track) > (kept[-1].closeness, -last.track):
            kept[-1] = each
    return kept


def whole_clip(clip: Clip, _vectors: Vectors, within: Spans, score: float) -> list[Match]:
    """By its name. Only filters divide it."""
    return [Match(score, clip, span, span.middle, ("name",)) for span in parts_of(clip, within)]


def name_matches(clip: Clip, vectors: Vectors, within: Spans, target: Target, score: float) -> list[Match]:
    """At most one. A name describes the whole clip, so the hit is the shot that looks most like the query."""
    if not clip.moments:
        return whole_clip(clip, vectors, within, score)[:1]
    scores, candidates = target.scores(clip, vectors), []
    for bounds in indexed_parts(clip, within):
        inside = clip.moments_over(bounds)
        candidates.append((inside.start + int(scores[inside].argmax()), bounds))
    if not candidates:
        return []
    best, bounds = max(candidates, key=lambda candidate: scores[candidate[0]])
    frame = frame_for(clip, best, bounds)
    return [Match(score, clip, clip.shot_at(frame).clamped_to(bounds), frame, ("name",))]


def every_shot(clip: Clip, vectors: Vectors, within: Spans, score: float) -> list[Match]:
    """In time order. A sound file counts as one shot."""
    if not clip.moments:
        return [Match(score, clip, span, span.middle, (BY_FILTER,)) for span in parts_of(clip, within)]
    level = np.zeros(len(vectors), np.float32)
    shots = sorted(peaks(clip, Likeness(level, level), 0, within), key=lambda peak: peak.span.source_in)
    return [Match(score, clip, span, frame, (BY_FILTER,), vectors[moment]) for span, moment, frame in shots]


def parts_of(clip: Clip, within: Spans) -> list[FrameRange]:
    return [span.clamped_to(clip.facts.whole) for span in within if span.overlaps(clip.facts.whole)]
