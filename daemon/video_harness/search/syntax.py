"""Reads the parts of a query: words, phrases, exclusions and filters."""

import difflib
import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from video_harness.search.filters.table import (
    Filter,
    FootageFilter,
    PhraseFilter,
    filter_named,
    filters,
    phrase_filters,
)
from video_harness.search.query import picture_in, subject_of
from video_harness.store.word_index import words_of

_PART = re.compile(
    r'(?P<minus>-(?=[^\W\d]|"))?(?:(?P<name>[a-z]+):(?P<gap>\s)?)?(?:"(?P<quoted>[^"]*)"|(?P<bare>\S+))', re.IGNORECASE
)


class Term(NamedTuple):
    """Words to be found just as they were typed."""

    text: str
    pass_name: str | None = None
    """None for anywhere."""

    @property
    def spelled(self) -> str:
        name = next((f"{each.name}:" for each in phrase_filters() if each.needs == self.pass_name), "")
        return f'{name}"{" ".join(self.text.split())}"'


class Condition(NamedTuple):
    """One use of a filter."""

    filter: FootageFilter[Any]
    value: Any
    """As the filter's parser returned it."""
    typed_value: str
    negated: bool

    @property
    def spelled(self) -> str:
        """The same by whichever of the filter's names it was typed."""
        value = self.value if isinstance(self.value, str) else self.typed_value
        return "-" * self.negated + self.filter.spelled(value)


@dataclass
class Query:
    subject: str = ""
    """The plain words."""
    required: list[Term] = field(default_factory=list)
    excluded: list[Term] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    unquoted: str = ""
    """The subject with its quoted phrases left in place, for when quotes were only punctuation."""
    skips_picture: bool = False
    """The plain words are looked for only in what is said, written and named."""
    report: str = ""
    """Such as "maria talks about money", if the plain words are its topic and are looked for only in speech."""
    leads: bool = False
    """Its hits come before those of other readings, as Maria's shots do before the lines that mention her."""
    mistakes: list[str] = field(default_factory=list)
    """Why parts that are shaped like filters are not valid. They count as words, since stored queries may hold them."""

    def about(self, subject: str) -> "Query":
        """The same, with other plain words."""
        unquoted = " ".join(filter(None, [subject, *(term.text for term in self.required if not term.pass_name)]))
        return replace(self, subject=subject, unquoted=unquoted)

    @property
    def only_narrows(self) -> bool:
        """It has filters or exclusions, and nothing to look for."""
        return not (self.subject or self.required)

    @property
    def has_topic(self) -> bool:
        """Its words may be found by their meaning. Quotes and `said:` ask for the very words."""
        return bool(self.subject) and not self.required

    @property
    def words(self) -> str:
        """Every word that is looked for, wherever it is to be found."""
        return " ".join(filter(None, [self.unquoted, *(term.text for term in self.required if term.pass_name)]))

    @property
    def picture_words(self) -> str:
        """What the picture should show. Beside `said:` or `text:`, a quoted phrase is only looked for as words."""
        if self.skips_picture:
            return ""
        is_beside_words = self.subject and any(term.pass_name for term in self.required)
        return picture_in(self.subject if is_beside_words else self.unquoted)

    @property
    def sought(self) -> str:
        """What is looked for, in one spelling. Filters and exclusions only narrow it, and are left out."""
        return " ".join(filter(None, [self.unquoted, *(term.spelled for term in self.required if term.pass_name)]))

    @property
    def spelled_conditions(self) -> str:
        """The same in whatever order they were typed. Exclusions count only where there is no filter."""
        spellings = {each.spelled for each in self.conditions} or {f"-{term.spelled}" for term in self.excluded}
        return " ".join(sorted(spellings))


def parts_of(typed: str) -> list[re.Match[str]]:
    return list(_PART.finditer(re.sub("[“”„«»]", '"', unicodedata.normalize("NFKC", typed))))


def parse_query(typed: str) -> Query:
    query, plain, unquoted = Query(), [], []
    for part in parts_of(unicodedata.normalize("NFKC", typed).lower()):
        match _meaning_of(part):
            case Condition() as condition:
                query.conditions.append(condition)
            case Term() as term if part["minus"]:
                query.excluded.append(term)
            case Term() as term:
                query.required.append(term)
                unquoted += [] if term.pass_name else [term.text]
            case None:
                plain.append(part[0])
                unquoted.append(part[0])
                query.mistakes += filter(None, [_mistake_in(part)])
    query.unquoted = subject_of(" ".join(unquoted))
    query.subject = subject_of(" ".join(plain), may_be_empty=bool(query.required))
    if typed.strip() and not (query.subject or query.required or query.conditions or query.excluded):
        return Query(subject := subject_of(typed) or typed, unquoted=subject, mistakes=query.mistakes)
    return query


def _meaning_of(part: re.Match[str]) -> Condition | Term | None:
    """None for plain words, and for a filter that is not valid."""
    value, negated = part["bare"] or part["quoted"], bool(part["minus"])
    if not part["name"]:
        return Term(value) if (negated or part["quoted"]) and words_of(value) and not _mistake_in(part) else None
    match filter_named(part["name"]):
        case PhraseFilter() as named if words_of(value):
            return Term(value, named.needs)
        case FootageFilter() as named if value and (parsed := named.parse(value)) is not None:
            return Condition(named, parsed, value, negated)
    return None


def _mistake_in(part: re.Match[str]) -> str | None:
    """Prose has a space after its colon, a link has slashes, and a drive has one letter. The rest means a filter."""
    typed, name = part[0], part["name"]
    if not name and typed.endswith(":") and (named := filter_named(typed.strip("-:"))):
        return f"{typed} needs a value, as in {named.example}."
    if not name or part["gap"] or len(name) == 1 or (part["bare"] or "").startswith("//"):
        return None
    as_words = "To search for those words, put them in double quotes."
    if named := filter_named(name):
        return f"{typed} is not understood. Write it like {named.example}. {named.help}. {as_words}"
    examples = ", ".join(each.example for each in _filters_like(name))
    return f"There is no filter named {name}. Try {examples}. {as_words}"


def _filters_like(name: str) -> list[Filter]:
    """The one that it may be a slip for, or else all of them."""
    return [filters()[close] for close in difflib.get_close_matches(name, filters(), 1, 0.7) or filters()]
