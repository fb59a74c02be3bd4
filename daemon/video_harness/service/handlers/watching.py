"""Watched folders."""

from pathlib import Path

from video_harness.errors import InvalidRequest
from video_harness.index.files.access import check_readable
from video_harness.index.files.paths import mount_of
from video_harness.index.library.watched import WatchedFolder
from video_harness.protocol.watching import ListWatched, Unwatch, Watch, WatchStatus
from video_harness.service.call import Call, handler
from video_harness.service.lookup import as_path


@handler
def watch(call: Call, request: Watch) -> list[WatchStatus]:
    folders = _folders(request.folders)
    for folder in folders:
        check_readable(folder)
    for folder in folders:
        call.watcher.add(
            WatchedFolder(
                path=str(folder),
                mount=str(mount_of(folder)),
                mode=request.sample_mode,
                passes=request.passes,
                environment=call.environment,
            )
        )
    return call.watcher.statuses()


@handler
def unwatch(call: Call, request: Unwatch) -> list[WatchStatus]:
    call.watcher.remove(_folders(request.folders))
    return call.watcher.statuses()


@handler
def list_watched(call: Call, request: ListWatched) -> list[WatchStatus]:
    return call.watcher.statuses()


def _folders(names: tuple[str, ...]) -> set[Path]:
    folders = set()
    for name in names:
        if (folder := as_path(name)) is None:
            raise InvalidRequest(f"{name!r} is not an absolute path. Give the folder's whole path.")
        folders.add(folder)
    return folders
