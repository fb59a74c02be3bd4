"""Long takes looped from a few seconds, and a fast-cut edit, made from the labelled footage and kept between runs."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import av
import cv2
import numpy as np

from benchmarks import SHARED_MEDIA, WORK_FOLDER
from tests.clips import write_clip
from video_harness.media.decoder import Decoder

FPS = 25
HD, UHD = (1920, 1080), (3840, 2160)
FAST_PAN = "fast_pan"
STEADY = ("sam2_04_coffee", "sam2_01_dog", "torchcodec_dog_eating_854132")
MOVING = ("udacity_solidWhiteRight", "openshot_run", FAST_PAN)
_PANNED = "sam2_05_default_juggle"
EDITED = (
    "footage/skvideo_bikes.mp4",
    "edited/mdn_tears-of-steel-battle-clip-medium.webm",
    "footage/llc_Tears_400_x265.mp4",
)


class Encoding(NamedTuple):
    title: str
    suffix: str
    size_px: tuple[int, int]
    source_s: int
    """How much of a source is encoded. The slower the encoder, the less."""
    settings: dict[str, Any]


ENCODINGS = {
    "h264": Encoding("1080p H.264", ".mp4", HD, 8, {"codec": "libx264"}),
    "hevc": Encoding("4K 10-bit HEVC", ".mp4", UHD, 2, {"codec": "libx265", "pix_fmt": "yuv420p10le"}),
    "prores": Encoding("1080p ProRes 422", ".mov", HD, 3, {"codec": "prores"}),
}


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path = WORK_FOLDER / name
    if not path.exists():
        make(partial := path.with_stem(f"{path.stem}-partial"))
        partial.rename(path)
    return path


def loop(source: str, encoding: str) -> Path:
    """`source` played forwards and backwards without a cut, with a keyframe a second."""
    _, suffix, size_px, source_s, settings = ENCODINGS[encoding]

    def write(path: Path) -> None:
        images = list(islice(_fast_pan() if source == FAST_PAN else _footage(source), source_s * FPS))
        images = images[: len(images) // FPS * FPS]
        write_clip(path, _enlarged(chain(images, reversed(images)), size_px), fps=FPS, gop=FPS, **settings)

    return cached(f"{source}-{encoding}{suffix}", write)


def take(source: str, encoding: str, seconds: int) -> Path:
    """As many whole loops as last that long."""
    once = loop(source, encoding)
    return cached(f"{once.stem}-{seconds}s{once.suffix}", lambda path: _repeat(once, path, seconds))


def edit() -> Path:
    """Labelled edits end to end in 1080p H.264, with a keyframe a second and none at cuts."""
    images = chain.from_iterable(_images(SHARED_MEDIA / name) for name in EDITED)
    return cached("edit-h264.mp4", lambda path: write_clip(path, _enlarged(images, HD), fps=FPS, gop=FPS))


def frames_of(path: Path) -> int:
    with Decoder(path) as decoder:
        return decoder.facts.frames


def _images(path: Path) -> Iterator[np.ndarray]:
    with av.open(str(path)) as container:
        yield from (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))


def _footage(source: str) -> Iterator[np.ndarray]:
    return _images(SHARED_MEDIA / "footage" / f"{source}.mp4")


def _fast_pan() -> Iterator[np.ndarray]:
    """A window a third as wide as the picture, which moves by its own width each second and turns at the edges."""
    for frame, image in enumerate(_footage(_PANNED)):
        height, width = (side // 3 for side in image.shape[:2])
        left = abs(frame * width // FPS % (4 * width) - 2 * width)
        yield image[height : 2 * height, left : left + width]


def _enlarged(images: Iterator[np.ndarray], size_px: tuple[int, int]) -> Iterator[np.ndarray]:
    return (cv2.resize(image, size_px, interpolation=cv2.INTER_CUBIC) for image in images)


def _repeat(source: Path, path: Path, seconds: int) -> None:
    """Copies packets, so that an hour of footage takes seconds to make."""
    with av.open(str(source)) as first, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(first.streams.video[0])
        length_ticks, time_base_s = first.streams.video[0].duration, first.streams.video[0].time_base
        for offset in range(0, int(seconds / time_base_s), length_ticks):
            with av.open(str(source)) as container:
                for packet in container.demux(video=0):
                    if packet.size:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        output.mux(packet)
