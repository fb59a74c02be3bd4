"""Names what else was recording during a range: the picture for a sound file, other cameras, and recorders."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import InvalidRequest
from video_harness.core.facts import MediaKind
from video_harness.core.timebase import FrameRange
from video_harness.media.waveforms.checking import Verdict
from video_harness.passes.sync import SYNC
from video_harness.protocol.searching import Hit, SyncedPicture
from video_harness.search.sync import Sync, best_sync, by_timecode, linked_sound
from video_harness.search.timecode_check import TimecodeCheck
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Clip
from video_harness.store.library.parted_pairs import PartedPairs
from video_harness.store.library.pool import KnownPools
from video_harness.store.pairs import Pair
from video_harness.store.stores import Stores

_SAME: Verdict = "same"


class Partner(NamedTuple):
    pair: Pair
    clip: Clip
    path: Path
    verdict: Verdict = _SAME
    """Only timecode makes a pair that is not known to be the same."""


@dataclass(frozen=True)
class SyncedPictures(Confined):
    _catalog: Catalog
    _footage: Footage
    _parted: PartedPairs
    _pools: KnownPools
    _stores: Stores
    _timecodes: TimecodeCheck

    def of(self, sound: Clip, span: FrameRange) -> SyncedPicture | None:
        """By Resolve's own sync, else by waveform, else by timecode and date."""
        if sound.facts.kind != "sound":
            return None
        heard = self._by_waveform(sound)
        unheard = (sync for sync in self._recorded_together(sound) if sync.media_id not in heard)
        checked = (self._checked(sound, sync) for sync in unheard if sync.span_for(sound.facts, span).frames > 0)
        timed = (sync for sync, verdict in checked if verdict != "different")
        for syncs in (self._synced_in_resolve(sound), heard.values(), timed):
            sync = best_sync(sound.facts, span, (sync for sync in syncs if self._footage.locations.of(sync.media_id)))
            if sync and (picture := self._picture(sync, sound, span)):
                return picture
        return None

    def with_angles(self, hit: Hit) -> Hit:
        """Adds the same moment from each other camera that was rolling."""
        clip, shown = self._footage.clip(hit.media_id), hit.picture and hit.picture.media_id
        if clip is None:
            return hit
        syncs = (sync for sync in self._by_waveform(clip).values() if sync.media_id != shown)
        angles = (self._picture(sync, clip, hit.span, hit.frame) for sync in syncs)
        return structs.replace(hit, angles=tuple(structs.replace(each, query=hit.query) for each in angles if each))

    def heard_with(self, clip: Clip) -> Iterator[Partner]:
        """The most alike first. Two sound files are no pair: neither has a picture to offer."""
        parted = self._parted.of(clip.media_id)
        for pair in (each for each in self._stores.pairs.of(clip.media_id) if each.other_id not in parted):
            other, whereabouts = self._footage.clip(pair.other_id), self._footage.locations.find(pair.other_id)
            if other and whereabouts and "video" in (clip.facts.kind, other.facts.kind):
                yield Partner(pair, other, whereabouts.path)

    def timed_with(self, picture: Clip) -> Iterator[Partner]:
        """The recorders' files whose timecode overlaps the picture's that day. A sync made in Resolve corrects it."""
        for sound in self._shot_around(picture, "sound") if picture.facts.start_timecode else ():
            for timed in by_timecode(sound.facts, [(picture.media_id, picture.facts)]):
                overlaps = timed.span_for(sound.facts, sound.facts.whole).frames > 0
                if overlaps and (whereabouts := self._footage.locations.find(sound.media_id)):
                    by_hand = [each for each in self._synced_in_resolve(sound) if each.media_id == timed.media_id]
                    sync, verdict = (by_hand[0], _SAME) if by_hand else self._checked(sound, timed)
                    pair = Pair(sound.media_id, -float(sync.sound_starts_s), 1, 0)
                    yield Partner(pair, sound, whereabouts.path, verdict)

    def parted_from(self, media_id: str) -> list[str]:
        """The media that the editor has unpaired from it."""
        return sorted(filter(self._footage.reaches, self._parted.of(media_id)))

    def unpair(self, name: str, other_name: str, *, undo: bool) -> bool:
        """Says whether that changed anything."""
        media_id, other_id = map(self._footage.id_of, (name, other_name))
        if (other_id in self._parted.of(media_id)) != undo:
            return False
        if not (undo or self._is_partner(media_id, other_id) or self._is_partner(other_id, media_id)):
            raise InvalidRequest(f"{name} and {other_name} are not paired. Syncing lists those that are.")
        self._parted.set(media_id, other_id, is_parted=not undo)
        return True

    def catch_up(self, on_progress: Callable[[float], None]) -> None:
        """Indexing pairs each file, but not those that came from a backup or were paired in a cache that has gone."""
        summaries = {media_id: self._catalog.summary(media_id) for media_id in self._footage.locations.media_ids()}
        traced = [media_id for media_id, summary in summaries.items() if summary and SYNC.name in summary.finished]
        self._stores.pairs.catch_up(traced, on_progress)

    def _checked(self, sound: Clip, timed: Sync) -> tuple[Sync, Verdict]:
        """Put right, if the clocks have drifted apart."""
        verdict, lag_s = self._timecodes.hearing(sound, timed)
        return timed._replace(sound_starts_s=timed.sound_starts_s - Fraction(str(lag_s))), verdict

    def _is_partner(self, media_id: str, other_id: str) -> bool:
        clip = self._footage.clip(media_id)
        partners = (*self.heard_with(clip), *self.timed_with(clip)) if clip else ()
        return any(partner.clip.media_id == other_id for partner in partners)

    def _picture(self, sync: Sync, clip: Clip, span: FrameRange, frame: int | None = None) -> SyncedPicture | None:
        frames, whereabouts = sync.span_for(clip.facts, span), self._footage.locations.find(sync.media_id)
        if frames.frames < 1 or not whereabouts:
            return None
        shown = (frames.source_in + frames.source_out - 1) // 2
        if frame is not None:
            shown = sync.span_for(clip.facts, FrameRange(frame, frame + 1)).source_in
        return SyncedPicture(
            media_id=sync.media_id,
            path=str(whereabouts.path),
            kind=sync.facts.kind,
            source_in=frames.source_in,
            source_out=frames.source_out,
            frame=min(shown, frames.source_out - 1),
            timecode_in=sync.facts.clock.timecode_at(frames.source_in),
            timecode_out=sync.facts.clock.timecode_at(frames.source_out),
            media_fps=sync.facts.media_fps,
            start_s=sync.facts.seconds_at(frames.source_in),
            end_s=sync.facts.seconds_at(frames.source_out),
            offline=whereabouts.absent_drive is not None,
            drive=whereabouts.absent_drive,
        )

    def _by_waveform(self, clip: Clip) -> dict[str, Sync]:
        return {
            other.media_id: Sync(other.media_id, other.facts, Fraction(pair.offset_s), Fraction(pair.speed))
            for pair, other, *_ in self.heard_with(clip)
            if other.facts.kind == "video"
        }

    def _synced_in_resolve(self, sound: Clip) -> Iterator[Sync]:
        paths = {str(location.path) for location in self._footage.locations.of(sound.media_id)}
        for media_id, pool_clip in self._pools.with_linked_sound():
            for path, offset_samples in linked_sound(pool_clip.audio_mapping).items():
                if path in paths and (picture := self._footage.clip(media_id)):
                    yield Sync(media_id, picture.facts, Fraction(offset_samples, sound.facts.audio[0].sample_rate_hz))

    def _recorded_together(self, sound: Clip) -> Iterator[Sync]:
        if sound.facts.time_of_day_s is not None:
            pictures = self._shot_around(sound, "video")
            yield from by_timecode(sound.facts, ((clip.media_id, clip.facts) for clip in pictures))

    def _shot_around(self, clip: Clip, kind: MediaKind) -> Iterator[Clip]:
        """A take may run past midnight, and a picture's day may have been worked out in another time zone."""
        if not clip.facts.shoot_date:
            return
        days = (date.fromisoformat(clip.facts.shoot_date) + timedelta(days=step) for step in (0, -1, 1))
        shot, parted = (
            (each for day in days for each in self._catalog.shot_on(day.isoformat())),
            self._parted.of(clip.media_id),
        )
        for media_id in (each for each in shot if each not in parted):
            summary = self._footage.summary(media_id)
            if summary and summary.kind == kind and (other := self._footage.clip(media_id)):
                yield other
