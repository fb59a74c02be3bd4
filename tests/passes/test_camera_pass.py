"""The camera pass, on takes whose moves are known."""

from fractions import Fraction

import av
import numpy as np
import pytest
from skimage import data

from tests.camera_moves import FPS, filmed, path_of
from tests.clips import write_clip
from video_harness.core.moves import MOVE_NAMES
from video_harness.core.timebase import FrameRange
from video_harness.media.motion.flow import CameraFollower
from video_harness.passes.camera import watching
from video_harness.passes.camera.telling import moves_in
from video_harness.passes.indexing import digest_of
from video_harness.passes.table import record_types
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.workers.analysis import analyse

HALF_A_SECOND = FPS / 2
HOLD = ("static", 1.2, 0)
PAN = path_of(HOLD, ("pan-left", 2, 0.2))


@pytest.fixture(scope="module")
def scene():
    return data.coffee()


@pytest.fixture(scope="module")
def pan(scene):
    return list(filmed(scene, PAN))


def told(images):
    images = list(images)
    follower = CameraFollower(FrameRange(0, len(images)), FPS)
    for frame in range(0, len(images), 3):
        follower.see(frame, np.ascontiguousarray(images[frame][..., 1]))
    return in_order(moves_in(follower.track()))


def in_order(ranges):
    return sorted((each for each in ranges if each.label in MOVE_NAMES), key=lambda each: (each.span, each.label))


def names(moves):
    return [each.label for each in moves]


@pytest.fixture
def logged(task_for, toolkit):
    def run(path, **options):
        analyse(task_for(path), toolkit)
        while not analyse(task := task_for(path, "camera", **options), toolkit):
            pass
        return in_order(
            digest_of(read_sidecar(sidecar_path(task.sidecar_folder, task.media_id), record_types())).ranges
        )

    return run


@pytest.mark.parametrize("move", ["pan-left", "pan-right", "tilt-up", "tilt-down", "push-in", "pull-out"])
def test_a_move_is_found_behind_a_walker_with_its_ends_and_its_speed(scene, move):
    before, found, after = told(filmed(scene, path_of(HOLD, (move, 2, 0.1), HOLD), cast=[data.astronaut()]))
    assert names([before, found, after]) == ["static", move, "static"]
    assert (found.span.source_in, found.span.source_out) == pytest.approx((30, 80), abs=HALF_A_SECOND)
    assert found.details["speed"] == pytest.approx(0.1, rel=0.2)


@pytest.mark.parametrize(
    ("leg", "expected"),
    [
        (("handheld", 3, 0.004), {"handheld"}),
        (("tracking", 3, 0.15), {"tracking", "pan-right"}),
        (("whip", 0.5, 3), {"whip", "pan-right"}),
    ],
)
def test_other_kinds_of_move(scene, leg, expected):
    assert set(names(told(filmed(scene, path_of(HOLD, leg, HOLD))))) - {"static"} == expected


def test_people_who_walk_past_a_locked_off_camera_are_no_move(scene):
    (found,) = told(filmed(scene, path_of(("static", 4, 0)), cast=[data.astronaut(), data.chelsea()] * 2))
    assert (found.label, found.span) == ("static", FrameRange(0, 100))


def test_nor_is_someone_who_crosses_a_plain_wall():
    wall = np.full((300, 400, 3), 150, np.uint8)
    assert set(names(told(filmed(wall, path_of(("static", 4, 0)), cast=[data.astronaut()])))) <= {"static"}


def test_nor_is_a_car_that_crosses_grainy_ground(logged, shared_media):
    assert set(names(logged(shared_media / "footage" / "intel_car-detection.mp4"))) == {"static"}


@pytest.mark.parametrize("level", [4, 170])
def test_nothing_is_said_of_black_or_of_a_blank_sky(level):
    assert told(filmed(np.full((300, 400, 3), level, np.uint8), PAN)) == []


def turned(stream):
    stream.set_display_rotation(90)


def anamorphic(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(2)


@pytest.mark.parametrize(
    ("name", "stored", "settings"),
    [
        ("C0001.mp4", lambda image: np.rot90(image, -1), {"prepare": turned}),
        ("C0002.mov", lambda image: image[:, ::2], {"prepare": anamorphic, "codec": "prores"}),
        ("00003.mts", np.asarray, {"options": {"x264-params": "tff=1"}}),
    ],
    ids=["upright", "anamorphic", "interlaced"],
)
def test_direction_and_speed_are_those_of_the_picture_as_shown(pan, logged, tmp_path, name, stored, settings):
    moves = logged(write_clip(tmp_path / name, map(stored, pan), fps=FPS, **settings))
    assert names(moves) == ["static", "pan-left"]
    assert moves[1].details["speed"] == pytest.approx(0.18, rel=0.15)


def test_dropped_frames_change_neither_speed_nor_steadiness(pan, logged, tmp_path):
    kept = [frame for frame in range(len(pan)) if frame % 7 not in (2, 3, 4)]
    moves = logged(write_clip(tmp_path / "IMG_0001.mp4", [pan[frame] for frame in kept], fps=FPS, numbers=kept))
    assert names(moves) == ["static", "pan-left"]
    assert moves[1].details["speed"] == pytest.approx(0.18, rel=0.15)


def test_a_move_is_whole_across_checkpoints_and_ends_at_a_cut(pan, logged, tmp_path, toolkit, monkeypatch):
    other = filmed(data.astronaut(), path_of(("pan-left", 2, 0.2)))
    path = write_clip(tmp_path / "C0001.mp4", [*pan[:75], *other], fps=FPS)
    monkeypatch.setattr(watching, "_SECTION_S", 1)
    monkeypatch.setattr(toolkit, "should_stop", lambda: True)
    moves = logged(path)
    assert names(moves) == ["static", "pan-left", "pan-left"]
    assert moves[1].span.source_out == moves[2].span.source_in == 75


def test_nothing_is_said_of_damage_and_the_rest_is_logged(scene, logged, tmp_path):
    path = write_clip(tmp_path / "C0001.mp4", filmed(scene, path_of(("pan-left", 5, 0.1))), fps=FPS, gop=FPS)
    with av.open(str(path)) as container, path.open("r+b") as file:
        positions = [packet.pos for packet in container.demux(video=0)]
        file.seek(positions[50])
        file.write(bytes(positions[70] - positions[50]))
    before, after = logged(path)
    assert names([before, after]) == ["pan-left", "pan-left"]
    assert (before.span.source_out, after.span.source_in) == pytest.approx((48, 77), abs=3)
