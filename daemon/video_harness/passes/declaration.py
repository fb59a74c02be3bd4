"""How a pass is declared, and what it is given when it runs.

The daemon imports every declaration, so a pass imports decoders and models only inside its `run`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from video_harness.core.facts import MediaKind
from video_harness.core.settings import PERSONAL_PASSES, Settings
from video_harness.models.loading import LoadedModels, ModelSpec
from video_harness.passes.growing_clip import GrowingClip
from video_harness.store.clip import Clip, Searchable
from video_harness.store.sidecar import Run, Sidecar
from video_harness.store.sidecar.records import Record

if TYPE_CHECKING:
    from video_harness.media.decoder import Decoder
    from video_harness.media.sweep import Sweep


@dataclass(frozen=True, kw_only=True)
class Work:
    """One run of a pass over one file."""

    decoder: "Decoder"
    run: Run
    """What this run had found before it was interrupted, with its number and its recipe."""
    sidecar: Sidecar
    sidecar_file: Path
    """Where its thumbnails can be read."""
    clip: Clip
    """The shots, moments and passages that earlier passes found."""
    growing: GrowingClip
    """The shots and moments, for a pass that `keeps_pace`."""
    sweep: "Sweep"
    """Six to ten pictures a second, decoded once for all the passes that run together."""
    settings: Settings
    model: Any
    """The spec that was chosen from the pass's `models`. None if it has none, or subtitles stand in for it."""
    models: LoadedModels
    report: Callable[[float], None]
    """Takes the fraction done. A step that lasts minutes must call it, or the worker counts as stalled."""
    lut: Path | None
    subtitles: tuple[Path, ...]
    """One file for each language, the main one first."""
    within: Path | None
    """No file that leads outside this folder may be read."""


class Step(NamedTuple):
    """Records that are saved together. A pass must be able to resume after any step."""

    findings: Sequence[Record]
    resume: str
    """Comes back as `work.run.resume` if the run is interrupted after this step."""
    fraction: float


@dataclass(frozen=True, kw_only=True)
class Pass:
    name: str
    """As typed after `--passes`, and as a hit's `matched` gives it."""
    label: str
    description: str
    """One plain sentence, for menus and help."""
    version: int = 1
    """Raising it makes earlier runs count as not done."""
    needs: tuple[str, ...] = ()
    """The passes whose findings it reads. Asking for this one runs them first."""
    keeps_pace: bool = False
    """It reads `work.growing` and not `work.clip`, so it can run while the picture pass does."""
    follows: str | None = None
    """A job that runs that pass runs this one too."""
    reads: Literal["picture", "sound"]
    """A pass that reads the picture skips sound files, and is run again when the LUT or the sample mode changes."""
    cost: float
    """A first guess at the seconds that it takes for each second of 1080p footage. Cheaper passes run first."""
    cost_per_clip: float = 0.05
    """The same for each clip, however short."""
    decoding_share: float = 0.0
    """The share of `cost` that grows with the size of the picture."""
    records: tuple[type[Record], ...]
    """The kinds of line that it writes to the sidecar."""
    run: Callable[[Work], Iterator[Step]]
    index: Callable[[Run], Iterable[Searchable]] = lambda run: ()
    """Turns its records into passages, labelled ranges, sightings, embeddings and appearances for the catalog."""
    warnings: Callable[[Run], Iterable[str]] = lambda run: ()
    """Sentences for the editor on what a run skipped or guessed. They are shown with the file."""
    describes_picture: bool = False
    """Its passages are a model's account of the picture, so they support a picture hit and make none of their own."""
    models: Callable[[Settings], Sequence[ModelSpec[Any]]] = lambda settings: ()
    """Those that the settings allow. The first available one is used, and an earlier run by any of them will do."""
    prefers_subtitles: bool = False
    """Subtitles beside a clip are read in place of running the model."""
    is_default: Callable[[Settings], bool] = lambda settings: False
    """Whether it runs when neither the request nor the settings name any passes."""
    is_required: bool = False
    """It is part of every job, and a file that fails it is given no other pass."""
    is_internal: bool = False
    """The product runs it for its own ends, and users cannot ask for it."""
    personal: bool = False
    """It measures faces or voices, so it is off until the setting of its name turns it on, and its runs are not shared.

    So that one person can be erased, each appearance comes from one record, and no other record holds a vector.
    """

    def suits(self, kind: MediaKind) -> bool:
        """A sound file has no picture, and a still has no sound."""
        return kind != ("sound" if self.reads == "picture" else "still")

    def __post_init__(self) -> None:
        if not (self.name.isidentifier() and self.name.islower()):
            raise ValueError(f"A pass cannot be named {self.name!r}. Use lower-case letters, digits and underscores.")
        if self.personal != (self.name in PERSONAL_PASSES):
            raise ValueError(
                f"A personal pass needs a setting of its name, and a place in PERSONAL_PASSES: {self.name}."
            )
