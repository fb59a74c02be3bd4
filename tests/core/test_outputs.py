import os
import stat
import subprocess
import sys

import pytest

from tests.harness import eventually
from tests.small_disk import fill, small_disk
from video_harness.core.atomic import remove_abandoned_drafts, replacing, write_atomically
from video_harness.core.errors import InvalidRequest, NotOurFile, StorageError
from video_harness.core.outputs import write_output, writing_output
from video_harness.home import Home
from video_harness.protocol.daemon import GetStatus


@pytest.fixture
def file(tmp_path):
    return tmp_path / "A001.jpg"


def write(file, content, **options):
    write_output(Home.current(), file, content, **options)


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def test_a_reader_meets_the_old_file_until_the_new_one_is_whole_and_a_failure_leaves_no_trace(file):
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as draft:
        draft.write_text("half")
        assert file.read_text() == "old"
        raise KeyboardInterrupt
    assert [left.read_text() for left in file.parent.iterdir()] == ["old"]


def test_permissions_are_kept_unless_the_file_is_private(file):
    file.touch()
    file.chmod(0o664)
    write_atomically(file, b"new")
    assert mode(file) == 0o664
    with replacing(file, private=True) as draft:
        assert mode(draft) == 0o600
    assert mode(file) == 0o600


def test_the_longest_name_can_be_written(tmp_path):
    write(file := tmp_path / ("a" * 251 + ".jpg"), b"new")
    assert file.read_bytes() == b"new"


def die_while_writing(file, last_step):
    """In another process, which ends just after that method of a path has first been called on the draft."""
    script = f"""
import os, pathlib
from video_harness.core.outputs import write_output
from video_harness.home import Home
from video_harness.protocol.daemon import GetStatus

step = pathlib.Path.{last_step}
pathlib.Path.{last_step} = lambda path, *rest: (step(path, *rest), path.parent == file.parent and os._exit(9))
write_output(Home.current(), file := pathlib.Path({str(file)!r}), b"second")
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9


def test_the_next_daemon_removes_the_draft_that_a_killed_writer_left_in_the_users_folder(harness, file):
    write(file, b"first")
    die_while_writing(file, "write_bytes")
    assert len(list(file.parent.iterdir())) == 2
    harness.call(GetStatus())
    eventually(lambda: not list(harness.home.rglob("*.draft")))
    assert [left.read_text() for left in file.parent.iterdir()] == ["first"]
    write(file, b"third")


def test_a_draft_on_a_drive_that_is_away_is_removed_when_it_is_back(home, tmp_path):
    (card := tmp_path / "card").mkdir()
    die_while_writing(card / "A001.jpg", "write_bytes")
    away = card.rename(tmp_path / "away")
    remove_abandoned_drafts(home)
    away.rename(card)
    remove_abandoned_drafts(home)
    assert not list(card.iterdir())


def test_a_draft_that_is_being_written_and_the_users_own_files_are_not_swept_away(home, file):
    file.with_suffix(".draft").touch()
    with writing_output(Home(home), file):
        remove_abandoned_drafts(home)
        remove_abandoned_drafts(file.parent)
    assert sorted(file.parent.iterdir()) == [file.with_suffix(".draft"), file]


def test_a_file_is_ours_even_if_its_writer_was_killed_as_it_took_its_place(file):
    die_while_writing(file, "replace")
    assert file.read_bytes() == b"second"
    write(file, b"third")


def test_our_own_file_is_replaced_until_somebody_changes_it(file):
    write(file, b"first")
    write(file, b"second")
    file.write_bytes(b"graded")
    with pytest.raises(NotOurFile, match=r"A001\.jpg is already there.*`overwrite`"):
        write(file, b"third")
    assert file.read_bytes() == b"graded"
    write(file, b"third", overwrite=True)
    assert file.read_bytes() == b"third"


def test_a_file_that_appears_while_ours_is_drafted_is_kept(file):
    with pytest.raises(NotOurFile), writing_output(Home.current(), file):
        file.write_text("theirs")
    assert [left.read_text() for left in file.parent.iterdir()] == ["theirs"]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nothing_is_written_through_a_link(file, link):
    (original := file.with_name("DSC1.jpg")).write_text("original")
    link(original, file)
    with pytest.raises(NotOurFile):
        write(file, b"new")
    write(file, b"new", overwrite=True)
    assert (original.read_text(), file.read_text()) == ("original", "new")


def test_a_link_to_an_unplugged_drive_is_somebodys_file(file):
    file.symlink_to(file.parent / "unplugged" / "DSC1.jpg")
    with pytest.raises(NotOurFile):
        write(file, b"new")


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_a_pipe_is_never_replaced(file, make):
    make(file)
    with pytest.raises(InvalidRequest, match="folder or a device"):
        write(file, b"new", overwrite=True)


def test_a_full_disk_leaves_the_old_file_whole_and_still_ours(tmp_path):
    with small_disk(tmp_path / "card") as card:
        write(file := card / "A001.jpg", b"earlier")
        filler = fill(card, spare_bytes=8192)
        with pytest.raises(StorageError, match=r"A001\.jpg: No space left"):
            write(file, bytes(50_000))
        filler.unlink()
        assert [left.read_text() for left in card.iterdir()] == ["earlier"]
        write(file, bytes(50_000))


def test_a_home_that_a_receipt_makes_is_private(tmp_path, file):
    write_output(home := Home(tmp_path / "new-home"), file, b"new")
    assert mode(home.folder) == 0o700
