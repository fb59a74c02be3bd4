"""Makes hits of matches, and gathers retakes and copies under the best of them."""

from collections.abc import Callable

from msgspec import structs

from video_harness.core.stand_ins import within_frames
from video_harness.core.timebase import FrameRange
from video_harness.passes.camera.moves import moves_of
from video_harness.passes.picture import PICTURE
from video_harness.protocol.searching import Take
from video_harness.search.matches import Match
from video_harness.search.quality import flaws_over, framing_over
from video_harness.search.verdicts import Verdicts
from video_harness.store.catalog import Catalog
from video_harness.store.library.locations import Whereabouts

_ROUGH_REACH_S = 2
"""Nothing is known of what lies further from a keyframe that was looked at alone."""
_NO_VERDICTS = Verdicts()


def shown_and_hidden(
    matches: list[Match],
    is_rejected: Callable[[Match], object],
    top_k: int,
    are_retakes: Callable[[Match, Match], bool] | None,
    unfitness: Callable[[Match], float] = lambda match: 0,
) -> tuple[list[list[Match]], list[Match]]:
    """The best `top_k` groups of the matches that are not rejected, and each rejected match that would show with them.

    Matches come best first. The fittest retake leads, then the best, then the longest.
    """
    groups, hidden = list[list[Match]](), list[Match]()
    for match in matches:
        retakes = next((takes for takes in groups if are_retakes and are_retakes(match, takes[0])), None)
        if retakes is None and len(groups) == top_k:
            continue
        if is_rejected(match):
            hidden.append(match)
        elif retakes:
            retakes.append(match)
            retakes.sort(key=lambda take: (unfitness(take), -take.score, -take.span.frames))
        else:
            groups.append([match])
    return groups, hidden


def take_of(match: Match, whereabouts: Whereabouts, verdicts: Verdicts = _NO_VERDICTS) -> Take:
    facts, span, caption = match.clip.facts, match.span, match.clip.caption_at(match.frame)
    rough_from = match.clip.rough_from
    if is_rough := rough_from is not None and match.frame >= rough_from and PICTURE.name in match.matched:
        reach = round(_ROUGH_REACH_S * facts.media_fps)
        span = FrameRange(match.frame - reach, match.frame + reach + 1).clamped_to(span)
    clock, offline = facts.clock, whereabouts.absent_drive is not None
    judgement = verdicts.on(match)
    return Take(
        media_id=match.clip.media_id,
        path=str(whereabouts.path),
        kind=facts.kind,
        source_in=span.source_in,
        source_out=span.source_out,
        media_fps=facts.media_fps,
        start_s=facts.seconds_at(span.source_in),
        end_s=facts.seconds_at(span.source_out),
        timecode_in=clock.timecode_at(span.source_in),
        timecode_out=clock.timecode_at(span.source_out),
        frame=match.frame,
        confidence=verdicts.confidence(match),
        confident=verdicts.is_confident(match),
        matched=match.matched,
        caption=caption.text if caption else None,
        offline=offline,
        drive=whereabouts.absent_drive,
        words=match.words,
        language=match.language,
        within_frames=within_frames(facts, match.matched),
        rough=is_rough,
        boxes=match.boxes,
        verifiable=verdicts.can_judge(match) and not offline,
        verified=judgement.confirmed if judgement else None,
    )


def with_camera_work(take: Take, catalog: Catalog) -> Take:
    moves, flaws = moves_of(catalog, take.media_id, take.span), flaws_over(catalog, take.media_id, take.span)
    return structs.replace(
        take,
        framing=framing_over(catalog, take.media_id, take.span),
        moves=None if moves is None else tuple(moves),
        flaws=None if flaws is None else tuple(flaws),
    )
