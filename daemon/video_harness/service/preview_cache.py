"""Preview segments on disk, within a budget. Those least recently played go first."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from video_harness.errors import StorageError


class PreviewCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def file_for(self, key: tuple[object, ...], make: Callable[[], bytes], budget_bytes: int) -> Path:
        """`key` holds all that the segment depends on. The newest one stays, however small the budget."""
        path = self._folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.mp4"
        with self._changing():
            if path.exists():
                os.utime(path)
                return self._keep(path, budget_bytes)
        data = make()
        with self._changing():
            self._folder.mkdir(parents=True, exist_ok=True)
            (draft := self._folder / "draft").write_bytes(data)
            return self._keep(draft.replace(path), budget_bytes)

    @cached_property
    def _sizes_bytes(self) -> dict[Path, int]:
        """In order of use, which modification times carry over a restart."""
        statuses = {path: path.stat() for path in self._folder.glob("*.mp4")}
        return {path: status.st_size for path, status in sorted(statuses.items(), key=lambda each: each[1].st_mtime_ns)}

    def _keep(self, path: Path, budget_bytes: int) -> Path:
        sizes = self._sizes_bytes
        sizes.pop(path, None)
        sizes[path] = path.stat().st_size
        excess_bytes = sum(sizes.values()) - budget_bytes
        while excess_bytes > 0 and (oldest := next(iter(sizes))) != path:
            oldest.unlink(missing_ok=True)
            excess_bytes -= sizes.pop(oldest)
        return path

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            remedy = "Free some space, or lower preview_cache_mb in config.yaml."
            raise StorageError(f"A preview cannot be kept in {self._folder}: {error.strerror}. {remedy}") from error
