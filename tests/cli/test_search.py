import shutil
import threading
import wave

import opentimelineio as otio
import pytest
from PIL import Image

from resolve_plugin.panel import coverage
from tests.clips import read_number, write_numbered_clip
from tests.harness import eventually
from tests.in_process import ThreadWorker
from video_harness.core.serial import to_plain
from video_harness.operations.library import ListMedia
from video_harness.protocol.editing import Cut
from video_harness.protocol.jobs import Index
from video_harness.protocol.searching import Search


@pytest.mark.real_embedder
def test_a_hit_is_the_matching_shot_to_the_frame(harness, reel):
    (hit,) = harness.json("search", "Find scenes where there is a CAT!", "card", cwd=reel.parent.parent)
    assert hit.pop("confidence") > 0.5
    assert hit.pop("media_id") == harness.json("probe", "REEL.mp4")["media_id"]
    assert hit == {
        "kind": "video",
        "path": str(reel),
        "source_in": 0,
        "source_out": 50,
        "media_fps": "25/1",
        "start_s": 0.0,
        "end_s": 2.0,
        "timecode_in": "00:00:00:00",
        "timecode_out": "00:00:02:00",
        "frame": 25,
        "confident": True,
        "matched": ["picture"],
        "caption": None,
        "query": "Find scenes where there is a CAT!",
        "offline": False,
        "drive": None,
        "words": None,
        "language": None,
        "within_frames": 0,
        "rough": False,
        "verifiable": True,
        "verified": None,
        "boxes": [],
        "framing": None,
        "moves": None,
        "flaws": None,
        "marks": [],
        "resolve": None,
        "used": [],
        "people": [],
        "speakers": [],
        "angles": [],
        "similar": [],
        "picture": None,
    }


@pytest.mark.real_embedder
def test_no_confident_match_gives_nothing_and_offers_the_nearest(harness, reel):
    result = harness.run("search", "a sailing boat", reel)
    assert result.stdout == ""
    assert "No confident match" in result.stderr and "--nearest" in result.stderr
    nearest = harness.json("search", "a sailing boat", "--nearest", "--top-k", 3)
    assert [(hit["confidence"] < 0.5, hit["confident"]) for hit in nearest] == [(True, False)] * 3


@pytest.mark.real_embedder
def test_unplugged_footage_is_found_and_shown_as_offline(harness, reel):
    harness.run("index", reel.parent)
    reel.parent.rename(reel.parent.with_name("elsewhere"))
    assert "reel.mp4 (offline: card)" in harness.run("search", "una taza de café", reel.parent).stdout
    assert "Connect card" in harness.run("frame", "reel.mp4", 0, "-o", reel.parent.parent / "f.png", status=1).stderr


def test_a_hit_names_the_copy_inside_the_scope_and_comes_once(harness, reel, tmp_path):
    backup = shutil.copytree(reel.parent, tmp_path / "z-backup")
    harness.run("index", reel.parent)
    assert [hit["path"] for hit in harness.json("search", "a cat", backup)] == [str(backup / "reel.mp4")]
    assert len(harness.json("search", "a cat")) == 1


def test_overwritten_footage_leaves_search(harness, reel):
    harness.run("index", reel)
    write_numbered_clip(reel)
    assert harness.json("search", "a cat") == []


def test_cut_writes_the_best_hits_in_order_and_reports_the_rest(harness, reel, tmp_path):
    queries = ["an astronaut", "a sailing boat", "a cat"]
    result = harness.json("cut", *queries, "--in", reel, "-o", "selects.otio", cwd=tmp_path)
    assert (result["status"], result["unmatched"]) == ("exported", ["a sailing boat"])
    (track,) = otio.adapters.read_from_file(result["file"]).video_tracks()
    assert [(clip.source_range.start_time.value, clip.duration().value) for clip in track] == [(150, 50), (0, 50)]


def test_a_cut_of_nothing_says_that_the_file_is_an_old_one(harness, reel, tmp_path):
    harness.run("cut", "a cat", "--in", reel, "-o", file := tmp_path / "selects.otio")
    assert f"{file} is from before" in harness.run("cut", "a sailing boat", "--in", reel, "-o", file).stderr


def test_a_query_without_its_quotes_is_told_to_have_them(harness):
    assert "in quotes" in harness.run("search", "red", "flower", status=1).stderr


def test_frames_and_shots_need_no_index(harness, tmp_path):
    clip = write_numbered_clip(tmp_path / "cuts.mov", 60, cuts=[17])
    harness.run("frame", clip, 41, "-o", tmp_path / "frame.png")
    assert read_number(Image.open(tmp_path / "frame.png")) == 41
    assert harness.json("shots", clip) == [
        {"source_in": 0, "source_out": 17, "transition": "start"},
        {"source_in": 17, "source_out": 60, "transition": "cut"},
    ]
    assert harness.records(harness.json("probe", clip)["media_id"], "sample") == []


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["search", "x" * 2001], "limit_exceeded", "2,000"),
        (["search", "cat", "--top-k", 1001], "limit_exceeded", "1,000"),
        (["search", " "], "invalid_request", "empty"),
        (["index", ".", "--passes", "smell"], "invalid_request", "picture"),
        (["cut", "cat", "-o", "selects.txt"], "invalid_request", ".otio"),
    ],
)
def test_bad_syntax_and_limits_exit_with_2(harness, arguments, code, words):
    error = harness.json(*arguments, status=2)["error"]
    assert error["code"] == code and words in error["message"]


def test_a_match_whose_file_was_moved_away_is_mentioned(harness, reel, tmp_path):
    harness.run("index", reel)
    reel.rename(tmp_path / "moved.mp4")
    assert "moved or deleted since: 1 clip" in harness.run("search", "a cat").stderr


def test_a_broken_file_is_not_awaited_when_its_drive_is_away(harness, reel, tmp_path):
    reel.with_name("broken.mov").write_text("not a film")
    harness.run("index", reel.parent, status=1)
    reel.parent.rename(tmp_path / "unplugged")
    assert harness.call(Search("a cat")).not_indexed == 0


def test_an_unplugged_card_is_still_known_by_its_bare_name(new_harness, reel, tmp_path):
    harness = new_harness(with_reel=True)
    harness.run("index", "card", "--passes", "picture", cwd=tmp_path)
    reel.parent.rename(tmp_path / "away")
    for name in ("card", reel.name):
        assert {hit["path"] for hit in harness.json("search", "duration:>0s", name, cwd=tmp_path)} == {str(reel)}
    assert "No media is known as 'cart'" in harness.run("search", "a cat", "cart", cwd=tmp_path, status=1).stderr


def test_music_that_was_only_read_is_listed_only_where_it_is_named(new_harness, tmp_path):
    harness, music = new_harness(), tmp_path / "music.wav"
    with wave.open(str(music), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16_000))
    harness.run("probe", music)
    assert [harness.call(ListMedia(scope)).total for scope in [(), (str(tmp_path),)]] == [0, 1]
    harness.run("index", music, "--passes", "picture")
    harness.run("probe", write_numbered_clip(tmp_path / "temp track.mp4", 5))
    assert harness.call(ListMedia()).total == 1


def test_a_pass_that_is_under_way_is_not_asked_for(new_harness, reel, monkeypatch):
    harness, released, run = new_harness(with_reel=True), threading.Event(), ThreadWorker.run

    def run_once_released(worker, task, *arguments, **options):
        if "objects" in repr(task):
            released.wait()
        return run(worker, task, *arguments, **options)

    harness.run("index", reel, "--passes", "picture")
    assert "--passes objects" in harness.run("search", "people:1").stderr
    monkeypatch.setattr(ThreadWorker, "run", run_once_released)
    try:
        harness.call(Index((str(reel),), passes=("objects",)))
        eventually(lambda: any(way.indexing for way in harness.call(Search("people:1")).gaps))
        said = harness.run("search", "people:1").stderr
        cut = harness.call(Cut(("people:1",), timeline_name="Later", dry_run=True))
        found = to_plain(harness.call(Search("people:1")))
    finally:
        released.set()
    assert "Objects not searched in 1 clip yet. Indexing is under way." in said and "--passes" not in said
    assert ["Indexing is under way" in each for each in cut.warnings] == [True]
    assert coverage.gaps(found) == ["Objects not searched in 1 yet (indexing)"] and not coverage.needs_indexing(found)
