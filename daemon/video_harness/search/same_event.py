"""Whether two recordings heard one and the same moment, as two cameras and a recorder do."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from msgspec import structs

from video_harness.access.confinement import Confined
from video_harness.core.timebase import FrameRange
from video_harness.passes.speech import SPEECH
from video_harness.search.matches import Match
from video_harness.search.sync import Sync, by_timecode
from video_harness.store.clip import Clip
from video_harness.store.library.parted_pairs import PartedPairs
from video_harness.store.pairs import Pair
from video_harness.store.stores import Stores
from video_harness.store.word_index import words_of

_SAME_WORDS_SHARE = 0.6


def is_speech(matched: Collection[str]) -> bool:
    return SPEECH.name in matched and "picture" not in matched


@dataclass(frozen=True)
class SameEvent(Confined):
    """For one request."""

    _parted: PartedPairs
    _stores: Stores

    def span_in(self, other: Clip, clip: Clip, span: FrameRange) -> FrameRange | None:
        """The frames of `other` that were recorded during `span`. Timecode is believed only if the words agree too."""
        if other.media_id == clip.media_id:
            return None
        pair = self._pairs_of(clip.media_id).get(other.media_id)
        heard = Sync(other.media_id, other.facts, Fraction(pair.offset_s), Fraction(pair.speed)) if pair else None
        if not (sync := heard or _by_timecode(clip, other)):
            return None
        there = sync.span_for(clip.facts, span)
        if there.frames < 1 or other.media_id in self._parted.of(clip.media_id):
            return None
        return there if pair or _is_said_in(other, there, clip, span) else None

    def are_one_line(self, first: Match, second: Match) -> bool:
        if not (is_speech(first.matched) and is_speech(second.matched)):
            return False
        there = self.span_in(second.clip, first.clip, first.span)
        return there is not None and there.overlaps(second.span)

    def _pairs_of(self, media_id: str) -> dict[str, Pair]:
        if media_id not in self._pairs:
            self._pairs[media_id] = {pair.other_id: pair for pair in self._stores.pairs.of(media_id)}
        return self._pairs[media_id]

    @cached_property
    def _pairs(self) -> dict[str, dict[str, Pair]]:
        return {}


def _by_timecode(clip: Clip, other: Clip) -> Sync | None:
    """Cameras with no timecode of their own often write zero."""
    facts = clip.facts
    if not (facts.shoot_date and other.facts.shoot_date):
        return None
    if facts.kind == "video" and other.facts.kind == "sound":
        back = _by_timecode(other, clip)
        return back and Sync(other.media_id, other.facts, -back.sound_starts_s)
    if facts.kind == "video" and facts.clock.start_count:
        facts = structs.replace(facts, time_of_day_s=facts.clock.start_count / facts.media_fps)
    return next(by_timecode(facts, [(other.media_id, other.facts)]), None)


def _is_said_in(other: Clip, there: FrameRange, clip: Clip, span: FrameRange) -> bool:
    """Two transcripts of one event may divide it into other sentences."""
    timed = (word for each in clip.sentences_over(span, [SPEECH.name]) for word in each.words)
    ours = {own for word in timed if word.source_in in span for own in words_of(word.text.casefold())}
    theirs = {own for each in other.sentences_over(there, [SPEECH.name]) for own in words_of(each.text.casefold())}
    return bool(ours) and len(ours & theirs) >= _SAME_WORDS_SHARE * len(ours)
