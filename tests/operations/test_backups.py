"""Backing up and restoring, from the command line, with the daemon running or unable to."""

import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.recordings import write_recording
from video_harness.core.errors import GuardFailed, LibraryDamaged
from video_harness.operations.selects import AddSelects, GetSelects, ListSelects, ReplaceSelects
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.jobs import GetJob, Index
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Reject
from video_harness.protocol.transcripts import GetTranscript
from video_harness.store.library import Library

TYPES = "types:\n  keeper:\n    color: Green\n"


@pytest.fixture
def recording(harness, tmp_path):
    path = write_recording(tmp_path / "card" / "ZOOM0001.WAV", "We crossed the river.")
    harness.run("index", path, "--passes", "speech")
    return path


def add(harness, name, recording, start=0):
    return harness.call(AddSelects(name, (SourceRange(media_id=str(recording), source_in=start, source_out=99),)))


def lists_of(harness):
    return {each.name: each.count for each in harness.call(ListSelects())}


def test_a_backup_brings_everything_to_another_home(harness, new_harness, recording, tmp_path):
    add(harness, "Keepers", recording)
    harness.configure(max_markers_per_clip=7)
    (harness.home / "types.yaml").write_text(TYPES)
    harness.run("watch", recording.parent, "--passes", "speech")
    assert harness.json("backup", "all.zip", "--sidecars", cwd=tmp_path)["sidecars"] == 1
    assert stat.S_IMODE((tmp_path / "all.zip").stat().st_mode) == 0o600

    other = new_harness()
    assert other.json("restore", tmp_path / "all.zip")["sidecars"] == 1
    assert lists_of(other) == {"Keepers": 1}
    assert [each.text for each in other.call(GetTranscript("ZOOM0001")).sentences] == ["We crossed the river."]
    assert [folder["path"] for folder in other.json("watch")] == [str(recording.parent)]
    assert (other.home / "config.yaml").read_text() == "max_markers_per_clip: 7\n"
    assert (other.home / "types.yaml").read_text() == TYPES


def test_a_restore_can_be_undone_and_no_old_revision_holds(harness, recording, tmp_path):
    before = add(harness, "Keepers", recording)
    harness.run("backup", tmp_path / "monday.zip")
    later = add(harness, "Keepers", recording, 5)
    (harness.home / "types.yaml").write_text(TYPES)

    set_aside = harness.json("restore", tmp_path / "monday.zip")["set_aside"]
    assert lists_of(harness) == {"Keepers": 1} and not (harness.home / "types.yaml").exists()
    add(harness, "Keepers", recording, 9)
    for stale in (before, later):
        with pytest.raises(GuardFailed):
            harness.call(ReplaceSelects("Keepers", stale.revision, ()))

    assert set_aside in [copy["file"] for copy in harness.json("restore")]
    harness.run("restore", set_aside)
    assert [each.source_in for each in harness.call(GetSelects("Keepers")).ranges] == [0, 5]
    assert (harness.home / "types.yaml").read_text() == TYPES


def test_a_job_that_began_after_the_backup_outlives_a_restore_and_a_restart(harness, recording, tmp_path):
    harness.call(Backup(backup := str(tmp_path / "monday.zip")))
    job_id = harness.call(Index((str(recording),), passes=("speech",), force=True)).job_id
    harness.client.wait_for(job_id)
    harness.call(Restore(backup))
    harness.stop()
    assert [report["path"] for report in harness.call(GetJob(job_id)).result] == [str(recording)]


def test_a_backup_made_during_changes_is_one_instant_of_them(harness, recording, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        adding = pool.map(lambda start: add(harness, "Keepers", recording, start), range(60))
        files = [harness.call(Backup(str(tmp_path / f"{number}.zip"))).file for number in range(5)]
        list(adding)
    for file in files:
        harness.call(Restore(file))
        starts = [each.source_in for each in harness.call(GetSelects("Keepers")).ranges]
        assert starts == list(range(len(starts)))


@pytest.mark.slow
def test_what_is_not_a_backup_changes_nothing_and_a_backup_replaces_only_its_own(harness, recording, tmp_path):
    add(harness, "Keepers", recording)
    for _ in range(2):
        harness.run("backup", good := tmp_path / "good.zip")
    assert "already there" in harness.run("backup", recording, status=1).stderr
    assert "inside the home" in harness.run("backup", harness.home / "library.db", "--overwrite", status=2).stderr
    whole = good.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(whole[:200] + bytes(50) + whole[250:])
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("config.yaml", "passes: text")
    for bad in ("cut.zip", "flipped.zip", "photos.zip", "nothing.zip", "card", recording):
        assert str(tmp_path / bad) in harness.run("restore", tmp_path / bad, status=2).stderr
    assert lists_of(harness) == {"Keepers": 1} and not (harness.home / "config.yaml").exists()
    assert not list((harness.home / "backups").glob("before-restore*"))


@pytest.mark.parametrize("remedy", ["--repair", "the copy"])
@pytest.mark.real_processes
@pytest.mark.slow
def test_an_emptied_library_stops_the_daemon_and_the_remedy_given_works(harness, recording, remedy):
    add(harness, "Keepers", recording)
    harness.stop()
    (harness.home / "library.db").write_bytes(b"")
    copy = max((harness.home / "backups").iterdir())  # There are two if midnight has just passed.
    message = harness.run("jobs", status=1).stderr
    assert "library.db is empty" in message and str(copy) in message
    assert (harness.home / "library.db").read_bytes() == b""
    harness.run("restore", copy if remedy == "the copy" else remedy)
    assert lists_of(harness) == {"Keepers": 1}
    assert "needs no repair" in harness.run("restore", "--repair", status=2).stderr


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b"")], ids=["deleted", "emptied"])
@pytest.mark.real_processes
@pytest.mark.slow
def test_damage_under_a_running_daemon_stops_further_changes_and_loses_none(harness, recording, damage):
    add(harness, "Before", recording)
    harness.call(Backup(str(recording.with_name("any.zip"))))
    damage(harness.home / "library.db")
    with pytest.raises(LibraryDamaged, match="restore --repair"):
        add(harness, "After", recording)
    harness.run("restore", "--repair")
    assert lists_of(harness) == {"Before": 1}


def test_a_restore_keeps_later_footage_in_search_and_uses_no_id_again(harness, recording, tmp_path):
    harness.run("backup", tmp_path / "monday.zip")
    later = write_recording(recording.with_name("ZOOM0002.WAV"), "Tuesday.")
    harness.run("index", later, "--passes", "speech")
    stale_id = harness.call(Reject("a cat", "ZOOM0002", 0, 5)).rejection_id
    harness.run("restore", tmp_path / "monday.zip")
    assert [each.text for each in harness.call(GetTranscript("ZOOM0002")).sentences] == ["Tuesday."]
    assert harness.call(Reject("a car", "ZOOM0002", 0, 5)).rejection_id > stale_id


@pytest.mark.real_processes
@pytest.mark.slow
def test_the_library_of_a_crashed_home_is_restored_with_its_log(harness, recording, tmp_path):
    (crashed := tmp_path / "crashed").mkdir()
    with closing(Library(tmp_path / "library.db")) as library:
        library.database.put("selects_lists", name="In the log", revision=1)
        for file in tmp_path.glob("library.db*"):
            shutil.copy(file, crashed)
    harness.run("restore", crashed / "library.db")
    assert lists_of(harness) == {"In the log": 0}
