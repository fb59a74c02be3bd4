"""The thoughts that lie closest to a topic, each with the evidence that it is what was meant."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from video_harness.core.timebase import FrameRange
from video_harness.passes.speech import SPEECH
from video_harness.store.catalog import Catalog
from video_harness.store.catalog.embeddings import Neighbour
from video_harness.store.clip import Clip, Passage
from video_harness.store.word_index import TOKENIZER, indexable, phrase

_UNRELATED_COSINE = 0.2
# In nats. "What" is about as surprising as the first, and a name or a term as the second.
_COMMON_SURPRISE, _RARE_SURPRISE = 8.5, 16


class Clues(NamedTuple):
    cosine: float
    words_said: float
    """The share of the topic's words that it holds, by their rarity. The model blurs names and numbers."""


class Candidate(NamedTuple):
    media_id: str
    sentences: list[Passage]
    clues: Clues

    @property
    def span(self) -> FrameRange:
        return _span_of(self.sentences)


def candidates_among(
    neighbours: Iterable[Neighbour], catalog: Catalog, surprises: Mapping[str, float]
) -> list[Candidate]:
    """`surprises` has each word of the topic."""
    heard = [
        (neighbour, sentences)
        for neighbour in neighbours
        if neighbour.cosine > _UNRELATED_COSINE and (clip := catalog.clip(neighbour.media_id))
        for sentences in _said_over(neighbour.span, clip)
    ]
    shares = _shares_of(surprises, [sentences for _, sentences in heard])
    return [
        Candidate(neighbour.media_id, sentences, Clues(neighbour.cosine, share))
        for (neighbour, sentences), share in zip(heard, shares, strict=True)
    ]


def text_of(sentences: Sequence[Passage]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _said_over(span: FrameRange, clip: Clip) -> Iterator[list[Passage]]:
    """Subtitles in two languages may share their times, and then each is a candidate."""
    inside = [
        each
        for each in clip.passages
        if each.pass_name == SPEECH.name
        and span.source_in <= each.span.source_in
        and each.span.source_out <= span.source_out
    ]
    for track in sorted({each.track for each in inside}):
        if _span_of(sentences := [each for each in inside if each.track == track]) == span:
            yield sentences


def _span_of(sentences: list[Passage]) -> FrameRange:
    return FrameRange(sentences[0].span.source_in, max(each.span.source_out for each in sentences))


def _shares_of(surprises: Mapping[str, float], texts: list[list[Passage]]) -> list[float]:
    """An index of these few stems words as the catalog's does, and a common word costs no more than a rare one."""
    rarities = {
        word: min(max(each, _COMMON_SURPRISE), _RARE_SURPRISE) - _COMMON_SURPRISE for word, each in surprises.items()
    }
    # A topic of one or two common words cannot be vouched for by them.
    whole, shares = max(sum(rarities.values()), 2 * (_RARE_SURPRISE - _COMMON_SURPRISE)), [0.0] * len(texts)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = '{TOKENIZER}')")
        index.executemany(
            "INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(indexable(text_of(each)) for each in texts)
        )
        for word, rarity in rarities.items():
            for (place,) in index.execute("SELECT rowid FROM texts WHERE texts MATCH ?", [phrase([word])]):
                shares[place] += rarity / whole
    return shares
