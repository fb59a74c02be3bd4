"""Lists the recordings that were paired by their sound."""

from fractions import Fraction
from functools import partial

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.core.timebase import nearest_frame
from video_harness.operations.table import Door, operation
from video_harness.passes.sync import SYNC
from video_harness.protocol.sync import ListPairs, SyncedFootage, SyncedPair, Unpair, Unpaired
from video_harness.search.synced_picture import SyncedPictures


@operation(Door.HTTP | Door.MCP | Door.FORM, confinable=True, slow=True, read_only=True)
def list_pairs(request: ListPairs, caller: Caller, footage: Footage, synced: SyncedPictures) -> SyncedFootage:
    scope, result = footage.scope(request.scope), SyncedFootage(pairs=[], unpaired=[], not_compared=[])
    paths = {
        media_id: str(whereabouts.path)
        for media_id in scope.media_ids
        if (whereabouts := footage.locations.find(media_id, scope.paths))
    }
    synced.catch_up(partial(caller.job.advance, "comparing sound"))
    listed = set[frozenset[str]]()
    for media_id in sorted(paths, key=paths.__getitem__):
        for other_id in synced.parted_from(media_id):
            found, both = footage.locations.find(other_id, scope.paths), frozenset({media_id, other_id})
            result.parted += [(paths[media_id], str(found.path))] if found and both not in listed else []
            listed.add(both)
        summary = footage.summary(media_id)
        if summary and summary.kind == "still":
            continue
        if not (summary and SYNC.name in summary.finished and (clip := footage.clip(media_id))):
            result.not_compared.append(paths[media_id])
            continue
        if not (partners := list(synced.heard_with(clip))):
            result.unpaired.append(paths[media_id])
        for pair, other, other_path, _ in partners:
            if (both := frozenset({media_id, other.media_id})) in listed:
                continue
            listed.add(both)
            sides = [(clip, paths[media_id]), (other, paths.get(other.media_id, str(other_path)))]
            is_sound = clip.facts.kind == "sound"
            (picture, path), (second, second_path) = reversed(sides) if is_sound else sides
            to_picture = pair if is_sound else pair.seen_from_other(media_id)
            result.pairs.append(
                SyncedPair(
                    media_id=picture.media_id,
                    path=path,
                    other_media_id=second.media_id,
                    other_path=second_path,
                    other_kind=second.facts.kind,
                    offset_s=round(to_picture.offset_s, 3),
                    offset_frames=nearest_frame(Fraction(to_picture.offset_s), picture.facts.media_fps),
                    drift_ppm=round((1 / to_picture.speed - 1) * 1e6),
                    likeness=round(pair.likeness, 2),
                )
            )
    return result


@operation(Door.HTTP | Door.MCP | Door.FORM, confinable=True)
def unpair(request: Unpair, synced: SyncedPictures) -> Unpaired:
    return Unpaired(synced.unpair(request.media_id, request.other_media_id, undo=request.undo))
