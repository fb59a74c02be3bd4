"""The `faces` pass: each face that is on screen, from when to when, and what tells it from others."""

from collections.abc import Iterator

from video_harness.core.detections import Box
from video_harness.core.timebase import FrameRange
from video_harness.models.faces.spec import SAME_PERSON_COSINE, FaceRecogniserSpec
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.appearances import Appearance, BoxAt
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import Record


class FaceTrack(Record, frozen=True, kw_only=True, tag="face"):
    """One face, followed through a shot or a minute of it."""

    ranges: list[FrameRange]
    source_frame: int
    """Where it is seen best."""
    box: Box
    path: list[BoxAt]
    trust: float
    embedding: bytes | None
    """The mean of its clearest views. None if it is always too small or too unclear to be recognised."""

    def __post_init__(self) -> None:
        if not self.ranges:
            raise ValueError("a face is on screen at some time")


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.faces.following import follow_faces

    return follow_faces(work)


def _index(run: Run) -> Iterator[Appearance]:
    for track in run.all(FaceTrack):
        if track.embedding:
            yield Appearance(
                kind="face",
                space=run.recipe.model,
                threshold=SAME_PERSON_COSINE,
                ranges=track.ranges,
                vector=track.embedding,
                trust=track.trust,
                frame=track.source_frame,
                box=track.box,
                path=track.path,
            )


FACES = Pass(
    name="faces",
    label="Faces",
    description="Finds faces, and tells who is on screen when.",
    needs=("picture", "objects"),  # It tells a dog's face from a person's, and spares the moments that show nobody.
    reads="picture",
    cost=0.13,
    records=(FaceTrack,),
    run=_run,
    index=_index,
    models=lambda settings: [FaceRecogniserSpec()],
    personal=True,
)
