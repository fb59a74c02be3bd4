"""Every default pass together against the sum of each alone, with the models already loaded."""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import report
from benchmarks.shoot import TAKES
from tests.recipes import analysis_task
from video_harness.core.settings import Settings
from video_harness.media.files.identity import media_id_of
from video_harness.passes.table import pass_named, passes_for, record_types
from video_harness.store.sidecar.whole_run import WholeRun
from video_harness.workers.analysis import analyse_together
from video_harness.workers.toolkit import Toolkit

# A large model has a worker to itself, and so does not run with the others.
_PASSES = [
    name
    for name in passes_for(None, Settings())
    if not pass_named(name).follows and not any(spec.is_large for spec in pass_named(name).models(Settings()))
]


class Indexed(NamedTuple):
    clock_s: list[float]
    processor_s: float
    runs: list[WholeRun | None]


def indexed(path: Path, turns: Sequence[Sequence[str]], toolkit: Toolkit) -> Indexed:
    with tempfile.TemporaryDirectory() as name:
        folder, clock_s, used_s = Path(name), [], time.process_time()
        for turn in turns:
            began = time.perf_counter()
            outcomes = analyse_together([analysis_task(path, folder, each) for each in turn], toolkit)
            assert all(outcome is True for outcome in outcomes.values()), outcomes
            clock_s.append(time.perf_counter() - began)
        runs = [WholeRun.from_sidecar(folder, media_id_of(path), each, record_types()) for each in _PASSES]
        return Indexed(clock_s, time.process_time() - used_s, runs)


def main(*kinds: str) -> None:
    """One take of each kind, or of those named."""
    toolkit, alone_s, together_s = Toolkit(), 0.0, 0.0
    for spec in (spec for name in _PASSES for spec in pass_named(name).models(Settings())):
        spec.try_out(toolkit.models)
    for kind in kinds or ("interview", "pan", "moving", "steady"):
        path = (take := next(take for take in TAKES if take.kind == kind)).path()
        alone, together = indexed(path, [[name] for name in _PASSES], toolkit), indexed(path, [_PASSES], toolkit)
        assert alone.runs == together.runs, f"The passes found something else in {path} when they ran together."
        each = " + ".join(f"{seconds:.1f}" for seconds in alone.clock_s)
        report(f"{take.name}: {' + '.join(_PASSES)}; together", f"{each}; {sum(together.clock_s):.1f} s")
        ratios = sum(together.clock_s) / sum(alone.clock_s), together.processor_s / alone.processor_s
        busy = "cores busy " + ", ".join(f"{run.processor_s / sum(run.clock_s):.1f}" for run in (alone, together))
        report("  By the clock, by processor time", "{:.2f}, {:.2f}".format(*ratios), busy)
        alone_s, together_s = alone_s + sum(alone.clock_s), together_s + sum(together.clock_s)
    report("All takes, by the clock", f"{together_s / alone_s:.2f}", "0.7 or less", together_s <= 0.7 * alone_s)


if __name__ == "__main__":
    main(*sys.argv[1:])
