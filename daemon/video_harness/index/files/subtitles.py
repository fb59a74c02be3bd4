"""Finds the subtitles that lie beside a clip."""

import functools
import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from video_harness.index.files.footage import MEDIA_SUFFIXES, STILL_SUFFIXES
from video_harness.index.files.paths import folded

SUBTITLE_SUFFIXES = (".srt", ".vtt")
_LANGUAGE_TAG = re.compile(r"\.([a-z]{2,3})(?:[-_][a-z0-9]{2,4})?$", re.IGNORECASE)
_TELEMETRY = re.compile(
    rb"(?:Frame|Srt)Cnt ?:|\[(?:iso|latitude) ?:|(?:GPS|HOME) ?\( ?-?\d|ISO[: ]\d+,? (?:Shutter|EV)|bitrate:[\d.]+Mbps"
)
"""What drones and their goggles write for every frame."""
_HEAD_BYTES = 2048


def subtitles_beside(path: Path) -> Path | None:
    """`clip.srt` or `clip.mov.srt` before `clip.en.srt`. Empty files and drone telemetry do not count."""
    if path.suffix.lower() in STILL_SUFFIXES:
        return None
    with suppress(OSError):
        by_clip = _subtitles_in(path.parent, path.parent.stat().st_mtime_ns, int(time.monotonic()))
        return next(filter(_holds_words, by_clip.get(folded(path.name), []) + by_clip.get(folded(path.stem), [])), None)
    return None


def language_of(subtitles: Path) -> str | None:
    """As its name gives it."""
    tag = _LANGUAGE_TAG.search(subtitles.stem)
    return tag[1].lower() if tag and tag[0].lower() not in MEDIA_SUFFIXES else None


def subtitles_digest(subtitles: Path) -> str:
    """Stands for the model in a recipe, so that other subtitles mean another run."""
    with suppress(OSError), subtitles.open("rb") as file:
        return f"subtitles:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"
    return "subtitles:unreadable"


@functools.lru_cache(maxsize=8)
def _subtitles_in(folder: Path, *_valid_for: int) -> dict[str, list[Path]]:
    """By the clip they name. Every clip of a folder asks in turn, so a listing serves for up to a second."""
    by_clip: dict[str, list[Path]] = {}
    names = [name for name in os.listdir(folder) if name.lower().endswith(SUBTITLE_SUFFIXES)]  # noqa: PTH208
    for file in sorted((folder / name for name in names), key=lambda file: (bool(language_of(file)), file)):
        for stem in {file.stem, _LANGUAGE_TAG.sub("", file.stem) if language_of(file) else file.stem}:
            by_clip.setdefault(folded(stem), []).append(file)
    return by_clip


def _holds_words(file: Path) -> bool:
    """One that cannot be read counts, so that the pass says why."""
    with suppress(OSError), file.open("rb") as opened:
        head = opened.read(_HEAD_BYTES)
        return re.search(rb"\w", head.replace(b"WEBVTT", b"")) is not None and not _TELEMETRY.search(head)
    return True
