"""The spec of each model that comes with the product, and which of them the settings call for."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from video_harness.core.errors import ModelError
from video_harness.core.settings import Settings
from video_harness.models import identity, published
from video_harness.models.loading import Adapter, LoadedModels, ModelSpec, Readiness, first_available
from video_harness.models.published import HubModel

if TYPE_CHECKING:
    from video_harness.models.captioning.captioner import Captioner
    from video_harness.models.detection.detector import Detector
    from video_harness.models.embedding.encoders import ImageEncoder, TextEncoder
    from video_harness.models.shelf import Shelf
    from video_harness.models.speech.whisper import Whisper
    from video_harness.models.text_reader import TextReader


def _import_runtime(package: str) -> None:
    import_module(f"video_harness.models.{package}.{'mlx' if identity.on_apple_silicon() else 'onnx'}_runtime")


class _EncoderSpec(ModelSpec[Adapter], frozen=True):
    role = "search model"
    purpose = "Searching the picture"

    @property
    def name(self) -> str:
        return identity.EMBEDDER_REPO

    @property
    def recipe_name(self) -> str:
        return identity.EMBEDDER

    @property
    def download(self) -> HubModel:
        return published.EMBEDDER

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        from video_harness.models.readiness import check_download

        if thoroughly:
            _import_runtime("embedding")
        return check_download(self.download, shelf)

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_encoders

        return try_encoders(models.get(ImageEncoderSpec()), models.get(TextEncoderSpec()))


class ImageEncoderSpec(_EncoderSpec["ImageEncoder"], frozen=True):
    def load(self, shelf: "Shelf") -> "ImageEncoder":
        from video_harness.models.embedding.encoders import ImageEncoder

        return ImageEncoder(shelf)


class TextEncoderSpec(_EncoderSpec["TextEncoder"], frozen=True):
    def load(self, shelf: "Shelf") -> "TextEncoder":
        from video_harness.models.embedding.encoders import TextEncoder

        return TextEncoder(shelf)


class DetectorSpec(ModelSpec["Detector"], frozen=True):
    role = "objects model"
    purpose = "Finding people and things"

    @property
    def name(self) -> str:
        return identity.DETECTOR_REPO

    @property
    def recipe_name(self) -> str:
        return f"{identity.DETECTOR_REPO}@{identity.DETECTOR_REVISION}"

    @property
    def download(self) -> HubModel:
        return published.DETECTOR

    def load(self, shelf: "Shelf") -> "Detector":
        from video_harness.models.detection.detector import Detector

        return Detector(shelf)

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_detector

        return try_detector(models.get(self))

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        from video_harness.models.readiness import check_download

        if thoroughly:
            _import_runtime("detection")
        return check_download(self.download, shelf)


class TextReaderSpec(ModelSpec["TextReader"], frozen=True):
    role = "text model"
    purpose = "Reading on-screen text"

    @property
    def name(self) -> str:
        return identity.TEXT_MODEL

    @property
    def licence(self) -> str:
        return "Apache-2.0"

    def load(self, shelf: "Shelf") -> "TextReader":
        from video_harness.models.text_reader import TextReader

        return TextReader()

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_text_reader

        return try_text_reader(models.get(self))

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        if not find_spec("rapidocr"):
            raise ModelError("rapidocr is missing. Install video-harness again.")
        if thoroughly:
            import_module("video_harness.models.text_reader")
        return Readiness(f"{self.name} is installed.")


class _MlxSpec(ModelSpec[Adapter], frozen=True):
    is_large = True
    setting: ClassVar[str]
    library: ClassVar[str]
    adapter_module: ClassVar[str]

    model: str
    """A folder, or a name on Hugging Face."""
    memory_limit_bytes: int

    @property
    def name(self) -> str:
        return self.model

    @property
    def download(self) -> HubModel | None:
        return None if Path(self.model).expanduser().is_dir() else published.hub_model(self.model)

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        from video_harness.models.readiness import check_weights

        # The import takes seconds. It is also what words the error for a missing library.
        if thoroughly or not find_spec(self.library):
            import_module(self.adapter_module)
        return check_weights(self.model, self.setting, self.memory_limit_bytes, shelf)

    def speed_hint(self) -> str | None:
        return identity.slow_blas_hint()


class WhisperSpec(_MlxSpec["Whisper"], frozen=True):
    role = "speech model"
    purpose = "Transcribing speech"
    setting = "speech_model"
    library = "mlx_audio"
    adapter_module = "video_harness.models.speech.whisper"

    def load(self, shelf: "Shelf") -> "Whisper":
        from video_harness.models.speech.whisper import Whisper

        return Whisper(self.model, shelf, self.memory_limit_bytes)

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_whisper

        return try_whisper(models.get(self))


class MlxCaptionerSpec(_MlxSpec["Captioner"], frozen=True):
    role = "caption model"
    purpose = "Captions, Ask and Verify"
    setting = "caption_model"
    library = "mlx_vlm"
    adapter_module = "video_harness.models.captioning.mlx_captioner"

    def load(self, shelf: "Shelf") -> "Captioner":
        from video_harness.models.captioning.mlx_captioner import MlxCaptioner

        return MlxCaptioner(self.model, shelf, self.memory_limit_bytes)

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_captioner

        return try_captioner(models.get(self))


class OllamaSpec(ModelSpec["Captioner"], frozen=True):
    """Its adapter is imported late too: the HTTP client would add a fifth to every start of the daemon."""

    role = "ollama"
    purpose = "Captions, Ask and Verify"
    is_large = True

    host: str
    model: str
    timeout_s: float

    @property
    def name(self) -> str:
        return f"ollama:{self.model}"

    def load(self, shelf: "Shelf") -> "Captioner":
        from video_harness.models.captioning.ollama_captioner import OllamaCaptioner

        return OllamaCaptioner(self.host, self.model, self.timeout_s)

    def try_out(self, models: LoadedModels) -> str:
        from video_harness.models.trials import try_captioner

        return try_captioner(models.get(self))

    def check(self, shelf: "Shelf", *, thoroughly: bool) -> Readiness:
        from video_harness.models.captioning.ollama_captioner import ollama_url, require_ollama_model

        require_ollama_model(self.host, self.model)
        return Readiness(f"{ollama_url(self.host)} has {self.model}.")

    def is_available(self) -> bool:
        from video_harness.models.captioning.ollama_captioner import ollama_has_model

        return ollama_has_model(self.host, self.model)


CaptionerSpec = MlxCaptionerSpec | OllamaSpec


def whisper_for(settings: Settings) -> WhisperSpec:
    model = settings.speech_model or identity.default_speech_model()
    return WhisperSpec(model, identity.memory_ceiling_bytes(settings))


def captioners_for(settings: Settings, *, prefer_mlx: bool) -> list[CaptionerSpec]:
    """Those that the settings allow, the preferred one first."""
    mlx = _mlx_captioner(settings)
    ollama = OllamaSpec(settings.ollama_host, settings.ollama_model, settings.ollama_timeout_s)
    if settings.captioner:
        return [mlx if settings.captioner == "mlx" else ollama]
    return [mlx, ollama] if prefer_mlx else [ollama, mlx]


def captioner_for_question(settings: Settings, loaded_models: tuple[str, ...]) -> CaptionerSpec:
    """Ollama answers sooner than MLX can load a model, so MLX is preferred only when it has."""
    return first_available(captioners_for(settings, prefer_mlx=_mlx_captioner(settings).name in loaded_models))


def _mlx_captioner(settings: Settings) -> MlxCaptionerSpec:
    model = settings.caption_model or identity.default_caption_model()
    return MlxCaptionerSpec(model, identity.memory_ceiling_bytes(settings))
