"""All of a Resolve timeline's tracks as they were read back, to compare with the pieces of a cut."""

from collections.abc import Iterable

from msgspec import structs

from video_harness.edit.pieces import Piece
from video_harness.protocol.primitives import TimelineFacts, TrackItem, TrackType
from video_harness.resolve.project import Project


class CutTracks:
    """Those that the pieces need. Frames count from the timeline's start."""

    def __init__(self, project: Project, timeline: TimelineFacts, pieces: Iterable[Piece]) -> None:
        self._project, self._timeline = project, timeline
        self._items: dict[tuple[TrackType, int], list[TrackItem]] = {}
        self.item_count = self.frames = 0
        for track in dict.fromkeys((piece.track_type, number) for piece in pieces for number in piece.tracks):
            self._items[track] = self._read(*track)
        self._clips = {
            (*track, item.start): item for track, items in self._items.items() for item in items if item.clip_id
        }

    def item_at(self, piece: Piece, track: int | None = None) -> TrackItem | None:
        """One of the piece's clip that starts where it does, whatever its length."""
        item = self._clips.get((piece.track_type, track or piece.tracks[0], piece.start))
        return item if item and item.clip_id == piece.clip_id else None

    def holds(self, piece: Piece, track: int | None = None) -> bool:
        return (item := self.item_at(piece, track)) is not None and piece.is_placed_as(item)

    def has_room_for(self, piece: Piece) -> bool:
        items = self._items[piece.track_type, piece.tracks[0]]
        return not any(item.clip_id and item.start < piece.end and piece.start < item.end for item in items)

    def has_crossfade_into(self, piece: Piece, track: int) -> bool:
        return any(not item.clip_id and item.start <= piece.start < item.end for item in self._items["audio", track])

    def holds_only(self, pieces: Iterable[Piece]) -> bool:
        """Whether every item on the timeline is one of these, or a crossfade into one."""
        there = [(piece, track) for piece in pieces for track in piece.tracks if self.holds(piece, track)]
        crossfades = (self.has_crossfade_into(p, track) for p, track in there if p.level and p.level.crossfade)
        return self.item_count == len(there) + sum(crossfades)

    def _read(self, track_type: TrackType, track: int) -> list[TrackItem]:
        origin = self._timeline.start_frame
        page = self._project.read_track(self._timeline.timeline_id, track_type, track)
        self.item_count, self.frames = page.item_count, page.end_frame - origin
        return [structs.replace(each, start=each.start - origin, end=each.end - origin) for each in page.items]
