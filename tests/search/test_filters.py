"""Filters, through the real engine, on sidecars with chosen scores."""

import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.search.library import QUERY, ScoredLibrary, write_runs
from tests.toys.passes.light import LIGHT, Brightness
from video_harness.core.errors import NotIndexed
from video_harness.engine.engine import Engine
from video_harness.home import Home
from video_harness.media.files.identity import media_id_of
from video_harness.operations.searching import CompleteQuery, SearchClip
from video_harness.operations.table import operations
from video_harness.passes.table import all_passes, passes, picture_evidence, record_types
from video_harness.protocol.searching import Search
from video_harness.search import filters as filters_package
from video_harness.search import gathering
from video_harness.search.encoding import QueryVectorCache
from video_harness.search.filters.table import filter_named, filters
from video_harness.search.readings import readings_of
from video_harness.search.syntax import parse_query
from video_harness.store.library.selects import StoredSelect

LIST_FILTER = """
from video_harness.core.timebase import FrameRange
from video_harness.search.filters.table import FootageFilter
from video_harness.search.selection import Ranges

def _in_list(name, sources):
    _, selects = sources.library.selects.get(name)
    return Ranges((each.media_id, FrameRange(each.source_in, each.source_out)) for each in selects)

LIST = FootageFilter(name="list", example="list:keepers", help="In a selects list", parse=str, select=_in_list)
"""
LIGHT_FILTER = (ROOT / "tests" / "toys" / "search" / "filters" / "light.py").read_text()
SEEN, UNSEEN = 0.11, 0.02


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shoot")
    for name in ("Day 1/A001.mp4", "Day 2/B001.mp4", "Backup/B001.mp4"):
        (folder / name).parent.mkdir()
        (folder / name).write_text(Path(name).stem)
    return folder


@pytest.fixture(scope="module")
def light_pass():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(all_passes(), "light", LIGHT)
        record_types.cache_clear()
        passes.cache_clear()
        yield
    for table in (record_types, passes, picture_evidence):
        table.cache_clear()


@pytest.fixture(scope="module")
def engine(tmp_path_factory, footage, light_pass):
    (home := Home(tmp_path_factory.mktemp("home"))).create()
    portrait, landscape = media_id_of(footage / "Day 1/A001.mp4"), media_id_of(footage / "Day 2/B001.mp4")
    sidecars = ScoredLibrary(home.sidecars)
    sidecars.add(portrait, [UNSEEN] * 225, width=9, height=16, camera="Sony ILME-FX3", shoot_date="2026-03-14")
    sidecars.add(landscape, [0.2, SEEN, SEEN, SEEN, UNSEEN, UNSEEN], cuts=[5], said=["A heron flew up."])
    levels = [Brightness(run=1, source_in=at, source_out=at + 20, level=at / 50) for at in (0, 20, 40)]
    write_runs(home.sidecars, landscape, sidecars.catalog.clip(landscape).facts, {"light": levels})
    engine = Engine(home)
    for path in footage.glob("*/*"):
        engine.stores.library.locations.identify(path)
    engine.services.get(QueryVectorCache).update(
        {(words,): QUERY[None] for words in ("a bird", "b001", "a001.mp4", "c0099", "a plane", "heron")}
    )
    for name, ranges in {"keepers": [(portrait, 100, 200), (landscape, 12, 33)], "end": [(landscape, 28, 60)]}.items():
        engine.stores.library.selects.add(name, [StoredSelect(None, *each) for each in ranges])
    yield engine
    engine.close()


@pytest.fixture
def drop_in(tmp_path, monkeypatch):
    """Adds a file to the package of filters."""

    def drop_in(source):
        (tmp_path / "toy.py").write_text(source)
        monkeypatch.setattr(filters_package, "__path__", [*filters_package.__path__, str(tmp_path)])
        filters.cache_clear()

    yield drop_in
    sys.modules.pop(f"{filters_package.__name__}.toy", None)
    filters.cache_clear()


def found(engine, query, within=None, top_k=20, **options):
    return engine.perform(Search(query, top_k=top_k, group=False, **options), 60, within=within and str(within))


def hits(engine, query, within=None, **options):
    return found(engine, query, within, **options).hits


def ranges(engine, query, **options):
    return sorted((Path(hit.path).stem, hit.source_in, hit.source_out) for hit in hits(engine, query, **options))


@pytest.mark.parametrize(
    ("typed", "admitted"),
    [
        ("date:2026-03", True),
        ("date:2026/03/15", False),
        ("date:2025..2026-03-14", True),
        ("date:>2026-03", False),
        ("camera:FX3", True),
        ("duration:>=1.5m", True),
        ('camera:"sony fx6"', False),
        ("duration:10..60s", False),
        ("orientation:vertical", True),
        ("orientation:landscape", False),
        ('in:"day 1"', True),
        ("folder:day", False),
    ],
)
def test_a_filter_chooses_clips_and_its_negation_all_the_others(engine, typed, admitted):
    chosen, others = ({name for name, _, _ in ranges(engine, query)} for query in (typed, f"-{typed}"))
    assert ("A001" in chosen) == admitted
    assert others == {"A001", "B001"} - chosen


def test_filters_all_hold_at_once(engine):
    assert ranges(engine, "camera:fx3 duration:>=1.5m") == [("A001", 0, 2250)]
    assert ranges(engine, "camera:fx3 -duration:>=1.5m") == []


def test_a_folder_chooses_among_the_copies_of_a_clip(engine):
    def folders(query):
        return {Path(hit.path).parent.name for hit in hits(engine, query)}

    assert folders('a bird folder:"day 2"') == folders("a bird -folder:backup") == {"Day 2"}
    assert folders("a bird folder:backup") == {"Backup"}
    assert folders('a bird folder:backup folder:"day 2"') == set()


@pytest.mark.parametrize("declared", filters().values(), ids=filters())
def test_every_filter_is_well_declared(declared):
    query = parse_query(declared.example)
    assert not query.subject and len(query.conditions + query.required) == 1
    assert all(filter_named(name) is declared for name in (declared.name, *declared.aliases))
    assert declared.needs is None or declared.needs in passes()


def test_one_new_file_is_a_filter_that_the_tools_describe(engine, drop_in):
    assert not parse_query("list:keepers").conditions
    drop_in(LIST_FILTER)
    assert ranges(engine, "list:keepers") == [("A001", 100, 200), ("B001", 12, 33)]
    description = operations()["search"].request_schema["properties"]["query"]["description"]
    assert "list:keepers" in description and "camera:fx3" in description


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a bird", [(0, 10)]),
        ("a bird list:keepers", [(12, 33)]),
        ("a bird -list:keepers", [(0, 10), (33, 40)]),
        ("a bird list:keepers list:end", [(28, 33)]),
        ("list:end", [(28, 50), (50, 60)]),
        ("said:heron list:keepers", []),
        ("said:heron -list:keepers", [(2, 4)]),
        ('"b001" list:end', [(28, 50)]),
    ],
)
def test_hits_are_looked_for_inside_the_selected_ranges(engine, drop_in, typed, expected):
    drop_in(LIST_FILTER)
    assert ranges(engine, typed) == [("B001", *span) for span in expected]
    assert all(hit.frame in hit.span for hit in hits(engine, typed))


def test_a_filter_selects_the_ranges_that_a_pass_has_labelled(engine, drop_in):
    drop_in(LIGHT_FILTER)
    assert ranges(engine, "light:bright") == [("B001", 20, 50), ("B001", 50, 60)]
    assert ranges(engine, "a bird light:bright") == [("B001", 20, 40)]
    assert ranges(engine, "light:dark") == [("B001", 0, 20)]


def test_a_negated_filter_says_nothing_of_a_clip_that_has_not_had_its_pass(engine, drop_in):
    drop_in(LIGHT_FILTER)
    assert ranges(engine, "-light:bright") == [("B001", 0, 20)]


@pytest.mark.parametrize("typed", ["list:keepers", "-list:end", "-camera:fx6", "-folder:backup", "duration:>0"])
def test_no_filter_reaches_past_a_confinement(engine, footage, drop_in, typed):
    drop_in(LIST_FILTER)
    assert {Path(hit.path) for hit in hits(engine, typed, footage / "Day 2")} == {footage / "Day 2" / "B001.mp4"}
    assert hits(engine, "folder:backup", footage / "Day 2") == []


def test_a_hit_says_whether_it_is_confident_and_can_be_verified(engine):
    def flags(query, **options):
        return {(hit.matched, hit.confident, hit.verifiable) for hit in hits(engine, query, **options)}

    assert flags("a bird", nearest=True) == {(("picture",), True, True), (("picture",), False, True)}
    assert flags("a bird said:heron") == {(("speech",), True, False)}
    assert flags("camera:fx3") == {(("filter",), True, False)}


def in_order(engine, query):
    return [(Path(hit.path).stem, hit.source_in) for hit in hits(engine, query)]


@pytest.mark.parametrize(
    "typed", ["duration:>0", "orientation:landscape OR orientation:portrait", "in:backup OR date:2026"]
)
def test_filters_alone_list_every_shot_once_in_shooting_order(engine, typed):
    assert in_order(engine, typed) == [("A001", 0), ("B001", 0), ("B001", 50)]
    assert {(hit.matched, hit.confidence) for hit in hits(engine, typed)} == {(("filter",), 1)}


def test_an_exclusion_alone_lists_the_rest_and_claims_no_certainty(engine):
    assert in_order(engine, '-"a bird"') == [("A001", 0), ("B001", 50)]
    assert {hit.confidence for hit in hits(engine, '-"a bird"')} == {0.5}


def test_either_side_of_or_is_a_hit_and_none_comes_twice(engine):
    assert ranges(engine, "a bird OR a plane") == [("B001", 0, 10)]
    assert ranges(engine, "a bird OR said:flew") == [("B001", 0, 10), ("B001", 4, 6)]


def test_an_exact_file_name_is_not_looked_for_in_pictures(engine):
    assert [(Path(hit.path).stem, hit.matched) for hit in hits(engine, "A001.mp4")] == [("A001", ("name",))]
    assert hits(engine, "C0099") == []


def test_a_file_name_finds_the_whole_clip_across_its_cuts(engine):
    first = hits(engine, "B001")[0]
    assert (Path(first.path).stem, first.source_in, first.source_out, first.matched) == ("B001", 0, 60, ("name",))


@pytest.mark.parametrize("typed", ["clip:b001", "file:B001.mp4", "-clip:A001"])
def test_a_clip_is_chosen_by_its_name(engine, typed):
    assert ranges(engine, typed) == [("B001", 0, 50), ("B001", 50, 60)]


def test_part_of_a_number_is_no_name(engine):
    assert ranges(engine, "clip:b00") == []


@pytest.mark.parametrize(
    ("typed", "subject", "filters"),
    [
        ("C0003 bikes", "bikes", "clip:c0003"),
        ("a dog in IMG_0412.MOV", "a dog", "clip:img_0412.mov"),
        ("the harbour in A001_C003", "the harbour", "clip:a001_c003"),
        ("C0003", "c0003", ""),
        ("a Nikon D7000", "a nikon d7000", ""),
        ("an A380 lands", "an a380 lands", ""),
    ],
)
def test_a_cameras_name_for_a_file_narrows_the_other_words(typed, subject, filters):
    pictured = [each for each in readings_of(typed) if not each.skips_picture]
    assert [(each.subject, each.spelled_conditions) for each in pictured] == [(subject, filters)]


def test_a_result_says_how_many_hits_there_are(engine):
    assert [(each.total, each.more) for each in (found(engine, "duration:>0", top_k=k) for k in (1, 3))] == [
        (3, True),
        (3, False),
    ]
    assert found(engine, "a bird", nearest=True).total == 1


def test_hits_too_many_to_count_have_no_total(engine, monkeypatch):
    monkeypatch.setattr(gathering, "_COUNTED_AMONG_CLIPS", 1)
    result = found(engine, "duration:>0", top_k=1)
    assert (len(result.hits), result.total, result.more) == (1, None, True)


def test_the_clips_searched_are_those_that_pass_the_filters(engine):
    result = found(engine, "a bird camera:fx3")
    assert (result.hits, result.searched, result.filtered_out, result.notes) == ([], 1, 1, [])


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("a bird folder:bakup", "No clip here passes folder:bakup. Did you mean folder:Backup?"),
        ("folder:day1 OR folder:backup", 'No clip here passes folder:day1. Did you mean folder:"Day 1"?'),
        ("camera:fx3 folder:backup", "No clip here passes all of camera:fx3 folder:backup."),
    ],
)
def test_a_filter_that_leaves_nothing_is_named(engine, typed, note):
    assert found(engine, typed).notes == [note]


def test_no_folder_outside_a_confinement_is_suggested(engine, footage):
    assert found(engine, "folder:bakup", footage / "Day 2").notes == ["No clip here passes folder:bakup."]


def test_clips_that_lack_a_filters_pass_are_counted(engine, footage, drop_in):
    drop_in(LIGHT_FILTER)
    for typed in ("light:dark", "-light:dark"):
        assert [(way.pass_name, way.searched, way.not_searched) for way in found(engine, typed).gaps] == [
            ("light", 1, 1)
        ]
    assert found(engine, "light:dark folder:backup").gaps == []
    with pytest.raises(NotIndexed, match="has not had the light pass"):
        engine.perform(SearchClip(str(footage / "Day 1" / "A001.mp4"), "light:dark"), 60)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a dog CAM", ["a dog camera:"]),
        ("a dog -camera:fx", ['a dog -camera:"Sony ILME-FX3"']),
        ('in:"day ', ['folder:"Day 1"', 'folder:"Day 2"']),
        ("date:", ["date:2026-03-14"]),
        ("shot:wide", []),
        ("said:", []),
        ("a ca", []),
    ],
)
def test_a_filter_is_completed_from_the_footage(engine, typed, expected):
    assert engine.perform(CompleteQuery(typed), 60) == expected
