"""Leaves no trace of removed media in the catalog's files. Indexing waits for it, but searches do not."""

from video_harness.store.catalog import passages, sealing
from video_harness.store.catalog.contents import Contents


def erase_removed(contents: Contents) -> None:
    """Deleted words linger in the full-text index, in free space and in the log, so all three are rewritten."""
    database = contents.writer
    if not database.run("SELECT 1 FROM unerased LIMIT 1"):
        return
    with contents.sealing, contents.writing:
        sealing.rewrite_without_removed(contents)
        passages.merge_index(database)
        database.run("VACUUM")
        ((is_blocked, *_),) = database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        if not is_blocked:
            database.run("DELETE FROM unerased")
