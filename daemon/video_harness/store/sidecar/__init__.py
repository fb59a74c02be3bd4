"""Reads `describe/<media_id>.jsonl`, the one lasting record of what is in a media."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TypeVar

import msgspec
from msgspec import structs

from video_harness.core.errors import StorageError
from video_harness.core.serial import from_json, to_json
from video_harness.store.sidecar.records import (
    BUILT_IN_TYPES,
    FORMAT,
    FORMAT_VERSION,
    Checkpoint,
    CorrectedFacts,
    Header,
    Recipe,
    Record,
    RecordTypes,
    RunEnd,
    RunStart,
    Thumbnail,
    UnknownRecord,
    type_name,
)

F = TypeVar("F", bound=Record)
_HEADER_START = f'{{"type":"header","format":"{FORMAT}"'.encode()


@dataclass
class Run:
    """A run as far as its last checkpoint."""

    number: int
    recipe: Recipe
    findings: list[Record] = field(default_factory=list)
    thumbnail_offsets: dict[int, int] = field(default_factory=dict)
    """Where each sampled frame's thumbnail lies in the sidecar. They are too large to hold."""
    line_offsets: list[int] = field(default_factory=list, compare=False)
    """Where each of its lines after the start lies, those of unknown types too."""
    findings_written: int = 0
    by_type: Counter[str] = field(default_factory=Counter)
    """How many findings it has of each known type."""
    unknown_records: int = 0
    resume: str | None = None
    finished: bool = False

    def all(self, kind: type[F]) -> list[F]:
        return [finding for finding in self.findings if isinstance(finding, kind)]


@dataclass
class Sidecar:
    header: Header
    """With its facts as last corrected."""
    runs: list[Run]
    next_run_number: int

    def current(self, pass_name: str) -> Run | None:
        """The newest finished run of a pass, else its newest unfinished one."""
        runs = [run for run in self.runs if run.recipe.pass_name == pass_name]
        return max(runs, key=lambda run: (run.finished, run.number), default=None)

    def resumable(self, recipe: Recipe) -> Run | None:
        newest = next((run for run in reversed(self.runs) if run.recipe.pass_name == recipe.pass_name), None)
        return newest if newest and newest.recipe == recipe and not newest.finished else None


def sidecar_path(folder: Path, media_id: str) -> Path:
    return folder / f"{media_id}.jsonl"


def read_sidecar(path: Path, types: RecordTypes = BUILT_IN_TYPES) -> Sidecar | None:
    """None when there is none yet. Raises StorageError for a file that is not ours to read or change."""
    try:
        with path.open("rb") as file:
            return parse_sidecar(file, path, types)
    except FileNotFoundError:
        return None


def parse_sidecar(file: IO[bytes], origin: Path, types: RecordTypes = BUILT_IN_TYPES) -> Sidecar | None:
    header = _read_header(origin, file.readline())
    return None if header is None else _read_runs(header, file, types)


def as_lines(records: Sequence[Header | Record]) -> bytes:
    return b"".join(to_json(record) + b"\n" for record in records)


def read_thumbnail(path: Path, offset: int) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return from_json(file.readline(), Thumbnail).jpeg


class _Version(msgspec.Struct):
    version: int
    facts_version: int = 0


def _read_header(path: Path, line: bytes) -> Header | None:
    if not line.endswith(b"\n") and _HEADER_START.startswith(line[: len(_HEADER_START)]):
        return None
    try:
        stated = from_json(line, _Version)
        if stated.version > FORMAT_VERSION and line.startswith(_HEADER_START):
            raise StorageError(f"{path} was written by a newer video-harness. Upgrade this one.")
        return structs.replace(from_json(line, Header), facts_version=stated.facts_version)
    except ValueError as error:
        raise StorageError(f"{path} is not a video-harness sidecar. Move it away, and index again.") from error


def _lines(file: IO[bytes], types: RecordTypes) -> Iterator[tuple[int, Record | UnknownRecord]]:
    """Whole lines that can be read, with their offsets."""
    offset = file.tell()
    for line in file:
        if line.endswith(b"\n") and (record := types.parse(line)):
            yield offset, record
        offset += len(line)


def _read_runs(header: Header, file: IO[bytes], types: RecordTypes) -> Sidecar:
    runs: dict[int, Run] = {}
    unconfirmed: list[tuple[int, Record | UnknownRecord]] = []
    number = last_number = 0
    for offset, record in _lines(file, types):
        if isinstance(record, CorrectedFacts):
            header = corrected(header, record)
            continue
        number = number if record.run is None else record.run
        last_number = max(last_number, number)
        if isinstance(record, RunStart):
            runs.setdefault(number, Run(number, record.recipe))
            unconfirmed.clear()
        elif (run := runs.get(number)) is None:
            continue
        elif isinstance(record, Checkpoint):
            _confirm(run, unconfirmed, offset)
            run.findings_written, run.resume = record.findings, record.resume
            if not _agrees(run, record, types):
                del runs[number]
        elif isinstance(record, RunEnd):
            if record.discarded or any(not isinstance(each, UnknownRecord) for _, each in unconfirmed):
                del runs[number]
            _confirm(run, unconfirmed, offset)
            run.finished = True
        elif isinstance(record, UnknownRecord) and run.finished:
            run.line_offsets.append(offset)
        else:
            unconfirmed.append((offset, record))
    return Sidecar(header, list(runs.values()), last_number + 1)


def corrected(header: Header, record: CorrectedFacts) -> Header:
    return structs.replace(header, facts=record.facts, facts_version=record.facts_version)


def _confirm(run: Run, unconfirmed: list[tuple[int, Record | UnknownRecord]], confirming_offset: int) -> None:
    """Moves the records that a checkpoint or an end has confirmed into the run."""
    for offset, record in unconfirmed:
        run.line_offsets.append(offset)
        if isinstance(record, UnknownRecord):
            run.unknown_records += 1
            continue
        run.by_type[type_name(type(record))] += 1
        if isinstance(record, Thumbnail):
            run.thumbnail_offsets[record.source_frame] = offset
        else:
            run.findings.append(record)
    run.line_offsets.append(confirming_offset)
    unconfirmed.clear()


def _agrees(run: Run, checkpoint: Checkpoint, types: RecordTypes) -> bool:
    """Whether no line was lost. The checkpoint's total may or may not include records of unknown types."""
    has_lost_a_line = any(run.by_type[name] < checkpoint.by_type.get(name, 0) for name in types.names)
    return not has_lost_a_line and 0 <= checkpoint.findings - run.by_type.total() <= run.unknown_records
