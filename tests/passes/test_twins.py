import os

import pytest

from tests.clips import numbered_image, write_clip, write_numbered_clip
from video_harness.media.decoder import Decoder
from video_harness.media.twins import cheapest_view
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import Sample, ShotStart
from video_harness.workers.analysis import analyse

SIZE = (480, 270)


def write_original(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_numbered_clip(path, 30, cuts=[17], size=(640, 360), codec="prores", timecode="10:00:00:00")


def write_twin(path, frames=30, **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    written = write_numbered_clip(path.with_suffix(".mp4"), frames, **{"cuts": [17], "size": SIZE} | settings)
    return written.rename(path)


def viewed(path):
    with Decoder(path) as original, cheapest_view(original, None) as view:
        return view.path


@pytest.mark.parametrize(
    ("original", "twin"),
    [
        ("A001.mov", "Proxy/A001.mp4"),
        ("GX010123.mov", "GL010123.LRV"),
        ("DJI_0001.mov", "DJI_0001.LRF"),
        ("M4ROOT/CLIP/C0001.mov", "M4ROOT/SUB/C0001S03.MP4"),
    ],
)
def test_a_frame_matched_twin_is_looked_at_in_place_of_its_original(tmp_path, original, twin):
    write_twin(tmp_path / twin)
    assert viewed(write_original(tmp_path / original)) == tmp_path / twin


@pytest.mark.parametrize("unlike", [{"frames": 29}, {"fps": 25}, {"size": (320, 180)}, {"cuts": [5]}])
def test_a_twin_that_is_shorter_faster_too_small_or_of_another_edit_is_not_used(tmp_path, unlike):
    write_twin(tmp_path / "Proxy" / "A001.mp4", **unlike)
    assert viewed(original := write_original(tmp_path / "A001.mov")) == original


def test_a_proxy_with_a_look_baked_in_or_half_written_is_not_used(tmp_path):
    original, proxy = write_original(tmp_path / "A001.mov"), write_twin(tmp_path / "Proxy" / "A001.mp4")
    write_clip(proxy, (numbered_image(frame, int(frame >= 17), SIZE) // 2 for frame in range(30)))
    assert viewed(original) == original
    proxy.write_bytes(proxy.read_bytes()[:1000])
    assert viewed(original) == original


def test_a_clip_indexed_through_its_proxy_keeps_its_own_facts_and_times(tmp_path, task_for, toolkit, monkeypatch):
    proxy = write_twin(tmp_path / "Proxy" / "A001.mp4", start_frame=48)
    task = task_for(write_original(tmp_path / "A001.mov"))
    scanned, drafts = set(), Decoder.drafts
    monkeypatch.setattr(Decoder, "drafts", lambda self, *asked: scanned.add(self.path) or drafts(self, *asked))
    analyse(task, toolkit)
    sidecar = read_sidecar(sidecar_path(task.sidecar_folder, task.media_id))
    facts, run = sidecar.header.facts, sidecar.current("picture")
    assert scanned == {proxy}
    assert (facts.codec, facts.width, facts.start_timecode) == ("prores", 640, "10:00:00:00")
    assert [start.boundary.source_frame for start in run.all(ShotStart)] == [0, 17]
    assert [sample.pts_seconds * 24 for sample in run.all(Sample)] == pytest.approx([8, 23])


def test_pipes_beside_a_clip_are_not_opened(tmp_path):
    (tmp_path / "Proxy").mkdir()
    for name in ("A001.LRV", "A001M01.XML", "Proxy/A001.mov", "Sub"):
        os.mkfifo(tmp_path / name)
    assert viewed(write_original(tmp_path / "A001.mov")) == tmp_path / "A001.mov"
