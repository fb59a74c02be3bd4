"""What a timeline is made from."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from video_harness.core.facts import MediaFacts
from video_harness.core.marks import ClipMarks, Opinion
from video_harness.core.timebase import FrameRange
from video_harness.edit.position import Position
from video_harness.search.people.cast import Cast
from video_harness.store.pairs import Pair

_SLACK_MS = 15
"""Recordings that began together are measured to start about this far apart."""


class Recording(NamedTuple):
    """A sound recorder's file that is paired with a picture."""

    path: Path
    facts: MediaFacts
    pair: Pair
    by_timecode: bool = False
    """And by nothing else."""


class Select(Struct, frozen=True, kw_only=True):
    """A range of source frames, and the query that found it."""

    query: str
    media_id: str
    path: Path
    facts: MediaFacts
    span: FrameRange
    caption: str | None = None
    frame: int | None = None
    confidence: float = 1.0
    shot: FrameRange | None = None
    """The shots that it lies in, if known. It is never lengthened beyond them."""
    track: int = 1
    position: Position | None = None
    """Without one it follows all that came before it, with its picture and its sound on `track`."""
    recordings: tuple[Recording, ...] = ()
    cast: Cast = Cast()
    """Of its whole clip, so that the names stay right when it is trimmed or lengthened."""
    marks: ClipMarks = ClipMarks()
    """Likewise."""

    @property
    def video_track(self) -> int | None:
        """None if it is not seen."""
        if self.facts.kind == "sound":
            return None
        return self.position.video_track if self.position else self.track

    @property
    def audio_track(self) -> int | None:
        """None if it is not heard."""
        if not self.facts.audio and not self.good_sound:
            return None
        return self.position.audio_track if self.position else self.track

    @property
    def opinion(self) -> Opinion:
        return self.marks.opinion_of(self.span)

    @property
    def people(self) -> tuple[str, ...]:
        return self.cast.on_screen(self.span)

    @property
    def speakers(self) -> tuple[str, ...]:
        return self.cast.speaking(self.span, self.facts.media_fps)

    @property
    def note(self) -> str:
        """For its marker. Names and the editor's marks come first, since a long note is cut short."""
        roles = {"On screen": self.people, "Speaking": self.speakers}
        named = (f"{role}: {', '.join(names)}." for role, names in roles.items() if names)
        own = self.opinion.in_words
        return " ".join(filter(None, [*named, own and f"[{own}]", self.caption]))

    @property
    def good_sound(self) -> list[Recording]:
        """The recordings that ran throughout it, give or take a frame at the end."""
        length_s = (self.span.frames - 1) / self.facts.media_fps
        return [
            each
            for each in self.recordings
            if 0 <= self.start_in(each) <= each.facts.frames / each.facts.media_fps - length_s
        ]

    def start_in(self, recording: Recording) -> Fraction:
        """In seconds, to the millisecond. They agree in the middle, which halves any drift."""
        start_s, half_s = self.span.source_in / self.facts.media_fps, self.span.frames / self.facts.media_fps / 2
        start_ms = round(1000 * (recording.pair.offset_s + recording.pair.speed * (start_s + half_s) - half_s))
        return Fraction(0 if -_SLACK_MS <= start_ms < 0 else start_ms, 1000)

    def sound_caveats(self) -> Iterator[str]:
        length_s, frame_s = self.span.frames / self.facts.media_fps, 1 / self.facts.media_fps
        for each in self.good_sound:
            if each.by_timecode:
                yield (
                    f"{self.path.name} takes the sound of {each.path}, which is paired by timecode alone, as too "
                    "little can be heard to check it. If that is another take, unpair them."
                )
            if abs(each.pair.speed - 1) * length_s / 2 > frame_s:
                yield (
                    f"{each.path} drifts by over a frame at the ends of a long range of {self.path.name}. Cut it "
                    f"shorter, or play the sound at {each.pair.speed:.4%}."
                )
        for each in () if self.good_sound else self.recordings:
            if -length_s < self.start_in(each) < each.facts.frames / each.facts.media_fps:
                yield f"{each.path} covers only part of a range of {self.path.name}, which keeps the camera's sound."

    @property
    def best_frame(self) -> int:
        return self.frame if self.frame is not None and self.frame in self.span else self.span.middle
