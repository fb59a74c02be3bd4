"""Every model that the settings allow, with the passes that use it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from video_harness.core.settings import Settings
from video_harness.models.loading import ModelSpec, first_available
from video_harness.passes.table import passes, passes_for

if TYPE_CHECKING:
    from video_harness.models.shelf import Shelf


class ModelUse(NamedTuple):
    spec: ModelSpec[Any]
    passes: list[str]
    is_default: bool
    """Indexing turns to it when no passes are named."""


def model_uses(settings: Settings) -> list[ModelUse]:
    usual = passes_for(None, settings)
    allowed = {name: specs for name, declared in passes().items() if (specs := declared.models(settings))}
    chosen = {first_available(specs) for name, specs in allowed.items() if name in usual}
    chosen |= {each for spec in chosen for each in spec.companions}
    allowed = {name: [each for spec in specs for each in (spec, *spec.companions)] for name, specs in allowed.items()}
    return [
        ModelUse(spec, [name for name, specs in allowed.items() if spec in specs], spec in chosen)
        for spec in dict.fromkeys(spec for specs in allowed.values() for spec in specs)
    ]


def missing_bytes(uses: list[ModelUse], shelf: "Shelf") -> int:
    """What the default passes have yet to download, as far as sizes are known."""
    models = {model for use in uses if use.is_default and (model := use.spec.download)}
    return sum(model.size_bytes for model in models if model.size_bytes and not shelf.find(model))
