"""What is known of a set of media as a whole."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple, Self

import numpy as np

from video_harness.core.facts import MediaKind
from video_harness.store.catalog.codes import Rows
from video_harness.store.catalog.entries import Entry

Among = Collection[str] | None
"""The media to look in, or None for all."""


class Scope(NamedTuple):
    media_ids: Collection[str]
    keys: Rows
    moments: int
    begun: int
    by_passes: Mapping[tuple[MediaKind, frozenset[str]], int]
    finished: int

    @classmethod
    def of(cls, media_ids: Collection[str], entries: Mapping[str, Entry]) -> Self:
        found = [entry for media_id in media_ids if (entry := entries.get(media_id))]
        known = [entry.summary for entry in found]
        begun = [summary for summary in known if summary.is_begun]
        return cls(
            media_ids,
            keys=np.array([entry.key for entry in found], np.int64),
            moments=sum(summary.moments for summary in known),
            begun=len(begun),
            by_passes=Counter((summary.kind, frozenset(summary.finished)) for summary in begun),
            finished=sum(summary.is_searchable for summary in known),
        )
