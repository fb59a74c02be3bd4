"""Gives a running engine clips with faces and voices, with no footage and no model."""

import zlib
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from tests.recipes import picture_recipe
from video_harness.core.detections import Box
from video_harness.core.facts import Boundary, MediaFacts
from video_harness.core.timebase import FrameRange
from video_harness.models.identity import DIMENSIONS
from video_harness.passes.faces import FaceTrack
from video_harness.passes.speakers import Voice
from video_harness.passes.table import pass_named, record_types
from video_harness.store.clip import pack_vectors
from video_harness.store.sidecar.records import Header, Recipe, Sample, ShotStart
from video_harness.store.sidecar.writing import appending_to

FRAMES, FPS = 2500, Fraction(25)
LEFT, RIGHT = Box(0.1, 0.2, 0.2, 0.3), Box(0.6, 0.2, 0.2, 0.3)


def look(*whose, dimensions=128, **shares):
    """The packed vector of someone, or of a blend. Those of different words are nearly at right angles."""
    weights = dict.fromkeys(whose, 1) | shares
    parts = {word: np.random.default_rng(zlib.crc32(word.encode())).choice([-1.0, 1.0], dimensions) for word in weights}
    vector = sum(weights[word] * part for word, part in parts.items())
    return pack_vectors(vector / np.linalg.norm(vector))


def face(vector, span=(0, 100), box=LEFT, trust=0.9):
    span = FrameRange(*span)
    fields = {"ranges": [span], "source_frame": span.middle, "box": box, "path": [], "trust": trust}
    return FaceTrack(run=0, **fields, embedding=vector)


def voice(vector, *spans):
    ranges = [FrameRange(*span) for span in spans]
    return Voice(run=0, ranges=ranges, speech_s=float(sum(each.frames for each in ranges) / FPS), vector=vector)


def write_run(sidecars, media_id, recipe, records):
    facts = MediaFacts(kind="video", media_fps=FPS, frames=FRAMES, stored_frames=FRAMES, width=16, height=9)
    with appending_to(sidecars, Header(media_id=media_id, facts=facts), record_types()) as writer:
        run = writer.start(recipe, afresh=True)
        for record in records:
            writer.checkpoint(run, [replace(record, run=run.number)], "")
        writer.end(run)


def add_clip(stores, path, faces=(), voices=(), model="first"):
    """Gives its media id. For a clip that is there already, it is as if the passes had been run again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.write_text(path.name)
    media_id, sidecars = stores.library.locations.identify(path), stores.home.sidecars
    if stores.catalog.summary(media_id) is None:
        whole = {"source_in": 0, "source_out": FRAMES, "source_frame": 0, "pts_seconds": 0, "media_fps": FPS}
        shot = ShotStart(run=0, boundary=Boundary(source_frame=0, transition="start"))
        sample = Sample(run=0, **whole, embedding=look("picture", dimensions=DIMENSIONS))
        write_run(sidecars, media_id, picture_recipe(), [shot, sample])
    for name, records in (("faces", faces), ("speakers", voices)):
        if records:
            recipe = Recipe(pass_name=name, model=f"{model} {name}", mode="scene", algorithm=pass_named(name).version)
            write_run(sidecars, media_id, recipe, records)
    stores.catalog.refresh(media_id)
    return media_id
