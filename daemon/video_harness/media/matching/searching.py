"""Looks for many pieces of an edit in one reading of a clip."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from msgspec import structs

from video_harness.core.matching import Finding, Lead, Line
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.matching.aligning import Alignment, exact_alignment, places_on, rough_alignments
from video_harness.media.matching.detail import READ_PX
from video_harness.media.matching.framing import Features, Framing
from video_harness.media.matching.judging import could_show, judge_clip, judge_photo
from video_harness.media.matching.pieces import Piece
from video_harness.media.matching.reel import Reel, reels_over

_SAME_SCENE_POINTS = 10
_MIRRORED_TO_PLAIN = 2
_WORTH_JUDGING_WITHIN = 0.05


def search_clip(
    clip: Decoder, leads: Mapping[Piece, Lead], on_progress: Callable[[], None]
) -> Iterator[tuple[Piece, Finding]]:
    @cache
    def features_at(frame: int) -> list[Features]:
        on_progress()
        return [Features.of_original(picture.grey(READ_PX)) for picture in clip.pictures_at([frame])]

    spans, mirrored = dict[Piece, tuple[FrameRange, ...]](), set[Piece]()
    for piece, lead in leads.items():
        originals = [each for moment in lead.closest for each in features_at(moment.source_frame)]
        plain, flipped = (_most_points(piece.features_as(mirrored=each), originals) for each in (False, True))
        if max(plain, flipped) >= _SAME_SCENE_POINTS:
            spans[piece] = lead.alike
            mirrored |= {piece} if flipped > _MIRRORED_TO_PLAIN * plain else set()
        elif lead.is_likeliest:
            spans[piece] = tuple(moment.span for moment in lead.closest)

    best_scores = dict.fromkeys(spans, 0.0)
    for span in reels_over((each for own in spans.values() for each in own), clip.facts):
        reel = Reel(clip, span)
        for piece in (piece for piece, own in spans.items() if any(map(span.overlaps, own))):
            on_progress()
            media_id, is_mirrored = leads[piece].media_id, piece in mirrored
            if clip.facts.kind == "still":
                if score := judge_photo(piece, is_mirrored, reel):
                    held = Line(piece.span.source_in, 0, 0)
                    yield (
                        piece,
                        Finding(media_id=media_id, line=held, proof="photo", score=score, is_mirrored=is_mirrored),
                    )
                continue
            read_all = cache(piece.read_all)
            for rough in rough_alignments(piece, piece.features_as(mirrored=is_mirrored), reel):
                if rough.score < best_scores[piece] - _WORTH_JUDGING_WITHIN:
                    continue
                best_scores[piece] = max(best_scores[piece], rough.score)
                exact, shown = exact_alignment(piece, read_all(), reel, rough)
                verdict = judge_clip(piece, shown, reel, exact)
                if verdict or could_show(piece, shown, reel, exact):
                    line = Line(exact.line.record_frame, exact.line.position + span.source_in, exact.line.step)
                    proof, score = verdict or ("picture", exact.score)
                    finding = Finding(media_id=media_id, line=line, proof=proof, score=score, moves_faintly=not verdict)
                    yield piece, structs.replace(finding, is_mirrored=exact.framing.is_mirrored)


def goes_on(clip: Decoder, piece: Piece, expected: Finding) -> bool:
    """Whether a piece shows the frames that the rest of its shot leads to."""
    line = expected.line
    first, last = sorted(line.frame_at(frame) for frame in (piece.span.source_in, piece.span.source_out - 1))
    if first < 0 or last >= clip.facts.frames:
        return False
    reel, features = Reel(clip, FrameRange(first, last + 1)), piece.features_as(mirrored=expected.is_mirrored)
    line = Line(line.record_frame, line.position - first, line.step)
    found = (Framing.between(features, reel.features_at(place)) for place in reel.landmarks)
    framing = max(filter(None, found), key=lambda each: each.points, default=Framing.centred(piece.size, reel.size))
    framing = framing.refined(piece.samples, reel.details[places_on(line, piece.sampled, reel)])
    shown, _ = framing.laid_over(piece.read_all(), reel.size)
    return judge_clip(piece, shown, reel, Alignment(framing, line, 1)) is not None


def _most_points(shown: Features, originals: list[Features]) -> int:
    return max((framing.points for each in originals if (framing := Framing.between(shown, each))), default=0)
