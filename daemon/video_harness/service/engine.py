"""Carries out any operation in the table."""

from typing import Any

import video_harness.service.handlers  # noqa: F401
from video_harness.errors import error_from
from video_harness.home import Home
from video_harness.protocol.jobs import Running
from video_harness.protocol.table import Request, operation_of
from video_harness.service.call import HANDLERS, Call
from video_harness.service.confined_calls import ConfinedErrand, confined_handler
from video_harness.service.confinement import Confinement
from video_harness.service.errands import Errand
from video_harness.service.indexing.scheduler import Scheduler
from video_harness.service.resources import Resources
from video_harness.service.watching.watcher import Watcher


class Engine:
    def __init__(self, home: Home) -> None:
        self.resources = Resources(home)
        self.scheduler = Scheduler(self.resources)
        self.watcher = Watcher(self.resources, self.scheduler)

    def perform(
        self, request: Request[Any], wait_s: float, environment: dict[str, str] | None = None, within: str | None = None
    ) -> object:
        """The request's result, or `Running` if it is a slow one that has not ended after `wait_s`."""
        operation, confinement = operation_of(request), None if within is None else Confinement(within)
        handle = confined_handler(request) if confinement else HANDLERS[type(request)]
        errand = ConfinedErrand(operation.name, confinement) if confinement else Errand(operation.name)
        call = Call(self.resources, self.scheduler, self.watcher, environment or {}, errand, confinement)
        if not operation.slow:
            return handle(call, request)
        errand.start(lambda: handle(call, request))
        if not errand.ended.wait(wait_s):
            self.resources.jobs.add(errand)
            return Running(job_id=errand.job_id)
        if errand.failure:
            raise error_from(errand.failure.code, errand.failure.message)
        return errand.result

    def close(self) -> None:
        self.watcher.close()
        self.scheduler.close()
        self.resources.close()
