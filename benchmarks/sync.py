"""Pairing by waveform, on recordings that are generated from real voices, sounds and music.

Thresholds were chosen with `--tune`, which uses other readers, sounds and rooms than the figures do.
"""

import itertools
import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import SHARED_MEDIA, report
from benchmarks.rooms import Microphone, Sound, camera, levelled, recorder
from video_harness.core.facts import MediaFacts
from video_harness.media.decoder import Decoder
from video_harness.media.reading.channels import ChannelReader, Samples
from video_harness.media.waveforms.tracing import RATE_HZ, trace
from video_harness.store.pairs import Pairs
from video_harness.store.pairs.records import PASS_NAME, as_record
from video_harness.store.sidecar.records import Header, Recipe
from video_harness.store.sidecar.writing import appending_to

_SCORES = ("footage/openboard_wannaworktogether.mp4", "edited/llc_big-buck-bunny_trailer.webm")
_FRAME_S = 1 / 30


class Take(NamedTuple):
    event: str
    """Its kind, then a colon and a number. Takes of two events must never pair."""
    sound: Sound
    start_s: float
    speed: float


def decoded(path: Path) -> Sound:
    with Decoder(path) as decoder, closing(ChannelReader(path, Fraction(0), RATE_HZ, "mono")) as reader:
        samples = int(decoder.facts.seconds_at(decoder.facts.frames) * RATE_HZ)
        return levelled(reader.window(0, samples)[0].astype(np.float64))


def tune(seconds: int, rng: np.random.Generator) -> Sound:
    """Chords and a drum, with no bar like another."""
    times_s = np.arange(RATE_HZ // 3) / RATE_HZ
    beats = []
    for _ in range(3 * seconds + 1):
        pitches_hz = np.outer(110 * 2 ** (rng.integers(0, 30, 3) / 12), [1, 2, 3, 4]).ravel()
        chord = np.sin(2 * np.pi * np.outer(times_s, pitches_hz)).sum(axis=1) * np.exp(-4 * times_s)
        beats.append(
            (chord + 3 * rng.standard_normal(len(times_s)) * np.exp(-40 * times_s))[: rng.integers(1500, 4000)]
        )
    return levelled(np.concatenate(beats))


def takes(part: int) -> Iterator[Take]:
    rng = np.random.default_rng(part)

    def take(event: str, sound: Sound, microphone: Microphone, trim_s: float = 0) -> Take:
        start, end = (int(rng.uniform(0, trim_s) * RATE_HZ) for _ in range(2))
        heard = microphone.record(sound[start : len(sound) - end], RATE_HZ, rng)
        return Take(event, heard, start / RATE_HZ, 1 + microphone.drift_ppm / 1e6)

    def shoot(event: str, sound: Sound) -> Iterator[Take]:
        return (take(event, sound, kind(rng), 5) for kind in (recorder, camera, camera))

    files = sorted((SHARED_MEDIA / "voices" / "readers").iterdir())
    readers = [[*map(decoded, own)] for _, own in itertools.groupby(files, lambda file: file.name.split("-")[0])]
    talks = [np.concatenate(own) for own in readers[part::2]]
    noises = [decoded(file) for file in sorted((SHARED_MEDIA / "sounds").glob("*.m4a"))[40 * part :][:40]]
    meetings = sorted((SHARED_MEDIA / "voices" / "meetings").glob("*.m4a"))[2 * part :][: 2 + part]
    for number, talk in enumerate(talks):
        yield from shoot(f"one voice:{number}", talk)
    for number, file in enumerate(meetings):
        yield from shoot(f"a meeting:{number}", decoded(file))
    for number in range(4):
        yield from shoot(f"sounds with no voice:{number}", np.concatenate(noises[number::4]))

    # Played slower or faster, a reading is a new one.
    fresh = (_paced(talk, pace) for pace in (0.86, 1.16, 0.74, 1.34, 0.64) for talk in talks)
    score = decoded(SHARED_MEDIA / _SCORES[part])[: 30 * RATE_HZ]
    for name, music in {"tune": tune(30, rng), "score": score}.items():
        for level_db, number in itertools.product((-12, -4, 6), range(2)):
            mixed = np.resize(next(fresh), len(music)) + levelled(music, level_db)
            yield from shoot(f"a voice over music at {level_db:+} dB:{name} {number}", mixed)
        for number in range(2):
            yield take(f"playback alone:{name} {number}", music, camera(rng))
    times_s = np.arange(30 * RATE_HZ) / RATE_HZ
    tone = np.sin(2 * np.pi * 1000 * times_s)
    steady = {
        "silence": 0 * tone,
        "tone": tone,
        "beeps": tone * (times_s % 1 < 0.1),
        "hum": np.sign(np.sin(377 * times_s)),
    }
    for (name, sound), number in itertools.product(steady.items(), range(2)):
        yield take(f"{name}:{number}", sound, recorder(rng)) if number else Take(f"{name}:0", sound / 4, 0, 1)
    for number in range(2):
        yield take(f"the same cue:{number}", np.concatenate([noises[1], next(fresh)]), recorder(rng))

    long_take = np.concatenate([_paced(talk, pace)[::-1] for pace in (0.8, 0.92, 1.08, 1.24) for talk in talks])
    for microphone in (recorder(rng), camera(rng)._replace(drift_ppm=150), camera(rng)._replace(drift_ppm=-1000)):
        yield take("a long take that drifts:0", long_take, microphone, 30)


def _paced(sound: Sound, pace: float) -> Sound:
    return np.asarray(np.interp(np.arange(0, len(sound), pace), np.arange(len(sound)), sound))


def save(folder: Path, media_id: str, sound: Sound) -> None:
    seconds = math.ceil(len(sound) / RATE_HZ)
    padded = np.pad(sound, (RATE_HZ, 2 * RATE_HZ)).astype(np.float32)

    def window(start: int, end: int) -> list[Samples]:
        return [padded[RATE_HZ + start : RATE_HZ + end]]

    facts = MediaFacts(kind="sound", media_fps=Fraction(25), frames=25 * seconds, stored_frames=0, width=0, height=0)
    with appending_to(folder, Header(media_id=media_id, facts=facts)) as writer:
        run = writer.start(Recipe(pass_name=PASS_NAME, model="", mode="scene", algorithm=1), afresh=True)
        writer.checkpoint(run, [as_record(outline, run.number) for _, outline in trace(window, 0, seconds)], "")
        writer.end(run)


def main() -> None:
    made = {f"{number:03}": take for number, take in enumerate(takes(0 if "--tune" in sys.argv else 1))}
    with tempfile.TemporaryDirectory() as name, closing(Pairs(folder := Path(name), folder)) as pairs:
        began = time.process_time()
        for media_id, take in made.items():
            save(folder, media_id, take.sound)
        pairs.catch_up(made)
        spent_s = time.process_time() - began
        found = {(media_id, pair.other_id): pair for media_id in made for pair in pairs.of(media_id)}
    wanted, paired, wrong, errors_s = Counter[str](), Counter[str](), Counter[str](), []
    for (one_id, one), (other_id, other) in (every := list(itertools.combinations(made.items(), 2))):
        kind, pair = one.event.split(":")[0], found.get((one_id, other_id))
        wanted[kind] += one.event == other.event
        if pair and one.event != other.event:
            wrong[f"{one.event} with {other.event}"] += 1
        elif pair:
            paired[kind] += 1
            ends_s = np.array([0, len(one.sound) / RATE_HZ])
            true_s = (ends_s / one.speed + one.start_s - other.start_s) * other.speed
            errors_s.append(np.abs(pair.offset_s + pair.speed * ends_s - true_s).max())
    for kind in +wanted:
        report(f"Paired: {kind}", f"{paired[kind]} of {wanted[kind]}")
    report("Unrelated clips paired", f"{wrong.total()} of {len(every) - wanted.total()}", "none", not wrong)
    for events, times in wrong.items():
        report(f"  {events}", times)
    errors = f"{1000 * np.median(errors_s):.0f} ms, {1000 * max(errors_s):.0f} ms"
    report("Error at a clip's ends: median, worst", errors, "a frame at 30 fps", bool(max(errors_s) < _FRAME_S))
    report("Comparisons made", f"{pairs.comparisons} for {len(every)} pairs")
    report("Times real time, without decoding", round(sum(len(t.sound) for t in made.values()) / RATE_HZ / spent_s))


if __name__ == "__main__":
    main()
