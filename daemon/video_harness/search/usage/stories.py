"""Which frames a stored story holds. The rest of its plan is for `story/`, and is not read."""

from msgspec import Struct

from video_harness.core.serial import from_json
from video_harness.core.timebase import FrameRange
from video_harness.store.library.stories import StoredStory


class _Source(Struct):
    media_id: str


class _Shot(Struct):
    source: _Source
    span: FrameRange


class _Beat(Struct):
    shots: list[_Shot] = []


class _Plan(Struct):
    beats: list[_Beat]
    made_within: str | None = None


def frames_of(story: StoredStory, folder: str | None) -> list[tuple[str, FrameRange]]:
    """With their media. A caller who is kept to a `folder` sees only the stories that were planned within it."""
    plan = from_json(story.plan, _Plan)
    shots = (shot for beat in plan.beats for shot in beat.shots)
    return [(shot.source.media_id, shot.span) for shot in shots] if folder in (None, plan.made_within) else []
