"""A cache of all sidecars that can be searched. It is rebuilt from them whenever it is missing or damaged."""

import json
import logging
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple, TypeVar

from video_harness.errors import StorageError
from video_harness.index.clip import Clip, Digest, Summary, Vectors, unpack_vectors
from video_harness.index.database import Database
from video_harness.index.sidecar import read_sidecar, sidecar_path
from video_harness.models.identity import EMBEDDER
from video_harness.serial import from_json, to_json

log = logging.getLogger(__name__)
T = TypeVar("T")

_LAYOUT = f"2 {EMBEDDER}"
_CACHED_MOMENTS = 10_000
# A passage's rowid is its clip's key followed by its place in the clip, so a clip's passages are one range of rows.
_PASSAGE_BITS = 24
_SCHEMA = """
CREATE TABLE IF NOT EXISTS media (
    key INTEGER PRIMARY KEY, media_id TEXT UNIQUE NOT NULL, stamp TEXT NOT NULL, summary BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS clips (key INTEGER PRIMARY KEY, clip BLOB NOT NULL, vectors BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(text, tags, tokenize = 'porter unicode61 remove_diacritics 2');
"""


class Entry(NamedTuple):
    key: int
    stamp: str
    summary: Summary


class Catalog:
    def __init__(self, cache_folder: Path, sidecar_folder: Path) -> None:
        self._file = cache_folder / "catalog.db"
        self._sidecars = sidecar_folder
        self._lock = threading.RLock()
        self._recent: OrderedDict[str, tuple[Clip, Vectors]] = OrderedDict()
        self._entries: dict[str, Entry] = {}
        try:
            self._open()
        except (sqlite3.DatabaseError, ValueError) as error:
            self._rebuild(error)

    def summary(self, media_id: str) -> Summary | None:
        entry = self._entries.get(media_id)
        return entry.summary if entry else None

    def clip(self, media_id: str) -> Clip | None:
        loaded = self.clip_with_vectors(media_id)
        return loaded[0] if loaded else None

    def clip_with_vectors(self, media_id: str) -> tuple[Clip, Vectors] | None:
        with self._lock:
            if media_id not in self._entries:
                return None
            if media_id not in self._recent:
                self._recent[media_id] = self._healing(lambda: self._load(media_id))
                while len(self._recent) > 1 and sum(len(v) + 1 for _, v in self._recent.values()) > _CACHED_MOMENTS:
                    self._recent.popitem(last=False)
            self._recent.move_to_end(media_id)
            return self._recent[media_id]

    def best_scores(self, query: Vectors, media_ids: Collection[str]) -> dict[str, float]:
        """Each media's highest cosine with the query."""
        loaded = {media_id: self.clip_with_vectors(media_id) for media_id in media_ids}
        return {key: float((both[1] @ query).max()) for key, both in loaded.items() if both and len(both[1])}

    def matching_passages(self, expression: str, media_ids: Collection[str], limit: int) -> list[tuple[str, int]]:
        """(media id, place in its clip's passages) for an FTS5 expression, best first."""
        statement = f"""
            SELECT media_id, passages.rowid & {(1 << _PASSAGE_BITS) - 1}
            FROM passages CROSS JOIN media ON key = passages.rowid >> {_PASSAGE_BITS}
            WHERE passages MATCH ? AND media_id IN (SELECT value FROM json_each(?)) ORDER BY rank LIMIT ?"""
        return self._healing(lambda: self._database.run(statement, [expression, json.dumps(list(media_ids)), limit]))

    def refresh(self, media_id: str) -> None:
        """Catch up with one sidecar, which may have grown or gone."""
        self._healing(lambda: self._refresh(media_id))

    def close(self) -> None:
        self._database.close()

    def _open(self) -> None:
        self._database = Database(self._file, f"{_SCHEMA} CREATE TABLE IF NOT EXISTS layout AS SELECT '{_LAYOUT}';")
        if self._database.run("SELECT * FROM layout") != [(_LAYOUT,)]:
            raise ValueError("it is from another version")
        self._entries = {
            media_id: Entry(key, stamp, from_json(summary, Summary))
            for key, media_id, stamp, summary in self._database.run("SELECT * FROM media")
        }
        for media_id in {*self._entries, *(path.stem for path in self._sidecars.glob("*.jsonl"))}:
            self._refresh(media_id)

    def _rebuild(self, cause: Exception) -> None:
        log.warning("Rebuilding the catalog: %s", cause)
        self._recent.clear()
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

    def _load(self, media_id: str) -> tuple[Clip, Vectors]:
        key = self._entries[media_id].key
        ((clip, vectors),) = self._database.run("SELECT clip, vectors FROM clips WHERE key = ?", [key])
        return from_json(clip, Clip), unpack_vectors(vectors)

    def _refresh(self, media_id: str) -> None:
        path, old = sidecar_path(self._sidecars, media_id), self._entries.get(media_id)
        try:
            status = path.stat()
            stamp = f"{status.st_size}:{status.st_mtime_ns}"
            if old and old.stamp == stamp:
                return
            sidecar = read_sidecar(path)
        except (OSError, StorageError):
            stamp, sidecar = "", None
        digest = Digest.of(sidecar) if sidecar and sidecar.header.media_id == media_id else None
        with self._database.transaction() as connection:
            if old:
                _delete(connection, old.key)
            entry = Entry(_insert(connection, stamp, digest), stamp, digest.summary) if digest else None
        self._recent.pop(media_id, None)
        if entry:
            self._entries[media_id] = entry
        else:
            self._entries.pop(media_id, None)


def _delete(connection: sqlite3.Connection, key: int) -> None:
    connection.execute("DELETE FROM media WHERE key = ?", [key])
    connection.execute("DELETE FROM clips WHERE key = ?", [key])
    first = key << _PASSAGE_BITS
    connection.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", [first, first + (1 << _PASSAGE_BITS)])


def _insert(connection: sqlite3.Connection, stamp: str, digest: Digest) -> int:
    row = (digest.clip.media_id, stamp, to_json(digest.summary))
    key = connection.execute("INSERT INTO media VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
    connection.execute("INSERT INTO clips VALUES (?, ?, ?)", (key, to_json(digest.clip), digest.packed_vectors))
    connection.executemany(
        "INSERT INTO passages (rowid, text, tags) VALUES (?, ?, ?)",
        (
            ((key << _PASSAGE_BITS) + place, passage.text, " ".join(" ".join(tags) for tags in passage.tags.values()))
            for place, passage in enumerate(digest.clip.passages)
        ),
    )
    return key
