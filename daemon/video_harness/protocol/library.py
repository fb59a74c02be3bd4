"""Operations that look through the library."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from video_harness.media import MediaKind, Transition
from video_harness.protocol.footage import FrameOf, Image, MediaName
from video_harness.protocol.searching import Scope
from video_harness.protocol.table import Request, operation

Offset = Annotated[int, Meta(ge=0, description="Where the page starts: the last page's `next_offset`.")]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most entries on a page.")]


class MediaEntry(Struct, kw_only=True, omit_defaults=True):
    media_id: str | None
    path: str
    passes: list[str]
    """Those that have finished. With none, it cannot be searched yet."""
    kind: MediaKind | None = None
    duration_s: float | None = None
    shots: int | None = None
    offline_drive: str | None = None
    error: str | None = None
    """Why it could not be indexed."""
    bin: str | None = None
    """Where it is in Resolve's media pool."""


class MediaPage(Struct, kw_only=True):
    media: list[MediaEntry]
    total: int
    next_offset: int | None


@operation("list_media", slow=True, read_only=True)
class ListMedia(Request[MediaPage], frozen=True):
    """List footage with its media ids and finished passes: files that failed first, then by path. When Resolve is
    connected its media pool is included, with each clip's `bin`. Index a clip that has no passes with
    clip_describe_start."""

    scope: Scope = ()
    name_contains: str = ""
    offset: Offset = 0
    limit: Limit = 50
    read_pool: Annotated[bool, Meta(description="False does not wait on Resolve, and uses what it last said.")] = True


class DescribedShot(Struct, kw_only=True):
    source_in: int
    source_out: int
    timecode_in: str
    transition: Transition
    captions: list[str]


class ShotPage(Struct, kw_only=True):
    media_id: str
    media_fps: Fraction
    shots: list[DescribedShot]
    total: int
    next_offset: int | None


@operation("clip_shots", slow=True, read_only=True)
class DescribeShots(Request[ShotPage], frozen=True):
    """List a clip's shots in order, with their captions if it has any. Ranges are source frames at `media_fps`, with
    `source_out` exclusive. Use frame to look at one."""

    media_id: MediaName
    offset: Offset = 0
    limit: Limit = 50


@operation("contact_sheet", slow=True, read_only=True)
class GetContactSheet(Request[Image], frozen=True):
    """Show up to 24 frames, such as the best frames of search hits, as one image. Tiles are numbered from 1 in the
    order given."""

    frames: Annotated[tuple[FrameOf, ...], Meta(min_length=1, max_length=24)]


class Folder(Struct, kw_only=True):
    path: str
    parent: str | None
    folders: list[str]
    """Whole paths."""
    media_files: int
    """Directly in it."""
    places: list[str]
    """Where footage usually is: the home folder, Movies, and the drives."""


@operation("browse", slow=True, read_only=True)
class Browse(Request[Folder], frozen=True):
    """List the folders inside a folder on this machine. By default, the user's home folder."""

    path: str = "~"


class PageLink(Struct):
    url: str


@operation("open_page")
class OpenPage(Request[PageLink], frozen=True):
    """Open the web page in the browser, signed in. The link works once, within five minutes."""

    scope: Annotated[str, Meta(description='What to search at first: a folder, or "bin:" for the project.')] = ""
    launch: Annotated[bool, Meta(description="False only gives the link.")] = True
