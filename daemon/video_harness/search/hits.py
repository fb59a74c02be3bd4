"""Makes hits of matches, and gathers retakes and copies under the best of them."""

from video_harness.index.library.locations import Whereabouts
from video_harness.protocol.searching import Take
from video_harness.search.matches import Match
from video_harness.search.scoring import confidence_of

_SAME_PICTURE_COSINE = 0.96


def grouped(matches: list[Match]) -> list[list[Match]]:
    """In the order given. Two stretches of one clip are never retakes of each other."""
    groups: list[list[Match]] = []
    for match in matches:
        group = next((group for group in groups if _repeats(match, group)), None)
        if group:
            group.append(match)
        else:
            groups.append([match])
    return groups


def _repeats(match: Match, group: list[Match]) -> bool:
    best = group[0]
    if match.vector is None or best.vector is None or match.vector @ best.vector < _SAME_PICTURE_COSINE:
        return False
    return match.clip.media_id != best.clip.media_id


def take_of(match: Match, whereabouts: Whereabouts, verified: bool | None = None) -> Take:
    facts, span, caption = match.clip.facts, match.span, match.clip.caption_at(match.frame)
    clock = facts.clock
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
        confidence=confidence_of(match.score),
        matched=match.matched,
        caption=caption.text if caption else None,
        offline=whereabouts.absent_drive is not None,
        drive=whereabouts.absent_drive,
        words=match.words,
        verified=verified,
    )
