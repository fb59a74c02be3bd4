"""A decoded picture, and how it becomes what a player shows."""

import threading
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

import av
import av.filter
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray
from PIL import Image
from PIL.Image import Transpose

from video_harness.media.baked_look import LOOK_FORMAT, baked_look
from video_harness.media.lut import Lut
from video_harness.media.tone import FILM_LOG, HLG, PQ, tone_mapped

_BT709, _BT601, _BT2020 = 1, 6, 9
"""Matrices and primaries as numbered in ITU-T H.273."""
_SCALER_MATRICES = {0, _BT709, 4, 5, _BT601, 7, _BT2020}
_MAPPED_TRANSFERS = (PQ, HLG, FILM_LOG)
_ORIENTATIONS = {
    (-1, 0, 0, 1): Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Transpose.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): Transpose.ROTATE_180,
    (0, -1, 1, 0): Transpose.ROTATE_90,
    (0, 1, -1, 0): Transpose.ROTATE_270,
    (0, 1, 1, 0): Transpose.TRANSPOSE,
    (0, -1, -1, 0): Transpose.TRANSVERSE,
}
"""By the signs of a display matrix's a, b, c and d."""
_SIDEWAYS = {orientation for signs, orientation in _ORIENTATIONS.items() if signs[0] == 0}


def orientation_of(frame: av.VideoFrame) -> Transpose | None:
    """The frame's rotation and mirroring, to the nearest quarter turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return None
    corner = np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]].astype(float)
    corner[[1, 2] if abs(corner[0]) >= abs(corner[1]) else [0, 3]] = 0
    return _ORIENTATIONS.get(tuple(np.sign(corner).astype(int).tolist()))


def planes_of(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    """Views of an 8-bit planar frame's own memory."""
    return [np.frombuffer(memoryview(p), np.uint8).reshape(p.height, p.line_size)[:, : p.width] for p in frame.planes]


def _likely_matrix(frame: av.VideoFrame) -> int:
    """Players go by size. FFmpeg's scaler would take BT.601 for an untagged picture, and refuse a rare matrix."""
    if frame.color_primaries == _BT2020:
        return _BT2020
    return _BT709 if frame.width >= 1280 or frame.height > 576 else _BT601


class _SmallScalers(threading.local):
    """Each thread has its own, since drafts are scaled where they are decoded."""

    def __init__(self) -> None:
        self.miniature, self.grey = VideoReformatter(), VideoReformatter()


@dataclass(frozen=True)
class Display:
    """How one clip's pictures are shown. Its scalers are shared, as setting one up costs more than using it."""

    pixel_aspect: Fraction = Fraction(1)
    orientation: Transpose | None = None
    bottom_field_first: bool = False
    lut: Lut | None = None
    scaler: VideoReformatter = field(default_factory=VideoReformatter)
    small_scalers: _SmallScalers = field(default_factory=_SmallScalers)
    video_scaler: VideoReformatter = field(default_factory=VideoReformatter)

    def unrotated_size(self, stored: av.VideoFrame) -> tuple[int, int]:
        return max(1, round(stored.width * self.pixel_aspect)), stored.height

    def size(self, stored: av.VideoFrame) -> tuple[int, int]:
        width, height = self.unrotated_size(stored)
        return (height, width) if self.orientation in _SIDEWAYS else (width, height)


class Picture:
    """`frame` is the first source frame to show it, and `pts_seconds` its timestamp in the file."""

    def __init__(self, frame: int, pts_seconds: float, stored: av.VideoFrame, display: Display) -> None:
        self.frame, self.pts_seconds = frame, pts_seconds
        self._stored, self._display = stored, display
        if stored.colorspace not in _SCALER_MATRICES:
            stored.colorspace = _likely_matrix(stored)

    @property
    def size_px(self) -> tuple[int, int]:
        """As it is shown."""
        return self._display.size(self._stored)

    def displayed(self, long_side_px: int | None = None) -> Image.Image:
        """RGB as a player shows it, scaled down to that long side but never enlarged."""
        stored, display = self._stored, self._display
        size = display.unrotated_size(stored)
        scale = min(1, long_side_px / max(size)) if long_side_px else 1
        width, height = (max(1, round(side * scale)) for side in size)
        # A LUT expects the signal as it was recorded.
        needs_mapping = stored.color_trc in _MAPPED_TRANSFERS and not display.lut
        source = self._first_field() if stored.interlaced_frame else stored
        pixels = display.scaler.reformat(
            source, width, height, "rgb48le" if needs_mapping else "rgb24", interpolation="BICUBIC"
        ).to_ndarray()
        if needs_mapping:
            wide_gamut = stored.color_primaries != _BT709
            pixels = tone_mapped(cast(NDArray[np.uint16], pixels), stored.color_trc, wide_gamut=wide_gamut)
        image = display.lut(Image.fromarray(pixels)) if display.lut else Image.fromarray(pixels)
        return image if display.orientation is None else image.transpose(display.orientation)

    def for_encoding(self, width_px: int, height_px: int) -> av.VideoFrame:
        """What is `displayed`, as 8-bit 4:2:0 BT.709 video. It goes by way of RGB only for a LUT or a tone map."""
        stored, display = self._stored, self._display
        unrotated_px = (height_px, width_px) if display.orientation in _SIDEWAYS else (width_px, height_px)
        source = self._first_field() if stored.interlaced_frame else stored
        if display.lut or stored.color_trc in _MAPPED_TRANSFERS:
            look = baked_look(display.lut, stored.color_trc, stored.color_primaries != _BT709, unrotated_px)
            source = look(display.scaler.reformat(source, *unrotated_px, LOOK_FORMAT, interpolation="BICUBIC"))
        scaled = display.video_scaler.reformat(
            source,
            *unrotated_px,
            "yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation="BICUBIC",
        )
        if display.orientation is None:
            return scaled
        upright = av.VideoFrame(width_px, height_px, "yuv420p")
        for plane, unrotated in zip(planes_of(upright), planes_of(scaled), strict=True):
            plane[:] = np.asarray(Image.fromarray(unrotated).transpose(display.orientation))
        return upright

    def miniature(self, width_px: int, height_px: int) -> NDArray[np.uint8]:
        """Area-averaged BGR for comparing pictures of one clip: neither turned nor tone-mapped."""
        scaler = self._display.small_scalers.miniature
        small = scaler.reformat(self._stored, width_px, height_px, "bgr24", interpolation="AREA", threads=1)
        pixels = small.to_ndarray()
        if lut := self._display.lut:
            pixels = np.asarray(lut(Image.fromarray(pixels[..., ::-1])))[..., ::-1]
        return np.array(pixels, np.uint8, order="C")

    def grey(self, long_side_px: int) -> NDArray[np.uint8]:
        """Area-averaged brightness as it was recorded, in the shape and the orientation in which it is shown."""
        stored, display = self._stored, self._display
        size = display.unrotated_size(stored)
        width, height = (max(1, round(side * long_side_px / max(size))) for side in size)
        pixels = display.small_scalers.grey.reformat(
            stored, width, height, "gray", interpolation="AREA", threads=1
        ).to_ndarray()
        upright = pixels if display.orientation is None else Image.fromarray(pixels).transpose(display.orientation)
        return np.array(upright, np.uint8, order="C")

    def _first_field(self) -> av.VideoFrame:
        """One field is one instant, so it cannot comb, and needs no neighbouring pictures."""
        stored = self._stored
        graph = av.filter.Graph()
        source = graph.add(
            "buffer",
            video_size=f"{stored.width}x{stored.height}",
            pix_fmt=stored.format.name,
            time_base="1",
            colorspace=str(stored.colorspace),
            range=str(stored.color_range),
        )
        one_field = graph.add("field", "bottom" if self._display.bottom_field_first else "top")
        graph.link_nodes(source, one_field, graph.add("buffersink")).configure()
        graph.vpush(stored)
        return graph.vpull()
