"""What hosts have reported of Resolve's projects, kept so that search never has to wait on Resolve."""

from pathlib import Path

from video_harness.index.database import Database
from video_harness.index.library.names import Names
from video_harness.protocol.primitives import PoolClip
from video_harness.serial import from_json, to_json

SCHEMA = """
CREATE TABLE IF NOT EXISTS pool_clips (
    project_id TEXT NOT NULL, clip_id TEXT NOT NULL, media_id TEXT NOT NULL, name TEXT NOT NULL, bin TEXT NOT NULL,
    clip BLOB NOT NULL, PRIMARY KEY (project_id, clip_id)
);
CREATE INDEX IF NOT EXISTS pool_clips_by_media ON pool_clips (media_id);
CREATE TABLE IF NOT EXISTS proxies (path TEXT PRIMARY KEY, proxy TEXT NOT NULL);
"""
_LATEST_PROJECT = "project_id = (SELECT project_id FROM pool_clips ORDER BY rowid DESC LIMIT 1)"


class KnownPools:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._names = Names(database)

    def remember(self, project_id: str, clips: list[tuple[str, PoolClip]], whole_pool: bool) -> None:
        rows = [(project_id, clip.clip_id, media_id, clip.name, clip.bin, to_json(clip)) for media_id, clip in clips]
        known = set(self._database.run("SELECT * FROM pool_clips WHERE project_id = ?", [project_id]))
        gone = {row[1] for row in known} - {row[1] for row in rows} if whole_pool else set()
        for clip_id in gone:
            self._database.run("DELETE FROM pool_clips WHERE project_id = ? AND clip_id = ?", [project_id, clip_id])
            self._names.drop(clip_id)
        for row, (media_id, clip) in zip(rows, clips, strict=True):
            if row not in known:
                self._names.set_for_pool_clip(clip, media_id)
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO pool_clips VALUES (?, ?, ?, ?, ?, ?)", rows)

    def with_linked_sound(self) -> list[tuple[str, PoolClip]]:
        rows = self._database.run("SELECT media_id, clip FROM pool_clips WHERE instr(clip, CAST('offset' AS BLOB))")
        return [(media_id, from_json(clip, PoolClip)) for media_id, clip in rows]

    def media_named(self, name: str) -> set[str]:
        """By Resolve's id for a clip, or by the clip's name."""
        return self._media_ids("clip_id = ?1 OR name = ?1 COLLATE NOCASE", name)

    def media_in_bin(self, name: str) -> set[str]:
        """In the project last seen. `name` is a bin's name or path, and empty for the whole pool."""
        inside = "(?1 = '' OR instr(lower('/' || bin || '/'), lower('/' || ?1 || '/')))"
        return self._media_ids(f"{_LATEST_PROJECT} AND {inside}", name.strip("/ "))

    def clips_of(self, media_id: str) -> list[PoolClip]:
        rows = self._database.run("SELECT clip FROM pool_clips WHERE media_id = ?", [media_id])
        return [from_json(clip, PoolClip) for (clip,) in rows]

    def clip_ids_of(self, project_id: str, media_id: str) -> list[str]:
        statement = "SELECT clip_id FROM pool_clips WHERE project_id = ? AND media_id = ?"
        return [clip_id for (clip_id,) in self._database.run(statement, [project_id, media_id])]

    def remember_proxy(self, path: Path, proxy: Path) -> None:
        self._database.run("INSERT OR REPLACE INTO proxies VALUES (?, ?)", [str(path), str(proxy)])

    def proxy_of(self, path: Path) -> Path | None:
        """The proxy that Resolve has linked to a file that we cannot decode."""
        proxies = (
            Path(proxy) for (proxy,) in self._database.run("SELECT proxy FROM proxies WHERE path = ?", [str(path)])
        )
        return next(filter(Path.is_file, proxies), None)

    def _media_ids(self, condition: str, value: str) -> set[str]:
        return {row[0] for row in self._database.run(f"SELECT media_id FROM pool_clips WHERE {condition}", [value])}
