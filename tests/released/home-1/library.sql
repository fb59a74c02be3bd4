BEGIN TRANSACTION;
CREATE TABLE answers (answer_id INTEGER PRIMARY KEY AUTOINCREMENT, answer BLOB NOT NULL);
CREATE TABLE failures (path TEXT PRIMARY KEY, message TEXT NOT NULL);
CREATE TABLE jobs (
    job_id TEXT PRIMARY KEY, request BLOB NOT NULL, asked_at REAL NOT NULL, paused INTEGER NOT NULL, ending BLOB
);
CREATE TABLE locations (
    path TEXT PRIMARY KEY, media_id TEXT NOT NULL, stamp TEXT NOT NULL, mount TEXT NOT NULL,
    name TEXT NOT NULL, stem TEXT NOT NULL
);
INSERT INTO "locations" VALUES('/Volumes/Card/reel.mp4','6e44266f-40b2-2547-0635-2e2f81b5046b','325453:1798232218820311855:1798232218820311855','/Volumes/Card','reel.mp4','reel');
CREATE TABLE luts (path TEXT PRIMARY KEY, lut TEXT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE pool_clips (
    project_id TEXT NOT NULL, clip_id TEXT NOT NULL, media_id TEXT NOT NULL, name TEXT NOT NULL, bin TEXT NOT NULL,
    clip BLOB NOT NULL, PRIMARY KEY (project_id, clip_id)
);
CREATE TABLE proxies (path TEXT PRIMARY KEY, proxy TEXT NOT NULL);
CREATE TABLE rejections (
    query TEXT, media_id TEXT, source_in INTEGER, source_out INTEGER,
    PRIMARY KEY (query, media_id, source_in, source_out)
);
INSERT INTO "rejections" VALUES('a cat','6e44266f-40b2-2547-0635-2e2f81b5046b',0,50);
CREATE TABLE selects (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, ranges TEXT NOT NULL);
INSERT INTO "selects" VALUES('Keepers',1,'[{"media_id":"6e44266f-40b2-2547-0635-2e2f81b5046b","source_in":50,"source_out":100,"frame":null,"query":"coffee","caption":null,"confidence":1.0,"matched":[]}]');
CREATE TABLE verdicts (
    query TEXT, media_id TEXT, frame INTEGER, confirmed INTEGER NOT NULL, PRIMARY KEY (query, media_id, frame)
);
CREATE TABLE watched (path TEXT PRIMARY KEY, folder BLOB NOT NULL);
CREATE INDEX locations_by_media ON locations (media_id);
CREATE INDEX locations_by_stamp ON locations (stamp);
CREATE INDEX pool_clips_by_media ON pool_clips (media_id);
DELETE FROM "sqlite_sequence";
COMMIT;
