"""The `text` pass: what is written on screen, and from when to when."""

from collections.abc import Iterator

from video_harness.models.specs import TextReaderSpec
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.clip import Passage
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import ScreenText


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.text.reading import read_text

    return read_text(work)


def _index(run: Run) -> Iterator[Passage]:
    return (Passage(each.span, each.text, each.source_frame) for each in run.all(ScreenText))


TEXT = Pass(
    name="text",
    label="On-screen text",
    description="Reads slates, signs, titles and other writing in the picture.",
    needs=("picture",),
    keeps_pace=True,
    reads="picture",
    cost=0.2,
    cost_per_clip=0.6,
    records=(ScreenText,),
    run=_run,
    index=_index,
    models=lambda settings: [TextReaderSpec()],
)
