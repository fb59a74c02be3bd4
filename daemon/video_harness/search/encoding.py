"""Turns the words or the picture of a query into a vector."""

import hashlib
import threading
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage, Media
from video_harness.access.tasks import Tasks
from video_harness.protocol.footage import FrameOf
from video_harness.search.judging.vocabulary import vocabulary
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Vectors
from video_harness.workers.tasks import EmbedFrames, EmbedImage, EmbedText, EmbedTopic, Task

Encoded = TypeVar("Encoded")
_CACHED_QUERIES = 500


class QueryVectorCache(LRUCache[Hashable, Any]):
    """Paging, refining and narrowing a search all ask for the same words again."""

    def __init__(self) -> None:
        super().__init__(_CACHED_QUERIES)
        self.lock = threading.Lock()


@dataclass(frozen=True)
class QueryEncoder:
    _cache: QueryVectorCache
    _caller: Caller
    _catalog: Catalog
    _footage: Footage
    _tasks: Tasks

    def words(self, *texts: str) -> Vectors:
        return self._cached(texts, EmbedText(texts))

    def topic(self, text: str) -> tuple[Vectors, dict[str, float]]:
        """In the space of what is said, with the surprise of each word."""
        return self._cached(text, EmbedTopic(text))

    def image(self, data: bytes) -> Vectors:
        return np.asarray(self._cached(hashlib.sha256(data).digest(), EmbedImage(data))[0])

    def frame(self, media: Media, frame: int) -> Vectors:
        return np.asarray(self._tasks.run(EmbedFrames(self._footage.source(media), (frame,)))[0])

    def example(self, like: FrameOf) -> Vectors:
        """From the index if it has that very frame, or if the footage is offline and its moment will have to do."""
        media = self._footage.named(like.media_id)
        self._footage.facts(media).check_frame(like.frame, media.whereabouts.path)
        if (loaded := self._catalog.clip_with_vectors(media.media_id)) and loaded[0].moments:
            clip, vectors = loaded
            place = clip.moment_index_at(like.frame)
            if clip.moments[place].source_frame == like.frame or media.whereabouts.absent_drive:
                return np.asarray(vectors[place])
        return self.frame(media, like.frame)

    def _cached(self, key: Hashable, task: Task[Encoded]) -> Encoded:
        with self._cache.lock:
            encoded = self._cache.get(key)
        if encoded is None:
            if not self._tasks.workers.interactive.loaded_models:
                self._caller.job.advance("loading the search model", 0)
                threading.Thread(target=self._warm_up, name="warm-up", daemon=True).start()
            with self._tasks.workers.right_of_way.taken():
                encoded = self._tasks.run(task)
            with self._cache.lock:
                self._cache[key] = encoded
        return cast(Encoded, encoded)

    def _warm_up(self) -> None:
        """What the search needs next can load while the model does."""
        vocabulary()
        self._catalog.warm_up()
