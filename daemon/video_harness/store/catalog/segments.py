"""A sealed batch of clips' vectors: a file of their records followed by their codes, which never changes.

The file counts only once the `segments` table names it. A crash leaves at worst a stray, removed at the next start.
"""

import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import numpy as np

from video_harness.store.catalog.checksums import CatalogDamaged, check, checksum
from video_harness.store.catalog.codes import SAMPLE_VECTORS, Codes, Mask, Rows, evenly
from video_harness.store.catalog.records import RECORD_BYTES, vectors_in
from video_harness.store.clip import Vectors
from video_harness.store.database import PLACE_BITS, Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS segments (
    name TEXT PRIMARY KEY, keys BLOB NOT NULL, counts BLOB NOT NULL, codes_crc INTEGER NOT NULL, crc INTEGER NOT NULL,
    media_ids BLOB NOT NULL, media_ids_crc INTEGER NOT NULL
);
"""
_SUFFIX = ".segment"
_CODED_AT_ONCE = 1024


class Segment:
    def __init__(self, file: Path, keys: Rows, counts: Rows, codes_crc: int = 0) -> None:
        self.file, self.keys, self.counts, self.codes_crc = file, keys, counts, codes_crc
        self._starts = np.concatenate([[0], np.cumsum(counts)])
        self.is_live: Mask = np.ones(len(keys), bool)
        """For each key. False once its clip has gone, or has been indexed again."""
        self._codes: Codes | None = None

    @classmethod
    def written(cls, beside: Path, clips: Iterable[tuple[int, bytes]]) -> Self | None:
        """From each one's key and records, in the order of the keys. None if there are none."""
        file, counts = beside.with_name(f"{beside.name}-{secrets.token_hex(8)}{_SUFFIX}"), dict[int, int]()
        segment = None
        try:
            with file.open("xb") as stream:
                for key, records in clips:
                    counts[key] = stream.write(records) // RECORD_BYTES
                stream.flush()
                if not counts:
                    return None
                uncoded = cls(file, np.array([*counts], np.int64), np.array([*counts.values()], np.int64))
                stream.write(codes := uncoded._coded().packed())
                stream.flush()
                os.fsync(stream.fileno())
            segment = cls(file, uncoded.keys, uncoded.counts, checksum(0, codes))
            return segment
        finally:
            if segment is None:
                file.unlink(missing_ok=True)

    @property
    def live_moments(self) -> int:
        return int(self.counts[self.is_live].sum())

    def retire(self, key: int) -> None:
        self.is_live[np.searchsorted(self.keys, key)] = False

    def records_of(self, key: int) -> bytes:
        member = np.searchsorted(self.keys, key)
        return self._records([int(self._starts[member])], int(self.counts[member]))

    def vectors_at(self, places: Rows) -> Vectors:
        return vectors_in(self._records(places.tolist(), 1), self.rows_at(places).tolist())

    def rows_at(self, places: Rows) -> Rows:
        members = np.searchsorted(self._starts, places, side="right") - 1
        return np.asarray((self.keys[members] << PLACE_BITS) + places - self._starts[members])

    def closest(self, query: Vectors, count: int, chosen: Mask) -> tuple[Rows, Vectors]:
        """Up to `count` places among the `chosen` keys, with their estimated cosines."""
        wanted = None if chosen.all() else np.repeat(chosen, self.counts)
        return self.codes().closest(query, min(count, int(self.counts[chosen].sum())), wanted)

    def codes(self) -> Codes:
        if self._codes is None:
            self._codes = Codes.unpacked(self.packed_codes())
        return self._codes

    def packed_codes(self) -> bytes:
        with self.file.open("rb") as stream:
            stream.seek(int(self._starts[-1]) * RECORD_BYTES)
            check("a segment", self.codes_crc, 0, packed := stream.read())
        return packed

    def release(self) -> None:
        self._codes = None

    def _records(self, starts: list[int], count: int) -> bytes:
        # A mapped file would be faster, but every page near a hit would then count as the daemon's memory.
        with self.file.open("rb", buffering=0) as stream:
            descriptor = stream.fileno()
            return b"".join([os.pread(descriptor, count * RECORD_BYTES, start * RECORD_BYTES) for start in starts])

    def _coded(self) -> Codes:
        moments = int(self._starts[-1])
        runs = np.split(np.arange(moments), range(_CODED_AT_ONCE, moments, _CODED_AT_ONCE))
        batches = (vectors_in(self._records([int(run[0])], len(run)), self.rows_at(run).tolist()) for run in runs)
        return Codes.of(self.vectors_at(evenly(min(SAMPLE_VECTORS, moments), moments)), batches)


def read_segments(database: Database, beside: Path) -> Iterator[Segment]:
    for name, keys, counts, codes_crc, crc in database.run("SELECT name, keys, counts, codes_crc, crc FROM segments"):
        check("a segment", crc, 0, f"{name} {codes_crc}".encode(), keys, counts)
        yield Segment(beside.with_name(name), np.frombuffer(keys, "<i8"), np.frombuffer(counts, "<i8"), codes_crc)


def read_media_ids(database: Database, segment: Segment) -> list[str]:
    """Of every clip whose vectors it holds, live or not."""
    for packed, crc in database.run(
        "SELECT media_ids, media_ids_crc FROM segments WHERE name = ?", [segment.file.name]
    ):
        check("a segment", crc, 0, packed)
        return list(packed.decode().split("/"))
    raise CatalogDamaged("a segment is missing")


def insert_segment(connection: sqlite3.Connection, segment: Segment, media_ids: Iterable[str]) -> None:
    keys, counts = (each.astype("<i8").tobytes() for each in (segment.keys, segment.counts))
    crc = checksum(0, f"{segment.file.name} {segment.codes_crc}".encode(), keys, counts)
    packed = "/".join(media_ids).encode()
    row = (segment.file.name, keys, counts, segment.codes_crc, crc, packed, checksum(0, packed))
    connection.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def delete_segment(connection: sqlite3.Connection, segment: Segment) -> None:
    connection.execute("DELETE FROM segments WHERE name = ?", [segment.file.name])


def remove_strays(beside: Path, segments: Iterable[Segment]) -> None:
    for file in {*beside.parent.glob(f"{beside.name}-*{_SUFFIX}")} - {segment.file for segment in segments}:
        file.unlink()
