"""Opens what the product has written. Each `fault_in_` function says what is wrong, or gives None."""

import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from video_harness.core.errors import HarnessError
from video_harness.home import Home
from video_harness.passes.table import passes, record_types
from video_harness.store.backup.archive import sidecars_in, unpack
from video_harness.store.sidecar import read_sidecar
from video_harness.store.sidecar.records import RunStart

_PLACING_FIELDS = ("source_in", "source_out", "source_frame", "boundary", "ranges", "text")


def findings_in(file: Path) -> Counter[object]:
    """Every finished run, and the kind and place of each thing in it. A pass that ran twice counts twice."""
    sidecar, found = read_sidecar(file, record_types()), Counter[object]()
    for run in sidecar.runs if sidecar else ():
        # Whether a clip is given an internal pass, such as the first look, depends on its job.
        if not (run.finished and (name := run.recipe.pass_name) in passes()):
            continue
        found.update([name, *((name, "thumbnail", frame) for frame in run.thumbnail_offsets)])
        for finding in run.findings:
            place = [str(getattr(finding, field)) for field in _PLACING_FIELDS if hasattr(finding, field)]
            found[name, type(finding).__name__, *place] += 1
    return found


def resumed_passes(file: Path) -> list[str]:
    """Once for each time that a run was taken up again."""
    records = map(record_types().parse, file.read_bytes().splitlines())
    starts = Counter((each.run, each.recipe.pass_name) for each in records if isinstance(each, RunStart))
    return [name for (_, name), times in starts.items() for _ in range(times - 1)]


def fault_in_sidecar(file: Path) -> str | None:
    """Only its last line may be torn."""
    try:
        read_sidecar(file, record_types())
    except HarnessError as error:
        return str(error)
    _, *lines = file.read_bytes().split(b"\n")
    return None if all(map(record_types().parse, lines[:-1])) else f"{file} has a line that cannot be read"


def fault_in_backup(file: Path) -> str | None:
    with TemporaryDirectory() as folder:
        try:
            unpack(file, home := Home(Path(folder)))
        except (HarnessError, zipfile.BadZipFile) as error:
            return str(error)
        return next(filter(None, map(fault_in_sidecar, sidecars_in(home))), None)


def fault_in_movie(file: Path, frames: int) -> str | None:
    try:
        with av.open(str(file)) as movie:
            decoded = Counter(type(frame) for frame in movie.decode(video=0, audio=0))
    except (av.FFmpegError, IndexError) as error:
        return f"{file} does not play: {error}"
    is_whole = decoded[av.VideoFrame] == frames and decoded[av.AudioFrame]
    return None if is_whole else f"{file} has {decoded[av.VideoFrame]} of {frames} frames, or no sound"
