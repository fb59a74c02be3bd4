"""The picture or frame that `--like` names, as a request holds it."""

import io
import struct
from pathlib import Path
from typing import Any

import click

from video_harness.core.errors import InvalidRequest
from video_harness.core.still_formats import STILL_SUFFIXES
from video_harness.protocol.footage import FrameOf

_EXAMPLE_PX = 1600  # Enough to recognise a face in a group.
frame_option = click.option("--frame", type=int, metavar="N", help="The frame of the --like clip.")


def example_given(like: str | None, frame: int | None) -> dict[str, Any]:
    if like is None:
        return {}
    # Only the daemon's workers read the other kinds of still.
    if frame is None and Path(like).suffix.lower() not in STILL_SUFFIXES - {".jpeg", ".jpg", ".png", ".webp"}:
        return {"like_image": _read_example(like)}
    return {"like": FrameOf(like, frame or 0)}


def _read_example(path: str) -> bytes:
    """Made small here, since a photo can be larger than a request may be."""
    from PIL import Image, ImageOps

    try:
        image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    except (OSError, struct.error, Image.DecompressionBombError) as error:
        raise InvalidRequest(f"{path} is not an image that can be read. For a clip, add --frame N.") from error
    image.thumbnail((_EXAMPLE_PX, _EXAMPLE_PX))
    image.save(jpeg := io.BytesIO(), "jpeg", quality=92)
    return jpeg.getvalue()
