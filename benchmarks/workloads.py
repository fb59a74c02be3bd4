"""Camera-like takes and a fast-cut edit, made from the labelled footage and kept between runs."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import numpy as np

from benchmarks import SHARED_MEDIA, WORK_FOLDER
from tests.clips import write_clip

FPS = 25
HD, UHD = (1920, 1080), (3840, 2160)
STEADY = ("sam2_04_coffee", "sam2_01_dog", "torchcodec_dog_eating_854132")
ENCODINGS = {
    "h264": (".mp4", HD, {"codec": "libx264", "options": {"preset": "veryfast", "crf": "20"}}),
    "hevc": (".mp4", UHD, {"codec": "libx265", "pix_fmt": "yuv420p10le", "options": {"preset": "ultrafast"}}),
}


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path = WORK_FOLDER / name
    if not path.exists():
        make(partial := path.with_stem(f"{path.stem}-partial"))
        partial.rename(path)
    return path


def take(source: str, encoding: str, seconds: int) -> Path:
    """`source` played forwards and backwards without a cut, with a keyframe a second."""
    suffix, size, settings = ENCODINGS[encoding]
    once = cached(
        f"{source}-{encoding}{suffix}",
        lambda path: write_clip(path, _there_and_back(source, size), fps=FPS, gop=FPS, **settings),
    )
    return cached(f"{source}-{encoding}-{seconds}s{suffix}", lambda path: _repeat(once, path, seconds))


def _there_and_back(source: str, size: tuple[int, int]) -> Iterator[np.ndarray]:
    with av.open(str(SHARED_MEDIA / "footage" / f"{source}.mp4")) as container:
        frames = list(itertools.islice(container.decode(video=0), 8 * FPS))
    frames = frames[: len(frames) // FPS * FPS]
    for frame in [*frames, *reversed(frames)]:
        yield frame.to_ndarray(format="rgb24", width=size[0], height=size[1])


def _repeat(source: Path, path: Path, seconds: int) -> None:
    """Copies packets, so that an hour of footage takes seconds to make. It ends on a whole repeat."""
    with av.open(str(source)) as first, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(first.streams.video[0])
        length_ticks, time_base_s = first.streams.video[0].duration, first.streams.video[0].time_base
        for offset in range(0, int(seconds / time_base_s), length_ticks):
            with av.open(str(source)) as container:
                for packet in container.demux(video=0):
                    if packet.size:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        output.mux(packet)
