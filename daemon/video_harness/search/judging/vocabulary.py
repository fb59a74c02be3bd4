"""Everyday nouns with their vectors, and which are kinds of which. `scripts/vocabulary.py` builds it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from video_harness.search.judging import contrasts
from video_harness.store.clip import Vectors
from video_harness.store.noun_vectors import noun_vectors

NOUNS_FILE = Path(__file__).parent / "data" / "nouns.jsonl"
# Someone may be holding anything, and scenery or a very general word may be true beside anything.
_NO_RIVALS = ("person", "other", "top")
_FEW_RIVALS, _NEAREST_RIVALS = 20, 300
_SINGULAR_ENDINGS = {"": "", "s": "", "es": "", "ies": "y", "men": "man"}


class Noun(msgspec.Struct, frozen=True, array_like=True, gc=False):
    word: str
    topic: str
    broader: list[str]
    """The nouns of which it is a kind, and its synonyms."""
    maybe_broader: list[str]
    """The same, in other senses of either word."""
    aliases: list[str]


class Vocabulary:
    def __init__(self) -> None:
        self.nouns = msgspec.json.Decoder(Noun).decode_lines(NOUNS_FILE.read_bytes())
        self._vectors, self.mean = noun_vectors()
        texts = [*(noun.word for noun in self.nouns), *contrasts.phrases()]
        # A phrase that is also a noun keeps the noun's row.
        self._rows = dict(zip(reversed(texts), reversed(range(len(self._vectors))), strict=True))
        self._topics = np.array([noun.topic for noun in self.nouns])
        self._named = {alias: noun for noun in self.nouns for alias in noun.aliases}
        self._named |= {noun.word: noun for noun in self.nouns}
        self._narrower, self._maybe_narrower = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for noun in self.nouns:
            for word in noun.broader:
                self._narrower[word].append(noun.word)
            for word in noun.maybe_broader:
                self._maybe_narrower[word].append(noun.word)

    def noun(self, words: str) -> Noun | None:
        """In the singular or the plural."""
        stems = (words.removesuffix(end) + stem for end, stem in _SINGULAR_ENDINGS.items() if words.endswith(end))
        return next(filter(None, map(self._named.get, stems)), None)

    def vectors(self, texts: Iterable[str]) -> Vectors:
        """For nouns, and the phrases in `contrasts`."""
        return self._vectors[[self._rows[text] for text in texts]]

    def places(self, words: Iterable[str]) -> list[int]:
        """Among the nouns."""
        return [self._rows[word] for word in words]

    def cosines_with(self, vectors: Vectors) -> Vectors:
        """A row for each vector, and a column for each noun."""
        return vectors @ self._vectors[: len(self.nouns)].T

    def nearest_to(self, vector: Vectors) -> tuple[Noun, float]:
        """With its cosine."""
        return _nearest_to(vector.astype(np.float32).tobytes())

    def narrower(self, noun: Noun) -> list[str]:
        """With its synonyms."""
        return self._narrower.get(noun.word, [])

    def rivals_of(self, noun: Noun) -> Vectors:
        """1 for each noun that would be a different thing, and 0 for any that may be true of the very same one."""
        below = (*self.narrower(noun), *self._maybe_narrower.get(noun.word, ()))
        rivals = np.isin(self._topics, _NO_RIVALS, invert=True).astype(np.float32)
        rivals[self.places([noun.word, *noun.broader, *noun.maybe_broader, *below])] = 0
        return rivals

    def close_among(self, rivals: Vectors, noun: Noun) -> Vectors:
        """Those that it could be mistaken for: the rest of its topic, or else the nearest in meaning."""
        if (close := rivals * (self._topics == noun.topic)).sum() >= _FEW_RIVALS:
            return np.asarray(close)
        likeness = rivals * self.cosines_with(self.vectors([noun.word])[0])
        return np.asarray(likeness >= np.sort(likeness)[-_NEAREST_RIVALS], np.float32)


vocabulary = cache(Vocabulary)


@lru_cache(8)
def _nearest_to(vector: bytes) -> tuple[Noun, float]:
    """It reads every noun's vector, and one search asks several times."""
    cosines = vocabulary().cosines_with(np.frombuffer(vector, np.float32))
    return vocabulary().nouns[int(cosines.argmax())], float(cosines.max())
