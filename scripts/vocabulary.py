"""Builds the vocabulary against which search weighs a query: everyday nouns from WordNet, with their vectors.

Needs Debian's `wordnet-base` and the `fitting` group of dependencies. Embedding takes about a quarter of an hour.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
from huggingface_hub import hf_hub_download
from wordfreq import zipf_frequency

from benchmarks.text_vectors import text_vectors
from scripts.wordnet import ancestors, irregular_plurals, senses, senses_by_word, uses_in_text
from video_harness.search.judging import contrasts
from video_harness.search.judging.kinds import KINDS_NAMED, TAKEN_FOR
from video_harness.search.judging.vocabulary import NOUNS_FILE, Noun
from video_harness.store.noun_vectors import VECTORS_FILE

_TOPICS = {3: "top", 5: "animal", 6: "artifact", 13: "food", 15: "place", 17: "nature", 18: "person", 20: "plant"}
_SENSES_CONSIDERED = 4
# On the Zipf scale, where 3 is once in a million words.
_LEAST_FREQUENCY, _VAGUE_FREQUENCY = 2.7, 4.6
# Only its list of classes is read. They are fine kinds that are too rare as words, such as breeds and instruments.
_IMAGENET = ("google/vit-base-patch16-224", "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3")
# Words that the rules leave out or misread, each with a word that shares the sense which a picture shows.
# fmt: off
_MEANT_AS = {
    "ball": "game equipment", "bat": "club", "bear": "mammal", "bike": "bicycle", "board": "sheet", "book": "product",
    "branch": "stalk", "bus": "autobus", "can": "container", "drill": "tool", "drink": "beverage", "drone": "aircraft",
    "football": "ball", "glass": "drinking glass", "glasses": "spectacles", "hoodie": "sweatshirt", "human": "person",
    "keyboard": "device", "kid": "child", "kite": "plaything", "magazine": "product", "market": "shop",
    "monitor": "display", "mug": "drinking vessel", "newspaper": "product", "path": "way", "people": "person",
    "phone": "telephone", "plant": "flora", "plate": "flatware", "poster": "signboard", "remote": "remote control",
    "ring": "jewelry", "school": "building", "screen": "display", "sign": "signboard", "sink": "fixture",
    "smartphone": "cellphone", "table": "furniture", "television": "television receiver", "tie": "necktie",
    "top": "shirt", "tv": "television receiver", "van": "truck", "watch": "timepiece",
    "cake": "baked goods", "carrot": "vegetable", "plane": "aircraft", "hot dog": "sandwich", "ski": "runner",
    "wine glass": "wineglass", "cell phone": "cellphone", "potted plant": "houseplant", "sports ball": "ball",
    "shorts": "garment", "trousers": "trouser", "pants": "trouser", "clothes": "clothing", "stairs": "stairway",
}
# General words that people use for more than WordNet's one sense covers.
_ALSO_COVERS = {"food": ("solid food",), "vehicle": ("public transport",), "drink": ("alcoholic drink",)}
_SCENERY = (
    "crowd", "water", "snow", "fire", "cloud", "forest", "light", "smoke", "ice", "sand", "rain", "fog", "sunset",
    "sunrise", "traffic", "wave", "fruit", "field", "park", "wood", "metal", "stone", "concrete", "brick", "paper",
    "hair", "face", "hand", "nature", "landscape", "countryside", "sport", "wedding", "concert", "party", "text",
    "logo", "cartoon", "night", "indoors", "outdoors", "fireworks", "electronics", "moon", "sun", "graffiti",
    "eye", "mouth", "beard", "moustache", "arm", "leg", "foot",
)
# Most of WordNet's words for people say nothing of how they look.
_PEOPLE = (
    "actor", "adult", "artist", "astronaut", "athlete", "baby", "boy", "bride", "businessman", "businesswoman", "chef",
    "child", "cowboy", "customer", "cyclist", "dancer", "doctor", "driver", "farmer", "father", "firefighter",
    "fisherman", "gentleman", "girl", "guy", "hiker", "lady", "man", "mother", "musician", "nurse", "passenger",
    "pedestrian", "photographer", "pilot", "player", "policeman", "presenter", "priest", "reporter", "rider", "runner",
    "scientist", "singer", "skateboarder", "skier", "soldier", "spectator", "student", "surfer", "swimmer", "teacher",
    "technician", "teenager", "toddler", "tourist", "waiter", "woman", "worker",
)
# fmt: on


def everyday_words() -> Iterator[tuple[str, str]]:
    """Each with the sense in which a picture would show it."""
    uses = Counter[tuple[str, bool]]()
    for word, is_noun, count in uses_in_text():
        uses[word, is_noun] += count
    for word, keys in senses_by_word().items():
        is_plural = word in irregular_plurals() or (word.endswith("s") and word[:-1] in senses_by_word())
        if not word.isalpha() or len(word) < 3 or is_plural or uses[word, False] > 3 * uses[word, True] + 2:
            continue
        if (key := next(iter(_visible_senses(word)), None)) and not _may_offend(word):
            topic, frequency = _TOPICS[senses()[key].topic], zipf_frequency(word, "en")
            is_meant = key == keys[0] or (topic in ("animal", "artifact", "food") and frequency < _VAGUE_FREQUENCY)
            if is_meant and topic != "person" and frequency >= _LEAST_FREQUENCY:
                yield word, key


def imagenet_words() -> Iterator[tuple[str, str]]:
    repo, revision = _IMAGENET
    classes = json.loads(Path(hf_hub_download(repo, "config.json", revision=revision)).read_bytes())["id2label"]
    visible_last = sorted(senses().items(), key=lambda each: (each[1].topic in _TOPICS, -int(each[0])))
    key_of = {sense.words: key for key, sense in visible_last}
    for words in (tuple(label.split(", ")) for label in classes.values()):
        if words in key_of:
            yield words[0].lower(), key_of[words]


def chosen_senses() -> dict[str, str | None]:
    chosen: dict[str, str | None] = dict(everyday_words()) | dict(imagenet_words())
    chosen |= {word: chosen.get(word) for word in (*_SCENERY, *TAKEN_FOR)}
    chosen |= {word: chosen.get(word) or next(iter(_visible_senses(word)), None) for word in KINDS_NAMED}
    for word, related in (_MEANT_AS | dict.fromkeys(_PEOPLE, "person")).items():
        meant = senses_by_word()[related]
        own = (key for key in senses_by_word().get(word, ()) if not ancestors(key).isdisjoint(meant))
        chosen[word] = next(own, _visible_senses(related)[0])
    return dict(sorted(chosen.items()))


def nouns() -> list[Noun]:
    chosen = chosen_senses()
    meaning, maybe_meaning = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for word, key in chosen.items():
        for each in filter(None, [key, *(senses_by_word()[other][0] for other in _ALSO_COVERS.get(word, ()))]):
            meaning[each].add(word)
        for each in _visible_senses(word):
            maybe_meaning[each].add(word)

    def noun_for(word: str, key: str | None) -> Noun:
        above = ancestors(key) if key else frozenset()
        maybe_above = above.union(*map(ancestors, _visible_senses(word)))
        broader = {each for sense in above for each in meaning[sense]} - {word}
        maybe_broader = {each for sense in maybe_above for each in meaning[sense] | maybe_meaning[sense]}
        synonyms = {each.lower() for each in senses()[key].words} if key else set()
        aliases = {each for each in synonyms - chosen.keys() if senses_by_word()[each][0] == key}
        aliases = {each for each in aliases if not _may_offend(each)}
        aliases |= {plural for plural, singular in plurals.items() if singular == word and plural not in chosen}
        topic = _TOPICS.get(senses()[key].topic, "other") if key else "other"
        return Noun(word, topic, sorted(broader), sorted(maybe_broader - broader - {word}), sorted(aliases))

    plurals = irregular_plurals() | {"men": "man", "women": "woman"}
    return [noun_for(word, key) for word, key in chosen.items()]


def _visible_senses(word: str) -> list[str]:
    """Not proper names, which have no parents."""
    keys = senses_by_word().get(word, [])[:_SENSES_CONSIDERED]
    return [key for key in keys if senses()[key].topic in _TOPICS and senses()[key].parents]


def _may_offend(word: str) -> bool:
    return any(senses()[key].is_offensive for key in senses_by_word()[word][:2])


def main() -> None:
    listed = nouns()
    NOUNS_FILE.write_bytes(msgspec.json.Encoder().encode_lines(listed))
    vectors = text_vectors(*(noun.word for noun in listed), *contrasts.phrases())
    # All texts share most of their vector, so only the rest is rounded to a byte.
    mean = vectors.mean(axis=0)
    steps = np.abs(vectors - mean).max(axis=0) / 127
    np.savez_compressed(VECTORS_FILE, mean=mean, steps=steps, codes=np.round((vectors - mean) / steps).astype(np.int8))
    print(f"{len(listed)} nouns and {len(vectors) - len(listed)} phrases")


if __name__ == "__main__":
    main()
