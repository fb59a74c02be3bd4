"""Says in which ways a search looked at its footage, and what it could not look at."""

import difflib
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from msgspec import structs

from video_harness.access.footage import ScopedFootage
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.table import JobTable
from video_harness.passes.faces import FACES
from video_harness.passes.framing import FRAMING, UNSIZED
from video_harness.passes.meaning import MEANING
from video_harness.passes.objects import OBJECTS
from video_harness.passes.picture import PICTURE
from video_harness.passes.sounds import SOUNDS
from video_harness.passes.speech import SPEECH
from video_harness.passes.table import pass_named, passes
from video_harness.protocol.searching import Found, Search, Way
from video_harness.search.filtering import Filtering, SearchSpace
from video_harness.search.filters.folder import FOLDER
from video_harness.search.filters.shot import SHOT
from video_harness.search.filters.table import phrase_filters
from video_harness.search.judging.description import describe
from video_harness.search.meaning.topic import Asking, topic_of
from video_harness.search.sounds import asks_for_a_sound
from video_harness.search.syntax import Condition, Query
from video_harness.store.catalog import Catalog


def with_gaps(found: Found, readings: Sequence[Query]) -> Found:
    """A pass that has not run matters if the query names it or what it finds, or if nothing was found.

    Meaning always matters, since nothing in a paraphrase shows that it is one.
    """

    def matters(way: Way) -> bool:
        is_named = _NAMES_WHAT_IT_FINDS.get(way.pass_name)
        return way.needed or not found.hits or bool(is_named and any(map(is_named, readings)))

    return structs.replace(found, gaps=[way for way in found.ways if way.not_searched and matters(way)])


def _names_an_object(query: Query) -> bool:
    described = [query.picture_words, *(term.text for term in query.excluded if term.pass_name is None)]
    return any(describe(words).kinds for words in described)


def _reports_speech(query: Query) -> bool:
    return bool(query.report) or topic_of(query.subject, query.subject).asking is not Asking.PLAIN


_NAMES_WHAT_IT_FINDS: dict[str, Callable[[Query], bool]] = {
    OBJECTS.name: _names_an_object,
    SPEECH.name: _reports_speech,
    MEANING.name: lambda query: query.has_topic,
}


@dataclass(frozen=True)
class Coverage:
    _catalog: Catalog
    _filtering: Filtering
    _jobs: JobTable

    def ways(self, readings: Sequence[Query], request: Search, media_ids: Set[str]) -> list[Way]:
        needed = {term.pass_name for query in readings for term in query.required + query.excluded}
        needed |= {condition.filter.needs for query in readings for condition in query.conditions}
        excludes = any(term.pass_name is None for query in readings for term in query.excluded)
        needed |= {FACES.name} if request.like_by == "face" else set()
        used = {PICTURE.name} if request.is_by_look else set()
        if excludes or any(query.picture_words for query in readings):
            used |= {PICTURE.name, OBJECTS.name}
        if excludes or any(query.unquoted and not query.report for query in readings):
            used |= {each.needs for each in phrase_filters()}
        if any(query.report for query in readings):
            used.add(SPEECH.name)
        if any(asks_for_a_sound(query.subject) and not query.report for query in readings):
            used.add(SOUNDS.name)
        is_transcribed = any(SPEECH.name in finished for _, finished in self._catalog.count_by_passes(media_ids))
        if is_transcribed and not request.is_by_look and any(query.has_topic for query in readings):
            used.add(MEANING.name)
        return [self._way(name, name in needed, media_ids) for name in passes() if name in needed | used]

    def notes(self, query: Query, space: SearchSpace, found: Found) -> list[str]:
        """Why a query's filters left no clip to search, which of them look mistyped, and what they could not judge."""
        if space.considered:
            idle = (self._idle_minus(each, space.scope) for each in query.conditions if each.negated)
            return [*filter(None, idle), *self._unsized(query, space)]
        empty = [each for each in query.conditions if self._leaves_nothing(each, space.scope)]
        if not empty:
            return [f"No clip here passes all of {query.spelled_conditions}."]
        # A folder that has only to be indexed was not mistyped.
        wrong = [each for each in empty if not (each.filter is FOLDER and found.unindexed_folders)]
        return [f"No clip here passes {each.spelled}.{self._suggestion(each, space.scope)}" for each in wrong]

    def _unsized(self, query: Query, space: SearchSpace) -> list[str]:
        if not (sizes := [each for each in query.conditions if each.filter is SHOT]):
            return []
        shots = sum(map(len, self._catalog.labelled_ranges(FRAMING, [UNSIZED], space.considered).values()))
        counted = "1 shot shows" if shots == 1 else f"{shots:,} shots show"
        outcome = "kept" if all(each.negated for each in sizes) else "left out"
        return [f"{counted} nothing that tells a size, such as a person. Those are {outcome}."] * bool(shots)

    def _leaves_nothing(self, condition: Condition, scope: ScopedFootage) -> bool:
        return not self._filtering.space_of(scope, [condition]).considered

    def _idle_minus(self, condition: Condition, scope: ScopedFootage) -> str | None:
        unwanted = condition._replace(negated=False)
        if self._leaves_nothing(unwanted, scope) and (meant := self._nearest_value(unwanted, scope)):
            return f"{condition.spelled} left nothing out. Did you mean -{meant}?"
        return None

    def _way(self, pass_name: str, needed: bool, media_ids: Set[str]) -> Way:
        searched, not_searched = self._searched_and_not(pass_name, media_ids)
        queued = self._queued_for(pass_name, media_ids) if not_searched else None
        indexing = self._searched_and_not(pass_name, queued)[1] if queued else 0
        return Way(pass_name, pass_named(pass_name).label, searched, not_searched, needed, indexing)

    def _queued_for(self, pass_name: str, media_ids: Set[str]) -> frozenset[str]:
        going = (job for job in self._jobs.all() if isinstance(job, IndexJob) and job.state == "running")
        files = (file for job in going if not job.paused for file in job.files if pass_name in file.pending)
        return frozenset(file.media_id for file in files if file.media_id and file.media_id in media_ids)

    def _searched_and_not(self, pass_name: str, media_ids: Set[str]) -> tuple[int, int]:
        declared, searched, not_searched = pass_named(pass_name), 0, 0
        for (kind, finished), clips in self._catalog.count_by_passes(media_ids).items():
            # A clip that lacks the pass which this one follows is counted there.
            if not declared.suits(kind) or (declared.follows and declared.follows not in finished):
                continue
            # A picture is searched as far as it has been indexed, and `not_indexed` counts those that are not done.
            if pass_name in finished or declared is PICTURE:
                searched += clips
            else:
                not_searched += clips
        return searched, not_searched

    def _suggestion(self, condition: Condition, scope: ScopedFootage) -> str:
        meant = None if condition.negated else self._nearest_value(condition, scope)
        return f" Did you mean {meant}?" if meant else f" {condition.filter.if_empty}".rstrip()

    def _nearest_value(self, condition: Condition, scope: ScopedFootage) -> str | None:
        """With the filter's name. None if what was typed is itself a value that the filter offers."""
        values = {value.lower(): value for value in self._filtering.values_of(condition.filter, scope)}
        close = difflib.get_close_matches(typed := condition.typed_value.lower(), values, 1)
        return condition.filter.spelled(values[close[0]]) if close and close[0] != typed else None
