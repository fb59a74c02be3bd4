"""Compares a folder with the library, and holds back new footage until it has been copied whole."""

import math
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from video_harness.core.errors import BadMedia
from video_harness.jobs.stand_ins import may_be_raw
from video_harness.jobs.watching.landing_frames import clips_changed_with, is_growing
from video_harness.media.files.access import why_unreadable
from video_harness.media.files.cloud import is_cloud_only
from video_harness.media.files.footage import original_of, proxy_of, twinned_with, twins_folders
from video_harness.media.files.identity import stamp_of
from video_harness.media.files.paths import printable
from video_harness.media.files.sequence import ImageSequence, exists
from video_harness.media.files.subtitles import SUBTITLE_SUFFIXES, subtitles_beside
from video_harness.media.files.walk import is_footage, is_walked, walk_footage, why_left_out
from video_harness.store.library.locations import Locations

SETTLE_S = 2
HOLLOW_SETTLE_S = 60
BATCH_S = 15
_TAIL_BYTES = 4096
_IN_CLOUD = " in the cloud"


class _Sighting(NamedTuple):
    stamps: tuple[str, ...]
    """Of the file, of its proxy if it may be camera RAW, and of any subtitles. Empty when it has gone."""
    since: float


class Arrivals:
    """Events and rescans only name paths to look at. Both are then judged by what is on the disk."""

    def __init__(self, folder: Path, locations: Locations, is_indexed: Callable[[str, Path], bool]) -> None:
        self._folder, self._locations, self._is_indexed = folder, locations, is_indexed
        self._settling: dict[Path, _Sighting] = {}
        # A file that failed is here too, and so is tried again only when it changes.
        self._handled: dict[Path, tuple[str, ...]] = {}
        self.problems: dict[Path, str] = {}
        self.skipped: dict[Path, str] = {}
        """What looks like footage and is left out, with the reason."""
        self._unreported: set[Path] = set()

    def __len__(self) -> int:
        return len(self._settling)

    def landing(self) -> list[Path]:
        """Files that are there and that the library does not know yet. Any thread may ask."""
        present = [path for path, sighting in list(self._settling.items()) if sighting.stamps]
        return [path for path in present if not self._locations.knows(path)]

    def look_at(self, changed: Collection[Path], now: float) -> None:
        files, subtitled_folders = set[Path](), set[Path]()
        for path in clips_changed_with(changed, self._locations):
            if path in self.problems or os.path.isdir(path):
                self.problems = {at: text for at, text in self.problems.items() if not at.is_relative_to(path)}
            if path.suffix.lower() in SUBTITLE_SUFFIXES:
                subtitled_folders.add(path.parent)
            if not os.path.isdir(path):
                if is_footage(original := original_of(path), self._folder):
                    files.add(original)
                elif is_walked(path.parent, self._folder) and (reason := why_left_out(path)):
                    self._note_skipped(path, reason)
            elif is_walked(path, self._folder):
                files.update(found := set(walk_footage(path, self._note_unreadable, on_skip=self._note_skipped)))
                if _is_utf8(path):
                    self._locations.drop_unwalked(path, keep=found)
            if _is_utf8(path):
                known = self._locations.under(path)
                files.update(location.path for location in known if is_walked(location.path.parent, self._folder))
        if subtitled_folders:
            files.update(file for file in self._handled if file.parent in subtitled_folders)
        for file in files:
            self._sight(file, now)
        if changed:
            self._review_skipped(set(changed))

    def take_skipped(self) -> list[Path]:
        """Those that no job has named yet."""
        unreported, self._unreported = self._unreported, set()
        return sorted(filter(_is_utf8, unreported & self.skipped.keys()))

    def take_settled(self, now: float) -> list[Path]:
        """Files to index. While others are still landing they wait a little, so that a card makes few jobs."""
        for path in list(self._settling):
            self._sight(path, now)
        ages_s = {path: now - sighting.since for path, sighting in self._settling.items()}
        settled = sorted(path for path, age_s in ages_s.items() if age_s >= self._settle_s(path, age_s))
        if not settled or (min(ages_s.values()) < SETTLE_S and max(ages_s[path] for path in settled) < BATCH_S):
            return []
        arrived = []
        for path in settled:
            if stamps := self._settling.pop(path).stamps:
                self._handled[path] = stamps
                arrived.append(path)
            else:
                self._locations.drop_deleted(path, keep=set())
        self._drop_twins(set(arrived))
        return [path for path in arrived if is_footage(path, self._folder)]

    def _sight(self, path: Path, now: float) -> None:
        stamps = _stamps_of(path)
        if not _is_utf8(path):
            if stamps:
                self.problems[path] = f"{printable(path)} has a name that is not valid UTF-8. Rename it."
        elif stamps != self._handled.get(path) and (
            path not in self._settling or stamps != self._settling[path].stamps
        ):
            self._handled.pop(path, None)
            if stamps and self._needs_nothing(path, stamps[0].removesuffix(_IN_CLOUD)):
                self._settling.pop(path, None)
                self._handled[path] = stamps
            else:
                self._settling[path] = _Sighting(stamps, now)

    def _needs_nothing(self, path: Path, stamp: str) -> bool:
        """A file that was only moved takes its new location at once, so that it never leaves search."""
        with suppress(BadMedia):
            if self._locations.has_stamp_like(stamp) and original_of(path) == path:
                return self._is_indexed(self._locations.identify(path), path)
        return False

    def _settle_s(self, path: Path, age_s: float) -> float:
        if age_s >= SETTLE_S and (sequence := ImageSequence.at(path)) and is_growing(sequence):
            return math.inf
        hollow = age_s >= SETTLE_S and self._settling[path].stamps and _is_hollow(path)
        return HOLLOW_SETTLE_S if hollow else SETTLE_S

    def _drop_twins(self, arrived: set[Path]) -> None:
        """A proxy that arrived before its original was listed as a clip, and is now taken off the list."""
        one_a_folder = {(path.parent, path.suffix): path for path in arrived}.values()
        for folder in set[Path]().union(*map(twins_folders, one_a_folder)):
            for location in self._locations.under(folder):
                if twinned_with(location.path) in arrived:
                    self._locations.drop(location.path)
                    self._handled.pop(location.path, None)

    def _note_skipped(self, path: Path, reason: str) -> None:
        if path not in self.skipped:
            self._unreported.add(path)
        self.skipped[path] = reason

    def _review_skipped(self, changed: set[Path]) -> None:
        """A file may have gone, or been joined by its original."""
        folders = {path.parent for path in changed}
        for path in list(self.skipped):
            is_touched = path.parent in folders or not changed.isdisjoint(path.parents)
            if is_touched and not (exists(path) and why_left_out(path)):
                del self.skipped[path]

    def _note_unreadable(self, path: Path, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            self.problems[path] = str(why_unreadable(Path(printable(path)), error))


def _stamps_of(path: Path) -> tuple[str, ...]:
    stamps = []
    with suppress(OSError):
        stamps.append(_stamp_and_place(path))
        if may_be_raw(path) and (proxy := proxy_of(path)):
            stamps.append(_stamp_and_place(proxy))
        stamps += map(_stamp_and_place, subtitles_beside(path))
    return tuple(stamps)


def _stamp_and_place(path: Path) -> str:
    """A download counts as a change, so that a file which was skipped is then indexed."""
    return stamp_of(path) + _IN_CLOUD * is_cloud_only(path)


def _is_hollow(path: Path) -> bool:
    """Empty or ending in zeros, as when a copier has reserved the room and not filled it yet."""
    with suppress(OSError):
        if path.is_file() and not is_cloud_only(path):
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
                return not any(file.read(_TAIL_BYTES))
    return False


def _is_utf8(path: Path) -> bool:
    return printable(path) == str(path)
