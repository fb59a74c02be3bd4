"""Shot boundaries in a stretch that was decoded in full."""

from itertools import pairwise

from video_harness.media import Boundary
from video_harness.timebase import FrameRange
from video_harness.vision.blends import find_blends
from video_harness.vision.cuts import find_cuts
from video_harness.vision.survey import Stretch


def find_boundaries(stretch: Stretch, fps: float) -> list[Boundary]:
    frames, pictures = stretch
    cuts = find_cuts(pictures)
    boundaries = [Boundary(source_frame=frames[i], transition="cut", strength=s) for i, s in cuts.items()]
    for start, stop in pairwise([0, *cuts, len(frames)]):
        for mixed, strength in find_blends(pictures[start:stop], fps).items():
            blend = FrameRange(frames[start + mixed.start], frames[start + mixed.stop])
            boundaries.append(Boundary(source_frame=blend.middle, transition="gradual", strength=strength, blend=blend))
    return sorted(boundaries, key=lambda boundary: boundary.source_frame)
