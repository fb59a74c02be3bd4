"""The project that is open when an operation starts. Every request names it, so none can reach another."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from video_harness.edit.resolve_frames import Reported, to_resolve_frames
from video_harness.edit.selects import Select
from video_harness.errors import BadMedia, HarnessError, OutcomeUnknown, ResolveAbsent, ResolveBusy
from video_harness.index.files.footage import MEDIA_SUFFIXES, RAW_SUFFIXES, decodable_path
from video_harness.protocol.primitives import Describe, ImportMedia, PoolClip, PoolPart, ReadPool
from video_harness.service.call import Call
from video_harness.timebase import FrameRange

T = TypeVar("T")
_CLIPS_PER_REQUEST = 100
_IMPORTS_PER_REQUEST = 20
_ATTEMPTS = 3


class Pooled(NamedTuple):
    clip: PoolClip
    media_id: str | None
    skipped: str | None = None

    @property
    def path(self) -> str:
        return self.clip.properties.get("File Path", "")


class Counted(NamedTuple):
    """A select as Resolve knows it."""

    select: Select
    clip: PoolClip
    reported: Reported
    span: FrameRange


def replanning(attempt: Callable[[], T]) -> T:
    """`attempt` reads before it writes, so running it again after a lost reply repeats nothing."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt()
        except OutcomeUnknown:
            continue
    return attempt()


class Project:
    def __init__(self, call: Call) -> None:
        self.call, self.warn, self.ask = call, call.warn, call.resources.hosts.ask
        self.description = self.ask(Describe())
        if self.description.project_id is None:
            raise ResolveBusy("Resolve has no project open. Open one, and try again.")
        self.id = self.description.project_id

    def read_pool(self, part: PoolPart) -> list[Pooled]:
        pooled: list[Pooled] = []
        while True:
            page = self.ask(ReadPool(project_id=self.id, part=part, offset=len(pooled), limit=_CLIPS_PER_REQUEST))
            pooled += map(self.identify, page.clips)
            if len(pooled) >= page.total or not page.clips:
                break
            self.call.errand.advance("reading the media pool", len(pooled) / page.total)
        known = [(entry.media_id, entry.clip) for entry in pooled if entry.media_id]
        self.call.resources.library.pools.remember(self.id, known, whole_pool=part == "project")
        return pooled

    @cached_property
    def copies(self) -> dict[str, list[Pooled]]:
        """The pool's clips by media id, whatever path each was imported from."""
        copies = defaultdict(list)
        for entry in self.read_pool("project"):
            if entry.media_id:
                copies[entry.media_id].append(entry)
        return copies

    def identify(self, clip: PoolClip) -> Pooled:
        if not (file := clip.properties.get("File Path")):
            return Pooled(clip, None, "It is a timeline, compound or multicam clip, with no file of its own.")
        path, locations = Path(file), self.call.locations
        if not os.path.isfile(path):
            known = locations.at(path)
            sequence = "[" in path.name and os.path.isdir(path.parent)
            reason = "It is an image sequence." if sequence else "It is offline. Connect its drive, or relink it."
            return Pooled(clip, known.media_id if known else None, reason)
        try:
            self._check_decodable(path, clip.properties.get("Proxy Media Path"))
            return Pooled(clip, locations.identify(path))
        except BadMedia as error:
            return Pooled(clip, None, str(error))

    def count(self, selects: list[Select], bin_name: str | None = None) -> list[Counted]:
        """Finds each select in the pool, importing what it lacks. Those that Resolve cannot have are warned of."""
        lacking = {select.media_id: select.path for select in selects if self._best_copy(select) is None}
        self._import(lacking.values(), bin_name or self.call.settings.import_bin)
        counted = []
        for select in selects:
            if (best := self._best_copy(select)) is None:
                self.warn(f"Resolve did not import {select.path}. Check that it is online, and that Resolve plays it.")
                continue
            if doubt := to_resolve_frames(select.facts, select.span, best.reported).doubt:
                self.warn(f"{select.path} {doubt}")
            counted.append(best)
        if selects and not counted:
            raise HarnessError(self.call.warnings[-1])
        return counted

    def _best_copy(self, select: Select) -> Counted | None:
        """Online before offline, whole before a subclip, and the very file before a copy of it."""
        ranked = []
        for entry in self.copies.get(select.media_id, ()):
            reported = Reported.of(entry.clip, select.facts)
            counted = to_resolve_frames(select.facts, select.span, reported)
            if counted.span.frames and reported.frames != 0:
                rank = bool(entry.skipped), bool(counted.doubt), not _same_path(entry.path, select.path)
                ranked.append((rank, Counted(select, entry.clip, reported, counted.span)))
        return min(ranked, key=lambda pair: pair[0])[1] if ranked else None

    def _import(self, paths: Iterable[Path], bin_name: str) -> None:
        files = [str(path) for path in paths if os.path.isfile(path)]
        for start in range(0, len(files), _IMPORTS_PER_REQUEST):
            request = ImportMedia(
                project_id=self.id, bin_name=bin_name, paths=files[start : start + _IMPORTS_PER_REQUEST]
            )
            try:
                imported = self.ask(request)
            except OutcomeUnknown:
                del self.copies
                raise
            for entry in map(self.identify, imported):
                if entry.media_id:
                    self.copies[entry.media_id].append(entry)

    def _check_decodable(self, path: Path, proxy: str | None) -> None:
        suffix = path.suffix.lower()
        if suffix in MEDIA_SUFFIXES - RAW_SUFFIXES:
            return
        if proxy and os.path.isfile(proxy):
            self.call.resources.library.pools.remember_proxy(path, Path(proxy))
        elif suffix in RAW_SUFFIXES:
            decodable_path(path)
        else:
            raise BadMedia(f"{suffix} files cannot be decoded. Generate proxy media for it in Resolve.")


def _same_path(text: str, path: Path) -> bool:
    return unicodedata.normalize("NFC", text) == unicodedata.normalize("NFC", str(path))


def open_project(call: Call) -> Project | None:
    """None, with a warning that says how to connect, if no host is there. A busy one is an error."""
    try:
        return Project(call)
    except ResolveAbsent as error:
        call.warn(str(error))
        return None
