import pytest

from tests.search.library import ScoredLibrary
from video_harness.passes.indexing import indexer
from video_harness.search.query import subject_of
from video_harness.search.syntax import parse_query
from video_harness.store.catalog import Catalog


@pytest.fixture
def library(tmp_path):
    return ScoredLibrary(tmp_path)


def ranges(hits):
    return [(hit.source_in, hit.source_out) for hit in hits]


def test_neighbouring_matches_merge_around_the_best_frame(library):
    library.add("a", [0.02, 0.15, 0.16, 0.15, 0.02, 0.13])
    hits = library.search()
    assert ranges(hits) == [(10, 40), (50, 60)]
    assert hits[0].frame == 25 and hits[0].confidence > hits[1].confidence > 0.5


def test_a_hit_never_crosses_a_cut(library):
    library.add("a", [0.16, 0.16, 0.15, 0.15], cuts=[2])
    assert ranges(library.search()) == [(0, 20), (20, 40)]


def test_the_shoulder_of_a_hit_is_not_a_second_hit(library):
    library.add("a", [0.20, 0.105, 0.11, 0.105])
    assert ranges(library.search()) == [(0, 10)]


def test_a_hit_lasts_for_as_long_as_its_subject_is_plainly_there(library):
    library.add("a", [0.20, 0.13, 0.135, 0.02])
    assert ranges(library.search()) == [(0, 30)]


def test_the_best_hits_are_kept_across_clips(library):
    library.add("a", [0.14, 0, 0.18])
    library.add("b", [0.16, 0, 0.12])
    assert [(hit.media_id, hit.frame) for hit in library.search(top_k=3)] == [("a", 25), ("b", 5), ("a", 5)]


def test_caption_words_find_what_the_picture_misses_but_never_outrank_it(library):
    library.add("worded", [0.06], captions={0: "Two blue flowers in a vase."})
    library.add("seen", [0.125])
    library.add("scattered", [0.09], captions={0: "A red flower that grows under a blue sky."})
    hits = library.search("a blue flower")
    assert [(hit.media_id, hit.matched) for hit in hits] == [("seen", ("picture",)), ("worded", ("captions",))]


def test_caption_words_decide_between_like_pictures(library):
    library.add("a", [0.141])
    library.add("b", [0.140], captions={0: "A café at night."})
    assert library.search("cafe")[0].matched == ("picture", "captions")


@pytest.mark.parametrize("subject", ['x" OR 1', "near( and not", "*", "text: -"])
def test_a_query_is_never_search_syntax(library, subject):
    library.add("a", [0.02], captions={0: "A cat."})
    assert library.search(subject) == []


def test_a_damaged_catalog_is_rebuilt_from_the_sidecars(library, tmp_path):
    library.add("a", [0.02, 0.16], captions={1: "A cat."})
    before = library.search("cat")
    library.catalog.close()
    (tmp_path / "catalog.db").write_bytes(b"rubbish" * 999)
    library.catalog = Catalog(tmp_path, tmp_path, indexer())
    assert library.search("cat") == before != []


@pytest.mark.parametrize(
    ("typed", "subject"),
    [
        ("Find scenes where someone is wearing a red shirt", "someone is wearing a red shirt"),
        ("  Could you show me all the clips of “RED cars”, please? ", "red cars"),
        ("'a dog's bowl'", "a dog's bowl"),
        ("macro shot of an insect", "macro shot of an insect"),
        ("finding nemo poster", "finding nemo poster"),
        ("東京の夜景。", "東京の夜景"),
    ],
)
def test_the_subject_is_taken_from_a_query_as_people_type_it(typed, subject):
    assert subject_of(typed) == subject


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("We see the dog", "the dog"),
        ("Then cut back to a good shot of the dog", "the dog"),
        ("end on the dog", "the dog"),
        ("do we have any nice footage of dogs", "dogs"),
        ("show me the dog pls", "the dog"),
        ("where's the dog?", "the dog"),
        ("the dog again", "the dog"),
        ("show jumping", "show jumping"),
        ("close on the dog", "close on the dog"),
        ("a good dog", "a good dog"),
    ],
)
def test_a_direction_is_not_looked_for_in_the_picture(typed, seen):
    assert parse_query(typed).picture_words == seen


def test_a_direction_may_still_be_what_is_said():
    assert parse_query("cut to the chase").subject == "cut to the chase"
