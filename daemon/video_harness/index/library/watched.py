"""The folders that are indexed as footage lands in them."""

from pathlib import Path

from msgspec import Struct

from video_harness.index.database import Database
from video_harness.media import PassName, SampleMode
from video_harness.serial import from_json, to_json

SCHEMA = "CREATE TABLE IF NOT EXISTS watched (path TEXT PRIMARY KEY, folder BLOB NOT NULL);"


class WatchedFolder(Struct, frozen=True, kw_only=True):
    path: str
    mount: str
    """Linux leaves an empty folder where a drive was, which only this tells from an emptied drive."""
    mode: SampleMode
    passes: tuple[PassName, ...] | None
    """None follows the setting."""
    environment: dict[str, str]


class WatchedFolders:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, folder: WatchedFolder) -> None:
        self._database.run("INSERT OR REPLACE INTO watched VALUES (?, ?)", [folder.path, to_json(folder)])

    def remove(self, path: Path) -> None:
        self._database.run("DELETE FROM watched WHERE path = ?", [str(path)])

    def all(self) -> list[WatchedFolder]:
        return [from_json(folder, WatchedFolder) for (folder,) in self._database.run("SELECT folder FROM watched")]
