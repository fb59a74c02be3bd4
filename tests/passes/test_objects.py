import shutil

import numpy as np
import pytest

from tests.clips import write_clip
from tests.fake_embedder import fake_detector
from tests.passes.test_twins import SIZE, write_original, write_twin
from video_harness.core.detections import Box, Detection
from video_harness.core.errors import ModelError
from video_harness.core.serial import from_plain
from video_harness.passes.indexing import digest_of
from video_harness.protocol.jobs import FileReport, Index
from video_harness.protocol.searching import Search
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.workers.analysis import analyse


@pytest.fixture
def shown(monkeypatch):
    """The pictures that the detector is given."""
    pictures, detect = [], fake_detector.Detector.detect
    monkeypatch.setattr(
        fake_detector.Detector, "detect", lambda self, image: pictures.append(image) or detect(self, image)
    )
    return pictures


def index(harness, path):
    status = harness.client.wait_for(harness.call(Index((str(path),))).job_id)
    return from_plain(status.result, list[FileReport])


def spans(harness, query):
    return [(hit.source_in, hit.source_out) for hit in harness.call(Search(query)).hits]


def test_a_stopped_pass_goes_on_and_looks_at_each_moment_once(reel_file, task_for, toolkit, shown, monkeypatch):
    analyse(task_for(reel_file), toolkit)
    monkeypatch.setattr(toolkit, "should_stop", lambda: True)
    task = task_for(reel_file, "objects")
    assert [analyse(task, toolkit) for _ in range(4)] == [False, False, False, True]
    clip = digest_of(read_sidecar(sidecar_path(task.sidecar_folder, task.media_id))).clip
    kinds = [[each.kind for each in clip.objects_at(moment.source_frame)] for moment in clip.moments]
    assert kinds == [["cat"], ["cup"], [], ["person"]]
    assert len(shown) == 4 + 3  # Those with nobody in them move, and so get a second look.


def test_it_reads_the_proxy(tmp_path, task_for, toolkit, shown):
    original = write_original(tmp_path / "card" / "A001.mov")
    write_twin(tmp_path / "card" / "Proxy" / "A001.mp4")
    for name in ("picture", "objects"):
        analyse(task_for(original, name), toolkit)
    assert {picture.size for picture in shown} == {SIZE}


def test_footage_with_only_its_picture_indexed_is_reported_and_then_gets_only_what_it_lacks(harness, reel):
    result = harness.run("search", "people:1", reel)
    assert "Objects not searched in 1 clip" in result.stderr and "index --passes objects" in result.stderr
    assert "objects" in [way.pass_name for way in harness.call(Search("a zebra")).gaps]

    (report,) = index(harness, reel)
    ran = [run["recipe"]["pass_name"] for run in harness.records(report.media_id, "start")]
    assert ran == ["picture", "camera", "objects"]
    assert spans(harness, "people:1") == [(150, 200)]
    assert spans(harness, "a cat people:0") == [(0, 50)]
    assert spans(harness, "an astronaut people:0") == []
    assert index(harness, reel)[0].status == "unchanged"


def test_the_missing_pass_is_reported_beside_hits_only_if_the_query_names_what_it_finds(harness, reel):
    harness.json("index", reel, "--passes", "picture")
    cat, rocket = (harness.call(Search(query)) for query in ("a cat", "a rocket"))
    assert cat.hits and [way.pass_name for way in cat.gaps] == ["objects"]
    assert rocket.hits and rocket.gaps == []


def test_a_search_of_a_new_folder_finds_its_objects_and_gives_their_boxes(harness, reel_file):
    (hit,) = harness.json("search", "cat", reel_file)
    assert [box["kind"] for box in hit["boxes"]] == ["cat"] and hit["boxes"][0]["colours"]["brown"] > 0.5


def test_without_the_model_every_picture_is_searchable_and_the_next_index_catches_up(harness, reel, monkeypatch):
    def refuse(_self, _on_download):
        raise ModelError("The model could not be downloaded.")

    with shutil.copy(reel, reel.with_name("A002.mp4")).open("ab") as other:
        other.write(bytes(8))
    with monkeypatch.context() as offline:
        offline.setattr(fake_detector.Detector, "__init__", refuse)
        errors = {report.error for report in index(harness, reel.parent)}
    assert errors == {
        "The model could not be downloaded. Only the objects pass was skipped, and the rest can be searched."
    }
    assert len(harness.call(Search("a cat", group=False)).hits) == 2
    assert [report.status for report in index(harness, reel.parent)] == ["indexed"] * 2


@pytest.mark.real_detector
@pytest.mark.real_processes
def test_a_real_worker_counts_the_astronaut(harness, reel):
    index(harness, reel)
    assert spans(harness, "people:1") == [(150, 200)]


@pytest.mark.parametrize("seen_from", [70, 130], ids=["crosses one moment", "stays into the next"])
def test_nobody_is_claimed_only_until_someone_comes_in(harness, tmp_path, monkeypatch, seen_from):
    """The figure is small, so it does not begin a moment of its own."""
    there = range(seen_from, 85) if seen_from < 85 else range(seen_from, 400)
    room = np.random.default_rng(0).integers(60, 110, (18, 32, 1), np.uint8).repeat(10, 0).repeat(10, 1).repeat(3, 2)
    visited = room.copy()
    visited[80:104, 150:160] = 255
    path = write_clip(tmp_path / "room.mp4", (visited if frame in there else room for frame in range(400)), fps=10)
    person = Detection("person", 0.99, Box(0.45, 0.45, 0.05, 0.15))
    monkeypatch.setattr(fake_detector.Detector, "detect", lambda _, image: [person] * bool(np.max(image) > 200))
    index(harness, path)
    empty = spans(harness, "people:0")
    assert empty[0][0] == 0 and seen_from - 5 <= empty[0][1] <= seen_from
    assert not any(start < there.stop and there.start < stop for start, stop in empty)
    assert there.stop == 400 or spans(harness, "-person") == empty
