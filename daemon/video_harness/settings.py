"""What `config.yaml` may set."""

from typing import Annotated

from msgspec import Meta, Struct

from video_harness.home import Home
from video_harness.media import PassName
from video_harness.yaml_file import read_yaml


class Settings(Struct, frozen=True, kw_only=True):
    passes: Annotated[
        tuple[PassName, ...] | None,
        Meta(
            description="The passes to run when none are given. By default `picture`, and `captions` too on Apple "
            "Silicon or when a captioner is named."
        ),
    ] = None
    caption_model: Annotated[
        str | None, Meta(description="Any mlx-vlm model, by hub name or folder. The default suits the machine.")
    ] = None
    caption_size_px: Annotated[
        int, Meta(ge=448, le=672, description="The long side of frames given to the captioner, 448 to 672.")
    ] = 512
    memory_ceiling_gb: Annotated[
        Annotated[float, Meta(gt=0)] | None,
        Meta(description="The most memory that one worker may use. By default a third of the machine's."),
    ] = None
    stall_timeout_s: Annotated[
        float, Meta(gt=0, description="A worker that reports no progress for this long is ended.")
    ] = 600


def load_settings(home: Home) -> Settings:
    return Settings(**read_yaml(home.settings_file).fields_of(Settings))
