"""Spreads one job's passes over a Dask cluster, a file for each worker, while this machine's own queue goes on."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from video_harness.core.errors import HarnessError, WorkerFailed
from video_harness.jobs.failure import failure_of
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.recipes import limits_for
from video_harness.jobs.scheduled_pass import ScheduledPass
from video_harness.passes.table import needs_of, record_types
from video_harness.store.sidecar.whole_run import WholeRun
from video_harness.store.stores import Stores
from video_harness.workers.cluster.messages import ClusterNews, ClusterTask, Exchange
from video_harness.workers.process import Worker
from video_harness.workers.tasks import Analyse

_LINK_IDLE_EXIT_S = 3600


class _Sent(NamedTuple):
    scheduled: ScheduledPass
    task: Analyse
    at: float


class FanOut:
    def __init__(self, job: IndexJob, address: str, stores: Stores) -> None:
        self._job, self._address, self._stores = job, address, stores
        self._link = Worker("cluster", stores.home, niceness=0, idle_exit_s=_LINK_IDLE_EXIT_S)
        self._sent: dict[str, _Sent] = {}
        self._workers = 0

    def run(self) -> None:
        """Returns when no file is pending, or the job is cancelled."""
        job = self._job
        try:
            while job.state == "running" and job.next_file():
                self._exchange()
        except Exception as error:
            job.fail_remaining(failure_of(error).message)
        finally:
            # Dask drops the work of a client that has left.
            self._link.close()

    def _exchange(self) -> None:
        job, limits = self._job, limits_for(self._job.settings)
        held = job.paused or job.absent_drive
        added = {} if held else dict(self._tasks_to_send())
        withdrawn = list(self._sent) if held else []
        for key in withdrawn:
            job.restart_passes(self._sent.pop(key).scheduled.place)
        if job.next_file():
            request = Exchange(address=self._address, added=added, withdrawn=withdrawn, stall_s=limits.stall_s)
            self._take_in(self._link.run(request, limits, lambda progress: None))

    def _tasks_to_send(self) -> Iterator[tuple[str, ClusterTask]]:
        """One for each idle worker. The rest wait here, in case another machine publishes their runs first."""
        job = self._job
        while len(self._sent) < max(self._workers, 1) and job.state == "running" and not job.absent_drive:
            if (file := job.next_file(skipping={sent.scheduled.place for sent in self._sent.values()})) is None:
                return
            scheduled, key = ScheduledPass(job, file.place, file.pending[0], self._stores), uuid.uuid4().hex
            with _failing(scheduled):
                if task := scheduled.begin():
                    cluster_task = ClusterTask(task, _runs_needed_by(task))
                    self._sent[key] = _Sent(scheduled, task, time.monotonic())
                    yield key, cluster_task

    def _take_in(self, news: ClusterNews) -> None:
        job, self._workers = self._job, news.workers
        job.wait_for(None if news.workers else "a Dask worker")
        for warning in news.warnings:
            job.warn(warning)
        for key, fraction in news.fractions.items():
            scheduled = self._sent[key].scheduled
            job.advance(scheduled.place, scheduled.pass_name, fraction)
        for key, outcome in news.outcomes.items():
            sent = self._sent.pop(key)
            with _failing(sent.scheduled):
                self._receive(sent, outcome)
        if names := ", ".join(f"{sent.scheduled.pass_name}: {sent.task.path.name}" for sent in self._sent.values()):
            job.show_activity(f"on the cluster, {names}")

    def _receive(self, sent: _Sent, outcome: bytes | HarnessError) -> None:
        scheduled, task, catalog = sent.scheduled, sent.task, self._stores.catalog
        if isinstance(outcome, HarnessError):
            raise outcome
        if (run := WholeRun.from_bytes(outcome, task.path, task.media_id, task.recipe, record_types())) is None:
            raise WorkerFailed("The cluster sent back an incomplete run. Index it again.")
        run.add_to_sidecar(task.sidecar_folder)
        catalog.refresh(task.media_id)
        scheduled.finish(task, spent_s := time.monotonic() - sent.at)
        self._job.record_speed(scheduled.place, {scheduled.pass_name: 1}, spent_s / max(self._workers, 1))


def _runs_needed_by(task: Analyse) -> list[WholeRun]:
    needs = sorted(needs_of(task.recipe.pass_name))
    runs = (WholeRun.from_sidecar(task.sidecar_folder, task.media_id, name, record_types()) for name in needs)
    return [run for run in runs if run]


@contextmanager
def _failing(scheduled: ScheduledPass) -> Iterator[None]:
    """One bad file never stops the others."""
    try:
        yield
    except Exception as error:
        scheduled.fail(error)
