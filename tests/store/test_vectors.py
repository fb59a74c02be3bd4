"""Sealed vectors are found as an exact scan would find them, whatever happens while they are sealed or erased."""

import errno
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.search.library import QUERY, ScoredLibrary
from video_harness.passes.indexing import indexer
from video_harness.store import catalog
from video_harness.store.catalog import Catalog, passages, sealing, upkeep
from video_harness.store.catalog.codes import Codes
from video_harness.store.clip import pack_vectors

pytestmark = pytest.mark.slow


class Archive(ScoredLibrary):
    """Clips of 40 moments, of which 13 make a small segment and 39 a large one."""

    def __init__(self, folder, clips):
        super().__init__(folder)
        self.best, self._random = {}, np.random.default_rng(0)
        self._peaks = iter(0.11 + self._random.permutation(100) / 500)
        self.shoot(*range(clips))

    def shoot(self, *numbers):
        for media_id in map(str, numbers):
            scores = self._random.uniform(0, 0.1, 40)
            scores[7] = self.best[media_id] = next(self._peaks)
            self.add(media_id, scores)

    def forget(self, media_id):
        (self.folder / f"{media_id}.jsonl").unlink()
        del self.best[media_id]
        self.catalog.refresh(media_id)

    def is_in_order(self, among=None):
        """Every clip is found once. Far down, where estimates are close, two may change places."""
        expected = sorted(self.best if among is None else among, key=self.best.get, reverse=True)
        found = [media_id for media_id, _ in self.catalog.closest_media(QUERY, among)]
        return found[:20] == expected[:20] and sorted(found) == sorted(expected)

    def trace_of(self, media_id):
        return pack_vectors(self.catalog.clip_with_vectors(media_id)[1][7])

    def holds(self, trace):
        return any(trace in file.read_bytes() for file in self.folder.glob("catalog.db*"))

    @property
    def segments(self):
        return list(self.folder.glob("*.segment"))


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(sealing, "SMALL_SEGMENT_MOMENTS", 500)
    monkeypatch.setattr(sealing, "LARGE_SEGMENT_MOMENTS", 1500)
    monkeypatch.setattr(catalog, "_FEW_MOMENTS", 0)


def meanwhile(monkeypatch, owner, name, action):
    """Runs `action` to its end on another thread, in the middle of the next call. Gives a list for what it returns."""
    original, results = getattr(owner, name), []

    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, original)
        thread = threading.Thread(target=lambda: results.append(action()), daemon=True)
        thread.start()
        thread.join(60)
        return original(*arguments)

    monkeypatch.setattr(owner, name, interrupted)
    return results


def test_sealed_clips_rank_as_an_exact_scan_would_in_any_scope_and_after_a_restart(tmp_path, monkeypatch):
    archive = Archive(tmp_path, 60)
    assert len(archive.segments) == 2
    assert all(map(archive.is_in_order, (None, {*map(str, range(0, 60, 7))}, {"45"}, {"59"}, set())))
    first = dict(itertools.islice(archive.catalog.closest_media(QUERY, None), 1))
    assert first == {max(archive.best, key=archive.best.get): pytest.approx(max(archive.best.values()), abs=1e-3)}
    archive.shoot(3, 59, 60)
    assert archive.is_in_order()
    (stray := tmp_path / "catalog.db-0123.segment").write_bytes(b"left by a crash")
    monkeypatch.setattr(upkeep, "read_sidecar", lambda file, _: pytest.fail() if file.exists() else None)
    archive.catalog = Catalog(tmp_path, tmp_path, indexer())
    assert archive.is_in_order() and not stray.exists()


def test_searches_and_changes_go_on_while_a_segment_is_made(tmp_path, monkeypatch):
    archive = Archive(tmp_path, 12)
    results = meanwhile(monkeypatch, Codes, "of", lambda: archive.shoot(2, 13) or archive.is_in_order())
    archive.shoot(12)
    assert results == [True] and len(archive.segments) == 1
    assert archive.is_in_order() and archive.catalog.audit() is None


def test_no_version_of_a_forgotten_clip_is_left_and_searches_go_on_meanwhile(tmp_path, monkeypatch):
    archive = Archive(tmp_path, 14)
    sealed = archive.trace_of("3")
    archive.shoot(3)
    traces = [sealed, archive.trace_of("3")]
    assert all(map(archive.holds, traces))
    during = [meanwhile(monkeypatch, *step, archive.is_in_order) for step in ((Codes, "of"), (passages, "merge_index"))]
    archive.forget("3")
    assert during == [[True], [True]]
    assert not any(map(archive.holds, traces))
    assert archive.is_in_order() and archive.catalog.audit() is None


def test_a_clip_that_is_forgotten_while_it_is_sealed_is_erased_too(tmp_path, monkeypatch):
    archive, removed = Archive(tmp_path, 12), threading.Event()
    trace, erase = archive.trace_of("3"), upkeep.erasing.erase_removed
    monkeypatch.setattr(upkeep.erasing, "erase_removed", lambda contents: removed.set() or erase(contents))
    with ThreadPoolExecutor() as pool:
        forgetting = meanwhile(monkeypatch, Codes, "of", lambda: (pool.submit(archive.forget, "3"), removed.wait()))
        archive.shoot(12)
        forgetting[0][0].result()
    assert archive.is_in_order() and not archive.holds(trace)


def test_on_a_full_disk_clips_stay_unsealed_and_are_still_found(tmp_path, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Codes, "of", no_space)
    archive = Archive(tmp_path, 14)
    assert archive.is_in_order() and archive.segments == [] and archive.catalog.rebuilt_because is None


def test_a_segment_of_one_unchanging_picture_is_searched_whole(tmp_path):
    library = ScoredLibrary(tmp_path)
    for media_id in "AB":
        library.add(media_id, [0.1] * 250, look=5)
    assert list(tmp_path.glob("*.segment"))
    assert sorted(media_id for media_id, _ in library.catalog.closest_media(QUERY, None)) == ["A", "B"]
