"""The `rough` pass: a few keyframes of a clip, by which it is found until the picture pass has been through it."""

import math
from collections.abc import Iterator

from video_harness.models.identity import EMBEDDED_PX
from video_harness.models.specs import ImageEncoderSpec
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.clip import pack_vectors
from video_harness.store.sidecar.records import Record, Thumbnail

_EVERY_S, _MOST_GLANCES = 60, 8


class Glance(Record, frozen=True, kw_only=True, tag="glance"):
    source_frame: int
    embedding: bytes


def _run(work: Work) -> Iterator[Step]:
    from video_harness.media.thumbnail import thumbnail_of

    if work.run.resume:
        return
    facts, table, run = work.decoder.facts, work.decoder.table, work.run.number
    count = min(math.ceil(facts.seconds_at(facts.frames) / _EVERY_S), _MOST_GLANCES)
    keyframes = table.frames[table.is_keyframe] if table.is_keyframe.any() else table.frames[:1]
    middles = ((place + 0.5) * facts.frames / count for place in range(count))
    frames = sorted({int(keyframes[abs(keyframes - middle).argmin()]) for middle in middles})
    images = {picture.frame: picture.displayed(EMBEDDED_PX) for picture in work.decoder.pictures_at(frames)}
    vectors = work.models.get(work.model).embed(list(images.values())) if images else []
    records: list[Record] = []
    for (frame, image), vector in zip(images.items(), vectors, strict=True):
        records.append(Glance(run=run, source_frame=frame, embedding=pack_vectors(vector)))
        records.append(Thumbnail(run=run, source_frame=frame, jpeg=thumbnail_of(image)))
    yield Step(records, "done", 1.0)


ROUGH = Pass(
    name="rough",
    label="First look",
    description="Makes a clip roughly searchable while it waits for its picture pass.",
    reads="picture",
    cost=0.001,
    cost_per_clip=0.25,
    records=(Glance, Thumbnail),
    run=_run,
    models=lambda settings: [ImageEncoderSpec()],
    is_internal=True,
)
