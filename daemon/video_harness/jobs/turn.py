"""One file's turn on a worker: its first pending pass, and the others that can run at the same time."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from video_harness.core.errors import Cancelled, HarnessError, ModelError, WorkerFailed
from video_harness.core.facts import PassName
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.laps import LapTimer
from video_harness.jobs.recipes import limits_for
from video_harness.jobs.scheduled_pass import ScheduledPass
from video_harness.jobs.work_list import FileWork
from video_harness.passes.picture import PICTURE
from video_harness.passes.rough import ROUGH
from video_harness.passes.table import all_passes, pass_named
from video_harness.store.stores import Stores
from video_harness.workers.process import Worker
from video_harness.workers.tasks import Analyse, AnalyseTogether, Outcomes
from video_harness.workers.toolkit import Progress

# Reading a growing sidecar into the catalog may take at most this share of the time.
_REFRESH_SHARE = 0.02


class Turn:
    def __init__(self, job: IndexJob, file: FileWork, stores: Stores) -> None:
        self.job, self.place, self._first_name, self._stores = job, file.place, file.pending[0], stores
        self._running: dict[PassName, Analyse] = {}
        self._timer = LapTimer({}, 0, None)
        self._refresh_at = 0.0

    @property
    def file(self) -> FileWork:
        return self.job.file_at(self.place)

    @property
    def rank(self) -> tuple[int, bool, float]:
        """Lowest first: the earliest pass of any job, then users' requests before watched folders, newest first.

        A first look comes before all else, and so does the picture in a request that is too small to need one.
        """
        job, searched_at = self.job, self.file.searched_at
        is_awaited = job.order.requested and not job.looks_first
        is_urgent = self._first_name == ROUGH.name or (self._first_name == PICTURE.name and is_awaited)
        stage = -1 if is_urgent else list(all_passes()).index(self._first_name)
        return stage, not (job.order.requested or searched_at), -max(job.asked_at, searched_at)

    @property
    def needs_large_model(self) -> bool:
        return self._is_large(self._first_name)

    def run(self, worker: Worker, should_yield: Callable[[], bool]) -> None:
        """Afterwards its passes are no longer pending, unless it yielded or one failed. Raises what went wrong."""
        job, began_at = self.job, time.monotonic()
        if not self._begin():
            return
        self._timer = LapTimer(self._fractions(), began_at, len(worker.loaded_models) or None)
        tasks = tuple(self._running.values())
        doing = ROUGH.label.lower() if ROUGH.name in self._running else ", ".join(self._running)
        job.show_activity(f"{doing}: {self.file.path.name}")
        together = AnalyseTogether(tasks, settings=tasks[0].settings)
        outcomes: Outcomes = {}
        try:
            with suppress(Cancelled):
                outcomes = worker.run(together, limits_for(job.settings), self._follow, should_yield)
        finally:
            job.show_activity(None)
            self._stores.catalog.refresh(tasks[0].media_id)
        for name in (name for name, outcome in outcomes.items() if outcome is True):
            self._passes[name].finish(self._running[name], (time.monotonic() - began_at) / len(tasks))
        for name, error in outcomes.items():
            if isinstance(error, HarnessError) and name in self.file.pending:
                self._passes[name].fail(error)
                if not isinstance(error, ModelError):  # The others met the same fault of the file.
                    break

    def fail(self, error: Exception) -> None:
        """A worker that dies does not say which pass killed it, so the file's passes are then run one at a time."""
        if isinstance(error, WorkerFailed) and len(self._running) > 1:
            self.job.count_crash(self.place)
        else:
            self._passes[next(iter(self._running), self._first_name)].fail(error)

    @cached_property
    def _passes(self) -> dict[PassName, ScheduledPass]:
        file, names = self.file, [self._first_name]
        if not (self._first_name == ROUGH.name or self.needs_large_model or file.crashes):
            names += [name for name in file.pending[1:] if self._can_join(name)]
        return {name: ScheduledPass(self.job, self.place, name, self._stores) for name in names}

    def _can_join(self, name: PassName) -> bool:
        declared = pass_named(name)
        awaited = set(declared.needs).intersection(self.file.pending)
        return not self._is_large(name) and awaited <= ({PICTURE.name} if declared.keeps_pace else set())

    def _is_large(self, name: PassName) -> bool:
        return any(spec.is_large for spec in pass_named(name).models(self.job.settings))

    def _begin(self) -> bool:
        """False if there is nothing for a worker to do just now."""
        for name, scheduled in self._passes.items():
            try:
                if task := scheduled.begin():
                    self._running[name] = task
            except (HarnessError, OSError) as error:
                scheduled.fail(error)
                return False
        return bool(self._running)

    def _follow(self, progress: Progress) -> None:
        job, before, now = self.job, self.file, time.monotonic()
        if progress.download:
            if job.state == "cancelled":  # A download has no checkpoint at which to yield.
                raise Cancelled("The job was cancelled.")
            job.show_download(progress)
            return
        if (name := progress.pass_name) is None:
            job.end_download()
            return
        has_ended = progress.fraction == 1
        if before.media_id and (has_ended or now >= self._refresh_at):
            self._stores.catalog.refresh(before.media_id)
            self._refresh_at = now + (time.monotonic() - now) / _REFRESH_SHARE
        job.advance(self.place, name, progress.fraction)
        if lap := self._timer.lap(self._fractions(), now, progress.models_loaded):
            job.record_speed(self.place, *lap)

    def _fractions(self) -> dict[PassName, float]:
        return {name: self.file.fraction_of(name) for name in self._running}
