"""Shows the detector the frame that the picture pass sampled from each moment."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from itertools import chain

from PIL import Image

from video_harness.media.lut import load_lut
from video_harness.media.twins import cheapest_view
from video_harness.models.identity import DETECTED_PX
from video_harness.passes.declaration import Step, Work
from video_harness.passes.objects.colours import with_colours
from video_harness.passes.prefetching import prefetched
from video_harness.store.clip import IndexedMoment
from video_harness.store.sidecar.records import ObjectsSeen

_PICTURES_AHEAD = 4


def detect_objects(work: Work) -> Iterator[Step]:
    work.growing.hold_samples(DETECTED_PX)
    return _steps(work)


def _steps(work: Work) -> Iterator[Step]:
    with closing(_shown(work)) as decoded, prefetched(decoded, _PICTURES_AHEAD) as shown:
        detector = work.models.get(work.model)
        for moment, image in shown:
            seen = ObjectsSeen(
                run=work.run.number,
                source_in=moment.source_in,
                source_out=moment.source_out,
                source_frame=moment.source_frame,
                objects=with_colours(detector.detect(image), image),
            )
            yield Step([seen], str(moment.source_out), moment.source_out / work.decoder.facts.frames)


def _shown(work: Work) -> Generator[tuple[IndexedMoment, Image.Image], None, None]:
    """A moment whose frame is damaged in both files is left out, and so counts as not looked at."""
    lut, view = load_lut(work.lut) if work.lut else None, None
    with ExitStack() as opened:
        for moment in work.growing.moments_from(int(work.run.resume or 0)):
            if image := work.growing.take_sample(moment.source_frame):
                yield moment, image
                continue
            view = view or opened.enter_context(cheapest_view(work.decoder, lut, work.within))
            frames = [moment.source_frame]
            if picture := next(chain(view.pictures_at(frames), work.decoder.pictures_at(frames)), None):
                yield moment, picture.displayed(DETECTED_PX)
