"""The folder in which timelines are saved while Resolve cannot be reached.

Each is a set of files with one stem. A hidden record says what it holds, so that it can be appended to, and how we
left its files, so that nothing that anybody else has written is replaced.
"""

import hashlib
import itertools
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from video_harness.core.atomic import replacing
from video_harness.core.errors import LimitExceeded, StorageError
from video_harness.core.facts import MediaFacts
from video_harness.core.serial import from_json, to_json
from video_harness.core.timebase import FrameRange
from video_harness.edit.export import file_stem_for
from video_harness.edit.formats.table import Format, formats
from video_harness.edit.marker_edl import to_marker_edl
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Timeline

_MARKERS = Format(suffix=".markers.edl", label="Marker EDL", write=to_marker_edl)
_FORMATS = [*(each for each in formats().values() if each.is_timeline), _MARKERS]
_SUFFIXES = [each.suffix for each in _FORMATS]


class _Media(Struct):
    media_id: str
    path: bytes
    facts: MediaFacts


class _Row(Struct):
    media: int
    source_in: int
    source_out: int
    track: int
    query: str
    caption: str | None


class _Stem(Struct):
    stem: str


class _Record(_Stem):
    digests: dict[str, str]
    """The digest of each file as we wrote it, by suffix."""
    media: list[_Media]
    rows: list[_Row]
    fps: Fraction | None

    def selects(self) -> Iterator[Select]:
        for row in self.rows:
            media = self.media[row.media]
            yield Select(
                query=row.query,
                media_id=media.media_id,
                path=Path(os.fsdecode(media.path)),
                facts=media.facts,
                span=FrameRange(row.source_in, row.source_out),
                caption=row.caption,
                track=row.track,
            )


class Saved(NamedTuple):
    files: list[str]
    """The OTIO file first."""
    notice: str
    warnings: list[str]


class SavedTimeline:
    """The timeline in `folder` that is known by `key`, or a new one. Deleting all of its files empties it."""

    def __init__(self, folder: Path, key: str, name: str) -> None:
        self._folder, self._records = folder, folder / ".timelines"
        self._record_file = self._records / f"{_digest(key.encode())}.json"
        self._warnings: list[str] = []
        record = self._read_record()
        kept = record if record and any(os.path.lexists(self._file(record.stem, each)) for each in _SUFFIXES) else None
        self.selects = list(kept.selects()) if kept else []
        self.fps = kept.fps if kept else None
        """The rate that was asked for, if any was."""
        self.is_new = kept is None
        self._digests = kept.digests if kept else {}
        changed = self._changed_file(kept) if kept else None
        self.stem = kept.stem if kept and not changed else self._free_stem(file_stem_for(name))
        if changed:
            self._warnings.append(
                f"{changed} has been changed, so it is left as it is. The timeline goes on in {self.stem}.otio, "
                "without those changes."
            )

    def holds(self, timeline: Timeline) -> bool:
        """Whether it was last saved as just that."""
        first = _FORMATS[0]
        return self._digests.get(first.suffix) == _digest(first.write(timeline).encode())

    def save(self, timeline: Timeline, selects: Sequence[Select], fps: Fraction | None = None) -> Saved:
        """Every file is drafted before any is replaced, so a full disk changes none."""
        texts, warnings = _in_every_format(timeline)
        contents = {suffix: text.encode() for suffix, text in texts.items()}
        files = {self._file(self.stem, suffix): content for suffix, content in contents.items()}
        record = _record_of(self.stem, contents, selects, fps)
        try:
            self._records.mkdir(parents=True, exist_ok=True)
            with ExitStack() as drafts:  # The stack unwinds backwards, so the record is replaced last.
                for file, content in {self._record_file: to_json(record), **files}.items():
                    drafts.enter_context(replacing(file)).write_bytes(content)
            for suffix in set(_SUFFIXES) - set(contents):
                self._file(self.stem, suffix).unlink(missing_ok=True)  # Its old file would show an outdated timeline.
        except OSError as error:
            raise StorageError(
                f"Cannot save {self.stem} in {self._folder}: {error.strerror}. Run `video-harness doctor`."
            ) from error
        notice = (
            f"In Resolve, open {self.stem}.otio with File > Import > Timeline. If its markers are missing, add them "
            f"from {self.stem}{_MARKERS.suffix} with Timelines > Import > Timeline Markers from EDL."
        )
        return Saved(list(map(str, files)), notice, self._warnings + warnings)

    def _file(self, stem: str, suffix: str) -> Path:
        return self._folder / f"{stem}{suffix}"

    def _read_record(self) -> _Record | None:
        try:
            return from_json(self._record_file.read_bytes(), _Record)
        except FileNotFoundError:
            return None
        except (OSError, ValueError):
            self._warnings.append(f"{self._record_file} cannot be read, so the timeline starts again in new files.")
            return None

    def _changed_file(self, record: _Record) -> Path | None:
        for suffix in _SUFFIXES:
            if os.path.lexists(file := self._file(record.stem, suffix)):
                with suppress(OSError):
                    if file.is_file() and _digest(file.read_bytes()) == record.digests.get(suffix):
                        continue
                return file
        return None

    def _free_stem(self, wanted: str) -> str:
        """A stem that no file or other timeline has, even on a drive that ignores case."""
        taken = {file.name.partition(".")[0] for file in self._folder.glob("*.*") if file.suffix.lower() in _SUFFIXES}
        for file in set(self._records.glob("*.json")) - {self._record_file}:
            with suppress(OSError, ValueError):
                taken.add(from_json(file.read_bytes(), _Stem).stem)
        taken = set(map(_folded, taken))
        stems = itertools.chain([wanted], (f"{wanted} {number}" for number in itertools.count(2)))
        return next(stem for stem in stems if _folded(stem) not in taken)


def _in_every_format(timeline: Timeline) -> tuple[dict[str, str], list[str]]:
    """The text of each file by its suffix, and the warnings."""
    texts, less, warnings = {}, [], [*timeline.doubts_in_resolve, *timeline.warnings]
    for file_format in _FORMATS:
        try:
            texts[file_format.suffix] = file_format.write(timeline)
        except LimitExceeded as error:
            warnings.append(f"No {file_format.suffix} file was written. {error}")
        else:
            less += [file_format.suffix] * any(file_format.warnings(timeline))
    if less:
        warnings.append(
            f"Prefer the .otio: not all of its tracks, rates, levels or links survive in {' or '.join(less)}."
        )
    return texts, warnings


def _record_of(stem: str, contents: dict[str, bytes], selects: Sequence[Select], fps: Fraction | None) -> _Record:
    media = {(each.media_id, each.path): _Media(each.media_id, os.fsencode(each.path), each.facts) for each in selects}
    places = {key: place for place, key in enumerate(media)}
    rows = [
        _Row(places[s.media_id, s.path], s.span.source_in, s.span.source_out, s.track, s.query, s.caption)
        for s in selects
    ]
    return _Record(
        stem, {suffix: _digest(content) for suffix, content in contents.items()}, [*media.values()], rows, fps
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()
