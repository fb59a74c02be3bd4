"""Passes that run at the same time write what each would have written alone."""

from collections import Counter

import pytest
from msgspec import structs

from tests.clips import write_numbered_clip
from tests.fake_embedder import fake_detector, fake_encoders
from tests.recipes import analysis_task
from video_harness.core.errors import BadMedia, ModelError
from video_harness.media import sweep
from video_harness.media.text_tracking import Box, Line
from video_harness.models.loading import ModelSpec
from video_harness.passes.growing_clip import GrowingClip
from video_harness.passes.table import record_types
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.whole_run import WholeRun
from video_harness.workers.analysis import analyse, analyse_together
from video_harness.workers.toolkit import Toolkit

PASSES = ("picture", "camera", "objects", "text")


class BrightnessReader(ModelSpec, frozen=True):
    name = "brightness"

    def load(self, shelf):
        return self

    def read(self, image):
        return [Line(f"Level {image.resize((1, 1)).getpixel((0, 0))}", 1, Box(0, 0, 1, 0.3))]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Longer than the sweep may run ahead, with a cut just after a minute."""
    path = tmp_path_factory.mktemp("together") / "C0001.mp4"
    return write_numbered_clip(path, 190, fps=1, gop=2, cuts=[30, 61, 150], size=(96, 54))


def tasks_for(path, folder, names=PASSES):
    models = {"text": {"model": BrightnessReader()}}
    return [analysis_task(path, folder, name, **models.get(name, {})) for name in names]


def runs_of(tasks):
    first = tasks[0]
    names = (task.recipe.pass_name for task in tasks)
    return {name: WholeRun.from_sidecar(first.sidecar_folder, first.media_id, name, record_types()) for name in names}


@pytest.fixture(scope="module")
def alone(clip, tmp_path_factory):
    tasks = tasks_for(clip, tmp_path_factory.mktemp("alone"))
    for task in tasks:
        analyse(task, Toolkit())
    runs = runs_of(tasks)
    assert all(len(run.records) > 6 for name, run in runs.items() if name != "camera")
    return runs


@pytest.mark.slow
def test_together_they_share_one_sweep_and_the_sampled_frames(clip, alone, tmp_path, monkeypatch):
    calls, glimpses_of = Counter(), sweep.glimpses_of
    monkeypatch.setattr(sweep, "glimpses_of", lambda *given: calls.update(["sweep"]) or glimpses_of(*given))
    taken, take = [], GrowingClip.take_sample
    monkeypatch.setattr(GrowingClip, "take_sample", lambda *given: taken.append(image := take(*given)) or image)
    tasks = tasks_for(clip, tmp_path)
    assert analyse_together(tasks, Toolkit()) == dict.fromkeys(PASSES, True)
    assert (runs_of(tasks), calls) == (alone, {"sweep": 1})
    assert taken and all(taken)


@pytest.mark.slow
def test_stopped_at_every_few_checkpoints_they_resume_to_the_same_runs(clip, alone, tmp_path):
    asked, tasks, turns = Counter(), tasks_for(clip, tmp_path), 0
    toolkit = Toolkit(should_stop=lambda: asked.update("x") or asked["x"] % 4 == 0)
    left = tasks
    while left:
        outcomes, turns = analyse_together(left, toolkit), turns + 1
        left = [task for task in left if outcomes[task.recipe.pass_name] is False]
    assert runs_of(tasks) == alone and turns > 2


def refuse(*_):
    raise ModelError("No model.")


def test_a_pass_that_fails_stops_only_those_that_need_it(clip, tmp_path, monkeypatch):
    tasks = tasks_for(clip, tmp_path, PASSES[:3])
    monkeypatch.setattr(fake_detector.Detector, "detect", refuse)
    with monkeypatch.context() as patch:
        patch.setattr(fake_encoders.ImageEncoder, "embed", refuse)
        assert [*map(str, analyse_together(tasks, Toolkit()).values())] == ["No model.", "False", "False"]
    assert [*map(str, analyse_together(tasks, Toolkit()).values())] == ["True", "True", "No model."]


def test_every_run_is_discarded_if_the_file_changes(clip, tmp_path):
    tasks = [structs.replace(task, stamp="old", media_id="other") for task in tasks_for(clip, tmp_path, PASSES[:3])]
    assert isinstance(analyse_together(tasks, Toolkit())["picture"], BadMedia)
    assert read_sidecar(sidecar_path(tmp_path, "other")).runs == []
