"""The selects lists as a caller sees them. To a confined one, a list with none of its footage does not exist."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import BadMedia, MediaOffline, UnknownMedia
from video_harness.protocol.selects import ListSummary
from video_harness.store.library.selects import SelectsLists, StoredSelect


class SeenList(NamedTuple):
    revision: int
    selects: list[StoredSelect]
    missing_media_ids: set[str]


@dataclass(frozen=True)
class Lists(Confined):
    _caller: Caller
    _footage: Footage
    _stored: SelectsLists

    def summaries(self) -> list[ListSummary]:
        return [seen for summary in self._stored.all() if (seen := self._as_seen(summary)).revision]

    def get(self, name: str) -> SeenList:
        media_ids = {select.media_id for select in self._stored.get(name)[1]}
        missing = {media_id for media_id in media_ids if not self._look_for_clip(media_id)}
        # Read again, as looking may have followed a clip to a new path or id.
        return SeenList(*self._within_reach(name), missing)

    def add(self, name: str, selects: list[StoredSelect]) -> ListSummary:
        for media_id in {select.media_id for select in selects}:
            self._footage.rewrites.prepare_for(media_id)
        return self._as_seen(self._stored.add(name, selects))

    def replace(self, name: str, revision: int, selects: list[StoredSelect]) -> ListSummary:
        """The selects take the places of those that the caller can see. Any others stay as they are."""
        unplaced, reaches = iter(selects), self._footage.reaches
        merged = [next(unplaced, None) if reaches(held.media_id) else held for held in self._stored.get(name)[1]]
        return self._stored.replace(name, revision, [*filter(None, merged), *unplaced])

    def last_seen(self, media_id: str) -> StoredSelect | None:
        """What any list remembers of a clip that has gone."""
        return self._stored.any_of(media_id) if self._footage.reaches(media_id) else None

    def _within_reach(self, name: str) -> tuple[int, list[StoredSelect]]:
        revision, selects = self._stored.get(name)
        selects = [select for select in selects if self._footage.reaches(select.media_id)]
        return (revision, selects) if selects or not self._caller.confinement else (0, [])

    def _as_seen(self, summary: ListSummary) -> ListSummary:
        if not self._caller.confinement:
            return summary
        revision, selects = self._within_reach(summary.name)
        return ListSummary(summary.name, revision, len(selects))

    def _look_for_clip(self, media_id: str) -> bool:
        """Whether the clip still exists, online or offline. Stores its present path with its selects."""
        footage = self._footage
        try:
            media = footage.named(media_id)
        except UnknownMedia:
            return False
        if not ((summary := footage.summary(media.media_id)) and summary.moments and not summary.is_rough):
            # An unindexed clip has no thumbnails by which to recognise it after a rewrite, so fingerprint it. That
            # could not be done earlier if it was selected while offline.
            footage.rewrites.prepare_for(media.media_id)
        known = self._stored.any_of(media.media_id)
        if known and (known.path != str(media.whereabouts.path) or not known.media_fps):
            with suppress(BadMedia, MediaOffline):
                self._stored.remember_clip(known.of_clip(media.whereabouts.path, footage.facts(media)))
        return True
