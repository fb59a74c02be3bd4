"""The catalog is only a cache: damage to it never changes an answer, and what is removed from it is gone."""

import random
import sqlite3
import string
from contextlib import closing
from pathlib import Path

import pytest

from tests.search.library import ScoredLibrary
from tests.speech import track, write_wav
from video_harness.home import Home
from video_harness.passes.indexing import indexer
from video_harness.protocol.daemon import GetStatus
from video_harness.protocol.footage import Forget
from video_harness.protocol.jobs import Index
from video_harness.setup.catalog_check import check_catalog
from video_harness.store import catalog
from video_harness.store.catalog import Catalog, erasing, sealing
from video_harness.store.database import rows_of

RECENT = rows_of(4).start


def changed_vector(segment):
    segment.write_bytes(b"\xff" + segment.read_bytes()[1:])


def changed_codes(segment):
    segment.write_bytes(segment.read_bytes()[:-100] + bytes(range(100)))


def cut_short(segment):
    segment.write_bytes(segment.read_bytes()[:1000])


SHOWS_IN_A_SEARCH = [
    changed_vector,
    changed_codes,
    cut_short,
    Path.unlink,
    "UPDATE vectors SET records = zeroblob(length(records)) WHERE key = 4",
    "UPDATE vectors SET records = 'text' WHERE key = 4",
    "DELETE FROM vectors WHERE key = 4",
    "UPDATE segments SET keys = zeroblob(length(keys)) WHERE rowid = 1",
    "DELETE FROM segments WHERE rowid = 1",
    """UPDATE clips SET clip = CAST(replace(clip, '"frames":', '"frames":1') AS BLOB) WHERE key = 4""",
    "DELETE FROM clips WHERE key = 4",
    """UPDATE media SET summary = CAST(replace(summary, '"moments":1,', '"moments":0,') AS BLOB) WHERE key = 4""",
]
SHOWS_IN_AN_AUDIT = [
    f"DELETE FROM passages WHERE rowid = {RECENT}",
    f"UPDATE passages SET timed = 'lake' WHERE rowid = {RECENT}",
    f"INSERT INTO passages (rowid, timed) VALUES ({rows_of(99).start}, 'lake')",
    "UPDATE segments SET media_ids = 'C0009'",
    "DELETE FROM passages_data WHERE id > 10",
]


def damage(folder, statement):
    if callable(statement):
        statement(min(folder.glob("*.segment")))
        return
    with closing(sqlite3.connect(folder / "catalog.db")) as connection, connection:
        assert connection.execute(statement).rowcount


def files_holding(folder, words):
    return [file.name for file in folder.rglob("*") if file.is_file() and any(w in file.read_bytes() for w in words)]


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    """Two segments and two clips beyond them, with one hit in each clip."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sealing, "SMALL_SEGMENT_MOMENTS", 300)
        patch.setattr(catalog, "_FEW_MOMENTS", 0)
        library = ScoredLibrary(tmp_path_factory.mktemp("sealed"))
        for number, moments in enumerate((300, 300, 1, 1)):
            library.add(f"C000{number}", [0.2 - number / 100] + [0.01] * (moments - 1), said=["The river."])
        library.catalog.close()
        # Rebuilds are quicker with no segment to make.
        patch.setattr(sealing, "SMALL_SEGMENT_MOMENTS", 1000)
        yield library, {file: file.read_bytes() for file in library.folder.glob("catalog.db*")}


@pytest.fixture
def library(sealed):
    library, intact = sealed
    for file, content in intact.items():
        file.write_bytes(content)
    yield library
    library.catalog.close()


@pytest.mark.parametrize("statement", SHOWS_IN_A_SEARCH)
@pytest.mark.slow
def test_damage_that_a_search_reads_is_healed_and_loses_no_hit(library, statement):
    damage(library.folder, statement)
    library.catalog = Catalog(library.folder, library.folder, indexer())
    assert [hit.media_id for hit in library.search()] == library.media_ids
    assert library.catalog.rebuilt_because


@pytest.mark.parametrize("statement", SHOWS_IN_A_SEARCH + SHOWS_IN_AN_AUDIT)
@pytest.mark.slow
def test_an_audit_finds_any_damage_and_rebuilds(library, statement):
    library.catalog = Catalog(library.folder, library.folder, indexer())
    assert library.catalog.audit() is None
    damage(library.folder, statement)
    assert library.catalog.audit()
    assert [hit.media_id for hit in library.search("said:river")] == library.media_ids


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.slow
def test_doctor_rebuilds_the_catalog_with_or_without_a_daemon(harness, home, is_running):
    Home(home).create()
    written = ScoredLibrary(Home(home).sidecars)
    written.add("C0001", [0.2])
    written.catalog.close()
    harness.call(GetStatus())
    if not is_running:
        harness.stop()
    damage(Home(home).cache, "UPDATE vectors SET records = zeroblob(length(records))")
    first, second = check_catalog(Home(home)), check_catalog(Home(home))
    assert (first.status, second.status, harness.client.is_running()) == ("note", "ok", is_running)
    assert "a vector is damaged" in first.message and "1 media" in second.message


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_removed_clips_words_are_in_no_page_of_the_catalog(tmp_path, monkeypatch, is_interrupted):
    library, chance = ScoredLibrary(tmp_path), random.Random(0)
    said = [["".join(chance.choices(string.ascii_lowercase, k=12)) + "q" for _ in range(40)] for _ in range(30)]
    for number, words in enumerate(said):
        library.add(f"C{number:04}", [0.02] * 8, said=words)
    # The index of words leaves out the start that a word shares with the one before it.
    traces = [word[3:].encode() for word in said[7]]
    (tmp_path / "C0007.jsonl").unlink()
    assert files_holding(tmp_path, traces)
    with monkeypatch.context() as patch:
        if is_interrupted:
            patch.setattr(erasing, "erase_removed", lambda contents: None)
        library.catalog.refresh("C0007")
    if is_interrupted:
        library.catalog = Catalog(tmp_path, tmp_path, indexer())
    assert files_holding(tmp_path, traces) == []
    assert [hit.media_id for hit in library.search(f"said:{said[8][0]}")] == ["C0008"]


def test_after_forget_the_transcript_is_in_no_file_of_the_home(harness, home, tmp_path):
    write_wav(tmp_path / "ZOOM0001.wav", track(1))
    (tmp_path / "ZOOM0001.srt").write_text("1\n00:00:00,000 --> 00:00:00,900\nThe password is zanzibar.\n")
    harness.client.wait_for(harness.call(Index((str(tmp_path),), passes=("speech",))).job_id)
    assert files_holding(home / "cache", [b"anzibar"])
    harness.call(Forget("ZOOM0001.wav"))
    assert files_holding(home, [b"anzibar"]) == []
