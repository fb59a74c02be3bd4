"""Where footage is used, as one caller may see it. A timeline or a file may hold any footage, so a caller who is kept
to one folder learns which of its own frames are in one, and nothing else about it."""

import time
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.lists import Lists
from video_harness.core.listing import some_of
from video_harness.core.timebase import FrameRange
from video_harness.protocol.usage import Use
from video_harness.search.spans import EVERY_FRAME
from video_harness.search.usage.edits import Edit, Edits, MatchedEdits
from video_harness.search.usage.stories import frames_of
from video_harness.store.library import Library

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Uses(Confined):
    _caller: Caller
    _edits: Edits
    _footage: Footage
    _library: Library
    _lists: Lists

    def of(self, media_id: str, span: FrameRange | None = None) -> tuple[Use, ...]:
        """In time order, and cut to `span`."""
        if not self._footage.reaches(media_id):
            return ()
        bounds, uses = span or EVERY_FRAME[0], set[Use]()
        for use in self._library.selects.uses_of(media_id) + self._edits.uses_of(media_id, self._matched):
            if use.span.overlaps(bounds):
                part, is_secret = use.span.clamped_to(bounds), self._caller.confinement and use.kind != "list"
                uses.add(structs.replace(use, **structs.asdict(part), name="" if is_secret else use.name))
        return tuple(sorted(uses))

    def among(self, media_ids: Set[str]) -> Iterator[tuple[str, Use]]:
        for media_id in media_ids & {*self._library.selects.media_ids(), *self._matched.by_media}:
            yield from ((media_id, use) for use in self.of(media_id))

    def names(self) -> list[str]:
        edits = [] if self._caller.confinement else self._matched.edits
        return [each.name for each in self._lists.summaries()] + [each.name for each in edits]

    def notes(self) -> list[str]:
        """Why footage that is used may not count as such."""
        notes, edits = self._of_resolve() + self._of_stories(), self._matched.edits
        unread = [file for file in self._library.edits.files() if file.problem]
        if self._caller.confinement:
            return notes + ["An edit cannot be read now, so what it last held counts as used."] * bool(unread)
        notes += [f"{file.problem} What it held {_ago(file.read_at)} counts as used." for file in unread]
        if unmatched := {path: edit for edit in edits for path in self._matched.unmatched_in(edit)}:
            clips = _some([PurePath(path).name for path in unmatched])
            notes.append(f"Used in {_names_of([*unmatched.values()])}, but not matched to the library: {clips}.")
        doubts = [f"In {edit.name}: {each}" for edit in edits for each in self._edits.warnings_of(edit, self._matched)]
        if doubts:
            notes.append(doubts[0] + f" {len(doubts) - 1} more could not be followed exactly." * (len(doubts) > 1))
        return notes

    @cached_property
    def _matched(self) -> MatchedEdits:
        return self._edits.current()

    def _of_stories(self) -> list[str]:
        """A story is a draft, and its file or timeline may be edited, so it is those that count."""
        folder = str(self._caller.confinement.folder) if self._caller.confinement else None
        names = [
            story.name
            for story in self._library.stories.all()
            if not all(self.of(media_id, span) for media_id, span in frames_of(story, folder))
        ]
        return [
            f"Stories do not count as used, even once exported: {_some(names)}. To count one, send it to Resolve while "
            "that is connected, or add its OTIO or FCPXML file to what counts as used."
        ] * bool(names)

    def _of_resolve(self) -> list[str]:
        project, remedy = self._library.edits.project(), self._edits.ask_for_timelines()
        if remedy is None:
            return []
        if project is None:
            return [f"Resolve's timelines have never been read, so they do not count as used. {remedy}"]
        whose = "Resolve's timelines" if self._caller.confinement else f"The timelines of {project.name}"
        return [f"{whose} count as they were {_ago(project.read_at)}. {remedy}"]


def _names_of(edits: list[Edit]) -> str:
    return _some([edit.name for edit in edits])


def _some(names: list[str]) -> str:
    return some_of(list(dict.fromkeys(names)), _NAMES_SHOWN)


def _ago(unix_time: float) -> str:
    age_s = time.time() - unix_time
    for unit, unit_s in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if (count := int(age_s // unit_s)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "a moment ago"
