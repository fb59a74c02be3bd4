"""The project that is open when an operation starts. Every request names it, so none can reach another."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import OutcomeUnknown, ResolveAbsent, ResolveBusy
from video_harness.edit.marker_types import MarkerTypes
from video_harness.home import Home
from video_harness.protocol.primitives import (
    Describe,
    ListTimelines,
    ReadTrack,
    TimelineFacts,
    TrackItem,
    TrackPage,
    TrackType,
)
from video_harness.protocol.resolve import ResolveStatus
from video_harness.resolve.links.hosts import Hosts
from video_harness.resolve.pool import MediaPool
from video_harness.store.library import Library

T = TypeVar("T")
_ATTEMPTS = 3
_ITEMS_PER_READ = 300


def replanning(attempt: Callable[[], T]) -> T:
    """`attempt` reads before it writes, so running it again after a lost reply repeats nothing."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt()
        except OutcomeUnknown:
            continue
    return attempt()


class Project:
    def __init__(self, caller: Caller, footage: Footage, home: Home, hosts: Hosts, library: Library) -> None:
        self.caller, self.warn, self.ask = caller, caller.warn, hosts.ask
        self._home, self._hosts = home, hosts
        self.description = self.ask(Describe())
        if self.description.project_id is None:
            raise ResolveBusy("Resolve has no project open. Open one, and try again.")
        self.id = self.description.project_id
        self.pool = MediaPool(self.id, caller, footage, hosts, library)

    @cached_property
    def marker_types(self) -> MarkerTypes:
        return MarkerTypes(self._home)

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.description.version)))

    @property
    def is_studio(self) -> bool:
        return "Studio" in self.description.product

    @property
    def has_inclusive_end(self) -> bool:
        """Whether this Resolve has been seen to take `endFrame` as the last frame."""
        return self.id in self._hosts.projects_with_inclusive_end

    def note_inclusive_end(self) -> None:
        self._hosts.projects_with_inclusive_end.add(self.id)

    def writing(self) -> AbstractContextManager[object]:
        return self._hosts.write_lock

    def timelines(self) -> list[TimelineFacts]:
        """None for a confined caller, since a timeline may hold any footage."""
        return [] if self.caller.confinement else self.ask(ListTimelines(project_id=self.id))

    def read_track(self, timeline_id: str, track_type: TrackType, track: int, offset: int = 0) -> TrackPage:
        """All of its items from `offset` on, as one page."""
        items = list[TrackItem]()
        while True:
            request = ReadTrack(
                project_id=self.id,
                timeline_id=timeline_id,
                track_type=track_type,
                track=track,
                offset=offset + len(items),
                limit=_ITEMS_PER_READ,
            )
            page = replanning(partial(self.ask, request))
            items += page.items
            if offset + len(items) >= page.total or not page.items:
                return structs.replace(page, items=items)


@dataclass(frozen=True)
class Resolve(Confined):
    _caller: Caller
    _footage: Footage
    _home: Home
    _hosts: Hosts
    _library: Library

    def status(self) -> ResolveStatus:
        return self._hosts.status()

    def project(self) -> Project:
        return Project(self._caller, self._footage, self._home, self._hosts, self._library)

    def project_if_connected(self) -> Project | None:
        """None, with a warning that says how to connect, if no host is there. A busy one is an error."""
        try:
            return self.project()
        except ResolveAbsent as error:
            self._caller.warn(str(error))
            return None
