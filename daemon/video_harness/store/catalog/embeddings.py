"""The catalog's named vector spaces, which are scanned exactly. The picture's far larger one is in `vectors`."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from video_harness.core.timebase import FrameRange
from video_harness.store.catalog.checksums import check, checksum
from video_harness.store.catalog.codes import Rows
from video_harness.store.clip import Embedding, Vectors, unpack_vectors
from video_harness.store.database import Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS embeddings (
    key INTEGER NOT NULL, space TEXT NOT NULL, dimensions INTEGER NOT NULL, spans BLOB NOT NULL,
    vectors BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (key, space, dimensions)
);
"""


class Neighbour(NamedTuple):
    media_id: str
    span: FrameRange
    cosine: float


class Space(NamedTuple):
    """All of one space in memory, a row for each vector."""

    keys: Rows
    spans: Rows
    vectors: Vectors

    @classmethod
    def read(cls, database: Database, space: str, dimensions: int) -> Self:
        statement = "SELECT key, spans, vectors, crc FROM embeddings WHERE space = ? AND dimensions = ? ORDER BY key"
        found = database.run(statement, [space, dimensions])
        for key, spans, vectors, crc in found:
            check("an embedding", crc, key, space.encode(), spans, vectors)
        each_spans = [np.frombuffer(spans, "<i8").reshape(-1, 2) for _, spans, _, _ in found]
        return cls(
            np.repeat(np.array([key for key, *_ in found], np.int64), [len(spans) for spans in each_spans]),
            np.concatenate([np.empty((0, 2), np.int64), *each_spans]),
            unpack_vectors(b"".join(vectors for _, _, vectors, _ in found), dimensions),
        )

    def nearest(self, query: Vectors, keys: Rows | None, count: int) -> Iterator[tuple[int, FrameRange, float]]:
        """Each one's key, range and cosine, best first, among the media with these `keys` or all."""
        places = np.arange(len(self.keys)) if keys is None else np.flatnonzero(np.isin(self.keys, keys))
        cosines = self.vectors @ query
        for place in places[np.argsort(-cosines[places], kind="stable")[:count]]:
            yield int(self.keys[place]), FrameRange(*self.spans[place].tolist()), float(cosines[place])


def insert_embeddings(connection: sqlite3.Connection, key: int, embeddings: list[Embedding]) -> None:
    statement = "INSERT INTO embeddings (key, space, dimensions, spans, vectors, crc) VALUES (?, ?, ?, ?, ?, ?)"
    connection.executemany(statement, _rows(key, embeddings))


def delete_embeddings(connection: sqlite3.Connection, key: int) -> None:
    connection.execute("DELETE FROM embeddings WHERE key = ?", [key])


def are_stored(database: Database, key: int, embeddings: list[Embedding]) -> bool:
    statement = "SELECT key, space, dimensions, spans, vectors, crc FROM embeddings WHERE key = ? ORDER BY 2, 3"
    return database.run(statement, [key]) == list(_rows(key, embeddings))


def _rows(key: int, embeddings: list[Embedding]) -> Iterator[tuple[int, str, int, bytes, bytes, int]]:
    """One for each space. Vectors of another length cannot be compared, and so count as another space."""
    by_space = defaultdict(list)
    for each in embeddings:
        by_space[each.space, len(each.vector)].append(each)
    for (space, vector_bytes), members in sorted(by_space.items()):
        spans = np.array([(each.span.source_in, each.span.source_out) for each in members], "<i8").tobytes()
        vectors = b"".join(each.vector for each in members)
        yield key, space, vector_bytes // 2, spans, vectors, checksum(key, space.encode(), spans, vectors)
