# /// script
# requires-python = ">=3.11"
# dependencies = ["av>=18.1", "numpy>=2.0", "pillow>=11.0", "scikit-image>=0.25"]
# ///
"""Make a small reel to search: four slow pans with hard cuts between them, and a tone under each.

    .venv/bin/uv run examples/make_reel.py reel.mp4
    video-harness search "a cat" reel.mp4

The photos come with scikit-image:

    cat        Stefan van der Walt, CC0
    coffee     Rachel Michetti, courtesy of Pikolo Espresso Bar, CC0
    rocket     SpaceX, public domain
    astronaut  NASA, public domain
"""

import argparse
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image

PHOTOS = {"cat": "chelsea.png", "coffee": "coffee.png", "rocket": "rocket.jpg", "astronaut": "astronaut.png"}
WIDTH_PX, HEIGHT_PX = 480, 360
FPS = 25
FRAMES_PER_SHOT = 50
SAMPLE_RATE_HZ = 48_000
PAN_SHARE = 0.06
"""How much of the photo's width a pan travels."""


class Shot(NamedTuple):
    subject: str
    source_in: int
    source_out: int


def make_reel(path: Path) -> list[Shot]:
    """Write an H.264 reel with sound, and return its shots in order."""
    shots = [Shot(subject, n * FRAMES_PER_SHOT, (n + 1) * FRAMES_PER_SHOT) for n, subject in enumerate(PHOTOS)]
    with av.open(str(path), "w") as reel:
        video = reel.add_stream("libx264", rate=FPS, options={"crf": "20", "preset": "veryfast"})
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH_PX, HEIGHT_PX, "yuv420p"
        audio = reel.add_stream("aac", rate=SAMPLE_RATE_HZ, layout="mono")
        for number, shot in enumerate(shots):
            for source_frame, picture in enumerate(_pan_across(PHOTOS[shot.subject]), shot.source_in):
                picture.pts = source_frame
                reel.mux(video.encode(picture))
            reel.mux(audio.encode(_tone_under(shot, pitch_hz=220 + 55 * number)))
        reel.mux(video.encode(None))
        reel.mux(audio.encode(None))
    return shots


def _pan_across(photo_name: str) -> Iterator[av.VideoFrame]:
    with (resources.files("skimage") / "data" / photo_name).open("rb") as file:
        photo = Image.open(file).convert("RGB")
    travel_px = PAN_SHARE * photo.width
    width_px = min(photo.width - travel_px, photo.height * WIDTH_PX // HEIGHT_PX)
    first_left_px = (photo.width - travel_px - width_px) / 2
    for step in range(FRAMES_PER_SHOT):
        left_px = first_left_px + travel_px * step / FRAMES_PER_SHOT
        window = (left_px, 0, left_px + width_px, width_px * HEIGHT_PX / WIDTH_PX)
        picture = photo.resize((WIDTH_PX, HEIGHT_PX), Image.Resampling.BICUBIC, window)
        yield av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")


def _tone_under(shot: Shot, pitch_hz: int) -> av.AudioFrame:
    samples = np.arange(shot.source_in * SAMPLE_RATE_HZ // FPS, shot.source_out * SAMPLE_RATE_HZ // FPS)
    wave = 0.1 * np.sin(2 * np.pi * pitch_hz * samples / SAMPLE_RATE_HZ)
    tone = av.AudioFrame.from_ndarray(wave.astype(np.float32)[np.newaxis], format="fltp", layout="mono")
    tone.sample_rate, tone.pts = SAMPLE_RATE_HZ, int(samples[0])
    return tone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, nargs="?", default=Path("reel.mp4"), help="default: %(default)s")
    path = parser.parse_args().path
    path.parent.mkdir(parents=True, exist_ok=True)
    for shot in make_reel(path):
        print(f"{path}: {shot.subject}, frames {shot.source_in} to {shot.source_out - 1}")


if __name__ == "__main__":
    main()
