"""A description and tags for a picture, from one question to any vision-language model.

Small models describe well and tag badly: asked for a list they fill it, and see a woman in a flower. The description
therefore comes first, and the tags that they tend to invent are kept only where it bears them out.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, Protocol

import msgspec
from PIL import Image

from video_harness.models.captioning.words import FILLER, PEOPLE, SIGNS_OF_PEOPLE, content_words, trim_phrase

TAG_KINDS = ("people", "clothing", "objects", "action", "setting", "shot_size")

# It gives no examples, since small models repeat them.
_PROMPT = "Describe this image in one sentence, then tag what is visible. Answer in JSON."
_MAX_TOKENS = 224  # Ollama spends a good part of these on white space between fields.
_MAX_DESCRIPTION_CHARACTERS = 240
_MAX_TAG_CHARACTERS = 32
_SHOT_SIZES = ("close-up", "medium", "wide")


def _phrases(at_most: int) -> dict[str, Any]:
    phrase = {"type": "string", "pattern": f"^[a-z -]{{1,{_MAX_TAG_CHARACTERS}}}$"}
    return {"type": "array", "items": phrase, "maxItems": at_most}


# The patterns stop a model from looping: they allow one sentence that opens with its subject, then short phrases.
_SENTENCE = rf'^(An?|Two|Three|Several|People) [^."\\\n]{{8,{_MAX_DESCRIPTION_CHARACTERS}}}[.]$'
_FIELDS = {
    "description": {"type": "string", "pattern": _SENTENCE},
    "people": _phrases(2),
    "clothing": _phrases(3),
    "objects": _phrases(3),
    "action": _phrases(2),
    "setting": _phrases(2),
    "shot_size": {"type": "string", "enum": list(_SHOT_SIZES)},
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}
_JSON_TEXT = r'(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*'


class Captioner(Protocol):
    frames_at_once: int
    """How many it is worth giving to `answers`."""

    def answer(
        self,
        image: Image.Image,
        prompt: str,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        *,
        greedy: bool = False,
    ) -> str:
        """With a schema the answer is JSON, though it may be cut off at `max_tokens`.

        With a schema or `greedy` it is the likeliest answer. Otherwise the model may draw one at random.
        """

    def answers(self, images: Sequence[Image.Image], prompt: str, max_tokens: int, schema: dict[str, Any]) -> list[str]:
        """The `answer` for each."""

    def close(self) -> None: ...


class Caption(msgspec.Struct):
    description: str
    tags: dict[str, list[str]]
    """A list, often empty, for each of `TAG_KINDS`."""


def caption_pictures(captioner: Captioner, images: Sequence[Image.Image], *, trust_tags: bool = False) -> list[Caption]:
    answers = captioner.answers(images, _PROMPT, _MAX_TOKENS, _SCHEMA)
    return [read_caption(answer, trust_tags=trust_tags) for answer in answers]


def read_caption(answer: str, *, trust_tags: bool = False) -> Caption:
    """`trust_tags` is for a large model, whose tags are worth most where they add to its sentence."""
    description = _tidy(_read_description(answer))
    offered = {kind: _read_tags(answer, kind) for kind in TAG_KINDS}
    return Caption(description, offered if trust_tags else _believable(offered, description))


def _read_description(answer: str) -> str:
    """Fields are read by pattern, since an answer that was cut off is not valid JSON."""
    if found := re.search(rf'"description"\s*:\s*"({_JSON_TEXT})', answer):
        return _unescape(found[1])
    return "" if answer.lstrip().startswith("{") else answer


def _read_tags(answer: str, kind: str) -> list[str]:
    """The finished strings of a field, less the filler."""
    found = re.search(rf'"{kind}"\s*:\s*(\[[^\]]*|"{_JSON_TEXT}")', answer)
    texts = re.findall(f'"({_JSON_TEXT})"', found[1]) if found else []
    phrases = (trim_phrase(_whole_words(_unescape(text), _MAX_TAG_CHARACTERS)) for text in texts)
    return list(dict.fromkeys(phrase for phrase in phrases if phrase and phrase.split()[0] not in FILLER))


def _unescape(json_text: str) -> str:
    """An answer that was cut off may end in half of a surrogate pair, which could not be stored."""
    return str(json.loads(f'"{json_text}"', strict=False)).encode(errors="ignore").decode()


def _whole_words(text: str, limit_characters: int) -> str:
    """A text that reached its limit ends in the stump of a word."""
    words = text.split()
    return " ".join(words[:-1] if len(text) >= limit_characters and len(words) > 1 else words)


def _tidy(description: str) -> str:
    """One sentence, with each clause once."""
    sentence = _whole_words(description, _MAX_DESCRIPTION_CHARACTERS).rstrip(",.")
    return ", ".join(dict.fromkeys(sentence.split(", "))) + "." if sentence else ""


def _believable(offered: dict[str, list[str]], description: str) -> dict[str, list[str]]:
    described = content_words(description)

    def borne_out(kind: str) -> list[str]:
        return [tag for tag in offered[kind] if set(content_words(tag)) <= set(described)]

    people = [tag for tag in borne_out("people") if PEOPLE.intersection(content_words(tag))]
    sizes = ["close-up"] if re.search("close.?up", description, re.IGNORECASE) else offered["shot_size"]
    return {
        "people": people or [word for word in described if word in PEOPLE],
        "clothing": offered["clothing"] if SIGNS_OF_PEOPLE.intersection(described) else [],
        "objects": [tag for tag in borne_out("objects") if not PEOPLE.intersection(content_words(tag))],
        "action": [tag for tag in borne_out("action") if re.search(r"ing\b", tag)],
        "setting": offered["setting"],
        "shot_size": [size for size in sizes if size in _SHOT_SIZES],
    }
