"""Keeps the catalog true to the sidecars: it catches up with them, and is rebuilt if it is missing or damaged."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from video_harness.core.errors import StorageError
from video_harness.store.catalog import audit, erasing, sealing
from video_harness.store.catalog.checksums import CatalogDamaged
from video_harness.store.catalog.contents import Contents
from video_harness.store.clip import Digest, Indexer
from video_harness.store.sidecar import read_sidecar, sidecar_path

log = logging.getLogger(__name__)
T = TypeVar("T")

FILE_NAME = "catalog.db"
_SIGNS_OF_DAMAGE = (sqlite3.DatabaseError, ValueError, FileNotFoundError)


class Upkeep:
    def __init__(self, cache_folder: Path, sidecar_folder: Path, indexer: Indexer) -> None:
        self._file = cache_folder / FILE_NAME
        self._sidecars, self._indexer = sidecar_folder, indexer
        self._rebuilding, self._is_closed = threading.Lock(), False
        self.rebuilt_because: str | None = None
        """What was wrong when it was last rebuilt."""
        self.appearances_revision = 0
        self.on_new_appearances: Callable[[], None] = lambda: None
        try:
            self._contents = self._opened()
        except _SIGNS_OF_DAMAGE as error:
            self._refuse_if_full(error)
            self._contents = self._rebuilt(error)
        try:
            self._healing(erasing.erase_removed)
        except StorageError as error:
            log.warning("Forgotten media is not erased yet: %s", error)

    def read_digest(self, media_id: str) -> Digest | None:
        """From its sidecar as it is now."""
        try:
            sidecar = read_sidecar(sidecar_path(self._sidecars, media_id), self._indexer.record_types)
        except (OSError, StorageError):
            return None
        return self._indexer.digest_of(sidecar) if sidecar and sidecar.header.media_id == media_id else None

    def refresh(self, *media_ids: str) -> None:
        """Catch up with sidecars, which may have grown or gone. Of one that has gone, no trace is left."""
        revision = self.appearances_revision
        for media_id in media_ids:
            self._healing(partial(self._refresh, media_id))
            self._healing(_seal_if_due)
        if not all(media_id in self._contents.entries for media_id in media_ids):
            self._healing(erasing.erase_removed)
        if revision != self.appearances_revision:
            self.on_new_appearances()

    def audit(self, on_progress: Callable[[float], None] = lambda fraction: None) -> str | None:
        """Compare all of it with the sidecars. If they differ, rebuild it and say what was wrong."""
        self.rebuilt_because = None
        self._healing(audit.check_files)
        media_ids = sorted(self._stamps().keys() | set(self._contents.entries))
        for place, media_id in enumerate(media_ids):
            if self.rebuilt_because:
                break
            on_progress(place / len(media_ids))
            self._healing(partial(self._refresh, media_id))
            self._healing(_seal_if_due)
            self._healing(partial(self._audit_media, media_id))
        # Erasing rewrites whole files, so it is done once for all the sidecars that have gone.
        self._healing(erasing.erase_removed)
        return self.rebuilt_because

    def close(self) -> None:
        self._is_closed = True
        self._contents.close()

    def _reading(self, action: Callable[[Contents], T]) -> T:
        def locked(contents: Contents) -> T:
            with contents.lock:
                return action(contents)

        return self._healing(locked)

    def _healing(self, action: Callable[[Contents], T]) -> T:
        """A rebuild gives every media a new key, so no key may be kept from one action to the next."""
        contents = self._contents
        try:
            return action(contents)
        except _SIGNS_OF_DAMAGE as error:
            if self._is_closed:
                raise
            self._refuse_if_full(error)
            with self._rebuilding, contents.writing, contents.lock:
                if contents is self._contents:
                    contents.close()
                    self._contents = self._rebuilt(error)
            return action(self._contents)

    def _refuse_if_full(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise StorageError(f"{self._file} cannot be written: {error}. Free some space.") from error

    def _rebuilt(self, cause: Exception) -> Contents:
        reason = "one of its files is missing" if isinstance(cause, FileNotFoundError) else str(cause)
        log.warning("Rebuilding the catalog: %s", reason)
        self.rebuilt_because = reason
        self._file.parent.mkdir(exist_ok=True)
        for file in self._file.parent.glob(f"{self._file.name}*"):
            file.unlink(missing_ok=True)
        contents = self._opened()
        self.appearances_revision += 1
        return contents

    def _opened(self) -> Contents:
        contents = Contents(self._file, self._indexer.version)
        try:
            stamps = self._stamps()
            for media_id in sorted(stamps.keys() | contents.entries.keys()):
                if (known := contents.entries.get(media_id)) is None or known.stamp != stamps.get(media_id):
                    self._refresh(media_id, contents)
                    _seal_if_due(contents, only_large=True)
            _seal_if_due(contents)
        except BaseException:
            contents.close()
            raise
        return contents

    def _stamps(self) -> dict[str, str | None]:
        return {file.name.removesuffix(".jsonl"): _stamp_of(file) for file in os.scandir(self._sidecars)}

    def _refresh(self, media_id: str, contents: Contents) -> None:
        with contents.writing:
            stamp, old = _stamp_of(sidecar_path(self._sidecars, media_id)), contents.entries.get(media_id)
            if stamp != (old.stamp if old else None):
                contents.put(media_id, stamp or "", digest := self.read_digest(media_id))
                was, is_now = (each and each.summary.appearances_crc for each in (old, digest))
                self.appearances_revision += was != is_now

    def _audit_media(self, media_id: str, contents: Contents) -> None:
        with contents.writing:
            entry, digest = contents.entries.get(media_id), self.read_digest(media_id)
            # A worker may have added to the sidecar since the catalog read it.
            if entry and entry.stamp == _stamp_of(sidecar_path(self._sidecars, media_id)):
                if digest is None:
                    raise CatalogDamaged(f"the sidecar of {media_id} can no longer be read")
                audit.check_media(contents, entry, digest)


def _seal_if_due(contents: Contents, *, only_large: bool = False) -> None:
    try:
        sealing.seal_if_due(contents, only_large=only_large)
    except StorageError as error:
        log.warning("The newest clips are searched more slowly for now: %s", error)


def _stamp_of(file: Path | os.DirEntry[str]) -> str | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"
