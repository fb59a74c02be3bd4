"""Plans a cut as the items that Resolve's scripting can make: whole clip frames, and one volume each."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from video_harness.core.timebase import FrameRange, TimecodeClock, nearest_frame
from video_harness.edit.levels import Stretch, decibel_keys, quietest_stretch, stretches
from video_harness.edit.position import Level
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Item, Timeline
from video_harness.protocol.primitives import TrackItem, TrackType


class Source(NamedTuple):
    """What a select plays of a pool clip."""

    clip_id: str
    span: FrameRange
    fps: Fraction


class Piece(NamedTuple):
    name: str
    track_type: TrackType
    tracks: range
    """It is placed on the first, and any further streams of its sound follow by themselves."""
    start: int
    """Timeline frames since the timeline's start, like `end`."""
    end: int
    clip_id: str
    span: FrameRange | None
    """In the pool clip's frames. A still has none."""
    scale: Fraction = Fraction(1)
    """Timeline frames per clip frame."""
    level: Stretch | None = None

    @property
    def end_if_inclusive(self) -> int:
        """Where it ends in a Resolve that takes `endFrame` as the last frame, until we allow for that."""
        return self.start + math.floor((self.span.frames + 1) * self.scale) if self.span else self.end

    def is_placed_as(self, item: TrackItem) -> bool:
        """`item` counts from the timeline's start."""
        starts_right = self.span is None or abs(item.left_offset - self.span.source_in * self.scale) < 1
        return starts_right and (item.clip_id, item.start, item.end) == (self.clip_id, self.start, self.end)


def heard_selects(select: Select) -> list[Select]:
    """The recorders' files that are heard with it, each whole."""
    return [
        Select(query="", media_id=each.pair.other_id, path=each.path, facts=each.facts, span=each.facts.whole)
        for each in (select.good_sound if select.audio_track else ())
    ]


SourceKey = tuple[str, FrameRange]


def source_key(select: Select) -> SourceKey:
    return select.media_id, select.span


class Plan:
    """For a timeline that runs by `clock`. If that is not the cut's own rate, each edit goes to the nearest frame."""

    def __init__(
        self, cut: Timeline, sources: Mapping[SourceKey, Source], clock: TimecodeClock, *, sets_levels: bool
    ) -> None:
        self._cut, self._sources, self._clock, self._sets_levels = cut, sources, clock, sets_levels
        self.pieces: list[Piece] = []
        self.warnings: list[str] = []
        self.lost_levels: list[str] = []
        """Why a sound will not be heard as it is in the cut."""
        self._early_ends: dict[tuple[int, int], int] = {}
        """By video track and the frame at which a picture was to end."""
        for item, select in sorted(zip(cut.items, cut.selects, strict=True), key=lambda pair: pair[0].record_in):
            if item.video_track and (source := sources.get(source_key(select))):
                self._add_picture(item, item.video_track, source)
            if item.audio_track:
                self._add_sounds(item, select, item.audio_track)

    def frame_of(self, cut_frame: int) -> int:
        return nearest_frame(cut_frame / self._cut.fps, self._clock.fps)

    def _add_picture(self, item: Item, track: int, source: Source) -> None:
        """Resolve rounds the length of a clip at another rate down, so some lengths take a second piece of one frame.
        Where even that cannot reach the end, the next picture starts early, since a gap would flash black."""
        start, end = self.frame_of(item.record_in), self.frame_of(item.record_out)
        start = self._early_ends.get((track, start), start)
        whole = Piece(item.name, "video", range(track, track + 1), start, end, source.clip_id, None)
        if item.facts.kind == "still":
            self.pieces += [whole] * (start < end)
            return
        scale, span = self._clock.fps / source.fps, source.span
        first = _fitted(whole, span.source_in, scale, most_frames=span.frames)
        self.pieces += [first] * (first.end > start)
        if (short_by := end - first.end) and short_by == math.floor(scale):
            last = min(span.source_in + _frames_for(first.end - start, scale), span.source_out - 1)
            self.pieces.append(whole._replace(start=first.end, span=FrameRange(last, last + 1), scale=scale))
        elif short_by:
            self._early_ends[track, end] = first.end
            self._warn_of_early_end(first, end)

    def _add_sounds(self, item: Item, select: Select, track: int) -> None:
        if not item.sounds and (source := self._sources.get(source_key(select))):
            self._add_sound(item, track, source, source.span.source_in)
        for sound, recording, whole in zip(item.sounds, select.good_sound, heard_selects(select), strict=True):
            if source := self._sources.get(source_key(whole)):
                self._add_sound(sound, track, source, nearest_frame(select.start_in(recording), source.fps))
            track += len(sound.facts.audio)

    def _add_sound(self, item: Item, track: int, source: Source, source_in: int) -> None:
        start, end = self.frame_of(item.record_in), self.frame_of(item.record_out)
        scale, tracks = self._clock.fps / source.fps, range(track, track + len(item.facts.audio))
        for stretch in self._stretches(item, start, end - start, scale) if start < end else ():
            level = None if stretch == Stretch(stretch.start, stretch.end) else stretch
            piece = Piece(item.name, "audio", tracks, start + stretch.start, start + stretch.end, source.clip_id, None)
            piece = _fitted(piece._replace(level=level), source_in + stretch.start, scale)
            self.pieces += [piece] * (piece.end > piece.start)
            if piece.end < start + stretch.end:
                self._warn_of_early_end(piece, start + stretch.end)

    def _stretches(self, item: Item, start: int, frames: int, scale: Fraction) -> list[Stretch]:
        levels = [Level(self.frame_of(item.record_in + frame) - start, gain) for frame, gain in item.levels]
        if not self._sets_levels:
            if decibel_keys(levels, frames):
                self.lost_levels.append(
                    f"{item.name} plays as recorded, since a script can set no volume before Resolve 21.1. Set its "
                    "level by hand."
                )
            return [Stretch(0, frames)]
        if len(found := stretches(levels, frames)) == 1 or scale == 1:
            return found
        self.lost_levels.append(
            f"{item.name} stays at its ducked level throughout: it counts at another rate than the timeline, so it "
            "would skip if it were cut. Raise it by hand where nobody speaks."
        )
        return [quietest_stretch(levels, frames)]

    def _warn_of_early_end(self, piece: Piece, end: int) -> None:
        what, label = "picture" if piece.track_type == "video" else "sound", self._clock.timecode_at
        self.warnings.append(
            f"The {what} of {piece.name} ends at {label(piece.end)} in place of {label(end)}, since a script can place "
            "only whole frames of a clip. Drag its end to put that right."
        )


def _frames_for(length: int, scale: Fraction) -> int:
    """The fewest clip frames that last at least this long on the timeline."""
    return math.ceil(length / scale)


def _fitted(piece: Piece, source_in: int, scale: Fraction, most_frames: int | None = None) -> Piece:
    """As long as it can be without running past its end."""
    frames = _frames_for(piece.end - piece.start, scale)
    frames -= piece.start + math.floor(frames * scale) > piece.end
    frames = min(frames, most_frames or frames)
    end = piece.start + math.floor(frames * scale)
    return piece._replace(end=end, span=FrameRange(source_in, source_in + frames), scale=scale)
