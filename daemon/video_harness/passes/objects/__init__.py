"""The `objects` pass: the people and everyday things in each moment, and where they are."""

from collections.abc import Iterator

from video_harness.models.specs import DetectorSpec
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.passes.objects.counting import by_shot, joined_changes, people_through
from video_harness.store.clip import LabelledRange, Searchable
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import ObjectsSeen
from video_harness.store.sightings import Sighting

PERHAPS_ONE = "0 or 1"
"""The label where it is not clear whether anyone is there. Every other label is a number of people."""


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.objects.detecting import detect_objects

    return detect_objects(work)


def _index(run: Run) -> Iterator[Searchable]:
    moments = run.all(ObjectsSeen)
    yield from (Sighting(seen.span, seen.source_frame, seen.objects) for seen in moments)
    counted: list[LabelledRange] = []
    for shot in by_shot(moments):
        yield from (changes := joined_changes(shot))
        for span, people in people_through(shot, changes):
            label = PERHAPS_ONE if people is None else str(people)
            if counted and (counted[-1].label, counted[-1].span.source_out) == (label, span.source_in):
                span = counted.pop().span.extended_to(span)
            counted.append(LabelledRange(span, label))
    yield from counted


OBJECTS = Pass(
    name="objects",
    label="Objects",
    description="Finds and counts the people and everyday things in each moment.",
    version=2,
    needs=("picture",),
    keeps_pace=True,
    reads="picture",
    cost=0.085,
    cost_per_clip=0.25,
    records=(ObjectsSeen,),
    run=_run,
    index=_index,
    models=lambda settings: [DetectorSpec()],
    is_default=lambda settings: True,
)
