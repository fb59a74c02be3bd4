"""Shows the detector each moment's sampled frame and, if nobody is in it, a few more where the picture changes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from itertools import chain

from PIL import Image

from video_harness.core.detections import Detection
from video_harness.media.decoder import Decoder
from video_harness.media.lut import load_lut
from video_harness.media.sweep import Viewer
from video_harness.media.twins import cheapest_view
from video_harness.models.identity import DETECTED_PX
from video_harness.passes.declaration import Step, Work
from video_harness.passes.objects.changes import Miniature, changes_in, miniature_of
from video_harness.passes.objects.colours import with_colours
from video_harness.passes.objects.people import count_people, shows_a_passer_by
from video_harness.store.sidecar.records import Change, ObjectsSeen


def detect_objects(work: Work) -> Iterator[Step]:
    work.growing.hold_samples(DETECTED_PX)
    start = int(work.run.resume or 0)
    return _steps(work, work.sweep.viewer(partial(miniature_of, work.decoder.facts.media_fps), start), start)


def _steps(work: Work, viewer: Viewer[Miniature | None], from_frame: int) -> Iterator[Step]:
    """A moment whose frame is damaged in both files is left out, and so counts as not looked at."""
    facts, lut = work.decoder.facts, load_lut(work.lut) if work.lut else None
    with viewer, ExitStack() as opened:
        detector = work.models.get(work.model)

        @cache
        def view() -> Decoder:
            return opened.enter_context(cheapest_view(work.decoder, lut, work.within))

        def decoded(frame: int) -> Image.Image | None:
            picture = next(chain(view().pictures_at([frame]), work.decoder.pictures_at([frame])), None)
            return picture.displayed(DETECTED_PX) if picture else None

        for moment in work.growing.moments_from(from_frame):
            glimpses = list(viewer.before(moment.source_out))
            if not (image := work.growing.take_sample(moment.source_frame) or decoded(moment.source_frame)):
                continue
            objects, changes = with_colours(detector.detect(image), image), []
            clip = work.growing.through(moment.source_out)
            for span, frames in changes_in(moment, clip.shot_at(moment.source_frame), glimpses, facts.media_fps):
                images = filter(None, map(decoded, frames if count_people(objects) == 0 else ()))
                found = _surest_of_each_kind(map(detector.detect, images))
                changes.append(Change(source_in=span.source_in, source_out=span.source_out, objects=found))
            seen = ObjectsSeen(
                run=work.run.number,
                source_in=moment.source_in,
                source_out=moment.source_out,
                source_frame=moment.source_frame,
                objects=objects,
                changes=changes,
                continues=clip.boundaries[moment.shot].source_frame < moment.source_in,
            )
            yield Step([seen], str(moment.source_out), moment.source_out / facts.frames)


def _surest_of_each_kind(looks: Iterable[list[Detection]]) -> list[Detection]:
    """No more are drawn from `looks` once someone has been seen."""
    seen: list[Detection] = []
    for look in looks:
        seen += look
        if shows_a_passer_by(look):
            break
    return list({each.kind: each for each in sorted(seen, key=lambda each: each.score)}.values())[::-1]
