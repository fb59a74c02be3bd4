"""Turns hits into the stretches that a picture's beat could use."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from video_harness.access.footage import Footage
from video_harness.core.outputs import is_ours
from video_harness.core.timebase import FrameRange
from video_harness.home import Home
from video_harness.passes.speech import SPEECH
from video_harness.protocol.searching import Hit, Take
from video_harness.search.same_event import is_speech
from video_harness.search.spans import complement, intersection, union
from video_harness.search.usage.uses import Uses
from video_harness.store.clip import Clip
from video_harness.story.plan import Blemish, Shot, Source
from video_harness.story.ratings import Ratings

_ENOUGH_S = 4
"""A clean stretch this long is as good as a longer one."""
_TOO_SHORT_S = 1
"""A shot runs on beyond a clean stretch that is shorter than this."""
_SAME_WITHIN_FRAMES = 2


def is_spoken(take: Take) -> bool:
    return is_speech(take.matched)


def setup_of(clip: Clip, frame: int) -> str:
    return f"{clip.media_id} {clip.shot_at(frame).source_in}"


@dataclass(frozen=True)
class Pictures:
    _footage: Footage
    _home: Home
    _ratings: Ratings
    _uses: Uses

    def sources(self, hits: Iterable[Hit], earlier: Sequence[Shot]) -> list[Source]:
        """`earlier` are the shots that this brief has given before."""
        found = list[Source]()
        for hit in hits:
            first = len(found)
            for take in self.in_footage([hit, *hit.similar]):
                if take.kind != "sound" and not is_spoken(take) and (clip := self._footage.clip(take.media_id)):
                    setup = found[first].setup if found[first:] else setup_of(clip, take.frame)
                    source = self._source(take, clip, setup, earlier)
                    found += [] if any(map(source.overlaps, found)) else [source]
        return sorted(found, key=lambda source: source.rating == 0)

    def in_footage(self, takes: Iterable[Take]) -> Iterator[Take]:
        """A movie that we rendered shows every beat of its brief, and must not be cut into the next version."""
        return (take for take in takes if take.offline or not is_ours(self._home, Path(take.path)))

    def used(self, media_id: str, earlier: Sequence[Shot]) -> list[Blemish]:
        """A list only gathers footage. Nor does a cut count against itself, once it is on a timeline."""
        own = [shot.span for shot in earlier if shot.source.media_id == media_id]
        return [
            Blemish(use.span, f"used in {use.name or 'another edit'}")
            for use in self._uses.of(media_id)
            if use.kind != "list" and not any(_lies_in(use.span, span) for span in own)
        ]

    def _source(self, take: Take, clip: Clip, setup: str, earlier: Sequence[Shot]) -> Source:
        frame = take.frame if take.frame in take.span else take.span.middle
        reach = take.span.clamped_to(clip.shot_at(frame))
        blemishes = [
            *(Blemish(each.span, "a fumble" if each.flaw == "fumble" else each.flaw) for each in take.flaws or ()),
            *(Blemish(span, "damaged") for span in clip.damaged),
            *self.used(take.media_id, earlier),
            *self._ratings.rejected(take.media_id, reach),
        ]
        blemishes = [each for each in blemishes if each.span.overlaps(reach)]

        def merit(stretch: FrameRange) -> tuple[float, bool, int]:
            is_best = frame in stretch
            return min(stretch.frames * (1 + is_best), _ENOUGH_S * float(take.media_fps)), is_best, stretch.frames

        stretches = intersection([reach], complement(union(each.span for each in blemishes)))
        clean = max(stretches, key=merit, default=FrameRange(frame, frame))
        taken_first = reach if clean.frames < _TOO_SHORT_S * take.media_fps else clean
        return Source(
            media_id=take.media_id,
            path=take.path,
            kind=take.kind,
            media_fps=take.media_fps,
            assumed_rate=clip.facts.assumed_rate,
            has_sound=bool(clip.facts.audio),
            reach=reach,
            clean=clean,
            frame=frame,
            setup=setup,
            confidence=take.confidence,
            rating=self._ratings.lowest(take.media_id, taken_first),
            framing=take.framing,
            blemishes=tuple(blemishes),
            speech=tuple(sentence.span for sentence in clip.sentences_over(reach, [SPEECH.name])),
        )


def _lies_in(span: FrameRange, other: FrameRange) -> bool:
    """A change of rate on the way to a timeline and back can move an end."""
    return span.frames - span.clamped_to(other).frames <= _SAME_WITHIN_FRAMES and span.overlaps(other)
