import json
from fractions import Fraction
from itertools import pairwise

import av
import pytest

from benchmarks.formats import faults_in
from tests.clips import read_number, write_numbered_clip
from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import NTSC, FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.reading import hardware, reader
from video_harness.media.reading.choice import choice

FRAMES = 40
SMALL = (128, 72)
JUMPS = (39, 0, 23, 11, 12, 13, 13, 35, 24, 10, 22, 1, 36, 37)
OPEN_GOP = {"x264-params": "open-gop=1:b-adapt=0:bframes=3"}


def number_on(picture):
    return read_number(picture.miniature(64, 36))


def assert_exact(path, fps=24):
    with Decoder(path) as decoder:
        assert (decoder.facts.media_fps, decoder.facts.frames, decoder.facts.stored_frames) == (fps, FRAMES, FRAMES)
        assert [number_on(decoder.picture_at(frame)) for frame in JUMPS] == list(JUMPS)
        in_order = [(picture.frame, number_on(picture)) for picture in decoder.pictures(decoder.facts.whole)]
        assert in_order == [(frame, frame) for frame in range(FRAMES)]
        keyframes = decoder.table.frames[decoder.table.is_keyframe].tolist()
        assert [number_on(picture) for picture in decoder.pictures_at(keyframes)] == keyframes
        spaced = decoder.cheapest_frames(FrameRange(11, FRAMES), 3.1 / fps, 4.1 / fps)
        assert (spaced[0], spaced[-1] >= FRAMES - 3) == (11, True)
        assert {later - earlier for earlier, later in pairwise(spaced)} <= {3, 4}
        assert [number_on(picture) for picture in decoder.sweep(spaced)] == spaced
        interrupted = [(number_on(each), number_on(decoder.picture_at(2))) for each in decoder.sweep(spaced[:3])]
        assert interrupted == [(frame, 2) for frame in spaced[:3]]
        groups = [[24], list(range(20, 25)), [0, 3, 7], [FRAMES - 1]]
        assert list(decoder.drafts(groups, number_on)) == [{frame: frame for frame in each} for each in groups]
        assert decoder.damaged == []


@pytest.mark.parametrize("fps", [24 * NTSC, 30 * NTSC, 60 * NTSC], ids=str)
@pytest.mark.parametrize("suffix", ["mp4", "mov", "mkv", "mxf", "ts"])
def test_frame_n_shows_n(tmp_path, suffix, fps):
    codec = "mpeg2video" if suffix == "mxf" else "libx264"
    path = write_numbered_clip(tmp_path / f"a.{suffix}", FRAMES, fps=fps, codec=codec, size=SMALL, with_sound=True)
    assert_exact(path, fps)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("open gop.mp4", {"options": OPEN_GOP}),
        ("open gop.ts", {"options": OPEN_GOP}),
        ("intra refresh.mkv", {"options": {"intra-refresh": "1"}, "b_frames": 0}),
        ("decode order.avi", {}),
        ("decode order, open gop.avi", {"options": OPEN_GOP}),
        ("mpeg4.avi", {"codec": "mpeg4"}),
        ("program stream.mpg", {"codec": "mpeg2video"}),
        ("hevc.mp4", {"codec": "libx265", "pix_fmt": "yuv420p10le"}),
        ("vp9.webm", {"codec": "libvpx-vp9"}),
        ("prores.mov", {"codec": "prores"}),
        ("dnxhr.mxf", {"codec": "dnxhd", "size": (256, 144)}),
        ("no b-frames.mp4", {"b_frames": 0}),
        ("fragmented.mp4", {"container_options": {"movflags": "frag_keyframe"}, "b_frames": 0}),
        ("late start.mp4", {"start_frame": 240}),
        ("late start.mkv", {"start_frame": 240}),
        ("clock wraps.ts", {"start_frame": 2**33 * 24 // 90_000 - 20}),
        ("été 東京 12:30 %d.MOV", {}),
    ],
)
def test_frame_n_shows_n_in_awkward_files(tmp_path, name, settings):
    assert_exact(write_numbered_clip(tmp_path / name, FRAMES, **{"size": SMALL} | settings))


@pytest.mark.parametrize(
    ("parameters", "rows"), [("bframes=0", 128), ("tff=1", 128), ("slices=4:ref=3", 128), ("cabac=0", 384)]
)
def test_only_the_top_of_h264_is_decoded_if_that_is_enough(tmp_path, parameters, rows):
    path = write_numbered_clip(tmp_path / "a.mp4", 12, size=(128, 384), options={"x264-params": parameters})

    def shown(picture):
        return picture.miniature(*picture.size_px).astype(int)

    with Decoder(path) as decoder:
        [whole], [tops] = (decoder.drafts([range(12)], shown, share) for share in (1, 1 / 3))
    assert [top.shape for top in tops.values()] == [(rows, 128, 3)] * 12
    assert max(abs(tops[frame] - whole[frame][:rows]).mean() for frame in whole) < 1


def test_asking_for_videotoolbox_falls_back_to_software(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "HAS_VIDEOTOOLBOX", True)
    monkeypatch.setattr(choice, "setting", "hardware")
    assert_exact(write_numbered_clip(tmp_path / "a.mp4", FRAMES, size=SMALL))


@pytest.mark.parametrize("b_frames", [0, 2])
def test_pictures_that_an_edit_list_hides_are_not_frames(tmp_path, b_frames):
    with Decoder(write_numbered_clip(tmp_path / "a.mp4", 30, start_frame=-5, b_frames=b_frames)) as decoder:
        assert decoder.facts.frames == 25
        assert [number_on(decoder.picture_at(frame)) for frame in (24, 0, 7, 6)] == [29, 5, 12, 11]


def test_recordings_joined_end_to_end_count_on(tmp_path):
    part = write_numbered_clip(tmp_path / "part.ts", FRAMES, size=SMALL).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    with Decoder(tmp_path / "joined.ts") as decoder:
        assert decoder.facts.frames == 2 * FRAMES
        assert [number_on(decoder.picture_at(frame)) for frame in (70, 5, 41, 39)] == [30, 5, 1, 39]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_at_a_variable_rate_a_picture_stays_until_the_next(tmp_path, suffix):
    numbers = [*range(10), 15, 16, 17, 30, *range(33, 45)]
    with Decoder(write_numbered_clip(tmp_path / f"a.{suffix}", numbers, fps=30, size=SMALL)) as decoder:
        assert (decoder.facts.media_fps, decoder.facts.frames, decoder.facts.variable_rate) == (30, 45, True)
        assert decoder.table.frames.tolist() == numbers
        assert [number_on(decoder.picture_at(frame)) for frame in (44, 14, 15, 29, 30, 32)] == [44, 9, 15, 17, 30, 30]
        assert [picture.frame for picture in decoder.pictures(FrameRange(12, 31))] == [15, 16, 17, 30]
        assert decoder.damaged == []


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_numbers_do_not_drift_after_hours(tmp_path, suffix):
    numbers = [start + step for start in range(0, 60_001, 12_000) for step in range(6)]
    numbers += [start + step for start in range(2**16, 2**21, 2**16) for step in range(3)]  # Nearly ten hours.
    path = write_numbered_clip(tmp_path / f"a.{suffix}", numbers, fps=60 * NTSC, size=SMALL, b_frames=0)
    with Decoder(path) as decoder:
        assert decoder.table.frames.tolist() == numbers
        assert number_on(decoder.picture_at(numbers[-1])) == numbers[-1] % 2**16


def test_facts_keep_the_timestamps_and_the_sound(tmp_path):
    with Decoder(write_numbered_clip(tmp_path / "a.mkv", 5, fps=25, start_frame=50, with_sound=True)) as decoder:
        facts = decoder.facts
        assert (facts.video_start_s, facts.time_base_s, facts.pts_runs) == (2, Fraction(1, 1000), ((40, 4),))
        assert [(track.codec, track.channels, track.sample_rate_hz) for track in facts.audio] == [("aac", 2, 48_000)]
        assert decoder.picture_at(1).pts_seconds == 2.04


def test_a_seek_in_the_middle_of_an_iteration_does_not_disturb_it(tmp_path):
    with Decoder(write_numbered_clip(tmp_path / "a.mp4", FRAMES, size=SMALL)) as decoder:
        pairs = [(number_on(each), number_on(decoder.picture_at(24))) for each in decoder.pictures(FrameRange(9, 15))]
    assert pairs == [(frame, 24) for frame in range(9, 15)]


@pytest.mark.parametrize(
    ("codec", "frames", "at_most"),
    [("libx264", [24, 60, 12], 3), ("prores", [70, 5, 33], 3), ("libx264", range(25, 60), 50)],
)
def test_only_what_is_needed_is_read(tmp_path, monkeypatch, codec, frames, at_most):
    packets_read = []
    demux = reader.demux
    monkeypatch.setattr(reader, "demux", lambda *args: (packets_read.append(1) or each for each in demux(*args)))
    with Decoder(write_numbered_clip(tmp_path / "a.mov", 96, codec=codec, size=SMALL)) as decoder:
        packets_read.clear()
        assert [number_on(decoder.picture_at(frame)) for frame in frames] == list(frames)
    assert 3 <= len(packets_read) <= at_most


@pytest.mark.parametrize("frame", [-1, 3])
def test_a_frame_outside_the_clip_is_refused_with_the_valid_range(tmp_path, frame):
    with Decoder(write_numbered_clip(tmp_path / "a.mp4", 3)) as decoder, pytest.raises(InvalidRequest, match="0 to 2"):
        decoder.picture_at(frame)


def test_pictures_with_nothing_to_lean_on_at_the_start_are_not_frames(tmp_path):
    whole = write_numbered_clip(tmp_path / "whole.ts", FRAMES, size=SMALL, b_frames=0)
    with av.open(whole) as container:
        fifth = [packet.pos for packet in container.demux(video=0)][5]
    (tmp_path / "cut.ts").write_bytes(whole.read_bytes()[fifth:])
    with Decoder(tmp_path / "cut.ts") as decoder:
        assert (decoder.facts.frames, number_on(decoder.picture_at(0)), decoder.damaged) == (FRAMES - 12, 12, [])


@pytest.mark.parametrize(
    "name", ["A7M3", "vp92-10bit", "iibbibb", "freeMXF", "bbb_2500ms", "cursed-vfr", "swifttc", "h264-mjpeg"]
)
def test_real_files_match_their_labels(shared_media, name):
    (label,) = (json.loads(line) for line in (shared_media / "formats.jsonl").read_text().splitlines() if name in line)
    assert faults_in(shared_media / label["file"], label, seeks=2) == []
