"""Appends selects to a Resolve timeline, believing only what it reads back."""

from typing import NamedTuple

from msgspec import structs

from video_harness.core.errors import HarnessError, OutcomeUnknown
from video_harness.core.timebase import FrameRange
from video_harness.edit.marker_types import CHAPTER
from video_harness.edit.markers import Wanted, tag_for
from video_harness.edit.placement import Placement, clip_infos, find_placed, timeline_clock
from video_harness.edit.selects import Select
from video_harness.protocol.primitives import (
    ClipInfo,
    EnsureTimeline,
    Owner,
    Place,
    RemoveItems,
    TrackItem,
    TrackType,
)
from video_harness.resolve.clip_paths import first_frame_to_place
from video_harness.resolve.marking import Marking
from video_harness.resolve.project import Project, replanning

_CLIPS_PER_REQUEST = 50
_TRACK_TYPES: tuple[TrackType, ...] = ("video", "audio")


class _Tracks(NamedTuple):
    items: dict[TrackType, list[TrackItem]]
    item_count: int
    end_frame: int


class Placing:
    def __init__(
        self, project: Project, name: str, selects: list[Select], track: int = 1, bin_name: str | None = None
    ) -> None:
        located = replanning(lambda: project.pool.locate(selects, bin_name))
        self.timeline = replanning(lambda: project.ask(EnsureTimeline(project_id=project.id, name=name, tracks=track)))
        self.clock = timeline_clock(self.timeline)
        self.placements = [
            Placement(select, clip.clip_id, span, self.clock.fps / reported.fps)
            for select, clip, reported, span in located
        ]
        self.placed: dict[int, TrackItem] = {}
        """By index in `placements`."""
        self.appended = 0
        self._project, self._track = project, track
        self._first_frames = {each.clip.clip_id: first_frame_to_place(each.clip) for each in located}
        self._ids = {"project_id": project.id, "timeline_id": self.timeline.timeline_id}

    @property
    def inclusive_end(self) -> bool:
        return self._project.has_inclusive_end

    @property
    def has_doubled_sound(self) -> bool:
        """A picture that was placed before it was paired with a recorder has its own sound too."""
        sounded = {(item.clip_id, item.start) for item in self._tracks.items["audio"]}
        paired = (item for place, item in self.placed.items() if self.placements[place].select.good_sound)
        return any((item.clip_id, item.start) in sounded for item in paired)

    @property
    def others(self) -> int:
        """How many items on the track are not these. A picture and its sound count as one."""
        starts = {item.start for items in self._tracks.items.values() for item in items}
        return len(starts - {item.start for item in self.placed.values()})

    def run(self, *, as_sequence: bool = False) -> None:
        """`as_sequence` leaves the selects on the track unbroken and in order, even if some are elsewhere on it."""
        tracks = self._read()
        self.placed = find_placed(
            self.placements, tracks.items, as_sequence=as_sequence, inclusive_end=self.inclusive_end
        )
        waiting = [place for place in range(len(self.placements)) if place not in self.placed]
        lost_replies = 0
        while chunk := self._next_chunk(waiting):
            self._project.caller.job.advance("placing clips", 1 - len(waiting) / len(self.placements))
            try:
                self._append(chunk, tracks)
                certain = True
            except OutcomeUnknown:
                if (lost_replies := lost_replies + 1) > 2:
                    raise
                certain = False
            before, tracks = tracks, self._read(tracks)
            landed = self._landed(chunk, before, tracks)
            if self._undo_if_a_frame_late(landed, before, tracks):
                tracks = self._read()
            elif landed or certain:
                self._check(chunk, landed, tracks)
                waiting = waiting[len(chunk) :]
        self._tracks = tracks

    def mark_chapters(self) -> None:
        marking, start = Marking(self._project), self.timeline.start_frame
        wanted, query, identities = [], "", set()
        for place, item in sorted(self.placed.items()):
            select = self.placements[place].select
            if select.query not in ("", query):
                # Timeline markers count from the timeline's start.
                span = FrameRange(item.start - start, item.end - start)
                repeat = self._earlier_uses(self.placements[place], item)
                while (tag := tag_for(CHAPTER, select.span, select.query, repeat=repeat)).identity in identities:
                    repeat += 1
                identities.add(tag.identity)
                wanted.append(Wanted(tag, marking.types.get(CHAPTER), span, select.query, select.note))
            query = select.query
        if wanted:
            marking.upsert(Owner("timeline", self.timeline.timeline_id), wanted, self._tracks.end_frame - start)

    def _earlier_uses(self, placement: Placement, item: TrackItem) -> int:
        earlier = (each for each in self._tracks.items[placement.track_types[0]] if each.start < item.start)
        return sum(placement.is_on_timeline_as(each, self.inclusive_end) for each in earlier)

    def _next_chunk(self, waiting: list[int]) -> list[int]:
        """One item first, to learn how this Resolve takes `endFrame`. Nothing can be positioned after a still."""
        chunk = waiting[: _CLIPS_PER_REQUEST if self.appended else 1]
        stills = [end for end, place in enumerate(chunk, 1) if self.placements[place].is_still and self._track > 1]
        return chunk[: min(stills, default=len(chunk))]

    def _append(self, chunk: list[int], tracks: _Tracks) -> None:
        placements = [self.placements[place] for place in chunk]
        clips = clip_infos(placements, self._track, tracks.end_frame, self.inclusive_end)
        self._project.ask(Place(**self._ids, item_count=tracks.item_count, clips=list(map(self._shifted, clips))))

    def _shifted(self, info: ClipInfo) -> ClipInfo:
        first = self._first_frames[info.clip_id]
        return structs.replace(info, start_frame=first + info.start_frame, end_frame=first + info.end_frame)

    def _read(self, known: _Tracks | None = None) -> _Tracks:
        """Only what follows the `known` items, so that a long timeline is read once."""
        items = {track_type: list(known.items[track_type]) if known else [] for track_type in _TRACK_TYPES}
        for track_type, found in items.items():
            page = self._project.read_track(self.timeline.timeline_id, track_type, self._track, len(found))
            found += page.items
        return _Tracks(items, page.item_count, page.end_frame)

    def _landed(self, chunk: list[int], before: _Tracks, after: _Tracks) -> dict[int, TrackItem]:
        """Matches new items in order by clip alone, so that a wrong range is reported as wrong, and not as missing."""
        new = {track_type: after.items[track_type][len(before.items[track_type]) :] for track_type in _TRACK_TYPES}
        landed, reached = {}, 0
        for place in chunk:
            placement = self.placements[place]
            candidates = new[placement.track_types[0]]
            if item := next((i for i in candidates if i.clip_id == placement.clip_id and i.start >= reached), None):
                landed[place], reached = item, item.end
        return landed

    def _undo_if_a_frame_late(self, landed: dict[int, TrackItem], before: _Tracks, after: _Tracks) -> bool:
        if self.inclusive_end or not any(self.placements[p].ends_a_frame_late(item) for p, item in landed.items()):
            return False
        self._project.note_inclusive_end()
        if not self.timeline.created:
            return False
        return self._project.ask(RemoveItems(**self._ids, item_count=after.item_count, from_frame=before.end_frame))

    def _check(self, chunk: list[int], landed: dict[int, TrackItem], tracks: _Tracks) -> None:
        remedy = f"Check that track {self._track} of {self.timeline.name} is not locked, and repeat."
        if not landed and not self.appended:
            raise HarnessError(f"Resolve placed nothing. {remedy}")
        sounded = {(item.clip_id, item.start) for item in tracks.items["audio"]}
        for place in chunk:
            placement, name = self.placements[place], self.placements[place].select.path.name
            if (item := landed.get(place)) is None:
                self._project.warn(f"Resolve did not place {name} from frame {placement.span.source_in}. {remedy}")
            elif difference := placement.difference_from(item):
                self._project.warn(difference)
            elif "audio" in placement.track_types and (item.clip_id, item.start) not in sounded:
                self._project.warn(
                    f"{name} was placed without its sound. Check that audio track {self._track} is free."
                )
        self.placed |= landed
        self.appended += len(landed)
