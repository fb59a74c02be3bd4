"""Lays selects out on tracks. All of a timeline's arithmetic is here, so that the file formats only spell it out."""

import hashlib
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from msgspec import Struct, structs

from video_harness.core.errors import InvalidRequest
from video_harness.core.facts import MediaFacts
from video_harness.core.marks import ClipMarks, EditorMark, Opinion
from video_harness.core.serial import to_json
from video_harness.core.timebase import STANDARD_RATES, FrameRange, TimecodeClock, nearest_frame, nearest_standard_rate
from video_harness.edit.marker_types import MarkerType
from video_harness.edit.position import Level
from video_harness.edit.resolve_frames import to_resolve_frames
from video_harness.edit.selects import Recording, Select
from video_harness.media.files.sequence import ImageSequence

STILL_LENGTH_S = Fraction(5)
_CHAPTER_TYPE = MarkerType(color="Purple", scope="timeline", duration="point")
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class ItemMarker(Struct, frozen=True):
    name: str
    note: str
    kind: MarkerType


class Item(Struct, frozen=True, kw_only=True):
    name: str
    path: Path
    facts: MediaFacts
    source: FrameRange
    """As Resolve counts the clip's frames, from 0, like `available`."""
    available: FrameRange
    record_in: int
    """Timeline frames since the timeline's start."""
    record_frames: int
    video_track: int | None
    """None if it is not seen. A higher one covers a lower."""
    audio_track: int | None
    """The first of as many as it has `streams`, or None if it is not heard."""
    levels: tuple[Level, ...] = ()
    marker: ItemMarker | None
    """At the item's start. `lay_out` gives one to the first item of each query."""
    people: tuple[str, ...] = ()
    """The names of those on screen."""
    marks: ClipMarks = ClipMarks()
    """The editor's own that touch it. Their ranges are counted as `source` is, and may reach beyond it."""
    sounds: tuple["Item", ...] = ()
    """Recorders' files that lie beside it, and are heard in place of its own sound."""
    subframe: Fraction = Fraction(0)
    """How far into its first frame such a file starts."""

    @property
    def record_out(self) -> int:
        return self.record_in + self.record_frames

    @property
    def streams(self) -> list[tuple["Item", int]]:
        """Each track of sound that is heard, as its file and its place there."""
        files = (self.sounds or [self]) if self.audio_track else []
        return [(heard, index) for heard in files for index in range(len(heard.facts.audio))]

    @property
    def opinion(self) -> Opinion:
        return self.marks.opinion_of(self.source)

    @property
    def sequence(self) -> ImageSequence | None:
        return ImageSequence.named(self.path) if self.facts.kind == "video" else None

    @property
    def marked_frames(self) -> int:
        return self.record_frames if self.marker and self.marker.kind.duration == "range" else 1


class Timeline(Struct, frozen=True, kw_only=True):
    name: str
    clock: TimecodeClock
    width: int
    height: int
    items: list[Item]
    """In the order of `selects`, which need not be that of time."""
    selects: Sequence[Select]
    """What each item was made from. One with a position has the span that it plays."""
    warnings: list[str]
    doubts_in_resolve: list[str] = []
    """How Resolve may take it otherwise than it is meant. They do not concern a movie."""

    @property
    def fps(self) -> Fraction:
        return self.clock.fps

    @property
    def frames(self) -> int:
        return max(item.record_out for item in self.items)

    @property
    def is_layered(self) -> bool:
        """Otherwise its items follow one another, whatever their tracks."""
        return any(select.position for select in self.selects)

    @property
    def fingerprint(self) -> str:
        """Of what is seen and heard when, wherever the files lie."""
        played = [
            [s.media_id, s.span, i.record_in, i.record_frames, i.video_track, i.audio_track, i.levels]
            + [each.pair.other_id for each in s.good_sound if i.sounds]
            for i, s in zip(self.items, self.selects, strict=True)
        ]
        return hashlib.sha256(to_json([self.fps, played])).hexdigest()[:16]

    def gaps_around(self, items: Sequence[Item]) -> list[FrameRange]:
        """What one track's items leave empty. Unless it is layered, each item of another track leaves its own gap."""
        starts = {item.record_in for item in items}
        others = () if self.is_layered else (item.record_in for item in self.items)
        edges = sorted({0, self.frames, *starts, *(item.record_out for item in items), *others})
        return [FrameRange(start, end) for start, end in pairwise(edges) if start not in starts]

    def on_video_track(self, number: int) -> list[Item]:
        """In order of time, like `on_audio_track`."""
        return sorted((item for item in self.items if item.video_track == number), key=lambda item: item.record_in)

    def on_audio_track(self, number: int) -> list[tuple[Item, int]]:
        """Each as the file that is heard, and the place of the stream in it."""
        here = [
            stream
            for item in self.items
            for track, stream in enumerate(item.streams, item.audio_track or 0)
            if track == number
        ]
        return sorted(here, key=lambda stream: stream[0].record_in)

    @property
    def video_tracks(self) -> range:
        return range(1, max(item.video_track or 1 for item in self.items) + 1)

    @property
    def audio_tracks(self) -> range:
        ends = (item.audio_track + len(item.streams) for item in self.items if item.audio_track)
        return range(1, max(ends, default=1))


def usual_rate(selects: Sequence[Select]) -> Fraction:
    """That of a timeline for which none is asked."""
    return _leader(selects).label_clock.fps


def lay_out(
    name: str, selects: Sequence[Select], fps: Fraction | None = None, chapter_type: MarkerType = _CHAPTER_TYPE
) -> Timeline:
    """Positions count frames at `fps`. Selects that have none are laid end to end."""
    leader, fps = _leader(selects), fps or usual_rate(selects)
    warnings, doubts = list[str](), []
    if fps not in STANDARD_RATES:
        doubts.append(
            f"The timeline runs at {rate_label(fps)} fps, which Resolve may refuse. "
            f"For a standard rate, set `fps` to {rate_label(nearest_standard_rate(fps))}."
        )
    items: list[Item] = []
    played, end = [_as_played(_at_rate(select, fps), fps) for select in selects], 0
    audio_tracks = _audio_tracks(played)
    for number, select in enumerate(played):
        position = select.position
        counted = to_resolve_frames(select.facts, select.span)
        if counted.doubt:
            doubts.append(f"{select.path} {counted.doubt}")
        opens_section = number == 0 or select.query != selects[number - 1].query
        opens_section &= bool(select.query or not position)
        items.append(
            Item(
                name=legible(select.path.name),
                path=select.path.absolute(),
                facts=select.facts,
                source=counted.span,
                available=FrameRange(0, to_resolve_frames(select.facts, select.facts.whole).span.source_out),
                record_in=position.record_in if position else end,
                record_frames=position.record_frames if position else _record_frames(select, fps),
                video_track=select.video_track,
                audio_track=audio_tracks.get(select.audio_track, select.audio_track),
                levels=position.levels if position else (),
                people=tuple(map(legible, select.people)),
                marks=_marks_in(select),
                marker=_legibly(ItemMarker(select.query, select.note, chapter_type)) if opens_section else None,
            )
        )
        end = max(end, items[-1].record_out)
        if not position or position.audio_track:
            sounds = tuple(_beside(items[-1], select, recording) for recording in select.good_sound)
            items[-1] = structs.replace(items[-1], sounds=sounds)
            warnings += select.sound_caveats()
        if select.facts.kind != "still" and items[-1].record_frames > _record_frames(select, fps) + 1:
            warnings.append(f"{select.path} ends before the place that it has on the timeline does.")
    timeline = Timeline(
        name=legible(name),
        clock=TimecodeClock.starting_at("01:00:00;00" if leader.label_clock.drop_frame else "01:00:00:00", fps),
        width=leader.width or 1920,
        height=leader.height or 1080,
        items=items,
        selects=[structs.replace(given, span=each.span) for given, each in zip(selects, played, strict=True)],
        warnings=list(dict.fromkeys(warnings)),
        doubts_in_resolve=list(dict.fromkeys(doubts)),
    )
    _check_tracks(timeline)
    return timeline


def with_markers(timeline: Timeline, markers: Sequence[ItemMarker]) -> Timeline:
    """The timeline with a marker on every item, in place of its chapter markers."""
    pairs = zip(timeline.items, markers, strict=True)
    return structs.replace(timeline, items=[structs.replace(item, marker=_legibly(marker)) for item, marker in pairs])


def _leader(selects: Sequence[Select]) -> MediaFacts:
    """The first video that is seen sets the size, drop frame and default rate: stills and sound have no real rate."""
    videos = (select for select in selects if select.facts.kind == "video")
    return min(videos, key=lambda each: (not each.video_track, each.facts.assumed_rate), default=selects[0]).facts


def _as_played(select: Select, fps: Fraction) -> Select:
    """With the source frames that its position takes, as far as the file has them."""
    if select.position is None or select.facts.kind == "still":
        return select
    source_out = select.span.source_in + math.ceil(select.position.record_frames * select.facts.media_fps / fps)
    return structs.replace(select, span=FrameRange(select.span.source_in, min(source_out, select.facts.frames)))


def _audio_tracks(selects: Sequence[Select]) -> dict[int | None, int]:
    """Where each track that a position names begins, once those before it have room for all their streams."""
    widths: dict[int, int] = {}
    for select in selects:
        if select.position and (track := select.audio_track):
            streams = sum(len(each.facts.audio) for each in select.good_sound) or len(select.facts.audio)
            widths[track] = max(widths.get(track, 1), streams)
    return {track: 1 + sum(widths.get(earlier, 1) for earlier in range(1, track)) for track in widths}


def _check_tracks(timeline: Timeline) -> None:
    tracks = {f"video track {number}": timeline.on_video_track(number) for number in timeline.video_tracks}
    for number in timeline.audio_tracks:
        tracks[f"audio track {number}"] = [item for item, _ in timeline.on_audio_track(number)]
    for track, items in tracks.items():
        for first, second in pairwise(items):
            if second.record_in < first.record_out:
                raise InvalidRequest(
                    f"{first.name} and {second.name} both lie on {track} at "
                    f"{timeline.clock.timecode_at(second.record_in)}. Move one, or give it another track."
                )


def _beside(item: Item, select: Select, recording: Recording) -> Item:
    facts = recording.facts
    first, subframe = divmod(select.start_in(recording) * facts.media_fps, 1)
    return structs.replace(
        item,
        name=legible(recording.path.name),
        path=recording.path.absolute(),
        facts=facts,
        source=FrameRange(first, first + math.ceil(select.span.frames * facts.media_fps / select.facts.media_fps)),
        available=facts.whole,
        video_track=None,
        marker=None,
        people=(),
        marks=ClipMarks(),
        subframe=subframe,
    )


def _at_rate(select: Select, fps: Fraction) -> Select:
    """An image sequence that states no rate plays frame for frame. Timecode made of its numbers counts at that rate."""
    facts, sequence = select.facts, ImageSequence.named(select.path)
    if not facts.assumed_rate or sequence is None:
        return select
    is_numbered = facts.start_timecode == TimecodeClock(facts.media_fps).timecode_at(sequence.first)
    timecode = TimecodeClock(fps).timecode_at(sequence.first) if is_numbered else facts.start_timecode
    return structs.replace(select, facts=structs.replace(facts, media_fps=fps, start_timecode=timecode))


def _marks_in(select: Select) -> ClipMarks:
    def counted(mark: EditorMark) -> EditorMark:
        mark = structs.replace(mark, tags=tuple(map(legible, mark.tags)), note=legible(mark.note))
        if mark.source_out is None:
            return mark
        span = to_resolve_frames(select.facts, mark.span).span
        return structs.replace(mark, source_in=span.source_in, source_out=span.source_out)

    return ClipMarks(tuple(map(counted, select.marks.over(select.span))))


def _legibly(marker: ItemMarker) -> ItemMarker:
    return ItemMarker(legible(marker.name), legible(marker.note), marker.kind)


def _record_frames(select: Select, fps: Fraction) -> int:
    if select.facts.kind == "still":
        return nearest_frame(STILL_LENGTH_S, fps)
    # Resolve rounds a length down. Rounding up would leave a gap, or show a frame of the next shot.
    return max(1, math.floor(select.span.frames * fps / select.facts.media_fps))


def rate_label(fps: Fraction) -> str:
    return f"{round(float(fps), 3):g}"


def legible(text: str) -> str:
    """Without the control characters and stray bytes that XML and UTF-8 cannot hold."""
    return _NOT_TEXT.sub("\ufffd", text)
