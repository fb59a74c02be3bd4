"""Streams a file's sound with every channel of every track apart, each sample in its place by timestamp."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.audio.stream import AudioStream
from av.stream import Discard
from numpy.typing import NDArray

from video_harness.media.reading.container import open_container
from video_harness.media.reading.packets import tick_s

Samples = NDArray[np.float32]

_RUN_UP_S = 2
_MAX_TRACK_LAG_S = 10
"""Tracks are interleaved in the file. A track further behind than this has ended, or has a gap."""
_MAX_JITTER_S = 0.05


class ChannelReader:
    """Reads forwards only, and holds no more than the window last asked for."""

    def __init__(self, path: Path, zero_s: Fraction, rate_hz: int, layout: str | None = None) -> None:
        """Samples are counted from the timestamp `zero_s`. With a `layout`, each track is mixed to that."""
        self._container = open_container(path)
        self._zero_s, self._rate_hz = zero_s, rate_hz
        streams = [stream for stream in self._container.streams.audio if stream.codec_context]
        self._tracks = {stream: _Track(stream, zero_s, rate_hz, layout) for stream in streams}
        self._packets: Iterator[av.Packet[AudioStream]] | None = None

    def close(self) -> None:
        self._container.close()

    @property
    def decoded_tracks(self) -> int:
        """How many have given any sound so far."""
        return sum(track.next_sample is not None for track in self._tracks.values())

    def window(self, start: int, end: int) -> list[Samples]:
        """One array for each channel, silent wherever nothing decodes."""
        self._packets = self._packets or self._packets_from(start)
        while not self._has_reached(end) and (packet := next(self._packets, None)) is not None:
            self._tracks[packet.stream].add(packet, keep_from=start)
        return [channel for track in self._tracks.values() for channel in track.window(start, end)]

    def _has_reached(self, sample: int) -> bool:
        reached = [track.next_sample or 0 for track in self._tracks.values()]
        return not reached or min(reached) >= sample or max(reached) >= sample + _MAX_TRACK_LAG_S * self._rate_hz

    def _packets_from(self, sample: int) -> Iterator["av.Packet[AudioStream]"]:
        if (seek_s := Fraction(sample, self._rate_hz) - _RUN_UP_S) > 0:
            with suppress(av.FFmpegError):  # If seeking fails, reading from the start still works.
                self._container.seek(int((self._zero_s + seek_s) * av.time_base))
        for video in self._container.streams.video:
            video.discard = Discard.all
        with suppress(av.FFmpegError):  # A truncated file is heard as far as it goes.
            yield from cast("Iterator[av.Packet[AudioStream]]", self._container.demux(list(self._tracks)))


class _Track:
    def __init__(self, stream: AudioStream, zero_s: Fraction, rate_hz: int, layout: str | None) -> None:
        self._tick_s, self._zero_s, self._rate_hz, self._layout = tick_s(stream), zero_s, rate_hz, layout
        self._format: tuple[str, str, int] | None = None
        self._pieces: list[tuple[int, Samples]] = []
        self.next_sample: int | None = None

    def add(self, packet: "av.Packet[AudioStream]", keep_from: int) -> None:
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                position = self._position_of(frame)
                for piece in self._resampled(frame):
                    if position + piece.samples > keep_from:
                        rows = cast(Samples, piece.to_ndarray()).reshape(piece.samples, -1).T
                        self._pieces.append((position, self._in_layout(rows)))
                    position += piece.samples
                self.next_sample = position

    def window(self, start: int, end: int) -> Samples:
        self._pieces = [(position, piece) for position, piece in self._pieces if position + piece.shape[1] > start]
        rows = np.zeros((max((len(piece) for _, piece in self._pieces), default=0), end - start), np.float32)
        for position, piece in self._pieces:
            target = rows[: len(piece), max(0, position - start) :][:, : piece.shape[1] - max(0, start - position)]
            target[:] = piece[:, max(0, start - position) :][:, : target.shape[1]]
        return np.nan_to_num(rows, copy=False, posinf=0, neginf=0)

    def _in_layout(self, rows: Samples) -> Samples:
        """Channels that the resampler has left apart are each put in the middle."""
        if self._layout is None or len(rows) == (count := av.AudioLayout(self._layout).nb_channels):
            return rows
        return np.tile(rows.sum(axis=0) / np.float32((len(rows) * count) ** 0.5), (count, 1))

    def _position_of(self, frame: av.AudioFrame) -> int:
        """Straight after the last frame, unless the timestamp is further off than rounding explains."""
        if frame.pts is None:
            return self.next_sample or 0
        stamped = round((frame.pts * self._tick_s - self._zero_s) * self._rate_hz)
        if self.next_sample is None or abs(stamped - self.next_sample) > _MAX_JITTER_S * self._rate_hz:
            return stamped
        return self.next_sample

    def _resampled(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        """Broadcast recordings change layout midway, and a resampler takes only the one it began with."""
        if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._format:
            # FFmpeg would take a recorder's unnamed channels for surround sound, and drop the one in the LFE's place.
            layout = None if frame.layout.nb_channels > 2 and frame.layout.name.endswith("channels") else self._layout
            self._format, self._resampler = form, av.AudioResampler("flt", layout, self._rate_hz)
        return self._resampler.resample(frame)
