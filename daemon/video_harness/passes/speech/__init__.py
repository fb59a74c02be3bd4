"""The `speech` pass: sentences with timed words, from the subtitles beside a clip or else from its sound."""

from collections.abc import Iterator

from video_harness.media.files.subtitles import SUBTITLES_MODEL, UNNAMED_LANGUAGE
from video_harness.models.identity import on_apple_silicon
from video_harness.models.specs import whisper_for
from video_harness.passes.declaration import Pass, Step, Work
from video_harness.store.clip import Passage
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.records import Record, Sentence


class Caveat(Record, frozen=True, kw_only=True, tag="caveat"):
    """What was skipped or guessed in the subtitles or the sound."""

    text: str


def _run(work: Work) -> Iterator[Step]:
    from video_harness.passes.speech.transcribing import transcribe_clip

    return transcribe_clip(work)


def _index(run: Run) -> Iterator[Passage]:
    """Subtitles in each language are a track of their own. What was heard is one, whatever its languages."""
    sentences = [each for each in run.all(Sentence) if each.words]
    are_subtitles = run.recipe.model.startswith(SUBTITLES_MODEL)
    languages = [*dict.fromkeys(each.language for each in sentences)] if are_subtitles else []
    for each in sentences:
        track = languages.index(each.language) if languages else 0
        language = (each.language or UNNAMED_LANGUAGE) if any(languages) else None
        yield Passage(each.span, each.text, words=each.words, track=track, language=language)


SPEECH = Pass(
    name="speech",
    label="Speech",
    description="Transcribes what is said, or reads the subtitles beside a clip.",
    version=2,
    reads="sound",
    cost=0.3,
    records=(Sentence, Caveat),
    run=_run,
    index=_index,
    warnings=lambda run: (caveat.text for caveat in run.all(Caveat)),
    models=lambda settings: [whisper_for(settings)],
    prefers_subtitles=True,
    is_default=lambda settings: on_apple_silicon(),
)
