"""The task of checking by ear a pair that timecode has made."""

import math
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from video_harness.media.waveforms.checking import Hearing, compare
from video_harness.media.waveforms.outline import Outline
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Toolkit

_STRETCH_S = 30


class SoundFrom(NamedTuple):
    path: Path
    zero_s: Fraction
    """The timestamp from which `start_s` counts."""
    start_s: Fraction


class CompareSounds(Task[Hearing], frozen=True):
    one: SoundFrom
    other: SoundFrom
    length_s: Fraction

    def perform(self, toolkit: Toolkit) -> Hearing:
        """The middle first, and then the ends. Any stretch that agrees settles it."""
        seconds = min(_STRETCH_S, math.floor(self.length_s))
        spare_s, verdicts = math.floor(self.length_s) - seconds, set[str]()
        for first_s in dict.fromkeys((spare_s // 2, 0, spare_s)) if seconds > 0 else ():
            hearing = compare(*(_outline(sound, first_s, seconds) for sound in (self.one, self.other)))
            if hearing.verdict == "same":
                return hearing
            verdicts.add(hearing.verdict)
        return Hearing("different" if "different" in verdicts else "unknown")


def _outline(sound: SoundFrom, first_s: int, seconds: int) -> Outline:
    from video_harness.media.reading.channels import ChannelReader
    from video_harness.media.waveforms.tracing import RATE_HZ, trace

    first = round((sound.start_s + first_s) * RATE_HZ)
    with closing(ChannelReader(sound.path, sound.zero_s, RATE_HZ)) as reader:
        return next(trace(lambda start, end: reader.window(first + start, first + end), 0, seconds))[1]
