"""Turns selects into the text or the file of an export format."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from video_harness.core.errors import InvalidRequest
from video_harness.core.outputs import check_output, write_output
from video_harness.edit.formats.table import Format, format_of
from video_harness.edit.selects import Select
from video_harness.edit.timeline import lay_out
from video_harness.home import Home


def check_export_file(home: Home, file: Path, *, overwrite: bool = False) -> None:
    """Refuse a file that could not be written, before any time goes into searching."""
    format_of(file)
    check_output(home, file, overwrite=overwrite)


def export_timeline(
    home: Home,
    file: Path,
    name: str,
    selects: Sequence[Select],
    fps: Fraction | None = None,
    *,
    overwrite: bool = False,
) -> list[str]:
    """Write `selects` end to end, in the format that the suffix names, and return any warnings."""
    check_export_file(home, file, overwrite=overwrite)
    if not selects:
        raise InvalidRequest(f"There are no hits to put in {file}. Try other words.")
    text, warnings = export_text(format_of(file), name, selects, fps)
    write_output(home, file, text.encode(), overwrite=overwrite)
    return warnings


def export_text(
    file_format: Format, name: str, selects: Sequence[Select], fps: Fraction | None = None
) -> tuple[str, list[str]]:
    """The file's text, and any warnings."""
    timeline = lay_out(name, selects, fps)
    import_warnings = [*timeline.doubts_in_resolve, *timeline.warnings] if file_format.is_timeline else []
    return file_format.write(timeline), [*import_warnings, *file_format.warnings(timeline)]


def file_stem_for(name: str) -> str:
    return re.sub(r"[^\w ()+,-]", "_", name)[:60].strip() or "timeline"
