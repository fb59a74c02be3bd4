"""Which passes there are, and whether the models that the settings call for can run. None is loaded."""

from collections.abc import Iterator
from typing import Any

from video_harness.core.errors import ModelError
from video_harness.core.settings import Settings
from video_harness.core.sizes import size_text
from video_harness.models.loading import ModelSpec
from video_harness.models.shelf import Shelf
from video_harness.passes.model_uses import ModelUse, missing_bytes, model_uses
from video_harness.passes.table import passes, passes_for
from video_harness.setup.check_result import CheckResult, broken_library, shortfall


def check_passes(settings: Settings) -> Iterator[CheckResult]:
    """A model that cannot run is a failure only if indexing would turn to it, or the settings force it."""
    usual, hints = passes_for(None, settings), dict[str | None, None]()
    others = ", ".join(name for name in passes() if name not in usual)
    yield CheckResult("passes", "ok", f"By default: {', '.join(usual)}." + (f" On request: {others}." * bool(others)))
    shelf, uses = Shelf.of(settings), model_uses(settings)
    for use in uses:
        yield _check_model(use.spec, shelf, needed=use.is_default or use.spec.role == settings.captioner)
        hints[use.spec.speed_hint()] = None
    yield from _check_downloads(uses, shelf)
    yield from (CheckResult("model speed", "note", hint) for hint in hints if hint)


def _check_downloads(uses: list[ModelUse], shelf: Shelf) -> Iterator[CheckResult]:
    if needed_bytes := missing_bytes(uses, shelf):
        try:
            shelf.check_room("the default passes' models", needed_bytes)
        except ModelError as error:
            yield CheckResult("downloads", "failed", str(error))
        else:
            size = size_text(needed_bytes)
            advice = "`video-harness models fetch` does so now."
            yield CheckResult("downloads", "note", f"The default passes have {size} to download. {advice}")


def _check_model(spec: ModelSpec[Any], shelf: Shelf, *, needed: bool) -> CheckResult:
    try:
        readiness = spec.check(shelf, thoroughly=needed)
    except ModelError as error:
        return shortfall(spec.role, str(error) if needed else f"Optional. {error}", needed=needed)
    except Exception as error:  # A damaged native library can raise anything.
        return broken_library(spec.role, error)
    return CheckResult(spec.role, "ok" if readiness.is_downloaded else "note", readiness.message)
