"""A job's bookkeeping, and the scheduler's survival, with no model."""

import os
import sys
from pathlib import Path

import pytest

from tests.clips import write_numbered_clip
from tests.in_process import ThreadWorker
from tests.speech import track, write_wav
from video_harness.core.errors import WorkerFailed
from video_harness.jobs.conditions import Conditions
from video_harness.jobs.estimates import SpeedEstimates
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.scheduler import Scheduler
from video_harness.jobs.turn import Turn
from video_harness.jobs.work_list import FileWork
from video_harness.store.library.jobs import IndexOrder, StoredJob, StoredJobs

PASSES = ("picture", "speech")


def job_of(engine, count):
    stored = StoredJob("id", IndexOrder(paths=("/card",), passes=PASSES, mode="scene"), 0, False, None)
    job = IndexJob(stored, engine.stores.catalog, engine.stores.library.history.failures, SpeedEstimates())
    for number in range(count):
        job.add_file(FileWork(Path(f"/card/C{number:04}.MP4"), str(number), 10**7, needed=PASSES, pending=PASSES))
    job.end_inventory()
    return job


def indexed(engine, path):
    job = engine.services.get(Scheduler).submit(IndexOrder(paths=(str(path),), passes=("picture",), mode="scene"))
    assert job.ended.wait(60)
    return job.status()


def test_files_go_pass_by_pass_and_progress_follows_them(engine):
    job, order_run, progress = job_of(engine, 3), [], []
    job.advance(0, "picture", 0.75)
    assert [each.progress for each in job.status().passes] == [0.25, 0]
    assert job.next_file(skipping={0}).place == 1
    job.fail_file(1, "It is torn.")
    while file := job.next_file():
        order_run.append((file.place, file.pending[0]))
        job.finish_pass(*order_run[-1])
        progress.append([each.progress for each in job.status().passes])
    assert order_run == [(0, "picture"), (2, "picture"), (0, "speech"), (2, "speech")]
    assert progress == [[0.6667, 0.3333], [1, 0.3333], [1, 0.6667], [1, 1]]
    job.end_if_complete()
    assert [report.status for report in job.status().result] == ["indexed", "failed", "indexed"]
    assert (job.state, job.status().error.message) == ("failed", "It is torn.")


def test_a_step_runs_as_many_lines_in_a_long_job_as_in_a_short_one(engine):
    def lines_run(count):
        job, events = job_of(engine, count), []
        for place in range(count // 2):
            job.finish_pass(place, "picture")

        def trace(_frame, event, _argument):
            events.append(event)
            return trace

        former = sys.gettrace()
        sys.settrace(trace)
        try:
            job.finish_pass(job.next_file().place, "picture")
            job.status()
            job.end_if_complete()
        finally:
            sys.settrace(former)
        return events.count("line")

    assert lines_run(400) == lines_run(4) > 0


def test_a_name_that_is_not_utf8_fails_alone_and_is_reported(harness, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.mp4")).symlink_to("nowhere")
    write_wav(tmp_path / "ZOOM0001.wav", track(1))
    reports = harness.json("index", tmp_path, "--passes", "picture", status=1)
    assert {Path(each["path"]).name: each["status"] for each in reports} == {
        "caf�.mp4": "failed",
        "ZOOM0001.wav": "indexed",
    }
    harness.stop()
    assert ["caf�.mp4" in job["error"]["message"] for job in harness.json("jobs")] == [True]


@pytest.mark.parametrize(
    "broken",
    [
        [(Turn, "__init__")],
        [(Turn, "run"), (Turn, "fail")],
        [(IndexJob, "end_if_complete")],
        [(ThreadWorker, "run"), (StoredJobs, "save")],
        [(Conditions, "keep_awake"), (Turn, "run")],
    ],
)
def test_no_exception_ends_the_scheduler(engine, tmp_path, monkeypatch, broken):
    def fail(*_arguments):
        raise RuntimeError("unforeseen")

    write_wav(path := tmp_path / "ZOOM0001.wav", track(1))
    with monkeypatch.context() as patch:
        for kind, method in broken:
            patch.setattr(kind, method, fail)
        assert "unforeseen" in indexed(engine, path).error.message
    assert indexed(engine, path).status == "done"


def test_a_failure_is_listed_while_its_job_runs_and_until_the_file_is_mended(engine, tmp_path):
    failures, torn = engine.stores.library.history.failures, tmp_path / "ZOOM0001.wav"
    job_of(engine, 0).add_file(FileWork(tmp_path, error="It cannot be read."))
    assert failures.present() == {tmp_path: "It cannot be read."}
    torn.write_text("not a sound")
    (report,) = indexed(engine, torn).result
    assert (failures.present()[torn], failures.media_ids()) == (report.error, {report.media_id})
    write_wav(torn, track(1))
    assert indexed(engine, torn).status == "done"
    assert (torn in failures.present(), failures.media_ids()) == (False, set())


def test_every_pass_that_went_without_its_model_is_named(engine):
    passes = ("picture", "speakers", "objects", "faces")
    stored = StoredJob("id", IndexOrder(paths=("/card",), passes=passes, mode="scene"), 0, False, None)
    job = IndexJob(stored, engine.stores.catalog, engine.stores.library.history.failures, SpeedEstimates())
    job.add_file(FileWork(Path("/card/C0001.MP4"), "1", needed=passes[1:], pending=passes[1:]))
    job.fail_pass("speakers", "No voices.")
    job.fail_pass("objects", "No detector.")
    assert job.file_at(0).error == (
        "No voices. No detector. Only the speakers, objects and faces passes were skipped, "
        "and the rest can be searched."
    )


def test_after_a_crash_a_files_passes_run_one_at_a_time(engine, tmp_path, monkeypatch):
    def run_or_die(worker, task, *arguments):
        turns.append([each.recipe.pass_name for each in task.tasks])
        if len(task.tasks) > 1:
            raise WorkerFailed("It ran out of memory.")
        return run(worker, task, *arguments)

    turns, run, clip = [], ThreadWorker.run, write_numbered_clip(tmp_path / "C0001.mp4", 3, size=(96, 54))
    monkeypatch.setattr(ThreadWorker, "run", run_or_die)
    order = IndexOrder(paths=(str(clip),), passes=("picture", "camera"), mode="scene")
    job = engine.services.get(Scheduler).submit(order)
    assert job.ended.wait(60) and job.state == "done"
    assert turns == [["picture", "camera"], ["picture"], ["camera"]]
