"""Which recordings are of one event, by their sound. It is a cache, which `catch_up` fills from the sidecars."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from video_harness.core.errors import StorageError
from video_harness.media.waveforms.aligning import align
from video_harness.media.waveforms.checking import Hearing
from video_harness.media.waveforms.outline import TICKS_PER_S, Outline
from video_harness.store.database import Database
from video_harness.store.pairs import index
from video_harness.store.pairs.records import PASS_NAME, Waveform, outline_of
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import RecordTypes

log = logging.getLogger(__name__)
T = TypeVar("T")

FILE_NAME = "pairs-1.db"
"""Raise the number when outlines, landmarks or the judging of a pair change."""
_RECORD_TYPES = RecordTypes([Waveform])
_OUTLINES_HELD = 8
_SAME_LEAD_TICKS = 10
_SCHEMA = f"""
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS recordings (key INTEGER PRIMARY KEY AUTOINCREMENT, media_id TEXT UNIQUE NOT NULL);
CREATE TABLE IF NOT EXISTS pairs (
    media_id TEXT, other_id TEXT, offset_s REAL, speed REAL, likeness REAL, PRIMARY KEY (media_id, other_id)
);
CREATE TABLE IF NOT EXISTS hearings (
    picture_id TEXT, sound_id TEXT, timed_s REAL, verdict TEXT, lag_s REAL, PRIMARY KEY (picture_id, sound_id)
);
{index.SCHEMA}
"""


class Pair(NamedTuple):
    """What one media hears at `t` seconds, the other hears at `offset_s + speed * t`."""

    other_id: str
    offset_s: float
    speed: float
    likeness: float

    def seen_from_other(self, media_id: str) -> "Pair":
        return Pair(media_id, -self.offset_s / self.speed, 1 / self.speed, self.likeness)


class Pairs:
    def __init__(self, cache_folder: Path, sidecar_folder: Path) -> None:
        self._file, self._sidecars = cache_folder / FILE_NAME, sidecar_folder
        self._opening, self._changing = threading.RLock(), threading.Lock()
        self._opened: Database | None = None
        self.comparisons = 0
        """How many leads have been followed."""

    def of(self, media_id: str) -> list[Pair]:
        """The most alike first."""
        if not self._file.exists():
            return []
        statement = "SELECT other_id, offset_s, speed, likeness FROM pairs WHERE media_id = ? ORDER BY 4 DESC, 1"
        return [Pair(*row) for row in self._healing(lambda database: database.run(statement, [media_id]))]

    def hearing(self, picture_id: str, sound_id: str, timed_s: float) -> Hearing | None:
        """How the two compared, with the sound starting where its timecode says."""
        statement = "SELECT verdict, lag_s FROM hearings WHERE picture_id = ? AND sound_id = ? AND timed_s = ?"
        rows = self._healing(lambda database: database.run(statement, [picture_id, sound_id, timed_s]))
        return Hearing(*rows[0]) if rows else None

    def keep_hearing(self, picture_id: str, sound_id: str, timed_s: float, hearing: Hearing) -> None:
        row = {"picture_id": picture_id, "sound_id": sound_id, "timed_s": timed_s, **hearing._asdict()}
        self._healing(lambda database: database.put("hearings", **row))

    def catch_up(self, media_ids: Collection[str], on_progress: Callable[[float], None] = lambda _: None) -> None:
        """Pair those that are new with all that came before. Each is saved whole, so `on_progress` may raise."""
        self._healing(partial(self._catch_up, media_ids, on_progress))

    def forget(self, media_id: str) -> None:
        if self._file.exists():
            self._healing(partial(self._forget, media_id))

    def close(self) -> None:
        with self._opening:
            if self._opened:
                self._opened.close()
            self._opened = None

    def _database(self) -> Database:
        with self._opening:
            self._opened = self._opened or Database(self._file, _SCHEMA)
            return self._opened

    def _healing(self, action: Callable[[Database], T]) -> T:
        try:
            return action(self._database())
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                raise StorageError(f"{self._file} cannot be written: {error}. Free some space.") from error
            log.warning("Starting the cache of synced pairs again: %s", error)
            with self._opening:
                self.close()
                for file in self._file.parent.glob(f"{self._file.name}*"):
                    file.unlink()
            return action(self._database())

    def _catch_up(self, media_ids: Collection[str], on_progress: Callable[[float], None], database: Database) -> None:
        new = sorted(set(media_ids) - {media_id for (media_id,) in database.run("SELECT media_id FROM recordings")})
        read = lru_cache(_OUTLINES_HELD)(self._read)
        for place, media_id in enumerate(new):
            on_progress(place / len(new))
            with self._changing:
                is_known = database.run("SELECT 1 FROM recordings WHERE media_id = ?", [media_id])
                if not is_known and (outline := read(media_id)):
                    _save(database, media_id, outline, list(self._found(database, outline, read)))

    def _found(self, database: Database, ours: Outline, read: Callable[[str], Outline | None]) -> Iterator[Pair]:
        settled, tried = set[int](), set[tuple[int, int]]()
        for lead in index.leads_for(database, ours):
            if lead.key in settled or (attempt := (lead.key, lead.lag_ticks // _SAME_LEAD_TICKS)) in tried:
                continue
            ((other_id,),) = database.run("SELECT media_id FROM recordings WHERE key = ?", [lead.key])
            if not (theirs := read(other_id)):
                continue
            self.comparisons += 1
            alignment = align(ours, theirs, lead.tick, lead.lag_ticks)
            if alignment is None:
                continue
            tried.add(attempt)
            if alignment.is_one_event:
                settled.add(lead.key)
                line = alignment.line
                yield Pair(other_id, line.lag_ticks / TICKS_PER_S, 1 + line.drift, alignment.likeness)

    def _read(self, media_id: str) -> Outline | None:
        sidecar = read_sidecar(sidecar_path(self._sidecars, media_id), _RECORD_TYPES)
        run = sidecar.current(PASS_NAME) if sidecar else None
        return outline_of(run.all(Waveform)) if run and run.finished else None

    def _forget(self, media_id: str, database: Database) -> None:
        with self._changing, database.transaction(durable=True):
            for (key,) in database.run("DELETE FROM recordings WHERE media_id = ? RETURNING key", [media_id]):
                index.remove(database, key)
            database.run("DELETE FROM pairs WHERE ? IN (media_id, other_id)", [media_id])
            database.run("DELETE FROM hearings WHERE ? IN (picture_id, sound_id)", [media_id])


def _save(database: Database, media_id: str, outline: Outline, pairs: list[Pair]) -> None:
    with database.transaction() as connection:
        index.add(database, database.put("recordings", media_id=media_id), outline)
        for pair in pairs:
            rows = [(media_id, *pair), (pair.other_id, *pair.seen_from_other(media_id))]
            connection.executemany("INSERT OR REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)", rows)
