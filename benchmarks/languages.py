"""How well changes of language are followed, and what looking for them costs where there are none."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import SHARED_MEDIA, report
from tests import speech
from video_harness.media.reading.channels import ChannelReader
from video_harness.models.identity import SMALL_SPEECH_MODEL, model_environment
from video_harness.models.specs import WhisperSpec
from video_harness.models.speech.heard import RATE_HZ, Stretch
from video_harness.models.speech.voice import VoiceDetector, voiced_stretches
from video_harness.passes.speech.hearing import voices_in
from video_harness.passes.speech.languages import by_language, language_of
from video_harness.passes.speech.splice import Splice
from video_harness.workers.toolkit import Toolkit

# The thresholds were chosen on other sentences, and on the meeting dev00.
INTERVIEWS = [
    [
        ("en", "What happened on the night of the storm?"),
        ("de", "Das Wasser stand schon in der Küche, als wir aufwachten."),
        ("en", "Did anyone come to help you?"),
        ("de", "Unsere Nachbarn haben uns mit ihrem Boot abgeholt."),
    ],
    [
        ("es", "La escuela está muy lejos de nuestro pueblo."),
        ("es", "Los niños tienen que levantarse muy temprano."),
        ("en", "We have asked for a bus many times."),
        ("es", "Todavía estamos esperando una respuesta."),
    ],
    [
        ("en", "What did you think of the concert?"),
        ("fr", "C'était vraiment une très belle soirée pour nous."),
        ("pt", "Nós queremos voltar no próximo ano com as crianças."),
        ("en", "Then we will see you again next summer."),
    ],
]
ENGLISH = ["meetings/tst00", "meetings/sample", "readers/1688-142285-0000", "readers/2609-156975-0005"]
_PAUSE_S = 0.6


class Sorting(NamedTuple):
    languages: dict[Stretch, str]
    hearing_s: float
    """Processor time to encode the speech and transcribe it in one language, which is all there is to do otherwise."""
    sorting_s: float


def sort(path: Path, toolkit: Toolkit, is_timed: bool) -> Sorting:
    """The first half minute."""
    whisper = toolkit.models.get(WhisperSpec(SMALL_SPEECH_MODEL, 2**33))
    with closing(ChannelReader(path, 0, RATE_HZ)) as reader:
        voice, *_ = voices_in(reader.window(0, 30 * RATE_HZ), VoiceDetector())
    stretches, splice_of = tuple(voiced_stretches(voice.chances)), cache(partial(Splice, whisper, (), voice.samples))
    began_s = time.process_time()
    language = language_of(splice_of(stretches), "en")
    if is_timed:
        splice_of(stretches).words(language)
    heard_s = time.process_time()
    languages = {
        each: language for language, group in by_language(stretches, splice_of, "en").items() for each in group
    }
    return Sorting(languages, heard_s - began_s, time.process_time() - heard_s)


def measure_interviews(toolkit: Toolkit, folder: Path) -> None:
    wrong = []
    for lines in INTERVIEWS:
        sounds = [speech.spoken(text, "en-us" if language == "en" else language) for language, text in lines]
        edges_s = np.cumsum([0, *(len(sound) / speech.RATE_HZ + _PAUSE_S for sound in sounds)])
        path = speech.write_wav(folder / "ZOOM0001.wav", speech.track(30, *zip(edges_s, sounds, strict=False)))
        found = sort(path, toolkit, is_timed=False).languages
        for (language, text), start_s, end_s in zip(lines, edges_s, edges_s[1:], strict=False):
            heard = {found[each] for each in found if start_s < np.mean(each) < end_s}
            wrong += [(text, heard)] * (heard != {language})
    total = sum(map(len, INTERVIEWS))
    report(f"Sentences of mixed interviews given their own language, of {total}", total - len(wrong))
    print("  wrong:", wrong)


def measure_english(toolkit: Toolkit) -> None:
    sortings = [sort(SHARED_MEDIA / "voices" / f"{name}.m4a", toolkit, is_timed=True) for name in ENGLISH]
    languages = [language for each in sortings for language in each.languages.values()]
    moved = len(languages) - languages.count("en")
    report(f"Stretches of recorded English given another language, of {len(languages)}", moved, "0", moved == 0)
    share = sum(each.sorting_s for each in sortings) / sum(each.hearing_s for each in sortings)
    report("Processor time added to them", f"{share:.0%}")
    print("  each, in seconds:", [f"{each.hearing_s:.1f} + {each.sorting_s:.1f}" for each in sortings])


def measure() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure_interviews(toolkit := Toolkit(), Path(folder))
    measure_english(toolkit)


def main() -> None:
    os.environ.update(model_environment())
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(measure).result()


if __name__ == "__main__":
    main()
