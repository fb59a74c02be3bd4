import opentimelineio as otio
import pytest

from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects, GetSelects

pytestmark = pytest.mark.slow


def spans(harness, name):
    return [(each.source_in, each.source_out) for each in harness.call(GetSelects(name)).ranges]


def test_a_list_is_gathered_arranged_and_put_back(harness, reel, tmp_path):
    harness.run("selects", "add", "Day 1", "--query", "a rocket", "--in", reel)
    (hits := tmp_path / "hits.json").write_text(harness.run("search", "coffee", "--json").stdout)
    harness.run("selects", "add", "Day 1", "--from", hits)
    assert harness.json("selects", "add", "Day 1", "reel", "00:00:00:10", 30)["count"] == 3
    harness.run("selects", "trim", "Day 1", 1, 105, "00:00:05:00")
    harness.run("selects", "move", "Day 1", 1, 3)
    assert spans(harness, "Day 1") == [(50, 100), (10, 30), (105, 125)]
    assert "has no select 4" in harness.run("selects", "remove", "Day 1", 1, 4, status=2).stderr
    assert "which runs from" in harness.run("selects", "trim", "Day 1", 1, 0, "01:00:00:00", status=2).stderr
    deletion_id = harness.json("selects", "remove", "Day 1", 1, 2)["deletion_id"]
    harness.run("selects", "rename", "Day 1", "Best")
    assert harness.json("selects", "delete", "Best") == []
    assert len(harness.run("selects", "deleted").stdout.splitlines()) == 3
    assert "There is no list" in harness.run("selects", "show", "Best", status=2).stderr
    harness.run("selects", "undo", deletion_id)
    assert [(each["name"], each["count"]) for each in harness.json("selects")] == [("Best", 3)]
    last_row = harness.run("selects", "show", "Best").stdout.splitlines()[-1]
    assert last_row.split() == ["3", "reel.mp4", "00:00:04:05", "00:00:05:00", "105-125", "a", "rocket"]


def test_a_list_is_exported_and_sent(harness, reel, tmp_path):
    ranges = (
        SourceRange(media_id=str(reel), source_in=start, source_out=start + 20, query="pets") for start in (60, 5)
    )
    harness.call(AddSelects("Best", tuple(ranges)))
    harness.run("selects", "export", "Best", "-o", file := tmp_path / "Best.otio")
    clips = otio.adapters.read_from_file(str(file)).video_tracks()[0]
    assert [clip.source_range.start_time.value for clip in clips] == [60, 5]
    with running_host("python", double := ResolveDouble(timeline_fps=25), harness.home):
        assert harness.json("selects", "send", "Best")["status"] == "placed"
        assert harness.json("selects", "mark", "Best")["added"] == 2
        assert harness.json("selects", "keywords", "Best")["clips"] == 1
    assert [(item.source_in, item.source_out) for item in double.timeline("Best").items()] == [(60, 80), (5, 25)]
    assert double.clips[0].GetMetadata()["Keywords"] == "pets"


def test_a_groups_own_option_is_refused_before_one_of_its_commands(harness):
    assert "Put --in after tags" in harness.run("marks", "--in", "DAY1", "tags", status=2).stderr
