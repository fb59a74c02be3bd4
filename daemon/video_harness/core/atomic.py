"""The one way to write a whole file: a reader, a crash or a full disk meets the old file or the new, never a part."""

import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# The number is its writer's process id. SQLite adds to the name for a draft's log.
_DRAFT_NAME = re.compile(r"\.video-harness-(\d+)-[0-9a-f]+\.draft.*")


@contextmanager
def replacing(
    file: Path, *, private: bool = False, durable: bool = True, noted_in: Path | None = None
) -> Iterator[Path]:
    """Gives an empty draft beside `file`, which takes its place if the block ends well. Raises OSError.

    A link at `file` is replaced, never written through.
    A `private` file is readable by its owner only. Any other keeps the permissions of the file that it replaces.
    Without `durable` it does not wait for the disk, which suits what can be made again.
    The folder `noted_in` holds a link to the draft meanwhile, by which `remove_abandoned_drafts` finds it from there.
    """
    draft = file.with_name(f".video-harness-{os.getpid()}-{secrets.token_hex(8)}.draft")
    note = noted_in / draft.name if noted_in else None
    try:
        if note:
            with suppress(OSError):  # A full or read-only home must not keep the user from saving elsewhere.
                note.symlink_to(draft.absolute())
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        yield draft
        if durable:
            _flush(draft)
        if not (private or file.is_symlink()):
            with suppress(OSError):  # There may be no old file, and a camera card has no permissions.
                shutil.copymode(file, draft)
        draft.replace(file)
        if durable:
            with suppress(OSError):  # Some network drives cannot flush a folder.
                _flush(file.parent)
    finally:
        for temporary in filter(None, (draft, note)):
            with suppress(OSError):
                temporary.unlink()


def write_atomically(file: Path, content: bytes, *, private: bool = False, durable: bool = True) -> None:
    with replacing(file, private=private, durable=durable) as draft:
        draft.write_bytes(content)


def remove_abandoned_drafts(folder: Path, skipping: Collection[Path] = ()) -> None:
    """Those that killed processes left under a folder of this machine's, or noted there."""
    for parent, inner_folders, names in os.walk(folder):
        inner_folders[:] = [name for name in inner_folders if Path(parent, name) not in skipping]
        for match in filter(None, map(_DRAFT_NAME.fullmatch, names)):
            if not _is_running(int(match[1])):
                with suppress(OSError):
                    _remove_draft(Path(parent, match[0]))


def _remove_draft(draft: Path) -> None:
    if draft.is_symlink() and (noted := draft.readlink()).name == draft.name:
        if not noted.parent.is_dir():
            return  # Its drive may come back.
        noted.unlink(missing_ok=True)
    draft.unlink()


def _is_running(pid: int) -> bool:
    import psutil

    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    return False


def _flush(file: Path) -> None:
    descriptor = os.open(file, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
