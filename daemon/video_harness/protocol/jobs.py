"""Operations that start and follow long work."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from video_harness.media import PassName, SampleMode
from video_harness.protocol.footage import MediaName
from video_harness.protocol.table import Request, operation

# Most agents' clients give up on a call after a minute.
MAX_WAIT_S = 50

JobState = Literal["running", "done", "failed", "cancelled"]


class Failure(Struct, frozen=True):
    code: str
    message: str


class Started(Struct):
    job_id: str


class Running(Struct, kw_only=True):
    """Stands in for the result of a slow operation that its caller has stopped waiting for."""

    status: Literal["running"] = "running"
    job_id: str


class FileReport(Struct, kw_only=True):
    path: str
    media_id: str | None
    status: Literal["indexed", "unchanged", "failed"]
    shots: int
    moments: int
    warnings: list[str]
    error: str | None


class PassProgress(Struct, kw_only=True):
    name: str
    progress: float
    seconds_left: float


class JobStatus(Struct, kw_only=True):
    job_id: str
    title: str
    status: JobState
    stage: str
    progress: float
    seconds_left: float | None = None
    shots_found: int = 0
    passes: list[PassProgress] = []
    warnings: list[str] = []
    result: Any = None
    error: Failure | None = None


@operation("index")
class Index(Request[Started], frozen=True):
    """Start indexing files and folders. The finished job's `result` has one report for each file."""

    paths: Annotated[tuple[str, ...], Meta(min_length=1, description="Absolute paths, or names of known media.")]
    sample_mode: SampleMode = "scene"
    passes: tuple[PassName, ...] | None = None
    force: Annotated[bool, Meta(description="Analyse again even what is unchanged.")] = False
    scheduler: Annotated[
        Annotated[str, Meta(min_length=1)] | None,
        Meta(description="The address of a Dask scheduler that the user trusts, to spread the files over its cluster."),
    ] = None


@operation("clip_describe_start")
class DescribeClip(Request[Started], frozen=True):
    """Start indexing a clip so that it can be searched, and return at once. Follow the job with
    clip_describe_status. `scene` samples wherever the picture changes; `dense` samples every second and is much
    slower. A clip that is already indexed is not analysed again."""

    media_id: MediaName
    sample_mode: SampleMode = "scene"
    passes: tuple[PassName, ...] | None = None


@operation("clip_describe_status", read_only=True)
class GetJob(Request[JobStatus], frozen=True):
    """Report on a job. `status` is running (`stage` says whether queued or paused), done, failed or cancelled.
    `progress` is 0 to 1. When it is done, `result` holds what the job produced."""

    job_id: str
    wait_s: Annotated[float, Meta(ge=0, le=MAX_WAIT_S, description="The most seconds to wait for the job to end.")] = 0


@operation("job_cancel")
class CancelJob(Request[JobStatus], frozen=True):
    """Cancel a job. What it has indexed is kept, and starting it again goes on from there."""

    job_id: str


@operation("job_pause")
class PauseJob(Request[JobStatus], frozen=True):
    """Pause an indexing job until it is resumed, also across a restart."""

    job_id: str


@operation("job_resume")
class ResumeJob(Request[JobStatus], frozen=True):
    """Resume a paused job."""

    job_id: str


@operation("job_list", read_only=True)
class ListJobs(Request[list[JobStatus]], frozen=True):
    """List running and recent jobs, oldest first, without their results."""
