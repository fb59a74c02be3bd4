"""Listens to a picture and a recorder's file before their timecode is believed. Unjammed clocks overlap by chance."""

from dataclasses import dataclass
from fractions import Fraction

from video_harness.access.footage import Footage
from video_harness.access.tasks import Tasks
from video_harness.core.errors import BadMedia, MediaOffline, UnknownMedia
from video_harness.core.facts import MediaFacts
from video_harness.media.waveforms.checking import Hearing
from video_harness.search.sync import Sync
from video_harness.store.clip import Clip
from video_harness.store.stores import Stores
from video_harness.workers.listening import CompareSounds, SoundFrom


@dataclass(frozen=True)
class TimecodeCheck:
    _footage: Footage
    _stores: Stores
    _tasks: Tasks

    def hearing(self, sound: Clip, timed: Sync) -> Hearing:
        """What was heard is kept, so it holds while either is offline."""
        if not timed.facts.audio:
            return Hearing("unknown")
        key = timed.media_id, sound.media_id, float(timed.sound_starts_s)
        if hearing := self._stores.pairs.hearing(*key):
            return hearing
        start_s = max(Fraction(0), timed.sound_starts_s)
        end_s = min(_length_s(timed.facts), timed.sound_starts_s + _length_s(sound.facts))
        try:
            camera = self._from(timed.media_id, timed.facts, start_s)
            recorder = self._from(sound.media_id, sound.facts, start_s - timed.sound_starts_s)
            hearing = self._tasks.run(CompareSounds(camera, recorder, end_s - start_s))
        except (BadMedia, MediaOffline, UnknownMedia):
            return Hearing("unknown")
        self._stores.pairs.keep_hearing(*key, hearing)
        return hearing

    def _from(self, media_id: str, facts: MediaFacts, start_s: Fraction) -> SoundFrom:
        return SoundFrom(self._footage.source(self._footage.named(media_id)).path, facts.video_start_s, start_s)


def _length_s(facts: MediaFacts) -> Fraction:
    return facts.frames / facts.media_fps
