"""The command that lists and steers jobs."""

import click

from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, duration, print_table, say, show, warn
from video_harness.cli.progress import time_left
from video_harness.protocol.jobs import CancelJob, JobStatus, ListJobs, PauseJob, ResumeJob
from video_harness.protocol.watching import ListWatched

_JOB_ACTIONS = {"pause": PauseJob, "resume": ResumeJob, "cancel": CancelJob}
_WORK = {
    "clip_search_visual": "search",
    "clip_shots": "describe shots",
    "cut_sheet": "draw a cut's sheet",
    "index_raw": "index RAW clips",
    "log_export": "write the log",
    "log_outline": "read the log",
    "marker_clear": "clear markers",
    "marker_upsert": "add markers",
    "match": "match an edit",
    "match_export": "export a matched edit",
    "match_send": "send a matched edit",
    "model_fetch": "download models",
    "play_plan": "get a cut ready to play",
    "render": "render a movie",
    "resolve_pool": "read Resolve's media pool",
    "searches_run": "search",
    "story": "plan or send a story",
    "story_export": "export a story",
    "story_write": "write or render a story",
    "timeline_cut_from_visual": "cut",
    "timeline_place": "build a timeline",
    "used_update": "read which frames are used",
    "vlm_describe": "answer a question",
}
"""A slow call's job has its operation's name as its title. These are the names that do not explain themselves."""


@command("jobs")
@click.argument("action", type=click.Choice(["list", *_JOB_ACTIONS], case_sensitive=False), default="list")
@click.argument("job_ids", nargs=-1)
def jobs(action: str, job_ids: tuple[str, ...]) -> None:
    """List jobs, or pause, resume or cancel them: those given, else all that are running."""
    if action == "list":
        statuses = call(ListJobs())
    else:
        chosen = job_ids or [job.job_id for job in call(ListJobs()) if job.status == "running" and job.passes]
        statuses = [call(_JOB_ACTIONS[action](job_id)) for job_id in chosen]

    def print_work() -> None:
        print_jobs(statuses)
        for folder in call(ListWatched()):
            if folder.arriving:
                say(f"Waiting for {count(folder.arriving, 'file')} to finish landing in {folder.path}.")

    show(statuses, print_work)


def print_jobs(statuses: list[JobStatus]) -> None:
    if not statuses:
        say("No jobs.")
        return
    rows = ([job.job_id[:8], _work(job), _done(job), _estimates(job), job.stage] for job in statuses)
    print_table(["Job", "Work", "Done", "Left", "Stage"], rows)
    for job in statuses:
        for line in filter(None, [job.error and job.error.message, *job.warnings]):
            warn(f"{job.job_id[:8]}: {line}")


def _work(job: JobStatus) -> str:
    return _WORK.get(job.title, job.title.replace("_", " ")) if job.title.isidentifier() else job.title


def _done(job: JobStatus) -> str:
    """Only a job that has succeeded reads 100%."""
    if job.status == "failed":
        return "-"
    return f"{job.progress if job.status == 'done' else min(job.progress, 0.99):.0%}"


def _estimates(job: JobStatus) -> str:
    each = [f"{p.name} {duration(p.seconds_left)}" for p in job.passes if p.seconds_left and job.status == "running"]
    return ", ".join(each) or time_left(job)
