"""Turns queries and callers' ranges into selects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import PurePath

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage, Media
from video_harness.access.marks import Marks
from video_harness.access.people import VisiblePeople
from video_harness.core.errors import InvalidRequest
from video_harness.core.facts import MediaFacts
from video_harness.core.stand_ins import caveat, within_frames
from video_harness.core.timebase import FrameRange
from video_harness.edit.good_sound import GoodSound
from video_harness.edit.hit_edges import HitEdges
from video_harness.edit.missing import MissingClips
from video_harness.edit.offline import offline_notes
from video_harness.edit.rated import chosen_by_rating
from video_harness.edit.selects import Select
from video_harness.protocol.editing import Shaping
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import MAX_TOP_K, Found, Hit, Search, Take
from video_harness.search.filters.rating import RATING
from video_harness.search.people.cast import Cast
from video_harness.search.readings import readings_of
from video_harness.search.same_event import SameEvent, is_speech
from video_harness.search.searcher import Searcher
from video_harness.store.clip import Clip
from video_harness.store.library.locations import Whereabouts

# A weaker boundary joins two pictures of nearly the same colours, as a jump cut does.
_SIGNIFICANT_STRENGTH = 0.1
_SPARE_HITS = 20


@dataclass(frozen=True)
class Selector(Confined):
    _caller: Caller
    _good_sound: GoodSound
    _hit_edges: HitEdges
    _footage: Footage
    _marks: Marks
    _missing: MissingClips
    _same_event: SameEvent
    _searcher: Searcher
    _visible: VisiblePeople

    def for_queries(
        self,
        queries: Iterable[str],
        scope: tuple[str, ...],
        top_k: int,
        placing: Shaping,
        group: bool,
        *,
        by_rating: bool = False,
    ) -> tuple[list[Select], list[str]]:
        """The selects in order, and the queries that matched nothing."""
        ranges, unmatched = list[SourceRange](), []
        for query in queries:
            hits = (self._best_rated if by_rating else self.hits)(query, scope, top_k, group=group)
            unmatched += [] if hits else [query]
            ranges += [
                SourceRange(
                    media_id=hit.path,
                    source_in=hit.source_in,
                    source_out=hit.source_out,
                    frame=hit.frame,
                    query=query,
                    caption=hit.caption,
                    words=hit.words,
                    matched=hit.matched,
                    confidence=hit.confidence,
                )
                for hit in hits
            ]
        return self.for_ranges(self._each_line_from_one_clip(ranges), placing), unmatched

    def _each_line_from_one_clip(self, ranges: Sequence[SourceRange]) -> Iterator[SourceRange]:
        """A line that another camera has given already is taken from that one again, so that the two merge."""
        lines = list[tuple[Clip, FrameRange, str]]()
        clip_at = cache(lambda path: self._footage.clip(self._footage.named(path).media_id))
        for wanted in ranges:
            if is_speech(wanted.matched) and (clip := clip_at(wanted.media_id)):
                span = FrameRange(wanted.source_in, wanted.source_out)
                for other, taken, path in lines:
                    if (there := self._same_event.span_in(other, clip, span)) and there.overlaps(taken):
                        wanted = structs.replace(wanted, media_id=path, frame=None, **structs.asdict(there))
                        break
                else:
                    sentences = (each.span for each in clip.sentences_over(span, wanted.matched))
                    lines.append((clip, reduce(FrameRange.extended_to, sentences, span), wanted.media_id))
            yield wanted

    def hits(self, query: str, scope: tuple[str, ...], top_k: int, *, group: bool, in_brief: bool = False) -> list[Hit]:
        """The caller is warned of whatever was not searched."""
        found = self._searcher.search(Search(query, scope, top_k, group=group), in_brief=in_brief)
        self._warn_of_omissions(query, found)
        return found.hits

    def _best_rated(self, query: str, scope: tuple[str, ...], top_k: int, *, group: bool) -> Sequence[Take]:
        """A query that asks for a rating gets just what it asks for."""
        conditions = (each for reading in readings_of(query) for each in reading.conditions)
        if not self._marks.ever_marked() or any(each.filter is RATING for each in conditions):
            return self.hits(query, scope, top_k, group=group)
        hits = self.hits(query, scope, min(top_k + _SPARE_HITS, MAX_TOP_K), group=group)
        takes, avoided = chosen_by_rating(hits, top_k, cache(self._marks.of))
        if names := ", ".join(dict.fromkeys(PurePath(each.path).name for each in avoided)):
            self._caller.warn(f'Frames that you rated 0 are left out for "{query}": {names}.')
        return takes

    def _warn_of_omissions(self, query: str, found: Found) -> None:
        if found.hidden:
            self._caller.warn(
                f'{found.hidden} hidden by you for "{query}". The list of rejections can bring them back.'
            )
        for note in found.notes:
            self._caller.warn(note)
        for way in found.gaps:
            if way.indexing:
                advice = "Indexing is under way: repeat this once it ends."
                self._caller.warn(f"{way.label} not searched in {way.indexing} of the clips yet. {advice}")
            if (lacking := way.not_searched - way.indexing) > 0:
                remedy = f"Index them with the {way.pass_name} pass."
                self._caller.warn(f"{way.label} not searched in {lacking} of the clips. {remedy}")
        if (unsearched := found.indexing - found.rough) > 0:
            self._caller.warn(f"Not indexed yet, and so not searched: {unsearched} of the clips. Repeat once they are.")
        for folder in found.unindexed_folders:
            self._caller.warn(
                f"Not indexed, and so not searched: {folder.clips} of the clips in {folder.path}. Index it."
            )
        if found.gone:
            self._caller.warn(
                f"Matched, but moved or deleted since: {found.gone} of the clips. Index their new folder."
            )
        if idle := found.listed_but_idle:
            self._caller.warn(f"Not indexed, and so not searched: {idle} of the clips. Index them to include them.")

    def for_delivery(self, ranges: Sequence[SourceRange], placing: Shaping) -> list[Select]:
        """As `for_ranges`, but selects whose clip has gone are left out with a warning."""
        return self.for_ranges(self._missing.left_out_of(ranges), placing)

    def for_ranges(self, ranges: Iterable[SourceRange], placing: Shaping | None = None) -> list[Select]:
        """If `placing` is given, the ends of search hits are adjusted as it asks."""
        places = list[Whereabouts]()

        @cache
        def described(name: str) -> tuple[Media, MediaFacts, Clip | None, Cast]:
            media = self._footage.named(name)
            places.append(media.whereabouts)
            cast = Cast.of(self._visible.seen_in(media.media_id))
            return media, self._footage.facts(media), self._footage.clip(media.media_id), cast

        selects, marks_of = [], cache(self._marks.of)
        for wanted in ranges:
            if placing:
                wanted = self._hit_edges.adjusted(described(wanted.media_id)[0], wanted, placing)
            media, facts, clip, cast = described(wanted.media_id)
            span = FrameRange(wanted.source_in, wanted.source_out)
            if span.frames < 1 or span.source_out > facts.frames:
                raise InvalidRequest(
                    f"Frames {span.source_in} to {span.source_out} are not a range of {media.whereabouts.path}. Give "
                    f"`source_in` from 0, and a greater `source_out` up to {facts.frames}."
                )
            if off_by := within_frames(facts, wanted.matched):
                self._caller.warn(f"{media.whereabouts.path} {caveat(off_by)}")
            select = Select(
                query=wanted.query,
                media_id=media.media_id,
                path=media.whereabouts.path,
                facts=facts,
                span=span,
                caption=wanted.words or wanted.caption,
                frame=wanted.frame,
                confidence=wanted.confidence,
                shot=clip.shots_around(span) if clip else None,
                cast=cast,
                marks=marks_of(media.media_id),
            )
            selects.append(self._good_sound.added_to(select) if placing and placing.good_sound else select)
        for note in offline_notes(places):
            self._caller.warn(note)
        return selects


def cuts_of(clip: Clip) -> list[SourceRange]:
    """A cut's confidence is half its strength, so that confident hits win where markers are limited."""
    return [
        SourceRange(
            media_id=clip.media_id,
            source_in=boundary.source_frame,
            source_out=boundary.source_frame + 1,
            confidence=boundary.strength / 2,
        )
        for boundary in clip.boundaries[1:]
        if boundary.strength >= _SIGNIFICANT_STRENGTH
    ]
