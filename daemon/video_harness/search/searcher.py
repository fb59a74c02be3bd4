"""One search: reads the query, gathers its matches, makes hits of them, and says what was searched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from msgspec import structs

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage, ScopedFootage
from video_harness.access.marks import Marks
from video_harness.access.people import VisiblePeople
from video_harness.jobs.scheduler import Scheduler
from video_harness.media.files.paths import printable
from video_harness.protocol.scopes import WHOLE_LIBRARY
from video_harness.protocol.searching import MAX_TOP_K, Found, HiddenHit, Hit, Search, Take
from video_harness.search.coverage import Coverage, with_gaps
from video_harness.search.face_example import FaceExample
from video_harness.search.filtering import Filtering
from video_harness.search.filters.used import asks_about_use
from video_harness.search.gathering import Gathered, Gatherer, Reading
from video_harness.search.hiding import RejectedHits
from video_harness.search.hits import shown_and_hidden, take_of, with_camera_work
from video_harness.search.locator import Locator
from video_harness.search.matches import Match
from video_harness.search.people.cast import Cast
from video_harness.search.people.reader import PeopleReader
from video_harness.search.readings import parts_shown
from video_harness.search.rejections import Rejections
from video_harness.search.retakes import Retakes
from video_harness.search.same_event import SameEvent
from video_harness.search.synced_picture import SyncedPictures
from video_harness.search.unindexed import UnindexedCounter
from video_harness.search.usable_first import UsableFirst
from video_harness.search.usage.leftovers import is_leftover
from video_harness.search.usage.uses import Uses
from video_harness.search.verdicts import Verdicts
from video_harness.store.catalog import Catalog
from video_harness.store.library.corrections import Corrections

# A yes can lift a near miss that is this far down, which is further than the page and the panel first show.
_NEAR_MISSES_LIFTED = 50
_MOST_NAMED = 3


@dataclass(frozen=True)
class Searcher(Confined):
    _catalog: Catalog
    _corrections: Corrections
    _coverage: Coverage
    _faces: FaceExample
    _filtering: Filtering
    _footage: Footage
    _gatherer: Gatherer
    _marks: Marks
    _pictures: SyncedPictures
    _reader: PeopleReader
    _rejections: Rejections
    _same_event: SameEvent
    _scheduler: Scheduler
    _unindexed: UnindexedCounter
    _uses: Uses
    _visible: VisiblePeople

    def search(self, request: Search, *, in_brief: bool = False) -> Found:
        """Quotes in a brief mean a spoken line, so the advice to quote a name is left out there."""
        (queries, notes, advice), scope = self._reader.read(request.query), self._footage.scope(request.scope)
        indexed, _ = self._catalog.count_indexed(scope.media_ids)
        not_indexed, indexing, unindexed_folders, rough = self._unindexed.count(scope, request.scope, queries)
        if request.scope and WHOLE_LIBRARY not in request.scope:
            self._scheduler.move_up(scope.media_ids)
        found = Found(
            hits=[],
            read_as=[parts_shown(query) for query in queries],
            searched=indexed,
            notes=[*(() if in_brief else advice), *notes, *self._rough_notes(rough)],
            not_indexed=not_indexed,
            indexing=indexing,
            rough=len(rough),
            unindexed_folders=unindexed_folders,
            verifiable=any(query.unquoted and not query.skips_picture for query in queries),
        )
        if not indexed:
            return found
        face, example_notes = self._faces.read(request, scope.media_ids)
        usage_notes = self._uses.notes() if asks_about_use(queries) else []
        request = structs.replace(request, like_by="face") if face else request
        found = structs.replace(found, notes=[*found.notes, *example_notes, *usage_notes])
        readings = [
            Reading(query, self._filtering.space_of(scope, query.conditions).showing(face)) for query in queries
        ]
        found = self._with_coverage(found, request, readings, scope)
        return with_gaps(self._with_hits(found, request, readings) if found.searched else found, queries)

    def _rough_notes(self, media_ids: list[str]) -> list[str]:
        found = map(self._footage.locations.find, media_ids[:_MOST_NAMED])
        names = sorted(printable(each.path.name) for each in found if each)
        listed = ", ".join(names) + f" and {len(media_ids) - len(names):,} more" * (len(media_ids) > len(names))
        return [f"Only roughly indexed so far, so hits may be missed: {listed}."] * bool(media_ids)

    def _with_coverage(self, found: Found, request: Search, readings: list[Reading], scope: ScopedFootage) -> Found:
        first, *others = (reading.space.considered for reading in readings)
        # The catalog keeps its counts for as long as it is given the same object.
        considered = frozenset(first).union(*others) if any(each is not first for each in others) else first
        searched, _ = self._catalog.count_indexed(considered)
        notes = (note for query, space in readings for note in self._coverage.notes(query, space, found))
        return structs.replace(
            found,
            searched=searched,
            filtered_out=max(0, found.searched - searched),
            ways=self._coverage.ways([reading.query for reading in readings], request, considered),
            notes=[*found.notes, *dict.fromkeys(notes)],
        )

    def _with_hits(self, found: Found, request: Search, readings: list[Reading]) -> Found:
        preferred_paths = tuple({path for reading in readings for path in reading.space.preferred_paths})
        locator = Locator(self._footage.locations, preferred_paths)
        rejected = RejectedHits(self._rejections.under(self._rejections.question_of(request)))
        words = self._reader.as_one_query(request.query).unquoted
        verdicts = Verdicts(self._corrections.verdicts(words) if found.verifiable else None)
        matches, is_complete, notes = self._gather(request, readings, locator, rejected, verdicts)
        if asks_about_use(reading.query for reading in readings):
            matches = [match for match in matches if not is_leftover(match, self._uses)]
        refuted = 0
        if not request.nearest:
            refuted = sum(verdicts.refutes(match) and not rejected.hiding(match) for match in matches)
            matches = [match for match in matches if not verdicts.refutes(match)]
        retakes = self._folding() if request.group else None
        usable_first = UsableFirst(self._catalog, verdicts)
        matches = usable_first.reordered(matches, [reading.query for reading in readings])
        shown, hidden = shown_and_hidden(matches, rejected.hiding, request.top_k, retakes, usable_first.unfitness)

        marks_of = cache(self._marks.of)
        cast_of = cache(lambda media_id: Cast.of(self._visible.seen_in(media_id)))

        def named_take_of(match: Match) -> Take:
            cast, take = cast_of(match.clip.media_id), take_of(match, locator.found[match.clip.media_id], verdicts)
            take, marks = with_camera_work(take, self._catalog), marks_of(take.media_id)
            take = structs.replace(take, query=request.query, used=self._uses.of(take.media_id, take.span))
            take = structs.replace(take, marks=marks.over(take.span), resolve=marks.resolve)
            return structs.replace(
                take, people=cast.on_screen(take.span), speakers=cast.speaking(take.span, take.media_fps)
            )

        def hit_of(*retakes: Match) -> Hit:
            best, *similar = map(named_take_of, retakes)
            picture = self._pictures.of(retakes[0].clip, best.span)
            picture = picture and structs.replace(picture, query=request.query)
            return Hit(**structs.asdict(best), similar=tuple(similar), picture=picture)

        def hidden_hit_of(match: Match) -> HiddenHit:
            rejection_ids = tuple(rejection.rejection_id for rejection in rejected.hiding(match))
            return HiddenHit(**structs.asdict(hit_of(match)), rejection_ids=rejection_ids)

        total = None
        if is_complete:
            confident = [match for match in matches if verdicts.is_confident(match)]
            total = len(shown_and_hidden(confident, rejected.hiding, len(confident), retakes)[0])
        return structs.replace(
            found,
            hits=[hit_of(*retakes) for retakes in shown],
            total=total,
            more=total is None or total > len(shown),
            hidden_hits=[hidden_hit_of(match) for match in hidden],
            hidden=len(hidden),
            gone=len(locator.gone),
            notes=[*found.notes, *dict.fromkeys(notes), *[_refuted_note(refuted)] * bool(refuted)],
        )

    def _folding(self) -> Callable[[Match, Match], bool]:
        """Whether two matches are one hit."""
        retakes = Retakes(cache(self._visible.seen_in))
        return lambda one, other: retakes.are(one, other) or self._same_event.are_one_line(one, other)

    def _gather(
        self, request: Search, readings: list[Reading], locator: Locator, rejected: RejectedHits, verdicts: Verdicts
    ) -> Gathered:
        """Ranking knows nothing of verdicts, so it is asked for enough to replace what they may move."""
        deeper = structs.replace(request, top_k=min(request.top_k + verdicts.noes, MAX_TOP_K))
        matches, is_complete, notes = self._gatherer.gather(deeper, readings, locator, rejected)
        if is_complete and (yeses := verdicts.yeses_beyond(matches)):
            wider = structs.replace(deeper, top_k=min(len(matches) + _NEAR_MISSES_LIFTED, MAX_TOP_K), nearest=True)
            # A near miss whose file has gone is not to be reported as a hit that has.
            apart = Locator(self._footage.locations, ())
            near_misses = self._gatherer.gather(wider, readings, apart, rejected).matches
            matches = matches + [
                each for each in near_misses if yeses.lifts(each) and locator.finds(each.clip.media_id)
            ]
        return Gathered(verdicts.reordered(matches), is_complete, notes)


def _refuted_note(hits: int) -> str:
    return f"{hits} {'hit is now a near miss' if hits == 1 else 'hits are now near misses'}, since the model said no."
