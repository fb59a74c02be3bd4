"""The little English needed to tidy a model's tags."""

import re


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FILLER = _word_set("empty n/a na no nobody none not nothing null unclear unknown unspecified")
"""How a tag begins when the model has nothing to say."""

PEOPLE = _word_set(
    "adult adults audience baby boy boys child children couple crowd family girl girls guy kid kids lady man men "
    "pedestrian pedestrians people person persons player players teenager toddler woman women worker workers"
)
SIGNS_OF_PEOPLE = PEOPLE | _word_set("dressed he her his individual individuals she someone wearing wears")

_FUNCTION_WORDS = _word_set("a an and are at by in into is it of on or some that the there they to with")


def content_words(text: str) -> list[str]:
    """In lower case and in order, each once."""
    words = re.findall(r"\w+", text.lower())
    return list(dict.fromkeys(word for word in words if word not in _FUNCTION_WORDS))


def trim_phrase(phrase: str) -> str:
    """From the first word with a meaning to the last: "a red car with" becomes "red car"."""
    words = phrase.lower().split()
    meaningful = [index for index, word in enumerate(words) if content_words(word)]
    return " ".join(words[meaningful[0] : meaningful[-1] + 1]) if meaningful else ""
