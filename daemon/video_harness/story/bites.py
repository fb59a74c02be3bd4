"""Finds where a line is said, and divides an interview into its sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from pathlib import PurePath

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.core.errors import NotIndexed
from video_harness.core.facts import AppearanceKind
from video_harness.core.timebase import FrameRange
from video_harness.edit.selecting import Selector
from video_harness.edit.selects import Select
from video_harness.passes.speech import SPEECH
from video_harness.protocol.briefs import Line, check_beat_count, sentences_of
from video_harness.protocol.editing import Shaping
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Hit, Take
from video_harness.protocol.stories import StoryOptions
from video_harness.search.people.reader import PeopleReader
from video_harness.search.quality import framing_over
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Clip, Passage
from video_harness.store.word_index import words_of
from video_harness.story.pictures import Pictures, is_spoken, setup_of
from video_harness.story.plan import MAX_ALTERNATIVES, Shot, Source
from video_harness.story.ratings import Ratings
from video_harness.story.tightening import Edged, Tightener

_HITS_LOOKED_AT = 30
_QUOTED_SHARE = 0.6
"""A neighbouring sentence belongs to a quotation that has this much of its words left over."""
_LONGEST_HOLD_S = 1.5
_BEFORE_THE_NEXT_WORD_S = 0.3
"""A word's start is only an estimate."""
_UNSEEN_COSTS, _CUT_IN_SPEECH_COSTS = 0.05, 0.1
_RUNS_ON_WITHIN_S, _FURTHEST_TO_A_PAUSE_S = 0.5, 8


@dataclass(frozen=True)
class Bites:
    _caller: Caller
    _catalog: Catalog
    _footage: Footage
    _people: PeopleReader
    _pictures: Pictures
    _ratings: Ratings
    _selector: Selector
    _tightener: Tightener

    def hits(self, line: Line, scope: tuple[str, ...], *, loosely: bool) -> list[Hit]:
        """Where its very words are said or, `loosely`, something like them."""
        speaker = f' speaker:"{line.speaker}"' if line.speaker and self.knows(line.speaker) else ""
        for text in dict.fromkeys([line.text, max(sentences_of(line.text), key=len, default="")]):
            if words := " ".join(re.sub(r"[^\w\s'\u2019]", " ", text.lower()).split()):
                query = (words if loosely else f'said:"{words}"') + speaker
                found = self._selector.hits(query, scope, _HITS_LOOKED_AT, group=False, in_brief=True)
                if hits := [*filter(is_spoken, found)]:
                    return hits
        return []

    def knows(self, speaker: str, by: AppearanceKind = "voice") -> bool:
        return any(self._people.knows(name, by) for name in self._people.lookup.meant_by(speaker))

    def sources(self, hits: Iterable[Take], quote: str, options: StoryOptions, earlier: Sequence[Shot]) -> list[Source]:
        """Each in whole sentences, with its ends in silence. A sound file's line gets any picture shot with it."""
        found = list[Source]()
        takes = [*self._pictures.in_footage(filter(is_spoken, hits))]
        takes.sort(key=lambda take: self._ratings.lowest(take.media_id, take.span) == 0)
        for hit in takes[: 1 + MAX_ALTERNATIVES]:
            if not (clip := self._footage.clip(hit.media_id)):
                continue
            sentences = _as_far_as_quoted(clip, hit, quote)
            edged, beside = self._as_far_as_a_pause(clip, hit, sentences, options)
            words = " ".join(each.text for each in sorted([*sentences, *beside], key=lambda each: each.span))
            select, (pieces, notes) = edged.select, self._pieces(edged, options)
            notes += [f'It takes in "{each.text}" too, since there is no pause to cut in.' for each in beside]
            notes += [f'The nearest that is said is "{words}"'] * bool(_counted(quote) - _counted(words))
            source = self._source(select, pieces, words, self._silence_after(select, pieces[-1]), notes)
            used = [each for each in self._pictures.used(source.media_id, earlier) if each.span.overlaps(select.span)]
            confidence = hit.confidence - _UNSEEN_COSTS * (source.kind == "sound")
            confidence -= _CUT_IN_SPEECH_COSTS * bool(edged.in_speech)
            source = structs.replace(source, blemishes=(*source.blemishes, *used), confidence=confidence)
            if hit.media_id != source.media_id and self._ratings.rejected(hit.media_id, hit.span):
                note = f"The line is rated 0 in {PurePath(hit.path).name}."
                source = structs.replace(source, rating=0, notes=(*source.notes, note))
            found += [] if any(map(source.overlaps, found)) else [source]
        return found

    def sentences_in(self, interview: str, options: StoryOptions) -> list[Source]:
        """They meet in the middle of each pause, so together they play as it was recorded."""
        media = self._footage.named(interview)
        clip = self._footage.clip(media.media_id)
        if not (sentences := clip.passages_of(SPEECH.name) if clip else []):
            raise NotIndexed(f"Nothing is known to be said in {media.whereabouts.path}. Index it with the speech pass.")
        check_beat_count(len(sentences))
        span = reduce(FrameRange.extended_to, (each.span for each in sentences))
        wanted = SourceRange(media_id=str(media.whereabouts.path), **structs.asdict(span))
        (select,) = self._selector.for_ranges([wanted], Shaping(good_sound=options.good_sound))
        pieces, notes = self._pieces(self._tightener.whole_words(select), options)
        for note in notes:
            self._caller.warn(note)
        pauses = (FrameRange(one.span.source_out, other.span.source_in).middle for one, other in pairwise(sentences))
        parts = [FrameRange(*ends) for ends in pairwise([0, *sorted(pauses), select.facts.frames])]
        kept = ([piece.clamped_to(part) for piece in pieces if piece.overlaps(part)] for part in parts)
        return [self._source(select, own, each.text) for own, each in zip(kept, sentences, strict=True) if own]

    def _as_far_as_a_pause(
        self, clip: Clip, hit: Take, sentences: list[Passage], options: StoryOptions
    ) -> tuple[Edged, list[Passage]]:
        """Also gives the sentences beside them that it took, if those bring an end out of running speech."""

        def edged(more: list[Passage]) -> Edged:
            span = reduce(FrameRange.extended_to, (each.span for each in [*sentences[1:], *more]), hit.span)
            wanted = SourceRange(media_id=hit.path, **structs.asdict(span), matched=hit.matched)
            (select,) = self._selector.for_ranges([wanted], Shaping(refine=False, good_sound=options.good_sound))
            return self._tightener.whole_words(select)

        best, taken = edged([]), list[Passage]()
        for end in best.in_speech if sentences else ():
            beyond = _running_on(clip, sentences, is_before=end == best.select.span.source_in)
            for more in (beyond[:count] for count in range(1, len(beyond) + 1)):
                if len((longer := edged(taken + more)).in_speech) < len(best.in_speech):
                    best, taken = longer, taken + more
                    break
        return best, taken

    def _pieces(self, edged: Edged, options: StoryOptions) -> tuple[list[FrameRange], list[str]]:
        select, timecode_at = edged.select, edged.select.facts.clock.timecode_at
        notes = [
            f"{select.path.name} is cut in speech at {timecode_at(end)}, since no pause is near."
            for end in edged.in_speech
        ]
        if edged.is_unheard:
            notes.append(f"{select.path.name} could not be heard, so a word may be clipped. Plan again with its drive.")
        if not options.tighten:
            return [select.span], notes
        tightened = self._tightener.tighten(select)
        return [each.span for each in tightened.selects], notes + tightened.notes

    def _silence_after(self, select: Select, last: FrameRange) -> int:
        """The frames for which a speaker can be held: up to the next word, cut or frame rated 0."""
        clip, fps, end = self._footage.clip(select.media_id), select.facts.media_fps, last.source_out
        if not (clip and clip.passages_of(SPEECH.name)):
            return 0
        words = (word for sentence in clip.passages_of(SPEECH.name) for word in sentence.words)
        later = (word.source_in - round(_BEFORE_THE_NEXT_WORD_S * fps) for word in words if word.source_out > end)
        hold = FrameRange(end, end + round(_LONGEST_HOLD_S * fps))
        rejected = (each.span.source_in for each in self._ratings.rejected(select.media_id, hold))
        return max(0, min(hold.source_out, clip.shot_at(end - 1).source_out, *later, *rejected) - end)

    def _source(
        self, select: Select, pieces: Sequence[FrameRange], words: str, silence: int = 0, notes: Sequence[str] = ()
    ) -> Source:
        clip, span = self._footage.clip(select.media_id), pieces[0].extended_to(pieces[-1])
        if clip and any(span.source_in < each.source_frame < span.source_out for each in clip.boundaries):
            notes = [*notes, f"The line runs across a cut in {select.path.name}, and is kept whole."]
        reach = FrameRange(span.source_in, span.source_out + silence)
        return Source(
            media_id=select.media_id,
            path=str(select.path),
            kind=select.facts.kind,
            media_fps=select.facts.media_fps,
            has_sound=True,
            reach=reach,
            clean=reach,
            frame=pieces[0].middle,
            setup=setup_of(clip, span.middle) if clip else select.media_id,
            framing=framing_over(self._catalog, select.media_id, span),
            rating=self._ratings.lowest(select.media_id, span),
            blemishes=tuple(self._ratings.rejected(select.media_id, span)),
            pieces=tuple(pieces),
            words=words,
            notes=tuple(notes),
        )


def _counted(text: str) -> Counter[str]:
    return Counter(words_of(text.casefold()))


def _running_on(clip: Clip, sentences: Sequence[Passage], *, is_before: bool) -> list[Passage]:
    """The sentences on one side that follow each other closely, the nearest first."""
    own, fps = reduce(FrameRange.extended_to, (each.span for each in sentences)), clip.facts.media_fps
    every, reached, found = clip.passages_of(SPEECH.name, sentences[0].track), own, list[Passage]()
    before, after = every[: min(map(every.index, sentences))], every[max(map(every.index, sentences)) + 1 :]
    for sentence in reversed(before) if is_before else after:
        longer = reached.extended_to(sentence.span)
        pause_frames = longer.frames - reached.frames - sentence.span.frames
        if pause_frames > _RUNS_ON_WITHIN_S * fps or longer.frames - own.frames > _FURTHEST_TO_A_PAUSE_S * fps:
            break
        reached, found = longer, [*found, sentence]
    return found


def _as_far_as_quoted(clip: Clip, hit: Take, quote: str) -> list[Passage]:
    """The hit's own sentences, and then those on either side that the quotation goes on into."""
    if not (own := clip.sentences_over(hit.span, [SPEECH.name])):
        return []
    every, left = clip.passages_of(SPEECH.name, own[0].track), _counted(quote)
    left -= _counted(" ".join(each.text for each in own))
    for beside in (every[every.index(own[-1]) + 1 :], reversed(every[: every.index(own[0])])):
        for sentence in beside:
            words = _counted(sentence.text)
            if (words & left).total() < max(1, _QUOTED_SHARE * words.total()):
                break
            own, left = [*own, sentence], left - words
    return own
