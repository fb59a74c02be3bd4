"""`library.db`: what is the user's own, and cannot be rebuilt from sidecars."""

import sqlite3
from pathlib import Path

from video_harness.errors import StorageError
from video_harness.index.database import Database
from video_harness.index.library import corrections, history, jobs, locations, luts, names, pool, selects, watched

_TABLES = (corrections, names, history, locations, luts, pool, selects, jobs, watched)


class Library:
    def __init__(self, file: Path) -> None:
        try:
            self._database = Database(file, "".join(module.SCHEMA for module in _TABLES))
        except sqlite3.Error as error:
            raise StorageError(
                f"{file} cannot be opened: {error}. Restore it from a backup, or move it away and index your "
                "folders again; nothing is analysed twice."
            ) from error
        self.locations = locations.Locations(self._database)
        self.luts = luts.LutChoices(self._database)
        self.pools = pool.KnownPools(self._database)
        self.selects = selects.SelectsLists(self._database)
        self.history = history.History(self._database)
        self.names = names.Names(self._database)
        self.corrections = corrections.Corrections(self._database)
        self.jobs = jobs.StoredJobs(self._database)
        self.watched = watched.WatchedFolders(self._database)

    def close(self) -> None:
        self._database.close()
