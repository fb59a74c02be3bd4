"""Learns how fast each pass runs on this machine, to say how long work will take."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from video_harness.core.facts import PassName
from video_harness.passes.rough import ROUGH
from video_harness.passes.table import pass_named

_GUESSED_BYTES_PER_FOOTAGE_S = 1_000_000
_GUESS_WEIGHT_S = 2.0
"""A starting guess counts as this much evidence."""
_HALF_LIFE_S = 300
_ENOUGH_EVIDENCE_S = 5.0
_HD_PIXELS = 1920 * 1080
_ROUNDING_ERROR = 1e-6


class Extent(NamedTuple):
    """How much there is of a file. One that has not been opened has only its size."""

    size_bytes: int
    duration_s: float | None = None
    pixels: int = 0


@dataclass
class Workload:
    """A sum over files."""

    files: float = 0.0
    footage_s: float = 0.0
    hd_footage_s: float = 0.0
    """Weighted by the size of its picture, so that a second of 4K counts as four."""
    unopened_bytes: float = 0.0

    def add(self, file: Extent, share: float) -> None:
        """A negative share takes a file out again."""
        self.files += share
        if file.duration_s is None:
            self.unopened_bytes += share * file.size_bytes
        else:
            self.footage_s += share * file.duration_s
            self.hd_footage_s += share * file.duration_s * file.pixels / _HD_PIXELS


@dataclass
class _Ratio:
    """Of two sums, in which evidence fades as more comes."""

    amount: float = 0.0
    per: float = 0.0

    def add(self, amount: float, per: float, spent_s: float) -> None:
        kept = 0.5 ** (spent_s / _HALF_LIFE_S)
        self.amount, self.per = self.amount * kept + amount, self.per * kept + per

    def starting_from(self, guess: float) -> float:
        return (self.amount + guess * _GUESS_WEIGHT_S) / (self.per + _GUESS_WEIGHT_S)


class SpeedEstimates:
    """Each pass declares its cost. This learns by how much the machine and the footage depart from that."""

    def __init__(self) -> None:
        self._slowness: dict[PassName, _Ratio] = defaultdict(_Ratio)
        self._overall, self._bytes, self._hd = _Ratio(), _Ratio(), _Ratio()

    @property
    def has_evidence(self) -> bool:
        return self._overall.amount >= _ENOUGH_EVIDENCE_S

    def estimate_s(self, pass_name: PassName, work: Workload) -> float:
        if work.files < _ROUNDING_ERROR:
            return 0.0
        slowness = self._slowness[pass_name].starting_from(self._overall.starting_from(1))
        return self._declared_s(pass_name, work) * slowness

    def learn(self, file: Extent, fractions: Mapping[PassName, float], spent_s: float) -> None:
        """Passes that run together share the machine, so each is taken to be as slow as all of them."""
        declared_s = 0.0
        for name, fraction in fractions.items():
            (work := Workload()).add(file, fraction)
            declared_s += self._declared_s(name, work)
        for name in fractions:
            self._slowness[name].add(spent_s, declared_s, spent_s)
        if ROUGH.name not in fractions:  # It decodes next to nothing, so it says little of the others.
            self._overall.add(spent_s, declared_s, spent_s)
        if file.duration_s:
            footage_s = file.duration_s * max(fractions.values())
            self._bytes.add(file.size_bytes * max(fractions.values()), footage_s, spent_s)
            self._hd.add(footage_s * file.pixels / _HD_PIXELS, footage_s, spent_s)

    def _declared_s(self, pass_name: PassName, work: Workload) -> float:
        declared = pass_named(pass_name)
        unopened_s = work.unopened_bytes / self._bytes.starting_from(_GUESSED_BYTES_PER_FOOTAGE_S)
        decoded_s = work.hd_footage_s + unopened_s * self._hd.starting_from(1)
        footage_s = (1 - declared.decoding_share) * (work.footage_s + unopened_s) + declared.decoding_share * decoded_s
        return declared.cost * footage_s + declared.cost_per_clip * work.files
