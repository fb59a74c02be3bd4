"""What a query's words ask for around its names: "Maria and Tom at a table", "where Maria talks about money"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from video_harness.search.meaning.topic import Asking, topic_of
from video_harness.search.people.mentions import PREPOSITIONS, Mention

_BETWEEN_NAMES = re.compile(r",? (?:and|or|with|&) |, ?| ")
_POSSESSIVE = re.compile("^['\u2019]s\\b")
_ASKS_WHERE = re.compile(r"^(?:where|when)(?: (?:is|are|does|do|did))?(?: |$)")
_ASKS_WHAT_IS_SAID = re.compile(r"^what (?:does|do|did) ")
_SAYS_A_QUOTE = re.compile(r"\b(?:says?|said|saying)$")
_NOT = re.compile(r"(?:\b(?:but|and) )?\bnot $")
_LOOSE_ENDS = re.compile(r"^(?:[, ]|(?:and|with)\b)+|(?:[, ]|\b(?:and|with))+$")
_ONLY_THERE = re.compile(
    r"(?:someone|people)?"
    r"(?: ?\b(?:is|are|appears?|together|visible|shots?|clips?|takes?|footage|seen|on screen"
    r"|in (?:the )?(?:frame|shot|picture)))*"
)


class Party(NamedTuple):
    """Names that stand together."""

    mentions: list[Mention]
    is_either: bool = False

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end


class Report(NamedTuple):
    """A query that says that someone speaks of something."""

    whole: str
    topic: str
    topic_start: int


def parties_in(subject: str, mentions: Sequence[Mention]) -> list[Party]:
    parties = list[Party]()
    for mention in mentions:
        if parties and _BETWEEN_NAMES.fullmatch(between := subject[parties[-1].end : mention.start]):
            parties[-1] = Party([*parties[-1].mentions, mention], parties[-1].is_either or " or " in between)
        else:
            parties.append(Party([mention]))
    return parties


def report_in(subject: str, has_quote: bool) -> Report | None:
    if has_quote and _SAYS_A_QUOTE.search(subject):
        return Report(subject, "", len(subject))
    whole = _ASKS_WHAT_IS_SAID.sub("", subject)
    if (topic := topic_of(whole, whole)).asking is not Asking.REPORTED:
        return None
    said = " ".join(whole.split()[-len(topic.text.split()) :])
    return Report(whole, said.removeprefix("about "), len(subject) - len(said))


def is_ruled_out(party: Party, subject: str) -> bool:
    return bool(_NOT.search(subject[: party.start]))


def is_spoken_to(party: Party, subject: str) -> bool:
    return subject[party.end :].startswith(" about ")


def is_in_a_question(party: Party, subject: str) -> bool:
    """No picture answers "why did Maria leave?"."""
    return topic_of(subject, subject).asking is Asking.QUESTION and not _ASKS_WHERE.match(subject) and party.start > 0


def without_names(subject: str, parties: Sequence[Party]) -> str:
    """What the picture should show besides them. The model knows no Maria, but it knows someone on a bicycle."""
    for party in reversed(parties):
        before, after = subject[: party.start], subject[party.end :]
        stand_in = "people" if len(party.mentions) > 1 and not party.is_either else "someone"
        if _POSSESSIVE.match(after):
            stand_in, after = "", after[2:]
        elif is_ruled_out(party, subject):
            stand_in, before = "", _NOT.sub("", before)
        elif not _is_part_of_the_action(_ASKS_WHERE.sub("", before), after):
            stand_in = ""
        subject = f"{before}{stand_in}{after}"
    rest = _LOOSE_ENDS.sub("", _ASKS_WHERE.sub("", " ".join(subject.split())))
    return "" if _ONLY_THERE.fullmatch(rest) else rest


def _is_part_of_the_action(before: str, after: str) -> bool:
    """It is not in "Maria, outside", "Maria outdoors" or "a dog and Maria"."""
    if before.strip():
        return not re.search(r"(?:,|\band|\bwith) $", before) or after.startswith(" ")
    words = after.split() if after.startswith(" ") else []
    return (
        bool(words)
        and words[0] not in ("and", "with")
        and (words[0].endswith("ing") or (len(words) > 1 and (words[0] in PREPOSITIONS or words[0].endswith("s"))))
    )
