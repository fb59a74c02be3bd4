"""A stretch of all of a file's sound, as one stereo pair."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard
from numpy.typing import NDArray

from video_harness.vision.reading.container import open_container
from video_harness.vision.reading.packets import tick_s

RATE_HZ = 48_000
_RUN_UP_S = Fraction(1, 2)
"""A decoder needs a few packets to settle, and sound may be stored a little ahead of its pictures."""
_MAX_TRACK_LAG_S = 2
"""Tracks are stored in turns, so one runs ahead of the others."""
_MAX_JITTER_SAMPLES = RATE_HZ // 50
"""Containers round timestamps, and obeying each would crackle. A larger jump is a real gap."""


def mixdown(path: Path, start_s: Fraction, samples: int) -> NDArray[np.float32]:
    """Two rows of samples from that timestamp on, silent wherever the file has no sound that decodes.

    Cameras put each microphone on a track of its own, so all tracks are heard.
    """
    mix = np.zeros((2, samples), np.float32)
    with open_container(path) as container:
        tracks = {stream: _Track(mix, start_s) for stream in container.streams.audio if stream.codec_context}
        for packet in _packets_around(container, list(tracks), start_s, start_s + Fraction(samples, RATE_HZ)):
            tracks[packet.stream].add(packet)
    mix /= math.sqrt(max(1, len(tracks)))
    return mix.clip(-1, 1)


def _packets_around(
    container: InputContainer, streams: list[AudioStream], start_s: Fraction, end_s: Fraction
) -> Iterator["av.Packet[AudioStream]"]:
    if start_s - _RUN_UP_S > Fraction(container.start_time or 0, av.time_base):
        container.seek(int((start_s - _RUN_UP_S) * av.time_base))
    for video in container.streams.video:
        video.discard = Discard.all
    with suppress(av.FFmpegError):
        for packet in container.demux(streams):
            if packet.pts is None:
                continue
            tick = tick_s(packet.stream)
            if (packet_s := packet.pts * tick) > end_s + _MAX_TRACK_LAG_S * (len(streams) > 1) + _RUN_UP_S:
                return
            if start_s - _RUN_UP_S - (packet.duration or 0) * tick <= packet_s <= end_s + _RUN_UP_S:
                yield cast("av.Packet[AudioStream]", packet)


class _Track:
    """Adds one stream's packets to the mix."""

    def __init__(self, mix: NDArray[np.float32], mix_start_s: Fraction) -> None:
        self._mix, self._mix_start_s = mix, mix_start_s
        self._resampler = av.AudioResampler("fltp", "stereo", RATE_HZ)
        self._next_sample: int | None = None

    def add(self, packet: "av.Packet[AudioStream]") -> None:
        with suppress(av.FFmpegError, ValueError):  # Damaged, or in another format than the stream began in.
            for frame in packet.decode():
                stamped = round(((frame.pts or 0) * tick_s(packet.stream) - self._mix_start_s) * RATE_HZ)
                if self._next_sample is None or abs(stamped - self._next_sample) > _MAX_JITTER_SAMPLES:
                    self._next_sample = stamped
                for piece in self._resampler.resample(frame):
                    self._add_at(self._next_sample, piece)
                    self._next_sample += piece.samples

    def _add_at(self, sample: int, piece: av.AudioFrame) -> None:
        target = self._mix[:, max(0, sample) : max(0, sample + piece.samples)]
        target += piece.to_ndarray()[:, max(0, -sample) :][:, : target.shape[1]]
