"""When segments are made, merged and rewritten. Each takes seconds, so it is built while searches go on."""

from collections.abc import Collection, Iterator

from video_harness.core.errors import StorageError
from video_harness.store.catalog import segments, unsealed
from video_harness.store.catalog.checksums import CatalogDamaged
from video_harness.store.catalog.contents import Contents
from video_harness.store.catalog.records import RECORD_BYTES
from video_harness.store.catalog.segments import Segment

SMALL_SEGMENT_MOMENTS = 16_384
LARGE_SEGMENT_MOMENTS = 131_072


def seal_if_due(contents: Contents, *, only_large: bool = False) -> None:
    """Small segments are merged as soon as they would make a large one. So are large ones that are mostly dead."""
    index, due = contents.vectors, LARGE_SEGMENT_MOMENTS if only_large else SMALL_SEGMENT_MOMENTS
    if index.unsealed.moments < due or not contents.sealing.acquire(blocking=False):
        return
    try:
        with contents.lock:
            waiting, keys = index.unsealed.moments, list(index.unsealed.counts)
            small = [each for each in index.segments if each.live_moments < LARGE_SEGMENT_MOMENTS // 2]
            is_enough = waiting + sum(each.live_moments for each in small) >= LARGE_SEGMENT_MOMENTS
            merged = [each for each in small if is_enough or not each.live_moments]
        if waiting >= due:
            _seal(contents, merged, keys)
    finally:
        contents.sealing.release()


def rewrite_without_removed(contents: Contents) -> None:
    """Every segment with vectors of a media that has gone, even from before it was last indexed."""
    for segment in list(contents.vectors.segments):
        if (
            not segment.is_live.all()
            and set(segments.read_media_ids(contents.writer, segment)) - contents.entries.keys()
        ):
            _seal(contents, [segment], [])


def _seal(contents: Contents, old: Collection[Segment], unsealed_keys: list[int]) -> None:
    """Clips may be added, changed or removed meanwhile."""
    index, media_ids = contents.vectors, list[str]()

    def live_clips() -> Iterator[tuple[int, bytes]]:
        for key in sorted([*unsealed_keys, *(key for each in old for key in each.keys.tolist())]):
            with contents.lock:
                if key not in index:
                    continue
                media_ids.append(media_id := contents.media_ids[key])
                records = index.records_of(key)
                if len(records) != contents.entries[media_id].summary.moments * RECORD_BYTES:
                    raise CatalogDamaged("it has the wrong number of vectors")
            yield key, records

    try:
        new = Segment.written(contents.file, live_clips())
    except FileNotFoundError:
        raise
    except OSError as error:
        raise StorageError(f"{contents.file.parent} cannot be written: {error.strerror}. Free some space.") from error
    try:
        with contents.change() as change:
            for each in old:
                segments.delete_segment(change.connection, each)
            for key in unsealed_keys:
                unsealed.delete_vectors(change.connection, key)
            if new:
                segments.insert_segment(change.connection, new, media_ids)
            change.commit()
            index.replace(old, new)
    finally:
        for each in {*old, *filter(None, [new])}.difference(index.segments):
            each.file.unlink(missing_ok=True)
