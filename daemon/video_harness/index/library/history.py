"""What has happened that the editor may want to look at later: answers to questions, and files that failed."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import structs

from video_harness.index.database import Database
from video_harness.index.files.paths import printable
from video_harness.protocol.asking import PastAnswer
from video_harness.serial import from_json, to_json

SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (answer_id INTEGER PRIMARY KEY AUTOINCREMENT, answer BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS failures (path TEXT PRIMARY KEY, message TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS failed_media (media_id TEXT PRIMARY KEY);
"""
_KEPT_ANSWERS = 100


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_answer(self, answer: PastAnswer) -> None:
        with self._database.transaction() as connection:
            latest = connection.execute("INSERT INTO answers VALUES (NULL, ?)", [to_json(answer)]).lastrowid or 0
            connection.execute("DELETE FROM answers WHERE answer_id <= ?", [latest - _KEPT_ANSWERS])

    def answers(self) -> list[PastAnswer]:
        rows = self._database.run("SELECT * FROM answers ORDER BY answer_id DESC")
        return [structs.replace(from_json(answer, PastAnswer), answer_id=answer_id) for answer_id, answer in rows]

    def note_outcomes(self, errors: dict[Path, str | None]) -> None:
        with self._database.transaction() as connection:
            rows = [(printable(path), error) for path, error in errors.items()]
            connection.executemany("DELETE FROM failures WHERE path = ?", [(path,) for path, _ in rows])
            connection.executemany("INSERT OR REPLACE INTO failures VALUES (?, ?)", [row for row in rows if row[1]])

    def note_failed_media(self, media_ids: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO failed_media VALUES (?)", ([each] for each in media_ids))

    def failed_media(self) -> set[str]:
        """Those that have ever failed, wherever they lie now."""
        return {media_id for (media_id,) in self._database.run("SELECT media_id FROM failed_media")}

    def failures(self) -> dict[Path, str]:
        """Of files that are still there."""
        return {Path(path): why for path, why in self._database.run("SELECT * FROM failures") if os.path.lexists(path)}
