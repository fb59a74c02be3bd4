"""With --scope, the footage in any other folder does not exist."""

import shutil
from types import SimpleNamespace

import pytest

from tests.clips import write_numbered_clip
from tests.mcp.agent import connected_agent
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from tests.unindexed import add_unindexed
from video_harness.core.errors import Unauthorized, UnknownMedia
from video_harness.home import Home
from video_harness.mcp.tools import offered_tools
from video_harness.operations.library import ListMedia
from video_harness.operations.markers import MarkRanges
from video_harness.operations.selects import AddSelects, GetSelects
from video_harness.operations.timelines import PlaceRanges
from video_harness.protocol.client import Client
from video_harness.protocol.footage import GetFrame, Probe
from video_harness.protocol.jobs import Index, ListJobs
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search


@pytest.fixture(scope="module")
def library(harness, indexed_reel, tmp_path_factory):
    """The reel lies outside, with a link to it inside. The clip inside has a copy outside, which sorts first."""
    root = tmp_path_factory.mktemp("library")
    inside, outside = root / "shoot", root / "shoot-private"
    inside.mkdir(), outside.mkdir()
    clip = write_numbered_clip(inside / "clip.mp4", 30)
    secret = shutil.copy(indexed_reel[0], outside / "secret.mp4")
    shutil.copy(clip, outside / "clip.mp4")
    (outside / "broken.mp4").write_text("not footage")
    (inside / "link.mp4").symlink_to(secret)
    (inside / "linked").symlink_to(outside)
    job_id = harness.call(Index((str(inside / "link.mp4"), str(secret), str(outside / "broken.mp4")))).job_id
    harness.client.wait_for(job_id)
    add_unindexed(harness, clip)
    clip_id, _, secret_id = (harness.call(Probe(str(path))).media_id for path in (clip, outside / "clip.mp4", secret))
    return SimpleNamespace(**locals())


@pytest.fixture(scope="module")
def agent(harness, library):
    with connected_agent(harness.home, "--scope", library.inside) as agent:
        yield agent


def range_of(media, **more):
    return SourceRange(media_id=str(media), source_in=0, source_out=5, **more)


def calls_naming(name):
    ranges = [{"media_id": name, "source_in": 0, "source_out": 5}]
    return {
        "probe": {"media_id": name},
        "frame": {"media_id": name, "frame": 0},
        "contact_sheet": {"frames": [{"media_id": name, "frame": 0}]},
        "clip_shots": {"media_id": name},
        "clip_describe_start": {"media_id": name},
        "index": {"paths": [name]},
        "run_tool": {"name": "marks_list", "arguments": {"scope": [name]}},
        "clip_search_visual": {"media_id": name, "query": "a cat"},
        "vlm_describe": {"file_uuid": name, "frame": 0},
        "search": {"query": "a cat", "scope": [name]},
        "list_media": {"scope": [name]},
        "timeline_cut_from_visual": {"media_id": name, "timeline_name": "T", "queries": ["a cat"]},
        "timeline_place": {"timeline_name": "T", "ranges": ranges},
        "marker_upsert": {"ranges": ranges},
        "selects_add": {"name": "L", "ranges": ranges},
    }


def test_outside_footage_is_unknown_however_it_is_named(agent, library):
    through_inside = [library.inside / name for name in ("link.mp4", "linked/secret.mp4", "../shoot-private")]
    for name in map(str, [library.secret_id, library.secret, "secret.mp4", "link", library.root, *through_inside]):
        for tool, arguments in calls_naming(name).items():
            error = agent.error(tool, **arguments)
            assert error["code"] == "unknown_media", (tool, name)
            assert "private" not in error["message"].replace(name, "")


def test_a_refusal_does_not_tell_what_exists(agent, library):
    def refusal(name):
        return agent.error("probe", media_id=str(name))["message"].replace(str(name), "")

    assert refusal(library.secret) == refusal(library.outside / "nothing.mp4") == refusal(library.outside)
    assert refusal(library.secret_id) == refusal("00000000-0000-0000-0000-000000000000")


def test_the_whole_library_is_the_folder(agent, harness, library):
    assert harness.call(Search("a cat", (str(library.inside),))).hits
    for scope in ([], ["*"], [str(library.inside)], ["*", str(library.outside)]):
        assert agent.call("search", query="a cat", scope=scope)["hits"] == []
        assert [entry["path"] for entry in agent.call("list_media", scope=scope)["media"]] == [str(library.clip)]
    assert agent.call("timeline_cut_from_visual", media_id="*", timeline_name="T", queries=["a cat"])["items"] == []
    assert {agent.call("probe", media_id=name)["path"] for name in (library.clip_id, "clip")} == {str(library.clip)}


def test_only_jobs_inside_the_folder_can_be_seen_or_cancelled(agent, harness, library):
    picture_job = harness.client.submit(GetFrame(library.secret_id, 0), wait_s=0).job_id
    for job_id in (library.job_id, library.job_id[:8], picture_job):
        for tool in ("clip_describe_status", "job_cancel"):
            assert agent.error(tool, job_id=job_id)["code"] == "unknown_job"
    own = Client(Home(harness.home), str(library.inside)).submit(GetFrame(library.clip_id, 0), wait_s=0).job_id
    assert agent.finished(own)["status"] == "done"
    indexing = agent.call("clip_describe_start", media_id="clip.mp4")["job_id"]
    assert agent.finished(indexing)["result"][0]["path"] == str(library.clip)
    harness.stop()
    assert agent.finished(indexing)["status"] == "done"
    assert agent.error("clip_describe_status", job_id=library.job_id)["code"] == "unknown_job"


def test_selects_lists_show_only_their_ranges_inside(agent, harness, library):
    harness.call(AddSelects("Hidden", (range_of(library.secret),)))
    harness.call(AddSelects("Mixed", (range_of(library.secret), range_of(library.clip))))
    assert agent.call("selects_lists") == [{"name": "Mixed", "revision": 1, "count": 1, "deletion_id": None}]
    assert [listed["path"] for listed in agent.call("selects_get", name="Mixed")["ranges"]] == [str(library.clip)]
    assert agent.call("selects_get", name="Hidden") == agent.call("selects_get", name="None") | {"name": "Hidden"}
    more = [{"media_id": "clip", "source_in": 5, "source_out": 9}]
    assert agent.call("selects_add", name="Mixed", ranges=more)["count"] == 2


def test_editing_a_list_leaves_its_ranges_outside_where_they_are(agent, harness, library):
    own = [SourceRange(media_id="clip", source_in=start, source_out=start + 2) for start in (0, 2, 4)]
    harness.call(AddSelects("Shared", (own[0], range_of(library.secret), *own[1:])))
    first, hidden, second, third = (each.select_id for each in harness.call(GetSelects("Shared")).ranges)
    assert "no select" in agent.error("selects_edit", name="Shared", remove=[hidden])["message"]
    edited = agent.call("selects_edit", name="Shared", order=[third], remove=[second])
    assert [each["select_id"] for each in edited["ranges"]] == [third, first]
    assert [each.select_id for each in harness.call(GetSelects("Shared")).ranges] == [third, hidden, first]


def test_indexing_the_folder_follows_no_link_out_of_it(agent, harness, library):
    (library.inside / "Cache").symlink_to(library.outside)
    status = agent.finished(agent.call("index", paths=[str(library.inside)])["job_id"])
    assert (status["status"], status["warnings"]) == ("done", [])
    assert [report["path"] for report in status["result"]] == [str(library.clip)]
    with pytest.raises(Unauthorized):
        Client(Home(harness.home), str(library.inside)).call(Index((str(library.clip),), scheduler="not an address"))


def test_the_rest_of_resolves_project_is_neither_listed_nor_cleared(agent, harness, library):
    double = ResolveDouble()
    clip, secret = double.add_clip(library.clip, bin="Master/A"), double.add_clip(library.secret, bin="Master/B")
    double.add_clip(offline := write_numbered_clip(library.outside / "offline.mp4", 5), bin="Master/B")
    offline.unlink()
    ranges = (range_of(library.clip, query="one"), range_of(library.secret, query="two"))
    with running_host("python", double, harness.home):
        harness.call(MarkRanges(ranges))
        harness.call(PlaceRanges("Edit", ranges))
        for scope in ([], ["bin:"]):
            assert [entry["bin"] for entry in agent.call("list_media", scope=scope)["media"]] == ["Master/A"]
        for name in ("bin:B", secret.unique_id, library.secret_id):
            assert agent.error("marker_clear", scope=[name])["code"] == "unknown_media"
        assert agent.call("marker_clear")["removed"] == 1
    assert [len(owner.markers) for owner in (clip, secret, double.timeline("Edit"))] == [0, 1, 2]
    assert library.secret_id in {entry.media_id for entry in harness.call(ListMedia(("bin:B",))).media}


def test_every_tool_can_be_confined_and_other_operations_are_refused(agent, harness, library):
    for route in ("more_tools", "run_tool", "run_destructive_tool"):
        assert "There is no tool" in agent.error(route, name="selects_delete")["message"]
    for tool in offered_tools(images=True, confined=True).values():
        assert tool.operation.confinable
    with pytest.raises(Unauthorized):
        Client(Home(harness.home), str(library.inside)).call(ListJobs())


def test_the_folder_may_be_named_by_a_link_but_must_exist(harness, library, tmp_path):
    (tmp_path / "alias").symlink_to(library.inside)
    confined = Client(Home(harness.home), str(tmp_path / "alias"))
    assert confined.call(Probe(library.clip_id)).path == str(library.clip)
    with pytest.raises(UnknownMedia):
        confined.call(Probe(str(tmp_path / "alias/link.mp4")))
    for missing in (tmp_path / "typo", ""):
        assert "is not a folder" in harness.run("mcp", "--scope", missing, status=2).stderr
