"""Operations behind the page's player. See docs/previews.md."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from video_harness.media import MediaKind, Shot
from video_harness.protocol.footage import MediaName
from video_harness.protocol.table import Request, operation


class Playback(Struct, kw_only=True):
    media_id: str
    kind: MediaKind
    media_fps: Fraction
    frames: int
    timecode_start_count: int
    """Frame 0's count since midnight."""
    timecode_labels_per_second: int
    drop_frame: bool
    shots: list[Shot]
    """Those found so far."""
    offline_drive: str | None
    plays_directly: bool
    preview_type: str
    """The MIME type of its preview segments, with their codecs."""
    segment_frames: int


@operation("playback", slow=True, read_only=True)
class GetPlayback(Request[Playback], frozen=True):
    """Tell a player how to play a clip: from the file itself, or from previews of `segment_frames` frames each."""

    media_id: MediaName


class PlayableFile(Struct):
    path: str


@operation("playback_file", slow=True, read_only=True)
class GetPlayableFile(Request[PlayableFile], frozen=True):
    """Give the path of one preview segment, making it if need be. Without `segment`, give the clip's own file if a
    browser can play that."""

    media_id: MediaName
    segment: Annotated[int, Meta(ge=0)] | None = None
