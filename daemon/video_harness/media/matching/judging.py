"""Whether a piece really shows an original. Another take has the same picture, but never quite the same motion."""

import numpy as np

from video_harness.core.matching import Proof
from video_harness.media.matching.aligning import Alignment, places_on
from video_harness.media.matching.detail import Floats, Tiles, tile_means
from video_harness.media.matching.framing import Features, Framing
from video_harness.media.matching.pieces import Piece
from video_harness.media.matching.reel import Reel

_MOTION_OVER_S = 0.2
_MOVING_ENERGY, _FULL_ENERGY = 0.01, 0.2
_LEAST_MOTION = 1.0
"""In all, over the tiles of a piece or of a part of it. Less proves nothing either way."""
_SAME_MOTION, _SAME_MOTION_IN_PART = 0.6, 0.4
_PARTS = 5
_SAME_PICTURE, _PARTLY_COVERED_PICTURE, _LOST_SHARE = 0.75, 0.4, 0.4
_CHANGING_ENERGY, _MOST_CHANGING_SHARE = 0.08, 0.01
_NEARLY_SAME_PICTURE, _PLAIN_ENERGY, _MOST_CONTRADICTED_SHARE = 0.6, 0.25, 0.02


def judge_clip(piece: Piece, shown: Floats, reel: Reel, alignment: Alignment) -> tuple[Proof, float] | None:
    originals = _under(piece, shown, reel, alignment)
    alike = Tiles.of(shown, originals).share_alike()
    picture = float(np.median(alike))
    if picture < _PARTLY_COVERED_PICTURE or alike.min() < _LOST_SHARE * picture:
        return None
    if changes := _changes(piece, shown, originals):
        # Only the original's motion counts, since titles move in the edit alone.
        weights = np.clip(changes.original_energy - _MOVING_ENERGY, 0, _FULL_ENERGY)
        moved, agreed = weights.sum(axis=1), (weights * changes.agreement).sum(axis=1)
        parts = [part for part in np.array_split(np.arange(len(moved)), _PARTS) if moved[part].sum() > _LEAST_MOTION]
        if moved.sum() > _LEAST_MOTION and (motion := float(agreed.sum() / moved.sum())) > _SAME_MOTION:
            is_whole = all(agreed[part].sum() > _SAME_MOTION_IN_PART * moved[part].sum() for part in parts)
            return ("motion", motion) if is_whole else None
    sampled = np.searchsorted(piece.frames, piece.sampled)
    is_still = _is_still(shown[sampled]) and _is_still(originals[sampled])
    return ("picture", alignment.score) if is_still and picture > _SAME_PICTURE else None


def could_show(piece: Piece, shown: Floats, reel: Reel, alignment: Alignment) -> bool:
    """It looks the same, and nothing plainly moves otherwise. Compression removes faint motion, and so the proof."""
    originals = _under(piece, shown, reel, alignment)
    changes = _changes(piece, shown, originals)
    if changes is None or Tiles.of(shown, originals).share_alike().min() < _NEARLY_SAME_PICTURE:
        return False
    is_plain = np.maximum(changes.shown_energy, changes.original_energy) > _PLAIN_ENERGY
    return bool((is_plain & (changes.agreement < _SAME_MOTION_IN_PART)).mean() < _MOST_CONTRADICTED_SHARE)


def judge_photo(piece: Piece, mirrored: bool, photo: Reel) -> float | None:
    """Each picture is framed on its own, since photos are often panned across."""
    laid, alike = [], []
    for grey in piece.samples[::2]:
        if (framing := Framing.between(Features.of(grey, mirrored=mirrored), photo.features_at(0))) is None:
            return None
        shown, mask = framing.refined([grey], photo.details).laid_over([grey], photo.size)
        laid.append((shown[0], mask))
        alike.append(Tiles.of(shown, photo.details * mask).share_alike()[0])
    shared = np.prod([mask for _, mask in laid], axis=0)
    is_still = _is_still(np.array([each * shared for each, _ in laid]))
    return float(np.mean(alike)) if is_still and min(alike) > _SAME_PICTURE else None


def _under(piece: Piece, shown: Floats, reel: Reel, alignment: Alignment) -> Floats:
    """The original's frames, as far as the piece covers them."""
    return np.asarray(reel.details[places_on(alignment.line, piece.frames, reel)] * shown.any(axis=0))


def _changes(piece: Piece, shown: Floats, originals: Floats) -> Tiles | None:
    gap = min(max(1, round(_MOTION_OVER_S * piece.fps)), len(shown) // 2)
    return Tiles.of(shown[gap:] - shown[:-gap], originals[gap:] - originals[:-gap]) if gap else None


def _is_still(samples: Floats) -> bool:
    """Mostly, since a title may come or go."""
    if len(samples) < 2:
        return True
    is_changing = tile_means(np.square(np.diff(samples, axis=0))) > _CHANGING_ENERGY
    return bool(np.median(is_changing.mean(axis=1)) < _MOST_CHANGING_SHARE)
