"""Tiny clips with something for every pass: cuts, a pan, a face, a slate, a voice, a tune and subtitles."""

import os
import shutil
from importlib import resources
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from tests.speech import RATE_HZ, spoken, track, tune

_SIZE_PX, _FPS, _SHOT_S = (256, 144), 10, 2
_LENGTHS_S = (8, 8, 8, 64)
"""Passes keep their place about once a minute, so only the last take can be resumed in each of them."""
_LINE = "We raised the wages at the bakery before the winter"
_WINDOWS = {"chelsea.png": (0, 30, 420, 266), "coffee.png": (0, 40, 560, 355), "astronaut.png": (90, 30, 350, 176)}


def write_takes(folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    return [_write_take(folder / f"A00{number}.mp4", number) for number in range(len(_LENGTHS_S))]


def copy_as_new(take: Path, clip: Path) -> Path:
    """The same pictures and sound under another media id, which a box that players skip gives it."""
    clip.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(take.with_suffix(".srt"), clip.with_suffix(".srt"))
    clip.write_bytes(take.read_bytes() + (24).to_bytes(4) + b"free" + os.urandom(16))
    return clip


def _write_take(path: Path, number: int) -> Path:
    length_s = _LENGTHS_S[number]
    shots = [_shot_of("astronaut.png", 0), _shot_of("chelsea.png", number), _shot_of("coffee.png", number, pan_px=1)]
    pictures = [picture for shot in shots for picture in shot]
    pictures += [_slate(f"SCENE {number + 1}")] * (length_s * _FPS - len(pictures))
    sound = track(length_s, (0.5, spoken(_LINE)), (length_s - 2, tune(2, number)))
    with av.open(str(path), "w") as movie:
        video = movie.add_stream("libx264", _FPS, {"g": str(_FPS)}, width=_SIZE_PX[0], height=_SIZE_PX[1])
        audio = movie.add_stream("aac", RATE_HZ, layout="mono")
        for picture in pictures:
            movie.mux(video.encode(av.VideoFrame.from_image(picture)))
        samples = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
        samples.sample_rate, samples.pts = RATE_HZ, 0
        movie.mux(audio.encode(samples) + audio.encode() + video.encode())
    path.with_suffix(".srt").write_text(f"1\n00:00:00,500 --> 00:00:04,000\n{_LINE}.\n")
    return path


def _shot_of(photo_name: str, variant: int, pan_px: int = 0) -> list[Image.Image]:
    """Variants are turned over, so that they are not folded as retakes."""
    photo = Image.open(resources.files("skimage") / "data" / photo_name).convert("RGB")
    left, top, right, bottom = _WINDOWS[photo_name]
    shifts_px = (pan_px * frame for frame in range(_SHOT_S * _FPS))
    pictures = [photo.resize(_SIZE_PX, box=(left + shift, top, right + shift, bottom)) for shift in shifts_px]
    for turn in [ImageOps.mirror] * (variant % 2) + [ImageOps.flip] * (variant // 2):
        pictures = list(map(turn, pictures))
    return pictures


def _slate(text: str) -> Image.Image:
    slate = Image.new("RGB", _SIZE_PX, "navy")
    ImageDraw.Draw(slate).text((30, 50), text, "white", font_size=40)
    return slate
