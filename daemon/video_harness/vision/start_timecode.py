"""Reads a clip's start timecode, and recounts it at the clip's own rate."""

import mmap
import re
from fractions import Fraction
from pathlib import Path

from av.container import InputContainer
from av.video.stream import VideoStream

from video_harness.errors import InvalidRequest
from video_harness.timebase import TimecodeClock
from video_harness.vision.container import is_format

_LABEL = re.compile(r"(.+[:;.])(\d+)")
_MXF_HEADER_BYTES = 2**20
_MXF_TIMECODE_BASE = re.compile(
    re.escape(bytes.fromhex("060e2b34025301010d01010101011400")) + rb".{0,128}?\x15\x02\x00\x02(..)", re.DOTALL
)
"""RoundedTimecodeBase in a TimecodeComponent (SMPTE ST 377-1)."""
_TMCD_RATE = re.compile(rb"stsd\0{7}\x01.{4}tmcd.{16}(.{4})(.{4})", re.DOTALL)
"""The time scale and frame duration in a QuickTime timecode sample description."""


def start_timecode(path: Path, container: InputContainer, video: VideoStream, fps: Fraction) -> str | None:
    tags = [video.metadata, *(stream.metadata for stream in container.streams.data), container.metadata]
    labels = (value for metadata in tags for name, value in metadata.items() if name.lower() == "timecode")
    label = _LABEL.fullmatch(next(labels, "").strip())
    if label is None:
        return None
    frames, clip_rate = int(label[2]), max(1, round(fps))
    counting_rate = (_counting_rate(path, video) if clip_rate > 30 else None) or clip_rate
    if frames < counting_rate:
        frames = frames * clip_rate // counting_rate
    try:
        return TimecodeClock.starting_at(f"{label[1]}{frames:02}", fps).timecode_at(0)
    except InvalidRequest:
        return None


def _counting_rate(path: Path, video: VideoStream) -> int | None:
    """Labels a second. FFmpeg reports the label but not this, which above 30 fps is often half the clip's rate."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if is_format(video, "mxf") and (match := _MXF_TIMECODE_BASE.search(data[:_MXF_HEADER_BYTES])):
            return int.from_bytes(match[1])
        if is_format(video, "mov") and (match := _TMCD_RATE.search(_movie_box(data))):
            return round(int.from_bytes(match[1]) / max(1, int.from_bytes(match[2])))
    return None


def _movie_box(data: mmap.mmap) -> bytes:
    start = 0
    while start + 16 <= len(data):
        size = int.from_bytes(data[start : start + 4])
        if size == 1:
            size = int.from_bytes(data[start + 8 : start + 16])
        if data[start + 4 : start + 8] == b"moov":
            return data[start : start + size]
        start += size or len(data)
    return b""
