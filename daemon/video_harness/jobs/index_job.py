"""One request to index. The scheduler and the inventory report what happened, and only the job changes its state."""

import os
import threading
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import islice, starmap
from pathlib import Path
from typing import Any

from video_harness.core.facts import PassName
from video_harness.core.settings import Settings
from video_harness.jobs.estimates import SpeedEstimates
from video_harness.jobs.file_reports import file_report, skip_report
from video_harness.jobs.request_job import Stage, download_stage
from video_harness.jobs.table import Job
from video_harness.jobs.work_list import FileWork, WorkList
from video_harness.media.files.paths import printable
from video_harness.media.files.skipped import summary_of_skipped
from video_harness.passes.picture import PICTURE
from video_harness.passes.rough import ROUGH
from video_harness.passes.table import needs_of, pass_named
from video_harness.protocol.jobs import Failure, FileReport, JobState, JobStatus, PassProgress
from video_harness.store.catalog import Catalog
from video_harness.store.library.failures import Attempt, Failures
from video_harness.store.library.jobs import StoredJob
from video_harness.store.sidecar.share import Share
from video_harness.workers.toolkit import Progress

_MOST_NAMED = 3
_MOST_MOVED_UP = 100


class IndexJob(Job):
    is_indexing = True

    def __init__(self, stored: StoredJob, catalog: Catalog, failures: Failures, estimates: SpeedEstimates) -> None:
        self.order = order = stored.order
        super().__init__(printable(_title(order.paths)), stored.job_id)
        self.asked_at, self.paused = stored.asked_at, stored.paused
        self.settings = Settings()
        self.share: Share | None = None
        self.has_inventory = False
        self.looks_first = False
        """Whether its clips are given the rough pass."""
        self.absent_drive: str | None = None
        self.fanning_out = threading.Lock()
        self._catalog, self._failures, self._estimates = catalog, failures, estimates
        self._lock = threading.RLock()
        self._work = WorkList(order.passes)
        self._waiting_for: str | None = None
        self._activity: str | None = None
        self._download: Stage | None = None
        self._warnings: dict[str, None] = {}
        self._skipped: dict[Path, str] = {}
        self._failure: Failure | None = None
        self._furthest = 0.0
        self._ending: JobStatus | None = None

    @property
    def files(self) -> list[FileWork]:
        with self._lock:
            return list(self._work.files)

    @property
    def hold(self) -> str | None:
        """Why it cannot go on just now."""
        if self.paused:
            return "paused"
        if drive := self.absent_drive:
            return f"paused until {printable(drive)} is connected"
        return f"paused, waiting for {self._waiting_for}" if self._waiting_for else None

    def file_at(self, place: int) -> FileWork:
        return self._work.files[place]

    def next_file(self, skipping: Container[int] = ()) -> FileWork | None:
        """The first file that is waiting for the earliest pass."""
        with self._lock:
            return next(self._work.waiting(skipping), None)

    def paths_ahead(self) -> set[Path]:
        """Those that it has yet to finish."""
        if not self.has_inventory:
            return set(map(Path, self.order.paths))
        return {file.path for file in self.files if file.pending}

    def as_stored(self) -> StoredJob:
        ending = None if self.state == "running" else self.status()
        return StoredJob(self.job_id, self.order, self.asked_at, self.paused, ending)

    def status(self) -> JobStatus:
        with self._lock:
            if self.state != "running" and self._ending is None:
                self._ending = self._status_now()
            return self._ending or self._status_now()

    def ask_again(self, settings: Settings) -> None:
        """It goes to the front. Only a user's request resumes it."""
        self.settings, self.asked_at, self.paused = settings, time.time(), self.paused and not self.order.requested

    def use_settings(self, settings: Settings) -> None:
        self.settings = settings

    def set_paused(self, paused: bool) -> None:
        self.paused = paused

    def wait_for_drive(self, drive: str | None) -> None:
        self.absent_drive = drive

    def wait_for(self, what: str | None) -> None:
        self._waiting_for = what

    def show_activity(self, activity: str | None) -> None:
        self._activity, self._download = activity and printable(activity), None

    def show_download(self, progress: Progress) -> None:
        self._download = download_stage(self._download, progress)

    def end_download(self) -> None:
        self._download = None

    def warn(self, warning: str) -> None:
        with self._lock:
            self._warnings[printable(warning)] = None

    def skip(self, path: Path, reason: str) -> None:
        with self._lock:
            self._skipped[path] = reason

    def begin_inventory(self, share: Share | None) -> None:
        self.share, self.has_inventory = share, False

    def end_inventory(self) -> None:
        self.has_inventory = True

    def add_file(self, file: FileWork) -> FileWork:
        with self._lock:
            file = self._work.add(self._measured(replace(file, error=file.error and printable(file.error))))
        self._record_outcome(file)
        return file

    def relocate(self, place: int, path: Path, media_id: str | None) -> None:
        self._change(place, path=path, media_id=media_id)

    def look_first(self, places: Sequence[int]) -> None:
        """Those files get the rough pass, and then the others, in that order."""
        with self._lock:
            for file in map(self.file_at, places):
                if file.pending[:1] == (PICTURE.name,) and ROUGH.name not in file.needed:
                    self._change(file.place, needed=(ROUGH.name, *file.needed), pending=(ROUGH.name, *file.pending))
                    self.looks_first = True

    def move_up(self, media_ids: Container[str]) -> None:
        """They keep their order among themselves."""
        with self._lock:
            named = list(islice((file for file in self._work.waiting() if file.media_id in media_ids), _MOST_MOVED_UP))
            now = time.time()
            for file in reversed(named):
                self._work.update(replace(file, searched_at=now))

    def advance(self, place: int, pass_name: PassName, fraction: float) -> None:
        with self._lock:
            file = self.file_at(place)
            self._change(place, fractions={**file.fractions, pass_name: max(file.fraction_of(pass_name), fraction)})

    def record_speed(self, place: int, fractions: Mapping[PassName, float], spent_s: float) -> None:
        file = self.file_at(place)
        suited = {name: fraction for name, fraction in fractions.items() if pass_named(name).suits(file.kind)}
        if suited and file.duration_s is not None:
            self._estimates.learn(file.extent, suited, spent_s)

    def restart_passes(self, place: int) -> None:
        self._change(place, fractions={})

    def count_crash(self, place: int) -> int:
        return self._change(place, crashes=self.file_at(place).crashes + 1).crashes

    def finish_pass(self, place: int, pass_name: PassName, was_run: bool = True) -> None:
        """A pass that was copied from the shared folder, or skipped, is no work of this job's."""
        file = self.file_at(place)
        needed = file.needed if was_run else _without(file.needed, pass_name)
        self._record_outcome(self._change(place, needed=needed, pending=_without(file.pending, pass_name)))

    def fail_file(self, place: int, message: str, pass_name: PassName | None = None) -> None:
        """Gives up that pass and those that need it. With no pass, or a required one, it gives up the file."""
        pending: tuple[PassName, ...] = ()
        if pass_name and not pass_named(pass_name).is_required:
            others = _without(self.file_at(place).pending, pass_name)
            pending = tuple(name for name in others if pass_name not in needs_of(name))
        self._record_outcome(self._change(place, error=printable(message), failed_pass=pass_name, pending=pending))

    def fail_pass(self, pass_name: PassName, cause: str) -> None:
        for file in self.files:
            if pass_name in file.pending and pass_named(pass_name).is_required:
                self.fail_file(file.place, cause, pass_name)
            elif pass_name in file.pending:
                lost = (name for name in file.pending if pass_name in needs_of(name) and not pass_named(name).follows)
                given_up = {**file.given_up, **dict.fromkeys((pass_name, *lost), cause)}
                self._change(file.place, given_up=given_up)
                self.fail_file(file.place, _only_skipped(given_up), pass_name)

    def skip_pass(self, pass_name: PassName, cause: str) -> None:
        self.warn(_only_skipped({pass_name: cause}))
        for file in self.files:
            if pass_name in file.pending:
                self.finish_pass(file.place, pass_name, was_run=False)

    def fail_remaining(self, message: str) -> None:
        for file in self.files:
            if file.pending:
                self.fail_file(file.place, message)

    def fail(self, failure: Failure) -> None:
        with self._lock:
            if self.state == "running":
                self._failure = failure
                self.end("failed")

    def end(self, state: JobState) -> None:
        with self._lock:
            super().end(state)

    def end_if_complete(self) -> None:
        with self._lock:
            if self.state == "running" and self.has_inventory and self.next_file() is None:
                if errors := [file.error for file in self._work.files if file.error]:
                    self.fail(
                        Failure("failed", errors[0] + f" ({len(errors) - 1} more failed too.)" * (len(errors) > 1))
                    )
                self.end("done")

    def _change(self, place: int, **changes: Any) -> FileWork:
        with self._lock:
            self._work.update(file := self._measured(replace(self.file_at(place), **changes)))
            return file

    def _measured(self, file: FileWork) -> FileWork:
        summary = self._catalog.summary(file.media_id) if file.media_id and file.copy_of is None else None
        if summary is None:
            return file
        pixels = summary.width * summary.height
        return replace(file, kind=summary.kind, duration_s=summary.duration_s, pixels=pixels, shots=summary.shots)

    def _record_outcome(self, file: FileWork) -> None:
        order = self.order
        if file.error:
            attempt = Attempt(order.passes, order.mode)
            self._failures.note(file.path, file.media_id, file.error, attempt, file.failed_pass)
        elif not file.pending and order.force:
            self._failures.clear(file.path)
        elif not file.pending:
            self._failures.note_success(file.path, file.media_id if file.copy_of is None else None, order.passes)

    def _status_now(self) -> JobStatus:
        state, passes, whole_s, left_s = self.state, [], 0.0, 0.0
        for name in self._work.whole:
            cost_s, rest_s = (
                self._estimates.estimate_s(name, each[name]) for each in (self._work.whole, self._work.left)
            )
            progress = round(1 - rest_s / cost_s, 4) if cost_s else float(self.has_inventory)
            if name != ROUGH.name:
                passes.append(PassProgress(name=name, progress=progress, seconds_left=round(rest_s, 1)))
            whole_s, left_s = whole_s + cost_s, left_s + rest_s
        if self.has_inventory and whole_s:
            # Estimates are revised as clips are measured, and a bar should never run backwards.
            self._furthest = max(self._furthest, min(0.99, 1 - left_s / whole_s))
        activity = self._activity or ("queued" if self.has_inventory else "looking for footage")
        stage = (self._download or Stage(self.hold or activity)) if state == "running" else Stage(state)
        is_under_way, is_reported = state == "running" and self.has_inventory, state in ("done", "failed")
        is_guess = not self._estimates.has_evidence and (self.looks_first or self._work.unopened)
        is_estimated = is_under_way and not is_guess
        skipped = {} if state == "running" else self._still_skipped()
        return JobStatus(
            job_id=self.job_id,
            title=self.title,
            status=state,
            stage=stage.name,
            download=stage.download,
            progress=1.0 if is_reported else round(stage.fraction or self._furthest, 4),
            seconds_left=stage.seconds_left or (round(left_s, 1) if is_estimated else None),
            is_roughly_searchable=is_under_way and self.looks_first and not self._work.waits_for(ROUGH.name),
            shots_found=self._work.shots,
            passes=passes,
            warnings=[*self._warnings, *summary_of_skipped(skipped)],
            result=[*map(self._report, self._work.files), *starmap(skip_report, skipped.items())]
            if is_reported
            else None,
            error=self._failure,
        )

    def _still_skipped(self) -> dict[Path, str]:
        """A file that was also given by name was not skipped after all."""
        taken = {file.path for file in self._work.files}
        return {path: reason for path, reason in self._skipped.items() if path not in taken}

    def _report(self, file: FileWork) -> FileReport:
        error = file.error or (None if file.copy_of is None else self.file_at(file.copy_of).error)
        return file_report(file, error, self._catalog)


def _title(paths: tuple[str, ...]) -> str:
    if len(paths) <= _MOST_NAMED:
        return f"index {', '.join(Path(path).name for path in paths)}"
    folder = Path(os.path.commonpath(paths)).name
    return f"index {len(paths):,} items{f' in {folder}' * bool(folder)}"


def _only_skipped(causes: Mapping[PassName, str]) -> str:
    *others, last = causes
    which = f"{', '.join(others)} and {last} passes were" if others else f"{last} pass was"
    return f"{' '.join(dict.fromkeys(causes.values()))} Only the {which} skipped, and the rest can be searched."


def _without(passes: tuple[PassName, ...], pass_name: PassName) -> tuple[PassName, ...]:
    return tuple(name for name in passes if name != pass_name)
