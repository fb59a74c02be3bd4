"""Turns a stream's packets into its pictures: which exist, in what order, and under which source frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange, nearest_frame, nearest_standard_rate
from video_harness.media.reading.packets import PacketMark, Packets

MAX_REORDER_PICTURES = 16
"""No codec shows a picture further than this from its place in decode order."""
_HEADER_SLACK_FRAMES = 3
"""The header of a steady clip may be this much too long, through reordering or an edit that ends between pictures."""


@dataclass(frozen=True)
class PictureTable:
    """One entry per stored picture, in display order. Where the rate varies, `frames` may skip or repeat a number."""

    frames: NDArray[np.int64]
    sizes_bytes: NDArray[np.int64]
    is_keyframe: NDArray[np.bool_]
    intra_only: bool
    pts_ticks: NDArray[np.int64]
    last_picture_frames: int = 1

    @classmethod
    def of_whole_pictures(cls, sizes_bytes: Sequence[int]) -> Self:
        """For pictures that are stored each by itself, one to a frame."""
        frames, every = np.arange(len(sizes_bytes)), np.ones(len(sizes_bytes), np.bool_)
        return cls(frames, np.array(sizes_bytes, np.int64), every, intra_only=True, pts_ticks=frames)

    @property
    def frame_count(self) -> int:
        return int(self.frames[-1]) + self.last_picture_frames

    @property
    def is_variable_rate(self) -> bool:
        return bool((np.diff(self.frames, append=self.frame_count) != 1).any())

    def index_shown_at(self, frame: int) -> int:
        return int(np.searchsorted(self.frames, frame, side="right")) - 1

    def indices_within(self, span: FrameRange) -> range:
        return range(*np.searchsorted(self.frames, (span.source_in, span.source_out)))

    def span_of(self, index: int) -> FrameRange:
        """The frames for which that picture is on screen."""
        end = int(self.frames[index + 1]) if index + 1 < len(self.frames) else self.frame_count
        return FrameRange(int(self.frames[index]), end)


def display_order(packets: Packets) -> NDArray[np.int64]:
    """For each picture, the packet that starts it."""
    shown = np.flatnonzero(~packets.marked(PacketMark.HIDDEN | PacketMark.SECOND_FIELD))
    return shown[np.argsort(packets.pts[shown], kind="stable")]


def picture_table(packets: Packets, order: NDArray[np.int64], frames_per_tick: Fraction) -> PictureTable:
    second_fields = np.append((packets.sizes_bytes * packets.marked(PacketMark.SECOND_FIELD))[1:], 0)
    is_keyframe = packets.marked(PacketMark.KEY)[order]
    pts_ticks = packets.pts[order]
    frames = source_frames(pts_ticks, frames_per_tick)
    end_ticks = 0 if packets.end_pts is None else packets.end_pts - int(pts_ticks[0])
    return PictureTable(
        frames=frames,
        sizes_bytes=(packets.sizes_bytes + second_fields)[order],
        is_keyframe=is_keyframe,
        intra_only=bool(is_keyframe.all()),
        pts_ticks=pts_ticks,
        last_picture_frames=_last_picture_frames(frames, nearest_frame(Fraction(end_ticks), frames_per_tick)),
    )


def _last_picture_frames(frames: NDArray[np.int64], end_frame: int) -> int:
    held = end_frame - int(frames[-1])
    is_steady = (np.diff(frames) == 1).all()
    return held if held > 1 + _HEADER_SLACK_FRAMES * is_steady else 1


def source_frames(pts_ticks: NDArray[np.int64], frames_per_tick: Fraction) -> NDArray[np.int64]:
    """`nearest_frame` for a whole clip, in Python's integers where 64 bits would overflow."""
    elapsed = pts_ticks - pts_ticks[0]
    numerator, denominator = frames_per_tick.as_integer_ratio()
    if max(int(elapsed[-1]) * numerator, numerator, denominator) >= 2**61:
        elapsed = elapsed.astype(object)
    return np.asarray((2 * elapsed * numerator + denominator) // (2 * denominator), dtype=np.int64)


def media_rate(pts_ticks: NDArray[np.int64], tick_s: Fraction, declared_rates: Iterable[Fraction]) -> Fraction:
    """The first declared rate that numbers the pictures one by one, else the standard rate nearest the usual step."""
    rates = [_exact(rate) for rate in declared_rates if rate > 0]
    distinct_ticks = np.unique(pts_ticks)
    if len(distinct_ticks) == 1:
        return next((rate for rate in rates if rate <= 1000), Fraction(24))
    for rate in rates:
        steps = np.diff(source_frames(distinct_ticks, rate * tick_s))
        if steps.min() == 1 and _median(steps) == 1:
            return rate
    return nearest_standard_rate(1 / (_median(np.diff(distinct_ticks)) * tick_s))


def _exact(rate: Fraction) -> Fraction:
    """Undoes a header's rounding: Matroska gives 60000/1001 as 19001/317, and AVI 30000/1001 as 2997/100."""
    standard = nearest_standard_rate(rate)
    return standard if abs(rate / standard - 1) < Fraction(1, 50_000) else rate


def _median(values: NDArray[np.int64]) -> int:
    return int(np.quantile(values, 0.5, method="lower"))


def step_runs(pts_ticks: NDArray[np.int64]) -> tuple[tuple[int, int], ...]:
    steps = np.diff(pts_ticks)
    starts = np.flatnonzero(np.diff(steps, prepend=-1))
    return tuple(zip(steps[starts].tolist(), np.diff(starts, append=len(steps)).tolist(), strict=True))


def without_ragged_end(packets: Packets) -> NDArray[np.int64]:
    """`display_order` for a truncated file: drops reordered pictures that may follow one which never arrived."""
    order = display_order(packets)
    if (np.diff(order) > 0).all():
        return order
    order = order[:-1]  # Where FFmpeg has to guess timestamps, it puts this one too early.
    steps = np.diff(packets.pts[order])
    holes = np.flatnonzero(steps > 1.5 * _median(steps)) if len(steps) else steps
    holes = holes[holes >= len(steps) - MAX_REORDER_PICTURES]
    return order[: holes[0] + 1] if len(holes) else order


def lost_stretches(packets: Packets, order: NDArray[np.int64], table: PictureTable) -> list[FrameRange]:
    """Frames whose packets the demuxer could not find, which would otherwise pass for a variable rate."""
    holes = np.flatnonzero(np.diff(table.frames) > 1)
    suspects = np.flatnonzero(packets.marked(PacketMark.CORRUPT | PacketMark.AFTER_STRAY_BYTES))
    keyframes = np.append(table.frames[table.is_keyframe], table.frames[-1] + 1)
    stretches = []
    for hole in holes if len(suspects) else ():
        nearby = np.searchsorted(suspects, order[hole] + np.array([-MAX_REORDER_PICTURES, MAX_REORDER_PICTURES]))
        if nearby[0] < nearby[1]:
            first_lost = int(table.frames[hole]) + 1
            stretches.append(FrameRange(first_lost, int(keyframes[np.searchsorted(keyframes, first_lost)])))
    return stretches
