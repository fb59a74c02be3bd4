"""The `picture` pass: shots, moments, embeddings and thumbnails. `shots` is its first part alone."""

import io
from collections.abc import Iterator

from PIL import Image

from video_harness.errors import BadMedia
from video_harness.index.clip import pack_vectors
from video_harness.index.records import Damage, Finding, Sample, ShotStart, Thumbnail
from video_harness.media import THUMBNAIL_PX, Moment
from video_harness.models.identity import EMBEDDED_PX
from video_harness.passes.steps import Step, Work
from video_harness.passes.tasks import Progress
from video_harness.vision.picture import Picture
from video_harness.vision.scan import scan

_BATCH = 8


def shots_pass(work: Work) -> Iterator[Step]:
    return _steps(work, embed=False)


def picture_pass(work: Work) -> Iterator[Step]:
    return _steps(work, embed=True)


def _steps(work: Work, embed: bool) -> Iterator[Step]:
    run, decoder = work.run.number, work.decoder
    reported = {damage.span for damage in work.run.all(Damage)}
    for section in scan(decoder, work.task.recipe.mode, work.run.resume):
        findings: list[Finding] = [ShotStart(run=run, boundary=boundary) for boundary in section.boundaries]
        for start in range(0, len(section.moments) if embed else 0, _BATCH):
            batch = section.moments[start : start + _BATCH]
            findings += _samples(work, batch)
            work.toolkit.report(Progress(batch[-1].span.source_out / decoder.facts.frames))
        damaged = sorted(set(decoder.damaged) - reported)
        reported.update(damaged)
        findings += [Damage(run=run, source_in=span.source_in, source_out=span.source_out) for span in damaged]
        yield Step(findings, section.resume, section.scanned_to / decoder.facts.frames)


def _samples(work: Work, moments: list[Moment]) -> Iterator[Finding]:
    shown = [
        (moment.span, frame, picture.pts_seconds, picture.displayed(EMBEDDED_PX))
        for moment in moments
        for frame, picture in _decodable_picture(work, moment)
    ]
    if not shown:
        return
    vectors = work.toolkit.image_encoder.embed([image for *_, image in shown])
    for (span, frame, pts_seconds, image), vector in zip(shown, vectors, strict=True):
        yield Sample(
            run=work.run.number,
            source_in=span.source_in,
            source_out=span.source_out,
            source_frame=frame,
            pts_seconds=pts_seconds,
            media_fps=work.decoder.facts.media_fps,
            embedding=pack_vectors(vector),
        )
        yield Thumbnail(run=work.run.number, source_frame=frame, jpeg=_thumbnail(image))


def _decodable_picture(work: Work, moment: Moment) -> Iterator[tuple[int, Picture]]:
    """The moment's own frame, else one of its ends. Nothing where all three are damaged."""
    for frame in (moment.source_frame, moment.span.source_in, moment.span.source_out - 1):
        try:
            yield frame, work.decoder.picture_at(frame)
            return
        except BadMedia:
            continue


def _thumbnail(image: Image.Image) -> bytes:
    small, jpeg = image.copy(), io.BytesIO()
    small.thumbnail((THUMBNAIL_PX, THUMBNAIL_PX))
    small.save(jpeg, "JPEG", quality=70, optimize=True)
    return jpeg.getvalue()
