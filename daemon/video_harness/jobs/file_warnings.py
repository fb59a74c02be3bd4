"""What the editor should know of a file that was indexed all the same."""

from pathlib import Path

from video_harness.core.timebase import FrameRange
from video_harness.media.files.sequence import ImageSequence
from video_harness.store.clip import Clip

UNHEARD = "It is a sound file. To search what is said in it, transcribe it with the speech pass."
_MOST_RANGES_NAMED = 5
_SPHERICAL_SUFFIXES = frozenset({".360", ".insv", ".osv"})
_UNSTITCHED = (
    "It is 360° footage, of which only the first picture track is searched, unstitched. "
    "To search all round, export it from the camera's own program and index that."
)


def format_warnings(path: Path) -> list[str]:
    return [_UNSTITCHED] * (path.suffix.lower() in _SPHERICAL_SUFFIXES)


def damage_warnings(clip: Clip, path: Path) -> list[str]:
    """An image sequence's frames go by the numbers of their files."""
    named, others = clip.damaged[:_MOST_RANGES_NAMED], clip.damaged[_MOST_RANGES_NAMED:]
    sequence = ImageSequence.named(path)
    warnings = [_of_files(sequence, span) if sequence else _of_frames(span) for span in named]
    if others:
        first = sequence.first if sequence else 0
        start, end = first + others[0].source_in, first + others[-1].source_out - 1
        warnings.append(f"There is more damage from frame {start} to {end}.")
    return warnings


def _of_frames(span: FrameRange) -> str:
    return f"Frames {span.source_in} to {span.source_out - 1} are damaged and were skipped."


def _of_files(sequence: ImageSequence, span: FrameRange) -> str:
    first, last = (sequence.name_of(sequence.first + frame) for frame in (span.source_in, span.source_out - 1))
    files = f"{first} is" if first == last else f"{first} to {last} are"
    return f"The sequence has a gap: {files} missing or damaged. Copy or render that part again."
