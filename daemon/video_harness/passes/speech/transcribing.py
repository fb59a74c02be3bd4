"""Turns a clip's subtitles, or else its sound, into sentences."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from video_harness.core.errors import BadMedia
from video_harness.media.reading.channels import ChannelReader
from video_harness.models.speech.heard import RATE_HZ
from video_harness.models.speech.voice import VoiceDetector
from video_harness.passes.declaration import Step, Work
from video_harness.passes.speech import Caveat
from video_harness.passes.speech.hearing import pause_in, voices_in, words_said
from video_harness.passes.speech.sentences import Words, merge_channels, sentence_record
from video_harness.passes.speech.subtitles import subtitle_sentences
from video_harness.store.sidecar.records import Sentence

_WINDOW_SAMPLES = 30 * RATE_HZ
"""All that Whisper takes at once."""
_UNDECODABLE = "A track of its sound cannot be decoded, so what is said there is not searched."


def transcribe_clip(work: Work) -> Iterator[Step]:
    if work.subtitles:
        yield from _read(work, work.subtitles)
    elif work.decoder.facts.audio:
        yield from _listen(work)


def _read(work: Work, files: tuple[Path, ...]) -> Iterator[Step]:
    """One language after another. A file that cannot be used fails the pass only if no other can."""
    if work.run.resume:
        return
    sentences, warnings, errors = list[Words](), list[str](), list[BadMedia]()
    for file in files:
        try:
            sentences += subtitle_sentences(file, work.decoder.facts, warnings.append)
        except BadMedia as error:
            errors.append(error)
            warnings.append(f"{file.name} was left out. {str(error).replace(str(file), 'It')}")
    if len(errors) == len(files):
        raise errors[0]
    caveats = [Caveat(run=work.run.number, text=warning) for warning in warnings]
    yield Step([*_records(work, sentences), *caveats], "read", 1.0)


def _listen(work: Work) -> Iterator[Step]:
    facts, detector, terms = work.decoder.facts, VoiceDetector(), work.settings.speech_terms
    language = next((sentence.language for sentence in reversed(work.run.all(Sentence))), None) or "en"
    start, total = int(work.run.resume or 0), math.ceil(facts.frames / facts.media_fps * RATE_HZ)
    with closing(ChannelReader(work.decoder.path, facts.video_start_s, RATE_HZ)) as reader:
        while start < total:
            samples = min(_WINDOW_SAMPLES, total - start)
            voices = voices_in(reader.window(start, start + samples), detector)
            if start + samples < total:
                samples = pause_in(voices, samples)
            heard = (words_said(voice, samples, work.models.get(work.model), language, terms) for voice in voices)
            sentences = merge_channels([[word.later_by(start / RATE_HZ) for word in words] for words in heard])
            language = next((words[0].language for words in reversed(sentences)), None) or language
            start += samples
            is_lacking = start >= total and reader.decoded_tracks < len(facts.audio)
            caveats = [Caveat(run=work.run.number, text=_UNDECODABLE)] * is_lacking
            yield Step([*_records(work, sentences), *caveats], str(start), start / total)


def _records(work: Work, sentences: list[Words]) -> list[Sentence]:
    return [sentence_record(words, work.run.number, work.decoder.facts) for words in sentences]
