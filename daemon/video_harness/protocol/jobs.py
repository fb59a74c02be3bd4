"""Operations that start and follow long work."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from video_harness.core.facts import PassName, SampleMode
from video_harness.protocol.requests import Request

# Most agents' clients give up on a call after a minute.
MAX_WAIT_S = 50

JobState = Literal["running", "done", "failed", "cancelled"]
Passes = Annotated[
    tuple[PassName, ...] | None,
    Meta(description="The analyses to run, in place of the user's usual ones. `capabilities` says what each finds."),
]
Sampling = Annotated[
    SampleMode, Meta(description="scene samples where the picture changes; dense, every second, far more slowly.")
]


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
    status: Literal["indexed", "unchanged", "failed", "skipped"]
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
    download: str | None = None
    """The model that is being fetched. `progress` and `seconds_left` are then the download's."""
    progress: float
    seconds_left: float | None = None
    """None until enough has been done to tell."""
    is_roughly_searchable: bool = False
    """Every video of a running job has had its first look."""
    shots_found: int = 0
    passes: list[PassProgress] = []
    warnings: list[str] = []
    result: Any = None
    error: Failure | None = None


class Index(Request[Started], frozen=True):
    """Start indexing folders and files, so that they can be searched. Only what is missing is analysed. A model is
    downloaded at its first use: model_list gives the sizes.

    The finished job's `result` has one report for each file, and for each that looks like footage and was skipped.
    Naming only files that failed, and no `passes`, tries again what they were first asked for.
    """

    OPERATION = "index"
    paths: Annotated[tuple[str, ...], Meta(min_length=1, description="Absolute paths, or names of known media.")]
    sample_mode: Sampling = "scene"
    passes: Passes = None
    force: Annotated[bool, Meta(description="Analyse again even what is unchanged.")] = False
    scheduler: Annotated[
        Annotated[str, Meta(min_length=1)] | None,
        Meta(description="The address of a Dask scheduler that the user trusts, to spread the files over its cluster."),
    ] = None
    only_new: Annotated[bool, Meta(description="Add no pass to files that are searchable already.")] = False


class GetJob(Request[JobStatus], frozen=True):
    """Follow a `job_id`, which indexing returns, as does any call that takes over 50 s. `status` is running, done,
    failed or cancelled, and `result` is what it produced.

    `stage` says whether a running job is queued or paused. `progress` is 0 to 1. An indexing job has failed if any file
    has, and its `result` still reports on the others.
    """

    OPERATION = "clip_describe_status"
    job_id: str
    wait_s: Annotated[float, Meta(ge=0, le=MAX_WAIT_S, description=f"Wait up to {MAX_WAIT_S} s for it to end.")] = 0


class CancelJob(Request[JobStatus], frozen=True):
    """Cancel a job. What it has indexed is kept, and starting it again goes on from there."""

    OPERATION = "job_cancel"
    job_id: str


class PauseJob(Request[JobStatus], frozen=True):
    """Pause an indexing job until it is resumed, also across a restart."""

    OPERATION = "job_pause"
    job_id: str


class ResumeJob(Request[JobStatus], frozen=True):
    """Resume a paused job."""

    OPERATION = "job_resume"
    job_id: str


class ListJobs(Request[list[JobStatus]], frozen=True):
    """List recent jobs in the order in which they ended, then running ones, oldest first, without their results."""

    OPERATION = "job_list"
