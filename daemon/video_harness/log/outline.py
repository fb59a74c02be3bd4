"""Puts a scope's clips in the order of a log, and says what the log will lack, without opening any of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, starmap
from typing import NamedTuple

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage, ScopedFootage
from video_harness.core.facts import PassName
from video_harness.media.files.paths import folded, printable
from video_harness.passes.table import passes
from video_harness.protocol.log import Gap, LogGroup
from video_harness.protocol.log_wording import counted
from video_harness.search.filtering import Filtering
from video_harness.search.syntax import parse_query
from video_harness.search.unindexed import UnindexedCounter
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Summary

_PASSES_READ = ("objects", "camera", "captions", "speech", "faces", "text", "sounds")
_FAILURES_NAMED = 10


class Entry(NamedTuple):
    media_id: str
    path: str
    summary: Summary

    @property
    def shots(self) -> int:
        """A sound file counts as one."""
        return max(1, self.summary.shots)

    @property
    def roll(self) -> tuple[str | None, str | None, bool]:
        return self.summary.shoot_date, self.summary.camera, self.summary.kind == "sound"


class Outline(NamedTuple):
    scope: ScopedFootage
    entries: list[Entry]
    notes: list[str]

    @property
    def total(self) -> int:
        return sum(entry.shots for entry in self.entries)

    @property
    def groups(self) -> list[LogGroup]:
        rolls = ((roll, list(entries)) for roll, entries in groupby(self.entries, lambda entry: entry.roll))
        return [
            LogGroup(
                day=day,
                camera=camera,
                is_sound=is_sound,
                clips=len(entries),
                shots=sum(entry.shots for entry in entries),
                duration_s=round(sum(each.summary.duration_s for each in entries if each.summary.kind != "still"), 2),
            )
            for (day, camera, is_sound), entries in rolls
        ]

    @property
    def gaps(self) -> list[Gap]:
        clips = Counter(name for entry in self.entries for name in not_analysed(entry.summary))
        return [Gap(name, each.label, clips[name]) for name, each in passes().items() if clips[name]]

    def shots_between(self, start: int, stop: int) -> Iterator[tuple[Entry, slice]]:
        """Each clip that has some of these rows of the log, and which of its shots they are."""
        first = 0
        for entry in self.entries:
            if first < stop and start < first + entry.shots:
                yield entry, slice(max(0, start - first), min(entry.shots, stop - first))
            first += entry.shots


def not_analysed(summary: Summary) -> list[str]:
    """The passes that would add to its rows."""
    lacking = (passes().get(name) for name in _PASSES_READ if name not in summary.finished)
    return [each.name for each in lacking if each and each.suits(summary.kind)]


@dataclass(frozen=True)
class Outliner(Confined):
    _catalog: Catalog
    _filtering: Filtering
    _footage: Footage
    _unindexed: UnindexedCounter

    def outline(self, names: tuple[str, ...]) -> Outline:
        scope = self._footage.scope(names)
        path_of = self._filtering.space_of(scope, ()).first_paths()
        entries = [
            Entry(media_id, path, summary)
            for media_id in scope.media_ids
            if (summary := self._catalog.summary(media_id)) and summary.is_searchable
            if (path := path_of.get(media_id) or self._any_path(media_id))
        ]
        return Outline(scope, sorted(entries, key=_place), self._left_out(scope, names))

    def _any_path(self, media_id: str) -> str | None:
        return next((str(each.path) for each in self._footage.locations.of(media_id, limit=1)), None)

    def _left_out(self, scope: ScopedFootage, names: tuple[str, ...]) -> list[str]:
        waiting = self._unindexed.count(scope, names, [parse_query("")]).total
        failed = defaultdict[PassName | None, list[str]](list)
        for path, pass_name in self._footage.failed_passes().items():
            if scope.holds(path):
                failed[pass_name].append(printable(path.name))
        return [
            *[f"Not indexed yet, and so not in the log: {counted(waiting, 'clip')}."] * bool(waiting),
            *starmap(_failure_note, failed.items()),
        ]


def _failure_note(pass_name: PassName | None, names: list[str]) -> str:
    files, named = counted(len(names), "file"), sorted(names)[:_FAILURES_NAMED]
    what = f"The {pass_name} pass failed for {files}" if pass_name else f"{files} could not be read in full"
    return f"{what}: {', '.join(named)}{', and others' * (len(named) < len(names))}. The page's Library says why."


def _place(entry: Entry) -> tuple[str | bool, ...]:
    """Undated clips come last, as do a day's sound files. Cameras number their files, so the path gives the order."""
    day, camera, is_sound = entry.roll
    return day or "9999", is_sound, camera is None, camera or "", folded(entry.path), entry.media_id
