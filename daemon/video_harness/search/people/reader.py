"""Turns the names in a query into filters, and says how it read them."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.people import VisiblePeople
from video_harness.core.facts import AppearanceKind
from video_harness.passes.speech import SPEECH
from video_harness.search.filters.shot import SHOT
from video_harness.search.meaning.topic import Asking, topic_of
from video_harness.search.people import phrasing
from video_harness.search.people.filter import filter_by
from video_harness.search.people.lookup import NameLookup, folded
from video_harness.search.people.mentions import Mention, Sense, is_capitalised, mentions_in
from video_harness.search.people.phrasing import Party, Report
from video_harness.search.phrases import with_phrases_read
from video_harness.search.readings import as_one_query, readings_of
from video_harness.search.syntax import Condition, Query, Term
from video_harness.store.people import People

_KINDS: tuple[AppearanceKind, ...] = ("face", "voice")


class Read(NamedTuple):
    queries: list[Query]
    notes: list[str]
    advice: list[str]
    """How to have each name read as a word instead."""


@dataclass(frozen=True)
class PeopleReader(Confined):
    """To a confined caller, a name that is only in other footage is a name that nobody has."""

    _footage: Footage
    _people: People
    _visible: VisiblePeople

    @cached_property
    def _names(self) -> dict[AppearanceKind, set[str]]:
        return {kind: {each.name for each in self._visible.named(kind) if each.name} for kind in _KINDS}

    @cached_property
    def lookup(self) -> NameLookup:
        return NameLookup(name for names in self._names.values() for name in names)

    def read(self, typed: str) -> Read:
        reading = _Reading(typed, self)
        queries = [each for query in readings_of(typed) for each in reading.of(query)]
        return Read(queries, list(dict.fromkeys(reading.notes)), list(dict.fromkeys(reading.advice)))

    def as_one_query(self, typed: str) -> Query:
        """With names and phrases as filters, which leaves the words that a model can check a picture against."""
        return _Reading(typed, self).of(with_phrases_read(as_one_query(typed))[0])[0]

    def knows(self, name: str, kind: AppearanceKind) -> bool:
        return name in self._names[kind]

    def is_an_id(self, typed: str, kind: AppearanceKind) -> bool:
        person = self._people.find(typed)
        return bool(person and self._people.ranges_of([person.person_id], kind, self._footage.scope(()).media_ids))


@dataclass
class _Reading:
    _typed: str
    _reader: PeopleReader
    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def of(self, query: Query) -> list[Query]:
        """The likeliest first."""
        query = self._with_names_ruled_out(replace(query, conditions=list(map(self._resolved, query.conditions))))
        if any(each.filter.names_by == "voice" and not each.negated for each in query.conditions):
            return [_as_said(query)]
        if query.skips_picture or not self._reader.lookup.names:
            return [query]
        report = phrasing.report_in(query.subject, bool(query.required))
        # In "he talks about Maria", she is only a word.
        head = query.subject[: report.topic_start] if report else query.subject
        mentions = list(mentions_in(head, self._typed, self._reader.lookup))
        if not report:
            return self._seen(query, mentions)
        names = [each for each in mentions if each.sense is not Sense.WORD]
        return self._heard(query, report, phrasing.parties_in(head, names))

    def _resolved(self, condition: Condition) -> Condition:
        if (kind := condition.filter.names_by) is None:
            return condition
        typed, lookup = condition.typed_value.strip(), self._reader.lookup
        if names := lookup.meant_by(typed):
            self._note_doubts(typed, names, kind)
            return _condition(kind, names, condition.negated)
        if self._reader.is_an_id(typed, kind):
            return condition
        spellings = {folded(part): name for name in lookup.names for part in (*name.split(), name)}
        close = difflib.get_close_matches(folded(typed), spellings, 1)
        remedy = (
            f"Did you mean {condition.filter.spelled(spellings[close[0]])}?" if close else "Name them under People."
        )
        self.notes.append(f'Nobody is named "{typed}"{", so nobody was left out" * condition.negated}. {remedy}')
        return condition._replace(value=())

    def _with_names_ruled_out(self, query: Query) -> Query:
        excluded, conditions = list[Term](), list(query.conditions)
        for term in query.excluded:
            mention = None if term.pass_name else next(mentions_in(term.text, self._typed, self._reader.lookup), None)
            if not mention or mention.text != term.text:
                excluded.append(term)
            elif mention.sense is not Sense.NAME:
                excluded.append(term)
                self._note_as_word(mention, minus="-")
            elif self._knows(mention, "face"):
                conditions += self._conditions("face", Party([mention]), negated=True)
            else:
                excluded.append(term)
                self._note_doubts(mention.text, mention.names, "face")
        return replace(query, excluded=excluded, conditions=conditions)

    def _seen(self, query: Query, mentions: list[Mention]) -> list[Query]:
        """Where they are on screen, and then wherever the words themselves are said, written or in a clip's name."""
        usable = list[Mention]()
        for mention in mentions:
            if mention.sense is Sense.WORD or phrasing.is_in_a_question(Party([mention]), query.subject):
                self._note_as_word(mention)
            elif self._knows(mention, "face") or mention.text == query.subject:
                usable.append(mention)
            else:
                self._note_doubts(mention.text, mention.names, "face")
        if not usable:
            return [query]
        sure = [each for each in usable if each.sense is Sense.NAME]
        readings = [self._showing(query, usable)]
        if sure != usable:
            readings.append(self._showing(query, sure) if sure else query)
        if sure and not query.required:
            readings.append(replace(query, skips_picture=True))
        if sure or any(is_capitalised(each.text, self._typed) for each in usable):
            readings[0].leads = True
        return readings

    def _showing(self, query: Query, mentions: list[Mention]) -> Query:
        parties, conditions = phrasing.parties_in(query.subject, mentions), list(query.conditions)
        for party in parties:
            kind: AppearanceKind = "face" if self._knows(party.mentions[0], "face") else "voice"
            conditions += self._conditions(kind, party, phrasing.is_ruled_out(party, query.subject))
        showing = replace(query.about(phrasing.without_names(query.subject, parties)), conditions=conditions)
        # Only now does "close-up of Tom" prove to be of a person, who has a shot size.
        sized = with_phrases_read(showing)[0]
        return sized if {each.filter.name for each in sized.conditions[len(conditions) :]} == {SHOT.name} else showing

    def _heard(self, query: Query, report: Report, parties: list[Party]) -> list[Query]:
        parties = [each for each in parties if not phrasing.is_spoken_to(each, query.subject)]
        if not parties:
            return [query]
        *others, speakers = parties
        kind: AppearanceKind = "voice" if all(self._knows(each, "voice") for each in speakers.mentions) else "face"
        for mention in speakers.mentions:
            if not self._knows(mention, "voice"):
                whom = _listed(mention.names)
                self.notes.append(f"The voice of {whom} is not known, so anyone may be speaking in these hits.")
        conditions = [*query.conditions, *self._conditions(kind, speakers._replace(is_either=True))]
        conditions += [each for party in others for each in self._conditions("face", party)]
        said = _as_said(replace(query.about(report.topic), conditions=conditions, report=report.whole))
        quoted = replace(query.about(""), required=[*query.required, Term(query.subject, SPEECH.name)])
        return [said] if query.required else [said, quoted]

    def _conditions(self, kind: AppearanceKind, party: Party, negated: bool = False) -> list[Condition]:
        for mention in party.mentions:
            how = "-" * negated + filter_by(kind).spelled(mention.names[0] if len(mention.names) == 1 else mention.text)
            also = ", and also as a word" * (mention.sense is Sense.EITHER and kind == "face")
            self.advice.append(f'Read "{mention.text}" as {how}{also}. Put it in double quotes for the word alone.')
            self._note_doubts(mention.text, mention.names, kind)
        groups = [party.mentions] if party.is_either else [[each] for each in party.mentions]
        return [_condition(kind, [name for each in group for name in each.names], negated) for group in groups]

    def _knows(self, mention: Mention, kind: AppearanceKind) -> bool:
        return any(self._reader.knows(name, kind) for name in mention.names)

    def _note_as_word(self, mention: Mention, minus: str = "") -> None:
        kind: AppearanceKind = "face" if self._knows(mention, "face") else "voice"
        spelled = _listed(minus + filter_by(kind).spelled(name) for name in mention.names)
        self.notes.append(f'Read "{mention.text}" as a word. For the person, write {spelled}.')

    def _note_doubts(self, typed: str, names: Sequence[str], kind: AppearanceKind) -> None:
        if len(names) > 1:
            self.notes.append(f'"{typed}" may be {_listed(names)}, so it stands for each. Give a whole name to choose.')
        for name in names:
            if not self._reader.knows(name, kind):
                self.notes.append(f"The {kind} of {name} is not known. Give it that name under People.")


def _condition(kind: AppearanceKind, names: Sequence[str], negated: bool) -> Condition:
    return Condition(filter_by(kind), tuple(names), _listed(names), negated)


def _as_said(query: Query) -> Query:
    """Beside a speaker, words are what that speaker says."""
    if query.required:
        in_speech = [Term(term.text, term.pass_name or SPEECH.name) for term in query.required]
        return replace(query, required=in_speech).about(query.subject)
    if not query.subject:
        return query
    is_plain = topic_of(query.subject, query.subject).asking is Asking.PLAIN
    report = query.report or "someone talks about " * is_plain + query.subject
    return replace(query, skips_picture=True, report=report)


def _listed(texts: Iterable[str]) -> str:
    return " or ".join(texts)
