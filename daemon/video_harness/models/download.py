"""What Hugging Face's cache holds, what a model would fetch, and fetching it.

The hub's client takes half a second to import, which finding a model that is already here must not cost.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
from huggingface_hub import constants

from video_harness.core.atomic import remove_abandoned_drafts, replacing
from video_harness.core.errors import ModelError
from video_harness.models.model_files import has_required_files, is_as_pinned
from video_harness.models.published import HubModel

_SILENCE_LIMIT_S = 30


class Sizes(NamedTuple):
    weight_bytes: int
    missing_bytes: int


def cache_folder() -> Path:
    return Path(constants.HF_HUB_CACHE)


def folder_name(model: HubModel) -> str:
    """Within the cache. It raises for a name that no model can have, such as one that would lead out of a folder."""
    from huggingface_hub.file_download import repo_folder_name

    with _hub_errors(model):
        return repo_folder_name(repo_id=model.name, repo_type="model")


def cached(model: HubModel) -> Path | None:
    """The network is not used."""
    if model.revision and has_required_files(model, folder := _pinned_folder(model)):
        return folder

    from huggingface_hub.errors import LocalEntryNotFoundError

    with _hub_errors(model):
        try:
            folder = Path(_snapshot(model, local_files_only=True))
        except LocalEntryNotFoundError:
            return None
    # Another program may have cached only the files that it uses.
    return folder if has_required_files(model, folder) else None


def _pinned_folder(model: HubModel) -> Path:
    return cache_folder() / f"models--{model.name.replace('/', '--')}" / "snapshots" / str(model.revision)


def uncache(model: HubModel) -> None:
    """Other revisions, which other programs may use, stay."""
    if cache_folder().is_dir():
        cache, wanted = huggingface_hub.scan_cache_dir(cache_folder()), model.revision or constants.DEFAULT_REVISION
        revisions = (each for repo in cache.repos if repo.cache_id == f"model/{model.name}" for each in repo.revisions)
        ours = (each.commit_hash for each in revisions if wanted in (each.commit_hash, *each.refs))
        cache.delete_revisions(*ours).execute()


def ask_sizes(model: HubModel, into: Path | None) -> Sizes:
    if model.address and model.size_bytes:
        return Sizes(model.size_bytes, model.size_bytes)
    with _hub_errors(model):
        files = _snapshot(model, local_dir=into, dry_run=True, tqdm_class=_hidden_bar(lambda _: None))
    weight_bytes = sum(file.file_size for file in files if Path(file.filename).match(model.weights_pattern))
    if not weight_bytes:
        raise ModelError(f"The model {model.name} has no safetensors weights. Choose an MLX conversion of it.")
    return Sizes(weight_bytes, sum(file.file_size for file in files if file.will_download))


def download(model: HubModel, into: Path | None, on_bytes: Callable[[int], None]) -> Path:
    """Into a folder as plain files, or else into the cache."""
    with _hub_errors(model):
        if not model.address:
            return Path(_snapshot(model, local_dir=into, tqdm_class=_hidden_bar(on_bytes)))
        folder = into or _pinned_folder(model)
        folder.mkdir(parents=True, exist_ok=True)
        remove_abandoned_drafts(folder)
        with replacing(folder / model.weights_pattern) as draft:
            _stream(model.address, draft, model.size_bytes or 0, on_bytes)
            if not is_as_pinned(model, draft):
                raise ValueError("what came is not the file that was pinned")
        return folder


def _stream(address: str, file: Path, most_bytes: int, on_bytes: Callable[[int], None]) -> None:
    import httpx

    with httpx.stream("GET", address, follow_redirects=True, timeout=_SILENCE_LIMIT_S) as reply, file.open("wb") as out:
        for chunk in reply.raise_for_status().iter_bytes():
            out.write(chunk)
            on_bytes(out.tell())
            if out.tell() > most_bytes:
                break


def _snapshot(model: HubModel, **options: Any) -> Any:
    return huggingface_hub.snapshot_download(
        model.name, revision=model.revision, allow_patterns=list(model.patterns), **options
    )


def _hidden_bar(on_bytes: Callable[[int], None]) -> type:
    """The library reports progress only to a progress bar class."""
    from huggingface_hub.utils.tqdm import tqdm

    class HiddenBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]
            self._counts_bytes = options.get("unit") == "B"

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            if self._counts_bytes:
                on_bytes(self.n)

    return HiddenBar


@contextmanager
def _hub_errors(model: HubModel) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Network, disk and Xet failures share no narrower base.
        from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

        if isinstance(error.__cause__ or error, RepositoryNotFoundError | HFValidationError):
            raise ModelError(
                f"The model {model.name} is neither a folder nor a model you can read on Hugging Face. "
                "Check its name, or run `hf auth login` if it is private or gated."
            ) from error
        raise ModelError(
            f"The model {model.name} could not be downloaded: {first_line(error.__cause__ or error)}. "
            f"Check the connection to {model.source} and the free disk space, then try again. "
            f"On a machine with no internet, set `models_folder` to a folder that holds {_as_supplied(model)}."
        ) from error


def _as_supplied(model: HubModel) -> str:
    return f"{model.name}/{model.weights_pattern}" if model.sha256 else f"its files in {model.name}/"


def first_line(error: BaseException) -> str:
    """A library's message, cut down to fit inside one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".: ") or type(error).__name__
