"""Finds a clip's shots and moments, a section at a time. docs/architecture.md tells how."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, starmap

from msgspec import Struct

from video_harness.core.facts import Boundary, Moment, SampleMode
from video_harness.core.serial import from_json, to_json
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.scanning.blends import LONGEST_BLEND_S
from video_harness.media.scanning.likeness import Miniature
from video_harness.media.scanning.moments import LONGEST_MOMENT_S, edges_at_changes, edges_each_second
from video_harness.media.scanning.shots import find_boundaries
from video_harness.media.scanning.spans import Gap, joined, opened, widened
from video_harness.media.scanning.survey import Strip, Survey

_SECTION_S = 3 * LONGEST_MOMENT_S
_CONTEXT_S = LONGEST_BLEND_S + 1
"""Looked at on both sides of a section, so that a transition at its edge is seen whole."""
_WIDER_S = 1
_SLIGHT_STRENGTH = 0.4
"""A weaker cut may stay within one set-up."""


class Section(Struct, frozen=True):
    """What one step of a scan settled."""

    scanned_to: int
    boundaries: list[Boundary]
    moments: list[Moment]
    resume: str
    """Give this to `scan` to go on from here."""


class _Place(Struct, frozen=True):
    """All that a section depends on: where it starts, and the boundary that opened the shot there."""

    frame: int = 0
    opening: Boundary = Boundary(source_frame=0, transition="start")


def scan(decoder: Decoder, mode: SampleMode, resume: str | None = None) -> Iterator[Section]:
    """Shots tile the clip and moments tile their shot. The decoder is free for other use between sections."""
    scanner = _Scanner(decoder, mode)
    place = from_json(resume, _Place) if resume else _Place()
    while place.frame < decoder.facts.frames:
        boundaries, moments = scanner.scan_from(place)
        unreported = boundaries if place.frame == 0 else boundaries[1:]
        place = _Place(moments[-1].span.source_out, boundaries[-1])
        yield Section(place.frame, unreported, moments, to_json(place).decode())


class _Scanner:
    def __init__(self, decoder: Decoder, mode: SampleMode) -> None:
        self._facts = decoder.facts
        self._mode, self._is_intra_only = mode, decoder.table.intra_only
        self._survey = Survey(decoder)

    def scan_from(self, place: _Place) -> tuple[list[Boundary], list[Moment]]:
        """One section's boundaries, beginning with the one already open, and its moments."""
        fps, whole = max(self._facts.media_fps, Fraction(1)), self._facts.whole
        section = FrameRange(place.frame, place.frame + round(_SECTION_S * fps)).clamped_to(whole)
        context = round(_CONTEXT_S * fps)
        window = self._survey.move_to(FrameRange(section.source_in - context, section.source_out + context))
        found = self._boundaries_in([window]) if self._mode == "dense" else self._boundaries_among_suspects(window)
        miniatures = dict(sorted(self._survey.seen.items()))

        settled_to = max(place.frame, _extent(place.opening).source_out)
        ahead = [boundary for boundary in found if boundary.source_frame > settled_to]
        end = Boundary(source_frame=whole.source_out, transition="cut")
        shots = [pair for pair in pairwise([place.opening, *ahead, end]) if pair[0].source_frame < section.source_out]

        moments = [moment for shot in shots for moment in self._moments(*shot, section, miniatures)]
        if section.source_out < whole.source_out and len(moments) > 1:
            moments.pop()  # It may go on past the section, so the next section starts with it.
        return [opening for opening, _ in shots], moments

    def _boundaries_among_suspects(self, window: FrameRange) -> list[Boundary]:
        """A skim can miss a slow wipe or a like angle, so it is trusted only where there is no sign of editing."""
        suspects = self._survey.suspects_in(window)
        doubted = [] if self._is_intra_only else [opened((run[0][0], run[-1][1])) for run in suspects.moving]
        if doubted and any(self._boundaries_in(joined([opened(gap)], window)) for gap in suspects.sudden):
            in_motion = doubted
        else:
            in_motion = [span for run in suspects.moving for span in self._survey.follow(run)]
        spans = joined([*suspects.spans, *in_motion], window)
        found = self._boundaries_in(spans)

        wider = joined([*spans, *(doubted if found else ()), *self._around(found, suspects.sudden, window)], window)
        again = [span for span in wider if span not in spans]
        kept = [each for each in found if not any(each.source_frame in span for span in again)]
        return sorted(kept + self._boundaries_in(again), key=lambda boundary: boundary.source_frame)

    def _around(self, found: list[Boundary], sudden: list[Gap], window: FrameRange) -> Iterator[FrameRange]:
        """What a first look shows to be worth a wider one."""
        # A transition has to be seen whole, and one may have replaced the picture where no cut did.
        cuts = [each.source_frame for each in found if not each.blend]
        unexplained = [FrameRange(*gap) for gap in sudden if not any(gap[0] < cut <= gap[1] for cut in cuts)]
        for span in (*unexplained, *(each.blend for each in found if each.blend)):
            yield widened(span, round(_WIDER_S * self._facts.media_fps))
        # Jump cuts come in runs, and the slightest leave no trace in keyframes or packets.
        slight = [each.source_frame for each in found if _is_slight_cut(each)]
        plain = [each.source_frame for each in found if not _is_slight_cut(each)]
        for set_up in starmap(FrameRange, pairwise([window.source_in, *plain, window.source_out])):
            if any(cut in set_up for cut in slight):
                yield set_up

    def _boundaries_in(self, spans: list[FrameRange]) -> list[Boundary]:
        found = self._boundaries_of(self._survey.strips_in(spans))
        # A stand-in for camera RAW is one take, whose picture jumps each time that it is renewed.
        return [each for each in found if not self._is_draft_error(each)] if self._facts.held_frames == 1 else []

    def _boundaries_of(self, strips: Iterator[Strip]) -> list[Boundary]:
        return [boundary for strip in strips for boundary in find_boundaries(strip, self._facts)]

    def _is_draft_error(self, boundary: Boundary) -> bool:
        """A draft strays until the next keyframe puts it right, which can pass for a slight jump."""
        frame = boundary.source_frame
        if not _is_slight_cut(boundary) or not self._survey.probe_frames_in(FrameRange(frame, frame + 1)):
            return False
        return all(each.source_frame != frame for each in self._boundaries_of(self._survey.exact_strips_around(frame)))

    def _moments(
        self, opening: Boundary, closing: Boundary, section: FrameRange, miniatures: dict[int, Miniature]
    ) -> list[Moment]:
        """The moments of the part of a shot that lies in `section`."""
        shot = FrameRange(opening.source_frame, closing.source_frame)
        part = shot.clamped_to(section)
        unmixed = FrameRange(_extent(opening).source_out, _extent(closing).source_in).clamped_to(part)
        fps = self._facts.media_fps
        edges = edges_each_second(unmixed, fps) if self._mode == "dense" else edges_at_changes(unmixed, miniatures, fps)
        spans = (FrameRange(*ends) for ends in pairwise([part.source_in, *edges, part.source_out]))
        return [
            Moment(span, self._sample(span, span.clamped_to(unmixed), is_whole_shot=span == shot)) for span in spans
        ]

    def _sample(self, span: FrameRange, unmixed: FrameRange, *, is_whole_shot: bool) -> int:
        """The middle, or for part of a shot a keyframe near it, which is far cheaper to decode."""
        middle = span.middle if span.middle in unmixed or not unmixed.frames else unmixed.middle
        if is_whole_shot or self._mode == "dense":
            return middle
        reach = unmixed.frames // 4
        near = self._survey.probe_frames_in(FrameRange(middle - reach, middle + reach).clamped_to(unmixed))
        return min(near, key=lambda frame: abs(frame - middle), default=middle)


def _is_slight_cut(boundary: Boundary) -> bool:
    return boundary.transition == "cut" and boundary.strength < _SLIGHT_STRENGTH


def _extent(boundary: Boundary) -> FrameRange:
    return boundary.blend or FrameRange(boundary.source_frame, boundary.source_frame)
