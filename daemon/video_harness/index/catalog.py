"""A cache of all sidecars that can be searched. It is rebuilt from them whenever it is missing or damaged."""

import itertools
import json
import logging
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from video_harness.errors import StorageError
from video_harness.index.clip import Clip, Digest, Summary, Vectors, unpack_vectors
from video_harness.index.database import Database
from video_harness.index.sidecar import read_sidecar, sidecar_path
from video_harness.index.word_index import TOKENIZER, WORD_BREAK, indexable
from video_harness.models.identity import EMBEDDER
from video_harness.serial import from_json, to_json

log = logging.getLogger(__name__)
T = TypeVar("T")

_LAYOUT = f"3 {EMBEDDER}"
_CACHED_MOMENTS = 10_000
# A passage's rowid is its clip's key followed by its place in the clip, so a clip's passages are one range of rows.
_PASSAGE_BITS = 24
_MAX_PASSAGES = 500
_MATCH_MARK, _NEXT = "\x02", "\x1e"
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS media (
    key INTEGER PRIMARY KEY, media_id TEXT UNIQUE NOT NULL, stamp TEXT NOT NULL, summary BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS clips (key INTEGER PRIMARY KEY, clip BLOB NOT NULL, vectors BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(speech, captions, text, tokenize = '{TOKENIZER}');
"""


Among = Collection[str] | None
"""The media to look in, or None for all."""


class FoundPassage(NamedTuple):
    media_id: str
    place: int
    """In its clip's passages."""
    matched_words: list[int]
    """For speech, by place in `Clip.words_from`."""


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

    def count_indexed(self, media_ids: Collection[str]) -> tuple[int, int]:
        """How many have anything to search, and how many have finished their picture pass."""
        summaries = [entry.summary for media_id in media_ids if (entry := self._entries.get(media_id))]
        return sum(bool(s.moments or s.finished.keys() - {"shots"}) for s in summaries), sum(
            s.is_searchable for s in summaries
        )

    def shot_on(self, date: str) -> list[str]:
        return [media_id for media_id, entry in list(self._entries.items()) if entry.summary.shoot_date == date]

    def closest_media(self, query: Vectors, among: Among) -> Iterator[tuple[str, float]]:
        """Each media with its highest cosine, best first."""
        loaded = {
            media_id: self.clip_with_vectors(media_id) for media_id in (self._entries if among is None else among)
        }
        best = {key: float((both[1] @ query).max()) for key, both in loaded.items() if both and len(both[1])}
        return iter(sorted(best.items(), key=lambda pair: (-pair[1], pair[0])))

    def matching_passages(self, expression: str, among: Among) -> list[FoundPassage]:
        """For an FTS5 expression, best first."""
        statement = f"""
            SELECT media_id, passages.rowid & {(1 << _PASSAGE_BITS) - 1},
                highlight(passages, 0, '{_MATCH_MARK}', '{_MATCH_MARK}')
            FROM passages CROSS JOIN media ON key = passages.rowid >> {_PASSAGE_BITS}
            WHERE passages MATCH ?1 AND (?2 IS NULL OR media_id IN (SELECT value FROM json_each(?2)))
            ORDER BY rank LIMIT {_MAX_PASSAGES}"""
        parameters = [expression, None if among is None else json.dumps(list(among))]
        rows = self._healing(lambda: self._database.run(statement, parameters))
        found = [FoundPassage(media_id, place, _marked_words(marked)) for media_id, place, marked in rows]
        # A match that starts in the following sentence is that sentence's own.
        return [
            each
            for each, row in zip(found, rows, strict=True)
            if _MATCH_MARK in row[2].partition(_NEXT)[0] or not row[2]
        ]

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
        "INSERT INTO passages (rowid, speech, captions, text) VALUES (?, ?, ?, ?)",
        (((key << _PASSAGE_BITS) + place, *_columns(digest.clip, place)) for place in range(len(digest.clip.passages))),
    )
    return key


def _columns(clip: Clip, place: int) -> list[str]:
    passage = clip.passages[place]
    # Padding keeps the last word of one tag from standing together with the first of the next.
    text = " qq qq qq ".join(map(indexable, [passage.text, *itertools.chain(*passage.tags.values())]))
    if passage.pass_name == "speech":
        words = [indexable(word.text) for word in clip.words_from(place)]
        words[len(passage.words) - 1] += _NEXT
        text = WORD_BREAK.join(words)
    return [text if passage.pass_name == column else "" for column in ("speech", "captions", "text")]


def _marked_words(marked: str) -> list[int]:
    places, place = list[int](), 0
    for number, piece in enumerate(marked.split(_MATCH_MARK)):
        following = place + piece.count(WORD_BREAK)
        if number % 2:
            places += range(place, following + 1)
        place = following
    return places
