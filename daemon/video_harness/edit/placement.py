"""Plans appends to a Resolve timeline, and checks what is read back against the plan."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from video_harness.core.serial import from_plain
from video_harness.core.timebase import FrameRange, TimecodeClock, parse_rate
from video_harness.edit.repeats import find_each, find_sequence
from video_harness.edit.selects import Select
from video_harness.protocol.primitives import ClipInfo, TimelineFacts, TrackItem, TrackType

_MEDIA_TYPES: dict[TrackType, int] = {"video": 1, "audio": 2}
# Old builds cut the decimals off an NTSC timeline's rate.
_TRUNCATED_RATES = {"23": "23.976", "29": "29.97", "47": "47.952", "59": "59.94", "95": "95.904", "119": "119.88"}


def timeline_clock(timeline: TimelineFacts) -> TimecodeClock:
    """Its frame 0 is the timeline's first."""
    rate = timeline.fps.removesuffix("DF").strip().removesuffix(".0")
    return TimecodeClock.starting_at(timeline.start_timecode, parse_rate(_TRUNCATED_RATES.get(rate, rate)))


class Placement(NamedTuple):
    select: Select
    clip_id: str
    span: FrameRange
    """As Resolve counts the pool clip's frames."""
    scale: Fraction
    """Timeline frames per clip frame."""

    @property
    def track_types(self) -> tuple[TrackType, ...]:
        """The item is looked for on the first of these when the timeline is read back."""
        if self.select.facts.kind == "sound":
            return ("audio",)
        return ("video", "audio") if self.select.facts.audio and not self.select.good_sound else ("video",)

    @property
    def is_still(self) -> bool:
        """Resolve gives a still its default length, whatever the range."""
        return self.select.facts.kind == "still"

    def length(self, extra_frames: int = 0) -> int:
        """In timeline frames, rounded down as Resolve does."""
        return max(1, math.floor((self.span.frames + extra_frames) * self.scale))

    def starts_as(self, item: TrackItem) -> bool:
        return self.is_still or abs(item.left_offset - self.span.source_in * self.scale) < 1

    def is_on_timeline_as(self, item: TrackItem, inclusive_end: bool) -> bool:
        """An item one frame too long is a different trim, unless rounding or `ends_a_frame_late` explains it."""
        if item.clip_id != self.clip_id or not self.starts_as(item):
            return False
        spare_frames = int(inclusive_end or self.scale != 1)
        return self.is_still or self.length() <= item.end - item.start <= self.length(spare_frames)

    def ends_a_frame_late(self, item: TrackItem) -> bool:
        """The sign of a Resolve whose `endFrame` is inclusive."""
        return not self.is_still and self.length() < item.end - item.start == self.length(1)

    def difference_from(self, item: TrackItem) -> str | None:
        if self.is_still or (self.starts_as(item) and item.end - item.start == self.length()):
            return None
        return (
            f"{self.select.path.name} was to start {math.floor(self.span.source_in * self.scale)} timeline frames in "
            f"and last {self.length()}, but starts {item.left_offset} in and lasts {item.end - item.start}."
        )


def find_placed(
    placements: Sequence[Placement], items: dict[TrackType, list[TrackItem]], *, as_sequence: bool, inclusive_end: bool
) -> dict[int, TrackItem]:
    """The timeline item that already matches each placement, by the placement's index."""
    recognised_by = {placement.track_types[0] for placement in placements}
    linked = {(item.clip_id, item.start) for item in items["video"]}
    own = {"video": items["video"], "audio": [i for i in items["audio"] if (i.clip_id, i.start) not in linked]}
    track = sorted((item for track_type in recognised_by for item in own[track_type]), key=lambda item: item.start)
    find = find_sequence if as_sequence else find_each
    return find(placements, track, lambda placement, item: placement.is_on_timeline_as(item, inclusive_end))


def clip_infos(placements: Sequence[Placement], track: int, end_frame: int, inclusive_end: bool) -> list[ClipInfo]:
    """On track 1 Resolve finds the end and links the sound itself. Other tracks need explicit positions, and so does a
    picture that goes without its own sound."""
    infos = []
    for placement in placements:
        span = placement.span
        source = {"clip_id": placement.clip_id, "start_frame": span.source_in}
        source["end_frame"] = span.source_out - inclusive_end
        destinations = [
            {"record_frame": end_frame, "track_index": track, "media_type": _MEDIA_TYPES[track_type]}
            for track_type in placement.track_types
        ]
        is_whole = track == 1 and not placement.select.good_sound
        infos += [from_plain(source | where, ClipInfo) for where in ([{}] if is_whole else destinations)]
        end_frame += placement.length()
    return infos
