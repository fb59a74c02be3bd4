"""Keeps the indexing jobs, and decides which file has the next turn on a worker."""

import logging
import sqlite3
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from video_harness.core.errors import HarnessError, InvalidRequest, SettingsError
from video_harness.core.settings import load_settings
from video_harness.jobs.conditions import Conditions
from video_harness.jobs.estimates import SpeedEstimates
from video_harness.jobs.failure import failure_of
from video_harness.jobs.fan_out import FanOut
from video_harness.jobs.first_look import worth_a_first_look
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.inventory import Inventory
from video_harness.jobs.old_facts import OldFacts
from video_harness.jobs.rewrites import Rewrites
from video_harness.jobs.table import EndedJob, Job, JobTable
from video_harness.jobs.turn import Turn
from video_harness.media.files.paths import seems_inside
from video_harness.passes.table import passes, record_types
from video_harness.store.library.jobs import IndexOrder, StoredJob
from video_harness.store.sidecar.share import Share
from video_harness.store.stores import Stores
from video_harness.workers.pool import WorkerPool
from video_harness.workers.process import Worker

log = logging.getLogger(__name__)
_RECHECK_HOLDS_S = 2


class Scheduler:
    def __init__(self, stores: Stores, workers: WorkerPool, jobs: JobTable) -> None:
        self._stores, self._workers, self._jobs = stores, workers, jobs
        self._estimates, self._conditions = SpeedEstimates(), Conditions()
        self._changed = threading.Condition()
        self._callers: Counter[Worker] = Counter()
        self._closing = False
        self.before_inventory: Callable[[IndexJob], None] = lambda job: None
        for stored in stores.library.jobs.all():
            self._restore(stored)
        self._thread = threading.Thread(target=self._work, name="scheduler", daemon=True)
        self._thread.start()

    def submit(self, order: IndexOrder) -> IndexJob:
        """Asking again for work in hand gives the same job, resumed and moved to the front."""
        settings = load_settings(self._stores.home, order.environment, pass_names=passes())
        with self._changed:
            job = next((job for job in self._running_jobs() if job.order == order), None)
            # Files may have arrived since its inventory was taken.
            must_look = job is None or job.has_inventory
            job = job or self._add(StoredJob(str(uuid.uuid4()), order, time.time(), paused=False, ending=None))
            job.ask_again(settings)
            if must_look:
                self._start_inventory(job)
            self._save(job)
            return job

    def set_paused(self, job: Job, paused: bool) -> None:
        if not isinstance(job, IndexJob) or job.state != "running":
            raise InvalidRequest(f"Job {job.job_id} is not indexing, so it cannot be paused or resumed.")
        if not paused:
            job.use_settings(load_settings(self._stores.home, job.order.environment, pass_names=passes()))
        job.set_paused(paused)
        self._save(job)

    def cancel(self, job: Job) -> None:
        job.end("cancelled")
        if isinstance(job, IndexJob):
            self._save(job)

    def move_up(self, media_ids: Set[str]) -> None:
        """Those that are waiting to be indexed go first."""
        for job in self._running_jobs():
            job.move_up(media_ids)

    def paused_watching_jobs(self, folder: Path) -> list[IndexJob]:
        """Those that watching has started for files in the folder."""
        jobs = (job for job in self._running_jobs() if job.paused and not job.order.requested)
        return [job for job in jobs if all(seems_inside(Path(path), folder) for path in job.order.paths)]

    @contextmanager
    def ahead_of_queue(self, worker: Worker) -> Iterator[None]:
        """For a caller who is waiting. A job that has the worker gives way after its current step."""
        with self._changed:
            self._callers[worker] += 1
        try:
            yield
        finally:
            with self._changed:
                self._callers[worker] -= 1
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._workers.close()
        self._thread.join(3)

    def _restore(self, stored: StoredJob) -> None:
        if stored.ending:
            self._jobs.add(EndedJob(stored.ending))
            return
        job = self._add(stored)
        try:
            job.use_settings(load_settings(self._stores.home, job.order.environment, pass_names=passes()))
        except SettingsError as error:
            job.set_paused(True)
            job.warn(str(error))
        self._start_inventory(job, restored=True)

    def _add(self, stored: StoredJob) -> IndexJob:
        # A cluster's speed says nothing of this machine's.
        estimates = SpeedEstimates() if stored.order.scheduler else self._estimates
        job = IndexJob(stored, self._stores.catalog, self._stores.library.history.failures, estimates)
        self._jobs.add(job)
        return job

    def _start_inventory(self, job: IndexJob, restored: bool = False) -> None:
        with self._failing(job):
            home, folder, with_people = self._stores.home, job.settings.shared_sidecars, job.settings.share_people
            share = Share(home, folder, job.warn, types=record_types(), with_people=with_people) if folder else None
            job.begin_inventory(share)
            threading.Thread(target=self._take_inventory, args=[job, restored], name="inventory", daemon=True).start()

    def _take_inventory(self, job: IndexJob, restored: bool) -> None:
        with self._failing(job):
            inventory = Inventory(job, self._stores.library, self._stores.catalog)
            while restored and (drive := inventory.absent_drive()) and job.state == "running":
                job.wait_for_drive(drive)
                time.sleep(_RECHECK_HOLDS_S)
            job.wait_for_drive(None)
            self.before_inventory(job)
            inventory.take()
            Rewrites(self._stores, self._workers.interactive, job.settings, job.order.real_folder).follow_all()
            old_facts = OldFacts(self._stores, self._workers.interactive, job.settings, job.order.real_folder)
            old_facts.correct(file.media_id for file in job.files)
            if not job.order.scheduler:
                job.look_first(
                    worth_a_first_look(job.files, self._stores.catalog, is_busy=len(self._running_jobs()) > 1)
                )
            with self._changed:
                job.end_inventory()
                self._changed.notify()
                self._end_if_complete(job)
            if job.order.scheduler:
                # A job that is asked for again takes its inventory again, on a second thread.
                with job.fanning_out:
                    FanOut(job, job.order.scheduler, self._stores).run()
                self._end_if_complete(job)

    @contextmanager
    def _failing(self, job: IndexJob) -> Iterator[None]:
        """Whatever goes wrong ends that job, with its reason, and no other."""
        try:
            yield
        except Exception as error:
            if not self._closing:
                job.fail(failure_of(error))
                self._save(job)

    def _end_if_complete(self, job: IndexJob) -> None:
        with self._changed:
            if not self._closing and job.state == "running":
                job.end_if_complete()
                if job.ended.is_set():
                    self._save(job)

    def _save(self, job: IndexJob) -> None:
        with self._changed:
            self._changed.notify()
            if self._closing:
                return
            try:
                # A watched folder is scanned again at each start, so its jobs need saving only to stay paused.
                if job.order.requested or (job.paused and job.state == "running"):
                    self._stores.library.jobs.save(job.as_stored())
                else:
                    self._stores.library.jobs.remove(job.job_id)
            except Exception:
                log.exception("Job %s will not survive a restart", job.job_id)

    def _worker_for(self, turn: Turn) -> Worker:
        return self._workers.model if turn.needs_large_model else self._workers.index

    def _running_jobs(self) -> list[IndexJob]:
        return [job for job in self._jobs.all() if isinstance(job, IndexJob) and job.state == "running"]

    def _best_turn(self) -> Turn | None:
        candidates = []
        for job in self._running_jobs():
            if job.has_inventory and not job.order.scheduler and (file := job.next_file()):
                with self._failing(job):
                    turn = Turn(job, file, self._stores)
                    job.wait_for(self._awaited_by(turn))
                    if not job.hold:
                        candidates.append(turn)
        return min(candidates, key=lambda turn: turn.rank, default=None)

    def _awaited_by(self, turn: Turn) -> str | None:
        if self._callers[self._worker_for(turn)]:
            return "a question to be answered"
        if self._worker_for(turn) is not self._workers.model:
            return None
        job = turn.job
        if not (job.order.requested or job.settings.captions_on_battery) and self._conditions.on_battery():
            return "mains power"
        return "free memory" if self._conditions.short_of_memory() else None

    def _work(self) -> None:
        while not self._closing:
            try:
                if turn := self._wait_for_work():
                    with self._failing(turn.job):
                        self._run(turn)
                        self._release_if_unneeded(self._worker_for(turn))
                        self._end_if_complete(turn.job)
            except Exception:
                # All indexing depends on this one thread.
                log.exception("The scheduler failed, and will try again")
                time.sleep(_RECHECK_HOLDS_S)

    def _release_if_unneeded(self, worker: Worker) -> None:
        upcoming = self._best_turn()
        # With no work left, the index worker waits briefly for new files. The model worker holds too much memory to.
        outlived = self._worker_for(upcoming) is not worker if upcoming else worker is self._workers.model
        if outlived and not self._callers[worker]:
            worker.release()

    def _run(self, turn: Turn) -> None:
        def should_yield() -> bool:
            self._conditions.keep_awake(turn.job.settings.keep_awake)
            best = self._best_turn()
            return best is None or best.job is not turn.job or best.rank < turn.rank

        try:
            turn.run(self._worker_for(turn), should_yield)
        except Exception as error:
            if not self._closing:
                try:
                    turn.fail(error)
                except sqlite3.Error as storage_error:
                    turn.job.fail_file(turn.place, failure_of(storage_error).message)

    def _wait_for_work(self) -> Turn | None:
        while True:
            self._notice_returned_drives()
            with self._changed:
                if self._closing:
                    return None
                if turn := self._best_turn():
                    return turn
                on_cluster = [job for job in self._running_jobs() if job.order.scheduler and not job.hold]
                self._conditions.keep_awake(any(job.settings.keep_awake for job in on_cluster))
                self._changed.wait(_RECHECK_HOLDS_S if any(not job.paused for job in self._running_jobs()) else None)

    def _notice_returned_drives(self) -> None:
        for job in self._running_jobs():
            if job.absent_drive and (file := job.next_file()) and file.media_id:
                with suppress(HarnessError, sqlite3.Error):
                    whereabouts = self._stores.library.locations.find(file.media_id)
                    job.wait_for_drive(whereabouts.absent_drive if whereabouts else None)
