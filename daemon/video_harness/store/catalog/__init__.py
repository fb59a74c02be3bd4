"""A cache of all sidecars that can be searched. These are the questions that it answers, and `upkeep` keeps it true."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from video_harness.core.facts import MediaKind
from video_harness.store.catalog import embeddings, kinds, labels, passages
from video_harness.store.catalog.contents import Contents
from video_harness.store.catalog.probing import DEPTHS, Probe
from video_harness.store.catalog.scopes import Among, Scope
from video_harness.store.catalog.upkeep import FILE_NAME, Upkeep
from video_harness.store.clip import Clip, LabelledRange, Summary, Vectors

__all__ = ["FILE_NAME", "Among", "Catalog"]

_FEW_MOMENTS = 1500


class Catalog(Upkeep):
    def count(self) -> int:
        return len(self._contents.entries)

    def summary(self, media_id: str) -> Summary | None:
        entry = self._contents.entries.get(media_id)
        return entry.summary if entry else None

    def count_indexed(self, media_ids: Collection[str]) -> tuple[int, int]:
        """How many have anything to search, and how many have finished their picture pass."""
        scope = self._scope(media_ids)
        return scope.begun, scope.finished

    def count_by_passes(self, media_ids: Collection[str]) -> Mapping[tuple[MediaKind, frozenset[str]], int]:
        """Of those with anything to search, how many there are of each kind with each set of finished passes."""
        return self._scope(media_ids).by_passes

    def shot_on(self, date: str) -> list[str]:
        entries = self._contents.entries.copy()
        return [media_id for media_id, entry in entries.items() if entry.summary.shoot_date == date]

    def appearances_crcs(self) -> dict[str, int]:
        """Of each media that has any faces or voices."""
        entries = self._contents.entries.copy()
        return {
            media_id: crc for media_id, each in entries.items() if (crc := each.summary.appearances_crc) is not None
        }

    def clip(self, media_id: str) -> Clip | None:
        loaded = self.clip_with_vectors(media_id)
        return loaded[0] if loaded else None

    def clip_with_vectors(self, media_id: str) -> tuple[Clip, Vectors] | None:
        return self._reading(lambda contents: contents.clip_with_vectors(media_id))

    def closest_media(self, query: Vectors, among: Among) -> Iterator[tuple[str, float]]:
        """Each media with its highest cosine, best first. It looks deeper only as it is asked for more."""
        if not query.any():
            yield from ((media_id, 0.0) for media_id in sorted(self._contents.entries if among is None else among))
        elif among is not None and self._scope(among).moments <= _FEW_MOMENTS:
            loaded = filter(None, map(self.clip_with_vectors, among))
            best = [(clip.media_id, float((moments @ query).max())) for clip, moments in loaded if len(moments)]
            yield from sorted(best, key=lambda pair: (-pair[1], pair[0]))
        else:
            given, probe = set[str](), None
            for depth in DEPTHS:
                probe, ranked = self._reading(partial(_closest, probe, query, among, depth))
                yield from (pair for pair in ranked if pair[0] not in given)
                given.update(media_id for media_id, _ in ranked)
                if probe.is_complete:
                    return

    def media_showing(self, wanted: Collection[str], among: Among) -> Iterator[tuple[str, float]]:
        """Each media with an object of these kinds, and its best score. Best first, and read only as asked for."""
        given = set[str]()
        for depth in kinds.DEPTHS:
            ranked = self._reading(partial(_showing, wanted, among, depth))
            yield from (pair for pair in ranked if pair[0] not in given)
            given.update(media_id for media_id, _ in ranked)
            if len(ranked) != depth:
                return

    def matching_passages(
        self, expression: str, among: Among, pass_name: str | None = None
    ) -> list[passages.FoundPassage]:
        if not self._contents.has_passages:
            return []
        return self._reading(lambda contents: passages.find_passages(contents.reader, expression, among, pass_name))

    def labelled_ranges(self, pass_name: str, wanted: Collection[str], among: Among) -> dict[str, list[LabelledRange]]:
        """For each media that has any, the ranges to which that pass gave one of these labels, in time order."""
        return self._reading(lambda contents: labels.find_ranges(contents.reader, pass_name, wanted, among))

    def ranges_in(self, media_id: str, pass_name: str) -> list[LabelledRange]:
        """All that a pass has labelled in one media, in time order."""

        def read(contents: Contents) -> list[LabelledRange]:
            entry = contents.entries.get(media_id)
            return labels.read_ranges(contents.reader, entry.key, pass_name) if entry else []

        return self._reading(read)

    def labels(self, pass_name: str) -> list[str]:
        """All that it has given, in any media."""
        return self._reading(lambda contents: labels.labels_of(contents.reader, pass_name))

    def nearest(self, space: str, query: Vectors, among: Among, count: int) -> list[embeddings.Neighbour]:
        """The closest embeddings in a named space, best first."""

        def read(contents: Contents) -> list[embeddings.Neighbour]:
            named = contents.media_ids
            found = contents.space(space, len(query)).nearest(query, contents.keys_of(among), count)
            return [embeddings.Neighbour(named[key], span, cosine) for key, span, cosine in found if key in named]

        return self._reading(read)

    def warm_up(self) -> None:
        """Load now what the next search would have to."""
        self._reading(lambda contents: contents.vectors.warm_up())

    def release_memory(self) -> None:
        self._reading(Contents.release_memory)

    def _scope(self, media_ids: Collection[str]) -> Scope:
        return self._reading(lambda contents: contents.scope(media_ids))


def _closest(
    probe: Probe | None, query: Vectors, among: Among, depth: int, contents: Contents
) -> tuple[Probe, list[tuple[str, float]]]:
    if probe is None or not probe.is_current_in(contents.vectors):
        probe = Probe(contents.vectors, query, contents.keys_of(among))
    return probe, [(contents.media_ids[key], cosine) for key, cosine in probe.closest(depth)]


def _showing(wanted: Collection[str], among: Among, depth: int, contents: Contents) -> list[tuple[str, float]]:
    keys = None if among is None else contents.scope(among).keys.tolist()
    return [(contents.media_ids[key], score) for key, score in kinds.find_media(contents.reader, wanted, keys, depth)]
