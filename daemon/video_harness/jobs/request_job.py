"""A slow operation running on its own thread, so that its caller can stop waiting and follow it as a job."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from video_harness.core.errors import Cancelled
from video_harness.jobs.failure import failure_of
from video_harness.jobs.table import Job
from video_harness.protocol.jobs import Failure, JobStatus
from video_harness.workers.toolkit import Progress

_UNNAMED_STAGE = "working"


class Stage:
    """What is being done now, and how long the rest will take at the speed so far."""

    def __init__(self, name: str, download: str | None = None) -> None:
        self.name, self.download = name, download
        self.fraction = 0.0
        self._began_at = time.monotonic()

    def after(self, name: str, fraction: float, download: str | None = None) -> "Stage":
        stage = self if name == self.name else Stage(name, download)
        stage.fraction = fraction
        return stage

    @property
    def seconds_left(self) -> float | None:
        return round((time.monotonic() - self._began_at) * (1 / self.fraction - 1), 1) if self.fraction else None


def download_stage(before: Stage | None, progress: Progress) -> Stage:
    name = progress.stage or "downloading"
    return (before or Stage(name, progress.download)).after(name, progress.fraction, progress.download)


class RequestJob(Job):
    def __init__(self, title: str, within: Path | None) -> None:
        super().__init__(title)
        self.within = within
        """The folder that its caller is kept to."""
        self.result: object = None
        self.failure: Failure | None = None
        self.media_ids: set[str] = set()
        """Those that its request named, and that its result may therefore show or quote."""
        self._stage = Stage(_UNNAMED_STAGE)
        self._download: Stage | None = None

    def start(self, work: Callable[[], object]) -> None:
        threading.Thread(target=self._run, args=[work], name=self.title, daemon=True).start()

    def advance(self, stage: str, fraction: float) -> None:
        self._stop_if_cancelled()
        self._stage, self._download = self._stage.after(stage, fraction), None

    def follow(self, progress: Progress) -> None:
        """A download interrupts the stage, which then goes on."""
        if progress.download:
            self._stop_if_cancelled()
            self._download = download_stage(self._download, progress)
        elif self._download:
            self.advance(self._stage.name, self._stage.fraction)
        else:
            self.advance(progress.stage or _UNNAMED_STAGE, progress.fraction)

    def status(self) -> JobStatus:
        running, stage = self.state == "running", self._download or self._stage
        return JobStatus(
            job_id=self.job_id,
            title=self.title,
            status=self.state,
            stage=stage.name if running else self.state,
            download=stage.download if running else None,
            progress=1.0 if self.state == "done" else stage.fraction,
            seconds_left=stage.seconds_left if running else None,
            result=self.result,
            error=self.failure,
        )

    def _stop_if_cancelled(self) -> None:
        if self.state == "cancelled":
            raise Cancelled("The job was cancelled.")

    def _run(self, work: Callable[[], object]) -> None:
        try:
            self.result = work()
            self.end("done")
        except Exception as error:
            self.failure = failure_of(error)
            self.end("failed")
