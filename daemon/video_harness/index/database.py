"""One SQLite connection that threads can share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PLACE_BITS = 24


def rows_of(key: int) -> range:
    """A clip's moments or passages are one run of row ids: its key, then their place in it."""
    return range(key << PLACE_BITS, (key + 1) << PLACE_BITS)


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
        # Large pages waste less room on vectors.
        pragmas = "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        self._connection.executescript(pragmas + schema)

    def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.transaction() as connection:
            return connection.execute(statement, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()
