"""A moment's real work for each kind of model, on made-up input. Each says what came out, and raises if it is wrong."""

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from video_harness.core.errors import ModelError
from video_harness.models.speech.heard import RATE_HZ

if TYPE_CHECKING:
    from video_harness.models.captioning.captioner import Captioner
    from video_harness.models.detection.detector import Detector
    from video_harness.models.embedding.encoders import ImageEncoder, TextEncoder
    from video_harness.models.speech.whisper import Whisper
    from video_harness.models.text_reader import TextReader

_COLOURS = ("red", "green", "blue")
_SIZE_PX = (512, 288)
_SLATE = "SCENE 12"
_TONE_HZ = 220
_TIMED_FRAMES = 8


def try_encoders(images: "ImageEncoder", texts: "TextEncoder") -> str:
    cosines = texts.embed([f"a {colour} circle" for colour in _COLOURS]) @ images.embed(list(map(_circle, _COLOURS))).T
    found = f"Cosines of three coloured circles with their names: {', '.join(f'{c:.3f}' for c in cosines.diagonal())}."
    if cosines.argmax(axis=1).tolist() != list(range(len(_COLOURS))):
        raise ModelError(f"It mixed up the colours. {found}")
    frame_ms = _milliseconds(lambda: images.embed([_clutter()] * _TIMED_FRAMES)) / _TIMED_FRAMES
    query_ms = _milliseconds(lambda: texts.embed(["a street"]))
    return f"A frame takes {frame_ms:,.0f} ms in a batch of {_TIMED_FRAMES}, and a query {query_ms:,.0f} ms. {found}"


def try_detector(detector: "Detector") -> str:
    found = (f"{each.kind} {each.score:.2f}" for each in detector.detect(_circle("orange")))
    frame_ms = _milliseconds(lambda: detector.detect(_clutter()))
    return f"A frame takes {frame_ms:,.0f} ms. In a drawn orange circle it saw: {', '.join(found) or 'nothing'}."


def try_text_reader(reader: "TextReader") -> str:
    slate = Image.new("RGB", _SIZE_PX, "white")
    ImageDraw.Draw(slate).text((256, 144), _SLATE, "black", font_size=72, anchor="mm")
    if (read := " ".join(line.text for line in reader.read(slate))) != _SLATE:
        raise ModelError(f"It read {_SLATE!r} as {read!r}.")
    return f"It read {read!r}."


def try_whisper(whisper: "Whisper") -> str:
    tone = 0.1 * np.sin(2 * np.pi * _TONE_HZ * np.arange(RATE_HZ) / RATE_HZ)
    samples = tone.astype(np.float32)
    whisper.languages_at_a_glance(samples)
    return f"It ran on a second of tone, and gave {len(whisper.words_in(whisper.encode(samples), 'en'))} words."


def try_captioner(captioner: "Captioner") -> str:
    answer = captioner.answer(_circle("red"), "What colour is the circle?", 16, greedy=True)
    found = f"Asked the colour of a red circle, it said {answer!r}."
    if "red" not in answer.lower():
        raise ModelError(found)
    return found


def _milliseconds(work: Callable[[], object]) -> float:
    began_at = perf_counter()
    work()
    return 1000 * (perf_counter() - began_at)


def _clutter() -> Image.Image:
    """A plain picture would cost the embedder less than footage does."""
    colours = np.random.default_rng(0).integers(0, 256, (18, 32, 3), np.uint8)
    return Image.fromarray(colours).resize(_SIZE_PX, Image.Resampling.BICUBIC)


def _circle(colour: str) -> Image.Image:
    image = Image.new("RGB", _SIZE_PX, "white")
    ImageDraw.Draw(image).circle((256, 144), 120, colour)
    return image
