"""Follows a lead through two recordings, and judges whether they are of one event."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.media.waveforms.outline import TICKS_PER_S, Outline

Floats = NDArray[np.float64]

_BLOCK_TICKS = 10 * TICKS_PER_S
_REACH_TICKS = 12
_ANCHOR_LIKENESS = 0.25
_STRAY_TICKS = 2
_DRIFT_PRIOR = 2e6
"""In ticks squared. Over less than about half a minute, a slope is more likely noise than a clock's drift."""
_WINDOW_S = 2
_RIVAL_TICKS = 15 * TICKS_PER_S
_MUSIC_SUSTAIN = 13
_ALIKE = 0.3

_FEWEST_ALIKE_S = 6
_LEAST_LIKENESS = 0.5
_LEAST_LIKENESS_NEAR_MUSIC = 0.68
_NEAR_MUSIC_SHARE = 0.15
_LEAST_SHARE = 0.8
_MOST_RIVALRY = 0.6


class Line(NamedTuple):
    """At `tick` in one recording, the other is at `tick + lag_ticks + drift * tick`."""

    lag_ticks: float
    drift: float = 0.0

    def lag_at(self, tick: float) -> int:
        return round(self.lag_ticks + self.drift * tick)


class Alignment(NamedTuple):
    line: Line
    likeness: float
    """The correlation of their onsets, wherever they overlap and neither is music."""
    share: float
    """How much of that sound is alike. Two takes with one cue in common differ in the rest."""
    alike_s: int
    """One clap is like any other, so it takes several seconds."""
    rivalry: float
    """How nearly another lag fits, as it does in beeps, ticks and loops."""
    music_share: float
    """How much of the overlap was left out as music. It probably goes on, more quietly, under the rest."""

    @property
    def is_one_event(self) -> bool:
        least = _LEAST_LIKENESS_NEAR_MUSIC if self.music_share > _NEAR_MUSIC_SHARE else _LEAST_LIKENESS
        is_alike = self.likeness >= least and self.share >= _LEAST_SHARE
        return is_alike and self.alike_s >= _FEWEST_ALIKE_S and self.rivalry <= _MOST_RIVALRY


def align(one: Outline, other: Outline, tick: int, lag_ticks: int) -> Alignment | None:
    """None if they are not alike even at `tick`."""
    if (line := _followed(one, other, tick, lag_ticks)) is None:
        return None
    length = _WINDOW_S * TICKS_PER_S
    likenesses, weights, musical = [], [], 0
    for start in range(0, one.ticks - length + 1, length):
        there = start + line.lag_at(start + length / 2)
        if not 0 <= there <= other.ticks - length:
            continue
        if _is_music(one, start) or _is_music(other, there):
            musical += 1
        else:
            ours, theirs = _centred(one, start, length), _centred(other, there, length)
            weights.append(weight := np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9)
            likenesses.append(np.vdot(ours, theirs) / weight)
    if not weights:
        return None
    is_alike = np.array(likenesses) >= _ALIKE
    return Alignment(
        line,
        likeness=float(np.average(likenesses, weights=weights)),
        share=float(np.average(is_alike, weights=weights)),
        alike_s=int(is_alike.sum()) * _WINDOW_S,
        rivalry=_rivalry(one, other, tick, line.lag_at(tick)),
        music_share=musical / (musical + len(weights)),
    )


def _followed(one: Outline, other: Outline, tick: int, lag_ticks: int) -> Line | None:
    """Outwards from `tick`, so that the drift is known by the time that it matters."""
    line, anchors = Line(lag_ticks), list[tuple[float, float]]()
    first, last = max(0, -lag_ticks), min(one.ticks, other.ticks - lag_ticks)
    for start in sorted(range(first, last, _BLOCK_TICKS), key=lambda start: abs(start + _BLOCK_TICKS / 2 - tick)):
        length = min(_BLOCK_TICKS, last - start)
        lag = line.lag_at(middle := start + length / 2)
        likenesses = likenesses_around(one, other, start, length, lag, _REACH_TICKS)
        best = 1 + int(likenesses[1:-1].argmax())
        before, peak, after = likenesses[best - 1 : best + 2]
        if peak >= _ANCHOR_LIKENESS and peak > max(before, after):
            anchors.append((middle, lag + best - _REACH_TICKS + (after - before) / (2 * (2 * peak - before - after))))
            line = _fitted(np.array(anchors))
        elif not anchors:
            return None
    close = [(at, lag) for at, lag in anchors if abs(lag - line.lag_at(at)) <= _STRAY_TICKS]
    return _fitted(np.array(close)) if close else None


def _fitted(anchors: Floats) -> Line:
    middle, mean_lag = anchors.mean(axis=0)
    ticks, lags = (anchors - (middle, mean_lag)).T
    drift = ticks @ lags / (ticks @ ticks + _DRIFT_PRIOR)
    return Line(float(mean_lag - drift * middle), float(drift))


def _rivalry(one: Outline, other: Outline, tick: int, lag_ticks: int) -> float:
    start = max(0, -lag_ticks, tick - _RIVAL_TICKS)
    length = max(1, min(one.ticks, other.ticks - lag_ticks, tick + _RIVAL_TICKS) - start)
    likenesses = likenesses_around(one, other, start, length, lag_ticks, _RIVAL_TICKS)
    is_own = np.abs(np.arange(len(likenesses)) - _RIVAL_TICKS) <= _REACH_TICKS
    return float(likenesses[~is_own].max() / max(likenesses[is_own].max(), 1e-9))


def likenesses_around(
    one: Outline, other: Outline, start: int, length: int, lag_ticks: int, reach_ticks: int
) -> Floats:
    """One for each lag within reach."""
    ours = _centred(one, start, length)
    theirs = _centred(other, start + lag_ticks - reach_ticks, length + 2 * reach_ticks)
    size = 1 << len(theirs).bit_length()
    spectrum = (np.fft.rfft(theirs, size, axis=0) * np.fft.rfft(ours, size, axis=0).conj()).sum(axis=1)
    scale = np.linalg.norm(ours) * np.linalg.norm(theirs[reach_ticks:-reach_ticks]) + 1e-9
    return np.asarray(np.fft.irfft(spectrum, size)[: 2 * reach_ticks + 1] / scale)


def _centred(outline: Outline, start: int, length: int) -> Floats:
    """Zero beyond the recording's ends."""
    padded = np.zeros((length, outline.onsets.shape[1]))
    if len(inside := outline.onsets[max(0, start) : max(0, start + length)]):
        padded[max(0, -start) :][: len(inside)] = inside - inside.mean(axis=0)
    return padded


def _is_music(outline: Outline, tick: int) -> bool:
    """Music may be played back, and so be the same in every take. It is no evidence."""
    return bool(outline.sustain[tick // TICKS_PER_S + _WINDOW_S // 2] >= _MUSIC_SUSTAIN)
