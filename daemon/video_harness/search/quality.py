"""The flaws of a range, what they leave usable, and how it is framed. None of it needs a search."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import cast

from video_harness.core.quality import FLAWS, FRAMINGS, Flaw, FlawRange, Framing
from video_harness.core.timebase import FrameRange
from video_harness.passes.camera import CAMERA
from video_harness.passes.framing import FRAMING
from video_harness.search.spans import Spans, complement, union
from video_harness.store.catalog import Catalog


def flaws_over(catalog: Catalog, media_id: str, span: FrameRange) -> list[FlawRange] | None:
    """In time order, cut to the range. Flaws of different kinds may overlap. None if the camera pass has not run."""
    if not _is_inspected(catalog, media_id):
        return None
    found = (each for each in catalog.ranges_in(media_id, CAMERA.name) if each.label in FLAWS)
    inside = ((each.label, each.span.clamped_to(span)) for each in found)
    return [FlawRange(cast(Flaw, flaw), part.source_in, part.source_out) for flaw, part in inside if part.frames]


def usable_everywhere(catalog: Catalog, media_ids: Set[str]) -> Iterator[tuple[str, FrameRange]]:
    """In those that the camera pass has seen. Each one's last stretch runs on past its end."""
    flawed = catalog.labelled_ranges(CAMERA.name, FLAWS, media_ids)
    for media_id in media_ids:
        if _is_inspected(catalog, media_id):
            spans = _left_by((each.span for each in flawed.get(media_id, ())), catalog, media_id)
            yield from ((media_id, span) for span in spans)


def framing_over(catalog: Catalog, media_id: str, span: FrameRange) -> Framing | None:
    """The size that holds for longest. None where nothing tells it, or the objects pass has not run."""
    frames = Counter[str]()
    for each in catalog.ranges_in(media_id, FRAMING):
        frames[each.label] += each.span.clamped_to(span).frames
    longest = max(FRAMINGS, key=frames.__getitem__)
    return longest if frames[longest] else None


def _is_inspected(catalog: Catalog, media_id: str) -> bool:
    summary = catalog.summary(media_id)
    return summary is not None and CAMERA.name in summary.finished


def _left_by(flawed: Iterable[FrameRange], catalog: Catalog, media_id: str) -> Spans:
    summary = catalog.summary(media_id)
    clip = catalog.clip(media_id) if summary and summary.damaged else None
    return complement(union([*flawed, *(clip.damaged if clip else ())]))
