"""Lays the recorders' sound under pictures that have been placed on a Resolve timeline without their own."""

import math
from collections import defaultdict
from functools import partial
from typing import Final, NamedTuple

from video_harness.core.timebase import nearest_frame
from video_harness.edit.selects import Select
from video_harness.protocol.primitives import ClipInfo, EnsureTimeline, Place, TrackPage
from video_harness.resolve.clip_paths import first_frame_to_place
from video_harness.resolve.placing import Placing
from video_harness.resolve.project import Project, replanning

_CLIPS_PER_REQUEST = 50
_AUDIO_ONLY: Final = 2


class _Wanted(NamedTuple):
    name: str
    info: ClipInfo


class SoundPlacing:
    def __init__(self, project: Project, placing: Placing) -> None:
        self._project, self._placing = project, placing
        self._ids = {"project_id": project.id, "timeline_id": placing.timeline.timeline_id}

    def run(self) -> None:
        project, name = self._project, self._placing.timeline.name
        if not (by_track := self._plan()):
            return
        replanning(partial(project.ask, EnsureTimeline(project_id=project.id, name=name, tracks=max(by_track))))
        for track, wanted in by_track.items():
            for first in range(0, len(wanted), _CLIPS_PER_REQUEST):
                replanning(partial(self._place, track, wanted[first : first + _CLIPS_PER_REQUEST]))
            for each in self._missing(track, wanted)[0]:
                project.warn(f"Resolve did not place {each.name}. Check that audio track {track} is free, and repeat.")
        if self._placing.has_doubled_sound:
            project.warn(
                f"The recorder's sound starts on audio track {min(by_track)}. Mute the camera's, above it, where a "
                "picture was on the timeline already."
            )

    def _plan(self) -> dict[int, list[_Wanted]]:
        """On the tracks after the cameras' own, which other pictures may use."""
        placed = [(self._placing.placements[place].select, item) for place, item in self._placing.placed.items()]
        first_track = max((select.track + len(select.facts.audio) for select, _ in placed), default=0)
        sounds = {
            sound.path: Select(
                query="", media_id=sound.pair.other_id, path=sound.path, facts=sound.facts, span=sound.facts.whole
            )
            for select, _ in placed
            for sound in select.good_sound
        }
        located = replanning(partial(self._project.pool.locate, [*sounds.values()])) if sounds else []
        in_pool, by_track = {each.select.path: each for each in located}, defaultdict(list)
        for select, item in placed:
            for track, sound in enumerate(select.good_sound, first_track):
                if pooled := in_pool.get(sound.path):
                    fps = pooled.reported.fps
                    start = first_frame_to_place(pooled.clip) + nearest_frame(select.start_in(sound), fps)
                    frames = math.ceil((item.end - item.start) * fps / self._placing.clock.fps)
                    info = ClipInfo(
                        clip_id=pooled.clip.clip_id,
                        start_frame=start,
                        end_frame=start + frames - self._placing.inclusive_end,
                        record_frame=item.start,
                        track_index=track,
                        media_type=_AUDIO_ONLY,
                    )
                    by_track[track].append(_Wanted(sound.path.name, info))
        return by_track

    def _place(self, track: int, wanted: list[_Wanted]) -> None:
        missing, page = self._missing(track, wanted)
        if missing:
            self._project.ask(Place(**self._ids, item_count=page.item_count, clips=[each.info for each in missing]))

    def _missing(self, track: int, wanted: list[_Wanted]) -> tuple[list[_Wanted], TrackPage]:
        page = self._project.read_track(self._placing.timeline.timeline_id, "audio", track)
        there = {(item.clip_id, item.start) for item in page.items}
        return [each for each in wanted if (each.info.clip_id, each.info.record_frame) not in there], page
