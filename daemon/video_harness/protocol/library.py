"""Operations that look through the library."""

from typing import Annotated

from msgspec import Meta, Struct

from video_harness.protocol.requests import Request

Offset = Annotated[int, Meta(ge=0, description="Where the page starts: the last page's `next_offset`.")]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most entries on a page.")]


class PageLink(Struct):
    url: str


class OpenPage(Request[PageLink], frozen=True):
    """Open the web page in the browser, signed in. The link works once, within five minutes."""

    OPERATION = "open_page"
    scope: Annotated[str, Meta(description='What to search at first: a folder, or "bin:" for the project.')] = ""
    launch: Annotated[bool, Meta(description="False only gives the link.")] = True


class KnowsPath(Request[bool], frozen=True):
    """Whether the library lists footage at or under a whole path, online or not."""

    OPERATION = "knows_path"
    path: str
