"""Where everything is kept. Programs import `Home` from here, as the manual shows."""

import os
import stat
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from video_harness.core.errors import StorageError

OVERRIDING_VARIABLES = {
    "VIDEO_HARNESS_CAPTIONER": "captioner",
    "OLLAMA_HOST": "ollama_host",
    "VIDEO_HARNESS_MODELS": "models_folder",
}
"""Environment variables, and the settings that they override."""
_REMEDY = "Free some space there, or set VIDEO_HARNESS_HOME to a folder you can write to."
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


class Home(NamedTuple):
    folder: Path

    @classmethod
    def current(cls) -> Self:
        named = os.environ.get("VIDEO_HARNESS_HOME") or "~/.config/video-harness"
        try:
            return cls(Path(named).expanduser().resolve())
        except (OSError, RuntimeError) as error:  # A symlink loop, or ~name for a user who does not exist.
            raise StorageError(f"{named} cannot be used: {str(error).rstrip('.')}. {_REMEDY}") from error

    @property
    def label(self) -> str:
        """A short name for this home, which keeps its files apart from another home's in shared folders."""
        return f"video-harness-{zlib.crc32(os.fsencode(self.folder)):08x}"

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
    def exports(self) -> Path:
        return self.folder / "exports"

    @property
    def movies(self) -> Path:
        return self.exports / "movies"

    @property
    def from_resolve(self) -> Path:
        """Stand-ins for RAW, and Resolve's transcripts. It is no cache, as only Resolve can make them again."""
        return self.folder / "from-resolve"

    @property
    def types_file(self) -> Path:
        return self.folder / "types.yaml"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"

    @property
    def scratch(self) -> Path:
        """Temporary files, the workers' included. Emptied whenever the daemon starts."""
        return self.cache / "scratch"

    @property
    def receipts(self) -> Path:
        """A digest of each file that we have written for the user, which tells our own output from other files.

        While one is being written, a link to its draft lies here too.
        """
        return self.folder / "receipts"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def resolve_scripts(self) -> Path:
        """Copies of our scripts, and the panel's modules, which Resolve would list if they lay among its scripts."""
        return self.folder / "resolve-scripts"

    @property
    def login_starts(self) -> Path:
        """When the login job has lately started the daemon."""
        return self.folder / "login-starts"

    @property
    def connection_file(self) -> Path:
        return self.folder / "connection.json"

    @property
    def last_connection_file(self) -> Path:
        return self.folder / "last-connection.json"

    @property
    def daemon_lock(self) -> Path:
        return self.folder / "daemon.lock"

    @property
    def stopped_mark(self) -> Path:
        """Tells a waiting client that the daemon was stopped on purpose, and is not to be started again."""
        return self.folder / "stopped"

    def create(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self.sidecars, self.cache, self.scratch, self.logs, self.receipts):
                folder.mkdir(exist_ok=True)
        except OSError as error:
            raise self.unusable(error) from error
        # `doctor` reports a home that stays open: another user's, or one on a drive that has no permissions.
        with suppress(OSError):
            mode = stat.S_IMODE(self.folder.stat().st_mode)
            # A sticky folder, such as /tmp, belongs to every user, and closing it would lock them out.
            if mode & _OTHER_USERS and not mode & stat.S_ISVTX:
                self.folder.chmod(mode & ~_OTHER_USERS)

    def is_private(self) -> bool:
        return not self.folder.stat().st_mode & _OTHER_USERS

    def unusable(self, error: OSError) -> StorageError:
        return StorageError(f"{error.filename or self.folder} cannot be used: {error.strerror}. {_REMEDY}")
