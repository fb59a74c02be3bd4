"""What the camera pass keeps of each picture, and the stretches that it judges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.core.facts import MediaFacts
from video_harness.core.timebase import FrameRange
from video_harness.media.motion.flow import GREY_PX
from video_harness.media.picture import Picture
from video_harness.passes.camera.flaws.looks import Look, look_at

_LOOKS_PER_S = 2


class Stretch(NamedTuple):
    """Up to about a minute of one shot. Where a shot is longer, its stretches overlap by a few seconds."""

    span: FrameRange
    shot: FrameRange
    """Without its dissolves."""
    facts: MediaFacts


class Seen(NamedTuple):
    grey: NDArray[np.uint8]
    """Upright and 320 px long, as it was recorded: with no LUT and no tone mapping."""
    look: Look | None
    """Twice a second, since a look costs as much as decoding several pictures."""


def seen_in(facts: MediaFacts, picture: Picture, span: FrameRange) -> Seen:
    """What is kept of a glimpse."""
    is_due = -span.source_in % max(1, round(facts.media_fps / _LOOKS_PER_S)) < span.frames
    return Seen(picture.grey(GREY_PX), look_at(picture) if is_due else None)
