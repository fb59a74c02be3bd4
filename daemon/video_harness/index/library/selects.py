"""The editor's selects lists."""

from video_harness.errors import GuardFailed
from video_harness.index.database import Database
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import ListSummary
from video_harness.serial import from_json, to_json

SCHEMA = "CREATE TABLE IF NOT EXISTS selects (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, ranges TEXT NOT NULL);"


class SelectsLists:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[ListSummary]:
        rows = self._database.run("SELECT name, revision, json_array_length(ranges) FROM selects ORDER BY name")
        return [ListSummary(*row) for row in rows]

    def get(self, name: str) -> tuple[int, list[SourceRange]]:
        rows = self._database.run("SELECT revision, ranges FROM selects WHERE name = ?", [name])
        return (rows[0][0], from_json(rows[0][1], list[SourceRange])) if rows else (0, [])

    def add(self, name: str, ranges: list[SourceRange]) -> ListSummary:
        with self._database.transaction():
            revision, held = self.get(name)
            known = {_identity(each) for each in held}
            new = {_identity(each): each for each in ranges if _identity(each) not in known}
            return self.replace(name, revision, [*held, *new.values()])

    def replace(self, name: str, revision: int, ranges: list[SourceRange]) -> ListSummary:
        with self._database.transaction() as connection:
            if self.get(name)[0] != revision:
                raise GuardFailed(f"The list {name} has changed since it was read. Read it again, and repeat.")
            row = (name, revision + 1, to_json(ranges).decode())
            connection.execute("INSERT OR REPLACE INTO selects VALUES (?, ?, ?)", row)
        return ListSummary(name, revision + 1, len(ranges))

    def delete(self, name: str) -> None:
        self._database.run("DELETE FROM selects WHERE name = ?", [name])


def _identity(wanted: SourceRange) -> tuple[str, int, int]:
    return wanted.media_id, wanted.source_in, wanted.source_out
