"""Which jobs are listed, and in what order."""

import shutil

from tests.harness import eventually
from video_harness.cli.jobs import print_jobs
from video_harness.jobs import table
from video_harness.jobs.request_job import RequestJob
from video_harness.protocol.jobs import GetJob, Index, JobStatus, ListJobs, PauseJob, ResumeJob


def test_a_long_job_is_the_latest_outcome_when_it_ends_also_after_a_restart(harness, reel, ollama):
    ollama.gate.shut()
    long_id = harness.call(Index((str(reel),), passes=("captions",))).job_id
    ollama.gate.wait_for_callers()
    harness.call(PauseJob(long_id))
    ollama.gate.open()
    short_ids = [harness.call(Index((shutil.copy(reel, f"{reel}.{number}.mp4"),))).job_id for number in range(3)]
    eventually(lambda: all(harness.call(GetJob(job_id)).status == "done" for job_id in short_ids))
    harness.call(ResumeJob(long_id))
    harness.client.wait_for(long_id)
    assert harness.call(ListJobs())[-1].job_id == long_id
    harness.stop()
    assert harness.call(ListJobs())[-1].job_id == long_id


def test_the_jobs_that_ended_last_are_kept_and_searches_push_out_no_indexing(monkeypatch):
    monkeypatch.setattr(table, "_KEPT_ENDED_JOBS", 2)
    jobs, searches = table.JobTable(), [RequestJob(str(number), None) for number in range(5)]
    jobs.add(table.EndedJob(JobStatus(job_id="id", title="index", status="done", stage="done", progress=1)))
    for job in searches[:4]:
        jobs.add(job)
    for job in reversed(searches[:4]):
        job.end("done")
    jobs.add(searches[4])
    assert [job.title for job in jobs.all()] == ["index", "1", "0", "4"]


def test_a_render_that_failed_as_it_was_saved_is_listed_in_plain_words_and_not_as_whole(capsys):
    job = RequestJob("story_write", None)
    assert job.status().stage == "working"
    job.advance("saving", 1)
    job.end("failed")
    print_jobs([job.status()])
    assert capsys.readouterr().out.split()[6:] == ["write", "or", "render", "a", "story", "-", "failed"]
