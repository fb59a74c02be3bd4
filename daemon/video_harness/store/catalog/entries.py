"""How one media is stored in the catalog, and removed from it."""

import sqlite3
import zlib
from typing import NamedTuple

from video_harness.core.serial import from_json, to_json
from video_harness.store.catalog import embeddings, kinds, labels, passages, unsealed
from video_harness.store.catalog.checksums import CatalogDamaged, check, checksum
from video_harness.store.clip import Clip, Digest, Summary
from video_harness.store.database import Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS media (
    key INTEGER PRIMARY KEY AUTOINCREMENT, media_id TEXT UNIQUE NOT NULL, stamp TEXT NOT NULL,
    vectors_crc INTEGER NOT NULL, summary BLOB NOT NULL, crc INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS clips (key INTEGER PRIMARY KEY, clip BLOB NOT NULL, crc INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS unerased (key INTEGER PRIMARY KEY);
"""


class Entry(NamedTuple):
    key: int
    stamp: str
    """Of the sidecar, when it was read."""
    vectors_crc: int
    summary: Summary


def read_entries(database: Database) -> dict[str, Entry]:
    entries = {}
    for key, media_id, stamp, vectors_crc, summary, crc in database.run(
        "SELECT key, media_id, stamp, vectors_crc, summary, crc FROM media ORDER BY key"
    ):
        check("a summary", crc, key, str(media_id).encode(), summary)
        entries[media_id] = Entry(key, stamp, vectors_crc, from_json(summary, Summary))
    return entries


def read_clip(database: Database, key: int) -> Clip:
    for clip, crc in database.run("SELECT clip, crc FROM clips WHERE key = ?", [key]):
        check("a clip", crc, key, clip)
        return from_json(clip, Clip)
    raise CatalogDamaged("a clip is missing")


def put_entry(connection: sqlite3.Connection, old: Entry | None, stamp: str, digest: Digest) -> Entry:
    """A clip whose picture vectors are unchanged keeps its key, and so its place in a segment."""
    vectors_crc = zlib.crc32(digest.packed_vectors)
    kept_key = old.key if old and old.vectors_crc == vectors_crc else None
    if old:
        _delete(connection, old.key, with_vectors=kept_key is None)
    media_id, summary, clip = digest.clip.media_id, to_json(digest.summary), to_json(digest.clip)
    statement = "INSERT INTO media (key, media_id, stamp, vectors_crc, summary, crc) VALUES (?, ?, ?, ?, ?, 0)"
    key = connection.execute(statement, (kept_key, media_id, stamp, vectors_crc, summary)).lastrowid or 0
    connection.execute("UPDATE media SET crc = ? WHERE key = ?", (checksum(key, media_id.encode(), summary), key))
    connection.execute("INSERT INTO clips (key, clip, crc) VALUES (?, ?, ?)", (key, clip, checksum(key, clip)))
    passages.insert_passages(connection, key, digest.clip)
    kinds.insert_kinds(connection, key, digest.clip)
    labels.insert_ranges(connection, key, digest.ranges)
    embeddings.insert_embeddings(connection, key, digest.embeddings)
    if kept_key is None:
        unsealed.insert_vectors(connection, key, digest.packed_vectors)
    return Entry(key, stamp, vectors_crc, digest.summary)


def remove_entry(connection: sqlite3.Connection, key: int) -> None:
    """Its bytes stay in the files until `erasing.erase_removed`. After a crash, that runs at the next start."""
    _delete(connection, key, with_vectors=True)
    connection.execute("INSERT OR IGNORE INTO unerased (key) VALUES (?)", [key])


def _delete(connection: sqlite3.Connection, key: int, with_vectors: bool) -> None:
    connection.execute("DELETE FROM media WHERE key = ?", [key])
    connection.execute("DELETE FROM clips WHERE key = ?", [key])
    passages.delete_passages(connection, key)
    kinds.delete_kinds(connection, key)
    labels.delete_ranges(connection, key)
    embeddings.delete_embeddings(connection, key)
    if with_vectors:
        unsealed.delete_vectors(connection, key)
