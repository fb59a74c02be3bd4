import os
from types import SimpleNamespace

import pytest

from video_harness.media.files import listing


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=10**6, time_ns=lambda: clock.now_s * 10**9)
    monkeypatch.setattr(listing, "time", clock)
    return clock


def add_unnoticed(folder, *names):
    """As on a drive that leaves the folder's time as it was."""
    for name in names:
        (folder / name).touch()
    os.utime(folder, (0, 0))


def own_name(name):
    return [name]


def test_a_small_folder_is_listed_again_after_a_second(tmp_path, clock):
    add_unnoticed(tmp_path, "C0001.mov")
    assert [*listing.names_by_key(tmp_path, own_name)] == ["C0001.mov"]
    add_unnoticed(tmp_path, "C0002.mov")
    clock.now_s += 1
    assert [*listing.names_by_key(tmp_path, own_name)] == ["C0001.mov", "C0002.mov"]


def test_a_large_folder_is_not_listed_for_each_clip_however_slow_that_is(tmp_path, clock):
    add_unnoticed(tmp_path, *(f"C{number:04}.mov" for number in range(5000)))
    listings = 0

    def slowly(name):
        nonlocal listings
        if name == "C0000.mov":
            listings, clock.now_s = listings + 1, clock.now_s + 1
        return [name]

    for _ in range(50):
        listing.names_by_key(tmp_path, slowly)
    assert listings <= 3
    (tmp_path / "new.mov").touch()
    assert "new.mov" in listing.names_by_key(tmp_path, slowly)
