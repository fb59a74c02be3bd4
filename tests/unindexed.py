"""Footage that the library lists, without the wait for indexing it."""

import sqlite3
from contextlib import closing

from video_harness.media.files.identity import media_id_of
from video_harness.operations.changes import GetVersions
from video_harness.protocol.footage import Probe


def add_unindexed(harness, path):
    """As if a job for it had been stopped before its turn. Gives its media id."""
    harness.call(GetVersions())  # The daemon makes the library as it starts.
    with closing(sqlite3.connect(harness.home / "library.db")) as library, library:
        library.execute("INSERT OR IGNORE INTO requested_media (media_id) VALUES (?)", [media_id_of(path)])
    return harness.call(Probe(str(path))).media_id
