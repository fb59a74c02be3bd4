"""Works out, on opening, all that can be known of a media file short of decoding it through."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from video_harness.core.errors import BadMedia
from video_harness.core.facts import SOUND_SUFFIXES, MediaFacts
from video_harness.core.timebase import FrameRange, nearest_frame
from video_harness.media.files.sequence import ImageSequence
from video_harness.media.picture import Display, orientation_of
from video_harness.media.reading.camera import with_camera
from video_harness.media.reading.container import (
    COPY_AGAIN,
    NoPicture,
    check_duration,
    check_file,
    is_format,
    open_video,
)
from video_harness.media.reading.frame_files import FrameFiles
from video_harness.media.reading.hardware import wants_hardware
from video_harness.media.reading.packets import (
    PacketMark,
    Packets,
    as_fraction,
    declared_duration_s,
    ends_early,
    packets_by_reading,
    packets_from_index,
    tick_s,
)
from video_harness.media.reading.reader import PictureReader
from video_harness.media.reading.sound_file import audio_tracks, sound_facts
from video_harness.media.reading.start_timecode import start_timecode
from video_harness.media.reading.still import read_still
from video_harness.media.reading.table import (
    PictureTable,
    display_order,
    lost_stretches,
    media_rate,
    picture_table,
    step_runs,
    without_ragged_end,
)

_STILL_FPS = Fraction(24)
_BOTTOM_FIRST_FIELD_ORDERS = (3, 5)


@dataclass(frozen=True)
class _StillReader:
    frame: av.VideoFrame | None
    uses_hardware = False

    def another(self) -> Self:
        """Scaling changes a picture's tags for a moment, so two threads must not show a still at once."""
        return self

    def read(self, index: int, *, more_follow: bool = False) -> av.VideoFrame | None:
        return self.frame

    def first_decoded(self, indices: range) -> int:
        return indices[0]

    def sweep(self, indices: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        return iter(())

    def close(self) -> None:
        """The file was closed when it had been read."""


@dataclass(frozen=True)
class OpenedMedia:
    facts: MediaFacts
    table: PictureTable
    display: Display
    reader: PictureReader | FrameFiles | _StillReader
    lost: Sequence[FrameRange] = ()
    """Frames that are missing from the file itself."""


def open_media(path: Path) -> OpenedMedia:
    check_file(path)
    if sequence := ImageSequence.at(path):
        return _open_sequence(sequence)
    if path.suffix.lower() in SOUND_SUFFIXES and (sound := sound_facts(path)):
        return _without_pictures(sound)
    if still := read_still(path):
        return _open_still(path, *still)
    try:
        return _open_video(path)
    except NoPicture:
        if sound := sound_facts(path):
            return _without_pictures(sound)
        raise


def _open_sequence(sequence: ImageSequence) -> OpenedMedia:
    files = FrameFiles(sequence)
    table = PictureTable.of_whole_pictures(files.sizes_bytes)
    return OpenedMedia(files.facts, table, Display(), files, files.gaps)


def _without_pictures(facts: MediaFacts) -> OpenedMedia:
    table = PictureTable.of_whole_pictures([])
    return OpenedMedia(facts, table, Display(), _StillReader(None))


def _open_still(path: Path, frame: av.VideoFrame, codec: str, tags: dict[str, str]) -> OpenedMedia:
    facts = MediaFacts(
        kind="still",
        media_fps=_STILL_FPS,
        frames=1,
        stored_frames=1,
        width=frame.width,
        height=frame.height,
        codec=codec,
    )
    table = PictureTable.of_whole_pictures([path.stat().st_size])
    return OpenedMedia(with_camera(facts, path, tags), table, Display(), _StillReader(frame))


def _open_video(path: Path) -> OpenedMedia:
    container, stream = open_video(path)
    with container, ExitStack() as on_failure:
        check_duration(path, declared_duration_s(container, stream))
        packets = packets_from_index(container, stream) or _read_packets(path)
        if not len(packets):
            raise _no_pictures(path)
        ends_in_half_a_packet = packets.marked(PacketMark.CORRUPT)[-1]
        truncated = ends_in_half_a_packet or ends_early(path, container, stream, packets)
        if ends_in_half_a_packet:
            packets = packets.without_last()
        if truncated:  # The rest is lost, not held.
            packets = replace(packets, end_pts=None)
        order = without_ragged_end(packets) if truncated else display_order(packets)

        reader = PictureReader(path, packets, order, hardware=wants_hardware(path, stream, packets, order))
        on_failure.callback(reader.close)
        order, first = _from_first_picture(path, reader, packets, order)
        display = Display(
            pixel_aspect=as_fraction(stream.sample_aspect_ratio) or Fraction(1),
            orientation=orientation_of(first),
            bottom_field_first=stream.codec_context.field_order in _BOTTOM_FIRST_FIELD_ORDERS,
        )
        declared_rates = map(as_fraction, (stream.guessed_rate, stream.base_rate, stream.average_rate))
        fps = media_rate(packets.pts[order], tick_s(stream), declared_rates)
        table = picture_table(packets, order, fps * tick_s(stream))
        facts = _facts(path, container, stream, packets, table, fps, display.size(first))
        facts = with_camera(facts, path, stream.metadata | container.metadata)
        check_duration(path, table.frames[-1].item() / fps)

        lost = lost_stretches(packets, order, table)
        if truncated:
            promised_frames = nearest_frame(declared_duration_s(container, stream), fps)
            lost.append(FrameRange(facts.frames, max(facts.frames + 1, promised_frames)))
        on_failure.pop_all()
        return OpenedMedia(facts, table, display, reader, lost)


def _read_packets(path: Path) -> Packets:
    # Open it again, because trying the index moved the first container's read position.
    container, stream = open_video(path)
    with container:
        return packets_by_reading(path, container, stream)


def _from_first_picture(
    path: Path, reader: PictureReader, packets: Packets, order: NDArray[np.int64]
) -> tuple[NDArray[np.int64], av.VideoFrame]:
    """A recording cut from a longer one may open with pictures predicted from what was cut off. They are not frames."""
    frames = ((index, frame) for index in range(len(order)) if (frame := reader.read(index)) is not None)
    index, frame = next(frames, (0, None))
    if frame is None:
        raise _no_pictures(path)
    first_key = np.argmax(packets.marked(PacketMark.KEY))
    orphans = min(index, int(np.searchsorted(packets.pts[order], packets.pts[first_key])))
    if orphans:
        reader.renumber(order[orphans:])
    return order[orphans:], frame


def _no_pictures(path: Path) -> BadMedia:
    return BadMedia(f"{path} is truncated or damaged: none of its pictures can be decoded. {COPY_AGAIN}")


def _facts(
    path: Path,
    container: InputContainer,
    stream: VideoStream,
    packets: Packets,
    table: PictureTable,
    fps: Fraction,
    size: tuple[int, int],
) -> MediaFacts:
    return MediaFacts(
        kind="video",
        media_fps=fps,
        frames=table.frame_count,
        stored_frames=len(table.frames),
        width=size[0],
        height=size[1],
        codec=stream.codec_context.codec.canonical_name,
        start_timecode=start_timecode(path, container, stream, fps),
        variable_rate=table.is_variable_rate,
        hidden_lead_frames=_hidden_lead_frames(stream, packets, table),
        container_start_s=_container_start_s(container),
        video_start_s=int(table.pts_ticks[0]) * tick_s(stream),
        time_base_s=tick_s(stream),
        pts_runs=step_runs(table.pts_ticks),
        audio=audio_tracks(container),
    )


def _container_start_s(container: InputContainer) -> Fraction:
    """From the streams, since FFmpeg rounds the container's own figure to microseconds."""
    streams = (*container.streams.video, *container.streams.audio)
    return min((each.start_time * tick_s(each) for each in streams if each.start_time is not None), default=Fraction(0))


def _hidden_lead_frames(stream: VideoStream, packets: Packets, table: PictureTable) -> int:
    """FFmpeg lists only those hidden pictures that it has to decode, so the rest are told from the file's own count."""
    hidden_pts = packets.pts[packets.marked(PacketMark.HIDDEN)]
    before = int((hidden_pts < table.pts_ticks[0]).sum()) if is_format(stream, "mov") else 0
    return max(before, stream.frames - len(table.frames)) if 0 < before == len(hidden_pts) else before
