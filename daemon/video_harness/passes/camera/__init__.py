"""The `camera` pass: how the camera moves, and what is wrong with the picture."""

from collections.abc import Iterator

from msgspec import field

from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.clip import LabelledRange
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import Ranged


class CameraWork(Ranged, frozen=True, kw_only=True, tag="camera"):
    """A move or a flaw, inside one shot."""

    label: str
    score: float = 1.0
    details: dict[str, float] = field(default_factory=dict)
    continues: bool = False
    """It was already under way at the checkpoint at which it starts."""


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.camera.watching import watch

    return watch(work)


def _index(run: Run) -> list[LabelledRange]:
    wholes: list[LabelledRange] = []
    for each in sorted(run.all(CameraWork), key=lambda each: (each.label, each.span)):
        part = LabelledRange(each.span, each.label, each.score, each.details)
        follows = wholes and (wholes[-1].label, wholes[-1].span.source_out) == (each.label, each.source_in)
        wholes.append(_joined(wholes.pop(), part) if follows and each.continues else part)
    return wholes


def _joined(first: LabelledRange, second: LabelledRange) -> LabelledRange:
    span = first.span.extended_to(second.span)

    def mean(of_first: float, of_second: float) -> float:
        return round((of_first * first.span.frames + of_second * second.span.frames) / span.frames, 4)

    details = {name: mean(value, second.details.get(name, value)) for name, value in first.details.items()}
    return LabelledRange(span, first.label, mean(first.score, second.score), second.details | details)


CAMERA = Pass(
    name="camera",
    label="Camera work",
    description="Finds pans, tilts, zooms and other moves, and what is shaky, soft or badly exposed.",
    needs=("picture",),
    keeps_pace=True,
    reads="picture",
    cost=0.075,
    decoding_share=0.9,
    records=(CameraWork,),
    run=_run,
    index=_index,
    is_default=lambda settings: True,
)
