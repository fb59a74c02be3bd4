"""Reads a brief as an editor writes it: one beat a line, which is a picture to find or something that is said."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from video_harness.core.errors import InvalidRequest, LimitExceeded
from video_harness.protocol.lengths import parse_length, seconds_in
from video_harness.protocol.searching import check_text

MAX_BEATS = 500

_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x00-\x08\x0e-\x1f]")
_DASH = "-\u2013\u2014"
_BULLETS = re.compile(
    rf"""^(?:[{_DASH}+>]\s+|\*\s+|[\u2022\u25e6\u2023\u2043\u25aa\u25cf\u25cb\xb7\uf0b7]\s*|\[[ xX]\]\s+
    |[{_DASH}*](?=[^\W\d]+(?:\s|$)|["\u201c])
    |\d{{1,3}}(?:[.)](?!\d)\s*|(?:\.\d{{1,2}})+\.?\t|:\s+|\s+[{_DASH}]\s+|\s*\t\s*)|\(\d{{1,3}}\)\s+|[a-z][.)]\s+)+""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"^(?:#|//|<!--).*|\s(?:#|//)\s[^\"\u201d]*$")
_QUOTED = re.compile(
    r"""(?:["\u201c\u201e\xab\xbb](?P<double>.+?)["\u201d\u201c\xbb\xab]|['\u2018](?P<single>.+?)['\u2019])[.,]?
    (?:\s*(?:(?:[-\u2013\u2014]\s+)?(?:over|under|/|\||\+|b-?roll:)\s+(?P<covers>.+)|\[(?P<bracketed>.+)\]
      |(?:[-\u2013\u2014]\s*|\()(?P<speaker>[^\W\d][\w .'-]{0,40})\)?))?""",
    re.VERBOSE | re.IGNORECASE,
)
_LABELLED = re.compile(r"(?P<label>[^\W\d][\w .'/-]{0,40}?)\s*(?:\((?P<aside>[\w ./-]+)\))?\s*:(?P<rest>(?:\s|$).*)")
_LABELLED_QUOTE = re.compile(r"(?P<label>[A-Z][\w .'/-]{0,40}?)(?::| says,?|,)\s*(?P<rest>[\"\u201c\u201e\xab].*)")
_BRACKETED = re.compile(r"[(\[](?P<length>[^()\[\]]{1,30})[)\]]")
_LIKE_A_LENGTH = re.compile(
    rf"[{_DASH}~]?[\d.,:; {_DASH}]*\d ?(?:s|secs?|seconds?|min\w*|f|fr|frames?|ms)|[\d:;]{{8,}}"
)
_WITH_UNIT = r"(?:\d{1,3} ?m(?:in)? ?)?\d{1,3}(?:[.,]\d+)? ?(?:s|secs?|seconds?|mins?|minutes?)\.?"
_CLOCK = r"\d{0,2}:[0-5]\d"
_AT_THE_END = re.compile(
    rf"(?:\s*(?:[,;|\t]|\s[{_DASH}=@]|:\s)\s*(?P<set_off>{_WITH_UNIT}|{_CLOCK})|\s+(?:for\s+)?(?P<bare>{_WITH_UNIT}))$",
    re.IGNORECASE,
)
_AT_THE_START = re.compile(rf"^(?P<set_off>{_WITH_UNIT})(?:\s*[:,;|\t]|\s+[{_DASH}]|\s+of)\s*", re.IGNORECASE)
_DECADE = re.compile(r"\b(?:the|his|her|their|my|our|your|early|mid|late) [1-9]0s$", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\b[A-Z]\.)(?<=[.!?])\s+(?![a-z])|(?<=[\u3002\uff01\uff1f])"
)

_VOICE_OVER = re.compile(r"v[./]?o\.?|voice[ -]?over|narrat(?:or|ion)")
_ANYONE = re.compile(r"sot|(?:sound ?)?bite|quote|interview|line|sync|said|someone|somebody")
_B_ROLL = re.compile(r"b[ -]?roll|cutaways?|over|cover")
_PLACE = re.compile(
    r"(?:shot|scene|beat|picture|video|image|open(?:ing)?|intro|start|end(?:ing)?|outro|closing|montage|gv)(?: \d+\w?)?"
)
_SIZES = {
    "wide shot": re.compile(r"wide(?: shot)?|ws|establishing(?: shot)?"),
    "medium shot": re.compile(r"(?:medium|mid)(?: shot)?|ms"),
    "close-up": re.compile(r"close(?:[ -]?up)?|[em]?cu"),
}
_RUNNING_TIME = re.compile(r"length|duration|running time|runtime|trt|total")
_RUNNING_TIME_WISH = re.compile(
    r"(?:(?:keep|make|cut|get) (?:it|this)(?: down)?(?: to| at)?|(?:it |this )?should (?:be|run)|total|length|runtime)"
    r"(?: (?:about|around|under|roughly))?",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"title|brief|notes?|client|project|date|todo")


@dataclass(frozen=True)
class Line:
    text: str
    kind: Literal["picture", "speech"] = "picture"
    length_s: float | None = None
    speaker: str | None = None
    is_cover: bool = False
    """B-roll over the spoken line before it."""
    is_voice_over: bool = False
    may_be_picture: bool = False
    """Only its quotation marks or its colon say that it is spoken."""


@dataclass
class Brief:
    lines: list[Line] = field(default_factory=list)
    length_s: float | None = None
    music: str | None = None
    notes: list[str] = field(default_factory=list)
    """What was not taken as a beat."""


def parse_brief(text: str, *, as_script: bool = False) -> Brief:
    """In a script, each sentence is a line of narration, however the text is wrapped."""
    if text.lstrip().startswith("{\\rtf"):
        raise InvalidRequest("The brief is rich text. Save it as plain text: in TextEdit, Format > Make Plain Text.")
    reader = _Reader()
    rows = [_INVISIBLE.sub("", row) for row in text.splitlines()]
    for number, row in enumerate(rows, 1):
        try:
            (reader.read_prose if as_script else reader.read)(number, row)
        except InvalidRequest as error:
            raise type(error)(f"Line {number} of the brief: {error}") from error
    reader.end_paragraph()
    if not reader.brief.lines:
        raise InvalidRequest("The brief has no beats. Write one a line: a picture to find, or a line in quotes.")
    check_beat_count(len(reader.brief.lines))
    return reader.brief


def check_beat_count(beats: int) -> None:
    if beats > MAX_BEATS:
        raise LimitExceeded(f"The story has {beats:,} beats, and the limit is {MAX_BEATS}. Divide it.")


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if re.search(r"\w", sentence)]


class _Reader:
    def __init__(self) -> None:
        self.brief = Brief()
        self._spoken_indent: int | None = None
        """That of the spoken line which B-roll may still cover."""
        self._paragraph: list[str] = []

    def read(self, number: int, row: str) -> None:
        text, indent = _bare(row), len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
        if not re.search(r"\w", text) or self._is_no_beat(number, text):
            return
        first, *covers = _lines_in(text)
        if first.length_s and first.kind == "picture" and _RUNNING_TIME_WISH.fullmatch(first.text):
            self.brief.length_s = first.length_s
            return
        if first.kind == "speech":
            self._spoken_indent = indent
        elif self._spoken_indent is not None and (first.is_cover or indent > self._spoken_indent):
            first = replace(first, is_cover=True)
        else:
            first, self._spoken_indent = replace(first, is_cover=False), None
        for line in (first, *covers):
            check_text("beat", line.text)
            self.brief.lines.append(line)

    def read_prose(self, number: int, row: str) -> None:
        text = _bare(row)
        if text != row.strip() or not text:
            self.end_paragraph()
        if text and not self._is_no_beat(number, text):
            self._paragraph.append(text)

    def end_paragraph(self) -> None:
        for sentence in sentences_of(" ".join(self._paragraph)):
            check_text("sentence", sentence)
            self.brief.lines.append(Line(sentence, "speech"))
        self._paragraph = []

    def _is_no_beat(self, number: int, text: str) -> bool:
        if not (labelled := _LABELLED.fullmatch(text)):
            return False
        label, value = labelled["label"].lower(), labelled["rest"].strip()
        if not value or _ASIDE.fullmatch(label):
            self.brief.notes.append(f"Line {number} is taken as a heading, and not as a beat: {text}")
        elif _RUNNING_TIME.fullmatch(label):
            self.brief.length_s = parse_length(value)
        elif label == "music":
            self.brief.music = None if value.lower() == "none" else value.strip("\"'\u201c\u201d")
        else:
            return False
        return True


def _bare(row: str) -> str:
    """Without its bullet, number, comment or Markdown emphasis."""
    return _COMMENT.sub("", _BULLETS.sub("", row.replace("**", "").replace("\xa0", " ").strip())).strip()


def _lines_in(text: str) -> list[Line]:
    """One, or a spoken one and its B-roll."""
    text, length_s = _without_length(text)
    labelled = _LABELLED.fullmatch(text) or _LABELLED_QUOTE.fullmatch(text)
    name, rest = (labelled["label"], labelled["rest"].strip()) if labelled else ("", text)
    label = name.lower()
    size = next((size for size, spelled in _SIZES.items() if spelled.fullmatch(label)), None)
    quoted = _QUOTED.fullmatch(rest)
    if size or _B_ROLL.fullmatch(label) or (_PLACE.fullmatch(label) and not quoted):
        picture = f"{size} of {rest}" if size else rest
        return [Line(_tidy(picture), length_s=length_s, is_cover=bool(_B_ROLL.fullmatch(label)))]
    words = quoted and (quoted["double"] or quoted["single"])
    if not (labelled or (words and '"' not in words)):
        return [Line(_tidy(text), length_s=length_s)]
    aside = labelled and labelled.groupdict().get("aside")
    is_voice_over = any(_VOICE_OVER.fullmatch(each.lower()) for each in (label, aside) if each)
    is_role = any(role.fullmatch(label) for role in (_VOICE_OVER, _ANYONE, _PLACE))
    speaker = None if is_role else name or (quoted and quoted["speaker"])
    may_be_picture = not is_role and not (speaker and quoted)
    line = Line(_tidy(words or rest), "speech", length_s, speaker or None, False, is_voice_over, may_be_picture)
    covers = (quoted["covers"] or quoted["bracketed"] or "") if quoted else ""
    return [line, *(Line(_tidy(each), is_cover=True) for each in re.split("[,;]", covers) if each.strip())]


def _without_length(text: str) -> tuple[str, float | None]:
    found = [each for each in _BRACKETED.finditer(text) if _is_a_length(each["length"].strip())]
    if len(found) > 1:
        raise InvalidRequest("it has several lengths. Give each picture a line of its own, indented if it is B-roll.")
    if found:
        rest = f"{text[: found[0].start()].rstrip()} {text[found[0].end() :].lstrip()}"
        return rest.strip(" \t,;|:").removesuffix(" .").removesuffix(" -"), parse_length(found[0]["length"])
    loose = _AT_THE_START.search(text) or (None if _DECADE.search(text) else _AT_THE_END.search(text))
    if loose is None:
        return text, None
    return text[: loose.start()] + text[loose.end() :], parse_length(loose["set_off"] or loose["bare"])


def _is_a_length(text: str) -> bool:
    """Or is meant as one, such as (3-5s), which must not be searched for as words. A year or a decade is not."""
    is_a_year = re.fullmatch(r"\d{4}s?", text)
    return not is_a_year and (seconds_in(text) is not None or bool(_LIKE_A_LENGTH.fullmatch(text.lower())))


def _tidy(text: str) -> str:
    return " ".join(text.split()).rstrip(",; ")
