"""Reads a piece of music, and lays it under a cut."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.tasks import Tasks
from video_harness.core.errors import InvalidRequest, UnknownMedia
from video_harness.core.timebase import FrameRange, nearest_frame
from video_harness.edit.levelling import SPEECH_LUFS, Speaking
from video_harness.edit.listening import Listener
from video_harness.edit.position import Level, Position
from video_harness.edit.selects import Select
from video_harness.media.rhythm.beats import Pulse
from video_harness.media.rhythm.spectrum import SILENT_LUFS, TICKS_PER_S, Spectrum, loudness_lufs, lufs, runs_of
from video_harness.story.ducking import Speech, music_levels
from video_harness.workers.tasks import FindBeats

_LONGEST_S = 3600
_FAINT_SPEECH_LUFS = -38
_NOTICED_GAP_S, _NOTICED_SHORTFALL_S = 3, 0.1
_NOTICED_TEMPO_CHANGE = 0.05


class Music(NamedTuple):
    select: Select
    """Without the silence at its ends. The rest count from its start."""
    spectrum: Spectrum
    pulses: list[Pulse]

    def beat_frames(self, fps: Fraction) -> list[int]:
        """On a timeline that it opens. None are given where it has no beat."""
        return [nearest_frame(Fraction(beat_s), fps) for pulse in self.pulses for beat_s in pulse.beats_s]


class Bed(NamedTuple):
    select: Select
    notes: list[str]


@dataclass(frozen=True)
class Scoring(Confined):
    _caller: Caller
    _footage: Footage
    _listener: Listener
    _tasks: Tasks

    def music(self, name: str) -> Music:
        """It need not be indexed."""
        try:
            media = self._footage.named(name)
        except UnknownMedia as error:
            raise UnknownMedia(f"There is no music at {name!r}. Give the path of a sound file, or none.") from error
        path, facts = media.online_path, self._footage.facts(media)
        if not facts.audio:
            raise InvalidRequest(f"{path} has no sound. Give a file of music, such as a WAV or an MP3.")
        span = FrameRange(0, min(facts.frames, int(_LONGEST_S * facts.media_fps)))
        if span != facts.whole:
            self._caller.warn(f"Only the first hour of {path.name} is used as music.")
        select = Select(query="", media_id=media.media_id, path=path, facts=facts, span=span)
        self._caller.job.advance("listening to the music", 0)
        power, bands, peak = self._listener.spectrum(select, span)
        if loudness_lufs(power) is None:
            raise InvalidRequest(f"{path} is silent. Give a file of music, such as a WAV or an MP3.")
        (heard,), frame_ticks = runs_of(lufs(power) > SILENT_LUFS, len(power)), TICKS_PER_S / facts.media_fps
        span = FrameRange(heard.start // frame_ticks, math.ceil(heard.stop / frame_ticks)).clamped_to(span)
        ticks = slice(round(span.source_in * frame_ticks), round(span.source_out * frame_ticks))
        spectrum = Spectrum(power[ticks], bands[ticks], peak)
        return Music(structs.replace(select, span=span), spectrum, self._tasks.run(FindBeats(spectrum)))

    def lay_under(
        self, music: Music, spoken: Sequence[tuple[str, Speaking]], frames: int, fps: Fraction, track: int
    ) -> Bed:
        """From the start of a cut of that many frames. `spoken` is its speech, each with its clip's name."""
        select, facts = music.select, music.select.facts
        played = max(1, min(frames, math.floor(select.span.frames * fps / facts.media_fps)))
        end_s = float(played / fps)
        speech, notes = _speech_in(spoken, fps)
        points = music_levels(music.spectrum.power[: math.ceil(end_s * TICKS_PER_S)], music.spectrum.peak, speech)
        gains = {min(played, round(point.time_s * fps)): round(point.gain, 6) for point in points}
        levels = tuple(Level(*each) for each in gains.items())
        position = Position(record_in=0, record_frames=played, audio_track=track, levels=levels)
        span = FrameRange(select.span.source_in, select.span.source_in + math.ceil(played * facts.media_fps / fps))
        if frames - played > _NOTICED_SHORTFALL_S * fps:
            notes.append(
                f"{select.path.name} ends at {end_s:.1f} s, {float((frames - played) / fps):.1f} s before the cut "
                "does. Give longer music, or ask for a shorter cut."
            )
        notes += _notes_on_beat(select.path.name, music.pulses, end_s)
        return Bed(structs.replace(select, span=span, position=position), notes)


def _speech_in(spoken: Sequence[tuple[str, Speaking]], fps: Fraction) -> tuple[list[Speech], list[str]]:
    speech, notes = [], []
    for name, each in spoken:
        loudness = each.loudness_lufs if each.is_readable else SPEECH_LUFS
        if loudness is None:
            notes.append(f"{name} is silent where it should speak, so the music stays up there.")
            continue
        if loudness < _FAINT_SPEECH_LUFS:
            notes.append(f"The speech in {name} is too faint to bring up, so the music under it is faint too.")
        speech.append(Speech(float(each.record.start / fps), float(each.record.stop / fps), loudness))
    return speech, list(dict.fromkeys(notes))


def _notes_on_beat(name: str, pulses: Sequence[Pulse], end_s: float) -> Iterator[str]:
    if not (played := [pulse for pulse in pulses if pulse.beats_s[0] < end_s]):
        yield f"No steady beat was found in the first {end_s:.0f} s of {name}, so the cuts do not follow it."
        return
    beats_s = [0, *(beat_s for pulse in played for beat_s in pulse.beats_s if beat_s < end_s), end_s]
    if gaps := [f"from {start:.1f} to {end:.1f} s" for start, end in pairwise(beats_s) if end - start > _NOTICED_GAP_S]:
        yield f"No steady beat was found in {name} {' or '.join(gaps)}, so the cuts there do not follow it."
    changes = [
        f"to {after.bpm:.0f} at {after.beats_s[0]:.1f} s"
        for before, after in pairwise(played)
        if abs(after.bpm / before.bpm - 1) > _NOTICED_TEMPO_CHANGE
    ]
    if changes:
        yield f"The tempo of {name} goes from {played[0].bpm:.0f} beats a minute {', and '.join(changes)}."
