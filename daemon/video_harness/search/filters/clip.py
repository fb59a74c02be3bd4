"""`clip:C0003`"""

import re
from pathlib import Path

from video_harness.media.files.paths import folded
from video_harness.search.filters.table import FootageFilter, Phrase
from video_harness.search.selection import Files, Sources

# As cameras name files: C0003, IMG_0412.MOV, GX010023, A001_C003. Fewer digits may be a model of car or plane.
_CAMERA_NAME = r"(?:[a-z]{1,4}_?\d{4,}|[a-z]\d{3}_?c\d{3})\w*(?:\.\w+)?"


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
    phrases=(Phrase(_CAMERA_NAME, _unless_alone, is_sure=False),),
)
