"""How well what is said is found. Give a Whisper model's name to measure it in place of the default."""

import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np

from benchmarks import SHARED_MEDIA, report
from benchmarks.product import PeakMemory, Product, running_product
from tests.speech import RATE_HZ, spoken, tone, track, tune, write_clip, write_wav
from video_harness.protocol.searching import Hit, Search
from video_harness.store.sidecar import read_sidecar
from video_harness.store.sidecar.records import Sentence

# Each is spoken in two halves, joined with no pause, so that the frame where they meet is known too.
SENTENCES = [
    ("The old lighthouse", "stands on a rocky island."),
    ("My grandmother bakes", "apple pie every Sunday."),
    ("We missed the last train", "to the airport."),
    ("The children painted", "a purple elephant."),
    ("Heavy rain flooded", "the village market."),
    ("She opened a restaurant", "near the river."),
    ("The engineer repaired", "the broken generator."),
    ("Our camera battery", "died before lunch."),
    ("He planted tomatoes", "behind the garage."),
    ("The orchestra practised", "until midnight."),
]
GRID_SENTENCES = {
    "grid_bbaf2n.mpg": "bin blue at f two now",
    "grid_brbk7n.mpg": "bin red by k seven now",
    "grid_lwbsza.mpg": "lay white by s zero again",
    "grid_id2_vcd_swwp2s.mpg": "set white with p two soon",
}
"""The GRID corpus spells each clip's sentence in its name."""

Phrase = tuple[str, Path, float, float]


def speech_hit(product: Product, phrase: str, clip: Path) -> Hit | None:
    hits = product.call(Search(phrase, (str(clip.parent),), 5)).hits
    return next((hit for hit in hits if "speech" in hit.matched and Path(hit.path).name == clip.name), None)


def generate(path: Path, sentences: list[tuple[str, str]], voice: str, fps: Fraction, late_s: float) -> list[Phrase]:
    """A clip whose sound starts `late_s` after its picture, over faint noise, and where each half sentence lies."""
    placed, phrases, at_s = [], [], 1.0
    for halves in sentences:
        for half in halves:
            sound = spoken(half, voice)
            placed.append((at_s, sound))
            phrases.append((half.rstrip("."), path, at_s + late_s, at_s + late_s + len(sound) / RATE_HZ))
            at_s += len(sound) / RATE_HZ
        at_s += 3
    samples = track(at_s, *placed)
    write_clip(path, samples + np.random.default_rng(0).normal(0, 0.002, len(samples)), fps=fps, sound_start_s=late_s)
    return phrases


def measure_generated(product: Product, folder: Path) -> None:
    phrases = generate(folder / "a.mov", SENTENCES[:5], "en-us", Fraction(24000, 1001), 0)
    phrases += generate(folder / "b.mov", SENTENCES[5:], "en-gb", Fraction(50), 0.8)
    with PeakMemory(product) as memory:
        product.index(folder, passes=("speech",))
    errors_s, by_meaning, missed = [], [], []
    for phrase, clip, start_s, end_s in phrases:
        if not (hit := speech_hit(product, phrase, clip)):
            missed.append(phrase)
        elif "meaning" in hit.matched:
            by_meaning.append(phrase)
        else:
            errors_s.append(round(max(abs(hit.start_s - start_s), abs(hit.end_s - end_s)), 2))
    found = len(errors_s) / len(phrases)
    report(f"Generated phrases found by their words, of {len(phrases)}", f"{found:.0%}", "90%", found >= 0.9)
    print("  found only by meaning, as a whole sentence:", by_meaning)
    print("  missed:", missed)
    report("Their worst edge, in seconds", max(errors_s, default=None), "0.3", max(errors_s, default=1) <= 0.3)
    print("  each:", errors_s)
    report("Peak memory while indexing them, in MB", memory.megabytes)


def measure_recorded(product: Product) -> None:
    clips = {SHARED_MEDIA / "footage" / name: sentence for name, sentence in GRID_SENTENCES.items()}
    files = product.index(*clips, passes=("speech",))
    found = sum(speech_hit(product, sentence, clip) is not None for clip, sentence in clips.items()) / len(clips)
    report(f"GRID sentences found, of {len(clips)}", f"{found:.0%}", "90%", found >= 0.9)
    openings = sum(speech_hit(product, " ".join(text.split()[:3]), clip) is not None for clip, text in clips.items())
    report("Their first three words found, which hold no letter or digit", f"{openings / len(clips):.0%}")
    print("  heard:", [sentence.text for file in files for sentence in sentences_of(product, file.media_id)])


def measure_wordless(product: Product, folder: Path) -> None:
    noise = np.random.default_rng(0).normal(0, 0.05, 60 * RATE_HZ)
    sounds = [tone(60, 1000), tone(60, 50, 100, 150), tone(60, 262, 330, 392), noise, tune(60)]
    path = write_wav(folder / "wordless.wav", track(600, *zip(range(30, 600, 120), sounds, strict=True)))
    (file,) = product.index(path, passes=("speech",))
    words = sum(len(sentence.words) for sentence in sentences_of(product, file.media_id))
    report("Words in ten minutes of silence, tones, noise and a tune", words, "0", words == 0)


def sentences_of(product: Product, media_id: str) -> list[Sentence]:
    return read_sidecar(product.home.sidecars / f"{media_id}.jsonl").current("speech").all(Sentence)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_product("speech") as product:
        if sys.argv[1:]:
            product.home.folder.mkdir(parents=True, exist_ok=True)
            product.home.settings_file.write_text(f"speech_model: {sys.argv[1]}\n")
        measure_generated(product, Path(folder))
        measure_recorded(product)
        measure_wordless(product, Path(folder))


if __name__ == "__main__":
    main()
