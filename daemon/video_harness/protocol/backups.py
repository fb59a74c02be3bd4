"""Operations that copy out, and put back, all that is the user's."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from video_harness.protocol.requests import Request

CopyKind = Literal["daily", "before-upgrade", "before-restore"]


class BackedUp(Struct, kw_only=True):
    file: str
    size_bytes: int
    sidecars: int


class Backup(Request[BackedUp], frozen=True):
    """Save the library (selects, marks, rejections, folders, LUT choices), settings and marker types as one file."""

    OPERATION = "backup"
    file: Annotated[str, Meta(description="An absolute path. It is written as a ZIP archive.")]
    sidecars: Annotated[bool, Meta(description="Add the index, so that no footage need be analysed again.")] = False
    overwrite: Annotated[bool, Meta(description="Replace a file that video-harness did not write.")] = False


class Restored(Struct, kw_only=True):
    file: str | None
    """None for a repair that had no copy to draw on."""
    set_aside: str
    """Where all that was replaced is kept."""
    sidecars: int = 0
    warnings: list[str] = []


class Restore(Request[Restored], frozen=True):
    """Put a backup or an automatic copy in place of the library and settings. To undo it, restore `set_aside`."""

    OPERATION = "restore"
    file: Annotated[str, Meta(description="An absolute path.")]

    @property
    def is_safe_to_repeat(self) -> bool:
        """A second one would give a `set_aside` that undoes nothing."""
        return False


class AutomaticCopy(Struct, kw_only=True):
    file: str
    kind: CopyKind
    made_at: float
    """Unix time."""
