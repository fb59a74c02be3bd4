"""Correcting and exporting transcripts, and giving Whisper terms."""

import shutil

import docx
import pytest

from tests.operations.test_rewrites import retag, write_video
from tests.operations.test_subtitle_languages import write_subtitles
from tests.speech import tone, write_clip, write_wav
from video_harness.core.errors import InvalidRequest
from video_harness.home import Home
from video_harness.passes.indexing import indexer
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.daemon import CheckCatalog
from video_harness.protocol.transcripts import (
    Correct,
    ExportTranscript,
    GetTranscript,
    ListCorrections,
    ListTerms,
    SetTerms,
    UndoCorrection,
)
from video_harness.setup.catalog_check import check_catalog
from video_harness.store.stores import Stores

CUES = [(1, 2, "We use creative comments."), (2, 4, "It is free & 1 < 2."), (7, 9, "Creative comments won.")]
HEARD = [text for *_, text in CUES]
RIGHT = ["We use Creative Commons.", HEARD[1], "Creative Commons won."]
FIX = ("creative comments", "Creative Commons")


def recording(harness, path, pitch_hz=440):
    write_subtitles(path.with_suffix(".srt"), CUES)
    harness.run("index", write_wav(path, tone(10, pitch_hz)), "--passes", "speech")
    return str(path)


@pytest.fixture
def clip(harness, tmp_path):
    return recording(harness, tmp_path / "ZOOM0001.wav")


def said(harness, clip, language=None):
    return [each.text for each in harness.call(GetTranscript(clip, language=language)).sentences]


def found(harness, query):
    return sorted(hit["words"] for hit in harness.json("search", query))


@pytest.mark.slow
def test_a_correction_made_once_is_searched_outlasts_indexing_and_is_undone(harness, clip):
    refusal = harness.run("correct", *FIX, "--in", clip, status=2).stderr
    assert "00:00:07:00. Give one of these timecodes as --at, or use --everywhere" in refusal
    made = harness.json("correct", *FIX, "--in", clip, "--at", "00:00:07:00")
    assert (made["places"], made["timecode"]) == (1, "00:00:07:00")
    assert (found(harness, "said:commons"), found(harness, "said:comments")) == ([RIGHT[2]], [HEARD[0]])
    harness.run("index", clip, "--passes", "speech", "--force")
    assert said(harness, clip) == [*HEARD[:2], RIGHT[2]]
    assert harness.call(CheckCatalog()).rebuilt_because is None
    assert "Creative Commons" in harness.run("corrections", clip).stdout
    harness.run("corrections", "--undo", made["correction_id"])
    assert (said(harness, clip), found(harness, "said:commons")) == (HEARD, [])
    with pytest.raises(InvalidRequest, match="undone already"):
        harness.call(UndoCorrection(made["correction_id"]))


def test_everywhere_reaches_later_clips_unless_a_clip_is_named(harness, clip, tmp_path):
    assert harness.call(Correct("creative comments.", "Creative Commons.", everywhere=True)).places == 2
    harness.call(Correct("free", "open", clip, everywhere=True))
    later = recording(harness, tmp_path / "ZOOM0002.wav", 550)
    assert (said(harness, later), said(harness, clip)[1]) == (RIGHT, "It is open & 1 < 2.")
    assert [(each.places, each.clips) for each in harness.call(ListCorrections())] == [(1, 1), (4, 2)]
    assert [each.heard for each in harness.call(ListCorrections(later))] == [FIX[0]]


def test_a_restore_brings_back_the_corrections_and_terms_of_its_backup(harness, clip, tmp_path):
    made = harness.call(Correct(*FIX, everywhere=True))
    harness.call(SetTerms(str(tmp_path), ("Okonkwo",)))
    harness.call(Backup(file=(backup := str(tmp_path / "backup.zip"))))
    harness.call(UndoCorrection(made.correction_id))
    harness.call(Correct("free", "open", clip))
    harness.call(SetTerms(str(tmp_path), (), replace=True))
    harness.call(Restore(file=backup))
    assert said(harness, clip) == RIGHT
    assert [each.terms for each in harness.call(ListTerms())] == [["Okonkwo"]]


def test_a_start_catches_up_with_the_library_and_the_doctor_agrees(harness, clip):
    made, media_id = harness.call(Correct(*FIX, everywhere=True)), harness.call(GetTranscript(clip)).media_id
    harness.stop()
    home = Home(harness.home)

    def said_after_a_start(change=lambda stores: None):
        stores = Stores(home, indexer())
        texts = [each.text for each in stores.catalog.clip(media_id).passages]
        change(stores)
        stores.close()
        return texts

    assert check_catalog(home).status == "ok"
    shutil.rmtree(home.cache)
    assert said_after_a_start(lambda stores: stores.library.transcript_corrections.remove(made.correction_id)) == RIGHT
    assert said_after_a_start() == HEARD


@pytest.mark.slow
def test_corrections_follow_a_file_whose_tags_are_rewritten(harness, tmp_path):
    write_subtitles(tmp_path / "A001C004.srt", [(0, 1, "Berlyn!")])
    harness.run("index", clip := write_video(tmp_path / "A001C004.mov", take=0), "--passes", "speech")
    before = harness.call(Correct("Berlyn", "Berlin", str(clip))).media_id
    retag(clip)
    (file,) = harness.json("index", clip, "--passes", "speech")
    assert file["media_id"] != before
    assert said(harness, str(clip)) == ["Berlin!"]


def test_one_language_is_corrected_alone(harness, tmp_path):
    for language in ("de", "en"):
        write_subtitles(tmp_path / f"ZOOM0001.{language}.srt", [(1, 2, "Berlyn!")])
    harness.run("index", clip := str(write_wav(tmp_path / "ZOOM0001.wav", tone(3, 440))), "--passes", "speech")
    harness.call(Correct("Berlyn", "Berlin", clip, language="en"))
    assert (said(harness, clip, "de"), said(harness, clip, "en")) == (["Berlyn!"], ["Berlin!"])


def test_what_cannot_be_corrected_is_refused_and_nothing_is_kept(harness, clip):
    for request, reason in [
        (Correct("...", "x", clip), "no words"),
        (Correct("free", "free", clip), "the same"),
        (Correct("FREE", "free", clip), "already reads"),
        (Correct("fre", "x", clip), "No sentence"),
        (Correct("free", "x"), "Name the clip"),
        (Correct("free", "x", clip, at=200), "is said at"),
        (Correct("free", "x", clip, at="soon"), "not a timecode"),
        (Correct("free", "x", clip, at=60, everywhere=True), "one place"),
    ]:
        with pytest.raises(InvalidRequest, match=reason):
            harness.call(request)
    assert harness.call(ListCorrections()) == []


def test_documents_are_paragraphs_under_the_clips_timecodes(harness, tmp_path):
    write_subtitles(tmp_path / "A001C003.srt", CUES)
    clip = str(write_clip(tmp_path / "A001C003.mov", tone(10, 440), timecode="10:00:00:00"))
    harness.run("index", clip, "--passes", "speech")
    harness.call(Correct(*FIX, everywhere=True))
    blocks = [
        ["A001C003.mov", "10:00:00:00 to 10:00:10:00"],
        ["10:00:01:00", f"{RIGHT[0]} {RIGHT[1]}"],
        ["10:00:07:00", RIGHT[2]],
    ]
    text = harness.call(ExportTranscript(clip, "txt")).content.decode()
    assert [block.splitlines() for block in text.split("\n\n")] == blocks
    harness.run("transcript", clip, "-o", tmp_path / "talk.DOCX")
    paragraphs = docx.Document(str(tmp_path / "talk.DOCX")).paragraphs
    assert [each.text for each in paragraphs] == [line for block in blocks for line in block]
    web = harness.call(ExportTranscript(clip, "vtt")).content.decode()
    assert web.startswith("WEBVTT") and "00:00:02.000 --> 00:00:04.000\nIt is free &amp; 1 &lt; 2.\n" in web
    assert "End it in .docx" in harness.run("transcript", clip, "-o", tmp_path / "talk.pdf", status=2).stderr


def test_terms_follow_a_renamed_folder(harness, tmp_path):
    (tmp_path / "Shoot" / "Day 1").mkdir(parents=True)
    recording(harness, tmp_path / "Shoot" / "Day 1" / "ZOOM0001.wav")
    harness.run("terms", tmp_path / "Shoot", "Okonkwo")
    harness.run("index", renamed := (tmp_path / "Shoot").rename(tmp_path / "Lagos"))
    assert [(each.folder, each.terms) for each in harness.call(ListTerms())] == [(str(renamed), ["Okonkwo"])]


def test_terms_are_added_respelt_limited_and_dropped(harness, tmp_path):
    (folder := tmp_path / "Shoot").mkdir()
    harness.run("terms", folder, "okonkwo", "Super 8, Kodachrome")
    assert harness.call(SetTerms(str(folder), ("Okonkwo",)))[0].terms == ["Okonkwo", "Super 8", "Kodachrome"]
    with pytest.raises(InvalidRequest, match="up to 500 bytes"):
        harness.call(SetTerms(str(folder), tuple(f"Name {number}" for number in range(100))))
    with pytest.raises(InvalidRequest, match="not a folder"):
        harness.call(SetTerms(str(tmp_path / "Shot"), ("Okonkwo",)))
    folder.rmdir()
    assert "is not there" in harness.run("terms").stderr
    assert harness.json("terms", folder, "--replace") == []
