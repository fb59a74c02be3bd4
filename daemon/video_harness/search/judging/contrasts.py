"""Descriptions that rule each other out. A frame is evidence for one only as far as it fits the others less."""

from video_harness.core.detections import COLOURS

COLOUR_NAMED = {
    **{colour: colour for colour in COLOURS},
    **dict.fromkeys(("crimson", "scarlet", "maroon", "burgundy"), "red"),
    **dict.fromkeys(("navy", "turquoise", "teal"), "blue"),
    **dict.fromkeys(("gray", "silver"), "grey"),
    "violet": "purple",
    "beige": "brown",
    "tan": "brown",
    "cream": "white",
    "mustard": "yellow",
}

OPPOSITES = (
    {"a woman": ("woman", "lady", "girl", "female"), "a man": ("man", "guy", "boy", "male", "gentleman")},
    {"a child": ("child", "kid", "boy", "girl", "baby", "toddler"), "an adult": ("adult",)},
    {"an old person": ("elderly", "old man", "old woman", "old lady", "senior"), "a young person": ()},
    {"at night": ("night", "nighttime", "night-time"), "in daylight": ("daytime", "daylight")},
    {
        # Of the bare words, a picture of a lawn or a porch may fit "indoors" better.
        "a photo taken indoors": ("indoors", "indoor", "interior"),
        "a photo taken outdoors": ("outdoors", "outdoor", "exterior", "outside"),
    },
    {"a black and white photo": ("black and white", "monochrome"), "a colour photo": ()},
    {"a close-up": ("close-up", "closeup", "close up", "macro"), "a wide shot": ("wide shot",)},
    {"seen from above": ("aerial", "overhead", "from above", "high angle"), "seen at eye level": ()},
    {"a sunny day": ("sunny",), "an overcast day": ("overcast", "cloudy"), "indoors": ()},
    {"a cartoon": ("cartoon", "animation", "animated"), "a photo": ()},
    {"a person sitting": ("sitting", "seated"), "a person standing": ("standing",)},
)
"""Each maps the phrases that are compared to the words that ask for them."""


def phrases() -> list[str]:
    """All that the vocabulary needs vectors for."""
    return list(dict.fromkeys(phrase for each in OPPOSITES for phrase in each))
