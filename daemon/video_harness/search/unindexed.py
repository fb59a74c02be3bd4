"""Counts the footage that a search could not look in."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from video_harness.access.footage import ScopedFootage
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.table import JobTable
from video_harness.jobs.watching.watcher import Watcher
from video_harness.media.files.paths import printable
from video_harness.protocol.scopes import WHOLE_LIBRARY
from video_harness.protocol.searching import UnindexedFolder
from video_harness.search.never_added import NeverAdded
from video_harness.search.syntax import Query
from video_harness.store.catalog import Catalog
from video_harness.store.library.history import History


class Unindexed(NamedTuple):
    total: int
    in_progress: int
    folders: list[UnindexedFolder]
    """Where those lie that nobody has asked to index."""
    rough: list[str]
    """The media that are searched by a few keyframes in the meantime."""


@dataclass(frozen=True)
class UnindexedCounter:
    _catalog: Catalog
    _history: History
    _jobs: JobTable
    _never_added: NeverAdded
    _watcher: Watcher

    def count(self, scope: ScopedFootage, names: tuple[str, ...], queries: Sequence[Query]) -> Unindexed:
        """A file that nobody has asked to index counts only if `names` or a query names it or its folder."""
        running = [job for job in self._jobs.all() if isinstance(job, IndexJob) and job.state == "running"]
        landing = set(filter(scope.holds, self._watcher.landing()))
        unfinished = counted = self._unfinished(scope)
        if not names or WHOLE_LIBRARY in names:
            counted = self._history.requested_among(unfinished)
        queued = counted and counted & {file.media_id for job in running for file in job.files}
        ordered, folders = [Path(path) for job in running for path in job.order.paths], []
        for files in self._never_added.files(scope, queries, unfinished - counted):
            landing.update(file for file in files if any(map(file.is_relative_to, ordered)))
            if idle := [file.parent for file in files if file not in landing]:
                folders.append(UnindexedFolder(printable(Path(os.path.commonpath(idle))), len(idle)))
        total = len(counted) + len(landing) + sum(folder.clips for folder in folders)
        rough = [each for each in counted if (summary := self._catalog.summary(each)) and summary.is_rough]
        return Unindexed(total, len(queued) + len(landing), folders, sorted(rough))

    def _unfinished(self, scope: ScopedFootage) -> set[str]:
        if self._catalog.count_indexed(scope.media_ids)[1] == len(scope.media_ids):
            return set()
        summary_of = self._catalog.summary
        unfinished = {each for each in scope.media_ids if not ((summary := summary_of(each)) and summary.is_searchable)}
        return unfinished - {each for each in self._history.failures.media_ids() if not summary_of(each)}
