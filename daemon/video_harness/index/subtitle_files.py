"""Finds the subtitles that lie beside a clip."""

from pathlib import Path


def subtitles_beside(path: Path) -> Path | None:
    return None
