"""A finished run on its way between machines. As bytes it is a sidecar that holds that run alone."""

import io
from pathlib import Path
from typing import IO, NamedTuple, Self

from msgspec import Raw

from video_harness.core.serial import from_json, to_json
from video_harness.store.sidecar import as_lines, parse_sidecar, sidecar_path
from video_harness.store.sidecar.records import BUILT_IN_TYPES, Header, Recipe, RecordTypes, RunStart
from video_harness.store.sidecar.writing import appending_to


class WholeRun(NamedTuple):
    header: Header
    recipe: Recipe
    records: list[dict[str, Raw]]
    """All that follow its start, less their run number. They stay undecoded, so unknown types and fields are kept."""

    @classmethod
    def from_sidecar(
        cls, folder: Path, media_id: str, pass_name: str, types: RecordTypes = BUILT_IN_TYPES
    ) -> Self | None:
        """The newest finished run of that pass, if there is one."""
        path = sidecar_path(folder, media_id)
        try:
            with path.open("rb") as file:
                return cls._read(file, path, pass_name, types)
        except FileNotFoundError:
            return None

    @classmethod
    def from_bytes(cls, data: bytes, origin: Path, media_id: str, recipe: Recipe, types: RecordTypes) -> Self | None:
        """None if it is torn, or is some other run. Raises StorageError if it is not ours to read."""
        run = cls._read(io.BytesIO(data), origin, recipe.pass_name, types)
        return run if run and (run.header.media_id, run.recipe) == (media_id, recipe) else None

    def to_bytes(self) -> bytes:
        return as_lines([self.header]) + self._as_run(1)

    def add_to_sidecar(self, folder: Path) -> None:
        """It becomes the newest run there."""
        with appending_to(folder, self.header) as writer:
            writer.add_whole_run(self._as_run(writer.sidecar.next_run_number))

    def _as_run(self, number: int) -> bytes:
        renumbered = (to_json({"type": record["type"], "run": number, **record}) + b"\n" for record in self.records)
        return as_lines([RunStart(run=number, recipe=self.recipe)]) + b"".join(renumbered)

    @classmethod
    def _read(cls, file: IO[bytes], origin: Path, pass_name: str, types: RecordTypes) -> Self | None:
        sidecar = parse_sidecar(file, origin, types)
        if sidecar is None or (run := sidecar.current(pass_name)) is None or not run.finished:
            return None
        records = []
        for offset in run.line_offsets:
            file.seek(offset)
            fields = from_json(file.readline(), dict[str, Raw])
            records.append({name: value for name, value in fields.items() if name != "run"})
        return cls(sidecar.header, run.recipe, records)
