"""What makes a search answer at once: a head start from cold, and the right of way over indexing."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import psutil
import pytest

from tests.harness import eventually, has_ended
from video_harness.operations.table import operations
from video_harness.protocol.daemon import GetStatus
from video_harness.protocol.jobs import Index
from video_harness.protocol.searching import Search
from video_harness.workers import right_of_way
from video_harness.workers.head_start import SEARCHING_OPERATIONS
from video_harness.workers.right_of_way import RightOfWay


def is_held(pid):
    return psutil.Process(pid).status() == psutil.STATUS_STOPPED


def workers_of(harness):
    return {worker.name: worker for worker in harness.call(GetStatus()).workers}


@pytest.fixture
def busy():
    """A process in a group of its own, as a worker is."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, process_group=0) as process:
        yield SimpleNamespace(busy_pid=process.pid)
        process.kill()


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_HOLD_S", 600)


@pytest.mark.real_processes
def test_a_daemon_that_is_started_for_a_search_prepares_for_it_and_downloads_nothing(harness, tmp_path, monkeypatch):
    assert set(SEARCHING_OPERATIONS) <= operations().keys()
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert not harness.call(Search("a cat")).searched
    assert eventually(lambda: workers_of(harness)).keys() == {"interactive"}
    assert not (tmp_path / "hub").exists()


@pytest.mark.slow
@pytest.mark.real_processes
def test_indexing_stands_still_while_a_query_is_embedded(harness, reel, embedder_gate):
    harness.json("index", reel, "--passes", "picture")
    assert "interactive" not in workers_of(harness)
    embedder_gate.shut()
    job_id = harness.call(Index((str(reel),), passes=("picture",), force=True)).job_id
    embedder_gate.wait_for_callers()
    indexer = workers_of(harness)["index"].pid
    with ThreadPoolExecutor() as threads:
        search = threads.submit(harness.call, Search("a cat"))
        try:
            eventually(lambda: is_held(indexer))
        finally:
            embedder_gate.open()
        assert search.result().hits
    assert harness.client.wait_for(job_id).status == "done"


@pytest.mark.usefixtures("patient")
def test_workers_go_on_after_a_search_that_fails_or_whose_holder_is_killed(busy):
    others = set(psutil.Process().children())
    with pytest.raises(LookupError), RightOfWay([busy]).taken():
        eventually(lambda: is_held(busy.busy_pid))
        (holder,) = set(psutil.Process().children()) - others
        holder.kill()
        raise LookupError
    eventually(lambda: not is_held(busy.busy_pid))
    assert has_ended(holder.pid)


def test_workers_go_on_when_the_daemon_is_killed(busy):
    daemon = f"from {right_of_way.__name__} import _held\nwith _held([{busy.busy_pid}], 600): input()"
    with subprocess.Popen([sys.executable, "-c", daemon], stdin=subprocess.PIPE) as process:
        eventually(lambda: is_held(busy.busy_pid))
        os.kill(process.pid, signal.SIGKILL)
    eventually(lambda: not is_held(busy.busy_pid))


def test_workers_go_on_during_a_search_that_takes_too_long(busy, monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_HOLD_S", 0.05)
    others = set(psutil.Process().children())
    with RightOfWay([busy]).taken():
        eventually(lambda: set(psutil.Process().children()) <= others)
        assert not is_held(busy.busy_pid)


def test_a_stream_of_searches_leaves_workers_half_of_the_time(busy, monkeypatch):
    now_s, held_s = 0, 0

    def hold(_pids, at_most_s):
        nonlocal now_s, held_s
        now_s, held_s = now_s + 0.1, held_s + min(0.1, at_most_s)
        return nullcontext()

    monkeypatch.setattr(right_of_way, "time", SimpleNamespace(monotonic=lambda: now_s))
    monkeypatch.setattr(right_of_way, "_held", hold)
    way = RightOfWay([busy])
    for _ in range(1000):
        with way.taken():
            pass
    assert 0.45 < held_s / now_s < 0.55
