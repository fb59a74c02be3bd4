"""Corrects the timecodes, dates and lengths that an earlier release stored, without analysing the footage again."""

import logging
import threading
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from video_harness.core.errors import HarnessError
from video_harness.core.settings import Settings, load_settings
from video_harness.jobs.recipes import limits_for
from video_harness.jobs.sources import source_for
from video_harness.media.files.cloud import is_cloud_only
from video_harness.media.files.paths import leads_inside
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import Header
from video_harness.store.sidecar.writing import correct_facts
from video_harness.store.stores import Stores
from video_harness.workers.process import Worker
from video_harness.workers.rereading import RereadFacts
from video_harness.workers.toolkit import Source

log = logging.getLogger(__name__)
_RECHECK_S = 60


def _is_old(stores: Stores, media_id: str) -> bool:
    summary = stores.catalog.summary(media_id)
    return summary is not None and summary.has_old_facts


class OldFacts:
    def __init__(self, stores: Stores, worker: Worker, settings: Settings, within: Path | None = None) -> None:
        self._stores, self._worker, self._settings, self._within = stores, worker, settings, within

    def correct(self, media_ids: Iterable[str | None]) -> list[str]:
        """Returns those that are away. One that cannot be read keeps its facts, and is tried when next used."""
        away = []
        for media_id in (each for each in media_ids if each and _is_old(self._stores, each)):
            try:
                copy = self._stores.library.locations.find(media_id)
                if copy and (copy.absent_drive or is_cloud_only(copy.path)):
                    away.append(media_id)
                elif copy and leads_inside(copy.path, self._within):
                    self._correct(media_id, copy.path)
            except (HarnessError, OSError) as error:
                log.warning("The facts of %s could not be read again: %s", media_id, error)
        return away

    def _correct(self, media_id: str, path: Path) -> None:
        library, catalog, sidecars = self._stores.library, self._stores.catalog, self._stores.home.sidecars
        if (stored := read_sidecar(sidecar_path(sidecars, media_id))) is None:
            return
        source = Source(source_for(library, path, self._within).path)
        task = RereadFacts(source, stored.header.facts, settings=self._settings)
        facts = self._worker.run(task, limits_for(self._settings), lambda _progress: None)
        if library.locations.identify(path) == media_id:
            correct_facts(sidecars, Header(media_id=media_id, facts=facts))
            catalog.refresh(media_id)
            if (select := library.selects.any_of(media_id)) and (clip := catalog.clip(media_id)):
                library.selects.remember_clip(select.of_clip(None, clip.facts))


class OldFactsSweep:
    """Goes through the library when the daemon starts, and then waits for the drives that were away."""

    def __init__(self, stores: Stores, worker: Worker) -> None:
        self._stores, self._worker, self._stopping = stores, worker, threading.Event()
        self._thread = threading.Thread(target=self._sweep, name="old facts", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def join(self) -> None:
        self._thread.join(3)

    def _sweep(self) -> None:
        try:
            waiting = [each for each in self._stores.library.locations.media_ids() if _is_old(self._stores, each)]
            while waiting:
                old_facts = OldFacts(self._stores, self._worker, load_settings(self._stores.home))
                waiting = old_facts.correct(takewhile(lambda _: not self._stopping.is_set(), waiting))
                if waiting and self._stopping.wait(_RECHECK_S):
                    return
        except Exception:
            if not self._stopping.is_set():
                log.exception("Old facts will be corrected as their clips are used")
