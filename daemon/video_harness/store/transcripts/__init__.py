"""Keeps the catalog's transcripts as the library's corrections would have them."""

import os
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from video_harness.core.timebase import FrameRange
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Indexer, Summary, Vectors
from video_harness.store.library.transcript_corrections import Correction, TranscriptCorrections
from video_harness.store.sidecar import sidecar_path
from video_harness.store.transcripts.applying import changes_by, corrected
from video_harness.store.word_index import phrase, words_of


class Rethought(NamedTuple):
    """How corrections have changed the meaning of one clip's thoughts."""

    summary: Summary
    """It holds for as long as the catalog has this very object."""
    stale: set[FrameRange]
    """The thoughts whose stored vectors no longer count."""
    vectors: list[tuple[FrameRange, Vectors]]


class CorrectedTranscripts:
    def __init__(self, stored: TranscriptCorrections, sidecar_folder: Path) -> None:
        self._stored, self._sidecars = stored, sidecar_folder
        self._catching_up = threading.Lock()
        # Held here, so that the catalog never waits for the library while it holds its own lock.
        self._corrections = stored.all()
        self._checked = set[Correction]()
        self.revision = 0
        """Rises once a change has reached the catalog."""
        self.rethought = dict[str, Rethought]()
        """By media id. Search fills it, since only a worker can embed."""

    @property
    def has_corrections(self) -> bool:
        return bool(self._corrections)

    def correcting(self, indexer: Indexer) -> Indexer:
        return indexer._replace(digest_of=lambda sidecar: corrected(indexer.digest_of(sidecar), self._corrections))

    def catch_up(self, catalog: Catalog) -> None:
        """Reads again only the clips that hold a correction which has gone, or that a new one would change."""
        with self._catching_up:
            self._corrections = corrections = self._stored.all()
            keys = {each.key for each in corrections}
            stale = {media_id for media_id, summary in self._summaries(catalog) if summary.corrections.keys() - keys}
            for correction in set(corrections) - self._checked:
                stale.update(_lacking(correction, catalog))
            for media_id in sorted(stale):
                # The catalog reads a sidecar whose time has changed: now, or at its next start if this is cut short.
                with suppress(FileNotFoundError):
                    os.utime(sidecar_path(self._sidecars, media_id), ns=(now_ns := time.time_ns(), now_ns))
                catalog.refresh(media_id)
            self._checked = set(corrections)
            self.revision += 1

    def places_changed(self, catalog: Catalog) -> dict[str, Counter[str]]:
        """For each correction's key, how many in each media."""
        places = dict[str, Counter[str]]()
        for media_id, summary in self._summaries(catalog):
            for key, count in summary.corrections.items():
                places.setdefault(key, Counter())[media_id] = count
        return places

    def _summaries(self, catalog: Catalog) -> Iterator[tuple[str, Summary]]:
        with os.scandir(self._sidecars) as files:
            media_ids = [file.name.removesuffix(".jsonl") for file in files]
        return ((media_id, summary) for media_id in media_ids if (summary := catalog.summary(media_id)))


def _lacking(correction: Correction, catalog: Catalog) -> Iterator[str]:
    if correction.media_id:
        candidates = {correction.media_id}
    else:
        found = catalog.matching_passages(phrase(words_of(correction.heard)), None, "speech")
        candidates = {each.media_id for each in found}
    for media_id in candidates:
        if (summary := catalog.summary(media_id)) and correction.key not in summary.corrections:
            clip = catalog.clip(media_id)
            if clip and changes_by(correction, clip, summary):
                yield media_id
