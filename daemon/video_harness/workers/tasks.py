"""What a worker can be asked to do. The daemon imports this, so a task imports what it needs only when performed."""

import io
import struct
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from video_harness.core.detections import Box
from video_harness.core.errors import HarnessError, InvalidRequest, ModelError
from video_harness.core.facts import MediaFacts
from video_harness.core.settings import Settings
from video_harness.core.timebase import FrameRange
from video_harness.media.rhythm.beats import Pulse, find_pulses
from video_harness.media.rhythm.spectrum import Spectrum
from video_harness.models.faces.spec import FaceFinderSpec, FaceRecogniserSpec
from video_harness.models.identity import EMBEDDED_PX
from video_harness.models.loading import ModelSpec
from video_harness.models.published import HubModel
from video_harness.models.sentences.spec import SentenceEncoderSpec
from video_harness.models.specs import CaptionerSpec, ImageEncoderSpec, OllamaSpec, TextEncoderSpec
from video_harness.store.clip import Vectors
from video_harness.store.sidecar.records import Recipe
from video_harness.store.word_index import words_of
from video_harness.workers.toolkit import Progress, Source, Toolkit

if TYPE_CHECKING:
    from PIL import Image

Outcome = TypeVar("Outcome")
Outcomes = dict[str, bool | HarnessError]
"""For each pass that was begun: whether it reached its end, or what went wrong."""
_OLLAMA_BOX_PX = (480, 270)


class Task(Struct, Generic[Outcome], frozen=True, kw_only=True):
    keeps_file_open_s: ClassVar[float] = 5
    """How long the worker waits for another task before it closes the file that this one read."""

    settings: Settings = Settings()

    def perform(self, toolkit: Toolkit) -> Outcome:
        """Called in the worker."""
        raise NotImplementedError


class Analyse(Task[bool], frozen=True, kw_only=True):
    """Run one pass over one file. The outcome is False if it was asked to stop before the end."""

    path: Path
    source: Source
    media_id: str
    stamp: str
    sidecar_folder: Path
    recipe: Recipe
    afresh: bool = False
    model: ModelSpec[Any] | None = None
    subtitles: tuple[Path, ...] = ()
    within: Path | None = None
    """No file that leads outside this folder is read."""

    def perform(self, toolkit: Toolkit) -> bool:
        from video_harness.workers.analysis import analyse

        return analyse(self, toolkit)


class AnalyseTogether(Task[Outcomes], frozen=True):
    """Run several passes over one file at the same time, so that it is decoded once."""

    tasks: tuple[Analyse, ...]

    def perform(self, toolkit: Toolkit) -> Outcomes:
        from video_harness.workers.analysis import analyse_together
        from video_harness.workers.cluster.messages import without_cause

        outcomes = analyse_together(self.tasks, toolkit).items()
        return {name: without_cause(each) if isinstance(each, HarnessError) else each for name, each in outcomes}


class AnswerQuestion(Task[str], frozen=True):
    source: Source
    frame: int
    prompt: str
    captioner: CaptionerSpec
    size_px: int
    max_tokens: int
    greedy: bool

    def perform(self, toolkit: Toolkit) -> str:
        image = toolkit.decoder(self.source).picture_at(self.frame).displayed(self.size_px)
        if isinstance(self.captioner, OllamaSpec):
            image.thumbnail(_OLLAMA_BOX_PX if image.width >= image.height else _OLLAMA_BOX_PX[::-1])
        captioner = toolkit.models.get(self.captioner)
        if answer := captioner.answer(image, self.prompt, self.max_tokens, greedy=self.greedy):
            return answer
        raise ModelError(f"{self.captioner.name} gave an empty answer. Word the question differently.")


class FetchModel(Task[None], frozen=True):
    model: HubModel
    folder: Path | None

    def perform(self, toolkit: Toolkit) -> None:
        toolkit.models.folder = self.folder
        toolkit.models.shelf().stock(self.model)


class ReadFacts(Task[MediaFacts], frozen=True):
    source: Source

    def perform(self, toolkit: Toolkit) -> MediaFacts:
        return toolkit.decoder(self.source).facts


class TakeFingerprint(Task[str], frozen=True):
    source: Source

    def perform(self, toolkit: Toolkit) -> str:
        from video_harness.workers.fingerprint import fingerprint_of

        return fingerprint_of(toolkit.decoder(self.source))


class MatchSidecar(Task[bool], frozen=True):
    """Whether a file shows the pictures that another media's sidecar records."""

    source: Source
    sidecar: Path

    def perform(self, toolkit: Toolkit) -> bool:
        from video_harness.workers.fingerprint import matches_sidecar

        return matches_sidecar(toolkit.decoder(self.source), self.sidecar)


class WriteCountingClip(Task[MediaFacts], frozen=True):
    path: Path

    def perform(self, toolkit: Toolkit) -> MediaFacts:
        from video_harness.media.counting_clip import write_counting_clip

        write_counting_clip(self.path)
        return toolkit.decoder(Source(self.path)).facts


class RenderFrame(Task[bytes], frozen=True):
    source: Source
    frame: int
    long_side_px: int | None
    image_format: str

    def perform(self, toolkit: Toolkit) -> bytes:
        encoded = io.BytesIO()
        image = toolkit.decoder(self.source).picture_at(self.frame).displayed(self.long_side_px)
        image.save(encoded, self.image_format, **({"quality": 90} if self.image_format == "jpeg" else {}))
        return encoded.getvalue()


class CheckDirectPlay(Task[bool], frozen=True):
    source: Source
    facts: MediaFacts

    def perform(self, toolkit: Toolkit) -> bool:
        from video_harness.media.previews.direct_play import plays_directly

        return plays_directly(self.source.path, self.facts)


class RenderPreview(Task[bytes], frozen=True):
    keeps_file_open_s = 60  # Playback pauses often, and opening a long file again may mean reading all of it.

    source: Source
    facts: MediaFacts
    span: FrameRange

    def perform(self, toolkit: Toolkit) -> bytes:
        from video_harness.media.previews.segment import preview_segment

        decoder = None if self.facts.kind == "sound" else toolkit.decoder(self.source)
        return preview_segment(self.source.path, self.facts, self.span, decoder)


class MeasureSound(Task[Spectrum], frozen=True):
    path: Path
    facts: MediaFacts
    ticks: range

    def perform(self, toolkit: Toolkit) -> Spectrum:
        from video_harness.media.rhythm.measuring import measure

        return measure(self.path, self.facts.video_start_s, self.ticks, lambda done: toolkit.report(Progress(done)))


class FindBeats(Task[list[Pulse]], frozen=True):
    spectrum: Spectrum

    def perform(self, toolkit: Toolkit) -> list[Pulse]:
        return find_pulses(self.spectrum.bands)


class EmbedText(Task[Vectors], frozen=True):
    texts: tuple[str, ...]

    def perform(self, toolkit: Toolkit) -> Vectors:
        return toolkit.models.get(TextEncoderSpec()).embed(self.texts)


class EmbedTopic(Task[tuple[Vectors, dict[str, float]]], frozen=True):
    """Gives its meaning, and how surprising each of its words is."""

    text: str

    def perform(self, toolkit: Toolkit) -> tuple[Vectors, dict[str, float]]:
        encoder = toolkit.models.get(SentenceEncoderSpec())
        return encoder.embed([self.text])[0], {word: encoder.surprise(word.lower()) for word in words_of(self.text)}


class EmbedThoughts(Task[Vectors], frozen=True):
    texts: tuple[str, ...]

    def perform(self, toolkit: Toolkit) -> Vectors:
        return toolkit.models.get(SentenceEncoderSpec()).embed(self.texts)


class EmbedFrames(Task[Vectors], frozen=True):
    source: Source
    frames: tuple[int, ...]

    def perform(self, toolkit: Toolkit) -> Vectors:
        decoder = toolkit.decoder(self.source)
        images = [decoder.picture_at(frame).displayed(EMBEDDED_PX) for frame in self.frames]
        return toolkit.models.get(ImageEncoderSpec()).embed(images)


class EmbedImage(Task[Vectors], frozen=True):
    data: bytes

    def perform(self, toolkit: Toolkit) -> Vectors:
        return toolkit.models.get(ImageEncoderSpec()).embed([_read_example(self.data)])


class ExampleFaces(NamedTuple):
    boxes: list[Box]
    vector: Vectors | None
    """Of the first, which is the largest that is clear enough to be recognised. None if none is."""


class RecogniseFace(Task[ExampleFaces], frozen=True):
    example: bytes | tuple[Source, int]
    """An image file's bytes, or a frame."""

    def perform(self, toolkit: Toolkit) -> ExampleFaces:
        from video_harness.models.faces.portrait import main_face

        if isinstance(self.example, bytes):
            image = _read_example(self.example)
        else:
            image = toolkit.decoder(self.example[0]).picture_at(self.example[1]).displayed()
        finder, recogniser = toolkit.models.get(FaceFinderSpec()), toolkit.models.get(FaceRecogniserSpec())
        main, others = main_face(image, finder)
        vector = recogniser.likeness(image, main).vector if main else None
        return ExampleFaces([face.box for face in (main, *others) if face], vector)


class ShrinkImage(Task[bytes], frozen=True):
    """Gives the RGB bytes of a miniature, by which an image is recognised at another size or quality."""

    data: bytes
    side_px: int = 32

    def perform(self, toolkit: Toolkit) -> bytes:
        from PIL.Image import Resampling

        return _read_example(self.data).resize((self.side_px, self.side_px), Resampling.BILINEAR).tobytes()


def _read_example(data: bytes) -> "Image.Image":
    from PIL import Image, ImageOps

    try:
        return ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGB")
    except (OSError, struct.error, Image.DecompressionBombError) as error:
        raise InvalidRequest("The example is not an image that can be read. Give a JPEG or a PNG.") from error
