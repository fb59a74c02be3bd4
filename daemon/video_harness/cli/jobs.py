"""The command that lists and steers jobs."""

import click

from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, duration, print_table, say, show, warn
from video_harness.cli.progress import time_left
from video_harness.protocol.jobs import CancelJob, JobStatus, ListJobs, PauseJob, ResumeJob
from video_harness.protocol.watching import ListWatched

_JOB_ACTIONS = {"pause": PauseJob, "resume": ResumeJob, "cancel": CancelJob}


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
    rows = ([job.job_id[:8], job.title, f"{job.progress:.0%}", _estimates(job), job.stage] for job in statuses)
    print_table(["Job", "Work", "Done", "Left", "Stage"], rows)
    for job in statuses:
        for line in filter(None, [job.error and job.error.message, *job.warnings]):
            warn(f"{job.job_id[:8]}: {line}")


def _estimates(job: JobStatus) -> str:
    each = [f"{p.name} {duration(p.seconds_left)}" for p in job.passes if p.seconds_left and job.status == "running"]
    return ", ".join(each) or time_left(job)
