"""Selects as a table for a spreadsheet."""

import csv
import io
from collections.abc import Sequence

from video_harness.edit.selects import Select
from video_harness.edit.timeline import legible, rate_label

_HEADINGS = ("Clip", "In", "Out", "Source in", "Source out", "FPS", "Query", "Caption", "Path")


def to_csv(selects: Sequence[Select]) -> str:
    """The byte-order mark is what makes Excel read UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_HEADINGS)
    for select in selects:
        span, label = select.span, select.facts.clock.timecode_at
        name, *words = map(_as_text, (select.path.name, select.query, select.caption or "", str(select.path)))
        times = label(span.source_in), label(span.source_out), span.source_in, span.source_out
        writer.writerow([name, *times, rate_label(select.facts.media_fps), *words])
    return "\ufeff" + sheet.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + legible(cell)
