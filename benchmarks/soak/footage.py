"""Brings in clips, by request and through a watched folder, and checks each against its take, which no kill met."""

import itertools
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from benchmarks.soak.caller import Caller
from benchmarks.soak.files import findings_in
from benchmarks.soak.takes import copy_as_new
from video_harness.core.errors import UnknownJob
from video_harness.media.files.identity import media_id_of
from video_harness.operations.library import ListMedia, MediaEntry
from video_harness.protocol.daemon import CheckCatalog
from video_harness.protocol.discovery import wait_until
from video_harness.protocol.jobs import GetJob, Index, ListJobs
from video_harness.protocol.searching import Search
from video_harness.protocol.watching import ListWatched
from video_harness.store.sidecar import sidecar_path

_CLIPS_A_CARD = 2
_QUERIES = ("a cat", "said:bakery", "text:scene", "salary")
_SETTLE_TIMEOUT_S = 600


class Footage:
    def __init__(self, caller: Caller, takes: list[Path], cards: Path, watched: Path) -> None:
        self._caller, self._takes, self._cards, self._watched = caller, takes, cards, watched
        self._expected = {take: self._findings_of(take) for take in takes}
        self._take_of: dict[Path, Path] = {}
        self._numbers = itertools.count()
        self._card: Path | None = None
        self._job_id = ""

    def step(self, chance: Random) -> None:
        """One card at a time. Earlier passes go first, so a steady stream of clips would starve the later ones."""
        if self._card is None:
            self._churn(chance)
            self._card = self._cards / f"Card {next(self._numbers)}"
            for _ in range(_CLIPS_A_CARD):
                self._add(self._card, chance)
            self._job_id = self._start_indexing(self._card)
        self._follow_card(self._card)

    def search(self, chance: Random) -> None:
        hits = self._caller.insist(Search(chance.choice(_QUERIES), top_k=20, group=False)).hits
        found = Counter[object]((hit.media_id, hit.source_in) for hit in hits)
        self._caller.tally.compare("a search", found, Counter(set(found)))
        if not hits:
            self._caller.tally.fault("lost", "a search found nothing")
        self._caller.tally.work["searches"] += 1

    def settle(self) -> None:
        """After the last kill. A watched clip is asked for only if the product says that it gave up on it."""
        while self._card:
            self._follow_card(self._card)
        if not wait_until(self._is_idle, _SETTLE_TIMEOUT_S, every_s=1):
            self._caller.tally.fault("hangs", "the queue never emptied")
        for entry in self._listed():
            if entry.error:
                self._caller.tally.work["watched clips reported as failed"] += 1
                self._caller.client.wait_for(self._start_indexing(Path(entry.path)))

    def check(self) -> None:
        tally, clips = self._caller.tally, Counter[object](map(str, self._take_of))
        tally.compare("the library", Counter(entry.path for entry in self._listed()), clips)
        for query in _QUERIES:
            hits = self._caller.insist(Search(query, scope=self._scope, top_k=1000, group=False)).hits
            tally.compare(f"the search for {query}", Counter({hit.path for hit in hits}), clips)
        self._check_sidecars(self._take_of)
        if reason := self._caller.insist(CheckCatalog()).rebuilt_because:
            tally.fault("damaged files", f"the catalog: {reason}")

    @property
    def _scope(self) -> tuple[str, str]:
        return str(self._cards), str(self._watched)

    def _churn(self, chance: Random) -> None:
        """In the watched folder one clip arrives, and perhaps another is moved or deleted."""
        if there := [clip for clip in self._take_of if clip.is_relative_to(self._watched)]:
            old, roll = chance.choice(there), chance.random()
            if roll < 0.3:
                moved = old.parent.rename(self._watched / f"Moved {next(self._numbers)}")
                self._take_of[moved / old.name] = self._take_of.pop(old)
            elif roll < 0.45:
                shutil.rmtree(old.parent)
                del self._take_of[old]
        self._add(self._watched / f"Day {next(self._numbers)}", chance)

    def _add(self, folder: Path, chance: Random) -> None:
        take = chance.choice(self._takes)
        self._take_of[copy_as_new(take, folder / f"C{next(self._numbers):04}.mp4")] = take

    def _start_indexing(self, path: Path) -> str:
        return self._caller.insist(Index((str(path),))).job_id

    def _follow_card(self, card: Path) -> None:
        """A job must outlive its daemon. One that lost a worker says so, and is asked for again."""
        try:
            status = self._caller.insist(GetJob(self._job_id, wait_s=2))
        except UnknownJob:
            self._caller.tally.fault("lost", f"the job for {card.name}")
            self._job_id = self._start_indexing(card)
            return
        if status.status == "done":
            self._check_sidecars(clip for clip in self._take_of if clip.parent == card)
            self._caller.tally.work["cards"] += 1
            self._card = None
        elif status.status != "running":
            errors = [report["error"] for report in status.result or () if report["error"]]
            if not errors or not all("SIGKILL" in error for error in errors):
                self._caller.tally.fault("wrong errors", f"{card.name} ended {status.status}: {errors or status.error}")
            self._job_id = self._start_indexing(card)

    def _is_idle(self) -> bool:
        folders, jobs = self._caller.insist(ListWatched()), self._caller.insist(ListJobs())
        is_watching = all(each.state == "watching" and not each.arriving for each in folders)
        return is_watching and all(job.status != "running" for job in jobs)

    def _listed(self) -> list[MediaEntry]:
        return self._caller.insist(ListMedia(self._scope, limit=1000)).media

    def _check_sidecars(self, clips: Iterable[Path]) -> None:
        for clip in clips:
            self._caller.tally.compare(clip.name, self._findings_of(clip), self._expected[self._take_of[clip]])

    def _findings_of(self, clip: Path) -> Counter[object]:
        return findings_in(sidecar_path(self._caller.client.home.sidecars, media_id_of(clip)))
