"""A cache of all sidecars that can be searched. It is rebuilt from them whenever it is missing or damaged."""

import logging
import os
import sqlite3
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from video_harness.errors import StorageError
from video_harness.index.catalog import passages, vectors
from video_harness.index.catalog.segments import Rows
from video_harness.index.clip import Clip, Digest, Summary, Vectors
from video_harness.index.database import Database
from video_harness.index.sidecar import read_sidecar, sidecar_path
from video_harness.models.identity import EMBEDDER
from video_harness.serial import from_json, to_json

log = logging.getLogger(__name__)
T = TypeVar("T")
Among = Collection[str] | None
"""The media to look in, or None for all."""

_LAYOUT = f"5 {EMBEDDER}"
_CACHED_MOMENTS = 10_000
_FEW_MOMENTS = 1500
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS layout AS SELECT '{_LAYOUT}';
CREATE TABLE IF NOT EXISTS media (
    key INTEGER PRIMARY KEY AUTOINCREMENT, media_id TEXT UNIQUE NOT NULL, stamp TEXT NOT NULL,
    vectors_crc INTEGER NOT NULL, summary BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS clips (key INTEGER PRIMARY KEY, clip BLOB NOT NULL);
{passages.SCHEMA} {vectors.SCHEMA}
"""


class _Entry(NamedTuple):
    key: int
    stamp: str
    vectors_crc: int
    summary: Summary


class _Scope(NamedTuple):
    media_ids: Collection[str]
    keys: Rows
    moments: int
    begun: int
    finished: int


class Catalog:
    def __init__(self, cache_folder: Path, sidecar_folder: Path) -> None:
        self._file = cache_folder / "catalog.db"
        self._sidecars = sidecar_folder
        self._lock, self._sealing = threading.RLock(), threading.Lock()
        self._recent: OrderedDict[str, tuple[Clip, Vectors]] = OrderedDict()
        self._last_scope: _Scope | None = None
        try:
            self._open()
        except (sqlite3.DatabaseError, ValueError) as error:
            self._rebuild(error)

    def summary(self, media_id: str) -> Summary | None:
        entry = self._entries.get(media_id)
        return entry.summary if entry else None

    def count_indexed(self, media_ids: Collection[str]) -> tuple[int, int]:
        """How many have anything to search, and how many have finished their picture pass."""
        scope = self._scope(media_ids)
        return scope.begun, scope.finished

    def shot_on(self, date: str) -> list[str]:
        return [media_id for media_id, entry in list(self._entries.items()) if entry.summary.shoot_date == date]

    def clip(self, media_id: str) -> Clip | None:
        loaded = self.clip_with_vectors(media_id)
        return loaded[0] if loaded else None

    def clip_with_vectors(self, media_id: str) -> tuple[Clip, Vectors] | None:
        with self._lock:
            if media_id not in self._recent and (loaded := self._healing(partial(self._load, media_id))):
                self._recent[media_id] = loaded
                self._cached_moments += len(loaded[1]) + 1
                while self._cached_moments > _CACHED_MOMENTS and len(self._recent) > 1:
                    self._forget_loaded(next(iter(self._recent)))
            if media_id in self._recent:
                self._recent.move_to_end(media_id)
            return self._recent.get(media_id)

    def closest_media(self, query: Vectors, among: Among) -> Iterator[tuple[str, float]]:
        """Each media with its highest cosine, best first. It looks deeper only as it is asked for more."""
        if not query.any():
            yield from ((media_id, 0.0) for media_id in sorted(self._entries if among is None else among))
        elif among is not None and self._scope(among).moments <= _FEW_MOMENTS:
            loaded = filter(None, map(self.clip_with_vectors, among))
            best = [(clip.media_id, float((moments @ query).max())) for clip, moments in loaded if len(moments)]
            yield from sorted(best, key=lambda pair: (-pair[1], pair[0]))
        else:
            keys = None if among is None else self._scope(among).keys
            given = set()
            for depth in vectors.DEPTHS:
                ranked, complete = self._healing(lambda: self._vectors.candidates(query, keys, depth))  # noqa: B023
                for key, cosine in ranked:
                    if key not in given and (media_id := self._media_ids.get(key)):
                        given.add(key)
                        yield media_id, cosine
                if complete:
                    return

    def matching_passages(self, expression: str, among: Among) -> list[passages.FoundPassage]:
        if not self._has_passages:
            return []
        return self._healing(lambda: passages.find_passages(self._database, expression, among))

    def refresh(self, media_id: str) -> None:
        """Catch up with one sidecar, which may have grown or gone."""
        self._healing(partial(self._refresh, media_id))
        self._seal_if_due()

    def warm_up(self) -> None:
        """Load now what the next search would have to."""
        self._healing(lambda: self._vectors.segments())

    def release_memory(self) -> None:
        with self._lock:
            self._vectors.release()
            self._recent.clear()
            self._cached_moments = 0

    def close(self) -> None:
        self._database.close()

    def _open(self) -> None:
        self._database = Database(self._file, _SCHEMA)
        if self._database.run("SELECT * FROM layout") != [(_LAYOUT,)]:
            raise ValueError("it is from another version")
        self._vectors, self._last_scope = vectors.VectorIndex(self._database), None
        self.release_memory()
        self._entries = {
            media_id: _Entry(key, stamp, crc, from_json(summary, Summary))
            for key, media_id, stamp, crc, summary in self._database.run("SELECT * FROM media ORDER BY key")
        }
        self._media_ids = {entry.key: media_id for media_id, entry in self._entries.items()}
        self._unsealed = {e.key: e.summary.moments for e in self._entries.values() if e.key > self._vectors.sealed_to}
        self._has_passages = bool(self._database.run("SELECT 1 FROM passages LIMIT 1"))
        stamps = {file.name.removesuffix(".jsonl"): _stamp_of(file) for file in os.scandir(self._sidecars)}
        for media_id in sorted(stamps.keys() | self._entries.keys()):
            if (entry := self._entries.get(media_id)) is None or entry.stamp != stamps.get(media_id):
                self._refresh(media_id)
                self._seal_if_due()
        self._vectors.drop_segments_without(np.sort([*self._media_ids]))

    def _rebuild(self, cause: Exception) -> None:
        log.warning("Rebuilding the catalog: %s", cause)
        self._file.parent.mkdir(exist_ok=True)
        for file in self._file.parent.glob(f"{self._file.name}*"):
            file.unlink()
        self._open()

    def _healing(self, action: Callable[[], T]) -> T:
        with self._lock:
            try:
                return action()
            except (sqlite3.DatabaseError, ValueError) as error:
                if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                    raise StorageError(f"{self._file} cannot be written: {error}. Free some space.") from error
                self._database.close()
                self._rebuild(error)
                return action()

    def _scope(self, media_ids: Collection[str]) -> _Scope:
        """An editor searches one scope over and over, and going through 20,000 entries takes longer than the search."""
        with self._lock:
            if self._last_scope is None or self._last_scope.media_ids is not media_ids:
                entries = [entry for media_id in media_ids if (entry := self._entries.get(media_id))]
                known = [entry.summary for entry in entries]
                self._last_scope = _Scope(
                    media_ids,
                    keys=np.sort([entry.key for entry in entries]),
                    moments=sum(summary.moments for summary in known),
                    begun=sum(bool(summary.moments or summary.is_searchable) for summary in known),
                    finished=sum(summary.is_searchable for summary in known),
                )
            return self._last_scope

    def _load(self, media_id: str) -> tuple[Clip, Vectors] | None:
        if (entry := self._entries.get(media_id)) is None:
            return None
        ((clip,),) = self._database.run("SELECT clip FROM clips WHERE key = ?", [entry.key])
        return from_json(clip, Clip), self._vectors.vectors_of(entry.key)

    def _forget_loaded(self, media_id: str) -> None:
        if loaded := self._recent.pop(media_id, None):
            self._cached_moments -= len(loaded[1]) + 1

    def _refresh(self, media_id: str) -> None:
        path, old = sidecar_path(self._sidecars, media_id), self._entries.get(media_id)
        if (stamp := _stamp_of(path)) == (old.stamp if old else None):
            return
        try:
            sidecar = read_sidecar(path)
        except (OSError, StorageError):
            sidecar = None
        digest = Digest.of(sidecar) if sidecar and sidecar.header.media_id == media_id else None
        with self._database.transaction() as connection:
            new = _replace(connection, old, stamp or "", digest)
        self._forget_loaded(media_id)
        self._last_scope = None
        if old and (new is None or new.key != old.key):
            del self._entries[media_id], self._media_ids[old.key]
            self._unsealed.pop(old.key, None)
        if new and digest:
            self._entries[media_id], self._media_ids[new.key] = new, media_id
            self._has_passages |= bool(digest.clip.passages)
            if new.key > self._vectors.sealed_to:
                self._unsealed[new.key] = new.summary.moments
        self._vectors.note_change()

    def _seal_if_due(self) -> None:
        """Outside the lock, since it takes a second and searches should go on."""
        with self._lock:
            index, unsealed = self._vectors, dict(self._unsealed)
        if sum(unsealed.values()) >= vectors.SEGMENT_VECTORS and self._sealing.acquire(blocking=False):
            try:
                segment = index.seal(min(unsealed), max(unsealed))
                with self._lock:
                    index.install(max(unsealed), segment)
                    self._unsealed = {key: n for key, n in self._unsealed.items() if key > self._vectors.sealed_to}
            finally:
                self._sealing.release()


def _stamp_of(file: Path | os.DirEntry[str]) -> str | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


def _replace(connection: sqlite3.Connection, old: _Entry | None, stamp: str, digest: Digest | None) -> _Entry | None:
    """A clip that has only gained words keeps its key, and with it its place in a segment."""
    crc = zlib.crc32(digest.packed_vectors) if digest else -1
    kept_key = old.key if old and old.vectors_crc == crc else None
    if old:
        connection.execute("DELETE FROM media WHERE key = ?", [old.key])
        connection.execute("DELETE FROM clips WHERE key = ?", [old.key])
        passages.delete_passages(connection, old.key)
        if kept_key is None:
            vectors.delete_vectors(connection, old.key)
    if digest is None:
        return None
    row = (kept_key, digest.clip.media_id, stamp, crc, to_json(digest.summary))
    key = connection.execute("INSERT INTO media VALUES (?, ?, ?, ?, ?)", row).lastrowid or 0
    connection.execute("INSERT INTO clips VALUES (?, ?)", (key, to_json(digest.clip)))
    passages.insert_passages(connection, key, digest.clip)
    if kept_key is None:
        vectors.insert_vectors(connection, key, digest.packed_vectors)
    return _Entry(key, stamp, crc, digest.summary)
