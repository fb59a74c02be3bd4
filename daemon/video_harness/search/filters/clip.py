"""`clip:C0003`"""

import re
from pathlib import Path

from video_harness.media.files.paths import folded
from video_harness.search.filters.table import FootageFilter, Phrase
from video_harness.search.query import CAMERA_NAME
from video_harness.search.selection import Files, Sources


def is_called(name: str, path: Path) -> bool:
    """A camera may add to the name by which a clip is known, as in A001_C003_0412XK."""
    return bool(re.match(rf"{re.escape(name)}(?:$|[_.])", folded(path.name)))


def _called(name: str, _sources: Sources) -> Files:
    return Files(lambda path: is_called(name, path))


def _unless_alone(name: re.Match[str]) -> str:
    """Alone, it finds the clip itself."""
    return "" if name[0] == name.string else f"clip:{name[0]}"


CLIP = FootageFilter(
    name="clip",
    aliases=("file",),
    example="clip:C0003",
    help="Clips with that file name",
    parse=folded,
    select=_called,
    values=lambda sources: (path.stem for path in sources.paths()),
    phrases=(Phrase(CAMERA_NAME, _unless_alone),),
)
