"""Checks a pair that timecode has made. That needs far less proof than finding one, since the lag is known."""

from typing import Literal, NamedTuple

import numpy as np

from video_harness.media.waveforms.aligning import likenesses_around
from video_harness.media.waveforms.outline import TICKS_PER_S, Outline

_REACH_TICKS = 3 * TICKS_PER_S
_ON_TIME_TICKS = 8
"""Sound takes this long to reach a camera 27 m away, and then the timecode is the more exact."""
_LEAST_DEVIATIONS, _LEAST_LIKENESS_OFF_TIME = 5, 0.5
_CLEAR_ONSET, _FEWEST_CLEAR_S = 13, 5
"""Noise alone reaches about 9."""

Verdict = Literal["same", "different", "unknown"]


class Hearing(NamedTuple):
    verdict: Verdict
    lag_s: float = 0.0
    """How much later than its timecode says the second recording hears a sound."""


def compare(one: Outline, other: Outline) -> Hearing:
    """By their timecodes the two outlines start at the same instant."""
    likenesses = likenesses_around(one, other, 0, one.ticks, 0, _REACH_TICKS)
    lags = np.arange(len(likenesses)) - _REACH_TICKS
    on_time, by_chance = likenesses[abs(lags) <= _ON_TIME_TICKS].max(), likenesses[abs(lags) > 2 * _ON_TIME_TICKS]
    are_clear = min(map(_clear_seconds, (one, other))) >= _FEWEST_CLEAR_S
    # A beat fits at many lags, so only one that is far better than the timecode's moves it.
    if are_clear and likenesses.max() > max(_LEAST_LIKENESS_OFF_TIME, 2 * on_time):
        return Hearing("same", float(lags[likenesses.argmax()] / TICKS_PER_S))
    stands_out = on_time - by_chance.mean() > _LEAST_DEVIATIONS * by_chance.std()
    if stands_out or on_time > _LEAST_LIKENESS_OFF_TIME:
        return Hearing("same")
    return Hearing("different" if are_clear else "unknown")


def _clear_seconds(outline: Outline) -> int:
    return int((outline.onsets.mean(axis=1).reshape(-1, TICKS_PER_S).max(axis=1) >= _CLEAR_ONSET).sum())
