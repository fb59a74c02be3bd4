"""A job's cost grows only as fast as its files. Name kinds to run only those: `plain`, `proxies`, `copies`."""

import shutil
import sys
import wave
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks import WORK_FOLDER, report
from benchmarks.product import running_product
from video_harness.protocol.jobs import GetJob, Index

FOLDER = WORK_FOLDER / "scale"
FEW, MANY = 2_000, 20_000
# As often as `video-harness index` asks, to draw its bar.
_POLL_S = 0.2
_MOST_GROWTH = 15
Outcomes = dict[str, int]
"""How many files a job should report with each status."""


def write_sound(path: Path, number: int) -> None:
    """A tenth of a second, so that the daemon's own work is what is measured. Each number is another media."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(number.to_bytes(4) * 200)


def write_plain(count: int) -> Outcomes:
    for number in range(count):
        write_sound(FOLDER / f"ZOOM{number:05}.wav", number)
    return {"indexed": count}


def write_proxies(count: int) -> Outcomes:
    """Only a movie file has a proxy. These have no picture, so no model has to run."""
    for number in range(count // 2):
        write_sound(FOLDER / f"C{number:05}.mov", number)
        write_sound(FOLDER / "Proxy" / f"C{number:05}.mov", count + number)
    return {"indexed": count // 2}


def write_copies(count: int) -> Outcomes:
    for number in range(count):
        write_sound(FOLDER / f"ZOOM{number:05}.wav", 0)
    return {"indexed": 1, "unchanged": count - 1}


KINDS: dict[str, Callable[[int], Outcomes]] = {"plain": write_plain, "proxies": write_proxies, "copies": write_copies}


def daemon_cpu_s(kind: str, count: int) -> float:
    shutil.rmtree(FOLDER, ignore_errors=True)
    expected = KINDS[kind](count)
    with running_product("scale") as product:
        daemon = product.processes()[0]
        before_s = sum(daemon.cpu_times()[:2])
        job_id = product.call(Index((str(FOLDER),), passes=("picture",))).job_id
        while (status := product.call(GetJob(job_id, _POLL_S))).status == "running":
            pass
        if (outcomes := Counter(file["status"] for file in status.result or ())) != expected:
            raise SystemExit(f"The job reported {outcomes}, not {expected}. {status.error}")
        return sum(daemon.cpu_times()[:2]) - before_s


def main() -> None:
    for kind in sys.argv[1:] or KINDS:
        few_s, many_s = daemon_cpu_s(kind, FEW), daemon_cpu_s(kind, MANY)
        report(
            f"The daemon's CPU for {FEW:,} and {MANY:,} files: {kind}",
            f"{few_s:.1f} s, {many_s:.1f} s",
            f"at most {_MOST_GROWTH}-fold",
            many_s <= _MOST_GROWTH * few_s,
        )
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
