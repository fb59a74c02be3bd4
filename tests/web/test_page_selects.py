"""Selects on the page: what was reviewed is what is delivered, and whatever is deleted can be put back."""

import csv
import re
import shutil
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest
from playwright.sync_api import expect

from tests.clips import write_clip, write_numbered_clip
from tests.harness import eventually
from tests.operations.test_trust import photo
from tests.resolve_double import ResolveDouble
from tests.resolve_hosts import running_host
from tests.web.test_page import button, expect_notice, new_list, search, sign_in, spans_in
from video_harness.operations.selects import AddSelects, DeleteSelects, GetSelects, ListSelects
from video_harness.operations.timelines import PlaceRanges
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.transcripts import GetTranscript

FPS = 25
FORMATS = ["OTIO", "FCPXML", "EDL", "CSV"]
SUBTITLES = """1
00:00:01,000 --> 00:00:03,000
Pass the marmalade and toast please.

2
00:00:04,000 --> 00:00:06,000
The kettle has boiled again.
"""
A, B, C, D = (0, 10), (20, 30), (40, 50), (60, 70)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, reel_file, new_harness):
    harness = new_harness(with_reel=True)
    harness.reel = shutil.copy(reel_file, tmp_path_factory.mktemp("card") / "A001_C001.mp4")
    harness.reel.with_suffix(".srt").write_text(SUBTITLES)
    harness.run("index", harness.reel, "--passes", "picture,speech")
    harness.said = [each.words for each in harness.call(GetTranscript(str(harness.reel), with_words=True)).sentences]
    return harness


@pytest.fixture
def library(daemon):
    """With no lists."""
    for summary in daemon.call(ListSelects()):
        daemon.call(DeleteSelects(summary.name))
    return daemon


def keep_notices(page):
    """A success fades after some seconds, which a slow machine may spend on the steps that follow it."""
    page.add_init_script("{ const set = setTimeout; window.setTimeout = (act, ms) => ms < 5000 && set(act, ms); }")


def fill_list(library, name, *spans, clip=None):
    ranges = [SourceRange(media_id=str(clip or library.reel), source_in=start, source_out=end) for start, end in spans]
    library.call(AddSelects(name, tuple(ranges)))


def names_in(library):
    return sorted(summary.name for summary in library.call(ListSelects()))


def span_of(words):
    return words[0].source_in, words[-1].source_out


def frames_in(text):
    timecodes = re.findall(r"\d\d:\d\d:(\d\d):(\d\d)", text)
    return tuple(int(seconds) * FPS + int(frames) for seconds, frames in timecodes)


def rows_of(page):
    return page.locator("#selects li:not([aria-busy])")


def expect_rows(page, *spans):
    timecode = "00:00:{:02}:{:02}".format
    shown = [" \N{EN DASH} ".join(timecode(*divmod(frame, FPS)) for frame in span) for span in spans]
    expect(rows_of(page).locator(".timecode")).to_have_text(shown)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text()


def spans_in_file(format, text):
    if format == "OTIO":
        clips = otio.adapters.read_from_string(text).video_tracks()[0].find_clips()
        return [(clip.source_range.start_time.value, clip.source_range.end_time_exclusive().value) for clip in clips]
    if format == "FCPXML":
        clips = ElementTree.fromstring(text).findall(".//spine/*")
        lengths = [[Fraction(clip.get(name).rstrip("s")) * FPS for name in ("start", "duration")] for clip in clips]
        return [(start, start + frames) for start, frames in lengths]
    if format == "EDL":
        return [frames_in(line)[:2] for line in text.splitlines() if line[:3].isdigit()]
    return [(int(row["Source in"]), int(row["Source out"])) for row in csv.DictReader(text.splitlines())]


def add_first_hit(page, query):
    rows = rows_of(page).count()
    search(page, query).first.press("s")
    expect(rows_of(page)).to_have_count(rows + 1)


def double_click_slowly(page, target, has_acted):
    """The second click comes once the first has changed what is under the pointer."""
    target.hover()
    page.mouse.down(), page.mouse.up()
    has_acted()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)


def finish_edits(page):
    """Send waits for every edit before it, so a second one that should not have happened would show by then."""
    page.locator("#send-list").click()
    button(page.locator("#send-dialog"), "Close").click()


def test_a_row_is_what_every_download_and_the_timeline_deliver(page, library):
    sentence, word = library.said[0], library.said[1][1]
    sign_in(page, library)
    add_first_hit(page, "a rocket")
    add_first_hit(page, "said:marmalade")
    page.locator("#taking-hits").get_by_label("Whole sentences").uncheck()
    add_first_hit(page, "said:kettle")
    page.locator("#taking-hits").get_by_label("Whole sentences").check()
    shown = [frames_in(text) for text in rows_of(page).locator(".timecode").all_inner_texts()]
    assert shown[1:] == [span_of(sentence), span_of([word])]

    button(page, "Send all…").click()
    page.get_by_label("Longest, s").fill("0.2")
    button(page.locator("#send-dialog"), "Close").click()
    for format in FORMATS:
        page.locator("#send-list").click()
        expect(page.locator("#send-dialog").get_by_label("Tighten edges")).to_be_hidden()
        assert spans_in_file(format, downloaded(page, format)) == shown, format
    with running_host("python", double := ResolveDouble(), library.home):
        expect(page.locator("#resolve-status")).to_have_attribute("data-state", "ready")
        page.locator("#send-list").click()
        button(page, "Build timeline").click()
        expect_notice(page, "Added 3 shots")
    items = double.timeline("Selects").items()
    assert [item.first_picture for item in items] == [start for start, _ in shown]
    seconds = [(end - start) / FPS for start, end in shown]
    assert [(item.end - item.start) / 24 for item in items] == pytest.approx(seconds, abs=1 / 24)


def test_the_boxes_finish_a_hit_that_is_sent_from_the_player_and_are_remembered(page, library):
    sentence = library.said[0]
    sign_in(page, library)
    search(page, "said:marmalade").click()
    page.locator("#send-range").click()
    assert spans_in_file("CSV", downloaded(page, "CSV")) == [span_of(sentence)]
    page.locator("#send-range").click()
    page.locator("#send-dialog").get_by_label("Whole sentences").uncheck()
    assert spans_in_file("CSV", downloaded(page, "CSV")) == [span_of(sentence[2:3])]
    page.reload()
    search(page, "said:marmalade")
    expect(page.locator("#taking-hits").get_by_label("Whole sentences")).not_to_be_checked()


@pytest.mark.real_embedder
def test_edges_are_tightened_as_a_hit_is_added_and_never_after(page, harness, tmp_path):
    wall, subject = photo("brick.png"), photo("motorcycle_left.png")
    scene = np.hstack([wall, wall[:, ::-1], subject])
    pan = [scene[:, left : left + 320] for left in range(0, 640, 5)]
    harness.run("index", write_clip(tmp_path / "A001_C002.mp4", pan, fps=FPS), "--passes", "picture")
    sign_in(page, harness)
    add_first_hit(page, "a motorcycle")
    page.locator("#taking-hits").get_by_label("Tighten edges").uncheck()
    add_first_hit(page, "a motorcycle")
    tightened, found = spans_in(harness, "Selects")
    assert tightened != found == frames_in(page.locator("#hits .timecode").first.inner_text())
    page.locator("#taking-hits").get_by_label("Tighten edges").check()
    page.locator("#send-list").click()
    assert spans_in_file("OTIO", downloaded(page, "OTIO")) == [tightened, found]


def test_an_addition_shows_while_it_is_under_way_and_a_repeat_says_so(page, library):
    held = []
    page.route("**/selects_add*", lambda route: held.append(route), times=1)
    sign_in(page, library)
    hit = search(page, "a cat").first
    hit.press("s")
    expect(page.locator("#selects")).to_contain_text("Adding 1 select…")
    expect(page.locator("#send-list")).to_be_disabled()
    eventually(lambda: page.evaluate("null") or held)  # Playwright calls a route's handler only during a call of ours.
    held[0].continue_()
    expect(page.locator("#selects li")).to_contain_text(["A001_C001.mp4"])
    hit.press("s")
    expect_notice(page, "That is in “Selects” already.")
    expect(page.locator("#selects li")).to_have_count(1)


def test_an_updated_select_takes_the_words_that_it_now_holds(page, library):
    def update():
        button(page, "Update select").click()
        expect(button(page, "Update select")).to_be_hidden()
        (select,) = library.call(GetSelects("Selects")).ranges
        return select.caption, select.query

    sign_in(page, library)
    add_first_hit(page, "said:marmalade")
    rows_of(page).locator(".opens").click()
    button(page, "Transcript").click()
    words = page.locator("#transcript .word")
    words.get_by_text("toast").click()
    page.keyboard.press("i")
    assert update() == ("toast please.", "")

    words.get_by_text("kettle").drag_to(words.get_by_text("boiled"))
    assert update() == ("kettle has boiled", "")
    page.locator("#selects-tab").click()
    expect(rows_of(page)).to_contain_text("kettle has boiled")

    page.locator("#viewer").press("Shift+O")
    for key in ["Shift+ArrowRight"] * 3 + ["i"]:
        page.keyboard.press(key)
    assert update() == (None, "")


def test_a_note_outlasts_a_trim(page, library):
    noted = SourceRange(media_id=str(library.reel), source_in=20, source_out=60, query="a cat", caption="Best take")
    library.call(AddSelects("Noted", (noted,)))
    sign_in(page, library)
    rows_of(page).locator(".opens").click()
    expect(page.locator(".player-trim")).to_contain_text("In 00:00:00:20")
    page.keyboard.press("o")
    button(page, "Update select").click()
    expect_rows(page, (20, 40))
    expect(rows_of(page)).to_contain_text("a catBest take")


@pytest.mark.parametrize("action", ["Build timeline", "Add markers"])
def test_without_resolve_the_notice_says_once_how_to_import_and_offers_the_file(page, library, action):
    fill_list(library, action, A, B)
    sign_in(page, library)
    page.locator("#send-list").click()
    button(page, action).click()
    notice = page.locator("#notices [data-topic=import]")
    expect(notice).to_contain_text("Import")
    assert [notice.inner_text().count(words) for words in ("not connected", "File > Import")] == [1, 1]
    offer = notice.get_by_role("button", name=re.compile(r"Download .*\.otio"))
    text = downloaded(page, offer.inner_text())
    assert text == Path(offer.get_attribute("title")).read_text()
    assert spans_in_file("OTIO", text) == [A, B]
    expect_notice(page, "Downloaded")
    expect(notice).to_be_visible()


def test_a_list_that_is_sent_again_says_what_the_timeline_held_already(page, library):
    fill_list(library, "Again", A, B)
    library.call(PlaceRanges("Again", (SourceRange(media_id=str(library.reel), source_in=C[0], source_out=C[1]),)))
    sign_in(page, library)
    for outcome in ("Added 2 shots to “Again”.", "Added 0 shots to “Again”. 2 already there."):
        page.locator("#send-list").click()
        button(page, "Build timeline").click()
        expect_notice(page, f"{outcome} The timeline also holds 1 earlier clip")


def test_undo_outlasts_later_notices_and_a_reload_and_goes_back_step_by_step(page, library):
    fill_list(library, "Day 1", A, B, C)
    fill_list(library, "Day 2", D)
    keep_notices(page)
    sign_in(page, library)
    button(rows_of(page).nth(1), "Remove").click()
    expect_notice(page, "Removed 1 select from “Day 1”.")
    button(page, "Delete").click()
    expect_rows(page, D)
    page.locator("#send-list").click()
    downloaded(page, "CSV")
    expect_notice(page, "Downloaded")
    expect_notice(page, "Deleted “Day 1”.")
    page.reload()
    button(page, "Undo").click()
    expect_rows(page, A, C)
    expect_notice(page, "Removed 1 select from “Day 1”.")
    button(page, "Undo").click()
    expect_rows(page, A, B, C)
    expect(button(page, "Undo")).to_be_hidden()


def test_recently_deleted_puts_back_what_anyone_deleted_beside_a_namesake(page, library):
    fill_list(library, "Interview", A, B)
    library.call(DeleteSelects("Interview"))
    fill_list(library, "Interview", C)
    sign_in(page, library)
    button(page, "Recently deleted").click()
    newest = page.locator("#deleted li").first
    expect(newest).to_contain_text("The list “Interview”, of 2 selects")
    expect(newest).to_contain_text("A001_C001.mp4")
    button(newest, "Put back").dblclick()
    expect_notice(page, "Put back “Interview” as “Interview 2”.")
    page.locator("#selects-tab").click()
    expect_rows(page, A, B)
    assert (names_in(library), spans_in(library, "Interview")) == (["Interview", "Interview 2"], [C])


def test_a_double_click_acts_once_though_the_next_row_or_list_is_under_the_pointer(page, library):
    fill_list(library, "Day 1", A, B, C, D)
    fill_list(library, "Day 2", A)
    sign_in(page, library)
    double_click_slowly(page, button(rows_of(page).first, "Remove"), lambda: expect_rows(page, B, C, D))
    double_click_slowly(page, button(rows_of(page).last, "Move up"), lambda: expect_rows(page, B, D, C))
    button(rows_of(page).first, "Move down").dblclick()
    finish_edits(page)
    assert spans_in(library, "Day 1") == [D, B, C]
    double_click_slowly(page, button(page, "Delete"), lambda: expect_rows(page, A))
    finish_edits(page)
    assert names_in(library) == ["Day 2"]


def test_a_held_key_acts_once(page, library):
    def hold_enter(target, has_acted):
        target.focus()
        page.keyboard.down("Enter")
        has_acted()
        page.keyboard.down("Enter")
        page.keyboard.up("Enter")
        finish_edits(page)

    fill_list(library, "Day 1", A, B, C)
    fill_list(library, "Day 2", D)
    sign_in(page, library)
    hold_enter(button(rows_of(page).last, "Move up"), lambda: expect_rows(page, A, C, B))
    assert spans_in(library, "Day 1") == [A, C, B]
    hold_enter(button(page, "Delete"), lambda: expect_rows(page, D))
    assert names_in(library) == ["Day 2"]


def test_the_key_that_opens_a_dialog_presses_nothing_in_it(page, library):
    fill_list(library, "Held", A)
    sign_in(page, library)
    expect_rows(page, A)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.locator("#send-list").focus()
    page.keyboard.down("Enter")
    expect(page.get_by_label("Timeline name")).to_be_focused()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert spans_in_file("CSV", downloaded(page, "CSV")) == [A]
    assert not any("timeline_place" in url for url in asked)


def test_a_list_is_renamed_but_not_onto_another(page, library):
    fill_list(library, "Taken", B)
    sign_in(page, library)
    new_list(page, "Draft")
    fill_list(library, "Draft", A)
    expect_rows(page, A)
    button(page, "Rename…").click()
    page.keyboard.type("Taken\n")
    expect(page.locator("#list-note")).to_contain_text("Taken")
    page.get_by_label("List name").fill("Final")
    button(page, "Rename").click()
    expect(page.locator("#list-name option")).to_have_text(["Final", "Taken"])
    expect(page.locator("#list-name")).to_have_value("Final")
    assert (spans_in(library, "Final"), spans_in(library, "Taken")) == ([A], [B])
    library.call(DeleteSelects("Final"))
    expect(page.locator("#list-name option")).to_have_text(["Taken"])


def test_a_select_whose_clip_has_gone_keeps_its_name_and_the_rest_is_sent_and_undone(page, library, tmp_path):
    gone = write_numbered_clip(tmp_path / "B002_C007.mp4", 30)
    library.run("index", gone, "--passes", "picture")
    fill_list(library, "Mixed", A)
    fill_list(library, "Mixed", (5, 15), clip=gone)
    fill_list(library, "Mixed", C)
    before = library.call(GetSelects("Mixed")).ranges[1]
    library.run("forget", gone)
    gone.unlink()
    sign_in(page, library)
    row = rows_of(page).nth(1)
    for text in ("B002_C007.mp4", before.timecode_in, before.timecode_out, "Its clip has gone"):
        expect(row).to_contain_text(text)

    page.locator("#send-list").click()
    expect(page.locator("#send-dialog")).to_contain_text("Send 2 ranges")
    expect(page.locator("#send-left-out")).to_contain_text("B002_C007.mp4")
    assert spans_in_file("EDL", downloaded(page, "EDL")) == [A, C]
    expect_notice(page, "Left out, because its clip has gone: B002_C007.mp4")

    button(row, "Move up").click()
    expect(rows_of(page).first).to_contain_text("B002_C007.mp4")
    button(page, "Delete").click()
    expect_notice(page, "Deleted “Mixed”.")
    button(page, "Undo").click()
    eventually(lambda: spans_in(library, "Mixed") == [(5, 15), A, C])
