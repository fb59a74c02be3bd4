"""Follows a moving picture through a run of gaps, decoding as little as its codec allows."""

from collections.abc import Iterable, Iterator

import numpy as np

from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.scanning.blends import LONGEST_BLEND_S, suspected_blends
from video_harness.media.scanning.glimpses import Glimpses, Seen
from video_harness.media.scanning.likeness import HEIGHT_PX, Miniature, enlarged, inside_bars, is_detailed, without_bars
from video_harness.media.scanning.motion import bisects_smoothly
from video_harness.media.scanning.skims import Skim
from video_harness.media.scanning.spans import CUT_CONTEXT_FRAMES, Gap, opened, widened, within
from video_harness.media.scanning.wipes import suspected_wipes

_BLEND_CONTEXT_S = 0.6
_TOP_SHARE = 1 / 3
_LEAST_DETAILED_SHARE = 0.6
_SPARSE_STEP_FRAMES = (2.5, 4.5)


class Follower:
    """Its methods give the spans that may hold a boundary. `seen` holds the probes, and is given what else is whole."""

    def __init__(self, decoder: Decoder, glimpses: Glimpses, seen: Seen) -> None:
        self._decoder, self._glimpses, self._seen = decoder, glimpses, seen
        self._fps = float(decoder.facts.media_fps)

    def bisect(self, run: list[Gap]) -> Iterator[FrameRange]:
        """Where every picture is a keyframe."""
        seen: Seen = {}

        def picture_at(frame: int) -> Miniature | None:
            seen.update(self._glimpses.of_each([frame]))
            return seen.get(frame)

        yield from (opened(gap) for gap in run if not bisects_smoothly(self._frames_of(gap), picture_at))
        if frames := sorted(seen):
            self._seen |= seen
            pictures = without_bars(np.stack([seen[frame] for frame in frames]))
            ends = (*suspected_blends(pictures, self._fps), *suspected_wipes(pictures, self._fps))
            yield from self._around(FrameRange(frames[first], frames[last] + 1) for first, last in ends)

    def skim(self, run: list[Gap]) -> Iterator[FrameRange]:
        """The top of every picture, if it can be had alone and shows something. Otherwise the whole of a few."""
        probes = np.stack([self._seen[frame] for frame, _ in run])
        rows, columns = inside_bars(probes)
        bar_px = rows.start or 0
        share = _TOP_SHARE + bar_px / HEIGHT_PX / 2
        tops = enlarged(probes, slice(bar_px, round(share * HEIGHT_PX)), columns)
        if self._decoder.can_draft_tops and np.mean([is_detailed(top) for top in tops]) >= _LEAST_DETAILED_SHARE:
            rows = slice(round(bar_px / share), None)
            coming = self._glimpses.of([self._frames_of(gap) for gap in run], share)
        else:
            coming = self._glimpses.of([self._cheapest_frames_of(gap) for gap in run])

        skim = Skim()
        for seen in coming:
            for frame, picture in seen.items():
                skim.add(frame, enlarged(picture[None], rows, columns)[0])
            skim.end_stride()
        # A camera that did not move explains nothing, and what changed may lie below the top.
        yield from (opened(gap) for gap in run if skim.stands_still(*gap))
        for pair in (*skim.breaks, *skim.jumps()):
            # To see further back than the keyframe would cost the whole gap before it.
            keyframe = max(first for first, _ in run if first <= pair.source_in)
            span = widened(pair, CUT_CONTEXT_FRAMES)
            yield FrameRange(max(keyframe, span.source_in), span.source_out)
        yield from self._around(skim.transitions(self._fps))

    def _frames_of(self, gap: Gap) -> list[int]:
        return within(self._decoder.table.frames, FrameRange(gap[0], gap[1] + 1))

    def _cheapest_frames_of(self, gap: Gap) -> list[int]:
        least_s, most_s = (frames / self._fps for frames in _SPARSE_STEP_FRAMES)
        return [*self._decoder.cheapest_frames(FrameRange(*gap), least_s, most_s), gap[1]]

    def _around(self, transitions: Iterable[FrameRange]) -> list[FrameRange]:
        context_frames, longest_frames = round(_BLEND_CONTEXT_S * self._fps), LONGEST_BLEND_S * self._fps
        return [widened(span, context_frames) for span in transitions if span.frames <= longest_frames + 1]
