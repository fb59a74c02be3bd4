"""Readies a hit for placing: widens it to its sentence, tightens its edges, or swaps sound for its picture."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from msgspec import structs

from video_harness.access.footage import Media
from video_harness.access.people import VisiblePeople
from video_harness.core.errors import BadMedia, MediaOffline
from video_harness.core.timebase import FrameRange
from video_harness.protocol.editing import Shaping
from video_harness.protocol.resolve import SourceRange
from video_harness.search.edges import refine
from video_harness.search.encoding import QueryEncoder
from video_harness.search.filters.used import asks_about_use
from video_harness.search.people.reader import PeopleReader
from video_harness.search.synced_picture import SyncedPictures
from video_harness.search.syntax import Query
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Clip, Passage, Vectors
from video_harness.store.transcripts.turns import lines_of


@dataclass(frozen=True)
class HitEdges:
    _catalog: Catalog
    _encoder: QueryEncoder
    _pictures: SyncedPictures
    _reader: PeopleReader
    _visible: VisiblePeople

    def adjusted(self, media: Media, wanted: SourceRange, options: Shaping) -> SourceRange:
        """A range without `matched` was chosen by hand and not found by a search, so it stays as it is."""
        if not wanted.matched:
            return wanted
        span = FrameRange(wanted.source_in, wanted.source_out)
        loaded = self._catalog.clip_with_vectors(media.media_id)
        if loaded is None or not 0 < span.frames <= loaded[0].facts.frames - span.source_in:
            return wanted
        clip, vectors = loaded
        sentences = clip.sentences_over(span, wanted.matched)
        if sentences and options.whole_sentences:
            span = self._whole_lines(clip, sentences, span)
        elif "picture" in wanted.matched and options.refine:
            with suppress(MediaOffline, BadMedia):
                span = self._refined(media, clip, vectors, span, self._reader.as_one_query(wanted.query))
        if picture := self._pictures.of(clip, span):
            return structs.replace(
                wanted, media_id=picture.path, source_in=picture.source_in, source_out=picture.source_out, frame=None
            )
        return structs.replace(wanted, source_in=span.source_in, source_out=span.source_out)

    def _whole_lines(self, clip: Clip, sentences: list[Passage], span: FrameRange) -> FrameRange:
        """Where the speaker changes in a sentence, the other's part is left out."""
        voices = {each.appearance_id: each.appearance.ranges for each in self._visible.seen_in(clip.media_id, "voice")}
        lines = (line.said.span for line in lines_of(sentences, voices, clip.facts.media_fps))
        return reduce(FrameRange.extended_to, filter(span.overlaps, lines), span)

    def _refined(self, media: Media, clip: Clip, vectors: Vectors, span: FrameRange, asked: Query) -> FrameRange:
        if not (subject := asked.unquoted.strip()):
            return span
        (query,) = self._encoder.words(subject)
        refined = refine(clip, vectors @ query, span, lambda at: float(self._encoder.frame(media, at) @ query))
        # The bicycle may still be there when Maria has gone, when someone has come, or in frames that are used.
        is_filtered = any(each.filter.names_by or each.filter.needs for each in asked.conditions)
        is_bounded = is_filtered or asked.excluded or asks_about_use([asked])
        return refined.clamped_to(span) if is_bounded else refined
