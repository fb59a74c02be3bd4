"""Ranks each reading of a query, and merges their matches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from video_harness.access.footage import Footage
from video_harness.core.errors import ModelError
from video_harness.media.files.paths import folded
from video_harness.passes.meaning import MEANING
from video_harness.protocol.searching import BY_FILTER, Search
from video_harness.search.encoding import QueryEncoder
from video_harness.search.exclusions import Exclusions
from video_harness.search.filtering import SearchSpace
from video_harness.search.hiding import RejectedHits
from video_harness.search.locator import Locator
from video_harness.search.marked import MarkedWords
from video_harness.search.matches import Match
from video_harness.search.meaning.corrected import CorrectedThoughts
from video_harness.search.meaning.meant import Meant
from video_harness.search.meaning.topic import topic_of
from video_harness.search.query import CAMERA_NAME
from video_harness.search.ranking import Ranking
from video_harness.search.scoring import CUT_OFF
from video_harness.search.syntax import Query
from video_harness.search.targets import Described, Like, LikeBut, Target
from video_harness.search.words import find_term
from video_harness.store.catalog import Catalog
from video_harness.store.library.marks import StoredMarks
from video_harness.store.library.names import Names
from video_harness.store.word_index import words_of

# Retakes fold into one hit, so more are ranked than will be shown.
_MATCHES_PER_HIT = 2
# Counting hits means loading their clips, which in an archive would take several times as long as the search.
_COUNTED_MATCHES, _COUNTED_AMONG_CLIPS = 200, 2000
# Words can lift a thought from this far down by cosine.
_THOUGHTS_WEIGHED = 100
# "dog" describes a picture even if a file is named dog.mp4. "dog.mp4" and "A001" do not.
_FILE_NAME_SIGN = re.compile(r"[._]|[a-z]\d")


class Reading(NamedTuple):
    query: Query
    space: SearchSpace


class Gathered(NamedTuple):
    matches: list[Match]
    """Best first, with the rejected ones in their places."""
    is_complete: bool
    """Whether every confident match is among them."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gatherer:
    _catalog: Catalog
    _encoder: QueryEncoder
    _footage: Footage
    _marks: StoredMarks
    _names: Names
    _thoughts: CorrectedThoughts

    def gather(
        self, request: Search, readings: Sequence[Reading], locator: Locator, rejected: RejectedHits
    ) -> Gathered:
        each = [self._gather_for(request, reading, locator, rejected) for reading in readings]
        if len(each) == 1:
            return each[0]

        def place_of(match: Match) -> tuple[float | str, ...]:
            if match.matched != (BY_FILTER,):
                return 0, -match.score
            path = locator.found[match.clip.media_id].path
            return 1, *_shooting_order(match.clip.facts.shoot_date, str(path)), match.span.source_in

        leading, others = list[Match](), list[Match]()
        for reading, found in zip(readings, each, strict=True):
            for match in found.matches:
                (leading if reading.query.leads and match.score >= CUT_OFF else others).append(match)
        # Once a clip's People field has her name, that says nothing of its other shots.
        led = {match.clip.media_id for match in leading}
        others = [match for match in others if match.matched != ("name",) or match.clip.media_id not in led]
        merged = _without_repeats(sorted(leading, key=place_of) + sorted(others, key=place_of))
        return Gathered(
            merged, all(found.is_complete for found in each), tuple(note for found in each for note in found.notes)
        )

    def _gather_for(self, request: Search, reading: Reading, locator: Locator, rejected: RejectedHits) -> Gathered:
        """Ranks deeper until the matches that are not rejected fill the results, with one to spare."""
        query, space = reading
        wanted = request.top_k * (_MATCHES_PER_HIT if request.group else 1) + 1
        is_counted = not request.nearest and len(space.media_ids) <= _COUNTED_AMONG_CLIPS
        ranking = self._ranking(request, reading, locator, max(wanted, _COUNTED_MATCHES * is_counted))
        notes: tuple[str, ...] = ()
        try:
            ranking.meant = self._meant(request, reading, ranking.count)
        except ModelError as error:
            notes = (f"Speech was searched by its words alone, and not by its meaning. {error}",)
        if not request.is_by_look and (ranking.files_named or re.fullmatch(CAMERA_NAME, query.subject)):
            query = replace(query, skips_picture=True)  # A file's name describes no picture, though some would score.
        is_listing = query.only_narrows and not request.is_by_look
        rank = partial(ranking.listing, self._listed(space)) if is_listing else partial(ranking.matches, query)
        while True:
            matches = space.face.credited(rank()) if space.face else rank()
            has_all = len(matches) < ranking.count
            if has_all or sum(not rejected.hiding(match) for match in matches) >= wanted:
                return Gathered(matches, has_all or matches[-1].score < CUT_OFF, notes)
            ranking.count *= 2

    def _listed(self, space: SearchSpace) -> list[str]:
        """As they were shot, or the likest to a face first."""
        if space.face:
            return [media_id for media_id in space.face.by_media if media_id in space.media_ids]
        path_of = space.first_paths()
        order = {
            media_id: _shooting_order(summary.shoot_date, path_of.get(media_id, ""))
            for media_id in space.media_ids
            if (summary := self._catalog.summary(media_id)) and summary.is_begun
        }
        return sorted(order, key=order.__getitem__)

    def _ranking(self, request: Search, reading: Reading, locator: Locator, count: int) -> Ranking:
        query, space = reading
        may_name_a_file = not query.required and _FILE_NAME_SIGN.search(query.subject)
        files = self._footage.locations.named(query.subject) if may_name_a_file else []
        return Ranking(
            catalog=self._catalog,
            target=self._target(request, query),
            among=space.among,
            is_findable=locator.finds,
            count=count,
            nearest=request.nearest,
            named=self._names.media_with,
            marked=MarkedWords(self._marks, space.among),
            exclusions=self._exclusions(request, query, space),
            spans=space.spans,
            files_named={file.media_id for file in files},
        )

    def _meant(self, request: Search, reading: Reading, count: int) -> Meant:
        """The model is not even loaded for footage that has no transcripts."""
        query, space = reading
        kinds = self._catalog.count_by_passes(space.considered)
        if request.is_by_look or not query.has_topic or not any(MEANING.name in finished for _, finished in kinds):
            return Meant()
        topic = topic_of(query.report or query.subject, request.query)
        vector, surprises = self._encoder.topic(topic.text)
        candidates = self._thoughts.candidates(vector, surprises, space, max(count, _THOUGHTS_WEIGHED))
        return Meant(candidates, topic.asking, request.nearest)

    def _target(self, request: Search, query: Query) -> Target:
        described = self._described(query.picture_words) if query.picture_words else None
        if request.is_by_look and request.like:
            like = Like(self._encoder.example(request.like))
        elif request.is_by_look and request.like_image:
            like = Like(self._encoder.image(request.like_image))
        else:
            return described or Target()
        return LikeBut(like, described) if described else like

    def _exclusions(self, request: Search, query: Query, space: SearchSpace) -> Exclusions:
        like, anywhere = request.like, [term.text for term in query.excluded if term.pass_name is None]
        return Exclusions(
            example=(self._footage.named(like.media_id).media_id, like.frame) if like else None,
            unwanted_words=[find_term(self._catalog, term, space.among) for term in query.excluded],
            unwanted_marks=[MarkedWords(self._marks).with_term(term) for term in query.excluded],
            unwanted_media={each for text in anywhere for each in self._names.media_with(words_of(text), True)},
            unwanted_things=[self._described(text) for text in anywhere],
            only_speech=bool(query.report) and not request.is_by_look,
            turns=space.spans if any(each.filter.names_by == "voice" for each in query.conditions) else {},
        )

    def _described(self, words: str) -> Described:
        return Described(words, self._encoder.words(words)[0])


def _shooting_order(shoot_date: str | None, path: str) -> tuple[str, str]:
    """Cameras number their files, so within a day the path gives the order. Undated clips come last."""
    return shoot_date or "9999", folded(path)


def _without_repeats(matches: list[Match]) -> list[Match]:
    """Two readings may find the same picture, or the same words."""
    kept, by_media = [], defaultdict[str, list[Match]](list)
    for match in matches:
        earlier = by_media[match.clip.media_id]
        if not any(each.span.overlaps(match.span) and each.words == match.words for each in earlier):
            earlier.append(match)
            kept.append(match)
    return kept
