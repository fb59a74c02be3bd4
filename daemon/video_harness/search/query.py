"""Turns what a person types into what they are looking for."""

import re
import unicodedata

from video_harness.store.word_index import words_of

CAMERA_NAME = (
    r"(?:(?:c|img|mvi|dsc[fn]?|dji|g[hx]|gopr|mah|pxl|vid|clip|zoom)_?\d{4,}|p\d{7}|[a-z]\d{3}_?c\d{3})\w*(?:\.\w+)?"
)
"""As cameras name their files: C0003, IMG_0412.MOV, GX010023, A001_C003. A380 and D7000 are other things."""

# "Find me all the scenes where ..." says nothing about the picture, and pulls its embedding away.
_FOOTAGE = r"(?:scenes?|shots?|clips?|footage|moments?|takes?|videos?|frames?|parts?|b-?roll)"
_REQUEST = re.compile(
    rf"""(?:(?:please|(?:can|could)\ you)\ )*
    (?:(?:find|show\ me|search\ for|look(?:ing)?\ for|get\ me|give\ me|i\ (?:need|want))\ (?:me\ )?)?
    (?:(?:(?:all\ (?:of\ )?)?(?:the|an?|any|some|every|all)\ )?{_FOOTAGE}
       \ (?:where|when|in\ which|with|of|showing|featuring|containing|that\ (?:shows?|ha(?:s|ve)|contains?))
       \ (?:there\ (?:is|are)\ )?)?""",
    re.VERBOSE,
)
# Nor does a script's "cut to" or "we see". They stay in the subject, since they may be what someone says.
_DIRECTION = re.compile(
    r"""(?:(?:and|then|next|first|finally|now),?\ )*
    (?:we\ (?:see|watch)|show(?=\ (?:the|an?)\ )|cutaways?\ (?:of|to)|where(?:['\u2019]s|\ is|\ are)(?=\ the\ )
      |(?:we\ |it\ )?(?:(?:open|start|begin|end|finish)(?:e?s)?\ (?:on|with)
                      |(?:cut|dissolve)s?\ (?:back\ |away\ )?to|fades?\ (?:in|up)\ on))\ """,
    re.VERBOSE,
)
_WANTED_FOOTAGE = re.compile(
    rf"""(?:(?:is\ there|are\ there|do\ (?:we|you)\ have)\ )?(?:(?:the|an?|any|some)\ )?
    (?:(?:good|nice|great|best|lovely|beautiful)\ )?{_FOOTAGE}\ (?:of|with|showing)\ """,
    re.VERBOSE,
)
_AFTERTHOUGHT = re.compile(r",? (?:pl[sz]|again)$")
_QUOTES = re.compile(r"""["“”„«»「」]|(?<!\w)['\u2018\u2019]|['\u2018\u2019](?!\w)""")
# fmt: off
_FILLER = frozenset({
    "a", "an", "and", "are", "at", "by", "for", "from", "her", "his", "in", "is", "it", "its", "of", "on", "seen",
    "some", "somebody", "someone", "that", "the", "their", "there", "to", "wearing", "who", "with",
})
# fmt: on


def subject_of(query: str, may_be_empty: bool = False) -> str:
    """The query in lower case, without the request around it, its quotes or its closing punctuation."""
    text = " ".join(_QUOTES.sub(" ", unicodedata.normalize("NFKC", query)).lower().split()).strip(" .,;:!?。¿¡")
    subject = _REQUEST.sub("", f"{text} ", count=1).strip().removesuffix(" please").rstrip(", ")
    return subject if may_be_empty else subject or text


def picture_in(subject: str) -> str:
    """The part that says what is to be seen."""
    for opening in (_DIRECTION, _WANTED_FOOTAGE):
        subject = subject[found.end() :] if (found := opening.match(subject)) else subject
    return _AFTERTHOUGHT.sub("", subject)


def opens_with_a_request(query: str) -> bool:
    return bool((opening := _REQUEST.match(query.strip().lower())) and opening[0])


def key_words_of(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in _FILLER]
