"""Files that the user asks for by name. One replaces only what we wrote there ourselves, unless told to overwrite."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from video_harness.core.atomic import replacing, write_atomically
from video_harness.core.errors import InvalidRequest, NotOurFile, StorageError
from video_harness.home import Home


def check_output(home: Home, file: Path, *, overwrite: bool = False) -> None:
    """Refuse a file that could not be written, before any time goes into making it."""
    if not (os.path.isdir(file.parent) and os.access(file.parent, os.W_OK | os.X_OK)):
        raise InvalidRequest(
            f"Cannot write {file}: the folder {file.parent} is missing or read-only. Create it, or choose another."
        )
    if os.path.exists(file) and not os.path.isfile(file):
        raise InvalidRequest(f"{file} is a folder or a device. Choose another name.")
    if os.path.lexists(file) and not (overwrite or is_ours(home, file)):
        raise NotOurFile(
            f"{file} is already there, and is not as video-harness wrote it. Choose another name, or use `overwrite`."
        )


@contextmanager
def writing_output(home: Home, file: Path, *, overwrite: bool = False, private: bool = False) -> Iterator[Path]:
    """Gives a draft to fill, which then becomes `file`. A link at `file` is replaced, never written through."""
    check_output(home, file, overwrite=overwrite)
    with suppress(StorageError):
        home.create()
    try:
        with replacing(file, private=private, noted_in=home.receipts) as draft:
            yield draft
            fingerprint = _fingerprint(draft)
            check_output(home, file, overwrite=overwrite)  # Filling the draft may have taken minutes.
            # Whichever of the old file and the new a crash leaves there is still ours.
            _save_receipt(home, file, [*_receipt(home, file), fingerprint])
    except OSError as error:
        raise StorageError(f"Cannot write {file}: {error.strerror}. Choose another name or drive.") from error
    _save_receipt(home, file, [fingerprint])


def write_output(home: Home, file: Path, content: bytes, *, overwrite: bool = False) -> None:
    with writing_output(home, file, overwrite=overwrite) as draft:
        draft.write_bytes(content)


def is_ours(home: Home, file: Path) -> bool:
    """Whether we wrote it, and nobody has changed it since."""
    with suppress(OSError):
        return not file.is_symlink() and bool(receipt := _receipt(home, file)) and _fingerprint(file) in receipt
    return False


def _receipt(home: Home, file: Path) -> list[bytes]:
    with suppress(OSError):
        return _receipt_file(home, file).read_bytes().split()
    return []


def _save_receipt(home: Home, file: Path, fingerprints: list[bytes]) -> None:
    with suppress(OSError):  # Without a receipt, the only harm is that replacing this file will need --overwrite.
        write_atomically(_receipt_file(home, file), b"\n".join(fingerprints))


def _receipt_file(home: Home, file: Path) -> Path:
    return home.receipts / hashlib.sha256(os.fsencode(file.parent.resolve() / file.name)).hexdigest()[:32]


def _fingerprint(file: Path) -> bytes:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest().encode()
