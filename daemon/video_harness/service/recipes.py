"""Decides from the settings how each pass is to be run, and whether an earlier run will do."""

import psutil

from video_harness.index.clip import Summary
from video_harness.index.records import Recipe
from video_harness.media import PASS_ORDER, PassName, SampleMode
from video_harness.models.identity import EMBEDDER, default_caption_model, on_apple_silicon
from video_harness.passes.tasks import ALGORITHMS, CaptionerSpec
from video_harness.service.workers import Limits
from video_harness.settings import Settings


def limits_for(settings: Settings) -> Limits:
    ceiling_gb = settings.memory_ceiling_gb
    return Limits(int(ceiling_gb * 1e9) if ceiling_gb else psutil.virtual_memory().total // 3, settings.stall_timeout_s)


def passes_for(asked: tuple[PassName, ...] | None, settings: Settings) -> tuple[PassName, ...]:
    """In running order. Every other pass builds on `picture`."""
    captions = on_apple_silicon() or settings.caption_model is not None
    wanted = asked or settings.passes or (("captions",) if captions else ())
    return tuple(name for name in PASS_ORDER if name == "picture" or name in wanted)


def captioner_for(settings: Settings) -> CaptionerSpec:
    return CaptionerSpec(
        model=settings.caption_model or default_caption_model(),
        size_px=settings.caption_size_px,
        memory_limit_bytes=limits_for(settings).memory_bytes,
    )


def recipe_for(pass_name: str, mode: SampleMode, settings: Settings) -> Recipe:
    model = {"shots": "", "picture": EMBEDDER, "captions": captioner_for(settings).model}[pass_name]
    return Recipe(pass_name=pass_name, model=model, mode=mode, algorithm=ALGORITHMS[pass_name])


def is_done(summary: Summary | None, wanted: Recipe) -> bool:
    """A dense run serves for a scene one, having found all that it would."""
    done = summary.finished.get(wanted.pass_name) if summary else None
    return (
        done is not None
        and (done.model, done.algorithm) == (wanted.model, wanted.algorithm)
        and done.mode in (wanted.mode, "dense")
    )
