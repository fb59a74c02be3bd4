"""The library and the catalog of one home, opened and closed together."""

import logging
import shutil
import threading

from video_harness.core.atomic import remove_abandoned_drafts
from video_harness.core.errors import StorageError
from video_harness.home import Home
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Indexer
from video_harness.store.library import Library
from video_harness.store.library.snapshots import DailySnapshots
from video_harness.store.pairs import Pairs
from video_harness.store.people import People
from video_harness.store.transcripts import CorrectedTranscripts

log = logging.getLogger(__name__)


class Stores:
    def __init__(self, home: Home, indexer: Indexer) -> None:
        shutil.rmtree(home.scratch, ignore_errors=True)
        home.create()
        self.home = home
        # On a thread, since a draft may lie on a drive that has hung. The sidecars are many, and have no drafts.
        threading.Thread(target=remove_abandoned_drafts, args=[home.folder, [home.sidecars]], daemon=True).start()
        self.library = Library(home.library_file)
        self.transcripts = CorrectedTranscripts(self.library.transcript_corrections, home.sidecars)
        self.catalog = Catalog(home.cache, home.sidecars, self.transcripts.correcting(indexer))
        self.pairs = Pairs(home.cache, home.sidecars)
        self.people = People(home.cache, self.catalog, self.library.people)
        self.daily_snapshots = DailySnapshots(home.library_file, self.library.database)
        self.describe_old_selects()
        try:
            self.apply_corrections()
        except StorageError as error:
            log.warning("Some corrections are not in the transcripts yet: %s", error)

    def apply_corrections(self) -> None:
        self.transcripts.catch_up(self.catalog)

    def describe_old_selects(self) -> None:
        """Release 0.1 kept no rate or timecode with a select. They are copied in while its sidecar still has them."""
        for select in {select.media_id: select for select in self.library.selects.undescribed()}.values():
            if clip := self.catalog.clip(select.media_id):
                self.library.selects.remember_clip(select.of_clip(None, clip.facts))

    def release_memory(self) -> None:
        self.catalog.release_memory()
        self.people.release_memory()

    def close(self) -> None:
        self.people.close()
        self.catalog.close()
        self.pairs.close()
        self.daily_snapshots.renew()
        self.library.close()
