"""What a worker keeps between tasks: its models and its open file."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from video_harness.core.duplicate_classes import hide_duplicate_class_warning
from video_harness.core.errors import unreadable
from video_harness.core.settings import Settings
from video_harness.core.sizes import size_text
from video_harness.core.stand_ins import STAND_IN_NAME, held_frames_at
from video_harness.media.files.footage import decodable_path
from video_harness.media.files.identity import stamp_of
from video_harness.media.lut import Lut, load_lut
from video_harness.media.reading.choice import choice
from video_harness.models.loading import LoadedModels

if TYPE_CHECKING:
    from video_harness.media.decoder import Decoder


class Source(Struct, frozen=True):
    """What to decode for a media, which may be its proxy, and how to show it."""

    path: Path
    lut: Path | None = None


class Progress(Struct, frozen=True):
    fraction: float
    download: str | None = None
    """The model being fetched, when `fraction` is of that and not of the task."""
    stage: str | None = None
    """What to call the work."""
    pass_name: str | None = None
    """The pass whose `fraction` it is."""
    models_loaded: int = 0
    """How many the pass's worker holds by now."""


class Footprint(Struct, frozen=True):
    models: tuple[str, ...] = ()
    mlx_bytes: int = 0


class Toolkit:
    def __init__(
        self,
        report: Callable[[Progress], None] = lambda progress: None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        hide_duplicate_class_warning()
        self.report = report
        self.should_stop = should_stop
        self.models = LoadedModels(self._report_download)
        self._decoder: tuple[tuple[Source, str, Lut | None, str], Decoder] | None = None

    def follow(self, settings: Settings) -> None:
        self.models.folder, choice.setting = settings.models_path, settings.decoder

    def footprint(self) -> Footprint:
        """Safe to call from another thread while a task runs."""
        return Footprint(self.models.names(), self.models.mlx_bytes())

    def decoder(self, source: Source) -> "Decoder":
        """The last one stays open, since frames are usually asked for one after another."""
        from video_harness.media.decoder import Decoder

        path, lut = decodable_path(source.path), load_lut(source.lut) if source.lut else None
        try:
            key = source, stamp_of(path), lut, choice.setting
        except OSError as error:
            raise unreadable(path, error) from error
        if self._decoder is None or self._decoder[0] != key:
            self.close_decoder()
            self._decoder = key, (decoder := Decoder(path, lut))
            if path.name == STAND_IN_NAME:
                decoder.facts = structs.replace(decoder.facts, held_frames=held_frames_at(decoder.facts.media_fps))
        return self._decoder[1]

    def close_decoder(self) -> None:
        """An open file would keep its drive from being ejected."""
        if self._decoder:
            self._decoder[1].close()
        self._decoder = None

    def close(self) -> None:
        self.close_decoder()
        self.models.close_large()

    def _report_download(self, model: str, done_bytes: int, total_bytes: int) -> None:
        stage = f"downloading {model} ({size_text(total_bytes)})"
        self.report(Progress(done_bytes / max(total_bytes, 1), download=model, stage=stage))
        if done_bytes == total_bytes:
            self.report(Progress(0))  # Loading it takes a while too, and is no download.
