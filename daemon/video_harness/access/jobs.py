"""Starts and follows the jobs that concern a caller's own footage."""

import os
from dataclasses import dataclass
from pathlib import Path

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined, Confinement
from video_harness.access.footage import Footage
from video_harness.core.errors import Unauthorized, UnknownJob
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.request_job import RequestJob
from video_harness.jobs.scheduler import Scheduler
from video_harness.jobs.table import Job, JobTable
from video_harness.media.files.network import is_folder
from video_harness.media.files.paths import as_on_disk, as_written
from video_harness.passes.table import passes, passes_for
from video_harness.protocol.jobs import Index, JobStatus
from video_harness.store.library.failures import Attempt
from video_harness.store.library.jobs import IndexOrder
from video_harness.store.stores import Stores


@dataclass(frozen=True)
class Jobs(Confined):
    _caller: Caller
    _footage: Footage
    _scheduler: Scheduler
    _stores: Stores
    _table: JobTable

    def start_indexing(self, request: Index) -> str:
        caller, within = self._caller, self._caller.job.within
        if request.scheduler and within:
            raise Unauthorized("A cluster cannot be kept to one folder. Leave `scheduler` out.")
        paths = [self._path_of(name) for name in request.paths]
        attempt = self._attempt_for(request, paths)
        order = IndexOrder(
            paths=tuple(map(str, paths)),
            passes=attempt.passes,
            mode=attempt.mode,
            force=request.force,
            only_new=request.only_new,
            scheduler=request.scheduler,
            environment=caller.environment,
            within=str(within) if within else None,
        )
        return self._scheduler.submit(order).job_id

    def status(self, job_id: str, wait_s: float = 0) -> JobStatus:
        self._get(job_id).ended.wait(wait_s)
        # Looked up again, since a job follows a file that is moved out of reach while it waits.
        return self._get(job_id).status()

    def cancel(self, job_id: str) -> None:
        self._scheduler.cancel(self._get(job_id))

    def _attempt_for(self, request: Index, paths: list[Path]) -> Attempt:
        """To name only files that failed, and no passes, is to ask for what failed once more."""
        failed = list(filter(None, map(self._stores.library.history.failures.attempt_at, paths)))
        if request.passes or request.force or len(failed) < len(paths):
            return Attempt(passes_for(request.passes, self._caller.settings), request.sample_mode)
        again = {name for attempt in failed for name in attempt.passes if name in passes()}
        was_dense = any(attempt.mode == "dense" for attempt in failed)
        return Attempt(passes_for(again, self._caller.settings), "dense" if was_dense else request.sample_mode)

    def _path_of(self, name: str) -> Path:
        path, confinement = as_written(name), self._caller.confinement
        if path and (confinement is None or (confinement.holds(path) and is_folder(path))):
            return as_on_disk(path)
        return self._footage.named(name).online_path

    def _get(self, job_id: str) -> Job:
        if (confinement := self._caller.confinement) is None:
            return self._table.get(job_id)
        for job in self._table.all():
            if job.job_id == job_id and _is_inside(job, confinement):
                return job
        raise UnknownJob(f"There is no job {job_id!r}. Give the whole job_id that a tool returned.")


def _is_inside(job: Job, confinement: Confinement) -> bool:
    if isinstance(job, RequestJob):
        return job.within is not None and job.within.is_relative_to(confinement.real_folder)
    if isinstance(job, IndexJob):
        paths = [*map(Path, job.order.paths), *(file.path for file in job.files)]
        # Any other walk of a folder follows its links, wherever they lead.
        if job.order.real_folder == confinement.real_folder:
            return all(map(confinement.holds, paths))
    else:
        paths = [Path(report.path) for report in job.status().result or ()]
    return bool(paths) and all(confinement.holds(path) and not os.path.isdir(path) for path in paths)
