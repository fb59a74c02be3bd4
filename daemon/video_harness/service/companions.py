"""Finds what goes with a file when it is analysed or shown."""

from pathlib import Path

from video_harness.index.library import Library
from video_harness.passes.tasks import Source


def source_for(library: Library, path: Path) -> Source:
    return Source(library.pools.proxy_of(path) or path)
