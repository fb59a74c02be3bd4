from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from unittest.mock import patch

import pytest
from PIL import Image

from tests.models.child import in_model_process
from video_harness.core.detections import Box, Detection
from video_harness.models.detection import detector as adapter
from video_harness.passes.objects.people import count_people, people_among

ASTRONAUT = Box(0.04, 0.03, 0.67, 0.97)
FEW_CELLS = 54  # MLX is slow on a processor.


def photo(name):
    return Image.open(resources.files("skimage") / "data" / name)


@pytest.fixture(scope="module")
def detector():
    return adapter.Detector()


@pytest.mark.real_detector
@pytest.mark.parametrize(("name", "kind"), [("chelsea.png", "cat"), ("coffee.png", "cup")])
def test_a_thing_is_named_and_nobody_is_seen(detector, name, kind):
    found = detector.detect(photo(name))
    assert kind in [each.kind for each in found if each.score > 0.85]
    assert count_people(found) == 0


@pytest.mark.real_detector
@pytest.mark.parametrize(("size", "corner"), [((1280, 720), (700, 150)), ((720, 1280), (40, 700))])
def test_a_box_is_in_fractions_of_a_wide_or_upright_picture(detector, size, corner):
    picture, astronaut = Image.new("RGB", size, "grey"), photo("astronaut.png")
    picture.paste(astronaut, corner)
    (person,) = people_among(detector.detect(picture))
    across, down = astronaut.width / picture.width, astronaut.height / picture.height
    left, top = corner[0] / picture.width + ASTRONAUT.left * across, corner[1] / picture.height + ASTRONAUT.top * down
    assert person.box.overlap(Box(left, top, ASTRONAUT.width * across, ASTRONAUT.height * down)) > 0.7


@pytest.mark.real_detector
@pytest.mark.parametrize("size", [(1, 1), (9000, 2), (2, 9000), (640, 360)])
def test_a_blank_picture_of_any_shape_shows_nobody(detector, size):
    assert count_people(detector.detect(Image.new("L", size))) == 0


def sure_things_on_mlx():
    """On a thread that has ended by the next call, as a pass's has."""
    detector, found = adapter.Detector(runtime="mlx"), []
    with patch.object(adapter, "_CELLS", FEW_CELLS):
        for _ in range(2):
            with ThreadPoolExecutor(1) as thread:
                found = thread.submit(detector.detect, photo("coffee.png")).result()
    return [each for each in found if each.score > 0.95]


@pytest.mark.slow
@pytest.mark.real_detector
def test_mlx_in_floats_sees_what_onnxruntime_sees_in_integers(mlx, detector, monkeypatch):
    monkeypatch.setattr(adapter, "_CELLS", FEW_CELLS)
    found, sure = detector.detect(photo("coffee.png")), in_model_process(sure_things_on_mlx)
    assert "cup" in [each.kind for each in sure]
    for each in sure:
        same = max((other for other in found if other.kind == each.kind), key=lambda other: other.box.overlap(each.box))
        assert same.box.overlap(each.box) > 0.9
        assert same.score == pytest.approx(each.score, abs=0.03)


def test_a_box_that_repeats_a_surer_one_of_its_kind_is_dropped():
    here, nearly, beside = Box(0.1, 0.1, 0.4, 0.4), Box(0.12, 0.1, 0.4, 0.4), Box(0.35, 0.1, 0.4, 0.4)
    kept = [Detection("dog", 0.9, here), Detection("dog", 0.8, beside), Detection("cat", 0.3, here)]
    assert adapter.distinct([Detection("dog", 0.7, nearly), *reversed(kept)]) == kept
