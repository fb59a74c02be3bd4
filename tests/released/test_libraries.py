"""Libraries as releases wrote them, each named by its schema's version. A released schema adds such a file.

`library-0.db.gz` is 0.1's, with a row in every table. `library-18.db.gz` adds each kind of work that 0.2 keeps.
"""

import gzip
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from video_harness.core.timebase import FrameRange
from video_harness.operations.selects import Export, GetSelects
from video_harness.protocol.marks import ListMarks
from video_harness.protocol.stories import GetStory
from video_harness.store.library import Library
from video_harness.store.library.checking import version_of
from video_harness.store.library.migrations import VERSION
from video_harness.store.library.parted_pairs import PartedPairs

HERE = Path(__file__).parent
REEL = "6e44266f-40b2-2547-0635-2e2f81b5046b"


def unpacked(version, home):
    (file := home / "library.db").write_bytes(gzip.decompress((HERE / f"library-{version}.db.gz").read_bytes()))
    return file


@pytest.fixture
def old_library(home):
    return unpacked(0, home)


def test_every_table_of_the_first_release_opens_whole(old_library):
    with closing(Library(old_library)) as library:
        assert [(each.name, each.revision, each.count) for each in library.selects.all()] == [
            ("Empty", 1, 0),
            ("Keepers", 2, 3),
        ]
        first, second, _ = library.selects.get("Keepers")[1]
        assert first[1:9] == (REEL, 150, 200, 170, "an astronaut", None, 0.9, "/Volumes/Card/reel.mp4")
        assert second.caption == "Crème brûlée"
        assert library.selects.rename("Keepers", "Keepers").revision == 3
        assert library.database.run("SELECT source_in FROM rejections ORDER BY 1") == [(0,), (100,)]
        assert library.database.run("SELECT frame, confirmed, model FROM verdicts") == [(125, 1, None)]
        assert [(each.answer_id, each.prompt, each.description) for each in library.history.answers()] == [
            (1, "What is it?", "A cat.")
        ]
        assert [str(choice.lut) for choice in library.luts.all()] == ["/Volumes/Card/look.cube"]
        assert [(each.path, each.mode, each.passes, each.environment) for each in library.watched.all()] == [
            ("/Volumes/Card", "dense", ("picture", "text"), {"VIDEO_HARNESS_CAPTIONER": "mlx"}),
            ("/Volumes/Raid", "scene", None, {}),
        ]
        ((media_id, clip),) = library.pools.with_linked_sound()
        assert (media_id, clip.bin, clip.metadata) == (REEL, "Master/Pickups", {"Keywords": "Zanzibar"})
        assert library.names.media_with(["zanzibar"]) == {REEL}
        assert [str(place.path) for place in library.locations.of(REEL)] == ["/Volumes/Card/reel.mp4"]
        ended, paused = library.jobs.all()
        assert (ended.ending.status, ended.ending.error.message) == ("failed", "It is empty.")
        assert [(report.status, report.warnings) for report in ended.ending.result] == [
            ("indexed", ["Damaged."]),
            ("failed", []),
        ]
        assert (paused.paused, paused.ending, paused.order.mode, paused.order.force) == (True, None, "dense", True)
    (copy,) = (old_library.parent / "backups").iterdir()
    assert (version_of(copy), version_of(old_library)) == (0, VERSION)


def test_an_old_list_is_delivered_as_it_is_shown(harness, old_library):
    shutil.copytree(HERE / "home-1" / "describe", harness.home / "describe")
    ranges = harness.call(GetSelects("Keepers")).ranges
    assert [(each.timecode_in, each.matched, each.missing) for each in ranges] == [
        ("00:00:06:00", (), False),
        ("00:00:02:00", (), False),
        ("", (), True),
    ]
    sheet = harness.call(Export("Keepers", tuple(ranges), "csv"))
    assert [row.split(",")[3:5] for row in sheet.text.splitlines()[1:]] == [["150", "200"], ["50", "100"]]
    assert any("Left out frame 1 to frame 9" in warning for warning in sheet.warnings)


def test_the_editors_work_of_the_second_release_opens_whole(harness):
    shutil.copytree(HERE / "home-1" / "describe", harness.home / "describe")
    with closing(Library(unpacked(18, harness.home))) as library:
        face, voice = library.people.anchors_in(REEL)
        assert face.person_id == voice.person_id == library.people.called("Maria").person_id
        assert (face.frame, face.box.height, voice.turns) == (170, 0.5, [FrameRange(100, 150)])
        assert library.terms.by_folder() == {Path("/Volumes/Card"): ["Zanzibar"]}
        assert [each[:2] for each in library.transcript_corrections.all()] == [("liftoff", "lift-off")]
        assert library.searches.get("Drinks").query == "coffee" and REEL in library.searches.seen("Drinks")
        assert list(library.edits.contents_of_files()) == [Path("/Volumes/Raid/promo.otio")]
        assert len(PartedPairs(library).of(REEL)) == len(library.stories.earlier("promo")) == 1
        assert [each.name for each in library.selects.deletions(9)] == ["Empty"]
    (clip,) = harness.call(ListMarks()).clips
    assert [(each.source_in, each.rating, each.tags, each.note) for each in clip.marks] == [
        (None, 4, ("hero",), "Crème brûlée"),
        (50, None, ("golden hour",), ""),
    ]
    beats = harness.call(GetStory("promo")).beats
    assert [(beat.text, beat.shots[0].source_in) for beat in beats] == [("coffee", 56), ("a rocket", 107)]
