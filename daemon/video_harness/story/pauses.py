"""Finds the pauses and fillers in speech, and the places where it can be cut.

Word times are only near the truth: Whisper stretches a word over the pause beside it and leaves out many an "um", and
subtitles time a whole line. So every cut is put where the sound itself is quiet, and the words only say what may go.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from video_harness.core.facts import Word
from video_harness.core.timebase import FrameRange
from video_harness.media.rhythm.spectrum import TICKS_PER_S, Spectrum, lufs, running_mean, runs_of

_LEAST_CONTRAST_DB, _OVER_FLOOR_DB, _DEEPEST_DB = 15, 7, 42
_DIP_DB = 12
_BREATH_DB, _LONGEST_BREATH_TICKS = 24, 60
_SHORTEST_GAP_TICKS = 10
"""A shorter silence may be inside a word, as before the t of "stop"."""
_LONG_PAUSE_TICKS = 70
_TAIL_TICKS, _HEAD_TICKS, _LEAST_HANDLE_TICKS = 20, 15, 3
_FILLER_TICKS = range(18, 130)
_MOST_FILLER_CHANGE = 0.18
"""Words that were read aloud changed by 0.24 or more."""
_HEARD_SLACK_TICKS, _ESTIMATED_SLACK_TICKS = 8, 12
_HEARD_REACH_TICKS, _ESTIMATED_REACH_TICKS, _DIP_REACH_TICKS = 40, 80, 12
_FILLER = re.compile(r"[Uu]h+m*|[Uu]mm+|[Ee]rm+|[Ää]h+m*|[Ee]uh+|[Ee]hm+")
_ENGLISH_FILLER = re.compile(r"[Uu]m|[Ee]r")
"""These are words in German and Portuguese."""
_ENGLISH = frozenset({"the", "and", "you", "that", "it", "we", "this", "with", "they", "have", "think"})


class Removal(NamedTuple):
    span: FrameRange
    fillers: tuple[str, ...]
    """As transcribed, or "" for a held sound that is no word. There are none in a plain pause."""


class Trimming(NamedTuple):
    removals: list[Removal]
    fillers_left: list[Word]
    """Those that could not be parted from the words beside them."""
    sounds_left: list[FrameRange]
    """Pauses in the words that hold some other sound, such as a laugh or a word that was missed."""


class Talk:
    """The sound and the words of some frames, which should reach a little beyond those that are asked about."""

    def __init__(self, spectrum: Spectrum, span: FrameRange, fps: Fraction, words: Sequence[Word], heard: bool) -> None:
        """`heard` is whether the words were timed by listening, and not spread over a subtitle."""
        self._bands, self._span, self._words, self._heard = spectrum.bands, span, words, heard
        self._frame_ticks = TICKS_PER_S / fps
        self._levels_db = lufs(running_mean(spectrum.power, 3))
        self._floor_db, self._voice_db = np.percentile(self._levels_db, [5, 95])
        self._is_english = any(_bare(word).lower() in _ENGLISH for word in words)

    @property
    def has_quiet(self) -> bool:
        """Music or noise may lie too close under the voice to tell where it stops."""
        return bool(self._voice_db - self._floor_db >= _LEAST_CONTRAST_DB)

    def trimming(self, span: FrameRange) -> Trimming:
        inside = self._ticks_of(span)
        fillers = {each: text for each in self._bursts if (text := self._filler_in(each)) is not None}
        kept = [each for each in self._bursts if each not in fillers and _shared(each, inside)]
        # At either end there is no word to leave a handle for, and one would only flash.
        ends = [inside.start - _LONG_PAUSE_TICKS, *(each.stop for each in kept)]
        starts = [*(each.start for each in kept), inside.stop + _LONG_PAUSE_TICKS]
        removals = []
        for gap in map(range, ends, starts):
            between = [each for each in fillers if _shared(each, gap) and _shared(each, inside)]
            if between or _shared(gap, inside) >= _LONG_PAUSE_TICKS:
                removed = self._inside_handles(gap, between).clamped_to(span)
                if removed.frames and not self._holds_a_word(removed):
                    removals.append(Removal(removed, tuple(fillers[each] for each in between)))
        said = [word for word in self._words if _span_of(word).overlaps(span)]
        gone = [each.span for each in removals if any(each.fillers)]
        left = [word for word in said if self._is_filler(word) and not any(map(_span_of(word).overlaps, gone))]
        gaps = (FrameRange(one.source_out, other.source_in) for one, other in pairwise(said))
        return Trimming(removals, left, [gap for gap in gaps if self._is_still_long(gap, removals)])

    def around_words(self, span: FrameRange) -> FrameRange:
        """With each end that falls in a word moved out to the quiet beyond it."""
        ticks = self._ticks_of(span)
        start = math.floor(self._edge(ticks.start, outwards=-1) / self._frame_ticks)
        end = math.ceil(self._edge(ticks.stop, outwards=1) / self._frame_ticks)
        return span.extended_to(FrameRange(self._span.source_in + start, self._span.source_in + end))

    def is_speaking_at(self, frame: int) -> bool:
        """Whether a cut before this frame would fall in a voice. A dip between two words is enough to cut in."""
        if not self.has_quiet:
            return self._heard and any(word.source_in < frame < word.source_out for word in self._words)
        near = self._ticks_of(FrameRange(frame - 1, frame + 1))
        return bool(self._levels_db[max(0, near.start) : near.stop + 1].min() > self._voice_db - _DIP_DB)

    @cached_property
    def _bursts(self) -> list[range]:
        """Sound from one silence to the next, less breaths and clicks."""
        quiet_db = max(self._floor_db + _OVER_FLOOR_DB, self._voice_db - _DEEPEST_DB)
        bursts = runs_of(self._levels_db > quiet_db, _SHORTEST_GAP_TICKS) if self.has_quiet else []
        return [burst for burst in bursts if not self._is_a_breath(burst)]

    def _is_a_breath(self, burst: range) -> bool:
        is_faint = self._levels_db[burst].max() < self._voice_db - _BREATH_DB
        return bool(is_faint and len(burst) <= _LONGEST_BREATH_TICKS)

    def _filler_in(self, burst: range) -> str | None:
        if len(burst) not in _FILLER_TICKS:
            return None
        over = {word: ticks for word in self._words if _shared(burst, ticks := self._ticks_of(_span_of(word)))}
        fillers = [word for word in over if self._is_filler(word)]
        if not self._heard:
            # Only a filler that is a subtitle by itself has times to trust.
            offsets = ((over[word].start - burst.start, over[word].stop - burst.stop) for word in fillers)
            fits = any(max(map(abs, each)) <= _ESTIMATED_SLACK_TICKS for each in offsets)
            return _bare(fillers[0]).lower() if fits and self._is_held(burst) else None
        others = [ticks for word, ticks in over.items() if word not in fillers]
        if any(_shared(burst, ticks) > min(_HEARD_SLACK_TICKS, len(ticks) / 2) for ticks in others):
            return None
        if 2 * sum(_shared(burst, over[word]) for word in fillers) >= len(burst):
            return _bare(fillers[0]).lower()
        return "".join(_bare(word).lower() for word in fillers[:1]) if self._is_held(burst) else None

    def _is_held(self, burst: range) -> bool:
        """Whether it is one steady vowel, where a word moves from sound to sound."""
        levels_db = self._levels_db[burst]
        shapes = np.sqrt(self._bands[burst][levels_db > levels_db.max() - 20])
        shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
        is_voiced = shapes.mean(axis=0).argmax() < shapes.shape[1] * 0.6
        change = np.linalg.norm(shapes - shapes.mean(axis=0), axis=1).mean()
        return bool(is_voiced and len(shapes) >= _FILLER_TICKS.start and change <= _MOST_FILLER_CHANGE)

    def _is_filler(self, word: Word) -> bool:
        return bool(_FILLER.fullmatch(_bare(word)) or (self._is_english and _ENGLISH_FILLER.fullmatch(_bare(word))))

    def _inside_handles(self, gap: range, fillers: Sequence[range]) -> FrameRange:
        """The gap, less some quiet after the last word and before the next, but with all of its fillers."""
        start = min([gap.start + _TAIL_TICKS, *(each.start for each in fillers)])
        stop = max([gap.stop - _HEAD_TICKS, *(each.stop for each in fillers)])
        first = max(start // self._frame_ticks, math.ceil((gap.start + _LEAST_HANDLE_TICKS) / self._frame_ticks))
        last = min(math.ceil(stop / self._frame_ticks), (gap.stop - _LEAST_HANDLE_TICKS) // self._frame_ticks)
        return FrameRange(self._span.source_in + first, self._span.source_in + last)

    def _holds_a_word(self, span: FrameRange) -> bool:
        """One that was heard there is too faint to measure, as a question from off the microphone is."""
        spans = (_span_of(word) for word in self._words if not self._is_filler(word))
        return self._heard and any(each.clamped_to(span) == each for each in spans)

    def _is_still_long(self, gap: FrameRange, removals: Sequence[Removal]) -> bool:
        left = gap.frames - sum(each.span.clamped_to(gap).frames for each in removals)
        return left * self._frame_ticks >= 2 * _LONG_PAUSE_TICKS

    def _edge(self, tick: int, outwards: int) -> int:
        """Where speech runs on, the quietest instant close by is the least bad place."""
        reach = _HEARD_REACH_TICKS if self._heard else _ESTIMATED_REACH_TICKS
        ends = [(each.start, each.stop)[::outwards] for each in self._bursts][::outwards]
        # A sound that only just starts inside the range belongs to the next word.
        begun = [end for start, end in ends if (tick - start) * outwards > _LEAST_HANDLE_TICKS]
        if begun and (begun[-1] - tick) * outwards <= reach:
            room = min((abs(start - begun[-1]) // 2 for start, _ in ends[len(begun) :]), default=_HEAD_TICKS)
            return begun[-1] + outwards * min(room, _HEAD_TICKS)
        near = (tick + outwards * np.arange(_DIP_REACH_TICKS)).clip(0, len(self._levels_db) - 1)
        return int(near[self._levels_db[near].argmin()])

    def _ticks_of(self, span: FrameRange) -> range:
        frames = (span.source_in - self._span.source_in, span.source_out - self._span.source_in)
        return range(*(round(frame * self._frame_ticks) for frame in frames))


def _shared(one: range, other: range) -> int:
    return max(0, min(one.stop, other.stop) - max(one.start, other.start))


def _span_of(word: Word) -> FrameRange:
    return FrameRange(word.source_in, word.source_out)


def _bare(word: Word) -> str:
    return re.sub(r"^\W+|\W+$", "", word.text)
