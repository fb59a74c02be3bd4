"""Carries out any operation in the table."""

from functools import partial
from typing import Any

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confinement
from video_harness.access.page_links import PageLinks
from video_harness.core.errors import Unauthorized, error_from
from video_harness.edit.used_frames import spans_of
from video_harness.engine.services import Services
from video_harness.home import Home
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.old_facts import OldFactsSweep
from video_harness.jobs.request_job import RequestJob
from video_harness.jobs.scheduler import Scheduler
from video_harness.jobs.table import JobTable
from video_harness.jobs.watching.watcher import Watcher
from video_harness.operations.changes import Changes
from video_harness.operations.table import operation_named
from video_harness.passes.indexing import indexer
from video_harness.protocol.jobs import Running
from video_harness.protocol.requests import Request
from video_harness.protocol.scopes import BIN_PREFIX
from video_harness.resolve.links.hosts import Hosts
from video_harness.resolve.timeline_keeper import TimelineKeeper
from video_harness.resolve.transcripts import ResolveTranscripts
from video_harness.search.encoding import QueryVectorCache
from video_harness.search.usage.edits import Edits
from video_harness.store.library.on_disk import OnDisk
from video_harness.store.preview_cache import PreviewCache
from video_harness.store.stores import Stores
from video_harness.workers.pool import WorkerPool


class Engine:
    def __init__(self, home: Home, hosts: Hosts | None = None, workers: WorkerPool | None = None) -> None:
        self.stores = stores = Stores(home, indexer())
        self.page, self._jobs = PageLinks(), JobTable()
        self._hosts = hosts or Hosts(home)
        # The free Resolve can show no panel, so starting the bridge brings up the page.
        self._hosts.bridge.on_started = partial(self.page.open, BIN_PREFIX)
        workers = workers or WorkerPool(home)
        workers.interactive.on_idle = stores.release_memory
        self._scheduler = Scheduler(stores, workers, self._jobs)
        self._watcher = Watcher(stores, workers, self._scheduler)
        self._old_facts = OldFactsSweep(stores, workers.index)
        on_disk = OnDisk(stores.library)
        self.timelines = TimelineKeeper(self._hosts, stores.library.edits)
        edits = Edits(stores, spans_of, self.timelines.want)
        self._changes = Changes(stores, on_disk, edits, self._jobs, self._watcher, self._hosts)
        self.services = Services(
            *(home, stores, stores.catalog, stores.people, stores.library, *vars(stores.library).values()),
            *(workers, self._jobs, self._scheduler, self._watcher, self._hosts, self.page, self.timelines, edits),
            *(PreviewCache(home.cache / "previews"), QueryVectorCache(), on_disk, self._changes),
        )
        self._scheduler.before_inventory = self._fetch_transcripts

    def perform(
        self, request: Request[Any], wait_s: float, environment: dict[str, str] | None = None, within: str | None = None
    ) -> object:
        """The request's result, or `Running` if it is a slow one that has not ended after `wait_s`."""
        operation, confinement = operation_named(request.OPERATION), None if within is None else Confinement(within)
        if confinement and not operation.confinable:
            raise Unauthorized(f"{operation.name} cannot be kept to one folder. Call it without `within`.")
        job = RequestJob(operation.name, confinement.real_folder if confinement else None)
        services = self.services.for_request(Caller(self.stores.home, environment or {}, job, confinement))
        handle = partial(operation.handler, request, *map(services.get, operation.needs))
        if not operation.slow:
            return handle()
        job.start(handle)
        # A caller who will not wait always gets a job, however soon the work ends.
        if not (wait_s and job.ended.wait(wait_s)):
            self._jobs.add(job)
            return Running(job_id=job.job_id)
        if job.failure:
            raise error_from(job.failure.code, job.failure.message)
        return job.result

    def close(self) -> None:
        self._changes.close()
        self.timelines.close()
        self._watcher.close()
        self._old_facts.stop()
        self._scheduler.close()
        self._old_facts.join()
        self._hosts.close()
        self.stores.close()

    def _fetch_transcripts(self, job: IndexJob) -> None:
        caller = Caller(self.stores.home, job.order.environment, RequestJob(job.title, job.order.real_folder))
        self.services.for_request(caller).get(ResolveTranscripts).fetch_for(job)
