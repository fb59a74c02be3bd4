from fractions import Fraction
from itertools import pairwise

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from skimage import data

from tests.clips import write_clip, write_numbered_clip
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.scanning.likeness import without_bars
from video_harness.media.scanning.scan import scan

WIDTH, HEIGHT = 128, 72
BLACK = np.zeros((HEIGHT, WIDTH, 3))
both_modes = pytest.mark.parametrize("mode", ["scene", "dense"])


def take(photo, frames, speed_px=0.2):
    """A pan across a photograph, which turns back at the edge."""
    wide = cv2.resize(getattr(data, photo)(), (3 * WIDTH, 2 * HEIGHT), interpolation=cv2.INTER_AREA)
    lefts = (abs((frame * speed_px + WIDTH) % (4 * WIDTH) - 2 * WIDTH) for frame in range(frames))
    return [cv2.getRectSubPix(wide, (WIDTH, HEIGHT), (left + WIDTH / 2, HEIGHT)).astype(float) for left in lefts]


def dissolved(old, new, frames):
    shares = np.linspace(0, 1, frames + 2)[1:-1]
    mixed = [a * (1 - share) + b * share for a, b, share in zip(old[-frames:], new, shares, strict=False)]
    return old[:-frames] + mixed + new[frames:]


class CountingDecoder(Decoder):
    """Counts whole pictures, and the top of one as that share of it."""

    decoded = 0

    def play(self, frames):
        self.decoded += len(frames)
        return super().play(frames)

    def drafts(self, groups, keep, top_share=1):
        self.decoded += sum(map(len, groups)) * top_share
        return super().drafts(groups, keep, top_share)


@pytest.fixture
def clip(tmp_path):
    def write(images, name="clip.mp4", gop=24, **settings):
        pictures = (np.clip(image, 0, 255).astype(np.uint8) for image in images)
        return write_clip(tmp_path / name, pictures, gop=gop, **settings)

    return write


def scanned(path, mode="scene"):
    """The boundaries after the start, and the moments, having checked that they tile the clip and its shots."""
    with Decoder(path) as decoder:
        sections, frames = list(scan(decoder, mode)), decoder.facts.frames
    start, *boundaries = (boundary for section in sections for boundary in section.boundaries)
    moments = [moment for section in sections for moment in section.moments]
    edges = [0, *(moment.span.source_out for moment in moments)]
    assert (start.source_frame, start.transition) == (0, "start")
    assert [moment.span for moment in moments] == [FrameRange(*ends) for ends in pairwise(edges)]
    assert edges[-1] == sections[-1].scanned_to == frames
    assert {boundary.source_frame for boundary in boundaries} <= set(edges)
    assert all(moment.source_frame in moment.span for moment in moments)
    return boundaries, moments


def cuts_in(path, mode="scene"):
    boundaries, _ = scanned(path, mode)
    assert all(boundary.transition == "cut" for boundary in boundaries)
    return [boundary.source_frame for boundary in boundaries]


@both_modes
@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mov", "prores_ks"), ("a.ts", "mpeg2video")])
def test_cuts_are_exact_on_between_and_beside_keyframes(tmp_path, mode, name, codec):
    cuts = [1, 36, 71, 97, 126, 159]
    assert cuts_in(write_numbered_clip(tmp_path / name, 160, cuts=cuts, codec=codec), mode) == cuts


def test_cuts_keep_their_numbers_at_a_variable_rate(tmp_path):
    numbers = [*range(60), *range(60, 120, 3), *range(2000, 2060)]
    assert cuts_in(write_numbered_clip(tmp_path / "a.mp4", numbers, cuts=[90, 2000])) == [90, 2000]


@pytest.mark.slow
def test_each_slide_of_a_variable_rate_slide_show_is_a_shot(clip):
    slides = [take(photo, 1)[0] for photo in ["coffee", "astronaut", "chelsea", "rocket"] * 2]
    cuts = list(range(50, 450, 50))
    assert cuts_in(clip(take("rocket", 20) + slides, numbers=[*range(20), *cuts])) == cuts


def test_cuts_between_flat_colours_are_found(clip):
    cards = [BLACK + colour for colour in [(255, 0, 0), (0, 0, 255), (0, 0, 0), (128, 128, 128)] for _ in range(30)]
    assert cuts_in(clip(cards)) == [30, 60, 90]


def test_a_cut_in_the_dark_is_found(clip):
    assert cuts_in(clip([image * 0.12 for image in take("coffee", 40) + take("astronaut", 40)])) == [40]


def test_cuts_and_dissolves_between_black_bars_are_found(clip):
    upright = np.abs(np.arange(WIDTH) - WIDTH / 2)[:, None] < 20
    images = take("chelsea", 40) + dissolved(take("coffee", 72), take("astronaut", 60), 12)
    (cut, dissolve), _ = scanned(clip([image * upright for image in images]))
    assert cut.source_frame == 40
    assert 106 in dissolve.blend


@pytest.mark.parametrize("repeats", [1, 2, 3])
@pytest.mark.slow
def test_a_whip_pan_has_no_cut_but_the_real_one_even_with_repeated_frames(clip, repeats):
    images = take("coffee", 30, speed_px=14) + take("astronaut", 30, speed_px=14)
    assert cuts_in(clip([image for image in images for _ in range(repeats)])) == [30 * repeats]


def test_a_rapid_montage_keeps_every_cut(clip):
    images = [image for photo in ["coffee", "astronaut", "chelsea", "rocket"] * 2 for image in take(photo, 3)]
    assert cuts_in(clip(images)) == list(range(3, 24, 3))


@both_modes
def test_a_three_frame_insert_between_keyframes_is_a_shot(clip, mode):
    images = take("coffee", 200)
    images[82:85] = take("astronaut", 3)
    assert cuts_in(clip(images), mode) == [82, 85]


@both_modes
@pytest.mark.parametrize("added_levels", [[90], [255], [255, 255, 255], [120, 120, 120], [255, 150, 80, 30]])
@pytest.mark.slow
def test_a_flash_is_not_a_cut(clip, mode, added_levels):
    images = take("coffee", 100)
    for frame, levels in enumerate(added_levels, 47):
        images[frame] += levels
    assert cuts_in(clip(images), mode) == []


@pytest.mark.parametrize("frames", [1, 20])
def test_a_change_of_exposure_is_not_a_boundary(clip, frames):
    gains = np.interp(range(100), [40, 40 + frames], [0.45, 1])
    assert cuts_in(clip([image * gain for image, gain in zip(take("coffee", 100), gains, strict=True)])) == []


@both_modes
@pytest.mark.parametrize("frames", [1, 4, 12, 48])
@pytest.mark.slow
def test_a_dissolve_is_one_gradual_boundary_that_is_never_sampled(clip, mode, frames):
    [boundary], moments = scanned(clip(dissolved(take("coffee", 60 + frames), take("astronaut", 110), frames)), mode)
    assert boundary.transition == "gradual"
    assert boundary.source_frame == boundary.blend.middle == pytest.approx(60 + frames / 2, abs=1 + frames / 8)
    assert boundary.blend.frames == pytest.approx(frames, rel=0.3)
    assert not any(moment.source_frame in boundary.blend for moment in moments)


@pytest.mark.parametrize("pattern", ["edge", "iris"])
def test_a_wipe_is_one_gradual_boundary(clip, pattern):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    order = x if pattern == "edge" else np.hypot(x - WIDTH / 2, y - HEIGHT / 2)
    reached_at = (30 + 16 * order / order.max())[..., None]
    pairs = enumerate(zip(take("coffee", 76), take("astronaut", 76), strict=True))
    [boundary], _ = scanned(clip([np.where(reached_at < frame, new, old) for frame, (old, new) in pairs]))
    assert (boundary.transition, boundary.source_frame) == ("gradual", pytest.approx(38, abs=2))


def walking(frames):
    """A small figure crosses a still room, and is seen at those frames."""
    room, figure = take("coffee", 1)[0], take("astronaut", 1)[0][10:60, 50:70]
    images = [room.copy() for _ in frames]
    for image, frame in zip(images, frames, strict=True):
        image[15:65, frame // 4 : frame // 4 + 20] = figure
    return images


def test_a_jump_within_one_take_is_a_cut_even_on_a_keyframe(clip):
    assert cuts_in(clip(walking([*range(60), *range(120, 180), *range(204, 260)]))) == [60, 120]


def test_a_dropped_frame_and_a_jolt_are_not_cuts(clip):
    images = take("coffee", 80, speed_px=1)
    assert cuts_in(clip(images[:30] + images[31:]), "dense") == []
    still = take("coffee", 1)[0]
    assert cuts_in(clip([still] * 30 + [np.roll(still, 3, axis=1)] * 30, "jolt.mp4"), "dense") == []


def test_a_name_strap_is_not_a_cut(clip):
    images = take("chelsea", 70, speed_px=0)
    for image in images[20:50]:
        image[54:68, 6:110] = (10, 20, 250)
    assert cuts_in(clip(images)) == []


def test_a_cut_hidden_in_a_whip_pan_is_found(clip):
    images = take("coffee", 20, speed_px=30) + take("chelsea", 20, speed_px=30)
    assert cuts_in(clip([cv2.blur(image, (21, 1)) for image in images])) == [20]


def test_a_cut_between_two_fields_is_one_boundary(clip):
    """An odd number of lines to each row of the miniature leaves that frame striped, and no even mix."""
    images = [cv2.resize(image, (320, 180)) for image in take("coffee", 30) + take("astronaut", 30)]
    images[30][::2] = images[29][::2]
    [boundary], _ = scanned(clip(images))
    assert boundary.source_frame in (30, 31)


def test_bars_that_are_not_quite_black_are_left_out():
    pictures = np.full((2, 36, 64, 3), 18, np.uint8)
    pictures[:, 5:-5] = 90
    assert (without_bars(pictures) == 90).all()


@pytest.mark.parametrize("black_frames", [1, 12])
def test_a_dip_to_black_is_one_boundary(clip, black_frames):
    fade_out = dissolved(take("coffee", 60), [BLACK] * (20 + black_frames), 10)
    [boundary], _ = scanned(clip(dissolved(fade_out, take("astronaut", 60), 10)))
    assert boundary.transition == "gradual"
    assert boundary.source_frame == pytest.approx(60 + black_frames / 2, abs=2)


@pytest.mark.parametrize("levels", [0, 200])
def test_a_pan_to_a_bare_wall_is_not_a_fade(clip, levels):
    room = np.hstack([take("astronaut", 1)[0], BLACK + levels])
    lefts = np.interp(range(120), [40, 80], [0, WIDTH]).astype(int)
    assert cuts_in(clip([room[:, left : left + WIDTH] for left in lefts])) == []


def test_fading_in_at_the_start_and_out_at_the_end_leaves_one_shot(clip):
    assert cuts_in(clip(dissolved(dissolved([BLACK] * 15, take("coffee", 80), 12), [BLACK] * 15, 12))) == []


@both_modes
def test_frames_lost_to_damage_make_no_cut_and_hide_no_other(clip, mode):
    wall = cv2.resize(np.random.default_rng(0).uniform(0, 255, (18, 128, 3)), (4 * WIDTH, HEIGHT))
    path = clip([wall[:, 3 * frame :][:, :WIDTH] for frame in range(60)] + take("astronaut", 20), b_frames=0)
    with av.open(path) as container, path.open("r+b") as file:
        packet = list(container.demux(video=0))[27]
        file.seek(packet.pos)
        file.write(b"\xff" * packet.size)
    assert cuts_in(path, mode) == [60]


def test_a_steady_shot_is_one_moment_sampled_at_its_middle(clip):
    _, moments = scanned(clip(take("coffee", 70) + take("astronaut", 41)))
    assert [moment.source_frame for moment in moments] == [35, 90]


def test_someone_entering_a_still_room_is_a_moment_of_their_own(clip):
    images = take("rocket", 400, speed_px=0)
    for frame in range(150, 260):
        images[frame][25:65, 50:62] = np.interp(frame, [150, 160, 250, 260], [0, 1, 1, 0]) * np.array([230, 30, 30])
    _, moments = scanned(clip(images))
    assert [moment.span.source_in for moment in moments] == pytest.approx([0, 150, 260], abs=12)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mov", "prores_ks")])
@pytest.mark.slow
def test_little_of_a_gently_moving_take_is_decoded_or_sampled(clip, name, codec):
    with CountingDecoder(clip(take("coffee", 720, speed_px=0.05), name, codec=codec)) as decoder:
        moments = [moment for section in scan(decoder, "scene") for moment in section.moments]
    assert decoder.decoded < 720 / 6
    assert len(moments) <= 5


@pytest.mark.parametrize(
    ("name", "codec", "share"), [("a.mov", "prores_ks", 0.5), ("a.mp4", "libx264", 0.6), ("a.mp4", "mpeg2video", 0.6)]
)
@pytest.mark.slow
def test_a_fast_pan_is_not_decoded_in_full(clip, name, codec, share):
    with CountingDecoder(clip(take("coffee", 480, speed_px=2), name, codec=codec)) as decoder:
        assert [len(section.boundaries) for section in scan(decoder, "scene")] == [1]
    assert decoder.decoded < 480 * share


@pytest.mark.parametrize(("name", "codec"), [("a.mov", "prores_ks"), ("a.mp4", "mpeg2video"), ("a.mp4", "libx264")])
@pytest.mark.slow
def test_a_cut_and_a_dissolve_amid_fast_pans_are_found(clip, name, codec):
    first, second, third = (take(photo, 151, speed_px=2) for photo in ("coffee", "astronaut", "chelsea"))
    (cut, dissolve), _ = scanned(clip(first + dissolved(second, third, 16), name, codec=codec))
    assert (cut.source_frame, cut.transition) == (151, "cut")
    assert dissolve.source_frame == pytest.approx(294, abs=5)


def interview(frames):
    """A figure sways before a drifting camera, while the light comes and goes."""
    figure, images = take("astronaut", 1)[0][10:60, 50:80], take("coffee", frames, speed_px=0.15)
    for frame, image in enumerate(images):
        left = round(50 + 12 * np.sin(frame / 9))
        image[20:70, left : left + 30] = figure
        image *= 0.8 + 0.2 * np.sin(frame / 30)
    return images


def test_only_the_keyframes_of_an_interview_are_decoded(clip):
    with CountingDecoder(clip(interview(289))) as decoder:
        assert [len(section.boundaries) for section in scan(decoder, "scene")] == [1]
    assert decoder.decoded < 289 / 6


@pytest.mark.parametrize("cut", [96, 107])
def test_a_cut_away_from_an_interview_is_found_on_a_keyframe_or_between(clip, cut):
    assert cuts_in(clip(interview(cut) + take("chelsea", 50))) == [cut]


def test_a_pan_over_one_scene_has_few_moments_and_one_more_where_it_reaches_another(clip):
    street, park = (np.hstack([take(photo, 1)[0]] * 4) for photo in ("coffee", "rocket"))
    view = np.hstack([street, park])
    _, moments = scanned(clip([view[:, 4 * frame :][:, :WIDTH] for frame in range(224)]))
    assert 2 <= len(moments) <= 4
    assert any(96 <= moment.span.source_in <= 132 for moment in moments)


def test_a_scan_is_the_same_on_any_number_of_cores(clip, monkeypatch):
    path, found = clip(take("coffee", 80, speed_px=2) + take("astronaut", 60, speed_px=2)), []
    for cores in (1, 8):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        found.append(scanned(path))
    assert found[0] == found[1]


def test_dense_mode_has_a_moment_each_second(clip):
    _, moments = scanned(clip(take("coffee", 150), fps=Fraction(30000, 1001)), "dense")
    assert [moment.span.source_in for moment in moments] == [0, 30, 60, 90, 120]


@both_modes
@pytest.mark.parametrize("frames", [1, 2])
def test_the_shortest_clips_are_one_moment(clip, mode, frames):
    boundaries, moments = scanned(clip(take("coffee", frames)), mode)
    assert (boundaries, len(moments)) == ([], 1)


def test_a_still_is_one_moment(tmp_path):
    Image.fromarray(data.coffee()).save(tmp_path / "still.jpg")
    _, [moment] = scanned(tmp_path / "still.jpg")
    assert moment.span == FrameRange(0, 1)


@both_modes
@pytest.mark.slow
def test_resuming_after_any_section_gives_what_an_unbroken_scan_gives(clip, mode):
    """At 6 frames a second the first section ends at frame 360, in the dissolve."""
    images = dissolved(take("coffee", 366), take("astronaut", 346), 12) + take("chelsea", 300)
    path = clip(images, fps=6, gop=6)
    with Decoder(path) as decoder:
        sections = []
        for section in scan(decoder, mode):
            sections.append(section)
            decoder.picture_at(section.moments[0].source_frame)
    assert len(sections) >= 3
    assert [boundary.source_frame for boundary in scanned(path, mode)[0]] == pytest.approx([360, 700], abs=1)
    for done, section in enumerate(sections, 1):
        with Decoder(path) as decoder:
            assert list(scan(decoder, mode, section.resume)) == sections[done:]
