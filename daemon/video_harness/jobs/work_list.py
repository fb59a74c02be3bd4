"""A job's files, with queues and totals that are kept up as each file changes, so that no step visits them all."""

from collections import OrderedDict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from video_harness.core.facts import MediaKind, PassName
from video_harness.jobs.estimates import Extent, Workload
from video_harness.passes.rough import ROUGH
from video_harness.passes.table import pass_named

_IDLE_SHARE = 0.01
"""What it costs to find that a pass has nothing to do in a file, against a short clip's."""


@dataclass(frozen=True)
class FileWork:
    """How far one file had come when it was read from its job."""

    path: Path
    media_id: str | None = None
    size_bytes: int = 0
    needed: tuple[PassName, ...] = ()
    pending: tuple[PassName, ...] = ()
    error: str | None = None
    failed_pass: PassName | None = None
    """The one that `error` is about, unless it is about the whole file."""
    given_up: Mapping[PassName, str] = field(default_factory=dict)
    """The passes that went without their model, each with the cause."""
    copy_of: int | None = None
    """The place of an earlier copy of the same media, whose fate this one shares."""
    place: int = 0
    """In its job."""
    fractions: Mapping[PassName, float] = field(default_factory=dict)
    """Of the pending passes that have begun."""
    crashes: int = 0
    searched_at: float = 0.0
    """When a search named it, which moved it up."""
    kind: MediaKind = "video"
    """A guess, until it has been opened."""
    duration_s: float | None = None
    pixels: int = 0
    shots: int = 0

    @property
    def extent(self) -> Extent:
        return Extent(self.size_bytes, 0 if self.kind == "still" else self.duration_s, self.pixels)

    def fraction_of(self, pass_name: PassName) -> float:
        return self.fractions.get(pass_name, 0.0) if pass_name in self.pending else 1.0


class WorkList:
    """Not for sharing between threads: its job holds the lock."""

    def __init__(self, passes: tuple[PassName, ...]) -> None:
        passes = (ROUGH.name, *passes)
        self.files: list[FileWork] = []
        self.shots = self.unopened = 0
        self.whole = {name: Workload() for name in passes}
        self.left = {name: Workload() for name in passes}
        # By first pending pass, and whether a search named them. A plain dict would step over every deleted key.
        self._queues = {(name, is_up): OrderedDict[int, None]() for name in passes for is_up in (True, False)}

    def add(self, file: FileWork) -> FileWork:
        self.files.append(file := replace(file, place=len(self.files)))
        self._count(file, 1)
        self._queue_of(file)[file.place] = None
        return file

    def update(self, file: FileWork) -> None:
        old, self.files[file.place] = self.files[file.place], file
        self._count(old, -1)
        self._count(file, 1)
        if (queue := self._queue_of(file)) is not self._queue_of(old):
            self._queue_of(old).pop(file.place, None)
            queue[file.place] = None
        if file.searched_at > old.searched_at:
            queue.move_to_end(file.place, last=False)

    def waiting(self, skipping: Container[int] = ()) -> Iterator[FileWork]:
        """Those that wait for the earliest pass come first."""
        return (self.files[place] for queue in self._queues.values() for place in queue if place not in skipping)

    def waits_for(self, first_pass: PassName) -> bool:
        return bool(self._queues[first_pass, True] or self._queues[first_pass, False])

    def _queue_of(self, file: FileWork) -> OrderedDict[int, None]:
        return self._queues[file.pending[0], bool(file.searched_at)] if file.pending else OrderedDict()

    def _count(self, file: FileWork, sign: int) -> None:
        self.shots += sign * file.shots
        self.unopened += sign * (bool(file.pending) and file.extent.duration_s is None)
        for name in file.needed:
            extent, share = (
                (file.extent, sign) if pass_named(name).suits(file.kind) else (Extent(0), sign * _IDLE_SHARE)
            )
            self.whole[name].add(extent, share)
            self.left[name].add(extent, share * (1 - file.fraction_of(name)))
