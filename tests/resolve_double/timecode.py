"""Rates and timecodes, worked out apart from the product's own so that one mistake cannot pass on both sides."""

import re
from fractions import Fraction


def exact_rate(fps):
    """24000/1001 for 23.976, and so on."""
    rate = Fraction(str(fps))
    ntsc = Fraction(round(rate) * 1000, 1001)
    return ntsc if abs(rate - ntsc) < 0.005 else rate


def shown_rate(rate):
    return round(float(rate), 3)


def to_frame(timecode, rate):
    """None for text that is not a timecode at this rate."""
    match = re.fullmatch(r"(\d\d):([0-5]\d):([0-5]\d)([:;])(\d{2,3})", str(timecode))
    if not match or int(match[5]) >= round(rate):
        return None
    minutes = int(match[1]) * 60 + int(match[2])
    label = (minutes * 60 + int(match[3])) * round(rate) + int(match[5])
    return label - _skipped_labels(rate, match[4] == ";") * (minutes - minutes // 10)


def to_timecode(frame, rate, drop_frame=False):
    base, skipped = max(1, round(rate)), _skipped_labels(rate, drop_frame)
    tens, rest = divmod(frame, 600 * base - 9 * skipped)
    label = frame + skipped * (9 * tens + max(0, (rest - skipped) // (60 * base - skipped)))
    seconds, frames = divmod(label, base)
    separator = ";" if drop_frame else ":"
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{frames:02}"


def _skipped_labels(rate, drop_frame):
    return round(rate) // 15 if drop_frame else 0
