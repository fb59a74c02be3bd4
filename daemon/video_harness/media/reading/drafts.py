"""Decodes several stretches of H.264 or HEVC at once, each from its keyframe and on a core of its own.

FFmpeg's own threads gain nothing on a lone keyframe, and little on a short run. Each stretch also gets a new decoder,
so what comes out depends on nothing but its packets.
"""

import os
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

import av
from av.video.codeccontext import VideoCodecContext

from video_harness.media.reading.top_band import header_for_top

Kept = TypeVar("Kept")

_MOST_THREADS = 8
_MOST_PICTURE_BITS = 3 * 3840 * 2160 * 15
"""Over all threads, since each holds half a dozen pictures. It allows three threads in 10-bit 4K."""
_STRETCHES_A_THREAD = 3
"""Enough are queued to keep the threads busy while the caller judges."""


class Stretch(NamedTuple):
    """Packets in decode order, each stamped with its picture's index, and the pictures that are wanted of them."""

    packets: "list[av.Packet[av.VideoStream]]"
    wanted: Container[int]


def can_draft(codec: VideoCodecContext) -> bool:
    """H.264 is drafted even on a Mac that would use hardware, so that every machine sees the same pictures."""
    name = codec.codec.canonical_name
    return name == "h264" or (name == "hevc" and not codec.is_hwaccel)


def top_header(codec: VideoCodecContext, share: float) -> bytes | None:
    """None if the top of this stream's pictures cannot be decoded alone."""
    return header_for_top(codec.extradata or b"", share) if codec.codec.canonical_name == "h264" else None


def drafted(
    codec: VideoCodecContext, stretches: Iterable[Stretch], keep: Callable[[int, av.VideoFrame], Kept], top_share: float
) -> Iterator[dict[int, Kept]]:
    """What `keep` makes of each stretch's wanted pictures, by index, as far as any damage."""
    name = codec.codec.canonical_name
    extradata = (top_header(codec, top_share) if top_share < 1 else None) or codec.extradata
    picture_bits = codec.width * codec.height * (codec.format.bits_per_pixel if codec.format else 12)
    threads = min(os.cpu_count() or 1, _MOST_THREADS, max(1, _MOST_PICTURE_BITS // max(1, picture_bits)))
    pool = ThreadPoolExecutor(threads)
    try:
        started = (pool.submit(_decode, name, extradata, stretch, keep) for stretch in stretches)
        coming: deque[Future[dict[int, Kept]]] = deque(islice(started, threads * _STRETCHES_A_THREAD))
        while coming:
            coming.extend(islice(started, 1))
            yield coming.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _decode(
    name: str, extradata: bytes | None, stretch: Stretch, keep: Callable[[int, av.VideoFrame], Kept]
) -> dict[int, Kept]:
    codec = av.CodecContext.create(name, "r")
    assert isinstance(codec, VideoCodecContext)
    codec.extradata, codec.thread_count = extradata, 1
    # Hardware cannot leave the filter out, and HEVC must come out the same with it and without.
    codec.options = {"skip_loop_filter": "all"} if name == "h264" else {}
    kept: dict[int, Kept] = {}
    with suppress(av.FFmpegError):
        for packet in (*stretch.packets, None):
            codec.skip_frame = "DEFAULT" if packet is None or packet.pts in stretch.wanted else "NONREF"
            for frame in codec.decode(packet):
                if frame.is_corrupt:
                    return kept
                if frame.pts is not None and frame.pts in stretch.wanted:
                    kept[frame.pts] = keep(frame.pts, frame)
    return kept
