"""The self-test's steps beyond marking and appending. Each gives lines for its report."""

import wave
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from msgspec import structs

from video_harness.core.timebase import FrameRange
from video_harness.edit.placement import timeline_clock
from video_harness.edit.position import Level, Position
from video_harness.edit.selects import Select
from video_harness.edit.timeline import lay_out, rate_label
from video_harness.protocol.primitives import Park, PoolClip, ReadClips, ReadPlayhead, SetInOut
from video_harness.resolve.cut_placing import LEVELS_SINCE, CutPlacing
from video_harness.resolve.metadata import add_to_field
from video_harness.resolve.placing import Placing
from video_harness.resolve.project import Project
from video_harness.resolve.timeline_reading import read_timeline

Finding = tuple[bool | None, str]
"""Whether it passed, or None if that cannot be asked of this Resolve."""

_IN_AND_OUT_SINCE = (19, 1)
_PARKED_FRAME, _PARK_ATTEMPTS = 7, 2
_SOUND_S, _SOUND_RATE_HZ = 4, 48_000
_CUT_FRAMES = 40
_DUCKED = (Level(0, 0), Level(4, 1), Level(14, 1), Level(20, 0.25), Level(34, 0.25), Level(_CUT_FRAMES, 0))


def write_fields(project: Project, clip: PoolClip, text: str) -> Iterator[Finding]:
    for field in ("Keywords", "People"):
        add_to_field(project, clip, field, [text])
        again = project.ask(ReadClips(project_id=project.id, clip_ids=[clip.clip_id]))
        read = [each.metadata.get(field) for each in again]
        yield read == [text], f"{field}: {read}"


def set_in_and_out(project: Project, clip: PoolClip, span: FrameRange) -> Iterator[Finding]:
    if project.version < _IN_AND_OUT_SINCE:
        yield None, "in and out points need Resolve 19.1"
        return
    marks = SetInOut(project_id=project.id, clip_id=clip.clip_id, mark_in=span.source_in, mark_out=span.source_out - 1)
    yield project.ask(marks), "in and out points"


def read_back(project: Project, placing: Placing) -> Iterator[Finding]:
    """What `used:` and the questions about the frame under the playhead go by."""
    timeline, selects = placing.timeline, [placement.select for placement in placing.placements]
    facts = selects[0].facts
    contents = read_timeline(project.ask, project.id, timeline)
    used = sorted(
        tuple(round(Fraction(at_s) * facts.media_fps) - facts.clock.start_count for at_s in (each.start_s, each.end_s))
        for _, excerpts in contents.excerpts
        for each in excerpts
    )
    # At another rate a length is rounded down on the way to the timeline.
    slack = 0 if placing.clock.fps == facts.media_fps else 1
    wanted = [end for select in selects for end in (select.span.source_in, select.span.source_out)]
    ends = [end for span in used for end in span]
    agree = len(ends) == len(wanted) and all(abs(end - own) <= slack for end, own in zip(ends, wanted, strict=True))
    yield agree, f"used frames: {used}"

    timecode = placing.clock.timecode_at(_PARKED_FRAME)
    park = Park(project_id=project.id, timeline_id=timeline.timeline_id, timecode=timecode)
    any(project.ask(park) == timecode for _ in range(_PARK_ATTEMPTS))
    playhead = project.ask(ReadPlayhead(project_id=project.id))
    under = playhead.clip and playhead.clip.clip_id
    yield (playhead.timecode, under) == (timecode, placing.placements[0].clip_id), f"playhead: {playhead.timecode}"


def write_silence(file: Path) -> None:
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, _SOUND_RATE_HZ, 0, "NONE", ""))
        sound.writeframes(bytes(2 * _SOUND_RATE_HZ * _SOUND_S))


def build_a_cut(
    project: Project, name: str, fps: Fraction, video: Select, still: Select, sound: Select
) -> Iterator[Finding]:
    """As a story is: a still over a picture, and sound that fades and ducks."""
    positions = [
        Position(0, _CUT_FRAMES, video_track=1),
        Position(0, _CUT_FRAMES, audio_track=2, levels=_DUCKED if project.version >= LEVELS_SINCE else ()),
        *[Position(10, 12, video_track=2)] * (project.version >= _IN_AND_OUT_SINCE),
    ]
    selects = [structs.replace(each, position=at) for each, at in zip((video, sound, still), positions, strict=False)]
    placing = CutPlacing(project, lay_out(name, selects, fps))
    placing.run()
    rate = rate_label(timeline_clock(placing.timeline).fps)
    yield not placing.shortfalls, " ".join([f"cut of several tracks at {rate} fps.", *placing.shortfalls])
    if project.version < LEVELS_SINCE:
        yield None, "volumes and fades need Resolve 21.1"
