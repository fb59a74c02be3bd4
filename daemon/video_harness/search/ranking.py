"""Finds the best matches for a query, fusing what is seen, said, written and named."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import partial

from video_harness.passes.speech import SPEECH
from video_harness.search.exclusions import Exclusions, overlaps
from video_harness.search.marked import Marked, MarkedWords, fused_with_marks
from video_harness.search.matches import Match, MatchesIn, every_shot, name_matches, whole_clip, word_matches
from video_harness.search.meaning.meant import Meant, fused_with_words
from video_harness.search.people.turns import kept_to
from video_harness.search.picture_search import PictureSearch
from video_harness.search.query import key_words_of
from video_harness.search.scoring import CERTAIN, CUT_OFF, NAME_SCORE, WORD_SCORES
from video_harness.search.sounds import sound_matches
from video_harness.search.spans import EVERY_FRAME, Spans
from video_harness.search.syntax import Query, Term
from video_harness.search.targets import Target
from video_harness.search.words import Closeness, EvidenceByMedia, find_term, find_words
from video_harness.store.catalog import Among, Catalog
from video_harness.store.clip import Clip, Vectors
from video_harness.store.word_index import words_of

# A phrase of this many words is unlikely to be said or written by chance, so finding it verbatim is strong evidence.
_DISTINCTIVE_WORDS = 3
_A_HAIR = 1e-4


@dataclass
class Ranking:
    catalog: Catalog
    target: Target
    among: Among
    is_findable: Callable[[str], bool]
    """False for media that has been deleted or overwritten."""
    count: int
    nearest: bool = False
    named: Callable[[list[str], bool], set[str]] = lambda words, as_phrase: set()
    """The media whose names hold all of some words, or hold them as a phrase."""
    marked: MarkedWords = field(default_factory=MarkedWords)
    exclusions: Exclusions = field(default_factory=Exclusions)
    spans: Mapping[str, Spans] = field(default_factory=dict)
    """Where to look in each media that is not to be searched whole."""
    files_named: Set[str] = frozenset()
    """The media whose file name the query is."""
    meant: Meant = field(default_factory=Meant)

    def listing(self, media_ids: Iterable[str]) -> list[Match]:
        """Every shot that is not excluded, in the order given. Certain, unless a guess about its picture let it in."""
        shots = partial(every_shot, score=CUT_OFF if self.exclusions.guesses else math.inf)
        return self._first_admitted(media_ids, shots)

    def matches(self, query: Query) -> list[Match]:
        """Best first."""
        by_file_name = self._first_admitted(self._in_scope(self.files_named), partial(whole_clip, score=math.inf))
        others = [match for match in self._matches(query) if not any(_overlap(match, each) for each in by_file_name)]
        return (by_file_name + others)[: self.count]

    def _matches(self, query: Query) -> list[Match]:
        if query.required:
            found = self._phrase_matches(query)
            if found or any(term.pass_name for term in query.required):
                return found
            # The phrase is nowhere said or written, so its quotes were only punctuation.
            return self._picture_matches({})
        evidence = find_words(self.catalog, query.subject, self.among)
        pictures = [] if query.skips_picture else self._picture_matches(evidence)
        thoughts = [
            each for media_id in self.meant.media_ids for each in self._admitted_in(media_id, self.meant.matches_in)
        ]
        words = fused_with_words(self._word_matches(evidence, pictures), thoughts)
        named = self.named(key_words_of(query.subject), False)
        fused = [_with_other_evidence(match, words, named) for match in pictures]
        words = [match for match in words if not any(_is_the_same_writing(other, match) for other in pictures)]
        fused, marked = fused_with_marks(fused, self._mark_matches(self.marked.with_words(query.subject)))
        unmatched = named - {match.clip.media_id for match in pictures + words + marked if match.score >= CUT_OFF}
        by_name = self._name_matches(unmatched, NAME_SCORE)
        # A shot that is a hit by its clip's name must not be listed again as a near miss by its picture.
        fused = [match for match in fused if not any(_overlap(match, other) for other in by_name)]
        others = _placed_among_pictures(marked + words + by_name, pictures, query.subject, self.meant.asks_for_speech)
        sounds = sound_matches(self.catalog, query.subject, self.among, self._admitted_in, self.count, pictures)
        return heapq.nlargest(self.count, fused + others + sounds, key=lambda match: match.score)

    def _picture_matches(self, evidence: EvidenceByMedia) -> list[Match]:
        search = PictureSearch(self.catalog, self.target, evidence, self._admitted_in, self.count, self.nearest)
        return search.best_among(self.among)

    def _word_matches(self, evidence: EvidenceByMedia, pictures: list[Match]) -> list[Match]:
        """Enough to fill the results, and all those in clips that have picture matches, to be fused with them."""

        def matches(clip: Clip, _vectors: Vectors, within: Spans) -> list[Match]:
            return sorted(word_matches(clip, within, evidence[clip.media_id]), key=lambda match: -match.score)

        closest = {
            media_id: max((each.closeness for each in found if not each.found.is_caption), default=Closeness.SCATTERED)
            for media_id, found in evidence.items()
        }
        pictured_media, words, by_score = {match.clip.media_id for match in pictures}, list[Match](), Counter[float]()
        for media_id in sorted(filter(closest.get, closest), key=lambda media_id: -closest[media_id]):
            as_good = sum(count for score, count in by_score.items() if score >= WORD_SCORES[closest[media_id]])
            if as_good < self.count or media_id in pictured_media:
                words += (found := self._admitted_in(media_id, matches))
                by_score.update(match.score for match in found)
        return words

    def _mark_matches(self, marked: Marked) -> list[Match]:
        return self._first_admitted(marked.media_ids, marked.matches_in)

    def _name_matches(self, media_ids: set[str], score: float) -> list[Match]:
        return self._first_admitted(self._in_scope(media_ids), partial(name_matches, target=self.target, score=score))

    def _in_scope(self, media_ids: Set[str]) -> list[str]:
        return sorted(media_ids if self.among is None else set(media_ids).intersection(self.among))

    def _phrase_matches(self, query: Query) -> list[Match]:
        """The first term gives the ranges. The others, and any plain words, must be there at the same time."""
        first, *others = (find_term(self.catalog, term, self.among) for term in query.required)
        plain = find_words(self.catalog, query.subject, self.among)
        first_marked, *others_marked = map(self.marked.with_term, query.required)
        plain_marked = self.marked.with_words(query.subject)

        def matches(clip: Clip, vectors: Vectors, within: Spans) -> Iterator[Match]:
            in_passages = word_matches(clip, within, first.get(clip.media_id, []), with_captions=True)
            for match in itertools.chain(first_marked.matches_in(clip, vectors, within), in_passages):
                pictured = self.target.scores(clip, vectors)[clip.moments_over(match.span)]
                is_seen = bool((pictured >= CUT_OFF).any())
                subject_holds = not query.subject or is_seen or overlaps(plain, match) or plain_marked.overlaps(match)
                rest = zip(others, others_marked, strict=True)
                if subject_holds and all(overlaps(said, match) or marked.overlaps(match) for said, marked in rest):
                    yield match._replace(score=CERTAIN)

        found = self._first_admitted(media_ids := first_marked.by_media | first, matches)
        if query.required == [Term(query.unquoted)]:
            named = self.named(words_of(query.unquoted), True) - media_ids.keys()
            found += self._name_matches(named, WORD_SCORES[Closeness.VERBATIM])
        return found[: self.count]

    def _first_admitted(self, media_ids: Iterable[str], matches_in: MatchesIn) -> list[Match]:
        """Enough to fill the results. No clip after those is loaded."""
        every = (match for media_id in media_ids for match in self._admitted_in(media_id, matches_in))
        return list(itertools.islice(every, self.count))

    def _admitted_in(self, media_id: str, matches_in: MatchesIn) -> list[Match]:
        """The first matches in one clip that are not excluded. Empty if the clip's file is gone."""
        if (loaded := self.catalog.clip_with_vectors(media_id)) is None:
            return []
        clip, vectors = loaded
        matches = matches_in(clip, vectors, self.spans.get(media_id, EVERY_FRAME))
        turns = self.exclusions.turns.get(media_id)
        admitted = (kept_to(turns, match) for match in matches if self.exclusions.admits(match, vectors))
        clear = (part for match in admitted for part in self.exclusions.clear_parts(match, vectors))
        found = list(itertools.islice(clear, self.count))
        return found if found and self.is_findable(media_id) else []


def _overlap(first: Match, second: Match) -> bool:
    return first.clip.media_id == second.clip.media_id and first.span.overlaps(second.span)


def _is_the_same_writing(picture: Match, text: Match) -> bool:
    """The embedder can read large writing, so one title may match both as a picture and as on-screen text."""
    same_clip = picture.clip.media_id == text.clip.media_id
    return same_clip and picture.score >= CUT_OFF and text.matched == ("text",) and picture.frame in text.span


def _with_other_evidence(picture: Match, word_hits: list[Match], named: set[str]) -> Match:
    if written := next((match for match in word_hits if _is_the_same_writing(picture, match)), None):
        # Use the text's range: it was measured where the writing appears and vanishes, and the picture's is coarser.
        picture = written._replace(score=picture.score, matched=(*picture.matched, "text"), vector=picture.vector)
    is_named = picture.clip.media_id in named and picture.score >= CUT_OFF
    return picture._replace(matched=(*picture.matched, "name")) if is_named else picture


def _placed_among_pictures(
    matches: list[Match], pictures: list[Match], subject: str, asks_for_speech: bool
) -> list[Match]:
    """Scores word and name matches so that neither they nor the confident pictures crowd the others out.

    A long phrase found verbatim ranks above every picture, and so does speech that was asked for. Of a short phrase,
    the first place where it is said and the first where it is written rank just below the best picture. The rest rank
    below the weakest.
    """
    if not (scores := [match.score for match in pictures if match.is_confident_picture]):
        return matches
    is_distinctive, kinds_seen, placed = len(words_of(subject)) >= _DISTINCTIVE_WORDS, set[tuple[str, ...]](), []
    for match in sorted(matches, key=lambda match: -match.score):
        is_verbatim = match.score == WORD_SCORES[Closeness.VERBATIM]
        if match.score < CUT_OFF:
            placed.append(match)
            continue
        if (is_verbatim and is_distinctive) or (asks_for_speech and SPEECH.name in match.matched):
            score = max(match.score, scores[0] + _A_HAIR * (1 + match.score))
        elif is_verbatim and match.matched not in kinds_seen:
            score = scores[0] - _A_HAIR
        else:
            score = min(match.score, scores[-1] - _A_HAIR)
        kinds_seen.add(match.matched)
        placed.append(match._replace(score=max(CUT_OFF, score)))
    return placed
