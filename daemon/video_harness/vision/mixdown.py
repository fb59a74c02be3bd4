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

from video_harness.vision.container import _LENIENT_TAGS
from video_harness.vision.packets import tick_s

RATE_HZ = 48_000
_RUN_UP_S = Fraction(1, 2)
"""A decoder needs a few packets to settle, and sound may be stored a little ahead of its pictures."""
_MAX_TRACK_LAG_S = 2
"""Tracks are stored in turns, so one runs ahead of the others."""


def mixdown(path: Path, start_s: Fraction, samples: int) -> NDArray[np.float32]:
    """Two rows of samples from that timestamp on, silent wherever the file has no sound that decodes.

    Cameras put each microphone on a track of its own, so all tracks are heard.
    """
    mix = np.zeros((2, samples), np.float32)
    with av.open(str(path.absolute()), container_options={"protocol_whitelist": "file"}, **_LENIENT_TAGS) as container:
        tracks = {stream: _Track() for stream in container.streams.audio if stream.codec_context}
        for packet in _packets_around(container, list(tracks), start_s, start_s + Fraction(samples, RATE_HZ)):
            tracks[packet.stream].decode(packet)
        for track in tracks.values():
            track.add_to(mix, start_s)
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
    """Only its first timestamp places it. Containers round the rest, which would be heard as crackle."""

    def __init__(self) -> None:
        self._resampler = av.AudioResampler("fltp", "stereo", RATE_HZ)
        self._start_s: Fraction | None = None
        self._pieces: list[NDArray[np.generic]] = []

    def decode(self, packet: "av.Packet[AudioStream]") -> None:
        with suppress(av.FFmpegError, ValueError):
            for frame in packet.decode():
                if self._start_s is None:
                    self._start_s = (frame.pts or 0) * tick_s(packet.stream)
                self._pieces += [piece.to_ndarray() for piece in self._resampler.resample(frame)]

    def add_to(self, mix: NDArray[np.float32], mix_start_s: Fraction) -> None:
        if self._start_s is None or not self._pieces:
            return
        offset = round((self._start_s - mix_start_s) * RATE_HZ)
        target = mix[:, max(0, offset) :]
        sound = np.concatenate(self._pieces, axis=1, dtype=np.float32)[:, max(0, -offset) :][:, : target.shape[1]]
        target[:, : sound.shape[1]] += sound
