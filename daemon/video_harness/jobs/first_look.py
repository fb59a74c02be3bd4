"""Chooses the clips that are made roughly searchable before any is indexed in full."""

from collections.abc import Iterable
from contextlib import suppress

from video_harness.jobs.work_list import FileWork
from video_harness.passes.picture import PICTURE
from video_harness.store.catalog import Catalog

# With less than this to index, the picture pass itself is done about as soon.
_LEAST_BYTES, _LEAST_BYTES_ALONE = 8_000_000, 200_000_000


def worth_a_first_look(files: Iterable[FileWork], catalog: Catalog, *, is_busy: bool) -> list[int]:
    """Their places, newest first. `is_busy` says that other jobs may keep them waiting."""

    def is_new(file: FileWork) -> bool:
        summary = catalog.summary(file.media_id) if file.media_id else None
        return file.kind == "video" and file.pending[:1] == (PICTURE.name,) and not (summary and summary.is_searchable)

    new = list(filter(is_new, files))
    if sum(file.size_bytes for file in new) < (_LEAST_BYTES if is_busy or len(new) > 1 else _LEAST_BYTES_ALONE):
        return []
    return [file.place for file in sorted(new, key=_modified_at, reverse=True)]


def _modified_at(file: FileWork) -> float:
    with suppress(OSError):  # An image sequence is no file, and one that has gone is reported at its turn.
        return file.path.stat().st_mtime
    return 0
