"""Keeps what each of the editor's things must hold, going by the replies alone, and compares it with the product."""

from collections import Counter
from collections.abc import Hashable, Iterable
from random import Random
from typing import Any, NamedTuple, Protocol

from benchmarks.soak.caller import Caller, Outcome
from video_harness.protocol.requests import Request

State = tuple[Hashable, ...]


class Change(NamedTuple):
    request: Request[Any]
    after: State


class Subject(Protocol):
    name: str

    def read(self) -> State: ...

    def change(self, state: State, chance: Random, serial: int) -> Change:
        """`state` has just been read, and `serial` is never the same twice."""


class Ledger:
    """For one thread. A subject is read before each change to it, and so after the kills since the last one."""

    def __init__(self, subjects: Iterable[Subject], caller: Caller) -> None:
        self._caller, self._serial = caller, 0
        self._allowed = {subject: [subject.read()] for subject in subjects}

    def change_one(self, chance: Random) -> None:
        subject, self._serial = chance.choice(list(self._allowed)), self._serial + 1
        change = subject.change(self._check(subject), chance, self._serial)
        outcome = self._caller.attempt(change.request)
        self.expect({subject: change.after}, outcome)
        self._caller.tally.work[subject.name] += outcome == "done"

    def expect(self, states: dict[Subject, State], outcome: Outcome) -> None:
        for subject, state in states.items():
            before = self._allowed[subject]
            self._allowed[subject] = {"done": [state], "refused": before, "unknown": [state, *before]}[outcome]

    def check_all(self) -> dict[Subject, State]:
        return {subject: self._check(subject) for subject in self._allowed}

    def _check(self, subject: Subject) -> State:
        found, (expected, *others) = subject.read(), self._allowed[subject]
        if found not in (expected, *others):
            self._caller.tally.compare(subject.name, Counter(found), Counter(expected))
            if Counter(found) == Counter(expected):
                self._caller.tally.fault("lost", f"the order of {subject.name} is {found}, and not {expected}")
        self._allowed[subject] = [found]
        return found
