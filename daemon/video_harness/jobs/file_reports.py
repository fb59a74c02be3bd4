"""What a job's result says of each file."""

from pathlib import Path

from video_harness.jobs.file_warnings import UNHEARD, damage_warnings, format_warnings
from video_harness.jobs.work_list import FileWork
from video_harness.media.files.paths import printable
from video_harness.passes.speech import SPEECH
from video_harness.protocol.jobs import FileReport
from video_harness.store.catalog import Catalog


def file_report(file: FileWork, error: str | None, catalog: Catalog) -> FileReport:
    summary = catalog.summary(file.media_id) if file.media_id else None
    clip = catalog.clip(file.media_id) if file.media_id and summary and summary.damaged else None
    unheard = summary is not None and summary.kind == "sound" and SPEECH.name not in summary.finished and not error
    damage = damage_warnings(clip, file.path) if clip else []
    findings = [*summary.warnings, *format_warnings(file.path)] if summary else []
    return FileReport(
        path=printable(file.path),
        media_id=file.media_id,
        status="failed" if error else "indexed" if file.needed else "unchanged",
        shots=summary.shots if summary else 0,
        moments=summary.moments if summary else 0,
        warnings=damage + [UNHEARD] * unheard + findings,
        error=error,
    )


def skip_report(path: Path, reason: str) -> FileReport:
    return FileReport(
        path=printable(path), media_id=None, status="skipped", shots=0, moments=0, warnings=[reason], error=None
    )
