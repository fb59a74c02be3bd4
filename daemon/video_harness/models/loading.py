"""What every model's spec offers, and the models that a worker has loaded from theirs."""

import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from msgspec import Struct

from video_harness.models.published import HubModel

if TYPE_CHECKING:
    from video_harness.models.shelf import Shelf

Adapter = TypeVar("Adapter")
DownloadProgress = Callable[[str, int, int], None]
"""Called with the model's name, the bytes done and the bytes in all."""


class Readiness(NamedTuple):
    message: str
    is_downloaded: bool = True


class ModelSpec(Struct, Generic[Adapter], frozen=True):
    """Names a model and its options. The daemon holds specs, so only `load` and `check` may import a runtime."""

    role: ClassVar[str]
    """What `doctor` calls it."""
    purpose: ClassVar[str] = ""
    """What it is for, as `models` lists it."""
    is_large: ClassVar[bool] = False
    """It runs in a worker of its own, where only one fits at a time. Its adapter must have a `close` method."""

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def recipe_name(self) -> str:
        """As recorded with its runs. A run under another name is done again."""
        return self.name

    @property
    def download(self) -> HubModel | None:
        """None if its files come from elsewhere."""
        return None

    @property
    def companions(self) -> tuple["ModelSpec[Any]", ...]:
        """The models that its pass runs beside it, which are listed, checked and fetched with it."""
        return ()

    @property
    def licence(self) -> str | None:
        return self.download.licence if self.download else None

    def load(self, shelf: "Shelf") -> Adapter:
        raise NotImplementedError

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        """Raises ModelError, with a remedy, if it cannot run. It loads and downloads nothing, and imports its runtime
        only to check `thoroughly`."""
        raise NotImplementedError

    def try_out(self, models: "LoadedModels") -> str:
        """For `doctor --report`: runs it on made-up input, and says what came out. It raises if that is wrong."""
        models.get(self)
        return "It loads."

    def is_available(self) -> bool:
        """False if another model should be preferred just now."""
        return True

    def speed_hint(self) -> str | None:
        """What the user could do to make it run faster on this machine."""
        return None


Spec = TypeVar("Spec", bound=ModelSpec[Any])


def first_available(specs: Sequence[Spec]) -> Spec:
    """The last is taken unasked: if it cannot run either, loading it says why."""
    return next((spec for spec in specs[:-1] if spec.is_available()), specs[-1])


class LoadedModels:
    """Loads each model on first use, and keeps it."""

    def __init__(self, on_download: DownloadProgress) -> None:
        self.folder: Path | None = None
        """The user's models folder."""
        self._on_download = on_download
        self._adapters: dict[ModelSpec[Any], Any] = {}
        self._loading = threading.RLock()

    def get(self, spec: ModelSpec[Adapter]) -> Adapter:
        if spec not in self._adapters:
            self._load(spec)
        return cast(Adapter, self._adapters[spec])

    def _load(self, spec: ModelSpec[Any]) -> None:
        """Passes that run together take turns, since loading needs far more memory than running."""
        with self._loading:
            if spec not in self._adapters:
                if spec.is_large:
                    self.close_large()
                self._adapters[spec] = spec.load(self.shelf())

    def shelf(self) -> "Shelf":
        from video_harness.models.shelf import Shelf

        return Shelf(self.folder, self._on_download)

    def names(self) -> tuple[str, ...]:
        """Safe to call from another thread while a model loads."""
        return tuple(dict.fromkeys(spec.name for spec in list(self._adapters)))

    def mlx_bytes(self) -> int:
        """Metal's buffers do not all show in a process's RSS."""
        return int(getattr(sys.modules.get("mlx.core"), "get_active_memory", int)())

    def close_large(self) -> None:
        for spec in [spec for spec in self._adapters if spec.is_large]:
            self._adapters.pop(spec).close()
