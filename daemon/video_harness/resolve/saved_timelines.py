"""Appends selects to a timeline that is kept in files, when Resolve cannot be reached."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.access.marks import Marks
from video_harness.access.people import VisiblePeople
from video_harness.edit.export import file_stem_for
from video_harness.edit.export_folder import Saved, SavedTimeline
from video_harness.edit.good_sound import GoodSound
from video_harness.edit.marker_types import CHAPTER, MarkerTypes
from video_harness.edit.repeats import find_each, find_sequence
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Timeline, lay_out
from video_harness.home import Home
from video_harness.protocol.editing import Shaping
from video_harness.resolve.exports import Exports
from video_harness.search.people.cast import Cast


class Appended(NamedTuple):
    saved: Saved
    new: int
    others: int
    """On the track, and not among those given."""


@dataclass(frozen=True)
class SavedTimelines:
    _caller: Caller
    _exports: Exports
    _footage: Footage
    _good_sound: GoodSound
    _home: Home
    _marks: Marks
    _visible: VisiblePeople

    def append(self, name: str, selects: list[Select], options: Shaping, *, as_sequence: bool) -> Appended:
        """`selects` share one track."""
        chapter_type = MarkerTypes(self._home).get(CHAPTER)
        with self._exports.editing(f"timeline {name}", name) as saved:
            self._warn_if_renamed(saved, name)
            track = [held for held in saved.selects if held.track == selects[0].track]
            there = (find_sequence if as_sequence else find_each)(selects, track, _same_frames)
            new = [select for place, select in enumerate(selects) if place not in there]
            held = self._with_casts_and_marks(self._with_present_paths(saved.selects))
            whole = [*(map(self._good_sound.added_to, held) if options.good_sound else held), *new]
            fps = options.rate or saved.fps
            files = saved.save(lay_out(name, whole, fps, chapter_type), whole, fps)
            return Appended(files, len(new), len(track) - len(there))

    def replace(self, cut: Timeline) -> tuple[Saved, bool]:
        """Saves it over the last cut of its name, and says whether that was any different."""
        with self._exports.editing(f"cut {cut.name}", cut.name) as saved:
            self._warn_if_renamed(saved, cut.name)
            has_changed = not saved.holds(cut)
            return saved.save(cut, []), has_changed

    def _warn_if_renamed(self, saved: SavedTimeline, name: str) -> None:
        if saved.is_new and saved.stem != (usual := file_stem_for(name)):
            self._caller.warn(
                f"The files named {usual} are another timeline's, or an earlier version's, and are left as they "
                f"are. This one is saved as {saved.stem}."
            )

    def _with_casts_and_marks(self, selects: list[Select]) -> list[Select]:
        casts = {each: Cast.of(self._visible.seen_in(each)) for each in {select.media_id for select in selects}}
        marks = {each: self._marks.of(each) for each in casts}
        return [structs.replace(each, cast=casts[each.media_id], marks=marks[each.media_id]) for each in selects]

    def _with_present_paths(self, selects: list[Select]) -> list[Select]:
        """A select whose media cannot be found keeps its last path, with a warning."""
        paths = {}
        for media_id, path in dict.fromkeys((select.media_id, select.path) for select in selects):
            found = self._footage.locations.find(media_id, (path,)) or self._footage.locations.find(media_id)
            paths[media_id, path] = found.path if found else path
            if not found:
                self._caller.warn(
                    f"{path}, which is on the timeline already, has been moved, changed or deleted. Relink it."
                )
        return [structs.replace(select, path=paths[select.media_id, select.path]) for select in selects]


def _same_frames(first: Select, second: Select) -> bool:
    return (first.media_id, first.span) == (second.media_id, second.span)
