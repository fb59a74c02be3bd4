"""Backups and movies, which must be whole if they are there, and there if they were acknowledged."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.soak.caller import Caller
from benchmarks.soak.files import fault_in_backup, fault_in_movie
from benchmarks.soak.ledger import Ledger, State, Subject
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.movies import RenderMovie
from video_harness.protocol.requests import Request

BACKUP_NAME, MOVIE_NAME = "Backup.zip", "Reel.mp4"


class Backups:
    """For the ledger's thread. A restore must bring back just what the ledger held when the backup was made."""

    def __init__(self, caller: Caller, ledger: Ledger, folder: Path) -> None:
        self._caller, self._ledger, self._file = caller, ledger, folder / BACKUP_NAME
        self._saved: dict[Subject, State] | None = None

    def back_up(self, chance: Random) -> None:
        states, request = self._ledger.check_all(), Backup(str(self._file), sidecars=chance.random() < 0.3)
        self._saved = states if _write(self._caller, "backups", request, self._file, fault_in_backup) else None

    def restore(self) -> None:
        if self._saved:
            outcome = self._caller.attempt(Restore(str(self._file)))
            self._ledger.expect(self._saved, outcome)
            self._caller.tally.work["restores"] += outcome == "done"


def render(caller: Caller, list_name: str, frames: int, folder: Path, chance: Random) -> None:
    file = folder / MOVIE_NAME
    if chance.random() < 0.5:
        file.unlink(missing_ok=True)
    request = RenderMovie(list_name, str(file), size="160x90")
    _write(caller, "movies", request, file, partial(fault_in_movie, frames=frames))


def _write(
    caller: Caller, kind: str, request: Request[Any], file: Path, fault_in: Callable[[Path], str | None]
) -> bool:
    was_there, is_done = file.exists(), caller.attempt(request) == "done"
    if not file.exists() and (is_done or was_there):
        caller.tally.fault("lost", f"{file} is not there")
    elif file.exists() and (fault := fault_in(file)):
        caller.tally.fault("damaged files", fault)
    caller.tally.work[kind] += is_done
    return is_done
