"""The vectors of the newest clips, which wait in the database for a segment and are scanned exactly."""

import sqlite3

import numpy as np

from video_harness.store.catalog.codes import Rows
from video_harness.store.catalog.records import as_records, vectors_in
from video_harness.store.clip import Vectors
from video_harness.store.database import Database, rows_of

SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, records BLOB NOT NULL);"


def insert_vectors(connection: sqlite3.Connection, key: int, packed: bytes) -> None:
    if packed:
        connection.execute("INSERT INTO vectors (key, records) VALUES (?, ?)", (key, as_records(key, packed)))


def delete_vectors(connection: sqlite3.Connection, key: int) -> None:
    connection.execute("DELETE FROM vectors WHERE key = ?", [key])


class Unsealed:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.counts: dict[int, int] = {}
        """How many vectors each key should have, by which a lost one shows."""
        self.moments = 0
        self._unread = set[int]()
        self._blocks: list[tuple[Rows, Vectors]] = []
        """Each vector's key, and the vectors. A search reads only what is new since the last, as one more block."""

    def add(self, key: int, count: int) -> None:
        self.counts[key] = count
        self.moments += count
        self._unread.add(key)

    def remove(self, keys: list[int]) -> None:
        self.moments -= sum(self.counts.pop(key) for key in keys)
        self._unread.difference_update(keys)
        blocks, self._blocks = self._blocks, []
        for owners, vectors in blocks:
            if (kept := np.isin(owners, keys, invert=True)).any():
                self._blocks.append((owners, vectors) if kept.all() else (owners[kept], vectors[kept]))

    def records_of(self, key: int) -> bytes:
        found = self._database.run("SELECT CAST(records AS BLOB) FROM vectors WHERE key = ?", [key])
        return b"".join(records or b"" for (records,) in found)

    def cosines(self, query: Vectors, among: Rows | None) -> list[tuple[Rows, Vectors]]:
        """Each with the key that it belongs to, among those keys or all."""
        if keys := sorted(self._unread):
            vectors = [vectors_in(self.records_of(key), rows_of(key)[: self.counts[key]]) for key in keys]
            self._blocks.append((np.repeat(keys, [*map(len, vectors)]), np.concatenate(vectors)))
            self._unread.clear()
        if among is None:
            return [(owners, vectors @ query) for owners, vectors in self._blocks]
        is_wanted = np.zeros(max(self.counts, default=0) + 1, bool)
        is_wanted[among[among < len(is_wanted)]] = True
        masked = ((owners, vectors, is_wanted[owners]) for owners, vectors in self._blocks)
        return [(owners[mask], (vectors @ query)[mask]) for owners, vectors, mask in masked if mask.any()]

    def release(self) -> None:
        self._blocks, self._unread = [], set(self.counts)
