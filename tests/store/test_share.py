import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec import structs

from video_harness.home import Home
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.share import Share
from video_harness.store.sidecar.whole_run import WholeRun
from video_harness.store.sidecar.writing import appending_to


@pytest.fixture
def run(indexed_reel):
    (sidecar,) = indexed_reel[1].glob("*.jsonl")
    return WholeRun.from_sidecar(sidecar.parent, sidecar.stem, "picture")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "nas").mkdir()
    return tmp_path / "nas"


@pytest.fixture
def editor(run, folder, tmp_path):
    """Makes a home on the share, which may have indexed the reel."""

    def make(name, indexed=False, timeout_s=60):
        home, warnings, media_id = Home(tmp_path / name), [], run.header.media_id
        home.create()
        if indexed:
            run.add_to_sidecar(home.sidecars)
        share = Share(home, str(folder), warnings.append, timeout_s)
        return SimpleNamespace(
            sidecars=home.sidecars,
            warnings=warnings,
            fetch=lambda recipe=run.recipe: share.fetch(media_id, [recipe]),
            publish=lambda: share.publish(media_id, "picture"),
        )

    return make


@pytest.fixture
def published(editor, folder):
    editor("first", indexed=True).publish()
    (path,) = folder.iterdir()
    return path


def test_a_fetched_run_is_renumbered_after_the_local_ones_and_keeps_its_thumbnails(editor, run, published):
    second = editor("second")
    with appending_to(second.sidecars, run.header) as writer:
        writer.start(run.recipe, afresh=True)
    assert not second.fetch(structs.replace(run.recipe, lut="another"))
    assert second.fetch()
    fetched = read_sidecar(sidecar_path(second.sidecars, run.header.media_id)).current("picture")
    assert (fetched.number, fetched.finished, len(fetched.thumbnail_offsets)) == (2, True, 4)
    assert WholeRun.from_sidecar(second.sidecars, run.header.media_id, "picture").to_bytes() == run.to_bytes()


def test_a_reader_never_sees_part_of_a_run_while_two_editors_publish_it(editor, folder, published):
    whole, writers = published.read_bytes(), [editor(name, indexed=True) for name in "ab"]
    with ThreadPoolExecutor() as pool:
        publishing = [pool.submit(writer.publish) for writer in writers * 10]
        while not all(future.done() for future in publishing):
            assert published.read_bytes() == whole
    assert [future.exception() for future in publishing] == [None] * 20
    assert list(folder.iterdir()) == [published] and not any(writer.warnings for writer in writers)


@pytest.mark.parametrize("kept_bytes", [0, 20, 9000, -5])
def test_a_torn_file_is_not_used_and_is_replaced(editor, published, kept_bytes):
    whole = published.read_bytes()
    published.write_bytes(whole[:kept_bytes])
    second = editor("second", indexed=True)
    assert not second.fetch()
    second.publish()
    assert published.read_bytes() == whole


@pytest.mark.parametrize(
    ("old", "new", "warning"), [(b'"version":1', b'"version":99', "newer"), (b"{", b"Notes ", "not a video-harness")]
)
def test_a_newer_or_foreign_file_is_named_and_left_alone(editor, published, old, new, warning):
    published.write_bytes(content := published.read_bytes().replace(old, new, 1))
    second = editor("second", indexed=True)
    assert not second.fetch()
    second.publish()
    assert published.read_bytes() == content
    assert [warning in line and str(published) in line for line in second.warnings] == [True]


def test_a_read_only_share_warns_once_and_is_still_read(editor, published, monkeypatch):
    def refuse_to_create(*_arguments, **_options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    second = editor("second", indexed=True)
    monkeypatch.setattr(Path, "touch", refuse_to_create)  # Permissions would not hold back root.
    second.publish()
    second.publish()
    assert second.fetch()
    assert ["Read-only" in line for line in second.warnings] == [True]


def test_a_hung_share_is_left_behind_with_one_warning_until_it_answers(editor, published):
    whole = published.read_bytes()
    published.unlink()
    os.mkfifo(published)  # Opening it blocks, as on a mount whose server has gone.
    for name in ("second", "third"):
        other = editor(name, indexed=True, timeout_s=0.3)
        assert not other.fetch()
        other.publish()
        assert ["does not answer" in line for line in other.warnings] == [True]
    (stuck,) = [thread for thread in threading.enumerate() if thread.name == f"waiting for {published.parent}"]
    published.write_bytes(b"")
    stuck.join()
    published.unlink()
    published.write_bytes(whole)
    assert editor("fourth").fetch()
