"""The list of clips on the page."""

import shutil

from PIL import Image
from playwright.sync_api import expect

from tests.clips import write_numbered_clip
from tests.sequences import write_frames
from tests.speech import tone, write_wav
from tests.unindexed import add_unindexed
from tests.web.test_page import button, expect_notice, sign_in
from tests.web.test_page_state import add_stills, index


def test_offline_clips_can_be_removed_one_by_one_or_by_drive(page, harness, tmp_path):
    for number, name in enumerate(["LOST/DSC1.png", "LOST/DSC2.png", "LOST/DSC3.png", "HERE/DSC4.png"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (16, 16), (number, 0, 0)).save(tmp_path / name)
        add_unindexed(harness, tmp_path / name)
    (tmp_path / "LOST").rename(tmp_path / ".unplugged")
    sign_in(page, harness)
    page.locator("#library-tab").click()
    rows = page.locator("#clips li")
    button(rows.filter(has_text="DSC1.png"), "Remove…").dblclick()
    button(page, "Remove DSC1.png").dblclick()
    expect_notice(page, "Removed 1 clip from the library.")
    expect(rows).to_have_count(3)
    button(rows.filter(has_text="DSC2.png"), "Remove…").click()
    button(page, "Remove all of LOST").click()
    expect_notice(page, "Removed 2 clips from the library.")
    expect(rows).to_have_count(1)
    expect(button(rows, "Remove…")).to_have_count(0)


def test_a_copy_that_was_cut_short_says_so_and_a_sound_file_offers_to_be_transcribed(page, harness, tmp_path):
    clip = write_numbered_clip(tmp_path / "C0001.mp4", 250, container_options={"movflags": "faststart"})
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    write_wav(tmp_path / "ZOOM0001.wav", tone(3, 440))
    (tmp_path / "ZOOM0001.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nMind the zeppelin.\n")
    harness.run("index", tmp_path, "--passes", "picture")
    sign_in(page, harness)
    expect(page.locator("#hits .card", has_text=clip.name)).to_contain_text("are damaged")
    page.locator("#library-tab").click()
    expect(page.locator("#clips li", has_text=clip.name)).to_contain_text("are damaged")
    expect(page.locator("#jobs li")).to_contain_text("2 clips with a warning: C0001.mp4, ZOOM0001.wav")
    sound = page.locator("#clips li", has_text="ZOOM0001.wav")
    expect(sound.locator(".badge")).to_have_count(0)
    button(sound, "Transcribe").click()
    expect(sound.locator(".badge")).to_have_text(["speech", "meaning"])


def test_a_failure_outlasts_later_jobs_and_retry_makes_what_failed(page, harness, reel, ollama):
    harness.configure(captioner="ollama", passes="[picture]")
    models, ollama.models = ollama.models, {}
    harness.run("index", reel.parent, "--passes", "picture,captions", status=1)
    for number in range(4):
        add_stills(harness, reel.parent.parent / f"card{number}", [number])
        index(harness, reel.parent.parent / f"card{number}")
    sign_in(page, harness)
    page.locator("#library-tab").click()
    expect(page.locator("#jobs li")).to_have_count(4)
    expect(page.locator("#jobs li").last).to_contain_text("llava")
    button(page, "Show 1 earlier job").click()
    expect(page.locator("#jobs li")).to_have_count(5)
    ollama.models = models
    row = page.locator("#clips li", has_text=reel.name)
    button(row, "Retry").click()
    expect(row.locator(".badge")).to_have_text(["picture", "captions"])
    expect(row.locator(".error")).to_have_count(0)


def test_clips_of_a_deleted_subfolder_are_not_offline_and_offer_only_removal(page, harness, tmp_path):
    add_stills(harness, tmp_path / "Day 1" / "sub", [1])
    index(harness, tmp_path / "Day 1")
    sign_in(page, harness)
    page.locator("#library-tab").click()
    row = page.locator("#clips li")
    expect(row).to_contain_text("DSC0001.png")
    shutil.rmtree(tmp_path / "Day 1" / "sub")
    expect(row).to_contain_text("moved or deleted")
    expect(row.locator("> button:not(.opens)")).to_have_text(["Remove"])
    button(row, "Remove").click()
    expect(row).to_have_count(0)


def test_a_job_names_what_it_skipped_and_a_sequence_is_one_clip(page, harness, tmp_path):
    folder = write_frames(tmp_path / "renders", range(1, 13))
    (folder / "matte.psd").write_text("8BPS")
    harness.run("index", folder, "--passes", "picture")
    sign_in(page, harness)
    page.locator("#library-tab").click()
    expect(page.locator("#clips li")).to_contain_text(["shot_[0001-0012].png"])
    expect(page.locator("#jobs li")).to_contain_text("matte.psd. This kind of picture is not read.")
    expect(page.locator("#jobs li")).not_to_contain_text("with a warning")
