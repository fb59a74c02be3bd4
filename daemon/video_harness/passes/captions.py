"""The `captions` pass: a description and tags for each moment that differs from the last one captioned."""

from collections.abc import Iterator

from video_harness.core.facts import Moment, SampleMode
from video_harness.models.identity import LARGE_CAPTION_MODEL, on_apple_silicon
from video_harness.models.specs import captioners_for
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.clip import Passage, unpack_vectors
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import CaptionRecord, Sample

# Two frames whose embeddings are this close would get the same caption.
_ALIKE_COSINE = 0.9


def _run(work: Work) -> Iterator[Step]:
    from video_harness.models.captioning.captioner import caption_pictures

    picture, spec = work.sidecar.current("picture"), work.model
    moments = moments_to_caption(picture.all(Sample) if picture else [], work.run.recipe.mode)
    done = sum(moment.span.source_in < int(work.run.resume or 0) for moment in moments)
    while done < len(moments):
        captioner, size_px = work.models.get(spec), work.settings.caption_size_px
        batch = moments[done : done + captioner.frames_at_once]
        images = [work.decoder.picture_at(moment.source_frame).displayed(size_px) for moment in batch]
        captions = caption_pictures(captioner, images, trust_tags=spec.name == LARGE_CAPTION_MODEL)
        records = [
            CaptionRecord(
                run=work.run.number,
                source_in=moment.span.source_in,
                source_out=moment.span.source_out,
                source_frame=moment.source_frame,
                description=caption.description,
                tags=caption.tags,
            )
            for moment, caption in zip(batch, captions, strict=True)
        ]
        done += len(batch)
        yield Step([*records], str(batch[-1].span.source_out), done / len(moments))


def moments_to_caption(samples: list[Sample], mode: SampleMode) -> list[Moment]:
    """A moment that looks like the last captioned one extends its range, and gets no caption of its own."""
    moments: list[Moment] = []
    captioned = None
    for sample in samples:
        (vector,) = unpack_vectors(sample.embedding)
        if mode == "scene" and captioned is not None and vector @ captioned >= _ALIKE_COSINE:
            moments[-1] = Moment(moments[-1].span.extended_to(sample.span), moments[-1].source_frame)
        else:
            moments.append(Moment(sample.span, sample.source_frame))
            captioned = vector
    return moments


def _index(run: Run) -> Iterator[Passage]:
    for each in run.all(CaptionRecord):
        yield Passage(each.span, each.description, each.source_frame, each.tags)


CAPTIONS = Pass(
    name="captions",
    label="Captions",
    description="Describes and tags each distinct moment with a vision-language model.",
    needs=("picture",),
    reads="picture",
    cost=2.0,
    cost_per_clip=6,
    records=(CaptionRecord,),
    run=_run,
    index=_index,
    describes_picture=True,
    models=lambda settings: captioners_for(settings, prefer_mlx=on_apple_silicon()),
    is_default=lambda settings: on_apple_silicon() or bool(settings.captioner or settings.caption_model),
)
