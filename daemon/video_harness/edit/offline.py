"""Says which clips are offline, once for each drive."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from video_harness.store.library.locations import Whereabouts

_TO_SEE = "to see the footage"


def offline_notes(clips: Iterable[Whereabouts], purpose: str = _TO_SEE) -> Iterator[str]:
    """`purpose` ends the sentence "Connect the drive…"."""
    paths_by_drive = defaultdict[str, list[str]](list)
    for path, drive in sorted(clip for clip in set(clips) if clip.absent_drive):
        paths_by_drive[str(drive)].append(str(path))
    for drive, (*others, last) in paths_by_drive.items():
        subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
        yield f"{subject} offline. Connect {drive} {purpose}."


def is_offline_note(note: str) -> bool:
    return note.endswith(f" {_TO_SEE}.")
