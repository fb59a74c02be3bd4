"""Makes a request and waits for it, showing progress if it takes a while."""

from collections.abc import Callable

from video_harness.cli.output import warn
from video_harness.cli.progress import progress_display
from video_harness.core.errors import Cancelled
from video_harness.home import Home
from video_harness.protocol.client import Client
from video_harness.protocol.jobs import CancelJob, GetJob, JobStatus
from video_harness.protocol.requests import Request, Result

_QUIET_WAIT_S = 1.0
_REDRAW_S = 0.2


def call(request: Request[Result]) -> Result:
    return Client(Home.current()).call(request, follow)


def follow(job_id: str, until: Callable[[JobStatus], bool] = lambda status: False) -> JobStatus:
    """Wait for a job to end, or to have come far enough. Ctrl-C cancels it."""
    warned: set[str] = set()

    def poll(wait_s: float) -> JobStatus:
        status = call(GetJob(job_id, wait_s))
        for warning in status.warnings:
            if warning not in warned:
                warn(warning)
        warned.update(status.warnings)
        return status

    try:
        if (status := poll(_QUIET_WAIT_S)).status == "running" and not until(status):
            with progress_display() as display:
                while (status := poll(_REDRAW_S)).status == "running" and not until(status):
                    display(status)
    except KeyboardInterrupt:
        call(CancelJob(job_id))
        warn("Stopped. Anything that was indexed is kept, so running the command again does not repeat it.")
        raise
    if status.status == "cancelled":
        raise Cancelled("The job was cancelled. Run the command again to go on.")
    return status
