"""Lists, fetches and removes models. Their shelf is imported late, as its HTTP client would slow every start."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from video_harness.access.caller import Caller
from video_harness.access.tasks import Tasks
from video_harness.core.errors import InvalidRequest, ModelError
from video_harness.core.settings import Settings
from video_harness.models.published import PUBLISHED, HubModel
from video_harness.operations.table import Door, operation
from video_harness.passes.model_uses import ModelUse, missing_bytes, model_uses
from video_harness.passes.table import passes
from video_harness.protocol.models import FetchModels, ListModels, Models, ModelStatus, RemoveModels
from video_harness.workers.tasks import FetchModel

if TYPE_CHECKING:
    from video_harness.models.shelf import Shelf


@operation(Door.HTTP | Door.MCP, slow=True, read_only=True)
def list_models(request: ListModels, caller: Caller) -> Models:
    return _listing(caller.settings, _shelf(caller.settings))


@operation(Door.HTTP | Door.MCP, slow=True)
def fetch_models(request: FetchModels, caller: Caller, tasks: Tasks) -> Models:
    shelf, uses = _shelf(caller.settings, request.to_folder), model_uses(caller.settings)
    followers = [name for name, each in passes().items() if each.follows in request.names]
    wanted = _named([*request.names, *followers], uses)
    wanted = wanted or [use.spec.download for use in uses if use.is_default and use.spec.download]
    if missing := [model for model in wanted if not shelf.has_at_destination(model)]:
        shelf.check_room(", ".join(model.name for model in missing), sum(model.size_bytes or 0 for model in missing))
    for model in missing:
        tasks.run(FetchModel(model, shelf.folder), tasks.workers.download)
    return _listing(caller.settings, shelf)


@operation(Door.HTTP | Door.MCP, slow=True, destructive=True)
def remove_models(request: RemoveModels, caller: Caller, tasks: Tasks) -> Models:
    shelf = _shelf(caller.settings)
    for model in _named(request.names, model_uses(caller.settings)):
        shelf.remove(model)
        # A file's space comes back only when nothing has it open.
        for worker in tasks.workers:
            if model.name in worker.loaded_models:
                worker.release()
    return _listing(caller.settings, shelf)


def _shelf(settings: Settings, folder: str | None = None) -> "Shelf":
    from video_harness.models.shelf import Shelf

    return Shelf(Path(folder)) if folder else Shelf.of(settings)


def _named(names: Sequence[str], uses: list[ModelUse]) -> list[HubModel]:
    """Those that another machine would choose can be named too, so that its folder can be filled here."""
    companions = {each for use in uses for each in use.spec.companions}
    downloads = {
        key: use.spec.download
        for use in uses
        if use.spec.download
        for key in (*(() if use.spec in companions else use.passes), use.spec.name)
    }
    downloads |= {name: model for name, model in PUBLISHED.items() if name not in downloads}
    for name in names:
        if name in downloads:
            continue
        if others := [use.spec.name for use in uses if name in (use.spec.name, *use.passes)]:
            raise InvalidRequest(f"video-harness does not download {others[0]}, so it cannot fetch or remove it.")
        raise InvalidRequest(f"There is no model {name!r}. Choose from {', '.join(downloads)}.")
    beside = [each.download for use in uses if {*use.passes} & {*names} for each in use.spec.companions]
    return list(dict.fromkeys([*(downloads[name] for name in names), *filter(None, beside)]))


def _listing(settings: Settings, shelf: "Shelf") -> Models:
    uses = model_uses(settings)
    models = [_status(use, shelf) for use in uses]
    others = (model for name, model in PUBLISHED.items() if all(name != used.name for used in models))
    return Models(
        models=[*models, *(_leftover(model, shelf) for model in others if shelf.stored_bytes(model))],
        folder=str(shelf.destination),
        free_bytes=shelf.free_bytes(),
        missing_bytes=missing_bytes(uses, shelf),
    )


def _status(use: ModelUse, shelf: "Shelf") -> ModelStatus:
    spec, model = use.spec, use.spec.download
    state: Literal["ready", "not_downloaded", "unavailable"]
    stored_bytes, can_fetch = 0, False
    try:
        if model:
            stored_bytes, can_fetch = shelf.stored_bytes(model), not shelf.find(model)
        note, is_downloaded = spec.check(shelf, thoroughly=False)
        state = "ready" if is_downloaded else "not_downloaded"
    except ModelError as error:
        note, state = str(error), "unavailable"
    return ModelStatus(
        name=spec.name,
        purpose=spec.purpose,
        passes=use.passes,
        is_default=use.is_default,
        licence=spec.licence,
        size_bytes=(model and model.size_bytes) or (None if can_fetch else stored_bytes) or None,
        stored_bytes=stored_bytes,
        state=state,
        note=note,
        can_fetch=can_fetch,
        can_remove=stored_bytes > 0,
    )


def _leftover(model: HubModel, shelf: "Shelf") -> ModelStatus:
    return ModelStatus(
        name=model.name,
        purpose="Not used with these settings",
        passes=[],
        is_default=False,
        licence=model.licence,
        size_bytes=model.size_bytes,
        stored_bytes=shelf.stored_bytes(model),
        state="ready" if shelf.find(model) else "not_downloaded",
        note="It can be removed, unless another program uses it.",
        can_fetch=False,
        can_remove=True,
    )
