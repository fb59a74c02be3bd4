"""What each story was before it was planned again, changed or deleted."""

from video_harness.store.database import Database


def upgrade(database: Database) -> None:
    database.run("CREATE TABLE earlier_stories (revision INTEGER PRIMARY KEY, name TEXT NOT NULL, plan TEXT NOT NULL)")
