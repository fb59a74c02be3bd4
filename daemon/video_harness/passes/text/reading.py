"""Looks through each shot for new writing, and reads it."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.lettering import SAMPLE_PX, Grey
from video_harness.media.picture import Picture
from video_harness.media.sweep import Glimpse, Viewer
from video_harness.media.text_tracking import TextSample, TextTracker
from video_harness.passes.declaration import Step, Work
from video_harness.store.sidecar.records import ScreenText

_READ_PX = 1280
_HEAD_S = 5
"""A slate is held up only briefly, so this much of the start of a clip is checked twice as often."""
_TOGETHER_S = 0.3
_SECTION_S, _LONGEST_SECTION_S = 20, 60
"""A section grows so that a new title is not split in two."""


def read_text(work: Work) -> Iterator[Step]:
    done = int(work.run.resume or 0)
    return _steps(work, work.sweep.viewer(_sample, done), done)


def _sample(picture: Picture, span: FrameRange) -> Grey:
    return np.asarray(picture.displayed(SAMPLE_PX).convert("L"))


def _steps(work: Work, viewer: Viewer[Grey], done: int) -> Iterator[Step]:
    facts = work.decoder.facts
    with viewer:
        while done < facts.frames:
            furthest = done + max(1, round(_LONGEST_SECTION_S * facts.media_fps))
            shot_end = next(shot.source_out for shot in work.growing.through(furthest).shots if shot.source_out > done)
            findings, done = _read_section(work, viewer, FrameRange(done, min(shot_end, furthest)))
            yield Step(findings, str(done), done / facts.frames)


def _read_section(work: Work, viewer: Viewer[Grey], most: FrameRange) -> tuple[list[ScreenText], int]:
    """The text found in the first part of `most`, and the frame at which the next section starts."""
    facts = work.decoder.facts
    tracker = TextTracker(slack_frames=round(_TOGETHER_S * facts.media_fps))
    start, end = most.source_in, most.source_out
    check_from, may_check_early = start, True
    for frame, sample in _samples(work.decoder, viewer, most):
        span = sample.span
        is_due = span.source_out > check_from
        if not (is_due or (may_check_early and tracker.has_news(sample))):
            tracker.pass_over(sample)
            continue
        picture = next(work.decoder.pictures_at([frame] * tracker.is_worth_reading(sample)), None)
        tracker.note(sample, work.models.get(work.model).read(picture.displayed(_READ_PX)) if picture else None)
        work.report(span.source_in / facts.frames)
        # One early check between two regular ones keeps busy footage from costing more than twice as much.
        may_check_early = is_due
        in_head = span.source_in < _HEAD_S * facts.media_fps
        if is_due:
            check_from = span.source_in + round(facts.media_fps / (2 if in_head else 1))
        if span.source_out - start >= _SECTION_S * facts.media_fps and tracker.latest_arrival in (None, start):
            end = span.source_out
            break
    findings = [
        ScreenText(
            run=work.run.number, source_in=span.source_in, source_out=span.source_out, source_frame=frame, text=text
        )
        for span, frame, text in tracker.finish()
    ]
    return findings, end


def _samples(decoder: Decoder, viewer: Viewer[Grey], span: FrameRange) -> Iterator[tuple[int, TextSample]]:
    """They start with the span, and each comes with its own frame. Damaged ones are left out."""
    start = span.source_in
    glimpses: Iterator[Glimpse[Grey]] = (
        each for each in viewer.before(span.source_out) if each.span.source_in >= start
    )
    first = next(glimpses, None)
    lead = FrameRange(start, first.span.source_in) if first else span
    if first and lead.frames <= _TOGETHER_S * decoder.facts.media_fps:
        yield lead.source_out, TextSample(first.span.extended_to(lead).clamped_to(span), first.kept)
    else:  # The shot is too short to have been glimpsed, or its picture is held from before.
        yield from ((start, TextSample(lead, _sample(picture, lead))) for picture in decoder.pictures_at([start]))
        glimpses = chain([first] if first else [], glimpses)
    yield from ((each.span.source_in, TextSample(each.span.clamped_to(span), each.kept)) for each in glimpses)
