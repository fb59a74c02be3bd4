"""The names and terms that Whisper is told to expect in each folder's footage."""

from collections.abc import Iterable
from pathlib import Path

from video_harness.media.files.paths import sql_under
from video_harness.store.database import Database


class SpeechTerms:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(self, folder: Path, terms: Iterable[str]) -> None:
        with self._database.transaction(durable=True):
            self._database.run("DELETE FROM speech_terms WHERE folder = ?", [str(folder)])
            for term in terms:
                self._database.put("speech_terms", folder=str(folder), term=term)

    def follow(self, old: Path, new: Path) -> None:
        """Those of a folder that has been renamed, and of the folders inside it."""
        for folder, terms in self.by_folder().items():
            if folder.is_relative_to(old) and (there := new / folder.relative_to(old)).is_dir():
                self.replace(there, dict.fromkeys([*self.by_folder().get(there, ()), *terms]))
                self.replace(folder, ())

    def by_folder(self) -> dict[Path, list[str]]:
        found = dict[Path, list[str]]()
        for folder, term in self._database.run("SELECT folder, term FROM speech_terms ORDER BY folder, rowid"):
            found.setdefault(Path(folder), []).append(term)
        return found

    def for_clip(self, path: Path) -> list[str]:
        """Those of every folder above it, the nearest first."""
        statement = f"SELECT term FROM speech_terms WHERE {sql_under('?1', 'folder')} ORDER BY folder DESC, rowid"
        return [term for (term,) in self._database.run(statement, [str(path)])]
