"""Brings the speech of a cut to one loudness, whatever each camera and recorder made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec import structs

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import BadMedia, MediaOffline, UnknownMedia
from video_harness.edit.listening import Listener
from video_harness.edit.position import Level, Position
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Timeline
from video_harness.media.rhythm.spectrum import loudness_lufs
from video_harness.passes.speech import SPEECH

SPEECH_LUFS = -23
"""That of EBU R 128, which leaves room for the peaks of speech that has not been compressed."""
_UNNOTICED_DB, _MOST_GAIN_DB, _CEILING_DB = 1, 20, -1


class Speaking(NamedTuple):
    """Pieces of one clip that play on without a gap. They are measured together, since one may be only a breath."""

    places: list[int]
    """Among the selects that were given."""
    record: range
    gain_db: float = 0
    loudness_lufs: float | None = None
    """With that gain. None if it is silent, or was not heard."""
    is_readable: bool = True

    @property
    def levels(self) -> tuple[Level, ...]:
        return (Level(0, round(10 ** (self.gain_db / 20), 6)),) if self.gain_db else ()


@dataclass(frozen=True)
class Leveller(Confined):
    _footage: Footage
    _listener: Listener

    def speaking_in(self, selects: Sequence[Select]) -> list[Speaking]:
        """Of those that have a position, are heard, and hold words."""
        return [self._measured(each, [selects[place] for place in each.places]) for each in self._runs(selects)]

    def levelled(self, timeline: Timeline) -> Timeline:
        """One that has levels of its own stays as it is."""
        if any(item.levels for item in timeline.items):
            return timeline
        selects = [
            structs.replace(select, position=Position(item.record_in, item.record_frames, None, item.audio_track))
            for item, select in zip(timeline.items, timeline.selects, strict=True)
        ]
        levels = {place: each.levels for each in self.speaking_in(selects) for place in each.places}
        items = [structs.replace(item, levels=levels.get(place, ())) for place, item in enumerate(timeline.items)]
        return structs.replace(timeline, items=items)

    def _runs(self, selects: Sequence[Select]) -> list[Speaking]:
        heard = [(each.position, place) for place, each in enumerate(selects) if each.position and each.audio_track]
        runs = list[Speaking]()
        for position, place in sorted(heard, key=lambda piece: piece[0].record_in):
            run = Speaking([place], range(position.record_in, position.record_out))
            if (
                runs
                and runs[-1].record.stop == position.record_in
                and _goes_on(selects[runs[-1].places[-1]], selects[place])
            ):
                begun = runs.pop()
                run = Speaking([*begun.places, place], range(begun.record.start, position.record_out))
            runs.append(run)
        return [run for run in runs if any(self._holds_words(selects[place]) for place in run.places)]

    def _holds_words(self, select: Select) -> bool:
        """Only the recorder's file may have been transcribed."""
        clip = self._footage.clip(select.media_id)
        return bool(select.good_sound or (clip and clip.sentences_over(select.span, [SPEECH.name])))

    def _measured(self, run: Speaking, pieces: Sequence[Select]) -> Speaking:
        try:
            spectra = [self._listener.spectrum(piece, piece.span) for piece in pieces]
        except (BadMedia, MediaOffline, UnknownMedia):
            return run._replace(is_readable=False)
        if (loudness := loudness_lufs(np.concatenate([each.power for each in spectra]))) is None:
            return run
        headroom_db = max(0, _CEILING_DB - 20 * float(np.log10(max(each.peak for each in spectra))))
        gain_db = round(min(SPEECH_LUFS - loudness, _MOST_GAIN_DB, headroom_db), 1)
        gain_db *= abs(gain_db) > _UNNOTICED_DB
        return run._replace(gain_db=gain_db, loudness_lufs=loudness + gain_db)


def _goes_on(before: Select, after: Select) -> bool:
    return before.media_id == after.media_id and bool(before.good_sound) == bool(after.good_sound)
