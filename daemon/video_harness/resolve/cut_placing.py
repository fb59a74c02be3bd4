"""Builds a cut of several tracks on a Resolve timeline of its own, believing only what it reads back.

The markers go on last, and carry the cut's fingerprint. A timeline that has them is the editor's from then on, and is
never written to again. One that holds nothing but some of the cut was interrupted, and is finished.
"""

import re
from collections import Counter
from functools import partial
from itertools import count, groupby

from msgspec import structs

from video_harness.core.errors import HarnessError
from video_harness.core.timebase import FrameRange
from video_harness.edit.levels import decibels
from video_harness.edit.marker_types import CHAPTER
from video_harness.edit.markers import Wanted, tag_for, tag_of
from video_harness.edit.pieces import Piece, Plan, Source, heard_selects, source_key
from video_harness.edit.placement import timeline_clock
from video_harness.edit.timeline import Timeline, rate_label
from video_harness.protocol.primitives import (
    ClipInfo,
    EnsureTimeline,
    ItemLevel,
    ListTimelines,
    Owner,
    Place,
    PlaceStill,
    ReadMarkers,
    RemoveItems,
    SetLevels,
    TimelineFacts,
)
from video_harness.resolve.clip_paths import first_frame_to_place
from video_harness.resolve.cut_tracks import CutTracks
from video_harness.resolve.marking import Marking
from video_harness.resolve.project import Project, replanning

_ITEMS_PER_REQUEST = 50
LEVELS_SINCE = (21, 1)


class CutPlacing:
    def __init__(self, project: Project, cut: Timeline) -> None:
        self._project, self._cut, self._fingerprint = project, cut, cut.fingerprint
        wanted = [*cut.selects, *(sound for select in cut.selects for sound in heard_selects(select))]
        located = replanning(partial(project.pool.locate, wanted))
        self._sources = {source_key(s): Source(clip.clip_id, span, reported.fps) for s, clip, reported, span in located}
        self._first_frames = {each.clip.clip_id: first_frame_to_place(each.clip) for each in located}
        self.selects = [select for select in cut.selects if source_key(select) in self._sources]
        """Those whose media Resolve has."""
        self.timeline, self._is_finished = replanning(self._open)
        self._ids = {"project_id": project.id, "timeline_id": self.timeline.timeline_id}
        self._plan = self._plan_for(self.timeline)
        self._tracks = self._read()
        self.appended = 0
        self.shortfalls: list[str] = []
        """What this Resolve would not take from a script, though a file can bring it in."""

    def run(self) -> None:
        if self._is_finished:
            if not all(map(self._tracks.holds, self._plan.pieces)):
                self._project.warn(
                    f"{self.timeline.name} was built from this very cut. It differs now, and is left as it is. For a "
                    "fresh copy, rename it and repeat."
                )
            return
        was_empty = not self._tracks.item_count
        self._learn_how_ends_count()
        self._place_all()
        self._check()
        self._set_levels()
        self._mark()
        self.appended = len(self.selects) if was_empty else min(self.appended, len(self.selects))

    def _open(self) -> tuple[TimelineFacts, bool]:
        """Also says whether the cut is on it already."""
        project, cut = self._project, self._cut
        timelines = project.ask(ListTimelines(project_id=project.id))
        versions = [each for each in timelines if re.fullmatch(rf"{re.escape(cut.name)}( \d+)?", each.name)]
        built_from = {each.name: self._fingerprints_on(each) for each in versions}
        name = next((name for name, found in built_from.items() if self._fingerprint in found), None)
        if is_finished := name is not None:
            request = EnsureTimeline(project_id=project.id, name=name)
        else:
            unfinished = (each.name for each in versions if not built_from[each.name] and self._is_begun_on(each))
            free = (each for each in (f"{cut.name} {number}" for number in count(2)) if each not in built_from)
            request = EnsureTimeline(
                project_id=project.id,
                name=next(unfinished, None) or (next(free) if cut.name in built_from else cut.name),
                tracks=len(cut.video_tracks),
                audio_tracks=len(cut.audio_tracks),
                fps=rate_label(cut.fps) + " DF" * cut.clock.drop_frame,
            )
            if request.name != cut.name:
                project.warn(f"Any other timeline named {cut.name} is left as it is. This cut is {request.name}.")
        return project.ask(request), is_finished

    def _fingerprints_on(self, timeline: TimelineFacts) -> set[str]:
        request = ReadMarkers(project_id=self._project.id, owner=Owner("timeline", timeline.timeline_id))
        return {tag.cut for tag in map(tag_of, self._project.ask(request)) if tag and tag.cut}

    def _is_begun_on(self, timeline: TimelineFacts) -> bool:
        pieces = self._plan_for(timeline).pieces
        return CutTracks(self._project, timeline, pieces).holds_only(pieces)

    def _plan_for(self, timeline: TimelineFacts) -> Plan:
        sets_levels = self._project.version >= LEVELS_SINCE
        return Plan(self._cut, self._sources, timeline_clock(timeline), sets_levels=sets_levels)

    def _read(self) -> CutTracks:
        return CutTracks(self._project, self.timeline, self._plan.pieces)

    def _learn_how_ends_count(self) -> None:
        """From one piece, which is taken off again if it shows that this Resolve takes `endFrame` as the last frame."""
        first = next((piece for piece in self._plan.pieces if piece.end_if_inclusive != piece.end), None)
        if first is None or self._project.has_inclusive_end or self._tracks.item_count:
            return
        self._place([first])
        if (item := self._tracks.item_at(first)) and item.end == first.end_if_inclusive:
            self._project.note_inclusive_end()
            # Only our own items are counted, so the guard fails if the editor has added one meanwhile.
            own = sum(bool(self._tracks.item_at(piece, track)) for piece in self._plan.pieces for track in piece.tracks)
            self._project.ask(RemoveItems(**self._ids, item_count=own, from_frame=0))
            self._tracks = self._read()

    def _place_all(self) -> None:
        """Stills come last: one that Resolve gives its default length must not take the place of footage."""
        pieces = self._plan.pieces
        clips = sorted((each for each in pieces if each.span), key=lambda each: (_lane(each), each.start))
        tracks = [list(track) for _, track in groupby(clips, _lane)]
        chunks = [
            track[n : n + _ITEMS_PER_REQUEST] for track in tracks for n in range(0, len(track), _ITEMS_PER_REQUEST)
        ]
        chunks += ([still] for still in pieces if not still.span)
        for done, chunk in enumerate(chunks):
            self._project.caller.job.advance("placing clips", done / len(chunks))
            self._place(chunk)

    def _place(self, pieces: list[Piece]) -> None:
        """They share a track."""
        if not (wanted := list(filter(self._tracks.has_room_for, pieces))):
            return

        def attempt() -> None:
            try:
                if missing := list(filter(self._tracks.has_room_for, wanted)):
                    self._project.ask(self._request_for(missing))
            finally:
                self._tracks = self._read()

        before = self._tracks.item_count
        replanning(attempt)
        self.appended += len(wanted)
        if self._tracks.item_count == before and wanted[0].span:
            raise HarnessError(
                f"Resolve placed nothing on {wanted[0].track_type} track {wanted[0].tracks[0]} of "
                f"{self.timeline.name}. Check that no track is locked and no dialog is open, and repeat."
            )

    def _request_for(self, pieces: list[Piece]) -> Place | PlaceStill:
        first, item_count = pieces[0], self._tracks.item_count
        if first.span is None:
            return PlaceStill(
                **self._ids,
                item_count=item_count,
                clip_id=first.clip_id,
                frames=first.end - first.start,
                record_frame=self.timeline.start_frame + first.start,
                track_index=first.tracks[0],
            )
        return Place(**self._ids, item_count=item_count, clips=[self._info(p, p.span) for p in pieces if p.span])

    def _info(self, piece: Piece, span: FrameRange) -> ClipInfo:
        first = self._first_frames[piece.clip_id]
        info = ClipInfo(
            clip_id=piece.clip_id,
            start_frame=first + span.source_in,
            end_frame=first + span.source_out - self._project.has_inclusive_end,
            record_frame=self.timeline.start_frame + piece.start,
        )
        if self._brings_its_sound(piece):
            return info
        return structs.replace(info, track_index=piece.tracks[0], media_type=1 if piece.track_type == "video" else 2)

    def _brings_its_sound(self, piece: Piece) -> bool:
        """With no track named, a clip goes on the first of each kind, and only so are its picture and sound linked."""
        return _lane(piece) == (False, 1) and any(
            _lane(sound) == (True, 1)
            and (sound.start, sound.clip_id, sound.span) == (piece.start, piece.clip_id, piece.span)
            and self._tracks.has_room_for(sound)
            for sound in self._plan.pieces
        )

    def _check(self) -> None:
        clock = timeline_clock(self.timeline)
        if clock.fps != self._cut.fps:
            self.shortfalls.append(
                f"{self.timeline.name} runs at {rate_label(clock.fps)} fps and the cut at {rate_label(self._cut.fps)}, "
                "so each edit went to the nearest frame."
            )
        for warning in self._plan.warnings:
            self._project.warn(warning)
        for piece in (each for each in self._plan.pieces if not self._tracks.holds(each)):
            place = f"{piece.track_type} track {piece.tracks[0]} at {clock.timecode_at(piece.start)}"
            if (item := self._tracks.item_at(piece)) is None:
                self.shortfalls.append(f"Resolve did not place {piece.name} on {place}.")
            elif item.end != piece.end:
                lengths = f"{item.end - item.start} frames, and should last {piece.end - piece.start}"
                self.shortfalls.append(f"{piece.name} on {place} lasts {lengths}.")
            else:
                self.shortfalls.append(f"{piece.name} on {place} starts on another frame of its clip than it should.")

    def _set_levels(self) -> None:
        pieces, refused = self._plan.pieces, list[str]()
        wanted = [(each, track) for each in pieces for track in each.tracks if each.level]
        wanted = [(piece, track) for piece, track in wanted if self._tracks.item_at(piece, track)]

        def attempt(chunk: list[tuple[Piece, int]]) -> list[bool]:
            self._tracks = self._read()
            levels = [self._level_of(piece, track) for piece, track in chunk]
            return self._project.ask(SetLevels(**self._ids, item_count=self._tracks.item_count, levels=levels))

        for first in range(0, len(wanted), _ITEMS_PER_REQUEST):
            answers = replanning(partial(attempt, chunk := wanted[first : first + _ITEMS_PER_REQUEST]))
            refused += (piece.name for (piece, _), was_set in zip(chunk, answers, strict=True) if not was_set)
        self.shortfalls += self._plan.lost_levels
        if names := ", ".join(dict.fromkeys(refused)):
            self.shortfalls.append(
                f"Resolve did not take every volume, fade and crossfade of {names}. Set them by hand."
            )

    def _level_of(self, piece: Piece, track: int) -> ItemLevel:
        assert piece.level
        return ItemLevel(
            track=track,
            start=self.timeline.start_frame + piece.start,
            volume_db=decibels(piece.level.gain),
            fade_in=piece.level.fade_in,
            fade_out=piece.level.fade_out,
            crossfade=0 if self._tracks.has_crossfade_into(piece, track) else piece.level.crossfade,
        )

    def _mark(self) -> None:
        marking, frame_of, uses = Marking(self._project), self._plan.frame_of, Counter[object]()
        pairs = list(zip(self._cut.items, self._cut.selects, strict=True))
        wanted = []
        for item, select in [pair for pair in pairs if pair[0].marker] or pairs[:1]:
            identity = tag_for(CHAPTER, select.span, select.query).identity
            tag = structs.replace(
                tag_for(CHAPTER, select.span, select.query, repeat=uses[identity]), cut=self._fingerprint
            )
            uses[identity] += 1
            span = FrameRange(frame_of(item.record_in), frame_of(item.record_out))
            wanted.append(Wanted(tag, marking.types.get(CHAPTER), span, select.query or self._cut.name, select.note))
        marking.upsert(Owner("timeline", self.timeline.timeline_id), wanted, self._tracks.frames)


def _lane(piece: Piece) -> tuple[bool, int]:
    """Picture sorts first."""
    return piece.track_type == "audio", piece.tracks[0]
