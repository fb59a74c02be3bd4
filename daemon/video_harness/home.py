"""Where everything is kept."""

import os
from pathlib import Path
from typing import NamedTuple, Self


class Home(NamedTuple):
    folder: Path

    @classmethod
    def current(cls) -> Self:
        return cls(Path(os.environ.get("VIDEO_HARNESS_HOME") or "~/.config/video-harness").expanduser().resolve())

    @property
    def sidecars(self) -> Path:
        return self.folder / "describe"

    @property
    def settings_file(self) -> Path:
        return self.folder / "config.yaml"

    @property
    def library_file(self) -> Path:
        return self.folder / "library.db"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.sidecars, self.cache, self.logs):
            folder.mkdir(exist_ok=True)
