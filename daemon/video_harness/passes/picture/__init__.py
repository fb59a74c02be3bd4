"""The `picture` pass: shots, moments, embeddings and thumbnails. `shots` is its first part alone."""

from collections.abc import Iterator

from video_harness.models.specs import ImageEncoderSpec
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.sidecar.records import Damage, Sample, ShotStart, Thumbnail


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.picture.sampling import sample

    return sample(work, embed=work.model is not None)


PICTURE = Pass(
    name="picture",
    label="Picture",
    description="Finds the shots, and makes what they show searchable.",
    reads="picture",
    cost=0.08,
    cost_per_clip=0.2,
    decoding_share=0.6,
    records=(ShotStart, Sample, Thumbnail, Damage),
    run=_run,
    models=lambda settings: [ImageEncoderSpec()],
    is_required=True,
)
SHOTS = Pass(
    name="shots",
    label="Shots",
    description="Finds the shots of a clip that has not been indexed.",
    reads="picture",
    cost=0.05,
    records=(ShotStart, Damage),
    run=_run,
    is_internal=True,
)
