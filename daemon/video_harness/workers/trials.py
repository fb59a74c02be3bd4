"""Timed trials for `doctor --report`. They are tasks, so that a crash in Metal or VideoToolbox is only a finding."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from video_harness.core.errors import BadMedia, ModelError
from video_harness.core.sizes import size_text
from video_harness.core.timebase import FrameRange
from video_harness.models.identity import EMBEDDED_PX
from video_harness.models.loading import ModelSpec
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Toolkit

if TYPE_CHECKING:
    from video_harness.media.decoder import Decoder

_MATRIX_SIDE = 2048
_COMPARED_PX = 256
_MINIATURE_PX, _GREY_PX = (64, 36), 320
_MOST_MEAN_DIFFERENCE = 3
"""Of 255. Decoders may round differently, and the trial clip's next picture differs by more."""


class TryMetal(Task[str], frozen=True):
    def perform(self, toolkit: Toolkit) -> str:
        import mlx.core as mx

        if not mx.metal.is_available():
            raise ModelError("MLX finds no Metal device.")
        ones = mx.ones((_MATRIX_SIDE, _MATRIX_SIDE))
        mx.eval(ones @ ones)  # The first compiles the kernel.
        began_at = perf_counter()
        is_right = bool(mx.all(ones @ ones == _MATRIX_SIDE))
        gflops = 2 * _MATRIX_SIDE**3 / (perf_counter() - began_at) / 1e9
        if not is_right:
            raise ModelError("Metal multiplied two matrices wrongly.")
        device = mx.device_info()
        room = size_text(int(device["max_recommended_working_set_size"]))
        return f"{device['device_name']} multiplied two matrices at {gflops:,.0f} GFLOPS, and may use {room}."


class TryModel(Task[str], frozen=True):
    model: ModelSpec[Any]

    def perform(self, toolkit: Toolkit) -> str:
        import psutil

        began_at = perf_counter()
        self.model.try_out(toolkit.models)
        loaded_at = perf_counter()
        outcome = self.model.try_out(toolkit.models)
        times = f"{loaded_at - began_at:.1f} s to load and run, {perf_counter() - loaded_at:.2f} s to run again"
        memory_bytes = max(psutil.Process().memory_info().rss, toolkit.models.mlx_bytes())
        return f"{times}, {size_text(memory_bytes)} of memory. {outcome}"


class WriteTrialClip(Task[None], frozen=True):
    path: Path
    codec: str
    pixel_format: str
    size_px: tuple[int, int]

    def perform(self, toolkit: Toolkit) -> None:
        from video_harness.media.trial_clip import write_trial_clip

        write_trial_clip(self.path, self.codec, self.pixel_format, self.size_px)


class TryDecoder(Task[str], frozen=True):
    """Times the decoder that its settings name, and holds its last picture against software's."""

    path: Path

    def perform(self, toolkit: Toolkit) -> str:
        import numpy as np

        from video_harness.media.decoder import Decoder
        from video_harness.media.reading.choice import choice

        asked = choice.setting
        with Decoder(self.path) as decoder:
            frames, began_at = decoder.facts.frames, perf_counter()
            decoded = sum(1 for _ in decoder.pictures(FrameRange(0, frames)))
            speed = f"{decoded / (perf_counter() - began_at):,.0f} pictures a second"
            last = np.asarray(decoder.picture_at(frames - 1).displayed(_COMPARED_PX), float)
            fell_back = asked == "hardware" and not decoder.uses_hardware
            stages = _stage_times(decoder)
        choice.setting = "software"
        with Decoder(self.path) as reference:
            difference = np.abs(last - np.asarray(reference.picture_at(frames - 1).displayed(_COMPARED_PX))).mean()
        if decoded < frames or difference > _MOST_MEAN_DIFFERENCE:
            raise BadMedia(f"It gave {decoded} of {frames} pictures, and the last is off by {difference:.1f} of 255.")
        return f"{'VideoToolbox did not take it, and software gave ' * fell_back}{speed}. {stages}"


def _stage_times(decoder: "Decoder") -> str:
    """What indexing asks of a decoder. Scaling is timed with each, since they give different pixel formats."""
    frames = decoder.facts.frames
    picture = decoder.picture_at(0)
    stages: dict[str, Callable[[], object]] = {
        "a keyframe alone": lambda: decoder.picture_at(0),
        "a seek to the last picture": lambda: decoder.picture_at(frames - 1),
        "scaling for shots": lambda: picture.miniature(*_MINIATURE_PX),
        "for the camera": lambda: picture.grey(_GREY_PX),
        "for the models": lambda: picture.displayed(EMBEDDED_PX),
    }
    times_ms = {}
    for stage in [*stages, *stages]:  # The first round sets up the scalers.
        began_at = perf_counter()
        stages[stage]()
        times_ms[stage] = 1000 * (perf_counter() - began_at)
    return f"In ms: {', '.join(f'{stage} {time_ms:,.1f}' for stage, time_ms in times_ms.items())}."
