"""Finds the recorders' files that are to be heard in place of a camera's own sound."""

from dataclasses import dataclass

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.edit.selects import Recording, Select
from video_harness.search.synced_picture import SyncedPictures
from video_harness.store.catalog import Catalog


@dataclass(frozen=True)
class GoodSound:
    _caller: Caller
    _catalog: Catalog
    _synced: SyncedPictures

    def added_to(self, select: Select) -> Select:
        """Timecode that was never jammed overlaps by chance, so it counts only where the waveform found nothing."""
        if select.facts.kind != "video" or not (clip := self._catalog.clip(select.media_id)):
            return select
        heard = [each for each in self._synced.heard_with(clip) if each.clip.facts.kind == "sound"]
        partners = sorted(heard or self._synced.timed_with(clip), key=lambda partner: partner.path)
        recordings = tuple(
            Recording(path, other.facts, pair, by_timecode=verdict == "unknown")
            for pair, other, path, verdict in partners
            if verdict != "different"
        )
        if partners and not recordings:
            self._caller.warn(
                f"{select.path.name} keeps its own sound, since {partners[0].path} has its timecode but heard "
                "something else. If they do belong together, sync them in Resolve."
            )
        return structs.replace(select, recordings=recordings)
