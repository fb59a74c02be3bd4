"""Lets the editor's ratings decide which hits a cut takes."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from msgspec import structs

from video_harness.core.marks import ClipMarks
from video_harness.protocol.searching import Hit, Take
from video_harness.search.spans import complement, intersection, union

_STAR_EARNS, _UNRATED_STARS = 0.04, 2.5
_SHORTEST_S = Fraction(1, 2)


class Chosen(NamedTuple):
    takes: list[Take]
    """In the search's order."""
    avoided: list[Take]
    """Those that would have been taken whole but for frames rated 0."""


def stars_earn(rating: int | None) -> float:
    """To be added to a confidence, so that it decides only among hits that are about as sure."""
    return _STAR_EARNS * ((rating or _UNRATED_STARS) - _UNRATED_STARS)


def chosen_by_rating(hits: Sequence[Hit], count: int, marks_of: Callable[[str], ClipMarks]) -> Chosen:
    def earned(take: Take) -> float:
        ratings = (rating for span, rating in marks_of(take.media_id).ratings() if span.overlaps(take.span))
        return stars_earn(min(ratings, default=None))

    def cleared(take: Take) -> Take | None:
        return _clear_of_rejected(take, marks_of(take.media_id))

    best = [max(filter(None, map(cleared, (hit, *hit.similar))), key=earned, default=None) for hit in hits]
    # The search may put a usable hit before a surer one, which must hold where nothing is rated.
    confidences = list(accumulate((hit.confidence for hit in hits), min))
    worth = {place: confidences[place] + earned(take) for place, take in enumerate(best) if take}
    places = set(sorted(worth, key=lambda place: -worth[place])[:count])
    takes = [take for place, take in enumerate(best) if take and place in places]
    return Chosen(takes, [hit for hit in hits[:count] if cleared(hit) is not hit])


def _clear_of_rejected(take: Take, marks: ClipMarks) -> Take | None:
    """Its longest part that is not rated 0. Words are not cut through."""
    rejected = union(span for span, rating in marks.ratings() if rating == 0 and span.overlaps(take.span))
    if not rejected:
        return take
    span = max(intersection([take.span], complement(rejected)), key=lambda span: span.frames, default=None)
    if span is None or take.words or span.frames < _SHORTEST_S * take.media_fps:
        return None
    # With nothing matched it counts as a plain range, so tidying its ends cannot take those frames back.
    return structs.replace(
        take, **structs.asdict(span), frame=take.frame if take.frame in span else span.middle, matched=()
    )
