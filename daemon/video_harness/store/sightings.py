"""The objects that were seen in one frame, packed so that a clip with thousands of them still loads at once."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct, structs

from video_harness.core.detections import COLOURS, Box, Detection
from video_harness.core.timebase import FrameRange

_PACKED = struct.Struct(f"<6H{len(COLOURS)}s")
"""The kind's place among the clip's kinds, the score and the box in steps, and each colour's share in hundredths."""
_STEPS = 1000


class Sighting(Struct, frozen=True):
    """All the objects in one frame, which stands for a range. To have seen none is a finding too."""

    span: FrameRange
    frame: int
    detections: Sequence[Detection]
    pass_name: str = ""
    """Filled in when it is indexed."""
    is_change: bool = False
    """Its range is unlike the sampled frames around it, and its objects are those of any frames seen inside it."""


class _PackedSighting(Struct, frozen=True, array_like=True):
    source_in: int
    source_out: int
    frame: int
    detections: bytes


class Sightings(Struct, frozen=True, array_like=True):
    """One clip's, in time order."""

    kinds: list[str] = []
    packed: list[_PackedSighting] = []

    @classmethod
    def of(cls, sightings: Sequence[Sighting]) -> "Sightings":
        kinds = sorted({each.kind for sighting in sightings for each in sighting.detections})
        packed = [
            _PackedSighting(
                each.span.source_in,
                each.span.source_out,
                each.frame,
                b"".join(_pack(seen, kinds) for seen in each.detections),
            )
            for each in sightings
        ]
        return cls(kinds, packed)

    def over(self, frame: int, kinds: Container[str] | None = None) -> Sighting | None:
        """The one whose range holds that frame, with its objects of those kinds or of all."""
        place = bisect_right(self.packed, frame, key=lambda each: each.source_in) - 1
        if place < 0 or frame >= (found := self.packed[place]).source_out:
            return None
        return Sighting(FrameRange(found.source_in, found.source_out), found.frame, list(self._unpack(found, kinds)))

    def overlapping(self, span: FrameRange, kinds: Container[str]) -> Iterator[Sighting]:
        """With their objects of those kinds."""
        first = bisect_right(self.packed, span.source_in, key=lambda each: each.source_out)
        for each in self.packed[first : bisect_left(self.packed, span.source_out, key=lambda each: each.source_in)]:
            yield Sighting(FrameRange(each.source_in, each.source_out), each.frame, list(self._unpack(each, kinds)))

    def best_scores(self) -> dict[str, float]:
        """For each kind."""
        rows = _PACKED.iter_unpack(b"".join(each.detections for each in self.packed))
        return {self.kinds[place]: score / _STEPS for place, score, *_ in sorted(rows)}

    def _unpack(self, sighting: _PackedSighting, kinds: Container[str] | None) -> Iterator[Detection]:
        for place, score, left, top, width, height, shares in _PACKED.iter_unpack(sighting.detections):
            if kinds is None or self.kinds[place] in kinds:
                box = Box(left / _STEPS, top / _STEPS, width / _STEPS, height / _STEPS)
                colours = {colour: share / 100 for colour, share in zip(COLOURS, shares, strict=True) if share}
                yield Detection(self.kinds[place], score / _STEPS, box, colours)


def _pack(seen: Detection, kinds: list[str]) -> bytes:
    shares = bytes(_in_steps(seen.colours.get(colour, 0)) * 100 // _STEPS for colour in COLOURS)
    return _PACKED.pack(kinds.index(seen.kind), *map(_in_steps, (seen.score, *structs.astuple(seen.box))), shares)


def _in_steps(fraction: float) -> int:
    """A sidecar may come from another program, so nothing is assumed of its numbers."""
    return round(min(max(fraction, 0), 1) * _STEPS)
