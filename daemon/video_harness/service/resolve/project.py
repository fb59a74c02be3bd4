"""The project that is open when an operation starts. Every request names it, so none can reach another."""

from collections.abc import Callable
from typing import TypeVar

from video_harness.errors import OutcomeUnknown, ResolveAbsent, ResolveBusy
from video_harness.protocol.primitives import Describe
from video_harness.service.call import Call
from video_harness.service.resolve.pool import MediaPool

T = TypeVar("T")
_ATTEMPTS = 3


def replanning(attempt: Callable[[], T]) -> T:
    """`attempt` reads before it writes, so running it again after a lost reply repeats nothing."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt()
        except OutcomeUnknown:
            continue
    return attempt()


class Project:
    def __init__(self, call: Call) -> None:
        self.call, self.warn, self.ask = call, call.warn, call.resources.hosts.ask
        self.description = self.ask(Describe())
        if self.description.project_id is None:
            raise ResolveBusy("Resolve has no project open. Open one, and try again.")
        self.id = self.description.project_id
        self.pool = MediaPool(call, self.id)


def open_project(call: Call) -> Project | None:
    """None, with a warning that says how to connect, if no host is there. A busy one is an error."""
    try:
        return Project(call)
    except ResolveAbsent as error:
        call.warn(str(error))
        return None
