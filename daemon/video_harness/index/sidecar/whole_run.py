"""A finished run on its way between machines. As bytes it is a sidecar that holds that run alone."""

import io
from pathlib import Path
from typing import IO, NamedTuple, Self

from msgspec import structs

from video_harness.index.sidecar import appending_to, as_lines, parse_sidecar, sidecar_path
from video_harness.index.sidecar.records import Checkpoint, Finding, Header, Recipe, RunEnd, RunStart, Thumbnail
from video_harness.serial import from_json


class WholeRun(NamedTuple):
    header: Header
    recipe: Recipe
    findings: list[Finding]
    resume: str

    @classmethod
    def from_sidecar(cls, folder: Path, media_id: str, pass_name: str) -> Self | None:
        """The newest finished run of that pass, if there is one."""
        path = sidecar_path(folder, media_id)
        try:
            with path.open("rb") as file:
                return cls._read(file, path, pass_name)
        except FileNotFoundError:
            return None

    @classmethod
    def from_bytes(cls, data: bytes, origin: Path, media_id: str, recipe: Recipe) -> Self | None:
        """None if it is torn, or is some other run. Raises StorageError if it is not ours to read."""
        run = cls._read(io.BytesIO(data), origin, recipe.pass_name)
        return run if run and (run.header.media_id, run.recipe) == (media_id, recipe) else None

    def to_bytes(self) -> bytes:
        checkpoint = Checkpoint(run=1, findings=len(self.findings), resume=self.resume)
        return as_lines([self.header, RunStart(run=1, recipe=self.recipe), *self._as_run(1), checkpoint, RunEnd(run=1)])

    def add_to_sidecar(self, folder: Path) -> None:
        """It becomes the newest run there."""
        with appending_to(folder, self.header) as writer:
            run = writer.start(self.recipe, afresh=True)
            writer.checkpoint(run, self._as_run(run.number), self.resume)
            writer.end(run)

    def _as_run(self, number: int) -> list[Finding]:
        return [structs.replace(finding, run=number) for finding in self.findings]

    @classmethod
    def _read(cls, file: IO[bytes], origin: Path, pass_name: str) -> Self | None:
        sidecar = parse_sidecar(file, origin)
        if sidecar is None or (run := sidecar.current(pass_name)) is None or not run.finished:
            return None
        findings = list(run.findings)
        for offset in run.thumbnail_offsets.values():
            file.seek(offset)
            findings.append(from_json(file.readline(), Thumbnail))
        return cls(sidecar.header, run.recipe, findings, run.resume or "")
