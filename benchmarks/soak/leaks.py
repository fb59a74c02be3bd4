"""Processes, handles and files that should have gone."""

import os
import statistics
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.soak.tally import Tally
from video_harness.home import Home

_EXIT_TIMEOUT_S = 30
_HANDLES_IN_USE = 12
"""How far the count swings as workers and clients come and go."""


def check_processes(tally: Tally, ended_daemons: Collection[int], timeout_s: float = _EXIT_TIMEOUT_S) -> None:
    """A daemon leads a session, which its workers stay in when they are orphaned."""
    left = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) in ended_daemons and process.status() != psutil.STATUS_ZOMBIE:
                left.append(process)
    for process in psutil.wait_procs(left, timeout_s)[1]:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                tally.fault("leaked processes", " ".join(process.cmdline()))
                process.kill()


def handles_of(process: psutil.Process) -> tuple[int, int]:
    return process.num_fds(), process.num_threads()


def check_handles(tally: Tally, samples: Sequence[tuple[int, int]]) -> None:
    """Of one daemon, as each of its workers was killed."""
    quarter = len(samples) // 4
    for name, counts in zip(("open files", "threads"), zip(*samples, strict=True), strict=True):
        early, late = statistics.median(counts[:quarter]), statistics.median(counts[-quarter:])
        print(f"Over {len(samples)} kills of one daemon's workers, its {name} went from {early:g} to {late:g}")
        if late > early + _HANDLES_IN_USE:
            tally.fault("leaked handles", f"the daemon's {name}")


def check_files(tally: Tally, home: Home, temporary: Path, outputs: Path, asked_for: Collection[str]) -> None:
    left = {*home.folder.rglob(".*"), *home.scratch.glob("*"), *temporary.iterdir()}
    for file in left | {file for file in outputs.iterdir() if file.name not in asked_for}:
        tally.fault("leaked files", str(file))
