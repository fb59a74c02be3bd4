"""Listing, fetching and removing models, and what a job says while it downloads one."""

import shutil
from types import SimpleNamespace

import pytest

from tests.harness import eventually, has_ended
from tests.models.conftest import weights
from video_harness.core.errors import InvalidRequest, ModelError, SettingsError
from video_harness.models import identity
from video_harness.models.captioning.captioner import Captioner
from video_harness.models.specs import MlxCaptionerSpec
from video_harness.operations.searching import Verify
from video_harness.protocol.asking import Ask
from video_harness.protocol.daemon import GetStatus
from video_harness.protocol.footage import FrameOf
from video_harness.protocol.jobs import CancelJob, GetJob, Index
from video_harness.protocol.models import FetchModels, ListModels, RemoveModels

DOWNLOADING = "downloading test/model (2 MB)"


@pytest.fixture(autouse=True)
def captioner_on_the_hub(hub, harness):
    hub.files = {"model.safetensors": weights(2_000_000), "config.json": b"{}"}
    harness.configure(captioner="mlx", caption_model=hub.repo)


@pytest.fixture
def agreeable_captioner(monkeypatch):
    """It is fetched as the real one is, and then says yes."""

    class Agreeable(Captioner):
        frames_at_once = 1

        def answers(self, images, *_):
            return [self.answer() for _ in images]

        def answer(self, *_, **__):
            return "Yes."

    monkeypatch.setattr(MlxCaptionerSpec, "load", lambda spec, shelf: shelf.fetch(spec.download) and Agreeable())


def listed(harness, name="test/model"):
    return next(model for model in harness.call(ListModels()).models if model.name == name)


def test_a_new_machine_is_told_each_size_and_licence_with_no_request(harness, hub):
    harness.configure(passes="[picture, objects]")
    lines = harness.run("models").stdout.splitlines()
    row = next(line for line in lines if line.startswith(identity.EMBEDDER_REPO))
    assert all(cell in row for cell in ("Searching the picture", "1.5 GB", "Apache-2.0", "not downloaded"))
    assert "The default passes have 1.7 GB to download" in lines[-1]
    assert listed(harness, identity.TEXT_MODEL).state == "ready"
    assert "ollama serve" in listed(harness, "ollama:llava").note
    assert hub.requests == []


def test_a_model_is_fetched_and_removed_by_its_name_or_its_pass(harness, mlx):
    assert (listed(harness).state, listed(harness).size_bytes) == ("not_downloaded", None)
    harness.run("models", "fetch", "captions")
    here = listed(harness)
    assert (here.state, here.size_bytes, here.can_fetch, here.can_remove) == ("ready", 2_000_002, False, True)
    harness.run("models", "remove", "test/model")
    assert (listed(harness).state, listed(harness).stored_bytes) == ("not_downloaded", 0)


def test_a_model_that_is_no_longer_used_is_listed_until_it_is_removed(harness, hub):
    hub.repo = identity.MEDIUM_CAPTION_MODEL
    harness.call(FetchModels((hub.repo,)))
    assert (listed(harness, hub.repo).passes, listed(harness, hub.repo).can_remove) == ([], True)
    assert hub.repo not in [model.name for model in harness.call(RemoveModels((hub.repo,))).models]


def test_only_what_we_download_can_be_named(harness, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(weights(1000))
    harness.configure(captioner="mlx", caption_model=tmp_path)
    for name, problem in [("text", "does not download"), (str(tmp_path), "does not download"), ("x", "Choose from")]:
        with pytest.raises(InvalidRequest, match=problem):
            harness.call(RemoveModels((name,)))
    assert (tmp_path / "model.safetensors").exists()
    assert "Name the models" in harness.run("models", "remove", status=2).stderr


def test_a_folder_must_be_given_in_full(harness):
    with pytest.raises(InvalidRequest, match="full path"):
        FetchModels(to_folder="models")
    harness.configure(models_folder="models")
    with pytest.raises(SettingsError, match="full path"):
        harness.call(ListModels())


def test_the_room_for_all_of_them_is_checked_before_the_first(harness, hub, monkeypatch):
    harness.configure(passes="[picture, objects]")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2_100_000_000))
    with pytest.raises(ModelError, match=r"takes 1\.7 GB.*has 2\.1 GB free"):
        harness.call(FetchModels())
    assert hub.requests == []


def test_fetching_for_speech_includes_what_comes_with_it(harness, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(ModelError, match=r"whisper.*MiniLM"):
        harness.call(FetchModels(("speech",)))
    offered = {each["name"]: each["runs"] for each in harness.json("capabilities")["passes"]}
    assert offered["speech"] == ["picture", "speech", "meaning"]


@pytest.mark.parametrize("named_by", ["setting", "variable"])
def test_a_folder_filled_on_one_machine_serves_another_with_no_network(
    harness, hub, reel, tmp_path, agreeable_captioner, monkeypatch, named_by
):
    harness.call(FetchModels(("captions",), str(tmp_path / "stick")))
    folder = shutil.move(tmp_path / "stick", tmp_path / "elsewhere")
    if named_by == "setting":
        harness.configure(captioner="mlx", caption_model=hub.repo, models_folder=folder)
    else:
        monkeypatch.setenv("VIDEO_HARNESS_MODELS", str(folder))
    hub.requests.clear()
    assert harness.call(Ask(str(reel), 0)).result.description == "Yes."
    harness.run("index", reel, "--passes", "captions")
    assert hub.requests == []


@pytest.mark.parametrize("work", ["fetch", "ask", "verify", "index"])
def test_a_job_gives_the_size_before_the_first_byte(harness, hub, reel, agreeable_captioner, work):
    hub.is_open.clear()
    request = {
        "fetch": FetchModels(("captions",)),
        "ask": Ask(str(reel), 0),
        "verify": Verify("a cat", (FrameOf(str(reel), 0),)),
        "index": Index((str(reel),), passes=("captions",)),
    }[work]
    job_id = harness.client.submit(request, 0).job_id
    eventually(hub.sent_files)
    status = harness.call(GetJob(job_id))
    hub.is_open.set()
    assert (status.stage, status.download) == (DOWNLOADING, "test/model")
    assert harness.client.wait_for(job_id).status == "done"


def test_the_command_line_announces_a_download(harness, hub):
    hub.is_open.clear()
    with harness.start("models", "fetch", "captions") as process:
        announcement = next(line for line in process.stderr if line.startswith("Downloading"))
        hub.is_open.set()
        process.communicate()
    assert announcement.startswith("Downloading test/model (2 MB), once.")
    assert process.returncode == 0


@pytest.mark.real_processes
@pytest.mark.slow
@pytest.mark.parametrize("work", ["fetch", "index"])
def test_cancelling_ends_the_download(harness, hub, reel, work):
    hub.is_open.clear()
    request = FetchModels(("captions",)) if work == "fetch" else Index((str(reel),), passes=("captions",))
    job_id = harness.client.submit(request, 0).job_id
    eventually(hub.sent_files)
    workers = harness.call(GetStatus()).workers
    harness.call(CancelJob(job_id))
    eventually(lambda: all(has_ended(worker.pid) for worker in workers))
    assert listed(harness).can_fetch
