"""Has an H.264 decoder stop after the top of each picture, by telling it that the pictures are lower than they are.

Macroblocks are coded in rows, so the rest is never read. The band is right, but for what moves into it from below.
See ITU-T H.264 section 7.3.2.1.1 for the sequence parameter set, and ISO/IEC 14496-15 for its place in a header.
"""

import re
from math import ceil

_PROFILES_WITH_CHROMA_FORMAT = {44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244}
_LEAST_ROWS = 3


def header_for_top(header: bytes, share: float) -> bytes | None:
    """A movie's `avcC` header, for pictures with that share of their rows. None unless it is a plain one."""
    if len(header) < 8 or header[0] != 1 or header[5] & 0b1_1111 != 1:
        return None
    end = 8 + int.from_bytes(header[6:8])
    try:
        if not _is_arithmetic(_Bits(header[end + 3 :])):
            return None
        lowered = _lowered(_Bits(header[8:end].replace(b"\0\0\3", b"\0\0")), share)
    except ValueError:
        return None
    escaped = re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", lowered)
    return header[:6] + len(escaped).to_bytes(2) + escaped + header[end:]


class _Bits:
    """Reading past the end raises ValueError."""

    def __init__(self, data: bytes) -> None:
        self.digits, self.place = "".join(f"{byte:08b}" for byte in data), 0

    def fixed(self, count: int) -> int:
        self.place += count
        return int(self.digits[self.place - count : self.place], 2)

    def number(self) -> int:
        """In the exponential Golomb code."""
        return self.fixed(2 * (self.digits.index("1", self.place) - self.place) + 1) - 1


def _is_arithmetic(picture_parameters: _Bits) -> bool:
    """The other entropy coder counts skipped macroblocks in runs, and one that passes the new bottom is an error."""
    _kind, _id, _sequence_id = picture_parameters.fixed(8), picture_parameters.number(), picture_parameters.number()
    return bool(picture_parameters.fixed(1))


def _lowered(bits: _Bits, share: float) -> bytes:
    _skip_to_height(bits)
    before, rows = bits.digits[: bits.place], bits.number() + 1
    height = f"{min(rows, max(_LEAST_ROWS, ceil(rows * share))):b}"
    digits = (before + "0" * (len(height) - 1) + height + bits.digits[bits.place :]).rstrip("0")
    return int(digits + "0" * (-len(digits) % 8), 2).to_bytes(ceil(len(digits) / 8))


def _skip_to_height(bits: _Bits) -> None:
    _, profile, _, _ = bits.fixed(8), bits.fixed(8), bits.fixed(16), bits.number()
    if profile in _PROFILES_WITH_CHROMA_FORMAT:
        if is_444 := bits.number() == 3:
            bits.fixed(1)
        *_, has_scaling_lists = bits.number(), bits.number(), bits.fixed(1), bits.fixed(1)
        for index in range((12 if is_444 else 8) * has_scaling_lists):
            if bits.fixed(1):
                _skip_scaling_list(bits, 16 if index < 6 else 64)
    _, order_type = bits.number(), bits.number()
    if order_type == 0:
        bits.number()
    elif order_type == 1:
        *_, cycle_length = bits.fixed(1), bits.number(), bits.number(), bits.number()
        for _ in range(cycle_length):
            bits.number()
    _references, _gaps_allowed, _width = bits.number(), bits.fixed(1), bits.number()


def _skip_scaling_list(bits: _Bits, length: int) -> None:
    scale = 8
    for _ in range(length):
        code = bits.number()
        if not (scale := (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256):
            return
