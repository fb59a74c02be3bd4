"""What the page needs to play a story or a selects list from end to end, without rendering it."""

import math
from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct, structs

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.core.facts import MediaKind
from video_harness.edit.position import Level
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Item, Timeline
from video_harness.operations.table import Door, operation
from video_harness.protocol.movies import CutKind, CutName
from video_harness.protocol.requests import Request
from video_harness.story.timelines import NamedTimelines


class Cue(Struct, kw_only=True):
    """One file, played for a stretch of the timeline."""

    media_id: str
    name: str
    kind: MediaKind
    label: str
    """The query or line that it stands for."""
    start_s: float
    end_s: float
    source_frame: float
    """Where it starts. A recorder's file may start inside a frame."""
    speed: float
    """1, unless it is an image sequence that takes the timeline's rate."""
    picture_track: int | None
    """A higher one covers a lower."""
    sound_track: int | None
    levels: list[tuple[float, float]]
    """Timeline seconds and a gain from 0 to 1, joined by straight lines and level beyond their ends."""
    problem: str | None
    """Why it cannot be played."""


class PlayPlan(Struct, kw_only=True):
    name: str
    media_fps: Fraction
    frames: int
    length_s: float
    timecode_start_count: int
    timecode_labels_per_second: int
    drop_frame: bool
    cues: list[Cue]
    """In order of their starts."""
    lowered_db: float
    """A browser can only turn sound down, so a mix that turns some up is played this much lower as a whole."""
    warnings: list[str]


class GetPlayPlan(Request[PlayPlan], frozen=True):
    """Tell a player which clips to play when, and how loud, for a story or a selects list."""

    OPERATION = "play_plan"
    name: CutName
    kind: CutKind = None


@operation(Door.HTTP, slow=True, read_only=True)
def play_plan(request: GetPlayPlan, caller: Caller, footage: Footage, timelines: NamedTimelines) -> PlayPlan:
    timeline = timelines.of(request.name, kind=request.kind)
    loudest = max([1, *(level.gain for item in timeline.items for level in item.levels)])
    return PlayPlan(
        name=timeline.name,
        media_fps=timeline.fps,
        frames=timeline.frames,
        length_s=float(timeline.frames / timeline.fps),
        timecode_start_count=timeline.clock.start_count,
        timecode_labels_per_second=timeline.clock.labels_per_second,
        drop_frame=timeline.clock.drop_frame,
        cues=sorted(_cues(timeline, footage, loudest), key=lambda cue: cue.start_s),
        lowered_db=round(20 * math.log10(loudest), 1),
        warnings=list(dict.fromkeys([*caller.warnings, *timeline.warnings])),
    )


def _cues(timeline: Timeline, footage: Footage, loudest: float) -> Iterator[Cue]:
    def cue_of(item: Item, select: Select, name: str, source_frame: Fraction | int) -> Cue:
        media = footage.named(name)
        drive, levels = media.whereabouts.absent_drive, item.levels or [Level(0, 1)]
        return Cue(
            media_id=media.media_id,
            name=item.name,
            kind=item.facts.kind,
            label=select.query,
            start_s=float(item.record_in / timeline.fps),
            end_s=float(item.record_out / timeline.fps),
            source_frame=float(source_frame),
            speed=float(item.facts.media_fps / footage.facts(media).media_fps),
            picture_track=None,
            sound_track=None,
            levels=[(float((item.record_in + frame) / timeline.fps), gain / loudest) for frame, gain in levels],
            problem=drive and f"Connect {drive}, which is offline.",
        )

    for item, select in zip(timeline.items, timeline.selects, strict=True):
        own = cue_of(item, select, select.media_id, select.span.source_in)
        own.picture_track = None if item.facts.kind == "sound" else item.video_track
        # A browser plays all of a file's tracks at once, so a file has one cue, on the first of them.
        for track, (heard, stream) in enumerate(item.streams, item.audio_track or 0):
            if heard is item:
                own.sound_track = item.audio_track
            elif stream == 0:
                recorded = cue_of(heard, select, str(heard.path), heard.source.source_in + heard.subframe)
                yield structs.replace(recorded, sound_track=track, levels=own.levels)
        if own.picture_track or own.sound_track:
            yield own
