"""Where models are kept: in the user's models folder if there is one, and in the Hugging Face cache."""

import fcntl
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from video_harness.core.errors import ModelError
from video_harness.core.settings import Settings
from video_harness.core.sizes import size_text
from video_harness.models import download
from video_harness.models.loading import DownloadProgress
from video_harness.models.model_files import files_of, is_whole_copy
from video_harness.models.published import WEIGHTS_PATTERN, HubModel

_SPARE_BYTES = 500_000_000
"""Left free after a download, for the index and for Resolve."""
_LOCK_POLL_S = 0.2
_ABANDONED_AFTER_S = 60
_COPY_CHUNK_BYTES = 1 << 24


@dataclass(frozen=True)
class Shelf:
    folder: Path | None = None
    """It holds `OWNER/NAME/` for each model, as plain files, so that it can be carried on any drive."""
    on_download: DownloadProgress = lambda name, done_bytes, total_bytes: None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.models_path)

    @property
    def destination(self) -> Path:
        """Where downloads go."""
        return self.folder or download.cache_folder()

    def find(self, model: HubModel) -> Path | None:
        """The folder that holds all of its files. The network is not used."""
        if not model.revision:
            download.folder_name(model)  # Refuses a name of the user's that would lead out of the folder.
        return self._in_folder(model) or download.cached(model)

    def has_at_destination(self, model: HubModel) -> bool:
        return bool(self._in_folder(model) if self.folder else download.cached(model))

    def fetch(self, model: HubModel, check_weight_bytes: Callable[[int], None] = lambda _: None) -> Path:
        """Downloads it only if it is nowhere to be found. `check_weight_bytes` may raise to prevent that."""
        return self.find(model) or self.stock(model, check_weight_bytes)

    def stock(self, model: HubModel, check_weight_bytes: Callable[[int], None] = lambda _: None) -> Path:
        """Sees that it is at the destination, which may mean copying it out of the cache."""
        with self._writing(model), self._locked(model, lambda: self._report_other_download(model)):
            if not self.has_at_destination(model):
                self._sweep(model)
                if in_cache := download.cached(model):
                    self._copy(model, in_cache)
                else:
                    self._download(model, check_weight_bytes)
                self._sweep(model)
        if found := self.find(model):
            return found
        raise ModelError(f"The model {model.name} lacks some of the files that it needs. Choose another.")

    def remove(self, model: HubModel) -> None:
        """From the models folder and from the cache. Files that are not the model's stay."""

        def refuse() -> None:
            raise ModelError(f"{model.name} is being downloaded. Cancel that job, or wait for it, and try again.")

        with self._writing(model), self._locked(model, refuse):
            if self.folder:
                shutil.rmtree(self._unfinished(model), ignore_errors=True)
                for file in files_of(model, self.folder / model.name):
                    file.unlink()
                with suppress(OSError):
                    (self.folder / model.name).rmdir()
            for file in self._partial_files(model):
                file.unlink()
            download.uncache(model)

    def stored_bytes(self, model: HubModel) -> int:
        """In both places, with what an interrupted download has left."""
        folders = filter(None, (download.cached(model), self.folder and self.folder / model.name))
        return _total_bytes(
            [*(file for each in folders for file in files_of(model, each)), *self._partial_files(model)]
        )

    def free_bytes(self) -> int:
        destination = self.destination
        return shutil.disk_usage(next(filter(os.path.exists, (destination, *destination.parents)))).free

    def check_room(self, what: str, size_bytes: int) -> None:
        if size_bytes + _SPARE_BYTES > (free_bytes := self.free_bytes()):
            raise ModelError(
                f"Fetching {what} takes {size_text(size_bytes)}, and {self.destination} has {size_text(free_bytes)} "
                f"free. Free {size_text(size_bytes + _SPARE_BYTES - free_bytes)} more, which leaves "
                f"{size_text(_SPARE_BYTES)} to spare, or set `models_folder` to a folder on another drive."
            )

    def _in_folder(self, model: HubModel) -> Path | None:
        return self.folder / model.name if self.folder and is_whole_copy(model, self.folder / model.name) else None

    def _unfinished(self, model: HubModel) -> Path:
        """Where files lie on their way to the models folder."""
        return self.destination / f".{download.folder_name(model)}"

    def _download(self, model: HubModel, check_weight_bytes: Callable[[int], None]) -> None:
        into = self._unfinished(model) if self.folder else None
        sizes = download.ask_sizes(model, into)
        check_weight_bytes(sizes.weight_bytes)
        with self._transfer(model, sizes.missing_bytes) as report:
            download.download(model, into, report)

    def _copy(self, model: HubModel, source: Path) -> None:
        files, done_bytes = files_of(model, source), 0
        with self._transfer(model, _total_bytes(files)) as report:
            self._unfinished(model).mkdir(exist_ok=True)
            for file in files:
                with file.open("rb") as reading, (self._unfinished(model) / file.name).open("wb") as writing:
                    while chunk := reading.read(_COPY_CHUNK_BYTES):
                        report(done_bytes := done_bytes + writing.write(chunk))

    @contextmanager
    def _transfer(self, model: HubModel, total_bytes: int) -> Iterator[Callable[[int], None]]:
        """Checks the room and gives the size before the first byte. Afterwards it puts the files in their place."""
        reported_bytes = -1

        def report(done_bytes: int) -> None:
            nonlocal reported_bytes
            # The library counts bytes received and bytes written apart. Follow whichever is ahead.
            if (done_bytes := min(done_bytes, total_bytes)) > reported_bytes:
                reported_bytes = done_bytes
                self.on_download(model.name, done_bytes, total_bytes)

        self.check_room(model.name, total_bytes)
        report(0)
        yield report
        if self.folder:
            (self.folder / model.name).mkdir(parents=True, exist_ok=True)
            # The weights go last, so that the model never looks whole before it is.
            for file in sorted(files_of(model, self._unfinished(model)), key=lambda file: file.match(WEIGHTS_PATTERN)):
                file.replace(self.folder / model.name / file.name)
            shutil.rmtree(self._unfinished(model))
        report(total_bytes)

    def _partial_files(self, model: HubModel) -> list[Path]:
        folders = (download.cache_folder() / download.folder_name(model), self._unfinished(model))
        return [file for folder in folders for file in folder.rglob("*.incomplete")]

    def _sweep(self, model: HubModel) -> None:
        """A download that is killed leaves a file which nothing resumes. One that still grows is another program's."""
        for file in self._partial_files(model):
            with suppress(FileNotFoundError):
                if time.time() - file.stat().st_mtime > _ABANDONED_AFTER_S:
                    file.unlink()

    def _report_other_download(self, model: HubModel) -> None:
        done_bytes = _total_bytes(self._partial_files(model))
        self.on_download(model.name, done_bytes, max(model.size_bytes or 0, done_bytes + 1))

    @contextmanager
    def _locked(self, model: HubModel, while_waiting: Callable[[], None]) -> Iterator[None]:
        """A search and an indexing job may both want a model, each in its own process."""
        lock_file = self.destination / ".locks" / f"{download.folder_name(model)}.lock"
        # Making the models folder's parents would fill the startup disk in place of a drive that is away.
        self.destination.mkdir(parents=not self.folder, exist_ok=True)
        lock_file.parent.mkdir(exist_ok=True)
        with lock_file.open("a") as lock:
            while True:
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                while_waiting()
                time.sleep(_LOCK_POLL_S)
            yield

    @contextmanager
    def _writing(self, model: HubModel) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(
                f"{self.destination} cannot be written to for the model {model.name}: {error.strerror}. Check that "
                "its drive is connected and has room, or set `models_folder` to a folder you can write to."
            ) from error


def _total_bytes(files: list[Path]) -> int:
    total_bytes = 0
    for file in files:
        with suppress(FileNotFoundError):
            total_bytes += file.stat().st_size
    return total_bytes
