"""Indexing jobs, kept so that they survive a restart."""

import json
import sqlite3
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from video_harness.core.facts import PassName, SampleMode
from video_harness.protocol.jobs import Failure, FileReport, JobStatus, PassProgress
from video_harness.store.database import Database

_KEPT_ENDED = 50


class IndexOrder(Struct, frozen=True, kw_only=True):
    """What was asked for. Two equal orders are one job."""

    paths: tuple[str, ...]
    passes: tuple[PassName, ...]
    mode: SampleMode
    force: bool = False
    only_new: bool = False
    scheduler: str | None = None
    """The address of the Dask cluster that is to do the work."""
    requested: bool = True
    """By a person or an agent, as against a watched folder."""
    environment: dict[str, str] = {}
    within: str | None = None
    """The real folder to which the caller is confined. No subtitles or proxy outside it are read."""

    @property
    def real_folder(self) -> Path | None:
        return Path(self.within) if self.within else None


class StoredJob(NamedTuple):
    job_id: str
    order: IndexOrder
    asked_at: float
    paused: bool
    ending: JobStatus | None


class StoredJobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, job: StoredJob) -> None:
        order, database = job.order, self._database
        with database.transaction():
            database.put(
                "jobs",
                job_id=job.job_id,
                asked_at=job.asked_at,
                paused=job.paused,
                paths=json.dumps(order.paths),
                passes=json.dumps(order.passes),
                mode=order.mode,
                force=order.force,
                only_new=order.only_new,
                scheduler=order.scheduler,
                within=order.within,
                requested=order.requested,
                environment=json.dumps(order.environment),
                **(_ending_columns(job.ending) if job.ending else {}),
            )
            if job.ending:
                self._save_reports(job.job_id, job.ending.result or [])
                self._prune()

    def remove(self, job_id: str) -> None:
        self._database.run("DELETE FROM jobs WHERE job_id = ?", [job_id])

    def all(self) -> list[StoredJob]:
        """Those that have ended, in that order, then the others, oldest first."""
        statement = "SELECT * FROM jobs ORDER BY status IS NULL, iif(status IS NULL, asked_at, rowid)"
        return [
            StoredJob(row["job_id"], _order_in(row), row["asked_at"], bool(row["paused"]), self._ending_in(row))
            for row in self._database.named_rows(statement)
        ]

    def _save_reports(self, job_id: str, reports: list[FileReport]) -> None:
        for place, report in enumerate(reports):
            self._database.put(
                "job_files",
                job_id=job_id,
                place=place,
                path=report.path,
                media_id=report.media_id,
                status=report.status,
                shots=report.shots,
                moments=report.moments,
                warnings=json.dumps(report.warnings),
                error=report.error,
            )

    def _prune(self) -> None:
        oldest = "SELECT job_id FROM jobs WHERE status IS NOT NULL ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        for table in ("job_files", "jobs"):
            self._database.run(f"DELETE FROM {table} WHERE job_id IN ({oldest})", [_KEPT_ENDED])

    def _ending_in(self, row: sqlite3.Row) -> JobStatus | None:
        if row["status"] is None:
            return None
        files = self._database.named_rows("SELECT * FROM job_files WHERE job_id = ? ORDER BY place", [row["job_id"]])
        return JobStatus(
            job_id=row["job_id"],
            title=row["title"],
            status=row["status"],
            stage=row["status"],
            progress=row["progress"],
            shots_found=row["shots_found"],
            passes=[
                PassProgress(name=name, progress=row["progress"], seconds_left=0) for name in json.loads(row["passes"])
            ],
            warnings=json.loads(row["warnings"]),
            result=None if row["status"] == "cancelled" else [_report_in(file) for file in files],
            error=Failure(row["error_code"], row["error_message"]) if row["error_code"] else None,
        )


def _ending_columns(ending: JobStatus) -> dict[str, object]:
    return {
        "status": ending.status,
        "title": ending.title,
        "progress": ending.progress,
        "shots_found": ending.shots_found,
        "warnings": json.dumps(ending.warnings),
        "error_code": ending.error.code if ending.error else None,
        "error_message": ending.error.message if ending.error else None,
    }


def _order_in(row: sqlite3.Row) -> IndexOrder:
    return IndexOrder(
        paths=tuple(json.loads(row["paths"])),
        passes=tuple(json.loads(row["passes"])),
        mode=row["mode"],
        force=bool(row["force"]),
        only_new=bool(row["only_new"]),
        scheduler=row["scheduler"],
        within=row["within"],
        requested=bool(row["requested"]),
        environment=json.loads(row["environment"]),
    )


def _report_in(row: sqlite3.Row) -> FileReport:
    return FileReport(
        path=row["path"],
        media_id=row["media_id"],
        status=row["status"],
        shots=row["shots"],
        moments=row["moments"],
        warnings=json.loads(row["warnings"]),
        error=row["error"],
    )
