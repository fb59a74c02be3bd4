"""Leaves out the matches that a query excludes or filters."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from video_harness.core.detections import Detection
from video_harness.core.timebase import FrameRange
from video_harness.passes.objects.people import PASSING_SCORE
from video_harness.passes.speech import SPEECH
from video_harness.protocol.searching import BY_FILTER
from video_harness.search.marked import Marked
from video_harness.search.matches import Match
from video_harness.search.scoring import score_of
from video_harness.search.spans import EVERY_FRAME, Spans, complement, frames_inside, intersection, union
from video_harness.search.targets import Target
from video_harness.search.words import EvidenceByMedia
from video_harness.store.clip import Vectors

# To keep a shot that has the thing is worse than to lose one that has not.
_MAY_BE_THERE = score_of(0.25)
_SHORTEST_S = 0.5


@dataclass
class Exclusions:
    example: tuple[str, int] | None = None
    """The media and frame that hits are to be like, which is itself left out of the results."""
    unwanted_words: list[EvidenceByMedia] = field(default_factory=list)
    unwanted_marks: list[Marked] = field(default_factory=list)
    unwanted_media: set[str] = field(default_factory=set)
    unwanted_things: list[Target] = field(default_factory=list)
    only_speech: bool = False
    turns: Mapping[str, Spans] = field(default_factory=dict)
    """What a filter by voice has left of each media."""

    @property
    def guesses(self) -> bool:
        return bool(self.unwanted_things)

    def admits(self, match: Match, vectors: Vectors) -> bool:
        return not (
            match.clip.media_id in self.unwanted_media
            or self._is_the_example(match)
            or self._is_not_what_they_say(match)
            or any(overlaps(words, match) for words in self.unwanted_words)
            or any(marked.overlaps(match) for marked in self.unwanted_marks)
            or self._shows_something_unwanted(match, vectors)
        )

    def clear_parts(self, match: Match, vectors: Vectors) -> list[Match]:
        """Those in which nothing unwanted comes or goes. A hit keeps only the part with its evidence, and words are
        not cut through."""
        crossed = [span for thing in self.unwanted_things for span in _crossed_by(thing, match, vectors)]
        if not crossed:
            return [match]
        return [
            match._replace(span=span, frame=match.frame if match.frame in span else span.middle)
            for span in intersection([match.span], complement(union(crossed)))
            if span.frames >= _SHORTEST_S * match.clip.facts.media_fps
            and (match.matched == (BY_FILTER,) or (match.frame in span and not match.words))
        ]

    def _is_the_example(self, match: Match) -> bool:
        return self.example is not None and self.example[0] == match.clip.media_id and self.example[1] in match.span

    def _is_not_what_they_say(self, match: Match) -> bool:
        """Turns end less exactly than words do, so a line belongs to whoever has most of it."""
        if SPEECH.name not in match.matched:
            return self.only_speech
        return 2 * frames_inside(match.span, self.turns.get(match.clip.media_id, EVERY_FRAME)) < match.span.frames

    def _shows_something_unwanted(self, match: Match, vectors: Vectors) -> bool:
        inside = match.clip.moments_over(match.span)
        return any((thing.scores(match.clip, vectors)[inside] >= _MAY_BE_THERE).any() for thing in self.unwanted_things)


def _crossed_by(thing: Target, match: Match, vectors: Vectors) -> Iterator[FrameRange]:
    """The changes in a match that touch a moment of the shot that may have the thing, or in which its kind turns up."""
    clip = match.clip
    for change in clip.changes.overlapping(match.span, thing.kinds):
        widened = FrameRange(change.span.source_in - 1, change.span.source_out + 1)
        around = clip.moments_over(widened.clamped_to(clip.shot_at(change.frame)))
        # A car that a sampled frame shows too has been judged there, and may not be the red one that is unwanted.
        judged = (each for moment in clip.moments[around] for each in clip.objects_in(moment, thing.kinds) or ())
        turns_up = _clear_kinds(change.detections) - _clear_kinds(judged)
        if turns_up or (thing.scores(clip, vectors)[around] >= _MAY_BE_THERE).any():
            yield change.span


def _clear_kinds(detections: Iterable[Detection]) -> set[str]:
    return {each.kind for each in detections if each.score >= PASSING_SCORE}


def overlaps(evidence: EvidenceByMedia, match: Match) -> bool:
    passages = (match.clip.passages[each.found.place] for each in evidence.get(match.clip.media_id, ()))
    return any(passage.span.overlaps(match.span) for passage in passages)
