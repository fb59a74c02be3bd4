import numpy as np
from skimage import data

from video_harness.media.scanning.blends import find_blends, is_dissolve
from video_harness.media.scanning.likeness import HEIGHT_PX, WIDTH_PX
from video_harness.media.scanning.shots import _changes
from video_harness.media.scanning.travel import only_travels

FPS = 25


def pan(scene, speed_px=2):
    lefts = range(0, scene.shape[1] - WIDTH_PX, speed_px)
    return np.stack([scene[:HEIGHT_PX, left : left + WIDTH_PX] for left in lefts])


def test_a_pan_on_to_a_bare_wall_is_no_dissolve():
    scene = np.full((HEIGHT_PX, 3 * WIDTH_PX, 3), 200, np.uint8)
    busy = data.coffee()[::5, ::5][20 : 20 + HEIGHT_PX, :96]
    shares = np.linspace(1, 0, busy.shape[1])[:, None] ** 0.5
    scene[:, : busy.shape[1]] = busy * shares + 200 * (1 - shares)
    assert find_blends(pan(scene), FPS)
    assert _changes(pan(scene), FPS) == []


def test_a_dissolve_between_two_pans_does_more_than_travel():
    old, new = (pan(photo[::3, ::3][40:, :124], 4) for photo in (data.coffee(), data.astronaut()))
    shares = np.linspace(0, 1, len(old))[:, None, None, None]
    assert only_travels(old) and only_travels(new)
    assert not only_travels((old * (1 - shares) + new * shares).astype(np.uint8))


def test_what_is_lifted_away_from_a_plain_backdrop_does_not_dissolve():
    backdrop = np.random.default_rng(0).integers(150, 160, (HEIGHT_PX, WIDTH_PX, 1), np.uint8).repeat(3, axis=2)
    backdrop[26:] += 40
    thing = data.coffee()[::8, ::8][:HEIGHT_PX, 10:40]

    def lifted(by_px):
        picture = backdrop.copy()
        picture[: HEIGHT_PX - by_px, 17:47] = thing[by_px:]
        return picture

    assert not is_dissolve(lifted(0), lifted(12), backdrop)
    assert is_dissolve(lifted(0), lifted(0) // 2 + backdrop // 2, backdrop)
