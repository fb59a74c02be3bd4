"""Finds a clip's shots and moments, and embeds one frame of each moment."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from PIL import Image

from video_harness.core.errors import BadMedia
from video_harness.core.facts import Moment
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.lut import load_lut
from video_harness.media.scanning.scan import Section, scan
from video_harness.media.thumbnail import thumbnail_of
from video_harness.media.twins import cheapest_view
from video_harness.models.identity import EMBEDDED_PX
from video_harness.models.specs import ImageEncoderSpec
from video_harness.passes.declaration import Step, Work
from video_harness.passes.prefetching import prefetched
from video_harness.store.clip import pack_vectors
from video_harness.store.sidecar.records import Damage, Record, Sample, ShotStart, Thumbnail

_BATCH = 8
_BATCHES_AHEAD = 8


class _Shown(NamedTuple):
    moment: Moment
    image: Image.Image


class _SectionEnd(NamedTuple):
    section: Section
    damaged: list[FrameRange]


def sample(work: Work, embed: bool) -> Iterator[Step]:
    run, frames, lut = work.run.number, work.decoder.facts.frames, work.lut
    reported = {damage.span for damage in work.run.all(Damage)}
    samples: list[Record] = []
    with (
        cheapest_view(work.decoder, load_lut(lut) if lut else None, work.within) as view,
        prefetched(_decoded(work, view, embed), _BATCHES_AHEAD) as decoded,
    ):
        for item in decoded:
            if isinstance(item, list):
                samples += _samples(work, item)
                work.report(item[-1].moment.span.source_out / frames)
                continue
            starts = [ShotStart(run=run, boundary=boundary) for boundary in item.section.boundaries]
            damaged = sorted(set(item.damaged) - reported)
            reported.update(damaged)
            damage = [Damage(run=run, source_in=span.source_in, source_out=span.source_out) for span in damaged]
            yield Step([*starts, *samples, *damage], item.section.resume, item.section.scanned_to / frames)
            samples = []


def _decoded(work: Work, view: Decoder, embed: bool) -> Iterator[list[_Shown] | _SectionEnd]:
    """Each section's pictures in batches, and then its end."""
    for section in scan(view, work.run.recipe.mode, work.run.resume):
        for start in range(0, len(section.moments) if embed else 0, _BATCH):
            shown = (_first_decodable(moment, view, work) for moment in section.moments[start : start + _BATCH])
            if batch := list(filter(None, shown)):
                yield batch
        yield _SectionEnd(section, list(work.decoder.damaged))


def _first_decodable(moment: Moment, view: Decoder, work: Work) -> _Shown | None:
    """The moment's own frame, else one of its ends. None where all three are damaged."""
    for frame in (moment.source_frame, moment.span.source_in, moment.span.source_out - 1):
        for decoder in dict.fromkeys((view, work.decoder)):
            with suppress(BadMedia):
                work.growing.offer_sample(picture := decoder.picture_at(frame))
                return _Shown(Moment(moment.span, frame), picture.displayed(EMBEDDED_PX))
    return None


def _samples(work: Work, batch: list[_Shown]) -> Iterator[Record]:
    vectors = work.models.get(ImageEncoderSpec()).embed([shown.image for shown in batch])
    for (moment, image), vector in zip(batch, vectors, strict=True):
        yield Sample(
            run=work.run.number,
            source_in=moment.span.source_in,
            source_out=moment.span.source_out,
            source_frame=moment.source_frame,
            pts_seconds=work.decoder.pts_seconds_at(moment.source_frame),
            media_fps=work.decoder.facts.media_fps,
            embedding=pack_vectors(vector),
        )
        yield Thumbnail(run=work.run.number, source_frame=moment.source_frame, jpeg=thumbnail_of(image))
