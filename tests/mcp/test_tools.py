import pytest

from tests.clips import read_number, write_numbered_clip
from tests.harness import eventually
from tests.mcp.agent import connected_agent
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from video_harness.protocol.footage import GetFrame

pytestmark = pytest.mark.real_embedder

IMAGE_TOOLS = {"frame", "contact_sheet", "cut_sheet"}


@pytest.fixture(scope="module")
def agent(harness, ollama):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_HOST", ollama.host)
        with connected_agent(harness.home) as agent:
            patch.undo()
            yield agent


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    return str(write_numbered_clip(tmp_path_factory.mktemp("clips") / "numbered.mp4", 12, cuts=[6], size=(1600, 900)))


def test_the_fixed_tools_have_their_arguments_and_risky_ones_are_marked(agent):
    tools = agent.tools()
    assert {name: tool.input_schema["required"] for name, tool in tools.items()}.items() >= {
        "clip_describe_start": ["media_id"],
        "clip_describe_status": ["job_id"],
        "clip_search_visual": ["media_id", "query"],
        "timeline_cut_from_visual": ["media_id", "timeline_name", "queries"],
        "vlm_describe": ["file_uuid", "frame"],
    }.items()
    assert "vision-language model" in tools["vlm_describe"].description
    assert {name for name, tool in tools.items() if tool.annotations.destructive_hint} == {
        "story",
        "marker_clear",
        "run_destructive_tool",
        "selects_edit",
    }
    assert tools["search"].annotations.read_only_hint and not tools["timeline_place"].annotations.read_only_hint


@pytest.mark.parametrize("kind", ["python", "lua-openfile"])
def test_an_agent_indexes_real_footage_searches_asks_and_cuts(agent, harness, ollama, shared_media, kind):
    clip = str(shared_media / "footage/torchcodec_dog_eating_854132.mp4")
    status = agent.finished(agent.call("clip_describe_start", media_id=clip)["job_id"])
    assert (status["status"], status["progress"], status["shots_found"]) == ("done", 1, 1)
    media_id = status["result"][0]["media_id"]
    (hit,) = agent.call("clip_search_visual", media_id=media_id, query="a puppy")

    ollama.answer = lambda body: f"You asked: {body['prompt']}"
    answer = agent.reply("vlm_describe", file_uuid=media_id, frame=0, prompt="Whose?").structured_content
    assert answer == {
        "tool": "vlm_describe",
        "result": {"file_uuid": media_id, "frame": 0, "description": "You asked: Whose?", "time_sec": 0},
    }

    double = ResolveDouble(edition="studio" if kind == "python" else "free")
    double.add_clip(clip, bin="Master/Pets")
    cut = {"media_id": media_id, "timeline_name": "Dogs", "queries": ["a puppy", "a sailing boat"]}
    with running_host(kind, double, harness.home):
        eventually(lambda: agent.call("resolve_status")["state"] == "ready")
        assert [entry["bin"] for entry in agent.call("list_media", name_contains="dog")["media"]] == ["Master/Pets"]
        first, second = (agent.call("timeline_cut_from_visual", **cut) for _ in range(2))
        assert agent.call("timeline_place", timeline_name="Dogs", ranges=[hit])["appended"] == 0
        assert agent.call("marker_upsert", ranges=[hit])["added"] == 1
        assert agent.call("marker_clear", type="visual.shot")["removed"] == 1
    assert (first["status"], first["unmatched"], second["appended"]) == ("placed", ["a sailing boat"], 0)
    (item,) = double.timeline("Dogs").items()
    assert (item.source_in, item.source_out) == (hit["source_in"], hit["source_out"])


def test_pictures_are_the_exact_frames_and_never_large(agent, numbered):
    usual = agent.image("frame", media_id=numbered, frame=7)
    assert (read_number(usual), usual.size) == (7, (768, 432))
    assert agent.image("frame", media_id=numbered, frame=7, long_side_px=9000, image_format="tiff").size == (1280, 720)
    sheet = agent.image("contact_sheet", frames=[{"media_id": numbered, "frame": frame} for frame in (2, 8)])
    assert sheet.size == (640, 180)


def test_a_long_selects_list_comes_in_pages(agent, numbered):
    ranges = [{"media_id": numbered, "source_in": frame, "source_out": frame + 1} for frame in range(5)]
    assert agent.call("selects_add", name="Paged", ranges=ranges)["count"] == 5
    pages = [agent.call("selects_get", name="Paged", offset=offset, limit=3) for offset in (0, 3)]
    assert [[listed["source_in"] for listed in page["ranges"]] for page in pages] == [[0, 1, 2], [3, 4]]
    assert [page["next_offset"] for page in pages] == [3, None]
    assert "limit" in agent.error("selects_get", name="Paged", limit=0)["message"]


def test_an_error_is_a_tool_error_with_the_remedy(agent, numbered):
    assert "clip_describe_start" in agent.error("clip_search_visual", media_id=numbered, query="a cat")["message"]
    assert "0 to 11" in agent.error("frame", media_id=numbered, frame=12)["message"]
    assert "query" in agent.error("search", text="a cat")["message"]
    assert "The tools are" in agent.error("forget", media_id=numbered)["message"]


def test_an_unlisted_tool_is_looked_up_and_run(agent, numbered):
    unlisted = agent.call("more_tools")
    assert unlisted.keys().isdisjoint(agent.tools())
    assert all(name in agent.tools()["more_tools"].description for name in unlisted)
    explained = agent.call("more_tools", name="selects_rename")
    assert (explained["arguments"]["required"], explained["run_with"]) == (["name", "new_name"], "run_tool")
    agent.call("selects_add", name="Old", ranges=[{"media_id": numbered, "source_in": 0, "source_out": 2}])
    assert agent.call("run_tool", name="selects_rename", arguments={"name": "Old", "new_name": "New"})["count"] == 1
    assert "like_image" in agent.call("more_tools", name="search")["arguments"]["properties"]
    assert "`new_name` is missing" in agent.error("run_tool", name="selects_rename", arguments={"name": "A"})["message"]
    assert "`arguments`" in agent.error("run_tool", name="capabilities", arguments="{}")["message"]
    for name in ("forget", "people_switch", "run_destructive_tool"):
        assert "There is no tool" in agent.error("run_tool", name=name)["message"]


def test_nothing_is_destroyed_through_a_tool_that_says_it_destroys_nothing(agent, numbered, tmp_path):
    agent.call("selects_add", name="Kept", ranges=[{"media_id": numbered, "source_in": 0, "source_out": 2}])
    (file := tmp_path / "library.zip").write_text("the user's own")
    replacing = {"file": str(file), "overwrite": True}
    terms = {"folder": str(tmp_path), "terms": [], "replace": True}
    assert "run_destructive_tool" in agent.error("run_tool", name="terms_set", arguments=terms)["message"]
    destructive = ("selects_delete", "marker_clear", "model_remove", "people_forget", "restore", "searches_edit")
    for name in (*destructive, "story"):
        assert agent.call("more_tools", name=name)["run_with"] == "run_destructive_tool"
        assert "run_destructive_tool" in agent.error("run_tool", name=name, arguments={"name": "Kept"})["message"]
    assert "run_destructive_tool" in agent.error("run_tool", name="backup", arguments=replacing)["message"]
    assert "run_destructive_tool" in agent.error("log", **replacing)["message"]
    assert (file.read_text(), agent.call("selects_get", name="Kept")["total"]) == ("the user's own", 1)

    agent.call("run_destructive_tool", name="selects_delete", arguments={"name": "Kept"})
    agent.call("run_destructive_tool", name="backup", arguments=replacing)
    assert (file.read_bytes()[:2], agent.call("selects_get", name="Kept")["total"]) == (b"PK", 0)


def test_only_the_user_can_name_a_cluster(agent, numbered):
    assert "scheduler" not in agent.call("more_tools", name="index")["arguments"]["properties"]
    assert agent.error("index", paths=[numbered], scheduler="not an address")["code"] == "unauthorized"


def test_with_no_images_none_comes_through_a_job(agent, harness, numbered):
    picture_job = harness.client.submit(GetFrame(numbered, 3), wait_s=0).job_id
    harness.client.wait_for(picture_job)
    assert read_number(agent.image("clip_describe_status", job_id=picture_job)) == 3

    with connected_agent(harness.home, "--no-images") as blind:
        assert agent.offered() - blind.offered() == IMAGE_TOOLS
        assert blind.error("frame", media_id=numbered, frame=3)["code"] == "invalid_request"
        looking = {"media_id": numbered, "frame": 3}
        assert blind.error("run_tool", name="frame", arguments=looking)["code"] == "invalid_request"
        for tool in ("clip_describe_status", "job_cancel"):
            reply = blind.reply(tool, job_id=picture_job)
            assert (len(reply.content), reply.structured_content["result"]) == (1, None)
