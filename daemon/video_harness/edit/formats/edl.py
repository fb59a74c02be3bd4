"""CMX 3600 edit decision lists, with the long reel names that Resolve writes."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, count
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from video_harness.core.errors import LimitExceeded
from video_harness.core.listing import some_of
from video_harness.core.marks import ClipMarks, EditorMark
from video_harness.core.timebase import DAY_S, FrameRange, TimecodeClock, nearest_frame
from video_harness.edit.flattening import first_sound, seen
from video_harness.edit.formats.table import Format
from video_harness.edit.levels import decibel_keys
from video_harness.edit.timeline import Item, Timeline, legible, rate_label
from video_harness.media.files.sequence import clip_stem

MAX_EVENTS = 999
MAX_FPS = 60
MAX_REEL_CHARS = 32
_GENERATOR_REELS = frozenset({"AX", "BL", "BLK", "BLACK", "BARS"})
_MOST_NAMED = 3
_REMEDY = "Use .otio or .fcpxml instead."


class _Event(NamedTuple):
    item: Item
    """With this event's own ranges."""
    clock: TimecodeClock
    """The one that `item.source` counts in."""


def to_edl(timeline: Timeline) -> str:
    items = _listed(timeline)
    events = [event for item in items for event in _events(item, timeline)]
    _check_limits(timeline, len(events))
    reels = _reel_names(items)
    mode = _counting_mode(timeline.clock)
    lines = [f"TITLE: {_one_line(timeline.name)}", mode, ""]
    for number, event in enumerate(events, 1):
        # After the header, an FCM line says how the sources that follow it count.
        if _counting_mode(event.clock) != mode:
            mode = _counting_mode(event.clock)
            lines.append(mode)
        lines += [*_lines(number, event, reels[event.item.path], timeline), ""]
    return "\n".join(lines)


def edl_warnings(timeline: Timeline) -> Iterator[str]:
    """What an importer could get wrong, because an EDL cannot say it."""
    if timeline.is_layered:
        yield from _losses(timeline)
    elif any(select.track > 1 for select in timeline.selects):
        yield f"An EDL has one video track, so it puts every clip on the first. {_REMEDY}"
    if any(len(item.sounds) > 1 for item in timeline.items):
        yield f"An EDL takes only the first of several sound files that were recorded with a picture. {_REMEDY}"
    clips = {item.path: item for item in timeline.items}.values()
    seconds = {clip.path: _timecode_seconds(_on_own_clock(clip, timeline)) for clip in clips}
    for first, second in combinations(clips, 2):
        if _share_timecode(seconds[first.path], seconds[second.path]):
            yield (
                f"{first.path} and {second.path} have overlapping timecode, and Resolve matches an EDL by timecode "
                f"and reel, so it may link the wrong clip. {_REMEDY}"
            )
            break
    if retimed := [each.name for each in clips if each.facts.kind == "video" and each.facts.media_fps != timeline.fps]:
        yield (
            f"An EDL gives speed lines, which not every program reads, to what is not at its "
            f"{rate_label(timeline.fps)} fps: {some_of(retimed, _MOST_NAMED)}. {_REMEDY}"
        )
    for path in dict.fromkeys(item.path for item in timeline.items if len(_events(item, timeline)) > 1):
        yield (
            f"{path} runs past midnight, where an EDL's timecode starts again, so it is two events there. "
            f"Check that both link. {_REMEDY}"
        )


def _listed(timeline: Timeline) -> list[Item]:
    if not timeline.is_layered:
        return [each for item in timeline.items for each in (item, *item.sounds[:1])]
    return sorted([*seen(timeline), *first_sound(timeline)], key=lambda item: item.record_in)


def _losses(timeline: Timeline) -> Iterator[str]:
    if len(timeline.video_tracks) > 1:
        yield f"An EDL has one video track, so it holds only the picture that is on top. {_REMEDY}"
    heard = [item for item in timeline.items if item.audio_track]
    first_track = min((item.audio_track for item in heard if item.audio_track), default=None)
    if left_out := dict.fromkeys(item.name for item in heard if item.audio_track != first_track):
        yield f"An EDL has one sound track, so it leaves out the sound of {', '.join(left_out)}. {_REMEDY}"
    if mixed := dict.fromkeys(i.name for i in first_sound(timeline) if decibel_keys(i.levels, i.record_frames)):
        yield f"An EDL has no levels, so {', '.join(mixed)} will play as recorded. {_REMEDY}"


def _check_limits(timeline: Timeline, events: int) -> None:
    if events > MAX_EVENTS:
        raise LimitExceeded(f"An EDL holds {MAX_EVENTS} events, and this timeline has {events}. {_REMEDY}")
    rates = {str(item.path): item.facts.media_fps for item in timeline.items} | {"the timeline": timeline.fps}
    for owner, fps in rates.items():
        if round(fps) > MAX_FPS:
            raise LimitExceeded(
                f"EDL timecode stops at {MAX_FPS} fps, and {owner} runs at {rate_label(fps)}. {_REMEDY}"
            )
    if timeline.frames >= timeline.clock.frame_at("24:00:00:00"):
        raise LimitExceeded(f"EDL timecode stops at 24:00:00:00, and this timeline runs past it. {_REMEDY}")


def _on_own_clock(item: Item, timeline: Timeline) -> _Event:
    """Sound has no frames, so it is counted in the timeline's, as Resolve counts it in the project's."""
    facts, fps = item.facts, timeline.fps
    if facts.kind != "sound":
        return _Event(item, facts.clock)
    counter = facts.label_clock if facts.timecode_fps == fps else timeline.clock
    clock = TimecodeClock(fps, counter.drop_frame, nearest_frame(facts.time_of_day_s or Fraction(0), fps))
    start = item.source.source_in + item.subframe
    source_in, frames = (nearest_frame(n / facts.media_fps, fps) for n in (start, facts.frames))
    source = FrameRange(source_in, source_in + item.record_frames)
    marks = ClipMarks((EditorMark(**structs.asdict(item.opinion)),))  # Their ranges were in the sound's own frames.
    return _Event(structs.replace(item, source=source, available=FrameRange(0, frames), marks=marks), clock)


def _events(item: Item, timeline: Timeline) -> list[_Event]:
    """One, or two if it runs past midnight: readers refuse an event that ends before it starts."""
    item, clock = whole = _on_own_clock(item, timeline)
    midnight = item.source.source_in + -(clock.start_count + item.source.source_in) % clock.frames_per_day
    if not item.source.source_in < midnight < item.source.source_out:
        return [whole]
    record_frames = min(item.record_frames, nearest_frame((midnight - item.source.source_in) / clock.fps, timeline.fps))
    before = structs.replace(item, source=FrameRange(item.source.source_in, midnight), record_frames=record_frames)
    after = structs.replace(
        item,
        source=FrameRange(midnight, item.source.source_out),
        record_in=before.record_out,
        record_frames=item.record_frames - record_frames,
        marker=None if record_frames else item.marker,
    )
    return [_Event(part, clock) for part in (before, after) if part.record_frames]


def _lines(number: int, event: _Event, reel: str, timeline: Timeline) -> Iterator[str]:
    item, clock = event
    source_in, source_out = map(clock.timecode_at, (item.source.source_in, item.source.source_out))
    if source_out < source_in:
        source_out = f"24{source_out[2:]}"
    record_in, record_out = map(timeline.clock.timecode_at, (item.record_in, item.record_out))
    yield f"{number:03}  {reel:8} {_channels(item):5} C        {source_in} {source_out} {record_in} {record_out}"
    # A speed is the source frames that pass in one second of the timeline's timecode.
    speed = 0 if item.facts.kind == "still" else clock.fps / timeline.fps
    if speed != 1:
        yield f"M2   {reel:8}       {float(speed * timeline.clock.labels_per_second):05.1f}                {source_in}"
    yield f"* FROM CLIP NAME: {_one_line(item.name)}"
    yield f"* SOURCE FILE: {_one_line(legible(str(item.path)))}"
    if item.people:
        yield f"* PEOPLE: {_one_line(', '.join(item.people))}"
    if (own := item.opinion).rating is not None:
        yield f"* RATING: {own.rating}"
    if own.tags:
        yield f"* TAGS: {_one_line(', '.join(own.tags))}"
    if own.note:
        yield f"* NOTE: {_one_line(own.note)}"
    if item.marker:
        yield f"* LOC: {record_in} MAGENTA {_one_line(item.marker.name)}"
    if item.marker and item.marker.note:
        yield f"* COMMENT: {_one_line(item.marker.note)}"


def _channels(item: Item) -> str:
    """The format's codes for picture with none, one or two channels of sound."""
    channels = min(2, sum(track.channels for track in item.facts.audio))
    if not item.video_track:
        return "AA" if channels == 2 else "A"
    return ("V", "B", "AA/V")[0 if item.sounds or not item.audio_track else channels]


def _reel_names(items: list[Item]) -> dict[Path, str]:
    """Each file's name as one ASCII word, numbered where two files would share it."""
    reels: dict[Path, str] = {}
    taken = set(_GENERATOR_REELS)
    for path in dict.fromkeys(item.path for item in items):
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", clip_stem(path)).strip("_") or "CLIP"
        suffixes = chain([""], (f"_{number}" for number in count(2)))
        names = (stem[: MAX_REEL_CHARS - len(suffix)] + suffix for suffix in suffixes)
        reels[path] = next(name for name in names if name.upper() not in taken)
        taken.add(reels[path].upper())
    return reels


def _timecode_seconds(event: _Event) -> FrameRange:
    """The seconds of the day that a clip's timecode touches: frames at 1 fps, so that any two rates compare."""
    item, clock = event
    last_count = clock.start_count + item.available.frames - 1
    return FrameRange(clock.start_count // clock.labels_per_second, last_count // clock.labels_per_second + 1)


def _share_timecode(first: FrameRange, second: FrameRange) -> bool:
    """Either may run past midnight."""
    shifts_s = (-DAY_S, 0, DAY_S)
    return any(first.overlaps(FrameRange(second.source_in + shift, second.source_out + shift)) for shift in shifts_s)


def _counting_mode(clock: TimecodeClock) -> str:
    return "FCM: DROP FRAME" if clock.drop_frame else "FCM: NON-DROP FRAME"


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


EDL = Format(suffix=".edl", label="EDL", write=to_edl, warnings=edl_warnings, menu_order=3)
