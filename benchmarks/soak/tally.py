"""What has been done so far, and what has gone wrong."""

from collections import Counter
from typing import Literal, get_args

Fault = Literal[
    "lost",
    "doubled",
    "damaged files",
    "wrong errors",
    "hangs",
    "leaked processes",
    "leaked handles",
    "leaked files",
]


class Tally:
    def __init__(self) -> None:
        self.kills, self.work, self.faults = Counter[str](), Counter[str](), Counter[Fault]()

    def fault(self, kind: Fault, detail: str) -> None:
        self.faults[kind] += 1
        print(f"FAULT, {kind}: {detail}", flush=True)

    def compare(self, name: str, found: Counter[object], expected: Counter[object]) -> None:
        if lost := expected - found:
            self.fault("lost", f"{name} lacks {[*lost.elements()]}")
        if doubled := found - expected:
            self.fault("doubled", f"{name} also has {[*doubled.elements()]}")

    def __str__(self) -> str:
        faults = {kind: self.faults[kind] for kind in get_args(Fault)}
        return f"{self.kills.total()} kills ({listed(self.kills)})\n    {listed(self.work)}\n    {listed(faults)}"


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))
