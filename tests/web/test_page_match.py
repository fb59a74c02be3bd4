"""An edit is matched to its sources, on the page."""

import json
from itertools import chain, islice

import av
import opentimelineio as otio
import pytest
from playwright.sync_api import expect

from tests.clips import numbered_image, write_clip
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from tests.web.test_page import MARKUP, button, expect_notice, expect_player_at, sign_in


@pytest.mark.slow
def test_each_shot_shows_its_source_or_why_it_has_none(page, harness, reel, tmp_path):
    harness.run("index", reel, "--passes", "picture")
    with av.open(str(reel)) as container:
        rocket = [frame.to_ndarray(format="rgb24") for frame in islice(container.decode(video=0), 110, 140)]
    stranger = (numbered_image(number, size=rocket[0].shape[1::-1]) for number in range(25))
    edit = write_clip(tmp_path / f"{MARKUP}.mp4", chain(rocket, stranger), fps=25)
    sign_in(page, harness)
    button(page, "Match").click()
    page.get_by_label("Finished movie", exact=True).fill(str(edit))
    button(page, "Find the sources").dblclick()
    expect(page.locator("#match-summary")).to_contain_text(f"{edit.name} · 2 shots")

    page.reload()
    shots = page.locator("#matched > li")
    expect(shots.first).to_contain_text(reel.name)
    expect(shots.last).to_contain_text("00:00:01:05")
    expect(shots.last.locator(".error")).to_have_text("Not placed")
    expect(shots.last.locator(".dim").first).not_to_be_empty()
    expect(page.locator(".injected")).to_have_count(0)
    shots.first.locator(".opens").click()
    source = json.loads(page.evaluate("sessionStorage['video-harness-match']"))["shots"][0]
    assert 100 <= source["source_in"] < source["source_out"] <= 150
    expect_player_at(page, (source["source_in"] + source["source_out"] - 1) // 2)
    with page.expect_download() as download:
        page.locator("#match-formats button", has_text="OTIO").click()
    (clip,) = otio.adapters.read_from_string(download.value.path().read_text()).video_tracks()[0].find_clips()
    assert (clip.source_range.start_time.value, clip.source_range.duration.value) == (source["source_in"], 30)

    page.locator("#send-match").dblclick()
    expect_notice(page, "Resolve is not connected, so this was saved as a file.")
    with page.expect_download() as download:
        page.locator("#notices button.primary").click()
    assert len(otio.adapters.read_from_string(download.value.path().read_text()).video_tracks()[0].find_clips()) == 1
    double = ResolveDouble(timeline_fps=25)
    with running_host("python", double, harness.home):
        expect(page.locator("#resolve-status")).to_have_attribute("data-state", "ready")
        page.locator("#send-match").dblclick()
        expect_notice(page, "is built in Resolve.")
        expect(page.locator("#notices")).not_to_contain_text("not connected")
    assert len(double.timeline(f"{MARKUP} matched").items("video")) == 1
