import io
import shutil
import threading
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from PIL import Image

from tests.clips import read_number, write_numbered_clip
from tests.harness import eventually
from tests.movies import numbers_of, pictures_of
from video_harness.core.errors import InvalidRequest, MediaOffline, NotOurFile, Unauthorized
from video_harness.edit import cut_sheet
from video_harness.home import Home
from video_harness.media.rendering import movie as encoding
from video_harness.protocol.client import Client
from video_harness.protocol.footage import GetFrame
from video_harness.protocol.jobs import CancelJob, GetJob
from video_harness.protocol.luts import SetLut
from video_harness.protocol.movies import GetCutSheet, RenderMovie
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects

NUMBERS = [*range(30, 36), *range(2, 6)]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    write_numbered_clip(folder / "C0001.MP4", size=(160, 90), with_sound=True, timecode="10:00:00:00")
    write_numbered_clip(folder / "C0002.MP4", 12, size=(160, 90))
    return folder


@pytest.fixture
def card(harness, originals, tmp_path):
    """Both of its clips are in the list Best."""
    card = Path(shutil.copytree(originals, tmp_path / "card"))
    add(harness, "Best", (card / "C0001.MP4", 30, 36), (card / "C0002.MP4", 2, 6))
    return card


@pytest.fixture
def sheets(monkeypatch):
    """The heading and the tiles of each that is drawn."""
    drawn, draw = [], cut_sheet.labelled_sheet
    monkeypatch.setattr(cut_sheet, "labelled_sheet", lambda *parts: drawn.append(parts) or draw(*parts))
    return drawn


def add(harness, name, *ranges):
    wanted = (SourceRange(media_id=str(path), source_in=a, source_out=b, query="boats") for path, a, b in ranges)
    harness.call(AddSelects(name, tuple(wanted)))


def render(client, file=None, **options):
    return client.call(RenderMovie("Best", file and str(file), "90p", **options))


def test_a_list_is_exported_as_a_movie(harness, card, tmp_path):
    written = harness.json("selects", "export", "Best", "-o", file := tmp_path / "best.MP4")
    assert numbers_of(file) == NUMBERS
    facts = {"file": str(file), "count": 2, "width": 1280, "height": 720, "fps": "24/1", "frames": 10, "warnings": []}
    assert written.items() >= facts.items()


def test_a_lut_is_seen_and_raw_is_rendered_from_its_proxy(harness, card, tmp_path):
    (raw := card / "A001_001.R3D").write_text("RED2")
    write_numbered_clip(raw.with_suffix(".mov"), 6, size=(160, 90), with_sound=True)
    (lut := tmp_path / "green.cube").write_text("LUT_3D_SIZE 2\n" + "0 1 0\n" * 8)
    harness.call(SetLut(str(card / "C0002.MP4"), str(lut)))
    add(harness, "Best", (raw, 4, 5))
    *_, graded, last = pictures_of(render(harness).file)
    assert graded[40, 40] == pytest.approx((0, 255, 0), abs=4)
    assert read_number(last) == 4


def test_only_our_own_movie_is_replaced_and_never_footage(harness, card, tmp_path):
    (file := tmp_path / "best.mp4").write_text("mine")
    with pytest.raises(NotOurFile, match="overwrite"):
        render(harness, file)
    assert file.read_text() == "mine"
    render(harness, file, overwrite=True)
    assert render(harness, file).size_bytes == file.stat().st_size

    add(harness, "Best", (file, 0, 2))
    harness.call(GetFrame(str(other := write_numbered_clip(card / "C0003.MP4", 2, size=(160, 90))), 0))
    for footage in (file, card / "C0001.MP4", other):
        before = footage.read_bytes()
        with pytest.raises(NotOurFile, match="never replaced"):
            render(harness, footage, overwrite=True)
        assert footage.read_bytes() == before
    with pytest.raises(InvalidRequest, match=r"End it in \.mp4"):
        render(harness, tmp_path / "best.mov")


def test_a_movie_in_our_own_folder_is_served_and_kept_once_changed(harness, card):
    movie, connection = render(harness), harness.client.connection()

    def get(path):
        url = f"http://127.0.0.1:{connection.http_port}{path}?api_key={connection.key}"
        with urllib.request.urlopen(url) as response:
            return response.read()

    assert numbers_of(movie.file) == NUMBERS
    assert get(movie.download) == Path(movie.file).read_bytes()
    with pytest.raises(urllib.error.HTTPError) as refusal:
        get(movie.download.replace("Best", "Other"))
    refusal.value.close()
    assert render(harness).file == movie.file
    Path(movie.file).write_text("graded")
    assert render(harness).download.endswith("/Best%202.mp4")


def test_a_confined_caller_writes_only_in_a_folder_of_its_own(harness, card):
    confined = Client(Home(harness.home), str(card))
    with pytest.raises(Unauthorized, match="Leave `file` out"):
        render(confined, card / "best.mp4")
    movie = render(confined)
    assert numbers_of(movie.file) == NUMBERS
    assert Path(movie.file).parent.parent == Home(harness.home).movies
    assert movie.download is None


def test_progress_shows_and_a_cancel_leaves_nothing(harness, card, tmp_path, monkeypatch):
    cancelled, write_movie = threading.Event(), encoding.write_movie

    def held(programme, file, report):
        return write_movie(programme, file, lambda done: (report(done), done and cancelled.wait()))

    monkeypatch.setattr(encoding, "write_movie", held)
    (folder := tmp_path / "out").mkdir()
    job_id = harness.client.submit(RenderMovie("Best", str(folder / "best.mp4"), "90p"), 0).job_id
    eventually(lambda: harness.call(GetJob(job_id)).progress)
    assert harness.call(GetJob(job_id)).stage == "rendering"
    assert harness.call(GetFrame(str(card / "C0001.MP4"), 0)).data
    harness.call(CancelJob(job_id))
    cancelled.set()
    eventually(lambda: not any(Home(harness.home).scratch.iterdir()))
    assert list(folder.iterdir()) == []


def test_offline_clips_are_all_named_and_still_have_a_sheet(harness, card, tmp_path, sheets):
    harness.run("index", card, "--passes", "picture")
    card.rename(tmp_path / "unplugged")
    with pytest.raises(MediaOffline, match=r"C0001.MP4 and \S+C0002.MP4 are offline\. Connect \S+ and try again\.$"):
        render(harness)
    harness.call(GetCutSheet("Best"))
    assert [(bool(tile.jpeg), tile.lines[0].split()[-1]) for tile in sheets[0][1]] == [(True, "OFFLINE")] * 2


def test_a_sheet_shows_the_middle_of_each_shot_with_its_labels(harness, card, sheets):
    sheet = Image.open(io.BytesIO(harness.call(GetCutSheet("Best")).data))
    assert [read_number(sheet.crop((left, 34, left + 320, 214))) for left in (8, 336)] == [33, 4]
    ((heading, tiles),) = sheets
    assert heading == "Page 1 of 1.  Shots: 2.  0.42 s at 24 fps.  Best"
    assert [[line.strip() for line in tile.lines] for tile in tiles] == [
        ["1.  0.00 to 0.25 s  V1", "10:00:01:06  C0001.MP4", "boats", "Sound: C0001.MP4"],
        ["2.  0.25 to 0.42 s  V1", "00:00:00:02  C0002.MP4", "boats", "Sound: none"],
    ]
    with pytest.raises(InvalidRequest, match="no page 2"):
        harness.call(GetCutSheet("Best", 2))
