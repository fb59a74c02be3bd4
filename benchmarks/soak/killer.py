"""Kills one home's daemon and workers: at any moment, and in the instant after they write, which chance seldom hits."""

import threading
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
from watchdog import events
from watchdog.observers import Observer

from benchmarks.soak import leaks
from benchmarks.soak.tally import Tally
from video_harness.home import Home
from video_harness.protocol.discovery import find_daemon

_ROUND_KILLS, _SPARING_KILLS = 200, 40
"""The first kills of each round spare the daemon, so that anything that it leaks adds up."""
_MEAN_GAP_S = 0.4
_DAEMON_SHARE = 0.1
_CHANCE_OF_TRUCE, _LONGEST_TRUCE_PASSES, _LONGEST_TRUCE_S = 0.1, 5, 60
"""Now and then the kills stop until a few passes have ended, or a slow pass never would."""
_CHANCE_AT_WRITE = {"library": 0.06, "draft": 0.3, "sidecar": 0.3, "movie": 0.03}
_LONGEST_DELAY_S = 0.01
_WRITES = [events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent]


class Killer(events.FileSystemEventHandler):
    def __init__(self, home: Home, outputs: Path, tally: Tally, kills: int, seed: int) -> None:
        self._home, self._tally, self._kills, self._chance = home, tally, kills, Random(seed)
        self.done = threading.Event()
        self.ended_daemons: set[int] = set()
        self._lock, self._killed = threading.Lock(), set[psutil.Process]()
        self._handles: list[tuple[int, int]] = []
        self._truce_passes, self._truce_ends_at = 0, 0.0
        self._observer = Observer()
        for folder in (home.folder, outputs):
            self._observer.schedule(self, str(folder), recursive=True, event_filter=_WRITES)

    def run(self) -> None:
        self._observer.start()
        while not self.done.wait(self._chance.expovariate(1 / _MEAN_GAP_S)):
            self._kill("daemon" if self._chance.random() < _DAEMON_SHARE else "any worker")
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        file = Path(str(event.src_path))
        if file.name.startswith(self._home.library_file.name):
            kind, victim = "library", "daemon"
        elif file.suffix == ".draft" and file.parent != self._home.folder:  # Not its address, or it would never serve.
            kind, victim = "draft", "daemon"
        elif file.parent == self._home.sidecars:
            kind, victim = "sidecar", "its writer"
            self._truce_passes -= _ends_a_run(file)
        elif file.suffix == ".mp4" and file.is_relative_to(self._home.scratch):
            kind, victim = "movie", "its writer"
        else:
            return
        if not self._is_truce and self._chance.random() < _CHANCE_AT_WRITE[kind]:
            time.sleep(self._chance.choice([0, self._chance.uniform(0, _LONGEST_DELAY_S)]))
            self._kill(victim, file)

    @property
    def _is_truce(self) -> bool:
        return self.done.is_set() or (self._truce_passes > 0 and time.monotonic() < self._truce_ends_at)

    def _kill(self, victim: str, file: Path | None = None) -> None:
        with self._lock, suppress(psutil.Error):
            is_sparing = self._tally.kills.total() % _ROUND_KILLS < _SPARING_KILLS
            if self._is_truce or not (connection := find_daemon(self._home)) or (victim == "daemon" and is_sparing):
                return
            daemon = psutil.Process(connection.pid)
            choices = [daemon] if victim == "daemon" else daemon.children()
            if victim == "its writer":
                choices = [each for each in choices if any(held.path == str(file) for held in each.open_files())]
            if choices := [each for each in choices if each not in self._killed]:
                self._end(self._chance.choice(choices), daemon)
                self._note_handles(daemon, is_sparing)

    def _end(self, process: psutil.Process, daemon: psutil.Process) -> None:
        name = "daemon" if process == daemon else _name_of(process)
        process.kill()
        self._killed.add(process)
        self._tally.kills[name] += 1
        if process == daemon:
            self.ended_daemons.add(daemon.pid)
        if self._chance.random() < _CHANCE_OF_TRUCE:
            self._truce_passes = self._chance.randint(1, _LONGEST_TRUCE_PASSES)
            self._truce_ends_at = time.monotonic() + _LONGEST_TRUCE_S
        if self._tally.kills.total() >= self._kills:
            self.done.set()

    def _note_handles(self, daemon: psutil.Process, is_sparing: bool) -> None:
        if is_sparing:
            self._handles.append(leaks.handles_of(daemon))
        if self._handles and self._tally.kills.total() % _ROUND_KILLS == _SPARING_KILLS:
            leaks.check_handles(self._tally, self._handles)
            self._handles = []


def _ends_a_run(sidecar: Path) -> bool:
    return b'{"type":"end"' in sidecar.read_bytes()[-100:]


def _name_of(worker: psutil.Process) -> str:
    """By the log to which it writes."""
    logs = (Path(each.path).stem for each in worker.open_files() if each.path.endswith("-worker.log"))
    return next(logs, worker.name()).replace("-", " ")
