"""Decides which file's pass runs next, and runs it in a worker."""

import logging
import threading
import time
from typing import NamedTuple

from video_harness.errors import ModelError
from video_harness.index.identity import stamp_of, unreadable
from video_harness.media import PASS_ORDER, PassName
from video_harness.models.identity import slow_blas_hint
from video_harness.passes.tasks import Analyse, Progress
from video_harness.service.errands import Stage, failure_of
from video_harness.service.index_job import FileWork, IndexJob, Order
from video_harness.service.pace import Pace
from video_harness.service.recipes import captioner_for, is_done, limits_for, recipe_for
from video_harness.service.resources import Resources
from video_harness.service.survey import Survey

log = logging.getLogger(__name__)
# Reading a growing sidecar into the catalog may take at most this share of the time.
_REFRESH_SHARE = 0.02


class _Turn(NamedTuple):
    job: IndexJob
    file: FileWork
    pass_name: PassName

    @property
    def rank(self) -> tuple[int, float]:
        """Every file's picture pass goes before anyone's captions, and then the latest request goes first."""
        return PASS_ORDER.index(self.pass_name), -self.job.asked_at


class Scheduler:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._pace = Pace()
        self._changed = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._work, name="scheduler", daemon=True)
        self._thread.start()

    def submit(self, order: Order) -> IndexJob:
        with self._changed:
            job = next((job for job in self._running_jobs() if job.order == order), None)
            if job is None:
                job = IndexJob(order, self._resources.catalog, self._pace)
                self._resources.jobs.add(job)
                threading.Thread(target=self._survey, args=[job], name="survey", daemon=True).start()
            job.asked_at = time.time()
            self._changed.notify()
            return job

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._resources.close_workers()
        self._thread.join(10)

    def _running_jobs(self) -> list[IndexJob]:
        return [job for job in self._resources.jobs.all() if isinstance(job, IndexJob) and job.state == "running"]

    def _survey(self, job: IndexJob) -> None:
        try:
            Survey(job, self._resources.library.locations, self._resources.catalog).run()
        except Exception as error:
            job.failure = failure_of(error)
            job.end("failed")
        with self._changed:
            job.surveyed, job.activity = True, "queued"
            job.end_if_complete()
            self._changed.notify()

    def _best_turn(self) -> _Turn | None:
        waiting = [(job, job.next_file()) for job in self._running_jobs() if job.surveyed]
        turns = [_Turn(job, file, file.pending[0]) for job, file in waiting if file]
        return min(turns, key=lambda turn: turn.rank, default=None)

    def _work(self) -> None:
        while turn := self._wait_for_turn():
            try:
                self._take(turn)
            except Exception as error:
                if self._closing:
                    return
                self._fail(turn, error)
            turn.job.activity, turn.job.download = "queued", None
            self._release_idle_workers()
            turn.job.end_if_complete()

    def _wait_for_turn(self) -> _Turn | None:
        with self._changed:
            while not self._closing:
                if turn := self._best_turn():
                    return turn
                self._changed.wait()
        return None

    def _release_idle_workers(self) -> None:
        upcoming = self._best_turn()
        if upcoming is None or upcoming.pass_name != "captions":
            self._resources.model_worker.release()
        else:
            self._resources.index_worker.release()

    def _take(self, turn: _Turn) -> None:
        job, file, pass_name = turn
        order, resources = job.order, self._resources
        file.media_id = media_id = resources.library.locations.identify(file.path)
        recipe = recipe_for(pass_name, order.mode, order.settings)
        if order.force or not is_done(resources.catalog.summary(media_id), recipe):
            job.activity = f"{pass_name}: {file.path.name}"
            if pass_name == "captions" and (hint := slow_blas_hint()) and hint not in job.warnings:
                job.warnings.append(hint)
            task = Analyse(
                path=file.path,
                media_id=media_id,
                stamp=stamp_of(file.path),
                sidecar_folder=resources.home.sidecars,
                recipe=recipe,
                afresh=order.force and file.fraction == 0,
                captioner=captioner_for(order.settings),
            )
            if not self._run(turn, task):
                return
        file.pending, file.fraction = file.pending[1:], 0.0

    def _run(self, turn: _Turn, task: Analyse) -> bool:
        job, file, pass_name = turn
        catalog = self._resources.catalog
        measured_at, measured_fraction, refresh_at = time.monotonic(), file.fraction, 0.0

        def follow(progress: Progress) -> None:
            nonlocal measured_at, measured_fraction, refresh_at
            now = time.monotonic()
            if progress.download:
                name = f"downloading {progress.download}"
                job.download, measured_at = (job.download or Stage(name)).after(name, progress.fraction), now
                return
            job.download, file.fraction = None, max(file.fraction, progress.fraction)
            if now >= refresh_at:
                catalog.refresh(task.media_id)
                refresh_at = now + (time.monotonic() - now) / _REFRESH_SHARE
            if (summary := catalog.summary(task.media_id)) and file.fraction > measured_fraction:
                self._pace.learn(
                    pass_name, summary, file.size_bytes, file.fraction - measured_fraction, now - measured_at
                )
                measured_at, measured_fraction = now, file.fraction

        def should_yield() -> bool:
            best = self._best_turn()
            return best is None or best.job is not job

        worker = self._resources.model_worker if pass_name == "captions" else self._resources.index_worker
        try:
            return worker.run(task, limits_for(job.order.settings), follow, should_yield)
        finally:
            catalog.refresh(task.media_id)

    def _fail(self, turn: _Turn, error: Exception) -> None:
        job, file, pass_name = turn
        if isinstance(error, OSError):
            error = unreadable(file.path, error)
        message = failure_of(error).message
        log.warning("%s: %s", file.path, message)
        if isinstance(error, ModelError):
            # The next file would meet the same model.
            for other in job.files:
                if pass_name in other.pending:
                    other.fail(message)
        else:
            file.fail(message if str(file.path) in message else f"{file.path}: {message}")
