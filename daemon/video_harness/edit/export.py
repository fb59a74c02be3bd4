"""Writes selects as a timeline file that Resolve imports."""

import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from video_harness.edit.edl import edl_warnings, to_edl
from video_harness.edit.fcpxml import to_fcpxml
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Timeline, lay_out
from video_harness.errors import InvalidRequest, StorageError


def _to_otio(timeline: Timeline) -> str:
    # Imported on first use, so that a process that never exports does not load opentimelineio.
    from video_harness.edit.otio import to_otio

    return to_otio(timeline)


_FORMATS = {".otio": _to_otio, ".fcpxml": to_fcpxml, ".edl": to_edl}


def check_export_file(file: Path) -> None:
    """Refuse a file that could not be written, before any time goes into searching."""
    if file.suffix.lower() not in _FORMATS:
        raise InvalidRequest(f"{file} does not name a timeline format. End it in one of {', '.join(_FORMATS)}.")
    if not os.access(file.parent, os.W_OK | os.X_OK) or not file.parent.is_dir():
        raise InvalidRequest(
            f"Cannot write {file}: the folder {file.parent} is missing or read-only. Create it, or choose another."
        )
    if os.path.isdir(file):
        raise InvalidRequest(f"{file} is a folder. Choose another name for the timeline file.")


def export_timeline(file: Path, name: str, selects: Sequence[Select], fps: Fraction | None = None) -> list[str]:
    """Write `selects` end to end, in the format that the extension names, and return any warnings."""
    check_export_file(file)
    if not selects:
        raise InvalidRequest(f"There are no hits to put in {file}. Try other words.")
    timeline = lay_out(name, selects, fps)
    spell_out = _FORMATS[file.suffix.lower()]
    _write_atomically(file, spell_out(timeline))
    return [*timeline.warnings, *(edl_warnings(timeline) if spell_out is to_edl else ())]


def _write_atomically(file: Path, text: str) -> None:
    try:
        with TemporaryDirectory(prefix=".video-harness-", dir=file.parent) as folder:
            draft = Path(folder, file.name)
            draft.write_text(text, encoding="utf-8")
            draft.replace(file)
    except OSError as error:
        raise StorageError(f"Cannot write {file}: {error.strerror}. Choose another name or drive.") from error
