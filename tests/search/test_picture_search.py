"""Clips are scored likeliest first, and the rest are left only when no more are worth it."""

import numpy as np
import pytest

from tests.search.library import QUERY, ScoredLibrary
from tests.store.test_sightings import BOX, add_objects
from video_harness.core.detections import Detection
from video_harness.search.exclusions import Exclusions
from video_harness.search.judging import judge
from video_harness.search.ranking import Ranking
from video_harness.search.syntax import parse_query
from video_harness.search.targets import Described, Like

CLIPS = 120


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """From the most like the query to the least, of which half are hits. The last one has a cat."""
    library = ScoredLibrary(tmp_path_factory.mktemp("library"))
    for number, cosine in enumerate(np.linspace(0.2, 0, CLIPS)):
        library.add(f"{number:03}", [cosine])
    add_objects(library, library.media_ids[-1], [[Detection("cat", 0.99, BOX)]])
    return library


def found(library, target, count=CLIPS, **options):
    ranking = Ranking(library.catalog, target, library.media_ids, lambda _: True, count, **options)
    return ranking.matches(parse_query("anything"))


def numbers(matches):
    return [int(match.clip.media_id) for match in matches]


def test_every_hit_is_found_without_scoring_every_clip(library, monkeypatch):
    scored, scores = [], judge.Judge.scores
    monkeypatch.setattr(
        judge.Judge, "scores", lambda *arguments: scored.append(len(arguments[1])) or scores(*arguments)
    )
    assert numbers(found(library, Described("a bird", QUERY))) == list(range(CLIPS // 2))
    assert sum(scored) == CLIPS // 2 + 40 and len(scored) <= 3


def test_a_long_run_of_excluded_hits_does_not_end_the_search(library):
    exclusions = Exclusions(unwanted_media=set(library.media_ids[:55]))
    assert numbers(found(library, Described("a bird", QUERY), exclusions=exclusions)) == list(range(55, 60))


@pytest.mark.parametrize("target", [lambda: Described("a bird", QUERY), lambda: Like(QUERY)])
def test_nearest_misses_go_on_for_as_long_as_they_are_asked_for(library, target):
    assert numbers(found(library, target(), nearest=True)) == list(range(CLIPS))


def test_a_clip_that_only_the_detector_speaks_for_is_found_with_its_box(library, monkeypatch):
    monkeypatch.setattr(
        judge.Judge, "scores", lambda _, __, objects: np.float32([3 if seen else -3 for seen in objects])
    )
    (match,) = found(library, Described("cat", QUERY))
    assert (numbers([match]), match.boxes) == ([CLIPS - 1], (Detection("cat", 0.99, BOX),))


@pytest.mark.parametrize(("cosine", "frames"), [(0.14, (10, 40)), (0.08, (30, 40))])
def test_a_hit_runs_through_a_missed_box_only_where_the_embedder_sees_the_thing(tmp_path, cosine, frames):
    class Detected(Described):
        def scores(self, clip, vectors):
            return np.array([-5, -1, -1, 4, -5], np.float32)

    library = ScoredLibrary(tmp_path)
    library.add("C0001", [0.05, cosine, cosine, cosine, 0.05])
    (match,) = found(library, Detected("a car", QUERY))
    assert (match.span.source_in, match.span.source_out) == frames
