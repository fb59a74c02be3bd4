"""The open catalog: its file, and what is kept of it in memory.

Searches read through one connection, holding `lock`. Changes are written through another, holding `writing`, and take
`lock` only to commit and to update the memory, so that the two always agree. Locks are taken in this order: `sealing`,
`writing`, `lock`.
"""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from video_harness.store.catalog import embeddings, entries, kinds, labels, passages, segments, unsealed
from video_harness.store.catalog.checksums import CatalogDamaged
from video_harness.store.catalog.codes import Rows
from video_harness.store.catalog.scopes import Among, Scope
from video_harness.store.catalog.vectors import VectorIndex
from video_harness.store.clip import Clip, Digest, Vectors
from video_harness.store.database import Database

_LAYOUT_VERSION = 13
_CACHED_MOMENTS = 10_000
_LONGEST_LOG_BYTES = 8 << 20
_SCHEMA = "CREATE TABLE IF NOT EXISTS layout (version TEXT); PRAGMA wal_autocheckpoint = 0;" + "".join(
    part.SCHEMA for part in (entries, passages, unsealed, segments, labels, kinds, embeddings)
)


class Change(NamedTuple):
    connection: sqlite3.Connection
    commit: Callable[[], None]
    """Searches wait from then until the change ends."""


class Contents:
    def __init__(self, file: Path, indexer_version: str) -> None:
        self.file = file
        self.sealing, self.writing, self.lock = threading.Lock(), threading.RLock(), threading.RLock()
        self._recent = LRUCache[str, tuple[Clip, Vectors]](_CACHED_MOMENTS, _cache_cost)
        self._spaces: dict[tuple[str, int], embeddings.Space] = {}
        self._last_scope: Scope | None = None
        with ExitStack() as opened:
            self.writer = opened.enter_context(closing(Database(file, _SCHEMA)))
            layout = f"{_LAYOUT_VERSION} {indexer_version}"
            self.writer.run("INSERT INTO layout SELECT ? WHERE NOT EXISTS (SELECT 1 FROM layout)", [layout])
            if self.writer.run("SELECT * FROM layout") != [(layout,)]:
                raise CatalogDamaged("it is from another version")
            self.reader = opened.enter_context(closing(Database(file)))
            self.entries = entries.read_entries(self.reader)
            self.media_ids = {entry.key: media_id for media_id, entry in self.entries.items()}
            moments = {entry.key: entry.summary.moments for entry in self.entries.values()}
            self.vectors = VectorIndex(self.reader, segments.read_segments(self.reader, file), moments)
            self.has_passages = bool(self.reader.run("SELECT 1 FROM passages LIMIT 1"))
            segments.remove_strays(file, self.vectors.segments)
            self.close = opened.pop_all().close

    def clip_with_vectors(self, media_id: str) -> tuple[Clip, Vectors] | None:
        if media_id not in self._recent and (entry := self.entries.get(media_id)):
            clip = entries.read_clip(self.reader, entry.key)
            self._recent[media_id] = clip, self.vectors.vectors_of(entry.key, entry.summary.moments)
        return self._recent.get(media_id)

    def scope(self, media_ids: Collection[str]) -> Scope:
        """An editor searches one scope over and over, and going through 20,000 entries takes longer than the search."""
        if self._last_scope is None or self._last_scope.media_ids is not media_ids:
            self._last_scope = Scope.of(media_ids, self.entries)
        return self._last_scope

    def keys_of(self, among: Among) -> Rows | None:
        return None if among is None else self.scope(among).keys

    def space(self, name: str, dimensions: int) -> embeddings.Space:
        if (name, dimensions) not in self._spaces:
            self._spaces[name, dimensions] = embeddings.Space.read(self.reader, name, dimensions)
        return self._spaces[name, dimensions]

    def release_memory(self) -> None:
        self.vectors.release()
        self._spaces.clear()
        self._recent.clear()

    def put(self, media_id: str, stamp: str, digest: Digest | None) -> None:
        """With no digest, it is removed."""
        with self.change() as change:
            old, new = self.entries.get(media_id), None
            if digest:
                new = entries.put_entry(change.connection, old, stamp, digest)
            elif old:
                entries.remove_entry(change.connection, old.key)
            change.commit()
            self.has_passages |= bool(digest and digest.clip.passages)
            self._recent.pop(media_id, None)
            self._last_scope = None
            if (digest and digest.embeddings) or (old and any(old.key in each.keys for each in self._spaces.values())):
                self._spaces.clear()
            self._note_entry(media_id, old, new)

    @contextmanager
    def change(self) -> Iterator[Change]:
        with self.writing:
            with ExitStack() as searches_waiting, ExitStack() as transaction:

                def commit() -> None:
                    searches_waiting.enter_context(self.lock)
                    transaction.close()

                yield Change(transaction.enter_context(self.writer.transaction()), commit)
            # SQLite would do this within a commit, and wait for the disk while searches wait for that.
            if self.file.with_name(f"{self.file.name}-wal").stat().st_size > _LONGEST_LOG_BYTES:
                self.writer.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _note_entry(self, media_id: str, old: entries.Entry | None, new: entries.Entry | None) -> None:
        if old and (new is None or new.key != old.key):
            del self.media_ids[old.key]
            self.vectors.remove(old.key)
        if new is None:
            self.entries.pop(media_id, None)
            return
        if new.key not in self.media_ids:
            self.vectors.add(new.key, new.summary.moments)
        self.entries[media_id], self.media_ids[new.key] = new, media_id


def _cache_cost(loaded: tuple[Clip, Vectors]) -> int:
    """In moments. Capped, so that even the longest clip can be cached, alone."""
    return min(len(loaded[1]) + 1, _CACHED_MOMENTS)
