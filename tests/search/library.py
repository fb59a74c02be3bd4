"""Sidecars with chosen scores, for testing the ranking apart from the model."""

import itertools
from fractions import Fraction
from pathlib import Path

import numpy as np
from msgspec import structs

from tests.recipes import picture_recipe
from video_harness.core.facts import Boundary, MediaFacts, Word
from video_harness.models.identity import DIMENSIONS
from video_harness.passes.indexing import indexer
from video_harness.search.hits import take_of
from video_harness.search.ranking import Ranking
from video_harness.search.syntax import parse_query
from video_harness.search.targets import Described
from video_harness.store.catalog import Catalog
from video_harness.store.clip import pack_vectors
from video_harness.store.library.locations import Whereabouts
from video_harness.store.sidecar.records import CaptionRecord, Header, Sample, ScreenText, Sentence, ShotStart
from video_harness.store.sidecar.writing import appending_to

QUERY = np.eye(DIMENSIONS, dtype=np.float32)[0]
MOMENT_FRAMES = 10


def span_of(place):
    start = place * MOMENT_FRAMES
    return {"source_in": start, "source_out": start + MOMENT_FRAMES, "source_frame": start + 5}


class ScoredLibrary:
    def __init__(self, folder):
        self.folder, self.media_ids = folder, []
        self.catalog = Catalog(folder, folder, indexer())

    def add(self, media_id, scores, cuts=(), captions=None, said=(), written=None, look=None, **more_facts):
        """A moment of ten frames for each score. `cuts`, `captions` and `written` count in moments, and each word
        that is `said` takes two frames. Clips with the same `look` are retakes."""
        frames = len(scores) * MOMENT_FRAMES
        facts = MediaFacts(
            **{"kind": "video", "media_fps": Fraction(25), "width": 16, "height": 9} | more_facts,
            frames=frames,
            stored_frames=frames,
        )
        picture = [
            ShotStart(run=1, boundary=Boundary(source_frame=place * MOMENT_FRAMES, transition="cut"))
            for place in (0, *cuts)
        ]
        for place, score in enumerate(scores):
            rest = np.roll(QUERY, look or len(self.media_ids) + 100)
            embedding = pack_vectors(score * QUERY + np.sqrt(1 - score**2) * rest)
            picture.append(Sample(run=1, **span_of(place), pts_seconds=0, media_fps=Fraction(25), embedding=embedding))
        runs = {
            "picture": picture,
            "captions": [
                CaptionRecord(run=2, **span_of(place), description=text, tags={})
                for place, text in (captions or {}).items()
            ],
            "text": [ScreenText(run=3, **span_of(place), text=text) for place, text in (written or {}).items()],
            "speech": list(sentences_of(said, run=4)),
        }
        write_runs(self.folder, media_id, facts, runs)
        self.catalog.refresh(media_id)
        self.media_ids.append(media_id)

    def search(self, typed="anything", top_k=5, nearest=False):
        target = Described(typed, QUERY)
        ranking = Ranking(self.catalog, target, self.media_ids, lambda media_id: True, top_k, nearest)
        return [take_of(match, Whereabouts(Path(match.clip.media_id))) for match in ranking.matches(parse_query(typed))]


def sentences_of(texts, run, start=0, word_frames=2):
    frames = itertools.count(start, word_frames)
    for text in texts:
        words = [Word(word, frame := next(frames), frame + word_frames) for word in text.split()]
        yield Sentence(run=run, source_in=words[0].source_in, source_out=words[-1].source_out, text=text, words=words)


def write_runs(folder, media_id, facts, findings_by_pass):
    for pass_name, findings in findings_by_pass.items():
        with appending_to(folder, Header(media_id=media_id, facts=facts)) as writer:
            run = writer.start(picture_recipe(pass_name, "scene"), afresh=True)
            writer.checkpoint(run, [structs.replace(finding, run=run.number) for finding in findings], "")
            writer.end(run)
