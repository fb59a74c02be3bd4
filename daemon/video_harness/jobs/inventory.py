"""Finds and identifies a job's files, and works out which passes each still needs."""

import os
from pathlib import Path

from video_harness.core.errors import BadMedia, HarnessError
from video_harness.core.facts import SOUND_SUFFIXES, MediaKind, PassName
from video_harness.core.still_formats import STILL_SUFFIXES
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.recipes import Recipes
from video_harness.jobs.stand_ins import give_way_to_proxy
from video_harness.jobs.work_list import FileWork
from video_harness.media.files.access import check_readable, why_unreadable
from video_harness.media.files.footage import original_of
from video_harness.media.files.identity import size_of_clip
from video_harness.media.files.network import answers, is_there, no_answer
from video_harness.media.files.paths import as_on_disk, leads_inside
from video_harness.media.files.sequence import ImageSequence
from video_harness.media.files.walk import walk_footage, why_left_out
from video_harness.passes.picture import PICTURE
from video_harness.passes.table import pass_named, passes
from video_harness.store.catalog import Catalog
from video_harness.store.library import Library
from video_harness.store.library.joining import join_parts


class Inventory:
    def __init__(self, job: IndexJob, library: Library, catalog: Catalog) -> None:
        self._job, self._locations, self._catalog = job, library.locations, catalog
        self._library, self._history = library, library.history
        self._recipes = Recipes(job.settings, job.order.mode, library, job.order.real_folder)
        self._paths = {file.path for file in job.files}
        self._first_copies = {file.media_id: file.place for file in job.files if file.copy_of is None}

    def absent_drive(self) -> str | None:
        """A drive or folder that was there when the job began, and is not now."""
        missing = [Path(path) for path in self._job.order.paths if not is_there(Path(path))]
        drives = (location.absent_drive() for path in missing for location in self._locations.under(path)[:1])
        return next(filter(None, drives), None)

    def take(self) -> None:
        self._locations.respell_old_paths()
        for path in map(as_on_disk, map(Path, self._job.order.paths)):
            if not answers(path):
                self._add_unreadable(path, no_answer())
            elif reason := not self._job.order.requested and why_left_out(path):
                self._job.skip(path, reason)
            elif os.path.isdir(path):
                self._add_folder(path)
            else:
                self._add(self._clip_named(path))
        if not self._job.files:
            self._job.warn(f"No footage was found in {', '.join(self._job.order.paths)}.")

    def _clip_named(self, path: Path) -> Path:
        """A frame means its sequence, unless Resolve's pool holds it as a still."""
        original = original_of(path)
        return path if original != path and ImageSequence.of_one(path) and self._library.pools.holds(path) else original

    def _add_folder(self, folder: Path) -> None:
        try:
            check_readable(folder)
        except HarnessError as error:
            self._job.add_file(FileWork(folder, error=str(error)))
            return
        for file in walk_footage(folder, self._add_unreadable, self._is_in_reach, self._skip):
            if self._job.ended.is_set():
                return
            self._add(file)
        self._locations.drop_deleted(folder, keep=self._paths)
        self._locations.drop_unwalked(folder, keep=self._paths)
        self._locations.note_added(folder)
        self._history.failures.prune(folder)

    def _is_in_reach(self, path: str | Path) -> bool:
        within = self._job.order.real_folder
        return within is None or leads_inside(Path(path), within)

    def _skip(self, path: Path, reason: str) -> None:
        if self._is_in_reach(path):
            self._job.skip(path, reason)

    def _add_unreadable(self, path: Path, error: OSError) -> None:
        self._job.add_file(FileWork(path, error=str(why_unreadable(path, error))))

    def _add(self, path: Path) -> None:
        if path in self._paths:
            return
        self._paths.add(path)
        try:
            media_id, size_bytes = self._locations.identify(path, reread=self._job.order.force), size_of_clip(path)
        except BadMedia as error:
            self._job.add_file(FileWork(path, error=str(error)))
        except OSError as error:
            self._add_unreadable(path, error)
        else:
            if sequence := ImageSequence.at(path):
                self._join_parts(sequence, media_id)
            first = self._first_copies.get(media_id)
            needed = self._passes_needed(path, media_id) if first is None else ()
            file = FileWork(
                path, media_id, size_bytes, needed=needed, pending=needed, copy_of=first, kind=_likely_kind(path)
            )
            self._first_copies.setdefault(media_id, self._job.add_file(file).place)

    def _join_parts(self, sequence: ImageSequence, media_id: str) -> None:
        if join_parts(self._library, sequence, media_id):
            self._job.warn(
                f"Selects of the stills that form {sequence.path} are now single frames of that image sequence. "
                "Trim them to the length that you want."
            )

    def _passes_needed(self, path: Path, media_id: str) -> tuple[PassName, ...]:
        self._history.note_requested(media_id)
        give_way_to_proxy(self._library, self._catalog, path, media_id)
        self._catalog.refresh(media_id)
        order = self._job.order
        summary = None if order.force else self._catalog.summary(media_id)
        if summary and self._job.share:
            finished = [recipe for name, recipe in summary.finished.items() if name in passes()]
            self._job.share.publish_missing(media_id, finished)
        undone = {name for name in order.passes if not self._recipes.is_done(summary, name, path)}
        if order.only_new and PICTURE.name not in undone:
            return ()
        # A new transcript outdates what was made from the old one.
        return tuple(name for name in order.passes if name in undone or pass_named(name).follows in undone)


def _likely_kind(path: Path) -> MediaKind:
    if path.suffix.lower() in SOUND_SUFFIXES:
        return "sound"
    return "still" if path.suffix.lower() in STILL_SUFFIXES and not ImageSequence.at(path) else "video"
