"""The open page follows whatever happens to the footage and the daemon, with no reload."""

import io
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from tests.clips import write_numbered_clip
from tests.harness import eventually
from tests.mounts import Drives
from tests.unindexed import add_unindexed
from tests.web.test_page import button, expect_player_at, search, sign_in
from video_harness.protocol.jobs import Index
from video_harness.protocol.luts import SetLut
from video_harness.protocol.watching import Watch

ALL_RED = "LUT_3D_SIZE 2\n" + "1 0 0\n" * 8


def index(harness, *paths):
    harness.client.wait_for(harness.call(Index(tuple(map(str, paths)), passes=("picture",))).job_id)


def open_in_library(page, harness):
    sign_in(page, harness)
    button(page, "Library").click()
    page.locator("#clips .opens").click()
    expect(page.locator(".player")).to_have_attribute("data-state", "ready")


def add_stills(harness, folder, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        Image.new("RGB", (16, 16), (number, 0, 0)).save(path := folder / f"DSC{number:04}.png")
        add_unindexed(harness, path)


def is_red(element):
    """By its place on the screen, since the element may be drawn again at any moment."""
    box = eventually(element.bounding_box)
    middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "width": 8, "height": 8}
    red, green, _ = ImageStat.Stat(Image.open(io.BytesIO(element.page.screenshot(clip=middle))).convert("RGB")).mean
    return red > 200 and green < 50


def test_a_rename_and_a_deletion_show_in_the_library_and_the_player(page, harness, reel):
    harness.call(Watch((str(reel.parent),), passes=("picture",)))
    open_in_library(page, harness)
    renamed = reel.rename(reel.with_name("A001_C001.mp4"))
    expect(page.locator("#clips li")).to_contain_text([renamed.name])
    expect(page.locator("#viewer-name")).to_have_text(renamed.name)
    renamed.unlink()
    expect(page.locator("#clips li")).to_have_count(0)
    expect(page.locator(".player")).to_have_attribute("data-state", "failed")


def test_a_drive_goes_and_returns_and_the_player_keeps_its_place(page, harness, reel, tmp_path, request):
    request.addfinalizer((drives := Drives(tmp_path)).close)
    shutil.copy(reel, card := drives.new("A001"))
    index(harness, card)
    sign_in(page, harness)
    hit = search(page, "a rocket")
    hit.click()
    for key in ("Shift+I", "ArrowRight", "i"):
        page.keyboard.press(key)
    expect_player_at(page, 101)
    drives.unplug(card)
    expect(hit).to_contain_text("Offline: plug in A001")
    expect(page.locator(".player-notice")).to_contain_text("Connect A001")
    drives.plug_in("A001")
    expect(hit).not_to_contain_text("Offline")
    expect(page.locator(".player")).to_have_attribute("data-state", "ready")
    expect(page.locator(".player-trim")).to_contain_text("In 00:00:04:01")
    page.keyboard.press("ArrowRight")
    expect_player_at(page, 102)


def test_a_picked_lut_and_its_removal_elsewhere_change_the_thumbnail_and_the_player(page, harness, reel, tmp_path):
    (tmp_path / "Red.CUBE").write_text(ALL_RED)
    index(harness, reel)
    open_in_library(page, harness)
    pictures = [page.locator("#clips .thumbnail"), page.locator(".player-stage")]
    assert not any(map(is_red, pictures))
    button(page, "LUT…").click()
    button(page, "Choose a LUT").click()
    page.get_by_label("Folder", exact=True).fill(str(tmp_path))
    page.keyboard.press("Enter")
    button(page, "Red.CUBE").click()
    button(page, "Set LUT").click()
    eventually(lambda: all(map(is_red, pictures)))
    harness.call(SetLut(str(reel), None))
    expect(page.locator("#luts li")).to_have_count(0)
    eventually(lambda: not any(map(is_red, pictures)))


@pytest.mark.real_processes
def test_results_and_a_preview_mend_when_the_daemon_is_back_unless_its_port_is_taken(page, harness, tmp_path):
    index(harness, write_numbered_clip(tmp_path / "A001_C002.mov", 400, codec="prores", size=(160, 96)))
    port = harness.client.connection().http_port
    sign_in(page, harness)
    page.locator("#hits .opens").click()
    expect(page.locator(".player:not(.player-waiting)")).to_have_attribute("data-state", "ready")
    harness.stop()
    search(page, "orientation:landscape")
    expect(page.locator("#search-message")).to_contain_text("not answering")
    page.locator("#viewer").press("Shift+O")
    expect(page.locator(".player-notice")).to_contain_text("the daemon is not answering")
    expect(button(page.locator("#player"), "Try again")).to_be_visible()
    harness.run("jobs")
    expect(page.locator("#summary")).to_contain_text("1 hit")
    expect(page.locator(".player")).to_have_attribute("data-state", "ready")
    expect_player_at(page, 399)

    harness.stop()
    with HTTPServer(("127.0.0.1", port), BaseHTTPRequestHandler) as other_program:
        threading.Thread(target=other_program.serve_forever, args=[0.01], daemon=True).start()
        expect(page.get_by_role("alert")).to_contain_text("Another program has taken this page's address")
        other_program.shutdown()


def test_a_preview_that_failed_once_is_tried_again_on_request(page, harness, tmp_path):
    index(harness, write_numbered_clip(tmp_path / "A001_C002.mov", 10, codec="prores"))
    sign_in(page, harness)
    page.route("**/preview/*", lambda route: route.abort())
    page.locator("#hits .opens").click()
    expect(button(page, "Try again")).to_be_visible()
    page.unroute("**/preview/*")
    # Not a pointer's click, which would wait for ever if news from the daemon had just mended the player.
    page.locator(".player-retry").dispatch_event("click")
    expect(page.locator(".player:not(.player-waiting)")).to_have_attribute("data-state", "ready")


def test_the_last_page_of_a_library_that_shrinks_gives_way_to_the_one_before(page, harness, tmp_path):
    add_stills(harness, tmp_path / "DCIM", range(101))
    sign_in(page, harness)
    button(page, "Library").click()
    button(page, "Next").click()
    expect(page.locator("#clip-pages")).to_contain_text("101 to 101")
    (last := tmp_path / "DCIM" / "DSC0100.png").unlink()
    harness.run("forget", last)
    expect(page.locator("#clips li")).to_have_count(100)
    expect(page.locator("#clip-pages")).to_be_empty()


def test_the_scope_menu_has_the_folders_between_and_tells_namesakes_apart(page, harness, tmp_path):
    sign_in(page, harness)
    for number, folder in enumerate(["Day 1/Cam A/DCIM", "Day 2/Cam A/DCIM"]):
        add_stills(harness, tmp_path / "Shoot" / folder, [number])
    days = [label for day in ("Day 1", "Day 2") for label in (f"Shoot/{day}", f"{day}/Cam A", f"{day}/Cam A/DCIM")]
    expect(page.locator("#scope optgroup option")).to_have_text([f"{tmp_path.name}/Shoot", *days, "Another folder…"])
    page.get_by_label("Search in").select_option(label="Shoot/Day 2")
    expect(page.locator("#hits .opens")).to_contain_text(["DSC0001.png"])
