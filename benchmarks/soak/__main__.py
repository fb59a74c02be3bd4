"""Kills the daemon and its workers while clients index with every pass, search, edit, back up, restore and render.

Real: every process, the decoder, the renderer, and the models for faces, voices, sounds and on-screen text.
The tests' fakes: the embedder, the detector, the sentence model and Ollama. Speech is read from subtitles.

Ctrl-C ends the kills early, and the checks are still made. The exit status is 1 if any found a fault.
"""

import argparse
import os
import shutil
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random

import pytest

from benchmarks import WORK_FOLDER, report
from benchmarks.product import Product
from benchmarks.soak import leaks, subjects
from benchmarks.soak.caller import Caller
from benchmarks.soak.files import fault_in_backup, fault_in_sidecar, resumed_passes
from benchmarks.soak.footage import Footage
from benchmarks.soak.killer import Killer
from benchmarks.soak.ledger import Ledger
from benchmarks.soak.outputs import BACKUP_NAME, MOVIE_NAME, Backups, render
from benchmarks.soak.takes import write_takes
from benchmarks.soak.tally import Tally, listed
from tests.faces import models_folder
from tests.fake_embedder import use_fake_detector, use_fake_embedder, use_fake_sentences
from tests.ollama import StandInOllama
from video_harness.home import Home
from video_harness.passes.table import passes
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects
from video_harness.protocol.watching import Watch
from video_harness.store.backup.archive import sidecars_in
from video_harness.store.library.checking import fault_in

FOLDER = WORK_FOLDER / "soak"
TAKES, CARDS, WATCHED, OUTPUTS, TEMPORARY = (FOLDER / name for name in ("takes", "cards", "watched", "outputs", "tmp"))
_REEL, _REEL_SELECT_FRAMES = "Reel", 40
_PROGRESS_EVERY_S = 30


class Soak:
    def __init__(self, product: Product, tally: Tally) -> None:
        """Indexes the takes and starts the editor's work, with no kills."""
        self._product, self._tally, self._caller = product, tally, (caller := Caller(product.client, tally))
        takes = write_takes(TAKES)
        media_ids = [each.media_id for each in product.index(TAKES)]
        reel = [SourceRange(media_id=each, source_in=0, source_out=_REEL_SELECT_FRAMES) for each in media_ids]
        caller.insist(AddSelects(_REEL, tuple(reel)))
        caller.insist(Watch((str(WATCHED),)))
        caller.insist((plan := subjects.Plan(caller, str(TAKES))).planning(subjects.BRIEFS[0]))
        kinds = (subjects.Selects, subjects.Tags, subjects.Rating, subjects.Note, subjects.Name)
        self._ledger = Ledger([*(kind(caller, media_ids[0]) for kind in kinds), plan], caller)
        self._backups = Backups(caller, self._ledger, OUTPUTS)
        self._footage = Footage(caller, takes, CARDS, WATCHED)
        self._render = partial(render, caller, _REEL, len(reel) * _REEL_SELECT_FRAMES, OUTPUTS)

    def run(self, killer: Killer, seed: int) -> None:
        steps = [(self._edit, 0.1), (self._footage.step, 0), (self._footage.search, 2), (self._render, 2)]
        threads = [threading.Thread(target=killer.run)]
        for number, (step, pause_s) in enumerate(steps):
            arguments = [partial(step, Random(f"{seed} {number}")), pause_s, killer.done]
            threads.append(threading.Thread(target=self._repeat, args=arguments))
        began = time.monotonic()
        for thread in threads:
            thread.start()
        while not killer.done.wait(_PROGRESS_EVERY_S):
            print(f"{time.monotonic() - began:4.0f} s: {self._tally}", flush=True)
        for thread in threads:
            thread.join()
        print(f"{time.monotonic() - began:4.0f} s: {self._tally}\nFinishing the work in hand, and checking", flush=True)

    def check(self, ended_daemons: set[int]) -> None:
        home, tally = self._product.home, self._tally
        self._footage.settle()
        self._footage.check()
        self._ledger.check_all()
        last_daemon = self._product.client.connection().pid
        self._product.close()
        leaks.check_processes(tally, {*ended_daemons, last_daemon})
        leaks.check_files(tally, home, TEMPORARY, OUTPUTS, {BACKUP_NAME, MOVIE_NAME})
        faults = [*map(fault_in_sidecar, sidecars_in(home)), *map(fault_in_backup, home.backups.iterdir())]
        for fault in filter(None, [*faults, fault_in(home.library_file)]):
            tally.fault("damaged files", fault)
        tally.work["sidecars"] = len(sidecars_in(home))
        resumed = Counter(name for file in sidecars_in(home) for name in resumed_passes(file))
        print(f"Passes cut short and taken up again: {listed(dict.fromkeys(passes(), 0) | resumed)}")

    def _edit(self, chance: Random) -> None:
        if (roll := chance.random()) < 0.04:
            self._backups.back_up(chance)
        elif roll < 0.05:
            self._backups.restore()
        else:
            self._ledger.change_one(chance)

    def _repeat(self, step: Callable[[], None], pause_s: float, done: threading.Event) -> None:
        while not done.wait(pause_s):
            try:
                step()
            except Exception as error:
                self._tally.fault("wrong errors", repr(error))
                done.wait(1)


@contextmanager
def fresh_product() -> Iterator[Product]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for folder in (CARDS, WATCHED, OUTPUTS, TEMPORARY):
        folder.mkdir(parents=True)
    (home := Home(FOLDER / "home")).create()
    home.settings_file.write_text(f"passes: [{', '.join(passes())}]\ncaptioner: ollama\n")
    with pytest.MonkeyPatch.context() as patch, StandInOllama() as ollama:
        for use_fake in (use_fake_embedder, use_fake_detector, use_fake_sentences):
            use_fake(patch)
        patch.setenv("VIDEO_HARNESS_MODELS", os.environ.get("VIDEO_HARNESS_MODELS") or str(models_folder()))
        patch.setenv("OLLAMA_HOST", ollama.host)
        patch.setenv("RESOLVE_SCRIPT_API", str(FOLDER / "no-resolve"))
        patch.setenv("TMPDIR", str(TEMPORARY))
        # Nearly all of the time goes into starting processes, which these two make slower.
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        product = Product(home)
        try:
            yield product
        finally:
            product.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the choices; the timing still differs")
    options, tally = parser.parse_args(), Tally()
    print(__doc__, flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that an early end stops the daemon too.
    with fresh_product() as product:
        soak, killer = Soak(product, tally), Killer(product.home, OUTPUTS, tally, options.kills, options.seed)
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: killer.done.set())
        soak.run(killer, options.seed)
        soak.check(killer.ended_daemons)
    print(tally)
    report("Kills, and those of the daemon", f"{tally.kills.total()}, {tally.kills['daemon']}")
    report("Faults", listed(tally.faults) or 0, "0", not tally.faults)
    sys.exit(bool(tally.faults))


if __name__ == "__main__":
    main()
