"""Indexing jobs, kept so that they survive a restart."""

from typing import NamedTuple

from video_harness.index.database import Database

SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (
    job_id TEXT PRIMARY KEY, request BLOB NOT NULL, asked_at REAL NOT NULL, paused INTEGER NOT NULL, ending BLOB
);
"""
_KEPT_ENDED = 50


class StoredJob(NamedTuple):
    job_id: str
    request: bytes
    asked_at: float
    paused: bool
    ending: bytes | None


class StoredJobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, job: StoredJob) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)", job)
            connection.execute(
                "DELETE FROM jobs WHERE job_id IN"
                " (SELECT job_id FROM jobs WHERE ending IS NOT NULL ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                [_KEPT_ENDED],
            )

    def all(self) -> list[StoredJob]:
        return [StoredJob(*row) for row in self._database.run("SELECT * FROM jobs ORDER BY asked_at")]
