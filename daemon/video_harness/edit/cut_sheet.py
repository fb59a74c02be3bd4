"""A contact sheet of a cut: the middle of each shot, with when it comes, where it is from and what is heard."""

import math
from contextlib import suppress
from dataclasses import dataclass

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.frames import Frames
from video_harness.core.errors import BadLut, BadMedia, InvalidRequest, MediaOffline
from video_harness.edit.programme import Showing, heard_in, picture_run, showings
from video_harness.edit.timeline import Timeline, rate_label
from video_harness.media.contact_sheet import TILE_PX
from video_harness.media.rendering.programme import Feed
from video_harness.media.rendering.sheet import Tile, labelled_sheet
from video_harness.protocol.movies import SHEET_TILES


@dataclass(frozen=True)
class CutSheets(Confined):
    _caller: Caller
    _frames: Frames

    def of(self, timeline: Timeline, page: int) -> bytes:
        shots = list(enumerate(showings(timeline), 1))
        if page > (pages := math.ceil(len(shots) / SHEET_TILES)):
            raise InvalidRequest(f"The sheet of {timeline.name} has no page {page}. Give `page` from 1 to {pages}.")
        length = f"{float(timeline.frames / timeline.fps):.2f} s at {rate_label(timeline.fps)} fps"
        heading = f"Page {page} of {pages}.  Shots: {len(shots)}.  {length}.  {timeline.name}"
        shown = shots[(page - 1) * SHEET_TILES :][:SHEET_TILES]
        tiles = list[Tile]()
        for shot in shown:
            self._caller.job.advance("drawing the sheet", len(tiles) / len(shown))
            tiles.append(self._tile(timeline, *shot))
        return labelled_sheet(heading, tiles)

    def _tile(self, timeline: Timeline, number: int, showing: Showing) -> Tile:
        record, fps = showing.record, timeline.fps
        when = f"{number}.  {float(record.start / fps):.2f} to {float(record.stop / fps):.2f} s"
        during = (item for item in timeline.items if item.record_in < record.stop and record.start < item.record_out)
        heard = dict.fromkeys(each.name for item in during for each in heard_in(item))
        sound = f"Sound: {', '.join(heard) or 'none'}"
        if showing.place is None:
            return Tile(None, [when, "Black", "", sound])
        item, select = timeline.items[showing.place], timeline.selects[showing.place]
        run = picture_run(timeline, showing, lambda seen: Feed(seen.path, None, seen.facts, seen.name))
        first, middle = (run.source_frame_at(frame, fps) for frame in (record.start, record[len(record) // 2]))
        jpeg, trouble = self._picture(select.media_id, middle)
        start = f"{item.facts.clock.timecode_at(first)}  " * (item.facts.kind == "video")
        return Tile(jpeg, [f"{when}  V{item.video_track}  {trouble}", start + item.name, select.query, sound])

    def _picture(self, media_id: str, frame: int) -> tuple[bytes | None, str]:
        """The frame; or else a thumbnail from near it, if there is one, and a word on why."""
        try:
            return self._frames.exact(media_id, frame, TILE_PX[0]), ""
        except (MediaOffline, BadMedia, BadLut) as failure:
            trouble = "OFFLINE" if isinstance(failure, MediaOffline) else "UNREADABLE"
        with suppress(MediaOffline, BadMedia, BadLut):
            return self._frames.thumbnail(media_id, frame), trouble
        return None, trouble
