"""The page as an editor uses it: a real browser and daemon, with stand-ins for Resolve and Ollama."""

import json
import re
import shutil

import opentimelineio as otio
import pytest
from playwright.sync_api import expect

from tests.clips import write_numbered_clip
from tests.harness import eventually
from tests.ollama import StandInOllama
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from video_harness.operations.selects import AddSelects, GetSelects
from video_harness.protocol.asking import Ask
from video_harness.protocol.library import OpenPage
from video_harness.protocol.resolve import SourceRange

MARKUP = "<img src=x class=injected> &amp; 猫"
CAT, COFFEE, ROCKET = (0, 50), (50, 100), (100, 150)


def answer(body):
    return json.dumps({"description": f"A cat. {MARKUP}"}) if "format" in body else f"{MARKUP} {body['prompt']}"


@pytest.fixture
def ollama(monkeypatch):
    with StandInOllama() as server:
        server.answer = answer
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server


@pytest.fixture(scope="module")
def library(tmp_path_factory, reel_file, new_harness):
    """A daemon that has indexed the reel, shared by the tests that index nothing."""
    harness = new_harness(with_reel=True)
    harness.reel = shutil.copy(reel_file, tmp_path_factory.mktemp("card"))
    harness.run("index", harness.reel, "--passes", "picture")
    return harness


def sign_in(page, harness, scope=""):
    url = harness.call(OpenPage(scope, launch=False)).url
    page.goto(url)
    expect(page.get_by_label("Search for")).to_be_focused()
    return url


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def search(page, query):
    # Behind an open dialog the field is inert, and Playwright would type nothing without complaint.
    expect(page.locator("dialog[open]")).to_have_count(0)
    page.get_by_label("Search for").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).not_to_have_text("Searching…")
    return page.locator("#hits .opens")


def expect_player_at(page, frame):
    expect(page.locator(".player-timecode")).to_have_attribute("title", f"Source frame {frame}")


def expect_notice(page, text):
    expect(page.locator("#notices")).to_contain_text(text)


def starting_at(timecode):
    return f"{timecode} \N{EN DASH}"


def spans_in(harness, name):
    return [(each.source_in, each.source_out) for each in harness.call(GetSelects(name)).ranges]


def new_list(page, name):
    button(page, "New…").click()
    page.get_by_label("List name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Selects list", exact=True)).to_have_value(name)


def test_an_editor_goes_from_an_empty_library_to_a_timeline_and_markup_stays_text(page, harness, reel, ollama):
    reel = reel.rename(reel.with_name(f"{MARKUP}.mp4"))
    (reel.parent / "broken.mov").write_text("not a film")
    harness.configure(passes="[picture, captions]", captioner="ollama")
    ollama.gate.shut()
    sign_in(page, harness)

    button(page, "Choose a folder…").click()
    page.get_by_label("Folder", exact=True).fill(str(reel.parent.parent))
    page.keyboard.press("Enter")
    button(page, "card").click()
    expect(page.locator("#folder-note")).to_have_text("2 media files here.")
    button(page, "Index this folder").click()

    hits = search(page, "a cat")
    expect(hits.first).to_contain_text(reel.name)
    page.locator("#activity").click()
    button(page, "Pause").click()
    button(page, "Resume").click()
    expect(page.locator("#clips li").first).to_contain_text("broken.mov")
    expect(page.locator("#clips li").first.locator(".error")).not_to_be_empty()
    ollama.gate.open()
    expect(page.locator("#jobs")).to_contain_text("1 file indexed, 1 could not be")
    page.locator("#search-tab").click()
    expect(hits.first).to_contain_text(f"A cat. {MARKUP}")

    hits.first.click()
    best = harness.json("search", "a cat")[0]
    expect_player_at(page, best["frame"])
    button(page, "Add to selects").click()
    page.locator("#answers-tab").click()
    page.get_by_label("Question").fill("Is it asleep?")
    page.keyboard.press("Enter")
    expect(page.locator("#answers li")).to_contain_text([f"{MARKUP} Is it asleep?"])

    harness.call(Ask(str(reel), 120, "Asked by an agent"))
    page.locator("#answers li", has_text="Asked by an agent").get_by_text("VLM").click()
    expect_player_at(page, 120)

    expect(button(page, "Show in Resolve")).to_be_disabled()
    with running_host("python", double := ResolveDouble(), harness.home):
        expect(page.locator("#resolve-status")).to_have_attribute("data-state", "ready")
        page.locator("#selects-tab").click()
        page.locator("#send-list").click()
        page.get_by_label("Timeline name").fill(MARKUP)
        button(page, "Build timeline").click()
        expect_notice(page, f"Added 1 shot to “{MARKUP}”.")
    assert [item.first_picture for item in double.timeline(MARKUP).items()] == [best["source_in"]]
    expect(page.locator(".injected")).to_have_count(0)


def test_a_hit_is_found_trimmed_and_downloaded_by_keyboard_alone(page, library):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(target):
        expect(target).to_be_enabled()  # Tab passes over a control until its view has caught up.
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            press("Tab")
        pytest.fail("Tab never reaches it")

    library.call(AddSelects("By keyboard", ()))
    frame = library.json("search", "a rocket")[0]["frame"]
    sign_in(page, library)
    expect(page.locator("#list-name")).to_contain_text("By keyboard")
    page.keyboard.type("a rocket\n")
    expect(page.locator("#summary")).to_contain_text("1 hit")
    press("ArrowDown", "Enter")
    expect_player_at(page, frame)
    tab_to(page.get_by_label("Selects list", exact=True))
    page.keyboard.type("By")
    press("Escape", "ArrowLeft", "i", "ArrowRight", "ArrowRight", "ArrowRight", "o", "s")
    expect(page.locator("#selects li")).to_have_count(1)
    tab_to(page.locator("#send-list"))
    press("Enter")
    tab_to(button(page, "OTIO"))
    with page.expect_download() as download:
        press("Enter")
    assert download.value.suggested_filename == "By keyboard.otio"
    (clip,) = otio.adapters.read_from_string(download.value.path().read_text()).video_tracks()[0].find_clips()
    assert (clip.source_range.start_time.value, clip.source_range.duration.value) == (frame - 1, 4)
    press("/")
    expect(page.get_by_label("Search for")).to_be_focused()


def test_an_empty_result_offers_the_nearest_misses_which_scrub_on_hover(page, library):
    sign_in(page, library)
    hits = search(page, "a herd of elephants")
    expect(page.get_by_role("heading", name="No confident match")).to_be_visible()
    button(page, "Show nearest misses").click()
    expect(hits).to_have_count(4)
    expect(button(page, "Send all…")).to_be_hidden()
    picture = hits.filter(has_text=starting_at("00:00:00:00")).locator(".thumbnail")
    picture.hover(position={"x": picture.bounding_box()["width"] - 2, "y": 60})
    expect(picture.locator("img").nth(1)).to_have_attribute("src", re.compile(f"frame={CAT[1] - 1}&"))

    search(page, "cat " * 600)
    expect(page.locator("#search-message")).to_contain_text("the limit is 2,000")


def test_a_list_that_an_agent_fills_is_reordered_and_its_deletion_undone(page, library):
    sign_in(page, library)
    new_list(page, "Review")
    ranges = [
        SourceRange(media_id=library.reel, source_in=start, source_out=end) for start, end in (CAT, COFFEE, ROCKET)
    ]
    library.call(AddSelects("Review", tuple(ranges)))
    rows = page.locator("#selects li")
    expect(rows).to_have_count(3)
    button(rows.last, "Move up").press("Enter")
    page.keyboard.press("Enter")
    expect(rows.last).to_contain_text(starting_at("00:00:02:00"))
    eventually(lambda: spans_in(library, "Review") == [ROCKET, CAT, COFFEE])
    expect(rows.first).to_contain_text(starting_at("00:00:04:00"))
    rows.last.drag_to(rows.first)
    expect(rows.first).to_contain_text(starting_at("00:00:02:00"))
    button(rows.last, "Remove").click()
    expect(rows).to_have_count(2)
    button(page, "Delete").click()
    expect_notice(page, "Deleted “Review”.")
    assert spans_in(library, "Review") == []
    button(page, "Undo").click()
    eventually(lambda: spans_in(library, "Review") == [COFFEE, ROCKET])


def test_every_action_of_the_panel_reaches_resolve(page, harness, reel, ollama, tmp_path):
    double = ResolveDouble()
    clip = double.add_clip(reel, bin="Master/Day 1")
    double.add_clip(write_numbered_clip(tmp_path / "other.mp4", 10), bin="Master/Day 2")
    double.add_compound_clip()
    harness.configure(passes="[picture]")

    def on_pool(part, action):
        page.locator("#resolve-status").click()
        page.get_by_label("Footage", exact=True).select_option(label=part)
        button(page.locator("#resolve-dialog"), action).click()

    with running_host("python", double, harness.home):
        sign_in(page, harness, "bin:")
        expect(page.get_by_label("Search in")).to_have_value("bin:")
        on_pool("Whole project", "Index")
        expect_notice(page, "Skipped Compound Clip 1")
        eventually(lambda: {job["status"] for job in harness.json("jobs")} == {"done"})
        expect(page.locator("#activity")).to_be_hidden()
        page.get_by_label("Search in").select_option(label="Master/Day 1")
        hits = search(page, "a rocket")
        expect(page.locator("#summary")).to_have_text("1 hit · 1 clip searched")

        button(page, "Send all…").click()
        button(page, "Add markers").click()
        expect_notice(page, "Added 1 marker.")
        assert list(clip.markers) == [ROCKET[0]]
        button(page, "Send all…").click()
        button(page, "Write keywords").click()
        expect_notice(page, "Wrote keywords to 1 clip.")
        button(page, "Send all…").click()
        page.get_by_label("Longest, s").fill("1")
        page.get_by_label("Track").fill("2")
        button(page, "Build timeline").click()
        expect_notice(page, "Added 1 shot")
        assert [item.end - item.start for item in double.timeline("Selects").items("video", 2)] == [24]

        hits.first.click()
        expect_player_at(page, harness.json("search", "a rocket", reel)[0]["frame"])
        button(page, "Set in and out").click()
        expect_notice(page, "In and out are set.")
        button(page, "Show in Resolve").click()
        expect_notice(page, "The playhead is at")
        page.locator("#answers-tab").click()
        button(page, "Ask at playhead").click()
        expect(page.locator("#answers li")).to_contain_text([reel.name])

        double.select([])
        on_pool("Selected clips", "Clear our markers")
        expect_notice(page, "There are no usable clips there.")
        assert len(clip.markers) == 1
        double.select([clip])
        on_pool("Selected clips", "Clear our markers")
        expect_notice(page, "Removed 1 marker.")
        double.set_current_bin("Master/Day 1")
        on_pool("Current bin", "Mark cuts")
        expect_notice(page, "Added 3 markers.")


@pytest.mark.real_processes
def test_a_watched_folder_is_added_and_dropped_and_the_page_outlasts_a_restart(page, harness, reel):
    harness.configure(passes="[picture]")
    sign_in(page, harness)
    button(page, "Library").click()
    button(page, "Add a folder…").click()
    page.get_by_label("Folder", exact=True).fill(str(reel.parent / "missing"))
    button(page, "Index this folder").click()
    expect(page.locator("#folder-note .error")).to_contain_text("missing")
    page.get_by_label("Folder", exact=True).fill(str(reel.parent))
    page.get_by_label("Keep watching it").check()
    button(page, "Index this folder").click()
    expect(page.locator("#clips li")).to_contain_text(["picture"])

    harness.stop()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    harness.run("jobs")
    expect(page.get_by_role("alert")).to_be_hidden()
    button(page, "Stop watching").click()
    expect(page.locator("#watched li")).to_have_count(0)


def test_a_link_signs_in_once_and_leaves_the_address(page, browser, library):
    url = sign_in(page, library)
    assert "#" not in page.url
    page.reload()
    expect(page.locator("#hits")).to_contain_text("reel.mp4")
    with browser.new_page() as stranger:
        stranger.goto(url)
        expect(stranger.get_by_role("heading", name="This page is not signed in")).to_be_visible()
        expect(stranger.get_by_label("Search for")).to_be_hidden()


def test_a_project_that_is_not_indexed_yet_can_be_from_where_it_opens(page, harness, tmp_path):
    (double := ResolveDouble("free")).add_clip(write_numbered_clip(tmp_path / "new.mp4", 10))
    with running_host("lua-openfile", double, harness.home):
        sign_in(page, harness, "bin:")
        expect(page.locator("#summary")).to_have_text("1 clip · 1 clip not indexed yet")
        button(page, "Index them").click()
        expect(page.locator("#hits")).to_contain_text("1 shot")
        expect(button(page, "Index them")).to_be_hidden()
