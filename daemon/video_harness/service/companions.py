"""Finds what goes with a file when it is analysed or shown."""

from pathlib import Path

from video_harness.errors import BadLut
from video_harness.index.files.footage import RAW_SUFFIXES
from video_harness.index.files.subtitles import subtitles_beside
from video_harness.index.library import Library
from video_harness.index.library.copies import fastest_copy
from video_harness.index.library.luts import LutChoice
from video_harness.passes.tasks import Source
from video_harness.vision.lut import load_lut


def source_for(library: Library, path: Path) -> Source:
    choice = _lut_choice(library, path)
    return Source(library.pools.proxy_of(path) or path, choice.lut if choice else None)


def source_to_analyse(library: Library, path: Path) -> Source:
    """RAW is read through the proxy beside it, so its other copies are no help."""
    return source_for(library, path if path.suffix.lower() in RAW_SUFFIXES else fastest_copy(library.locations, path))


def lut_digest(library: Library, path: Path) -> str:
    """Empty without a LUT. One that has gone missing counts as unchanged, so that what is indexed stays done."""
    if (choice := _lut_choice(library, path)) is None:
        return ""
    try:
        digest = load_lut(choice.lut).digest
    except BadLut:
        return choice.digest
    if digest != choice.digest:
        library.luts.remember_digest(choice.lut, digest)
    return digest


def subtitles_for(library: Library, path: Path) -> Path | None:
    """Copies share one index, so subtitles beside any of them serve them all."""
    return next(filter(None, map(subtitles_beside, _copies_of(library, path))), None)


def _lut_choice(library: Library, path: Path) -> LutChoice | None:
    return library.luts.for_copies(_copies_of(library, path))


def _copies_of(library: Library, path: Path) -> list[Path]:
    known = library.locations.at(path)
    return [copy.path for copy in library.locations.of(known.media_id)] if known else [path]
