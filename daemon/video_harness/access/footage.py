"""Finds the media that a caller names, by id, by path or by file name, and what is known of it."""

import os
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined, ConfinedLocations
from video_harness.access.tasks import Tasks
from video_harness.core.errors import InvalidRequest, MediaOffline, UnknownMedia
from video_harness.core.facts import MediaFacts, PassName
from video_harness.jobs.old_facts import OldFacts
from video_harness.jobs.rewrites import Rewrites
from video_harness.jobs.sources import source_for
from video_harness.media.files.footage import original_of
from video_harness.media.files.network import answers, is_folder, is_there
from video_harness.media.files.paths import as_path, as_written
from video_harness.protocol.scopes import BIN_PREFIX, WHOLE_LIBRARY
from video_harness.store.clip import Clip, Summary
from video_harness.store.library.locations import Locations, Whereabouts
from video_harness.store.stores import Stores
from video_harness.workers.tasks import ReadFacts
from video_harness.workers.toolkit import Source


class Media(NamedTuple):
    media_id: str
    whereabouts: Whereabouts

    @property
    def online_path(self) -> Path:
        path, drive = self.whereabouts
        if drive:
            raise MediaOffline(f"{path} is offline. Connect {drive} and try again.")
        return path


class ScopedFootage(NamedTuple):
    media_ids: Set[str]
    paths: tuple[Path, ...]
    is_everything: bool = False

    def holds(self, path: Path) -> bool:
        """Goes by path, for files that have no media id."""
        return self.is_everything or any(map(path.is_relative_to, self.paths))


@dataclass(frozen=True)
class Footage(Confined):
    _caller: Caller
    _stores: Stores
    _tasks: Tasks

    @cached_property
    def locations(self) -> Locations:
        everywhere, confinement = self._stores.library.locations, self._caller.confinement
        everywhere.respell_old_paths()
        return ConfinedLocations(everywhere, confinement) if confinement else everywhere

    @cached_property
    def rewrites(self) -> Rewrites:
        return Rewrites(self._stores, self._tasks.workers.interactive, self._caller.settings, self._caller.job.within)

    def reaches(self, media_id: str) -> bool:
        return self._caller.confinement is None or bool(self.locations.of(media_id, limit=1))

    def id_of(self, name: str) -> str:
        self._caller.job.media_ids.add(media_id := self._id_of(name))
        return media_id

    def named(self, name: str) -> Media:
        locations, media_id, path = self.locations, self.id_of(name), as_path(name)
        if whereabouts := locations.find(media_id, (path,) if path and is_there(path) else ()):
            return Media(media_id, whereabouts)
        successor_id = self.rewrites.follow(media_id)
        if successor_id != media_id and (whereabouts := locations.find(successor_id)):
            return Media(successor_id, whereabouts)
        last_paths = [location.path for location in locations.of(media_id)] + self._former_paths(media_id)
        raise UnknownMedia(
            f"{next(iter(last_paths), name)} has been moved, changed or deleted. Index the folder that holds it now."
        )

    def scope(self, names: tuple[str, ...]) -> ScopedFootage:
        """With no names, the scope is all the footage that the caller can reach."""
        if not names or WHOLE_LIBRARY in names:
            confinement = self._caller.confinement
            return ScopedFootage(
                self.locations.media_ids(), confinement.spellings if confinement else (), not confinement
            )
        parts, paths = list[frozenset[str]](), list[Path]()
        for name in names:
            if name.startswith(BIN_PREFIX):
                parts.append(self._media_in_bin(name.removeprefix(BIN_PREFIX)))
                continue
            path = self._permitted_path(name)
            is_file = path and answers(path) and os.path.isfile(path)
            known = self.locations.media_ids_under(path) if path and not is_file else frozenset()
            parts.append(known if known or (path and is_folder(path)) else frozenset([self.id_of(name)]))
            paths += [path] if path else []
        return ScopedFootage(_union(tuple(parts)), tuple(paths))

    def source(self, media: Media) -> Source:
        return source_for(self._stores.library, media.online_path, self._caller.job.within)

    def facts(self, media: Media) -> MediaFacts:
        if (summary := self.summary(media.media_id)) and summary.has_old_facts:
            worker, caller = self._tasks.workers.interactive, self._caller
            OldFacts(self._stores, worker, caller.settings, caller.job.within).correct([media.media_id])
        clip = self.clip(media.media_id)
        return clip.facts if clip else self._tasks.run(ReadFacts(self.source(media)))

    def clip(self, media_id: str) -> Clip | None:
        return self._stores.catalog.clip(media_id) if self.reaches(media_id) else None

    def summary(self, media_id: str) -> Summary | None:
        return self._stores.catalog.summary(media_id) if self.reaches(media_id) else None

    def has_stand_in(self, media_id: str) -> bool:
        return self.reaches(media_id) and self._stores.library.from_resolve.stand_in(media_id).is_file()

    def bin_of(self, media_id: str) -> str | None:
        clips = self._stores.library.pools.clips_of(media_id) if self.reaches(media_id) else []
        return clips[0].bin if clips else None

    def only_glanced_at(self, media_ids: Set[str]) -> set[str]:
        """Those that were probed or used as music, say: never to be indexed, unmarked, and in no bin or list."""
        library, unread = self._stores.library, {each for each in media_ids if not self._stores.catalog.summary(each)}
        if not unread:
            return unread
        wanted = library.history.requested_among(unread) | library.selects.media_ids() | library.marks.ever_marked()
        return {each for each in unread - wanted if self.bin_of(each) is None}

    def failures(self) -> dict[Path, str]:
        """Why each file that is still there could not be indexed."""
        present = self._stores.library.history.failures.present()
        return {path: why for path, why in present.items() if self._caller.may_see(path)}

    def failed_passes(self) -> dict[Path, PassName | None]:
        """For each of the `failures`. None if the file itself is at fault."""
        passes = self._stores.library.history.failures.passes()
        return {path: passes.get(path) for path in self.failures()}

    def _id_of(self, name: str) -> str:
        locations = self.locations
        if path := self._permitted_path(name):
            if is_folder(path):
                raise InvalidRequest(f"{path} is a folder. Name one file in it.")
            if not is_there(path) and (known := locations.at(path)):
                return known.media_id
            # A file that is listed as a clip stays that clip, until indexing joins it to another.
            return locations.identify(original_of(path) if answers(path) and not locations.knows(path) else path)
        if locations.of(media_id := name.lower(), limit=1) or self._former_paths(media_id) or self.summary(media_id):
            return media_id
        copies = {location.media_id: location.path for location in locations.named(name)}
        for media_id in self._stores.library.pools.media_named(name) - copies.keys():
            copies.update((media_id, location.path) for location in locations.of(media_id, limit=1))
        if len(copies) > 1:
            raise InvalidRequest(f"{name!r} could be {' or '.join(map(str, copies.values()))}. Give the whole path.")
        if not copies:
            raise UnknownMedia(f"No media is known as {name!r}. Give its whole path, or index its folder first.")
        return next(iter(copies))

    def _permitted_path(self, name: str) -> Path | None:
        if (path := as_written(name)) and (confinement := self._caller.confinement):
            confinement.check(path, name)
            confinement.check(original_of(path), name)
        return as_path(name)

    def _former_paths(self, media_id: str) -> list[Path]:
        return [former.path for former in self.locations.former.of(media_id) if self._caller.may_see(former.path)]

    def _media_in_bin(self, name: str) -> frozenset[str]:
        if media_ids := frozenset(filter(self.reaches, self._stores.library.pools.media_in_bin(name))):
            return media_ids
        raise UnknownMedia(f"No footage is known in a bin named {name!r}. Connect Resolve, and index the bin first.")


@lru_cache(4)
def _union(parts: tuple[frozenset[str], ...]) -> frozenset[str]:
    """Cached, because the catalog recognises a repeated scope by the set's identity."""
    return frozenset().union(*parts)
