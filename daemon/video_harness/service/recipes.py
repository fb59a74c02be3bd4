"""Decides from the settings how each pass is to be run, and whether an earlier run will do."""

import psutil

from video_harness.index.clip import Summary
from video_harness.index.records import Recipe
from video_harness.media import PASS_ORDER, PassName, SampleMode
from video_harness.models.identity import EMBEDDER, default_caption_model, on_apple_silicon
from video_harness.models.ollama_captioner import ollama_has_model
from video_harness.passes.tasks import ALGORITHMS, CaptionerSpec, MlxSpec, OllamaSpec
from video_harness.service.workers import Limits
from video_harness.settings import Settings


def limits_for(settings: Settings) -> Limits:
    ceiling_gb = settings.memory_ceiling_gb
    return Limits(int(ceiling_gb * 1e9) if ceiling_gb else psutil.virtual_memory().total // 3, settings.stall_timeout_s)


def passes_for(asked: tuple[PassName, ...] | None, settings: Settings) -> tuple[PassName, ...]:
    """In running order. Every other pass builds on `picture`."""
    captions = on_apple_silicon() or settings.captioner or settings.caption_model
    wanted = asked or settings.passes or (("captions",) if captions else ())
    return tuple(name for name in PASS_ORDER if name == "picture" or name in wanted)


def _captioners(settings: Settings) -> list[CaptionerSpec]:
    """Those that the settings allow: MLX, then Ollama."""
    mlx = MlxSpec(settings.caption_model or default_caption_model(), limits_for(settings).memory_bytes)
    ollama = OllamaSpec(settings.ollama_host, settings.ollama_model, settings.ollama_timeout_s)
    return [mlx] if settings.captioner == "mlx" else [ollama] if settings.captioner == "ollama" else [mlx, ollama]


def _choose(settings: Settings, prefer_mlx: bool) -> CaptionerSpec:
    first, *others = _captioners(settings)
    for other in [] if prefer_mlx else others:
        if isinstance(other, OllamaSpec) and ollama_has_model(other.host, other.model):
            return other
    return first


def captioner_for_pass(settings: Settings) -> CaptionerSpec:
    return _choose(settings, prefer_mlx=on_apple_silicon())


def captioner_for_question(settings: Settings, loaded_models: tuple[str, ...]) -> CaptionerSpec:
    return _choose(settings, prefer_mlx=_captioners(settings)[0].name in loaded_models)


def _models_for(pass_name: str, settings: Settings) -> list[str]:
    if pass_name == "captions":
        return [spec.name for spec in _captioners(settings)]
    return [EMBEDDER if pass_name == "picture" else ""]


def recipe_for(pass_name: str, mode: SampleMode, settings: Settings, model: str | None = None) -> Recipe:
    model = model or _models_for(pass_name, settings)[0]
    return Recipe(pass_name=pass_name, model=model, mode=mode, algorithm=ALGORITHMS[pass_name])


def is_done(summary: Summary | None, pass_name: str, mode: SampleMode, settings: Settings) -> bool:
    """A dense run serves for a scene one, and captions are not redone just because Ollama has come or gone."""
    done = summary.finished.get(pass_name) if summary else None
    return (
        done is not None
        and done.algorithm == ALGORITHMS[pass_name]
        and done.model in _models_for(pass_name, settings)
        and done.mode in (mode, "dense")
    )
