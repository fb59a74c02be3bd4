"""Puts a backup in place of what a home holds. Nothing is replaced until the backup has been checked and all that it
replaces has been set aside, so an interrupted restore loses nothing and can be run again."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from video_harness.core.atomic import replacing, write_atomically
from video_harness.core.errors import StorageError
from video_harness.home import Home
from video_harness.protocol.backups import Restored
from video_harness.store.backup.archive import scratch_home, settings_files, sidecars_in, unpack, write_archive
from video_harness.store.backup.repair import add_rows, salvage
from video_harness.store.database import Database
from video_harness.store.library import Library
from video_harness.store.library.checking import write_ahead_log_of
from video_harness.store.library.former_locations import FormerLocations
from video_harness.store.library.migrations import migrate
from video_harness.store.library.selects import SelectsLists
from video_harness.store.library.snapshots import newest_good_snapshot

# These describe the drives, not the editor's choices. Keeping them leaves footage indexed since the backup in search.
_WHERE_FOOTAGE_LIES = ("locations", "former_locations", "names", "whole_ids", "fingerprints", "requested_media")
# The scheduler goes on with these, so they must still be there at the next start.
_WORK_IN_HAND = ("jobs", "job_files")


def restore_while_open(home: Home, source: Path, library: Database) -> Restored:
    with _staging(home) as staged:
        has_settings = unpack(source, staged)
        _bring_up_to_date(staged.library_file)
        # Block other writers: a change made between the safety copy and the swap would be lost from both.
        with library.exclusively() as connection, closing(Library(staged.library_file)) as restored:
            with replacing(set_aside := _aside(home, "before-restore", ".zip"), private=True) as draft:
                write_archive(home, library, draft)
            add_rows(library, restored.database, _WHERE_FOOTAGE_LIES + _WORK_IN_HAND)
            _continue_ids(library, restored.database)
            # The backup's work is on files as they were then, and some have been rewritten since.
            for old_media_id, new_media_id in FormerLocations(library).successions():
                restored.carry_over(old_media_id, new_media_id)
            with restored.database.exclusively() as replacement:
                replacement.backup(connection)
            library.run("PRAGMA wal_checkpoint(TRUNCATE)")
        sidecars = _put_files(staged, home) if has_settings else 0
    return Restored(file=str(source), set_aside=str(set_aside), sidecars=sidecars)


def restore_over_damage(home: Home, source: Path) -> Restored:
    """For a library that cannot be opened. No daemon may be running."""
    with _staging(home) as staged:
        has_settings = unpack(source, staged)
        set_aside = _swap_library(staged, home)
        sidecars = _put_files(staged, home) if has_settings else 0
    return Restored(file=str(source), set_aside=str(set_aside), sidecars=sidecars)


def repair(home: Home) -> Restored:
    """No daemon may be running."""
    with _staging(home) as staged:
        if snapshot := newest_good_snapshot(home.library_file):
            shutil.copyfile(snapshot, staged.library_file)
        unread = salvage(home.library_file, staged.library_file)
        set_aside = _swap_library(staged, home)
    outcome = (
        f"What is missing there is as it was in {snapshot}."
        if snapshot
        else "With no copy to fill them from, what is missing is lost."
    )
    warnings = [f"These parts could not be read whole: {', '.join(unread)}. {outcome}"] if unread else []
    return Restored(file=str(snapshot) if snapshot else None, set_aside=str(set_aside), warnings=warnings)


@contextmanager
def _staging(home: Home) -> Iterator[Home]:
    try:
        home.backups.mkdir(exist_ok=True)
        with scratch_home(home) as staged:
            yield staged
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"The restore did not finish: {error}. Nothing is lost. Check that {home.folder} has room, and repeat it."
        ) from error


def _aside(home: Home, kind: str, suffix: str = "") -> Path:
    return home.backups / f"{kind}-{datetime.now():%Y-%m-%d-%H%M%S-%f}{suffix}"


def _bring_up_to_date(library_file: Path) -> None:
    with closing(Database(library_file)) as database:
        migrate(database)
        SelectsLists(database).revise_all()


def _continue_ids(current: Database, restored: Database) -> None:
    """Ids are not reused after a restore, or an Undo button still on screen could act on a different row."""
    for table, last_id in current.run("SELECT name, seq FROM sqlite_sequence WHERE name != 'answers'"):
        if not restored.run(
            "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ? RETURNING 1", [last_id, table]
        ):
            restored.put("sqlite_sequence", name=table, seq=last_id)


def _swap_library(staged: Home, home: Home) -> Path:
    """A library that cannot be opened cannot be archived either, so its files are set aside as they are."""
    _bring_up_to_date(staged.library_file)
    library, log = home.library_file, write_ahead_log_of(home.library_file)
    (set_aside := _aside(home, "damaged")).mkdir()
    for file in filter(os.path.exists, (library, log, *settings_files(home))):
        with replacing(set_aside / file.name, private=True) as draft:
            shutil.copyfile(file, draft)
    with replacing(library, private=True) as draft:
        shutil.copyfile(staged.library_file, draft)
        log.unlink(missing_ok=True)  # SQLite would apply the old library's log to the new one.
    return set_aside


def _put_files(staged: Home, home: Home) -> int:
    """The settings become the backup's. Only sidecars that the home lacks are added, and their number is given."""
    for saved, current in zip(settings_files(staged), settings_files(home), strict=True):
        if saved.exists():
            write_atomically(current, saved.read_bytes())
        else:
            current.unlink(missing_ok=True)
    lacking = [saved for saved in sidecars_in(staged) if not (home.sidecars / saved.name).exists()]
    for saved in lacking:
        saved.rename(home.sidecars / saved.name)
    return len(lacking)
