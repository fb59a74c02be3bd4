"""Follows the camera through a clip's glimpses, a minute at a time, and judges each shot's moves and flaws."""

from collections.abc import Iterable, Iterator
from functools import partial

from video_harness.core.timebase import FrameRange
from video_harness.media.motion.flow import CameraFollower
from video_harness.media.sweep import Glimpse, Viewer
from video_harness.passes.camera import CameraWork
from video_harness.passes.camera.flaws.handling import handling_flaws
from video_harness.passes.camera.flaws.picture import picture_flaws
from video_harness.passes.camera.inspecting import Seen, Stretch, seen_in
from video_harness.passes.camera.telling import moves_in
from video_harness.passes.declaration import Step, Work
from video_harness.store.clip import Clip, LabelledRange

_SECTION_S = 60
_CONTEXT_S = 2
"""Seen on either side of a section, so that what crosses its edge is judged alike from both."""
_TRANSITION_S = 10
"""A shot's clean end may lie this far before the boundary that closes it."""
_GLIMPSES_PER_REPORT = 16
_SWEEP_SHARE = 0.7
"""Of a section's time. The rest goes on following the camera."""


def watch(work: Work) -> Iterator[Step]:
    facts, start = work.decoder.facts, int(work.run.resume or 0)
    viewer = work.sweep.viewer(partial(seen_in, facts), max(0, start - _frames(work, _CONTEXT_S)))
    return _steps(work, viewer, start)


def _steps(work: Work, viewer: Viewer[Seen], from_frame: int) -> Iterator[Step]:
    frames, length, context = work.decoder.facts.frames, _frames(work, _SECTION_S), _frames(work, _CONTEXT_S)
    glimpses: list[Glimpse[Seen]] = []
    with viewer:
        for start in range(from_frame, frames, length):
            section = FrameRange(start, min(start + length, frames))
            glimpses = [each for each in glimpses if each.span.source_in >= start - context]
            for count, glimpse in enumerate(viewer.before(section.source_out + context)):
                glimpses.append(glimpse)
                if count % _GLIMPSES_PER_REPORT == 0:
                    work.report((start + _SWEEP_SHARE * max(0, glimpse.span.source_in - start)) / frames)
            clip = work.growing.through(section.source_out + context + _frames(work, _TRANSITION_S))
            found = (each for stretch in _stretches(clip, section, context) for each in findings_in(stretch, glimpses))
            records = [_record(each, section, work.run.number) for each in found if each.span.overlaps(section)]
            yield Step(records, str(section.source_out), section.source_out / frames)


def findings_in(stretch: Stretch, glimpses: Iterable[Glimpse[Seen]]) -> Iterator[LabelledRange]:
    """Nothing is said of a stretch that is too short or too damaged to have been glimpsed."""
    if not (within := [each for each in glimpses if each.span.source_in in stretch.span]):
        return
    follower = CameraFollower(stretch.span, float(stretch.facts.media_fps))
    for span, seen in within:
        # Frames that were exported from RAW are each held, and show nothing of how the camera got to the next.
        follower.see(span.source_in, None if stretch.facts.held_frames > 1 else seen.grey)
    track = follower.track()
    yield from moves_in(track)
    yield from picture_flaws([seen.look for _, seen in within if seen.look], track, stretch)
    yield from handling_flaws(track, stretch.facts.whole)


def _frames(work: Work, seconds: float) -> int:
    return max(1, round(seconds * work.decoder.facts.media_fps))


def _stretches(clip: Clip, section: FrameRange, context_frames: int) -> list[Stretch]:
    seen = FrameRange(section.source_in - context_frames, section.source_out + context_frames)
    shots = (FrameRange(shot.source_in, shot.source_out) for shot in clip.shots)
    clean = [clip.shots_around(shot) for shot in shots if shot.overlaps(section)]
    return [Stretch(shot.clamped_to(seen), shot, clip.facts) for shot in clean if shot.frames > 0]


def _record(found: LabelledRange, section: FrameRange, run: int) -> CameraWork:
    span = found.span.clamped_to(section)
    return CameraWork(
        run=run,
        source_in=span.source_in,
        source_out=span.source_out,
        label=found.label,
        score=found.score,
        details=found.details,
        continues=found.span.source_in < section.source_in,
    )
