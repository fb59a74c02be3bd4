from video_harness.protocol.jobs import CancelJob, GetJob, Index, JobStatus, Started
from video_harness.service.call import Call, handler
from video_harness.service.index_job import Order
from video_harness.service.lookup import as_path, media_named
from video_harness.service.recipes import passes_for


@handler
def index(call: Call, request: Index) -> Started:
    settings = call.settings
    order = Order(
        paths=tuple(str(as_path(name) or media_named(call, name).online_path) for name in request.paths),
        passes=passes_for(request.passes, settings),
        mode=request.sample_mode,
        force=request.force,
        settings=settings,
    )
    return Started(call.scheduler.submit(order).job_id)


@handler
def get_job(call: Call, request: GetJob) -> JobStatus:
    job = call.resources.jobs.get(request.job_id)
    job.ended.wait(request.wait_s)
    return job.status()


@handler
def cancel_job(call: Call, request: CancelJob) -> JobStatus:
    job = call.resources.jobs.get(request.job_id)
    job.end("cancelled")
    return job.status()
