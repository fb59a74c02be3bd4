"""Puts selects on a timeline or marks them: in Resolve, or in files when it is not connected."""

from dataclasses import dataclass
from fractions import Fraction

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.edit.marker_types import CHAPTER, MarkerTypes
from video_harness.edit.selects import Select
from video_harness.edit.timeline import lay_out
from video_harness.home import Home
from video_harness.protocol.editing import CutItem, CutResult, Shaping
from video_harness.protocol.resolve import MarkResult
from video_harness.resolve.cut_placing import CutPlacing
from video_harness.resolve.marking import Marking
from video_harness.resolve.placing import Placing
from video_harness.resolve.project import Project, Resolve
from video_harness.resolve.saved_markers import SavedMarkers
from video_harness.resolve.saved_timelines import SavedTimelines
from video_harness.resolve.sound_placing import SoundPlacing
from video_harness.resolve.timeline_keeper import TimelineKeeper


@dataclass(frozen=True)
class Delivery(Confined):
    _caller: Caller
    _home: Home
    _resolve: Resolve
    _saved_markers: SavedMarkers
    _saved_timelines: SavedTimelines
    _timelines: TimelineKeeper

    def to_timeline(self, name: str, selects: list[Select], options: Shaping, *, as_sequence: bool) -> CutResult:
        """Skips selects that the timeline has already. With `as_sequence`, only if it has them in the same order."""
        result = planned_cut(name, selects)
        if not selects or options.dry_run:
            return structs.replace(result, warnings=self._caller.warnings)
        if project := self._resolve.project_if_connected():
            with project.writing():
                placing = Placing(project, name, selects, options.track)
                placing.run(as_sequence=as_sequence)
                placing.mark_chapters()
                SoundPlacing(project, placing).run()
            self._timelines.note_changed()
            for caveat in (each for select in selects for each in select.sound_caveats()):
                self._caller.warn(caveat)
            result = planned_cut(name, [placing.placements[place].select for place in sorted(placing.placed)])
            result.status, result.appended, result.others = "placed", placing.appended, placing.others
        else:
            appended = self._saved_timelines.append(name, selects, options, as_sequence=as_sequence)
            (result.files, result.notice, result.warnings), result.appended, result.others = appended
            result.status, result.file = "exported", result.files[0]
        result.warnings = self._caller.warnings + result.warnings
        return result

    def as_cut(self, name: str, selects: list[Select], fps: Fraction) -> CutResult:
        """A whole timeline, with each select at its position. In Resolve, another cut of that name is left alone."""
        result = planned_cut(name, selects)
        if not selects:
            return structs.replace(result, warnings=self._caller.warnings)
        cut = lay_out(name, selects, fps, MarkerTypes(self._home).get(CHAPTER))
        if project := self._resolve.project_if_connected():
            with project.writing():
                placing = CutPlacing(project, cut)
                placing.run()
            self._timelines.note_changed()
            result = planned_cut(placing.timeline.name, placing.selects)
            result.status, result.appended = "placed", placing.appended
            result.warnings = [each for select in cut.selects if select.audio_track for each in select.sound_caveats()]
            if placing.shortfalls:
                result.files = self._saved_timelines.replace(cut)[0].files
                remedy = f"{result.files[0]} holds the cut exactly: open it with File > Import > Timeline."
                result.warnings += [*placing.shortfalls, remedy]
        else:
            (result.files, result.notice, result.warnings), has_changed = self._saved_timelines.replace(cut)
            result.status, result.file, result.appended = "exported", result.files[0], len(selects) * has_changed
        result.warnings = list(dict.fromkeys(self._caller.warnings + result.warnings))
        return result

    def check_marker_type(self, type_name: str) -> None:
        MarkerTypes(self._home).for_clips(type_name)

    def as_markers(self, selects_by_type: dict[str, list[Select]], project: Project | None) -> MarkResult:
        wanted = {type_name: selects for type_name, selects in selects_by_type.items() if selects}
        if not wanted:
            return MarkResult(status="empty", warnings=self._caller.warnings)
        if project:
            with project.writing():
                marking = Marking(project)
                for type_name, selects in wanted.items():
                    marking.mark_clips(type_name, selects)
            return marking.result
        (files, notice, warnings), is_new = self._saved_markers.save(wanted)
        result = MarkResult(status="exported", file=files[0], files=files, notice=notice)
        count = sum(map(len, wanted.values()))
        result.added, result.unchanged = (count, 0) if is_new else (0, count)
        result.warnings = self._caller.warnings + warnings
        return result


def planned_cut(name: str, selects: list[Select]) -> CutResult:
    items = [
        CutItem(
            query=select.query,
            media_id=select.media_id,
            path=str(select.path),
            source_in=select.span.source_in,
            source_out=select.span.source_out,
        )
        for select in selects
    ]
    return CutResult(status="planned" if selects else "empty", timeline_name=name, items=items, unmatched=[])
