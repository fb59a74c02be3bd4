"""Footage in the cloud, behind the privacy controls, under two spellings, or on a server that has hung."""

import shutil
import sys
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from tests.clips import write_numbered_clip
from tests.harness import eventually
from tests.mac_disk import MacDisk
from tests.operations.test_listing import index, rows, write_still
from tests.operations.test_luts import write_lut
from tests.speech import track, write_wav
from video_harness.access.confinement import Confinement
from video_harness.core.errors import BadMedia, MediaOffline
from video_harness.jobs.watching import folder_watch
from video_harness.media.files.identity import media_id_of, stamp_of
from video_harness.media.files.paths import mount_of
from video_harness.operations.library import ListMedia
from video_harness.operations.playback import GetPlayableFile
from video_harness.protocol.footage import GetFrame, Probe
from video_harness.protocol.jobs import ListJobs
from video_harness.protocol.luts import ListLuts
from video_harness.protocol.searching import Search
from video_harness.protocol.watching import ListWatched, Unwatch, Watch
from video_harness.store.database import Database
from video_harness.store.library import Library
from video_harness.store.library.migrations import migrate

DECOMPOSED = unicodedata.normalize("NFD", "Crème")


@pytest.fixture
def disk(tmp_path, monkeypatch):
    yield (disk := MacDisk(tmp_path / "Mac", monkeypatch))
    disk.recover()


@pytest.fixture
def clip(disk, reel):
    (disk.root / DECOMPOSED).mkdir()
    return Path(shutil.move(reel, disk.root / DECOMPOSED / "C0001.MP4"))


def retyped(disk, path):
    return disk.root / unicodedata.normalize("NFC", str(path.relative_to(disk.root))).lower()


def listed(harness, *scope):
    return [Path(row.path) for row in harness.call(ListMedia(tuple(map(str, scope)))).media]


def test_a_cloud_only_file_is_skipped_with_the_reason_until_it_is_downloaded(harness, disk, clip):
    disk.evict(clip)
    write_still(disk.root / "DSC1.png")
    assert [report.status for report in index(harness, disk.root).result] == ["indexed", "failed"]
    assert "only in the cloud" in rows(harness)[clip.name].error
    with pytest.raises(BadMedia, match="only in the cloud"):
        harness.call(Probe(str(clip)))
    assert disk.downloads == []
    disk.download(clip)
    assert index(harness, clip).status == "done"


def test_an_indexed_clip_that_goes_to_the_cloud_is_still_found_and_never_read(harness, disk, clip, tmp_path):
    index(harness, clip, passes=("picture",))
    disk.evict(clip)
    clip = clip.rename(clip.with_name("C0002.MP4"))
    assert [report.status for report in index(harness, disk.root, passes=("picture",)).result] == ["unchanged"]
    (hit,) = harness.call(Search("a cat")).hits
    assert (hit.path, "only in the cloud" in rows(harness)[clip.name].warnings[0]) == (str(clip), True)
    for request in (GetFrame(hit.media_id, 0), GetPlayableFile(hit.media_id), GetPlayableFile(hit.media_id, 0)):
        with pytest.raises(BadMedia, match="only in the cloud"):
            harness.call(request)
    for options in ({"force": True}, {"passes": ("objects",)}):
        assert "only in the cloud" in index(harness, clip, **options).error.message
    assert disk.downloads == []
    harness.call(Probe(copy := str(shutil.copy(clip, tmp_path / "Z0001.MP4"))))
    assert harness.call(Probe(hit.media_id)).path == copy


def test_cloud_only_proxies_and_subtitles_are_not_read(harness, disk):
    (disk.root / "Proxy").mkdir()
    original = write_numbered_clip(disk.root / "A001.mp4", 4)
    original.write_bytes(original.read_bytes() + bytes(100_000))
    (disk.root / "A002.braw").write_text("raw")
    proxies = [write_numbered_clip(disk.root / "Proxy" / name, 4) for name in ("A001.mp4", "A002.mp4")]
    write_wav(sound := disk.root / "ZOOM0001.wav", track(2))
    (subtitles := sound.with_suffix(".srt")).write_text("1\n00:00:00,000 --> 00:00:01,000\nRolling.\n")
    disk.evict(*proxies, subtitles)
    errors = [report.error for report in index(harness, disk.root, passes=("picture",)).result]
    assert [error and error.startswith(f"{proxies[1]} is only in the cloud") for error in errors] == [None, True, None]
    assert index(harness, sound, passes=("speech",)).error.message.startswith(f"{subtitles} is only in the cloud")
    disk.download(subtitles)
    assert index(harness, sound).status == "done"
    disk.evict(subtitles)
    assert index(harness, sound, passes=("speech",)).result[0].status == "unchanged"
    assert disk.downloads == []


def test_a_watched_cloud_only_file_is_indexed_once_it_is_downloaded(harness, disk, clip, monkeypatch):
    monkeypatch.setattr("video_harness.jobs.watching.arrivals.SETTLE_S", 0.1)
    monkeypatch.setattr(folder_watch, "_RESCAN_S", 0.1)
    monkeypatch.setattr(folder_watch, "PRESENCE_CHECK_S", 0.1)
    disk.evict(clip)
    harness.call(Watch((str(disk.root),), passes=("picture",)))
    eventually(lambda: [job.status for job in harness.call(ListJobs())] == ["failed"])
    assert disk.downloads == []
    disk.download(clip)
    eventually(lambda: (row := rows(harness).get(clip.name)) and row.passes == ["picture"])


@pytest.mark.parametrize("is_known", [False, True])
def test_one_file_refused_for_privacy_gets_the_remedy(harness, disk, clip, monkeypatch, is_known):
    harness.call(Probe(str(clip)) if is_known else ListJobs())
    disk.private.add(clip)
    with monkeypatch.context() as patch, pytest.raises(BadMedia, match="Full Disk Access"):
        patch.setattr(sys, "platform", "darwin")
        harness.call(GetFrame(str(clip), 0))


def test_two_spellings_of_a_path_are_one_location(harness, disk, clip):
    typed = retyped(disk, clip)
    assert [report.path for report in index(harness, typed.parent, clip).result] == [str(clip)]
    assert harness.call(Probe(str(typed))).path == str(clip)
    assert listed(harness) == listed(harness, typed.parent) == [clip]
    assert [hit.path for hit in harness.call(Search("a cat", (str(typed.parent),))).hits] == [str(clip)]
    for folder in (clip.parent, typed.parent):
        harness.call(Watch((str(folder),)))
    assert [folder.path for folder in harness.call(ListWatched())] == [str(clip.parent)]
    assert harness.call(Unwatch((str(typed.parent),))) == []
    assert Confinement(str(typed.parent)).holds(clip) and Confinement(str(clip.parent)).holds(typed)


def test_a_path_from_resolve_finds_its_location_while_the_drive_is_away_too(disk, clip, tmp_path):
    with closing(Library(tmp_path / "library.db")) as library:
        media_id = library.locations.identify(retyped(disk, clip))
        assert [location.path for location in library.locations.of(media_id)] == [clip]
        clip.parent.rename(tmp_path / "away")
        assert library.locations.at(retyped(disk, clip)).media_id == media_id


def test_a_folder_renamed_to_another_case_is_listed_once(harness, disk, clip):
    index(harness, disk.root)
    folder = clip.parent.rename(disk.root / "CRÈME")
    index(harness, disk.root)
    assert listed(harness) == [folder / clip.name]


def test_a_disk_that_tells_spellings_apart_keeps_both(harness, tmp_path):
    first = write_still(tmp_path / "card/dsc1.png")
    if first.with_name("DSC1.png").exists():
        pytest.skip("this disk does not tell them apart")
    first.with_name("DSC1.png").hardlink_to(first)
    other = write_still(tmp_path / "CARD/dsc1.png")
    index(harness, first, first.with_name("DSC1.png"), other)
    assert listed(harness) == [other, first.with_name("DSC1.png"), first]
    assert not Confinement(str(first.parent)).holds(other)


def test_what_was_stored_under_other_spellings_is_merged(harness, home, disk, clip, tmp_path):
    lone, luts = write_still(clip.with_name("DSC1.png")), [write_lut(tmp_path / f"{n}.cube", (n, 0, 0)) for n in (0, 1)]
    with closing(Database(home / "library.db")) as old:
        migrate(old, 8)
        for path in (clip, retyped(disk, clip), retyped(disk, lone)):
            columns = {"media_id": media_id_of(path), "stamp": stamp_of(path), "mount": str(mount_of(path))}
            old.put("locations", path=str(path), **columns, name=path.name.lower(), stem=path.stem.lower())
        old.put("requested_media", media_id=media_id_of(lone))
        for folder, lut in zip((clip.parent, retyped(disk, clip.parent)), luts, strict=True):
            old.put("luts", path=str(folder), lut=str(lut), digest="")
        old.put("watched", path=str(retyped(disk, clip.parent)), mount="/", mode="scene", environment="{}")
    assert listed(harness) == [clip, lone]
    assert [(each.path, each.lut) for each in harness.call(ListLuts())] == [(str(clip.parent), str(luts[1]))]
    assert harness.call(Unwatch((str(clip.parent),))) == []


def test_footage_on_a_hung_server_is_offline_until_it_answers(harness, disk, clip):
    (disk.root / "torn.mp4").write_text("not footage")
    index(harness, disk.root, passes=("picture",))
    disk.hang()
    (hit,) = harness.call(Search("a cat")).hits
    assert (hit.offline, hit.drive, rows(harness)[clip.name].offline_drive) == (True, "Mac", "Mac")
    with pytest.raises(MediaOffline):
        harness.call(GetFrame(str(clip), 0))
    assert "does not answer" in index(harness, disk.root / "Day 2").error.message
    disk.recover()
    eventually(lambda: not harness.call(Search("a cat")).hits[0].offline)
