"""Resolve's count of a clip's frames. Every frame number that leaves for Resolve passes through here."""

from msgspec import Struct

from video_harness.media import MediaFacts
from video_harness.timebase import FrameRange, nearest_frame


class ResolveFrames(Struct, frozen=True):
    span: FrameRange
    doubt: str | None
    """Why Resolve may count differently, to be shown after the file's name."""


def to_resolve_frames(facts: MediaFacts, span: FrameRange) -> ResolveFrames:
    """Source frames count from the first picture. Resolve counts from the container's start, with black until then."""
    lead_in = 0
    if facts.kind == "video":
        lead_in = max(0, nearest_frame(facts.video_start_s - facts.container_start_s, facts.media_fps))
    doubt = None
    if facts.variable_rate:
        doubt = (
            "has a variable frame rate, so Resolve may count its frames differently. "
            "Check the cut points, or transcode it to a constant rate."
        )
    return ResolveFrames(FrameRange(span.source_in + lead_in, span.source_out + lead_in), doubt)
