"""The editor's stories. Each plan is one JSON document, which `story/` reads."""

from typing import NamedTuple

from video_harness.core.errors import InvalidRequest
from video_harness.store.database import Database

_VERSIONS_OF_A_BRIEF = 20


class StoredStory(NamedTuple):
    name: str
    revision: int
    """Never the same twice, even after a restore."""
    plan: str


class StoredStories:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[StoredStory]:
        rows = self._database.run("SELECT name, revision, plan FROM stories ORDER BY name")
        return [StoredStory(*row) for row in rows]

    def find(self, name: str) -> StoredStory | None:
        rows = self._database.run("SELECT name, revision, plan FROM stories WHERE name = ?", [name])
        return StoredStory(*rows[0]) if rows else None

    def earlier(self, name: str) -> list[StoredStory]:
        statement = "SELECT name, revision, plan FROM earlier_stories WHERE name = ? ORDER BY revision DESC"
        return [StoredStory(*row) for row in self._database.run(statement, [name])]

    def save(self, name: str, plan: str, over_revision: int) -> int:
        """Gives its revision. `over_revision` is the one that the caller read, or 0 if there was none."""
        with self._database.transaction(durable=True):
            before = self.find(name)
            if (before.revision if before else 0) != over_revision:
                raise InvalidRequest(f"The story {name!r} has been changed meanwhile. Read it again, and repeat this.")
            if before and before.plan == plan:
                return before.revision
            self._set_aside(name)
            return self._database.put("stories", name=name, plan=plan)

    def delete(self, name: str) -> None:
        with self._database.transaction(durable=True):
            self._set_aside(name)
            self._database.run("DELETE FROM stories WHERE name = ?", [name])

    def carry_over(self, old_media_id: str, new_media_id: str) -> None:
        for table in ("stories", "earlier_stories"):
            statement = f"UPDATE {table} SET plan = replace(plan, ?1, ?2) WHERE instr(plan, ?1)"
            self._database.run(statement, [old_media_id, new_media_id])

    def _set_aside(self, name: str) -> None:
        """Swaps come by the dozen, so only versions of the same brief make room for each other."""
        self._database.run(
            "INSERT OR REPLACE INTO earlier_stories SELECT revision, name, plan FROM stories WHERE name = ?", [name]
        )
        self._database.run(
            "DELETE FROM earlier_stories WHERE revision IN (SELECT earlier.revision"
            " FROM earlier_stories AS earlier JOIN stories USING (name)"
            " WHERE name = ? AND json_extract(earlier.plan, '$.brief') = json_extract(stories.plan, '$.brief')"
            " ORDER BY earlier.revision DESC LIMIT -1 OFFSET ?)",
            [name, _VERSIONS_OF_A_BRIEF],
        )
