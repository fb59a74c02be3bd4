"""A real Dask cluster on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import psutil
import pytest
from distributed import Client
from PIL import ImageDraw

from tests.clips import write_clip, write_numbered_clip
from tests.faces import head, models_folder, scene
from tests.fake_embedder.fake_encoders import GATE_VARIABLE
from tests.gate import Gate
from tests.harness import eventually
from tests.speech import RATE_HZ, write_wav
from video_harness.media.reading.channels import ChannelReader
from video_harness.passes.table import passes, record_types
from video_harness.protocol.jobs import CancelJob, GetJob, Index
from video_harness.store.sidecar.whole_run import WholeRun

pytestmark = [pytest.mark.real_processes, pytest.mark.slow]

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.embedder_gate = folder, [], Gate()

    def start(self):
        contact = self.folder / "scheduler.json"
        self._spawn("scheduler", "--port", "0", "--scheduler-file", contact)
        eventually(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_worker(self, name):
        """It works in a folder of its own name."""
        (cwd := self.folder / name).mkdir()
        options = ["--name", name, "--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", cwd]
        return self._spawn("worker", self.address, *options, cwd=cwd)

    def scratch_sidecars(self, name):
        return [file for _, _, files in os.walk(self.folder / name) for file in files if file.endswith(".jsonl")]

    def task_states(self):
        by_worker = self.client.run(lambda dask_worker: [task.state for task in dask_worker.state.tasks.values()])
        return [state for states in by_worker.values() for state in states]

    def _spawn(self, *arguments, cwd=None):
        environment = os.environ | {GATE_VARIABLE: str(self.embedder_gate.folder)}
        self.processes.append(subprocess.Popen([*DASK, *map(str, arguments), *LOOPBACK], cwd=cwd, env=environment))
        return self.processes[-1]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """It has one worker, `steady`."""
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        cluster.add_worker("steady")
        with cluster.client:
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def start(harness, address, path, passes=("picture",)):
    return harness.call(Index((str(path),), passes=passes, scheduler=address)).job_id


def test_the_index_equals_one_machines_though_a_worker_is_killed_midway(harness, cluster, indexed_reel, tmp_path):
    reel, one_machine = indexed_reel
    (card := tmp_path / "card").mkdir()
    (share := tmp_path / "nas").mkdir()
    harness.configure(shared_sidecars=share)
    write_numbered_clip(card / "a.mp4", 6, cuts=[3])
    shutil.copy(reel, card / "b.mp4")
    (card / "c.mp4").write_text("Not a video.")
    doomed = cluster.add_worker("doomed")
    cluster.client.wait_for_workers(2)

    cluster.embedder_gate.shut()
    command = harness.start("index", card, "--passes", "picture", "--scheduler", cluster.address, "--json")
    try:
        cluster.embedder_gate.wait_for_callers(2)
        (interrupted,) = cluster.scratch_sidecars("doomed")
        doomed.kill()
        assert not (harness.home / "describe" / interrupted).exists()
    finally:
        cluster.embedder_gate.open()
    short, whole, bad = json.loads(command.communicate()[0])

    assert [short["status"], whole["status"], bad["status"], command.returncode] == ["indexed", "indexed", "failed", 1]
    assert short["moments"] > 0 and "c.mp4" in bad["error"]
    ours, theirs = (
        WholeRun.from_sidecar(folder, whole["media_id"], "picture")
        for folder in (harness.home / "describe", one_machine)
    )
    assert ours == theirs and len(list(share.iterdir())) == 2
    assert not (harness.home / "logs" / "index-worker.log").exists()
    if psutil.LINUX:
        loaded = {
            part
            for area in psutil.Process(harness.client.connection().pid).memory_maps()
            for part in Path(area.path).parts
        }
        assert "zmq" in loaded and not loaded & {"av", "cv2", "mlx", "onnxruntime", "msgpack", "tornado"}


def test_every_pass_writes_what_it_does_on_one_machine(cluster, new_harness, ollama, shared_media, tmp_path):
    picture = scene((head(shared_media / "people" / "again.mkv"), 300, 40, 130))
    ImageDraw.Draw(picture).text((20, 190), "SCENE 12", "black", font_size=48)
    (card := tmp_path / "card").mkdir()
    write_clip(card / "C0001.mov", [picture] * 12, fps=6)
    with closing(ChannelReader(min((shared_media / "voices/readers").iterdir()), Fraction(0), RATE_HZ)) as reader:
        write_wav(card / "ZOOM0001.WAV", reader.window(0, 4 * RATE_HZ)[0])
    (card / "ZOOM0001.srt").write_text("1\n00:00:00,500 --> 00:00:02,500\nWe walked along the beach at sunset.\n")

    def runs(scheduler):
        harness = new_harness(models_folder=models_folder())
        status = harness.client.wait_for(start(harness, scheduler, card, tuple(passes())))
        assert (status.status, status.error) == ("done", None)
        return {
            (each["path"], name): WholeRun.from_sidecar(
                harness.home / "describe", each["media_id"], name, record_types()
            )
            for each in status.result
            for name in passes()
        }

    one_machine = runs(None)
    assert runs(cluster.address) == one_machine
    kinds = {(name, bytes(record["type"])) for (_, name), run in one_machine.items() for record in run.records}
    assert {name for name, kind in kinds if kind not in (b'"checkpoint"', b'"end"')} == set(passes())


def test_captions_show_progress_and_a_cancel_frees_the_worker(harness, cluster, reel, ollama):
    ollama.gate.shut()
    job_id = start(harness, cluster.address, reel, passes=("captions",))
    ollama.gate.admit_until(lambda: len(ollama.generations) == 2)
    eventually(lambda: harness.call(GetJob(job_id)).passes[-1].progress == 0.25)
    eventually(lambda: harness.call(GetJob(job_id)).stage == "on the cluster, captions: reel.mp4")
    assert harness.call(CancelJob(job_id)).status == "cancelled"
    eventually(lambda: "cancelled" in cluster.task_states())
    ollama.gate.open()
    eventually(lambda: not cluster.scratch_sidecars("steady"))
    assert len(ollama.generations) == 2

    (report,) = harness.client.wait_for(start(harness, cluster.address, reel, passes=("captions",))).result
    assert len(harness.records(report["media_id"], "caption")) == 4


def test_a_worker_that_finds_other_content_at_the_path_says_so(harness, cluster, tmp_path):
    clip = write_numbered_clip(tmp_path / "clip.mp4", 3)
    cluster.client.wait_for_workers(1)
    worker = psutil.Process(cluster.processes[1].pid)
    worker.suspend()
    job_id = start(harness, cluster.address, clip)
    try:
        eventually(lambda: "on the cluster" in harness.call(GetJob(job_id)).stage)
        write_numbered_clip(clip, 4)
    finally:
        worker.resume()
    assert f"cannot see {clip}. Mount its drive" in harness.client.wait_for(job_id).error.message


def test_an_unreachable_scheduler_is_named(harness, tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        job_id = start(harness, address, write_numbered_clip(tmp_path / "clip.mp4", 3))
        assert f"{address} cannot be reached" in harness.client.wait_for(job_id).error.message


def test_without_the_extra_the_remedy_is_given():
    without_dask = "import sys; sys.modules['distributed'] = None; import video_harness.workers.cluster.link"
    assert (
        b"needs Dask. To install it, see docs/"
        in subprocess.run([sys.executable, "-c", without_dask], capture_output=True).stderr
    )
