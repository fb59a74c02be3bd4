"""A new card is searchable roughly at once, and then sharpens: the newest clip first, unless a search names another."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.clips import write_numbered_clip
from tests.fake_embedder import fake_encoders
from tests.harness import eventually
from video_harness.jobs import first_look
from video_harness.jobs.estimates import Extent, SpeedEstimates, Workload
from video_harness.jobs.laps import LapTimer
from video_harness.protocol.jobs import GetJob, Index
from video_harness.protocol.searching import Search


def vectors_of(texts):
    return np.array([fake_encoders._text_vector(text.lower()) for text in texts], np.float32)


@pytest.fixture
def card(reel_file, tmp_path, monkeypatch):
    """C0003 is the newest. C0001 is the reel, whose middle shows a rocket or coffee."""
    monkeypatch.setattr(first_look, "_LEAST_BYTES", 0)
    # Queries must not stop at the gate.
    monkeypatch.setattr(fake_encoders.TextEncoder, "embed", lambda _, texts: vectors_of(texts))
    (card := tmp_path / "card").mkdir()
    shutil.copy(reel_file, card / "C0001.mp4")
    for number in (2, 3):
        write_numbered_clip(card / f"C000{number}.mp4", number, size=(96, 54))
    for number in (1, 2, 3):
        os.utime(card / f"C000{number}.mp4", (number * 1000, number * 1000))
    return card


def after_the_first_look(harness, card, gate):
    gate.shut()
    job_id = harness.call(Index((str(card),), passes=("picture", "camera", "objects"), only_new=True)).job_id
    gate.admit_until(lambda: harness.call(GetJob(job_id)).is_roughly_searchable)
    return job_id


@pytest.mark.slow
def test_a_card_is_rough_at_first_and_says_so_and_a_search_moves_a_clip_up(harness, card, embedder_gate):
    def stage():
        return harness.call(GetJob(job_id)).stage

    job_id = after_the_first_look(harness, card, embedder_gate)
    eventually(lambda: stage() == "picture, camera, objects: C0003.mp4")
    found = harness.call(Search("a rocket OR coffee"))
    (hit,) = found.hits
    assert (Path(hit.path).name, hit.rough, found.rough, found.not_indexed) == ("C0001.mp4", True, 3, 3)
    assert hit.frame in hit.span and hit.end_s - hit.start_s < 4.1
    assert found.notes == ["Only roughly indexed so far, so hits may be missed: C0001.mp4, C0002.mp4, C0003.mp4."]

    assert harness.call(Search("a cat", (str(card / "C0001.mp4"),))).hits == []
    embedder_gate.admit()
    eventually(lambda: stage().endswith("C0001.mp4"))
    embedder_gate.open()
    assert [report["moments"] > 0 for report in harness.client.wait_for(job_id).result] == [True] * 3
    found = harness.call(Search("a cat"))
    assert ([hit.rough for hit in found.hits], found.rough, found.notes) == ([False], 0, [])


@pytest.mark.slow
def test_the_command_answers_roughly_but_a_script_gets_the_whole_answer(harness, card, embedder_gate, monkeypatch):
    monkeypatch.setattr(SpeedEstimates, "estimate_s", lambda *_: 60)
    after_the_first_look(harness, card, embedder_gate)
    answer = harness.run("search", "a rocket OR coffee", card)
    assert "C0001.mp4 (rough)" in answer.stdout and "Only roughly indexed" in answer.stderr
    script = harness.start("search", "a cat", card, "--json")
    embedder_gate.open()
    assert [hit["rough"] for hit in json.loads(script.communicate()[0])] == [False]


def test_the_estimate_follows_the_machine_and_the_size_of_the_picture():
    def estimate_s(name, file):
        (work := Workload()).add(file, 1)
        return estimates.estimate_s(name, work)

    estimates, hd, uhd = SpeedEstimates(), Extent(10**8, 600, 1920 * 1080), Extent(10**8, 600, 3840 * 2160)
    assert not estimates.has_evidence
    for _ in range(100):
        estimates.learn(hd, {"picture": 0.01, "camera": 0}, 1)
        estimates.learn(hd, {"picture": 0, "camera": 0.01}, 9)
    assert estimate_s("picture", hd) + estimate_s("camera", hd) == pytest.approx(1000, rel=0.05)
    assert estimate_s("camera", uhd) > 2 * estimate_s("camera", hd)
    assert estimate_s("sync", uhd) == estimate_s("sync", hd)


def test_speed_is_told_neither_from_loading_a_model_nor_from_work_that_is_yet_to_be_reported():
    timer = LapTimer({"picture": 0, "camera": 0}, began_at=0, models_loaded=1)
    reports = [(1, 0, 0.25, 1), (12, 0.25, 0.25, 2), (14, 0.25, 1, 2), (16, 0.5, 1, 2), (18, 1, 1, 2), (19, 1, 1, 2)]
    laps = [timer.lap({"picture": picture, "camera": camera}, now, models) for now, picture, camera, models in reports]
    assert [*filter(None, laps)] == [({"picture": 0.25, "camera": 0.75}, 4), ({"picture": 0.5, "camera": 0}, 2)]
