"""Sidecars with chosen scores, for testing the ranking apart from the model."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from video_harness.index.catalog import Catalog
from video_harness.index.clip import pack_vectors
from video_harness.index.locations import Whereabouts
from video_harness.index.records import CaptionRecord, Header, Sample, ShotStart
from video_harness.index.sidecar import appending_to
from video_harness.media import Boundary, MediaFacts
from video_harness.models.identity import DIMENSIONS
from video_harness.passes.tasks import picture_recipe
from video_harness.search.ranking import rank

QUERY = np.eye(DIMENSIONS, dtype=np.float32)[0]
MOMENT_FRAMES = 10


def span_of(place):
    start = place * MOMENT_FRAMES
    return {"source_in": start, "source_out": start + MOMENT_FRAMES, "source_frame": start + 5}


class ScoredLibrary:
    def __init__(self, folder):
        self.folder, self.media_ids = folder, []
        self.catalog = Catalog(folder, folder)

    def add(self, media_id, scores, cuts=(), captions=None):
        """A moment of ten frames for each score. `cuts` and `captions` count in moments."""
        frames = len(scores) * MOMENT_FRAMES
        facts = MediaFacts(kind="video", media_fps=Fraction(25), frames=frames, stored_frames=frames, width=8, height=8)
        picture = [
            ShotStart(run=1, boundary=Boundary(source_frame=place * MOMENT_FRAMES, transition="cut"))
            for place in (0, *cuts)
        ]
        for place, score in enumerate(scores):
            embedding = pack_vectors(score * QUERY + np.sqrt(1 - score**2) * np.roll(QUERY, 1))
            picture.append(Sample(run=1, **span_of(place), pts_seconds=0, media_fps=Fraction(25), embedding=embedding))
        words = [
            CaptionRecord(run=2, **span_of(place), description=text, tags={})
            for place, text in (captions or {}).items()
        ]
        for pass_name, findings in (("picture", picture), ("captions", words)):
            with appending_to(self.folder, Header(media_id=media_id, facts=facts)) as writer:
                run = writer.start(picture_recipe(pass_name, "scene"), afresh=True)
                writer.checkpoint(run, findings, "")
                writer.end(run)
        self.catalog.refresh(media_id)
        self.media_ids.append(media_id)

    def search(self, subject="anything", top_k=5, nearest=False):
        return rank(self.catalog, subject, QUERY, self.media_ids, lambda name: Whereabouts(Path(name)), top_k, nearest)
