"""Takes the long pauses and the fillers out of a select, and keeps its ends out of words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import MediaOffline
from video_harness.core.listing import some_of
from video_harness.core.timebase import FrameRange
from video_harness.edit.listening import Listener
from video_harness.edit.selects import Select
from video_harness.media.files.subtitles import SUBTITLES_MODEL
from video_harness.passes.speech import SPEECH
from video_harness.story.pauses import Removal, Talk, Trimming

_CONTEXT_S = 3
_MOST_LISTED = 5


class Tightened(NamedTuple):
    selects: list[Select]
    """To be laid end to end."""
    removed: list[Removal]
    notes: list[str]


class Edged(NamedTuple):
    select: Select
    in_speech: list[int]
    """Those of its ends that found no silence."""
    is_unheard: bool = False
    """Its file was offline, so the ends are the transcript's."""


@dataclass(frozen=True)
class Tightener(Confined):
    _footage: Footage
    _listener: Listener

    def tighten(self, select: Select) -> Tightened:
        def untouched(reason: str) -> Tightened:
            return Tightened([select], [], [f"{select.path.name} was not tightened, since {reason}"])

        try:
            talk = self._talk_around(select)
        except MediaOffline:
            return untouched("it is offline. Connect its drive.")
        if talk is None:
            return untouched("no words are known to be heard there. Index it with the speech pass.")
        if not talk.has_quiet:
            return untouched("its sound never falls quiet enough to tell where a word ends.")
        trimming = talk.trimming(select.span)
        if not (pieces := _between(trimming.removals, select)):
            return untouched("nothing would be left of that range.")
        selects = [structs.replace(select, span=piece) for piece in pieces]
        return Tightened(selects, trimming.removals, list(_notes(select, pieces, trimming)))

    def whole_words(self, select: Select) -> Edged:
        """With its ends moved out into silence, but not out of its shots. One that is offline stays as it is."""
        try:
            talk = self._talk_around(select)
        except MediaOffline:
            return Edged(select, [], is_unheard=True)
        if talk is None:
            return Edged(select, [])
        room = (select.shot or select.facts.whole).extended_to(select.span)
        span = talk.around_words(select.span).clamped_to(room)
        ends = (end for end in (span.source_in, span.source_out) if 0 < end < select.facts.frames)
        return Edged(structs.replace(select, span=span), [*filter(talk.is_speaking_at, ends)])

    def _talk_around(self, select: Select) -> Talk | None:
        facts, clip, summary = select.facts, self._footage.clip(select.media_id), self._footage.summary(select.media_id)
        if not (clip and summary and (facts.audio or select.good_sound)):
            return None
        context = round(_CONTEXT_S * facts.media_fps)
        span = FrameRange(select.span.source_in - context, select.span.source_out + context).clamped_to(facts.whole)
        if not clip.sentences_over(select.span, [SPEECH.name]):
            return None
        words = [word for sentence in clip.sentences_over(span, [SPEECH.name]) for word in sentence.words]
        recipe = summary.finished.get(SPEECH.name)
        heard = recipe is not None and not recipe.model.startswith(SUBTITLES_MODEL)
        return Talk(self._listener.spectrum(select, span), span, facts.media_fps, words, heard)


def _between(removals: Sequence[Removal], select: Select) -> list[FrameRange]:
    starts = [select.span.source_in, *(each.span.source_out for each in removals)]
    ends = [*(each.span.source_in for each in removals), select.span.source_out]
    return [piece for piece in map(FrameRange, starts, ends) if piece.frames]


def _notes(select: Select, pieces: Sequence[FrameRange], trimming: Trimming) -> Iterator[str]:
    name, facts = select.path.name, select.facts

    def places(frames: Sequence[int]) -> str:
        return some_of([*map(facts.clock.timecode_at, frames)], _MOST_LISTED)

    if removals := trimming.removals:
        kinds = Counter(_kind(filler) for each in removals for filler in each.fillers or [None])
        saved_s = facts.seconds_at(select.span.frames - sum(piece.frames for piece in pieces))
        yield (
            f"Tightened {name} by {saved_s:.1f} s, at {places([each.span.source_in for each in removals])}: "
            f"{', '.join(f'{count} {kind}' + 's' * (count > 1) for kind, count in kinds.items())}."
        )
    else:
        yield f"Nothing was taken out of {name} in the range at {facts.clock.timecode_at(select.span.source_in)}."
    if left := [word.source_in for word in trimming.fillers_left]:
        yield f"Fillers stay in {name} at {places(left)}, since a cut there might clip a word."
    if left := [gap.source_in for gap in trimming.sounds_left]:
        yield f"Pauses stay in {name} at {places(left)}, since they hold a sound that is not in the transcript."


def _kind(filler: str | None) -> str:
    return "pause" if filler is None else f'"{filler}"' if filler else "wordless hesitation"
