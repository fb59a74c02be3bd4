"""Why each file that could not be indexed failed. A row lasts until that work is done, or the file is gone."""

import json
import logging
import sqlite3
from pathlib import Path
from typing import NamedTuple

from video_harness.core.facts import PassName, SampleMode
from video_harness.media.files.network import is_there
from video_harness.media.files.paths import printable
from video_harness.store.database import Database

log = logging.getLogger(__name__)


class Attempt(NamedTuple):
    """What a job was asked to do to a file."""

    passes: tuple[PassName, ...] = ()
    mode: SampleMode = "scene"


_NOTHING_KNOWN = Attempt()


class Failures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(
        self,
        path: Path,
        media_id: str | None,
        message: str,
        attempt: Attempt = _NOTHING_KNOWN,
        failed_pass: PassName | None = None,
    ) -> None:
        """With no `failed_pass`, the fault is the file's own."""
        columns = "path, media_id, message, passes, mode, failed_pass"
        values = printable(path), media_id, message, json.dumps(attempt.passes), attempt.mode, failed_pass
        self._write(f"INSERT OR REPLACE INTO failures ({columns}) VALUES (?, ?, ?, ?, ?, ?)", *values)

    def note_success(self, path: Path, media_id: str | None, passes: tuple[PassName, ...]) -> None:
        """A pass that failed stays failed until it is made, from any copy."""
        statement = """
            DELETE FROM failures WHERE (path = ?1 AND failed_pass IS NULL)
            OR ((path = ?1 OR media_id = ?2) AND failed_pass IN (SELECT value FROM json_each(?3)))
        """
        self._write(statement, printable(path), media_id, json.dumps(passes))

    def attempt_at(self, path: Path) -> Attempt | None:
        rows = self._database.run("SELECT passes, mode FROM failures WHERE path = ?", [printable(path)])
        return next((Attempt(tuple(json.loads(passes)), mode) for passes, mode in rows), None)

    def clear(self, path: Path) -> None:
        self._write("DELETE FROM failures WHERE path = ?", printable(path))

    def media_ids(self) -> set[str]:
        return {media_id for (media_id,) in self._database.run("SELECT media_id FROM failures") if media_id}

    def present(self) -> dict[Path, str]:
        """Failures of files on an offline drive stay stored, but are not listed."""
        self.prune(Path("/"))
        rows = self._database.run("SELECT path, message FROM failures")
        return {Path(path): message for path, message in rows if is_there(Path(path))}

    def passes(self) -> dict[Path, PassName]:
        """Which pass failed, in each file whose fault is not its own."""
        rows = self._database.run("SELECT path, failed_pass FROM failures WHERE failed_pass IS NOT NULL")
        return {Path(path): pass_name for path, pass_name in rows}

    def prune(self, folder: Path) -> None:
        # "0" is the character after "/".
        statement = """
            SELECT path, failures.media_id, locations.media_id FROM failures LEFT JOIN locations USING (path)
            WHERE path > ?1 || '/' AND path < ?1 || '0'
        """
        for path, failed_id, current_id in self._database.run(statement, [printable(folder).rstrip("/")]):
            if failed_id != current_id if failed_id else not is_there(Path(path)):
                self.clear(Path(path))

    def _write(self, statement: str, *values: str | None) -> None:
        """Tolerates a full disk, which may be the very failure being recorded. The job still reports it."""
        try:
            self._database.run(statement, values)
        except sqlite3.Error as error:
            log.warning("The outcome of %s is not recorded: %s", values[0], error)
