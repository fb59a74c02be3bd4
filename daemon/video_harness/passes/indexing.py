"""Turns a sidecar into what the catalog stores, by asking each pass to index its own run."""

import zlib
from bisect import bisect_right
from itertools import pairwise
from typing import TypeVar

from msgspec import structs

from video_harness.core.facts import Boundary, MediaFacts
from video_harness.core.serial import to_json
from video_harness.core.timebase import FrameRange
from video_harness.models.identity import EMBEDDER
from video_harness.passes.framing import framed_ranges
from video_harness.passes.meaning import MEANING, is_up_to_date
from video_harness.passes.picture import PICTURE, SHOTS
from video_harness.passes.rough import ROUGH, Glance
from video_harness.passes.table import all_passes, record_types
from video_harness.store.appearances import Appearance
from video_harness.store.clip import (
    VECTOR_BYTES,
    Clip,
    Digest,
    Embedding,
    IndexedMoment,
    Indexer,
    LabelledRange,
    Passage,
    Searchable,
    Summary,
)
from video_harness.store.sidecar import Run, Sidecar
from video_harness.store.sidecar.records import FACTS_VERSION, Damage, Sample, ShotStart
from video_harness.store.sightings import Sighting, Sightings

Kind = TypeVar("Kind", Passage, LabelledRange, Sighting, Embedding, Appearance)


def indexer() -> Indexer:
    versions = " ".join(f"{name}:{each.version}" for name, each in sorted(all_passes().items()))
    return Indexer(f"{EMBEDDER} facts:{FACTS_VERSION} {versions}", record_types(), digest_of)


def digest_of(sidecar: Sidecar) -> Digest:
    runs = {name: run for name in sorted(all_passes()) if (run := sidecar.current(name))}
    if PICTURE.name in runs and not _has_our_vectors(runs[PICTURE.name]):
        del runs[PICTURE.name]
    if MEANING.name in runs and not is_up_to_date(runs[MEANING.name], sidecar):
        del runs[MEANING.name]
    if ROUGH.name in runs and not _is_needed(runs[ROUGH.name], runs.get(PICTURE.name)):
        del runs[ROUGH.name]
    picture, facts = runs.get(PICTURE.name), sidecar.header.facts
    scan = max(filter(None, (picture, runs.get(SHOTS.name))), key=lambda run: run.finished, default=None)
    boundaries = [record.boundary for record in scan.all(ShotStart)] if scan else []
    samples = picture.all(Sample) if picture else []
    moments = _moments(picture, boundaries, facts) if picture else []
    sharp_to = moments[-1].source_out if moments else 0
    rough = runs.get(ROUGH.name)
    glances = [each for each in rough.all(Glance) if each.source_frame >= sharp_to] if rough else []
    found = [each for run in runs.values() for each in _searchable_in(run)]
    appearances, sightings = _only(Appearance, found), _only(Sighting, found)
    clip = Clip(
        media_id=sidecar.header.media_id,
        facts=facts if facts.variable_rate else structs.replace(facts, pts_runs=()),
        boundaries=boundaries or [Boundary(source_frame=0, transition="start")] * bool(glances),
        moments=moments + (_rough_moments(rough, glances, FrameRange(sharp_to, facts.frames)) if rough else []),
        rough_from=sharp_to if glances else None,
        passages=_only(Passage, found),
        damaged=sorted({record.span for record in scan.all(Damage)}) if scan else [],
        sightings=Sightings.of([each for each in sightings if not each.is_change]),
        changes=Sightings.of([each for each in sightings if each.is_change]),
    )
    summary = Summary(
        finished={name: run.recipe for name, run in runs.items() if run.finished},
        is_searchable=bool(picture and picture.finished),
        is_rough=bool(glances),
        has_all_shots=bool(scan and scan.finished),
        kind=facts.kind,
        shots=len(boundaries),
        moments=len(clip.moments),
        damaged=len(clip.damaged),
        duration_s=clip.facts.seconds_at(clip.facts.frames),
        width=facts.width,
        height=facts.height,
        camera=facts.camera,
        shoot_date=facts.shoot_date,
        has_old_facts=sidecar.header.facts_version < FACTS_VERSION and facts.kind != "still",
        warnings=tuple(each for name, run in runs.items() for each in all_passes()[name].warnings(run)),
        appearances_crc=zlib.crc32(to_json(appearances)) if appearances else None,
    )
    packed_vectors = b"".join([each.embedding for each in samples] + [each.embedding for each in glances])
    ranges = [*_only(LabelledRange, found), *framed_ranges(clip, appearances)]
    return Digest(summary, clip, packed_vectors, ranges, _only(Embedding, found), appearances)


def _searchable_in(run: Run) -> list[Searchable]:
    """In time order, each marked with its pass."""
    declared = all_passes()[run.recipe.pass_name]

    def marked(found: Searchable) -> Searchable:
        if isinstance(found, Passage):
            return structs.replace(found, pass_name=declared.name, describes_picture=declared.describes_picture)
        return structs.replace(found, pass_name=declared.name)

    return sorted(map(marked, declared.index(run)), key=lambda found: found.span)


def _only(kind: type[Kind], found: list[Searchable]) -> list[Kind]:
    return [each for each in found if isinstance(each, kind)]


def _has_our_vectors(picture: Run) -> bool:
    whole = all(len(sample.embedding) == VECTOR_BYTES for sample in picture.all(Sample))
    return picture.recipe.model == EMBEDDER and whole


def _is_needed(rough: Run, picture: Run | None) -> bool:
    whole = all(len(glance.embedding) == VECTOR_BYTES for glance in rough.all(Glance))
    return rough.recipe.model == EMBEDDER and whole and not (picture and picture.finished)


def _rough_moments(rough: Run, glances: list[Glance], span: FrameRange) -> list[IndexedMoment]:
    """They tile what the picture pass has not reached. Each counts as a shot, since cuts may part them."""
    frames = [glance.source_frame for glance in glances]
    edges = [span.source_in, *((one + other + 1) // 2 for one, other in pairwise(frames)), span.source_out]
    return [
        IndexedMoment(edges[place], edges[place + 1], frame, -1 - place, rough.thumbnail_offsets.get(frame))
        for place, frame in enumerate(frames)
    ]


def _moments(picture: Run, boundaries: list[Boundary], facts: MediaFacts) -> list[IndexedMoment]:
    starts = [boundary.source_frame for boundary in boundaries]
    moments = [
        IndexedMoment(
            sample.source_in,
            sample.source_out,
            sample.source_frame,
            bisect_right(starts, sample.source_in) - 1,
            picture.thumbnail_offsets.get(sample.source_frame),
        )
        for sample in picture.all(Sample)
    ]
    # Corrected facts may have found the last picture to be held for longer.
    if moments and picture.finished and facts.variable_rate and not picture.all(Damage):
        moments[-1] = structs.replace(moments[-1], source_out=facts.frames)
    return moments
