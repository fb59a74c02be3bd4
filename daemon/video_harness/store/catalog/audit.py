"""Compares what the catalog's files hold with what they should. Each check raises CatalogDamaged."""

from video_harness.core.serial import to_json
from video_harness.store.catalog import embeddings, kinds, labels, passages, segments
from video_harness.store.catalog.checksums import CatalogDamaged
from video_harness.store.catalog.contents import Contents
from video_harness.store.catalog.entries import Entry, read_clip, read_entries
from video_harness.store.clip import Digest, pack_vectors
from video_harness.store.database import PLACE_BITS

_MEDIA_KEY_OF = {
    "clips": "key",
    "vectors": "key",
    "passages": f"rowid >> {PLACE_BITS}",
    "labels": f"row >> {PLACE_BITS}",
    "kinds": "key",
    "embeddings": "key",
}


def check_files(contents: Contents) -> None:
    database = contents.writer
    with contents.sealing, contents.writing:
        database.run("PRAGMA shrink_memory")  # Cached pages would hide damage on the disk.
        contents.reader.run("PRAGMA shrink_memory")
        if database.run("PRAGMA quick_check(1)") != [("ok",)]:
            raise CatalogDamaged("its pages are damaged")
        if read_entries(database) != contents.entries:
            raise CatalogDamaged("its list of media has changed")
        for table, key in _MEDIA_KEY_OF.items():
            if database.run(f"SELECT 1 FROM {table} WHERE {key} NOT IN (SELECT key FROM media) LIMIT 1"):
                raise CatalogDamaged(f"it holds {table} that belong to no media")
        passages.check_index(database)
        for segment in segments.read_segments(database, contents.file):
            segment.packed_codes()
        for segment in contents.vectors.segments:
            segments.read_media_ids(database, segment)


def check_media(contents: Contents, entry: Entry, digest: Digest) -> None:
    database, vectors = contents.writer, contents.vectors.vectors_of(entry.key, entry.summary.moments)
    agreements = {
        "summary": entry.summary == digest.summary,
        "shots": to_json(read_clip(database, entry.key)) == to_json(digest.clip),
        "vectors": pack_vectors(vectors) == digest.packed_vectors,
        "words": passages.are_stored(database, entry.key, digest.clip),
        "labels": labels.are_stored(database, entry.key, digest.ranges),
        "objects": kinds.are_stored(database, entry.key, digest.clip),
        "embeddings": embeddings.are_stored(database, entry.key, digest.embeddings),
    }
    for part, agrees in agreements.items():
        if not agrees:
            raise CatalogDamaged(f"it differs from the sidecar of {digest.clip.media_id} in its {part}")
