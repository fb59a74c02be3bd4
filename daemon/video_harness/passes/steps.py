"""What every pass is: a generator of steps, which can begin again after any one of them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from video_harness.index.sidecar import Run, Sidecar
from video_harness.index.sidecar.records import Finding
from video_harness.passes.tasks import Analyse
from video_harness.passes.toolkit import Toolkit
from video_harness.vision.decoder import Decoder


class Work(NamedTuple):
    task: Analyse
    toolkit: Toolkit
    decoder: Decoder
    sidecar: Sidecar
    run: Run


class Step(NamedTuple):
    findings: list[Finding]
    resume: str
    """Comes back as `run.resume` if the run is interrupted after this step."""
    fraction: float


Pass = Callable[[Work], Iterator[Step]]
