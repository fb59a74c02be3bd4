"""How words are written for SQLite's full-text search, in the catalog and in the library."""

import re
import unicodedata

TOKENIZER = "porter unicode61 remove_diacritics 2"
# These scripts put no spaces between words, so each character counts as one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def indexable(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", re.sub("[\x00-\x1f]", " ", text)))


def words_of(text: str) -> list[str]:
    """Split at spaces and punctuation. Combining marks stay with their letters."""
    spaced = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in indexable(text))
    return spaced.split()


def phrase(words: list[str]) -> str:
    """Quoted, so that a word such as NEAR or OR stays a word."""
    return f'"{" ".join(words)}"'


def all_of(words: list[str]) -> str:
    return " ".join(phrase([word]) for word in words)
