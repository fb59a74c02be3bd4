"""Sound with known words at known times, spoken by espeak-ng."""

import io
import subprocess
import wave

import av
import numpy as np

RATE_HZ = 22_050
"""espeak-ng's own."""


def spoken(text, voice="en-us"):
    """From its first audible sample to its last."""
    output = subprocess.run(["espeak-ng", "-v", voice, "-s", "150", "--stdout", text], capture_output=True, check=True)
    with wave.open(io.BytesIO(output.stdout)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 2**15
    audible = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[audible[0] : audible[-1]]


def track(duration_s, *placed):
    """Silence, with each (start in seconds, samples) added."""
    samples = np.zeros(round(duration_s * RATE_HZ))
    for start_s, sound in placed:
        samples[round(start_s * RATE_HZ) :][: len(sound)] += sound
    return samples


def tone(duration_s, *pitches_hz):
    times_s = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    return 0.3 * np.mean([np.sin(2 * np.pi * pitch_hz * times_s) for pitch_hz in pitches_hz], axis=0)


def tune(duration_s, seed=0):
    """Plucked notes with overtones, in the range of a voice."""
    pitches_hz = 220 * 2 ** (np.random.default_rng(seed).choice([0, 2, 4, 7, 9, 12], int(duration_s * 4)) / 12)
    notes = [tone(0.25, *(pitch_hz * np.arange(1, 6))) for pitch_hz in pitches_hz]
    return np.concatenate([note * np.linspace(2, 0, len(note)) for note in notes])


def write_wav(path, *channels):
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes((np.stack(channels, axis=1).clip(-1, 1) * 32_767).astype(np.int16).tobytes())
    return path


def write_clip(path, *tracks, fps=25, sound_start_s=0, picture_start_s=0, timecode=None, tags=()):
    """A grey picture, with each array of samples as a mono track of its own."""
    with av.open(str(path), "w") as container:
        container.metadata.update(tags)
        if timecode:
            container.metadata["timecode"] = timecode
        video = container.add_stream("mpeg4", rate=fps, width=64, height=48)
        streams = [container.add_stream("pcm_s16le", rate=RATE_HZ, layout="mono") for _ in tracks]
        grey = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 128, np.uint8), "rgb24").reformat(format="yuv420p")
        for frame in range(round(len(tracks[0]) / RATE_HZ * fps)):
            grey.pts = frame + round(picture_start_s * fps)
            container.mux(video.encode(grey))
            start, end = (round(edge / fps * RATE_HZ) for edge in (frame, frame + 1))
            for stream, samples in zip(streams, tracks, strict=True):
                sound = av.AudioFrame.from_ndarray(samples[None, start:end].astype(np.float32), "flt", "mono")
                sound.sample_rate, sound.pts = RATE_HZ, start + round(sound_start_s * RATE_HZ)
                container.mux(stream.encode(sound))
        container.mux(video.encode())
    return path


def write_sound(path, samples, codec, tags=None, **options):
    """Mono at 48 kHz, in the container that the name implies."""
    form = "mxf_opatom" if path.suffix == ".mxf" else None
    with av.open(str(path), "w", form, container_options=options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = RATE_HZ, 0
        container.mux(stream.encode(frame) + stream.encode())
    return path
