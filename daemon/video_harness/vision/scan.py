"""Finds a clip's shots and moments, a section at a time. docs/shots.md tells how."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from video_harness.media import Boundary, Moment, SampleMode
from video_harness.serial import from_json, to_json
from video_harness.timebase import FrameRange
from video_harness.vision.blends import LONGEST_BLEND_S
from video_harness.vision.decoder import Decoder
from video_harness.vision.likeness import Miniature
from video_harness.vision.moments import LONGEST_MOMENT_S, edges_at_changes, edges_each_second
from video_harness.vision.shots import find_boundaries
from video_harness.vision.survey import Survey

_SECTION_S = 3 * LONGEST_MOMENT_S
_CONTEXT_S = LONGEST_BLEND_S + 1


class Section(Struct, frozen=True):
    """What one step of a scan settled."""

    scanned_to: int
    boundaries: list[Boundary]
    moments: list[Moment]
    resume: str
    """Give this to `scan` to go on from here."""


class _Place(Struct, frozen=True):
    """Where a section starts, which is always where a moment does, and the boundary that opened that shot."""

    frame: int
    opening: Boundary


def scan(decoder: Decoder, mode: SampleMode, resume: str | None = None) -> Iterator[Section]:
    """Shots tile the clip and moments tile their shot. The decoder is free for other use between sections."""
    survey = Survey(decoder, mode)
    place = from_json(resume, _Place) if resume else _Place(0, Boundary(source_frame=0, transition="start"))
    while place.frame < decoder.facts.frames:
        boundaries, moments = _scan_from(place, decoder, survey, mode)
        if moments[-1].span.source_out < decoder.facts.frames:
            moments.pop()  # The section's end cut it short, so the next section starts with it.
        scanned_to = moments[-1].span.source_out
        place, opened = _Place(scanned_to, boundaries[-1]), boundaries if place.frame == 0 else boundaries[1:]
        yield Section(scanned_to, opened, moments, to_json(place).decode())


def _scan_from(
    place: _Place, decoder: Decoder, survey: Survey, mode: SampleMode
) -> tuple[list[Boundary], list[Moment]]:
    """The section's boundaries, beginning with the one already open, and its moments."""
    fps = decoder.facts.media_fps
    section = FrameRange(place.frame, place.frame + round(_SECTION_S * max(fps, 1))).clamped_to(decoder.facts.whole)
    context = round(_CONTEXT_S * fps)
    sighting = survey.look_at(survey.widened(FrameRange(section.source_in - context, section.source_out + context)))
    settled_to = max(place.frame, _extent(place.opening).source_out)
    found = [each for stretch in sighting.stretches for each in find_boundaries(stretch, float(fps))]
    ahead = [each for each in found if each.source_frame > settled_to]
    boundaries = [place.opening, *(each for each in ahead if each.source_frame in section)]

    moments = []
    for opening, closing in zip(boundaries, [*boundaries[1:], None], strict=True):
        shot = FrameRange(opening.source_frame, closing.source_frame if closing else section.source_out)
        clear = FrameRange(_extent(opening).source_out, _extent(closing).source_in if closing else shot.source_out)
        moments += _moments_of(shot, clear, section, sighting.miniatures, decoder, mode)
    return boundaries, moments


def _extent(boundary: Boundary) -> FrameRange:
    return boundary.blend or FrameRange(boundary.source_frame, boundary.source_frame)


def _moments_of(
    shot: FrameRange,
    clear: FrameRange,
    section: FrameRange,
    miniatures: dict[int, Miniature],
    decoder: Decoder,
    mode: SampleMode,
) -> list[Moment]:
    """`clear` is the part of the shot outside its blends."""
    fps, part = decoder.facts.media_fps, shot.clamped_to(section)
    clear = clear.clamped_to(part)
    edges = edges_each_second(clear, fps) if mode == "dense" else edges_at_changes(clear, miniatures, fps)
    spans = [FrameRange(*pair) for pair in pairwise([part.source_in, *edges, part.source_out])]
    return [Moment(span, _sample(span, clear, decoder, exact=span == shot or mode == "dense")) for span in spans]


def _sample(span: FrameRange, clear: FrameRange, decoder: Decoder, *, exact: bool) -> int:
    """The middle, or unless `exact` a keyframe near it, which is far cheaper to reach."""
    usable = span.clamped_to(clear)
    middle = span.middle if span.middle in usable or not usable.frames else usable.middle
    if exact:
        return middle
    reach = usable.frames // 4
    keyframes = decoder.table.frames[slice(*decoder.table.frames.searchsorted((middle - reach, middle + reach)))]
    flags = decoder.table.is_keyframe[slice(*decoder.table.frames.searchsorted((middle - reach, middle + reach)))]
    return min((int(f) for f in keyframes[flags] if f in usable), key=lambda f: abs(f - middle), default=middle)
