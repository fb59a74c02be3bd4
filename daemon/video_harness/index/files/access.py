"""Reads a folder before relying on it, so that a refusal is never taken for an empty folder or an absent drive."""

import errno
import os
import sys
import threading
from concurrent.futures import Future, wait
from pathlib import Path

from video_harness.errors import HarnessError, MediaOffline

_TIMEOUT_S = 10
_PRIVACY_SETTING = "System Settings > Privacy & Security > Full Disk Access"
# A hung read cannot be interrupted, so later checks wait on it and do not add threads of their own.
_unanswered: dict[Path, Future[None]] = {}


class FolderRefused(HarnessError):
    code = "folder_refused"


class FolderUnresponsive(HarnessError):
    code = "folder_unresponsive"


def check_readable(folder: Path, timeout_s: float = _TIMEOUT_S) -> None:
    fresh: Future[None] = Future()
    if (reading := _unanswered.setdefault(folder, fresh)) is fresh:
        threading.Thread(target=_read, args=[folder, reading], name="read folder", daemon=True).start()
    if not wait([reading], timeout_s).done:
        prompt = f" If macOS is asking for permission, allow it, or {_privacy_remedy()}." * (sys.platform == "darwin")
        raise FolderUnresponsive(
            f"{folder} did not answer within {timeout_s:g} s. Reconnect its drive or server.{prompt}"
        )
    try:
        reading.result()
    except OSError as error:
        raise _explain(folder, error) from error


def absent(folder: Path) -> MediaOffline:
    return MediaOffline(f"{folder} does not exist. Check the path, and that its drive is connected.")


def _read(folder: Path, reading: Future[None]) -> None:
    try:
        with os.scandir(folder) as entries:
            next(entries, None)
    except (OSError, ValueError) as error:
        del _unanswered[folder]
        reading.set_exception(error if isinstance(error, OSError) else FileNotFoundError())
    else:
        del _unanswered[folder]
        reading.set_result(None)


def _explain(folder: Path, error: OSError) -> HarnessError:
    if isinstance(error, FileNotFoundError):
        return absent(folder)
    if isinstance(error, NotADirectoryError):
        return FolderRefused(f"{folder} is not a folder. Give the folder that holds the footage.")
    # File permissions give EACCES. The privacy controls give EPERM, "Operation not permitted".
    if error.errno == errno.EPERM and sys.platform == "darwin":
        return FolderRefused(f"macOS privacy settings keep video-harness out of {folder}: {_privacy_remedy()}.")
    if isinstance(error, PermissionError):
        return FolderRefused(f"{folder} cannot be read: {error.strerror}. Give your user permission to read it.")
    return FolderUnresponsive(f"{folder} cannot be read: {error.strerror}. Reconnect its drive or server.")


def _privacy_remedy() -> str:
    """macOS asks for the rights of whichever program started the daemon, which at login is Python itself."""
    programs = f"{os.path.realpath(sys.executable)} and your terminal"
    return f"add {programs} under {_PRIVACY_SETTING}, then run `video-harness stop`"
