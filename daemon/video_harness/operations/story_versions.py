"""Brings back a story that was planned over, changed or deleted."""

from typing import Annotated

from msgspec import Meta, Struct

from video_harness.core.errors import InvalidRequest
from video_harness.operations.table import Door, operation
from video_harness.protocol.requests import Request
from video_harness.protocol.selects import ListName
from video_harness.story.report import seconds
from video_harness.story.shelf import Shelf

_BRIEF_CHARACTERS = 200


class StoryVersion(Struct):
    revision: int
    brief: str
    """Its start."""
    duration_s: float


class StoryVersions(Request[list[StoryVersion]], frozen=True):
    """List what a story was before it was planned again, changed or deleted, newest first, or bring one back."""

    OPERATION = "story_versions"
    name: ListName
    restore: Annotated[int | None, Meta(description="The revision to bring back. What it replaces is kept too.")] = None


@operation(Door.HTTP | Door.MCP | Door.CLI | Door.FORM, confinable=True)
def story_versions(request: StoryVersions, shelf: Shelf) -> list[StoryVersion]:
    if request.restore is not None:
        plans = {kept.revision: kept.plan for kept in shelf.earlier(request.name)}
        if request.restore not in plans:
            known = ", ".join(map(str, plans)) or "none"
            raise InvalidRequest(f"{request.name!r} has no earlier revision {request.restore}. It has: {known}.")
        shelf.save(request.name, plans[request.restore], shelf.find(request.name))
    return [
        StoryVersion(revision, plan.brief[:_BRIEF_CHARACTERS], seconds(plan, plan.frames))
        for _, revision, plan in shelf.earlier(request.name)
    ]
