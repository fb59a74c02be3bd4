"""The folder through which several machines use each other's finished runs. Indexing never depends on it."""

import functools
import hashlib
import os
import re
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from video_harness.core.atomic import replacing
from video_harness.core.errors import StorageError
from video_harness.core.serial import to_json
from video_harness.core.settings import PERSONAL_PASSES
from video_harness.core.timeouts import within
from video_harness.home import Home
from video_harness.store.sidecar import parse_sidecar
from video_harness.store.sidecar.records import BUILT_IN_TYPES, FORMAT_VERSION, Recipe, RecordTypes
from video_harness.store.sidecar.whole_run import WholeRun

T = TypeVar("T")
_PERSONAL_RUN = re.compile(rf"(?P<media_id>[0-9a-f-]{{36}})\.({'|'.join(PERSONAL_PASSES)})\.[0-9a-f]{{16}}\.jsonl")
_TIMEOUT_S = 10.0
_SLOWEST_BYTES_PER_S = 1e6


class Share:
    """One job's use of the folder. When reading or writing fails, it warns once and stops trying."""

    def __init__(
        self,
        home: Home,
        setting: str,
        warn: Callable[[str], None],
        timeout_s: float = _TIMEOUT_S,
        types: RecordTypes = BUILT_IN_TYPES,
        with_people: bool = False,
    ) -> None:
        self.folder = home.folder / os.path.expanduser(setting)
        self._sidecars, self._warn, self._timeout_s = home.sidecars, warn, timeout_s
        self._receipts = home.receipts
        self._types, self._withheld = types, () if with_people else PERSONAL_PASSES
        self._reading = self._writing = True
        self._listing: set[str] | None = None

    def fetch(self, media_id: str, recipes: Iterable[Recipe]) -> bool:
        """Copy in a run with the first of these recipes that has one. False if none has."""
        for recipe in recipes:
            if self._reading and recipe.pass_name not in self._withheld and (run := self._read(media_id, recipe)):
                run.add_to_sidecar(self._sidecars)
                return True
        return False

    def publish(self, media_id: str, pass_name: str) -> None:
        """An index made from a few exported frames stays here, since another machine may be able to make it exactly."""
        if not self._writing or pass_name in self._withheld:
            return
        run = WholeRun.from_sidecar(self._sidecars, media_id, pass_name, self._types)
        if run and run.header.facts.held_frames == 1:
            path, data = self.folder / _name_of(media_id, run.recipe), run.to_bytes()
            try:
                self._timed(lambda: _replace_if_ours(path, data, self._receipts), len(data))
            except OSError as error:
                # A share that is full or read-only can still be read.
                self._give_up(error, "written to", reading=not isinstance(error, TimeoutError))

    def publish_missing(self, media_id: str, recipes: Iterable[Recipe]) -> None:
        """The folder is listed once, since a question for each file would be slow over a network."""
        for recipe in recipes:
            if self._writing and _name_of(media_id, recipe) not in self._names():
                self.publish(media_id, recipe.pass_name)

    def withdraw_people(self, media_ids: Container[str] | None) -> None:
        """Deletes the runs that hold the faces and voices in these media, or in any."""
        try:
            for name in self._list():
                if (run := _PERSONAL_RUN.fullmatch(name)) and (media_ids is None or run["media_id"] in media_ids):
                    self._timed(functools.partial((self.folder / name).unlink, missing_ok=True))
        except OSError as error:
            self._warn(
                f"The shared folder {self.folder} was not reached: {error.strerror}. If faces or voices were ever "
                "shared there, delete the files with .faces. or .speakers. in their names."
            )

    def survey(self) -> tuple[int, bool]:
        """How many runs it holds, and whether more may be added. Changes nothing. Raises OSError."""
        runs = sum(name.endswith(".jsonl") for name in self._list())
        return runs, self._timed(lambda: os.access(self.folder, os.W_OK))

    def _list(self) -> set[str]:
        return self._timed(lambda: {path.name for path in self.folder.iterdir()})

    def _names(self) -> set[str]:
        if self._listing is None:
            self._listing = set()
            try:
                self._listing = self._list()
            except OSError as error:
                self._give_up(error, "read")
        return self._listing

    def _read(self, media_id: str, recipe: Recipe) -> WholeRun | None:
        path = self.folder / _name_of(media_id, recipe)
        try:
            data = self._timed(path.read_bytes, self._timed(path.stat).st_size)
            return WholeRun.from_bytes(data, path, media_id, recipe, self._types)
        except (FileNotFoundError, PermissionError, IsADirectoryError):
            pass  # If the fault is the whole folder's, publishing will show it.
        except StorageError as error:
            self._warn(str(error))
        except OSError as error:
            self._give_up(error, "read")
        return None

    def _give_up(self, error: OSError, verb: str, reading: bool = False) -> None:
        if self._writing:
            self._warn(
                f"The shared folder {self.folder} cannot be {verb}: {error.strerror}. Indexing goes on. Check its "
                "connection and permissions, then index these files again to publish them."
            )
        self._reading, self._writing = reading, False

    def _timed(self, action: Callable[[], T], size_bytes: int = 0) -> T:
        return within(self._timeout_s + size_bytes / _SLOWEST_BYTES_PER_S, self.folder, action)


def _name_of(media_id: str, recipe: Recipe) -> str:
    return f"{media_id}.{recipe.pass_name}.{_digest_of(recipe)}.jsonl"


@functools.cache
def _digest_of(recipe: Recipe) -> str:
    return hashlib.sha256(to_json([FORMAT_VERSION, recipe])).hexdigest()[:16]


def _replace_if_ours(path: Path, data: bytes, receipts: Path) -> None:
    """Each writer has a draft of its own, so of two at once the later wins whole."""
    try:
        with suppress(FileNotFoundError), path.open("rb") as file:
            parse_sidecar(file, path)
    except (StorageError, PermissionError, IsADirectoryError):
        return
    with replacing(path, noted_in=receipts) as draft:
        draft.write_bytes(data)
