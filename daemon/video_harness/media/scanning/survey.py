"""The coarse look at a clip, which decides what is worth decoding in full.

Probes are the pictures that are cheap to reach. The gap between two is skipped when they show one scene and the packets
between them are unremarkable. Where the scene keeps changing, a skim may show that it is only motion.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.scanning.following import Follower
from video_harness.media.scanning.glimpses import Glimpses, Seen
from video_harness.media.scanning.likeness import Miniature, without_bars
from video_harness.media.scanning.scenes import Change, changes_between
from video_harness.media.scanning.spans import CUT_CONTEXT_FRAMES, Gap, opened, runs_of, widened, within
from video_harness.media.scanning.spikes import has_spike

_LONGEST_SKIP_S = 2.1
_STILL_FRAMES = 6


class Strip(NamedTuple):
    """Consecutive pictures: their source frames, and a stack of their miniatures."""

    frames: list[int]
    pictures: NDArray[np.uint8]
    ends_clip: bool


class Suspects(NamedTuple):
    """What probes and packets cannot clear."""

    spans: list[FrameRange]
    sudden: list[Gap]
    """The gaps within those in which much of the picture is replaced."""
    moving: list[list[Gap]]
    """Runs of other gaps, which may hold nothing but motion."""


class Survey:
    """Looks at windows of a clip, in order. Overlaps are not decoded twice, but have no bearing on what is seen."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._longest_skip_frames = max(1, round(_LONGEST_SKIP_S * decoder.facts.media_fps))
        self._probe_frames = _probe_frames(decoder)
        self._glimpses = Glimpses(decoder, self._longest_skip_frames)
        self.seen: Seen = {}
        """The whole pictures that have been seen of the present window."""

    def probe_frames_in(self, span: FrameRange) -> list[int]:
        return within(self._probe_frames, span)

    def move_to(self, window: FrameRange) -> FrameRange:
        """Returns the window widened to probes, since only a gap with one at each end can be skipped."""
        table = self._decoder.table
        first, last, reach = window.source_in, window.source_out - 1, self._longest_skip_frames
        first = int(table.frames[table.index_shown_at(max(0, first))])
        first = max(self.probe_frames_in(FrameRange(first - reach, first + 1)), default=first)
        last = min(self.probe_frames_in(FrameRange(last, last + reach)), default=last)
        self._glimpses.forget_before(first)
        self.seen = {}
        return FrameRange(first, last + 1).clamped_to(self._decoder.facts.whole)

    def suspects_in(self, window: FrameRange) -> Suspects:
        self.seen |= (probes := self._probes_in(window))
        gaps = list(pairwise(sorted({window.source_in, *probes, window.source_out - 1})))
        changes, table = self._changes(probes), self._decoder.table
        quiet = [gap for gap in changes if changes[gap] is Change.USUAL and not has_spike(table, *gap)]
        moving = [
            gap for gap in changes if changes[gap] is Change.MOVING and not has_spike(table, *gap, is_moving=True)
        ]
        skipped = {*quiet, *moving}
        return Suspects(
            spans=[opened(gap) for gap in gaps if gap not in skipped] if gaps else [window],
            sudden=[gap for gap in changes if changes[gap] in (Change.SUDDEN, Change.MOVING) and gap not in skipped],
            moving=list(runs_of(moving)),
        )

    def follow(self, run: list[Gap]) -> Iterator[FrameRange]:
        """The spans of a run of moving gaps that may hold a boundary."""
        follower = Follower(self._decoder, self._glimpses, self.seen)
        return follower.bisect(run) if self._decoder.table.intra_only else follower.skim(run)

    def strips_in(self, spans: list[FrameRange]) -> Iterator[Strip]:
        """Later ones are decoded while the caller judges earlier ones."""
        groups = [self._glimpses.grouped(within(self._decoder.table.frames, span)) for span in spans]
        coming = self._glimpses.of([group for of_span in groups for group in of_span])
        for of_span in groups:
            self.seen |= (decoded := _merged(islice(coming, len(of_span))))
            yield from map(self._strip, self._between_damage(decoded))

    def exact_strips_around(self, frame: int) -> Iterator[Strip]:
        span = widened(FrameRange(frame, frame), 2 * CUT_CONTEXT_FRAMES)
        return map(self._strip, self._between_damage(self._glimpses.exactly(within(self._decoder.table.frames, span))))

    def _probes_in(self, window: FrameRange) -> Seen:
        """What follows the last probe is never skipped. It takes longest, so it is begun first."""
        frames = self.probe_frames_in(window)
        rest = within(self._decoder.table.frames, FrameRange(max(frames, default=0), window.source_out))
        early = [rest] if 1 < len(rest) <= self._longest_skip_frames else []
        return _merged(islice(self._glimpses.of([*early, *([frame] for frame in frames)]), len(early), None))

    def _changes(self, probes: Seen) -> dict[Gap, Change]:
        """For each gap that is short enough to skip."""
        if not probes:
            return {}
        shown = dict(zip(probes, without_bars(np.stack(list(probes.values()))), strict=True))
        gaps = [(first, last) for first, last in pairwise(probes) if last - first <= self._longest_skip_frames]
        return dict(zip(gaps, changes_between([(shown[first], shown[last]) for first, last in gaps]), strict=True))

    def _between_damage(self, decoded: dict[int, Miniature]) -> Iterator[dict[int, Miniature]]:
        """The picture jumps where frames are lost, whether or not there was a cut, so no strip spans them."""
        ends = [stretch.source_out for stretch in self._decoder.damaged]
        for _, frames in groupby(decoded, key=lambda frame: bisect_right(ends, frame)):
            yield {frame: decoded[frame] for frame in frames}

    def _strip(self, decoded: dict[int, Miniature]) -> Strip:
        """A picture that a variable rate holds for long is repeated, so that a slide show does not pass for motion."""
        table, long_frames = self._decoder.table, max(_STILL_FRAMES, self._decoder.facts.media_fps // 2)
        held = {
            frame + repeat: picture
            for frame, picture in decoded.items()
            if table.span_of(table.index_shown_at(frame)).frames > long_frames
            for repeat in range(_STILL_FRAMES)
        }
        frames = sorted(shown := decoded | held)
        return Strip(frames, np.stack([shown[frame] for frame in frames]), ends_clip=table.frames[-1] in decoded)


def _merged(groups: Iterable[Seen]) -> Seen:
    return {frame: each for seen in groups for frame, each in seen.items()}


def _probe_frames(decoder: Decoder) -> NDArray[np.int64]:
    """Keyframes, or where every picture is one, a picture each half second and the last."""
    table = decoder.table
    if not table.intra_only:
        return table.frames[table.is_keyframe]
    half_seconds = table.frames // max(1, round(decoder.facts.media_fps / 2))
    return np.union1d(table.frames[np.unique(half_seconds, return_index=True)[1]], table.frames[-1:])
