"""Gets the n-th picture out of a video stream.

Timestamps cannot be trusted after a seek, so packets are recognised by their place in the file, and each is stamped
with its picture's index before it is decoded. What comes out then says which picture it is.
"""

import copy
import os
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, pairwise
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.stream import Discard
from numpy.typing import NDArray

from video_harness.media.reading.container import is_format, open_video
from video_harness.media.reading.drafts import Kept, Stretch, can_draft, drafted, top_header
from video_harness.media.reading.packets import UNKNOWN_POSITION, PacketMark, Packets, demux
from video_harness.media.reading.table import MAX_REORDER_PICTURES

_MAX_THREADS = 8
"""Each decoding thread holds its own pictures, 25 MB apiece in 10-bit 4K."""
_MAX_SMEARED_PICTURES = 300
"""Damage smears until the next keyframe. If that is further off than this, the smeared pictures are used anyway."""

Decoded = tuple[int, av.VideoFrame | None]
"""A picture's index in display order, and the picture unless it is damaged."""


class PacketCursor:
    """Reads a stream's packets from any one onward, knowing each one's place in decode order."""

    def __init__(self, path: Path, packets: Packets, *, hardware: bool) -> None:
        self._path, self._packets, self.hardware = path, packets, hardware
        self._keys = np.flatnonzero(packets.marked(PacketMark.KEY))
        self._by_pts = bool((packets.positions == UNKNOWN_POSITION).all())
        self._labels = packets.pts if self._by_pts else packets.positions
        self._label_order = np.argsort(self._labels, kind="stable")
        self._open()

    def _open(self) -> None:
        self._container, self._stream = open_video(self._path, hardware=self.hardware)
        for other in self._container.streams:
            if other is not self._stream:
                other.discard = Discard.all
        self.codec = self._stream.codec_context
        self.codec.thread_type = "SLICE" if self.codec.codec.intra_only else "AUTO"
        self.codec.thread_count = min((os.cpu_count() or 1) + 1, _MAX_THREADS)
        self._upcoming = self._recognised(0)
        self.next_place = 0

    def close(self) -> None:
        self._container.close()

    def reopen(self) -> None:
        self.close()
        self._open()

    def move_to(self, place: int) -> None:
        """Seeks overshoot in some containers, so this aims ever earlier, and finally reads from the start."""
        if place == self.next_place:
            return
        key = int(np.searchsorted(self._keys, place, side="right")) - 1
        times = self._packets.pts if is_format(self._stream, "mov", "matroska") else self._packets.dts
        for earlier_key in (key - back for back in (0, 1, 2, 4, 16) if back <= key):
            if self._seek(int(times[self._keys[earlier_key]])) <= place:
                return
        self.reopen()

    def read_from(self, place: int) -> Iterator[tuple[int, "av.Packet[av.VideoStream]"]]:
        for found, packet in self._upcoming:
            self.next_place = found + 1
            if found >= place:
                yield found, packet

    def _seek(self, ticks: int) -> int:
        """The decode-order index of the packet at which the seek landed."""
        try:
            self._container.seek(ticks, stream=self._stream)
        except av.FFmpegError:
            return len(self._packets)
        recognised = self._recognised(None)
        landed = list(islice(recognised, 1))
        self._upcoming = chain(landed, recognised)
        self.next_place = landed[0][0] if landed else len(self._packets)
        return self.next_place

    def _recognised(self, place: int | None) -> Iterator[tuple[int, "av.Packet[av.VideoStream]"]]:
        for packet in demux(self._container, self._stream):
            label = self._label_of(packet)
            if label is not None and (place is None or place >= len(self._labels) or self._labels[place] != label):
                place = self._find(label, packet, place)
            if place is not None and place < len(self._labels):
                yield place, packet
                place += 1

    def _label_of(self, packet: "av.Packet[av.VideoStream]") -> int | None:
        if self._packets.even_layout and packet.pos:  # FFmpeg counts these as they come, so damage shifts their pts.
            first_position, stride_bytes = self._packets.even_layout
            return round((packet.pos - first_position) / stride_bytes)
        return packet.pts if self._by_pts else packet.pos

    def _find(self, label: int, packet: "av.Packet[av.VideoStream]", expected: int | None) -> int | None:
        first, last = np.searchsorted(self._labels, (label, label + 1), sorter=self._label_order)
        places = self._label_order[first:last]
        if not self._by_pts:  # The first packet after a seek in an MPEG stream may be a fragment.
            places = places[self._packets.sizes_bytes[places] == packet.size]
        if len(places) > 1:  # An edit list may use a packet twice.
            places = places[self._packets.pts[places] == packet.pts]
        return int(places[0]) if len(places) else expected


class PictureReader:
    """Decodes onward where it can, and seeks where it must. `order` gives each picture's first packet."""

    def __init__(self, path: Path, packets: Packets, order: NDArray[np.int64], *, hardware: bool) -> None:
        self._path, self._packets = path, packets
        self._cursor = PacketCursor(path, packets, hardware=hardware)
        self._is_key = packets.marked(PacketMark.KEY)
        self._keys = np.union1d(np.flatnonzero(self._is_key), [0])
        self._is_second_field = np.append(packets.marked(PacketMark.SECOND_FIELD), False)
        self.renumber(order)
        self._stamped_in_decode_order = self._comes_out_jumbled()

    def another(self) -> Self:
        other = copy.copy(self)
        other._cursor = PacketCursor(self._path, self._packets, hardware=self._cursor.hardware)
        other.renumber(self._order)
        return other

    @property
    def uses_hardware(self) -> bool:
        return self._cursor.hardware and self._cursor.codec.is_hwaccel

    @property
    def can_draft_tops(self) -> bool:
        return not self._stamped_in_decode_order and top_header(self._cursor.codec, 1) is not None

    def renumber(self, order: NDArray[np.int64]) -> None:
        self._order = order
        self._indices = np.full(len(self._packets), -1)
        self._indices[order] = np.arange(len(order))
        self._run: Iterator[Decoded] | None = None
        self._sweep: deque[int] | None = None
        self._next_index = 0
        self._latest: Decoded = (-1, None)

    def close(self) -> None:
        self._run, self._latest = None, (-1, None)
        self._cursor.close()

    def read(self, index: int, *, more_follow: bool = False) -> av.VideoFrame | None:
        """None if the picture is damaged."""
        if index != self._latest[0]:
            frame = self._decode(index, more_follow)
            # The hardware decoder may have refused a sound picture, so try software before calling it damaged.
            if frame is None and self._cursor.hardware:
                self._cursor.hardware, self._run = False, None
                self._cursor.reopen()
                frame = self._decode(index, more_follow)
            self._latest = (index, frame)
        return self._latest[1]

    def drafts(
        self, groups: Iterable[Sequence[int]], keep: Callable[[int, av.VideoFrame], Kept], top_share: float
    ) -> Iterator[dict[int, Kept]]:
        """What `keep` makes of each group's pictures, as far as they can be drafted. `read` must give the rest."""
        if self._stamped_in_decode_order or not can_draft(self._cursor.codec):
            return iter(())
        return drafted(self._cursor.codec, map(self._stretch, groups), keep, top_share)

    def _stretch(self, indices: Sequence[int]) -> Stretch:
        self._run = self._sweep = None
        first, last = int(self._keys[self._key_before(indices[0])]), int(self._order[indices].max())
        self._cursor.move_to(first)
        packets = []
        for place, packet in islice(self._cursor.read_from(first), last + 1 - first + self._is_second_field[last + 1]):
            packet.pts, packet.dts = int(self._indices[place - self._is_second_field[place]]), None
            if not 0 <= packet.pts < self._indices[first]:  # What leads an open GOP needs the one before.
                packets.append(packet)
        return Stretch(packets, set(indices))

    def first_decoded(self, indices: range) -> int:
        """Of neighbouring pictures, the one that the others are likeliest to be predicted from."""
        return indices[int(self._order[indices.start : indices.stop].argmin())]

    def sweep(self, indices: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Those pictures in order, skipping any other that none is predicted from.

        It ends early at damage or if anything else is read, and gives none where `read` would do as well.
        """
        if not indices or self._stamped_in_decode_order or self._is_key[self._order].all():
            return
        wanted, coming = set(indices), deque(indices)
        self._run, self._sweep = None, coming
        for frame in self._frames_from(int(self._keys[self._key_before(indices[0])]), wanted=wanted):
            if frame is None or frame.is_corrupt or frame.pts is None or frame.pts > coming[0]:
                return
            if frame.pts == coming[0]:
                yield coming.popleft(), frame
                if not coming or self._sweep is not coming:
                    return

    def _decode(self, index: int, more_follow: bool) -> av.VideoFrame | None:
        key = self._key_before(index)
        start = int(self._keys[key])
        is_next = self._run is not None and index == self._next_index
        if not is_next and not more_follow and start == self._order[index] and (frame := self._decode_alone(start)):
            return frame
        if self._run is None or index < self._next_index or (not is_next and start > self._cursor.next_place):
            self._run = self._start_run(key, index)
        self._next_index = index + 1
        return next((frame for found, frame in self._run if found >= index), None)

    def _key_before(self, index: int) -> int:
        """The last keyframe from which that picture decodes, as an index into `_keys`."""
        place = self._order[index]
        if self._stamped_in_decode_order:
            return max(0, int(np.searchsorted(self._keys, place - MAX_REORDER_PICTURES, side="right")) - 2)
        key = int(np.searchsorted(self._keys, place, side="right")) - 1
        leads_open_gop = self._packets.pts[place] < self._packets.pts[self._keys[key]]
        return max(0, key - int(leads_open_gop))

    def _decode_alone(self, place: int) -> av.VideoFrame | None:
        if self._stamped_in_decode_order:
            return None
        frames = list(self._frames_from(place, packet_count=1 + int(self._is_second_field[place + 1])))
        whole = (frame for frame in frames if frame and frame.pts == self._indices[place] and not frame.is_corrupt)
        return next(whole, None)

    def _start_run(self, key: int, index: int) -> Iterator[Decoded]:
        """With intra refresh a picture builds up over a GOP, so what one keyframe cannot give, an earlier one may."""
        for earlier_key in range(key, max(0, key - 2), -1):
            run = dropwhile(lambda decoded: decoded[0] < index, self._pictures_from(int(self._keys[earlier_key])))
            wanted = next(run, (index, None))
            if wanted[1] is not None:
                return chain([wanted], run)
        return self._pictures_from(int(self._keys[max(0, key - 2)]))

    def _pictures_from(self, place: int) -> Iterator[Decoded]:
        """Every picture from that keyframe to the end, each once."""
        following = self._indices[place:]
        expected = int(following[np.argmax(following >= 0)]) if place else 0
        frames = self._frames_from(place)
        smeared_until, has_begun = 0, False
        for frame in _restamped_in_output_order(frames) if self._stamped_in_decode_order else frames:
            if frame is None:
                smeared_until = expected + _MAX_SMEARED_PICTURES
            elif frame.pts is not None and expected <= (index := frame.pts) < len(self._order):
                yield from ((missing, None) for missing in range(expected, index))
                if not frame.is_corrupt and (frame.key_frame or self._is_key[self._order[index]]):
                    smeared_until = 0
                elif frame.is_corrupt or (has_begun and index > expected):
                    smeared_until = index + _MAX_SMEARED_PICTURES
                yield index, frame if index >= smeared_until else None
                expected, has_begun = index + 1, True
        yield from ((missing, None) for missing in range(expected, len(self._order)))

    def _frames_from(
        self, place: int, packet_count: int | None = None, wanted: Container[int] | None = None
    ) -> Iterator[av.VideoFrame | None]:
        """What the codec puts out, with None for each error. Starting this ends any run in progress.

        A picture that is not `wanted` is skipped, unless others are predicted from it.
        """
        if wanted is None:
            self._sweep = None
        self._cursor.move_to(place)
        codec = self._cursor.codec
        codec.flush_buffers()
        codec.skip_frame = "DEFAULT"
        if packet_count is not None:
            self._run = None
        for found, packet in chain(islice(self._cursor.read_from(place), packet_count), [(0, None)]):
            if packet is not None:
                packet.pts, packet.dts = int(self._indices[found]), None
                if wanted is not None and not self._is_second_field[found]:
                    codec.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
            try:
                yield from codec.decode(packet)
            except av.FFmpegError:
                yield None

    def _comes_out_jumbled(self) -> bool:
        """AVI, and careless MP4 writers, stamp B-frames in decode order."""
        if not self._cursor.codec.has_b_frames or (np.diff(self._order[:-MAX_REORDER_PICTURES]) < 0).any():
            return False
        frames = self._frames_from(0, packet_count=2 * MAX_REORDER_PICTURES)
        stamps = [frame.pts for frame in frames if frame and frame.pts is not None and frame.pts >= 0]
        return any(later < earlier for earlier, later in pairwise(stamps))


def _restamped_in_output_order(frames: Iterable[av.VideoFrame | None]) -> Iterator[av.VideoFrame | None]:
    """Counts pictures as they come out. A keyframe resets the count: its own stamp, plus those that overtook it."""
    recent: deque[int] = deque(maxlen=MAX_REORDER_PICTURES)
    index = 0
    for frame in frames:
        if frame and frame.pts is not None and (stamp := frame.pts) >= 0:
            if frame.key_frame:
                index = stamp + sum(other > stamp for other in recent)
            recent.append(stamp)
            frame.pts, index = index, index + 1
        yield frame
