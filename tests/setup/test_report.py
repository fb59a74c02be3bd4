"""`doctor --report`: what it tries, and all that it must not hold."""

import getpass
import json
import re
import shutil
import socket

import pytest
from click.testing import CliRunner

from tests.ollama import StandInOllama
from tests.resolve_double import ResolveDouble
from tests.resolve_double.lua import running_bridge
from video_harness.cli.command import program
from video_harness.home import Home
from video_harness.setup import report
from video_harness.setup.anonymous import anonymous
from video_harness.setup.report import Report, TrialClip
from video_harness.setup.resolve_folders import Machine

_METAL = """
import os
import numpy as np
from types import SimpleNamespace

if os.environ["METAL"] == "crashes":
    os.abort()
metal = SimpleNamespace(is_available=lambda: True)
ones, all = lambda shape: np.ones(shape, np.float32), np.all
eval = lambda array: None
device_info = lambda: {"device_name": "Apple M9", "max_recommended_working_set_size": 12_000_000_000}
"""


@pytest.mark.parametrize(
    ("message", "sent"),
    [
        ("It could not write to /Volumes/Dr. Who/Day 1/A001.mov. Try again.", "It could not write to [left out]"),
        ("[Errno 13] Permission denied: '~/Secret film'", "[Errno 13] Permission denied: '[left out]"),
        ("See\n/tmp/a\nand b", "See\n[left out]"),
        ("Ollama at http://studio.local:11434 is off.", "Ollama at [left out]"),
        ("The project Big (Client) is read-only.", "The project [left out] is read-only."),
        (f"{getpass.getuser()} on {socket.gethostname().partition('.')[0]}", "[left out] on [left out]"),
        ("120, 24000/1001, <b>x</b>", "120, 24000/1001, <b>x</b>"),
    ],
)
def test_a_message_is_made_anonymous(message, sent):
    assert anonymous(message, ["Big (Client)", None]) == sent


@pytest.mark.slow
def test_the_report_times_everything_and_holds_nothing_private(harness, home, user, reel_file, tmp_path, monkeypatch):
    (card := tmp_path / "Nightjar. Rushes").mkdir()
    shutil.copy(reel_file, card / "Nightjar_A001.mp4")
    harness.run("index", card, "--passes", "picture")
    harness.configure(
        speech_model=card / "Nightjar whisper", shared_sidecars=card / "share", ollama_model="nightjar-llava"
    )
    double = ResolveDouble("free")
    double.add_timeline("Nightjar cut")
    double.add_clip(card / "Nightjar_A001.mp4")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(report, "TRIAL_CLIPS", [TrialClip("hevc", "yuv420p10le", (320, 180))])
    with StandInOllama() as ollama, running_bridge(double, home, "21.1.2"):
        ollama.models, ollama.answer = {"nightjar-llava": ["vision"]}, lambda body: "Red."
        monkeypatch.setenv("OLLAMA_HOST", ollama.host)
        ran = CliRunner().invoke(program, ["doctor", "--report", str(tmp_path / "report.txt"), "--json"])

    found = json.loads(ran.stdout)["findings"]
    assert [each["result"]["check"] for each in found if each["result"]["status"] == "failed"] == ["share"]
    assert ran.exit_code == 1
    text = (tmp_path / "report.txt").read_text()
    for private in ("nightjar", str(tmp_path), str(home), str(user.folder), harness.client.connection().key):
        assert private.lower() not in text.lower()
    assert " /" not in text
    for tried in ("It read 'SCENE 12'", "it said 'Red.'", "hevc yuv420p10le 320x180:", "endFrame", "s to run again"):
        assert tried in text
    assert {"Machine", "Checks", "Login job", "Metal", "Models", "Decoders", "Resolve"} <= set(text.splitlines())
    assert all(each["seconds"] > 0 for each in found if each["result"]["check"] == "software")
    assert not list((tmp_path / "hub").glob("models--*"))


@pytest.mark.slow
@pytest.mark.parametrize(("metal", "status", "said"), [("works", "ok", "Apple M9"), ("crashes", "failed", "SIGABRT")])
def test_metal_is_tried_where_a_crash_is_only_a_finding(home, tmp_path, monkeypatch, metal, status, said):
    (tmp_path / "mlx").mkdir()
    (tmp_path / "mlx" / "__init__.py").touch()
    (tmp_path / "mlx" / "core.py").write_text(_METAL)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("METAL", metal)
    monkeypatch.setattr(report, "on_apple_silicon", lambda: True)
    (result,) = Report(Home(home), Machine())._try_metal()
    assert result.status == status
    assert said in result.message


@pytest.mark.slow
def test_a_mac_tries_both_decoders(home, monkeypatch):
    monkeypatch.setattr("video_harness.media.reading.hardware.HAS_VIDEOTOOLBOX", True)
    monkeypatch.setattr(report, "TRIAL_CLIPS", [TrialClip("h264", "yuv420p", (320, 180))])
    software, hardware = Report(Home(home), Machine())._try_decoders()
    assert (software.check, software.status, hardware.check, hardware.status) == ("software", "ok", "hardware", "ok")
    for result in (software, hardware):
        assert re.search(
            r"a keyframe alone [\d.]+, .*scaling for shots [\d.]+, .*for the models [\d.]+", result.message
        )
    assert ("did not take it" in hardware.message) == (Machine().platform != "darwin")


def test_a_file_that_is_not_ours_is_refused_before_any_trial(harness, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert harness.run("doctor", "--report", tmp_path / "notes.txt", status=1).stderr.startswith("Error:")
    assert (tmp_path / "notes.txt").read_text() == "mine"
