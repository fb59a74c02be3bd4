"""The faces pass with its real models."""

import shutil
from unittest.mock import patch

import pytest
from msgspec import structs
from PIL import Image

from tests.clips import write_clip
from tests.faces import head, models_folder, scene
from tests.fake_embedder import fake_detector
from tests.recipes import analysis_task
from video_harness.core.detections import Box, Detection
from video_harness.core.errors import ModelError
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.models.faces.spec import SAME_PERSON_COSINE, SFACE, YUNET, FaceRecogniserSpec
from video_harness.models.shelf import Shelf
from video_harness.passes.faces import FACES, FaceTrack
from video_harness.passes.indexing import digest_of
from video_harness.passes.table import record_types
from video_harness.protocol.models import ListModels, RemoveModels
from video_harness.store.clip import unpack_vectors
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.workers.analysis import analyse
from video_harness.workers.toolkit import Toolkit

FPS = 12


@pytest.fixture(scope="module")
def heads(shared_media):
    """Of two people."""
    return head(shared_media / "people" / "again.mkv"), head(shared_media / "people" / "bird.mkv")


def new_toolkit(**options):
    toolkit = Toolkit(**options)
    toolkit.models.folder = models_folder()
    return toolkit


@pytest.fixture(scope="module")
def toolkit():
    return new_toolkit()


def run_of(task):
    return read_sidecar(sidecar_path(task.sidecar_folder, task.media_id), record_types()).current("faces")


def prepare(path, folder, toolkit):
    """Runs the passes that faces need. The detector sees a person throughout."""
    with patch.object(fake_detector.Detector, "detect", return_value=[Detection("person", 0.99, Box(0, 0, 1, 1))]):
        for name in ("picture", "objects"):
            analyse(analysis_task(path, folder, name), toolkit)


def faces_run(path, toolkit):
    prepare(path, path.parent, toolkit)
    analyse(task := analysis_task(path, path.parent, "faces"), toolkit)
    return run_of(task)


def tracks_in(folder, images, toolkit, **options):
    write_clip(path := folder / "C0001.MP4", images, fps=FPS, **options)
    return faces_run(path, toolkit).all(FaceTrack)


def ranges_of(tracks):
    return [[(span.source_in, span.source_out) for span in track.ranges] for track in tracks]


def are_one_person(first, second):
    one, other = unpack_vectors(first.embedding + second.embedding, 128)
    return one @ other >= SAME_PERSON_COSINE


@pytest.fixture
def no_cuts(monkeypatch):
    """A head that pops into a still picture counts as a jump cut."""

    def uncut(sidecar):
        digest = digest_of(sidecar)
        moments = [structs.replace(moment, shot=0) for moment in digest.clip.moments]
        clip = structs.replace(digest.clip, boundaries=digest.clip.boundaries[:1], moments=moments)
        return structs.replace(digest, clip=clip)

    monkeypatch.setattr("video_harness.workers.analysis.digest_of", uncut)


def test_someone_is_on_screen_from_the_frame_they_enter_and_through_a_brief_absence(heads, toolkit, tmp_path, no_cuts):
    empty, there = scene(), scene((heads[0], 300, 60, 130))
    images = [empty] * 61 + [there] * 30 + [empty] * 12 + [there] * 20 + [empty] * 48 + [there] * 19 + [empty] * 9
    assert ranges_of(tracks_in(tmp_path, images, toolkit)) == [[(61, 123), (171, 190)]]


def test_someone_who_takes_anothers_place_has_a_track_of_their_own(heads, toolkit, tmp_path, no_cuts):
    first, second = (scene((each, 180, 60, 130)) for each in heads)
    tracks = tracks_in(tmp_path, [first] * 26 + [scene()] * 9 + [second] * 26, toolkit)
    assert ranges_of(tracks) == [[(0, 26)], [(35, 61)]]
    assert not are_one_person(*tracks)


def test_two_people_who_pass_each_other_are_kept_apart(heads, toolkit, tmp_path):
    images = [scene((heads[0], 9 * step, 70, 130), (heads[1], 350 - 9 * step, 50, 130)) for step in range(40)]
    tracks = tracks_in(tmp_path, images, toolkit)
    crossings = [(track.path[0].box.left < 0.5, track.path[-1].box.left < 0.5) for track in tracks]
    assert sorted(crossings) == [(False, True), (True, False)]


def test_a_track_ends_at_a_cut_and_a_stopped_run_goes_on_to_the_same_result(heads, toolkit, tmp_path):
    shots = (scene((heads[0], 180, 60, 130), colour=colour) for colour in ("white", "navy"))
    tracks = tracks_in(tmp_path, [image for image in shots for _ in range(25)], toolkit)
    assert ranges_of(tracks) == [[(0, 25)], [(25, 50)]] and are_one_person(*tracks)

    (again := tmp_path / "again").mkdir()
    prepare(tmp_path / "C0001.MP4", again, toolkit)
    faces = analysis_task(tmp_path / "C0001.MP4", again, "faces")
    assert not analyse(faces, new_toolkit(should_stop=lambda: True))
    assert run_of(faces).all(FaceTrack) == tracks[:1]
    assert analyse(faces, toolkit) and run_of(faces).all(FaceTrack) == tracks


def test_a_small_or_tilted_face_in_a_4k_photo_is_recognised_and_a_tiny_one_only_boxed(heads, toolkit, tmp_path):
    tilted = heads[0].rotate(25, Image.Resampling.BICUBIC)
    placed = (heads[0], 100, 100, 120), (tilted, 1000, 600, 1200), (heads[1], 3000, 1800, 150)
    scene(*placed, size=(3840, 2160)).save(tmp_path / "DSC0001.JPG")
    small, large, other = sorted(faces_run(tmp_path / "DSC0001.JPG", toolkit).all(FaceTrack), key=lambda t: t.box.left)
    assert small.ranges == [FrameRange(0, 1)]
    assert are_one_person(small, large) and not are_one_person(small, other)

    scene((heads[0], 200, 100, 44)).save(tmp_path / "DSC0002.JPG")
    run = faces_run(tmp_path / "DSC0002.JPG", toolkit)
    (tiny,) = run.all(FaceTrack)
    assert tiny.box.height == pytest.approx(22 / 270, abs=0.02) and not list(FACES.index(run))


def test_a_photo_stored_on_its_side_is_seen_as_displayed(heads, toolkit, tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    upright = scene((heads[0], 20, 20, 130), size=(270, 480))
    upright.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "IMG_0001.JPG", exif=exif)
    (track,) = faces_run(tmp_path / "IMG_0001.JPG", toolkit).all(FaceTrack)
    assert track.embedding and (track.box.top, track.box.height) == pytest.approx((52 / 480, 65 / 480), abs=0.02)


def test_footage_with_no_faces_is_hardly_decoded_and_loads_no_recogniser(shared_media, tmp_path, monkeypatch):
    path, toolkit, decoded = (
        shutil.copy(shared_media / "footage" / "mdn_flower.mp4", tmp_path / "C0001.MP4"),
        new_toolkit(),
        [],
    )
    for name in ("picture", "objects"):
        analyse(analysis_task(path, tmp_path, name), toolkit)
    numbered = Decoder._numbered
    monkeypatch.setattr(Decoder, "_numbered", lambda *arguments: decoded.append(1) or numbered(*arguments))
    analyse(task := analysis_task(path, tmp_path, "faces"), toolkit)
    assert run_of(task).finished and not run_of(task).findings
    assert len(decoded) <= 2 and SFACE.name not in toolkit.models.names()


@pytest.mark.parametrize(("kind", "faces"), [("dog", 0), ("person", 1)])
def test_a_face_on_an_animal_is_left_out(heads, toolkit, tmp_path, monkeypatch, kind, faces):
    seen = [Detection("person", 0.99, Box(0, 0, 0.3, 1)), Detection(kind, 0.99, Box(0.6, 0.1, 0.4, 0.9))]
    monkeypatch.setattr(fake_detector.Detector, "detect", lambda *_: seen)
    scene((heads[0], 300, 60, 130)).save(photo := tmp_path / "DSC0001.JPG")
    for name in ("picture", "objects"):
        analyse(analysis_task(photo, tmp_path, name), toolkit)
    analyse(task := analysis_task(photo, tmp_path, "faces"), toolkit)
    assert len(run_of(task).findings) == faces


def test_a_file_that_is_not_the_makers_is_refused_and_one_cut_short_is_not_downloaded(tmp_path):
    (file := tmp_path / SFACE.name / SFACE.weights_pattern).parent.mkdir(parents=True)
    file.write_bytes(bytes(SFACE.size_bytes))
    with pytest.raises(ModelError, match="not the file that the makers"):
        FaceRecogniserSpec().load(Shelf(tmp_path))
    file.write_bytes(b"cut short")
    assert not Shelf(tmp_path).has_at_destination(SFACE)


def test_both_models_are_listed_and_removed_with_the_pass(new_harness, tmp_path):
    for model in (YUNET, SFACE):
        shutil.copytree(models_folder() / model.name, tmp_path / model.name)
    harness = new_harness(models_folder=tmp_path)

    def states():
        return {each.name: each.state for each in harness.call(ListModels()).models if "faces" in each.passes}

    assert states() == {YUNET.name: "ready", SFACE.name: "ready"}
    harness.call(RemoveModels(("faces",)))
    assert not list(tmp_path.rglob("*.onnx"))
