"""The log's rows, and the command that makes them."""

import shutil

import pytest
from msgspec import structs

from tests.clips import write_numbered_clip
from video_harness.core.errors import InvalidRequest, NotIndexed, UnknownMedia
from video_harness.core.quality import FlawRange
from video_harness.home import Home
from video_harness.operations.selects import AddSelects
from video_harness.protocol.client import Client
from video_harness.protocol.jobs import Index
from video_harness.protocol.log import GetLogOutline, Log, Said
from video_harness.protocol.log_wording import flaws_of
from video_harness.protocol.resolve import SourceRange


def rows_of(shoot, name, **options):
    return shoot.harness.call(Log((str(shoot.card / name),), **options)).shots


def test_rows_go_by_day_and_camera_and_pages_join_up(shoot):
    whole = shoot.harness.call(Log())
    names = [shot.path.rpartition("/")[2] for shot in whole.shots]
    assert names == ["MVI_0001.MOV", "C0001.MOV", "ZOOM0001.WAV", *["A001_C001.mp4"] * 4, "DSC00001.JPG"]
    pages = [shoot.harness.call(Log(offset=offset, limit=4)) for offset in (0, 4, 8)]
    assert [page.next_offset for page in pages] == [4, None, None]
    assert [shot for page in pages for shot in page.shots] == whole.shots
    groups = [(each.day, each.camera, each.shots) for each in shoot.harness.call(GetLogOutline()).groups]
    day = "2026-03-14"
    assert groups == [(day, "Canon C70", 1), (day, "Sony FX3", 1), (day, None, 1), (None, None, 5)]


def test_each_shot_has_its_own_contents_words_marks_and_uses(shoot):
    shoot.harness.call(AddSelects("Best", (SourceRange(media_id=str(shoot.reel), source_in=90, source_out=110),)))
    cat, coffee, rocket, astronaut = rows = rows_of(shoot, "A001_C001.mp4")
    assert [(row.source_in, row.source_out) for row in rows] == [(0, 50), (50, 100), (100, 150), (150, 200)]
    assert all(row.frame in row.span for row in rows)
    assert [row.subjects for row in rows] == [["cat"], ["cup"], [], []]
    assert (cat.people_count, astronaut.people_count) == (0, 1)
    assert [row.rating for row in rows] == [3, 5, 3, 3]
    assert (cat.said, coffee.said) == ([Said(None, "Before crossing,")], [Said(None, "after crossing.")])
    assert rocket.said == []
    assert [[use.span.frames for use in row.used] for row in rows] == [[], [10], [10], []]
    assert rows_of(shoot, "A001_C001.mp4", said_characters=10)[0].said == [Said(None, "Before…")]


def test_what_was_not_analysed_is_not_taken_for_nothing_found(shoot):
    (bare,), analysed = rows_of(shoot, "C0001.MOV"), rows_of(shoot, "A001_C001.mp4")[0]
    assert (bare.moves, bare.flaws, bare.people_count) == (None, None, None)
    assert analysed.moves is not None and analysed.flaws == []
    assert {"camera", "objects"} <= set(bare.not_analysed) - set(analysed.not_analysed)
    (sound,), (still,) = rows_of(shoot, "ZOOM0001.WAV"), rows_of(shoot, "DSC00001.JPG")
    assert (sound.moves, sound.said, still.said) == ([], None, [])
    gaps = {gap.pass_name: gap.clips for gap in shoot.harness.call(Log()).gaps}
    assert (gaps["camera"], gaps["speech"], gaps["faces"]) == (3, 3, 4)


def test_one_command_analyses_what_is_new_and_names_what_it_could_not(harness, reel):
    harness.client.wait_for(harness.call(Index((str(reel),), passes=("picture",))).job_id)
    write_numbered_clip(reel.with_name("C0002.MP4"), 12)
    reel.with_name("C0003.MP4").write_text("not footage")
    assert "Not indexed yet, and so not in the log: 2 clips." in harness.call(Log((str(reel.parent),))).notes
    rows = harness.json("log", reel.parent, "-o", "log.csv", cwd=reel.parent.parent, status=1)
    assert ["objects" not in row["not_analysed"] for row in rows] == [True, False, False, False, False]
    assert len((reel.parent.parent / "log.csv").read_text().splitlines()) == 6
    printed = harness.run("log", reel.parent, status=1)
    assert "1 file could not be read in full: C0003.MP4." in printed.stderr
    assert printed.stdout.count("reel.mp4") == 4
    *said, remedy, for_sounds, for_names = printed.stderr.splitlines()
    assert "index --passes sounds" in for_sounds and "video-harness people" in for_names
    assert "C0003.MP4" in said[-2] and "faces" in said[-1]
    assert "index --passes" in remedy and "camera" in remedy and "faces" not in remedy


def test_a_bad_output_is_refused_before_anything_is_indexed(harness, reel):
    (theirs := reel.with_name("notes.csv")).write_text("mine")
    assert ".html, .csv or .ale" in harness.run("log", reel, "-o", reel.with_name("log.pdf"), status=2).stderr
    assert "--overwrite" in harness.run("log", reel, "-o", theirs, status=1).stderr
    with pytest.raises(NotIndexed, match="nothing to log"):
        harness.call(Log((str(reel.parent),), file=str(theirs), overwrite=True))
    assert theirs.read_text() == "mine"


def test_an_offline_card_is_logged_with_its_pictures(harness, reel, tmp_path):
    harness.client.wait_for(harness.call(Index((str(reel.parent),), passes=("picture",))).job_id)
    shutil.rmtree(reel.parent)
    assert {(row.offline, row.drive) for row in harness.call(Log((str(reel.parent),))).shots} == {(True, "card")}
    harness.call(Log((str(reel.parent),), file=str(tmp_path / "log.html")))
    page = (tmp_path / "log.html").read_text()
    assert page.count("data:image/jpeg") == page.count("offline: card") == 4


def test_a_confined_caller_logs_and_writes_only_inside_its_folder(shoot, tmp_path):
    (inside := tmp_path / "inside").mkdir()
    (inside / "out").symlink_to(shoot.card)
    copy = shutil.copy(shoot.card / "C0001.MOV", inside)
    confined = Client(Home(shoot.harness.home), str(inside))
    shoot.harness.client.wait_for(shoot.harness.call(Index((copy,), passes=("picture",))).job_id)
    (row,) = confined.call(Log()).shots
    assert row.path == confined.call(Log((row.media_id,))).shots[0].path == copy
    with pytest.raises(UnknownMedia):
        confined.call(Log((str(shoot.reel),)))
    for outside in (tmp_path / "log.csv", inside / "out" / "log.csv", inside / ".." / "log.csv"):
        with pytest.raises(InvalidRequest, match="outside"):
            confined.call(Log(file=str(outside)))
    (file,) = confined.call(Log(file=str(inside / "log.csv"))).files
    assert str(shoot.card) not in (inside / file).read_text()


@pytest.mark.parametrize(
    ("spans", "worded"),
    [
        ([(102, 349)], "soft"),
        ([(100, 150), (155, 200), (300, 350)], "soft (0:00\N{EN DASH}0:04, 0:08\N{EN DASH}0:10)"),
        ([(150, 152)], "soft (0:02)"),
        ([(start, start + 25) for start in range(100, 300, 50)], "soft (4 times, 0:04 in all)"),
    ],
)
def test_a_flaw_is_timed_from_the_start_of_its_shot(shoot, spans, worded):
    flaws = [FlawRange("soft", *span) for span in spans]
    row = structs.replace(rows_of(shoot, "A001_C001.mp4")[2], source_out=350, duration_s=10, flaws=flaws)
    assert flaws_of(row) == [worded]
