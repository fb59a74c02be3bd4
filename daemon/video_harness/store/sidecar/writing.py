"""Appends to a sidecar, so that whenever the writer dies, all up to its last checkpoint can be read."""

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from video_harness.core.errors import StorageError
from video_harness.store.sidecar import Run, Sidecar, as_lines, corrected, read_sidecar, sidecar_path
from video_harness.store.sidecar.correcting import correction
from video_harness.store.sidecar.records import (
    BUILT_IN_TYPES,
    Checkpoint,
    Header,
    Recipe,
    Record,
    RecordTypes,
    RunEnd,
    RunStart,
    type_name,
)


class SidecarWriter:
    def __init__(self, path: Path, file: IO[bytes], header: Header, types: RecordTypes) -> None:
        self._path, self._file = path, file
        found = read_sidecar(path, types)
        self.sidecar = found or Sidecar(header, [], 1)
        self._cut_torn_line()
        if found is None:
            self._append([header])
        elif record := correction(found.header, header):
            self._append([record])
            found.header = corrected(found.header, record)

    def start(self, recipe: Recipe, afresh: bool) -> Run:
        """Take up the unfinished run with this recipe, or begin a new one."""
        run = (None if afresh else self.sidecar.resumable(recipe)) or Run(self.sidecar.next_run_number, recipe)
        self.sidecar.next_run_number = max(self.sidecar.next_run_number, run.number + 1)
        self._append([RunStart(run=run.number, recipe=recipe)])
        return run

    def checkpoint(self, run: Run, findings: Sequence[Record], resume: str) -> None:
        run.findings_written += len(findings)
        run.by_type.update(type_name(type(finding)) for finding in findings)
        checkpoint = Checkpoint(run=run.number, findings=run.findings_written, resume=resume, by_type=dict(run.by_type))
        self._append([*findings, checkpoint])

    def end(self, run: Run, discarded: bool = False) -> None:
        self._append([RunEnd(run=run.number, discarded=discarded)])
        os.fsync(self._file.fileno())

    def add_whole_run(self, lines: bytes) -> None:
        """From its start to its end, and numbered `sidecar.next_run_number`."""
        self._file.write(lines)
        self._file.flush()
        os.fsync(self._file.fileno())

    def _append(self, records: Sequence[Header | Record]) -> None:
        self._file.write(as_lines(records))
        self._file.flush()

    def _cut_torn_line(self) -> None:
        with self._path.open("rb") as file:
            self._file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))


@contextmanager
def appending_to(folder: Path, header: Header, types: RecordTypes = BUILT_IN_TYPES) -> Iterator[SidecarWriter]:
    """Holds the sidecar's lock, which the system releases if the process dies. `header` corrects the facts in it."""
    path = sidecar_path(folder, header.media_id)
    try:
        with path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield SidecarWriter(path, file, header, types)
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. Free some space or check the folder, then index again; "
            "it goes on where it stopped."
        ) from error


def correct_facts(folder: Path, header: Header) -> None:
    """Does nothing to a sidecar that has gone, or that a pass is writing: that pass corrects it."""
    path, flags = sidecar_path(folder, header.media_id), os.O_WRONLY | os.O_APPEND
    with suppress(FileNotFoundError, BlockingIOError), os.fdopen(os.open(path, flags), "ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        SidecarWriter(path, file, header, BUILT_IN_TYPES)
