"""Measures the sound of a select: the recorder's, where that is heard in place of the camera's."""

from dataclasses import dataclass

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.tasks import Tasks
from video_harness.core.timebase import FrameRange
from video_harness.edit.selects import Select
from video_harness.media.rhythm.spectrum import TICKS_PER_S, Spectrum
from video_harness.workers.tasks import MeasureSound


@dataclass(frozen=True)
class Listener(Confined):
    _footage: Footage
    _tasks: Tasks

    def spectrum(self, select: Select, span: FrameRange) -> Spectrum:
        """Of frames in or near the select. Its first tick is at the span's start. Raises `MediaOffline`."""
        fps, path, facts = select.facts.media_fps, select.path, select.facts
        start_s = span.source_in / fps
        for recording in select.good_sound[:1]:
            path, facts = recording.path, recording.facts
            start_s += select.start_in(recording) - select.span.source_in / fps
        first, ticks = round(start_s * TICKS_PER_S), max(1, round(span.frames / fps * TICKS_PER_S))
        decodable = self._footage.source(self._footage.named(str(path))).path
        return self._tasks.run(MeasureSound(decodable, facts, range(first, first + ticks)))
