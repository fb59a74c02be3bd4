"""A job may leave alone the files that were searchable already."""

from video_harness.store.database import Database


def upgrade(database: Database) -> None:
    database.run("ALTER TABLE jobs ADD COLUMN only_new INTEGER NOT NULL DEFAULT 0")
