"""Knows a media by its content, wherever it lies."""

import hashlib
import os
import stat
import uuid
from pathlib import Path

from video_harness.errors import BadMedia, unreadable

_MIB = 1 << 20
_WHOLE_UP_TO_BYTES = 32 * _MIB
_BLOCK_BYTES = 64 << 10
_BLOCKS = 64


def media_id_of(path: Path) -> str:
    """Large files are sampled, so that identifying a card of footage takes seconds."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadMedia(f"{path} is not a regular file. Give a video or a still.")
        if status.st_size == 0:
            raise BadMedia(f"{path} is empty. Copy it again from its source.")
        digest = hashlib.sha256(status.st_size.to_bytes(8, "big"))
        with path.open("rb") as file:
            for offset, length in _extents(status.st_size):
                digest.update(os.pread(file.fileno(), length, offset))
    except OSError as error:
        raise unreadable(path, error) from error
    return str(uuid.UUID(bytes=digest.digest()[:16]))


def _extents(size_bytes: int) -> list[tuple[int, int]]:
    if size_bytes <= _WHOLE_UP_TO_BYTES:
        return [(0, size_bytes)]
    room = size_bytes - 2 * _MIB - _BLOCK_BYTES
    blocks = [(_MIB + room * block // (_BLOCKS - 1), _BLOCK_BYTES) for block in range(_BLOCKS)]
    return [(0, _MIB), *blocks, (size_bytes - _MIB, _MIB)]


def stamp_of(path: Path) -> str:
    """Changes whenever the content may have. The change time catches tools that put the modification time back."""
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
