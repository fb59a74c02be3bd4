"""Divides a turn into stretches from which the speed of its passes can be told."""

from collections.abc import Mapping
from typing import NamedTuple

from video_harness.core.facts import PassName


class Lap(NamedTuple):
    gains: dict[PassName, float]
    spent_s: float


class LapTimer:
    """A lap ends once every unfinished pass has moved on: until then, time has gone on work not yet reported."""

    def __init__(self, fractions: Mapping[PassName, float], began_at: float, models_loaded: int | None) -> None:
        """`models_loaded` is None if the worker has yet to start."""
        self._fractions, self._began_at, self._models_loaded = fractions, began_at, models_loaded

    def lap(self, fractions: Mapping[PassName, float], now: float, models_loaded: int) -> Lap | None:
        """The one that ends now, unless a model was loaded in it, which says nothing of the speed to come."""
        gains = {name: fractions[name] - before for name, before in self._fractions.items()}
        if not any(gains.values()) or any(not gain and fractions[name] < 1 for name, gain in gains.items()):
            return None
        lap = Lap(gains, now - self._began_at) if models_loaded == self._models_loaded else None
        self._fractions, self._began_at, self._models_loaded = fractions, now, models_loaded
        return lap
