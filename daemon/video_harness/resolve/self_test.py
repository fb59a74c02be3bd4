"""Checks a real Resolve against all that we assume of it, inside a scratch bin and timelines."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from msgspec import structs
from PIL import Image, ImageChops, ImageStat

from video_harness import __version__
from video_harness.access.tasks import Tasks
from video_harness.core.errors import HarnessError
from video_harness.core.timebase import FrameRange
from video_harness.edit.marker_types import HIT
from video_harness.edit.selects import Select
from video_harness.media.files.sequence import ImageSequence
from video_harness.protocol.primitives import Owner, PoolClip, ReadMarkers, RemoveScratch
from video_harness.protocol.resolve import SelfTestReport
from video_harness.resolve import self_test_steps as steps
from video_harness.resolve.frame_export import FrameExport
from video_harness.resolve.marking import Marking
from video_harness.resolve.placing import Placing
from video_harness.resolve.project import Project
from video_harness.resolve.transcripts import read_transcript
from video_harness.store.library.locations import Locations
from video_harness.workers.tasks import ReadFacts, RenderFrame, WriteCountingClip
from video_harness.workers.toolkit import Source

_SPANS = (FrameRange(10, 34), FrameRange(60, 96))
_SEQUENCE_SPAN = FrameRange(3, 9)
_EXPORTED_FRAME = 57
_AWKWARD_TEXT = 'say "]]" <b>東京</b>'
_NAME = "Zoë 東京"
_VERDICTS = {True: "ok", False: "FAILED", None: ""}


class SelfTestRun:
    def __init__(self, project: Project, folder: Path, link: str | None, locations: Locations, tasks: Tasks) -> None:
        self._project, self._locations, self._tasks = project, locations, tasks
        self._name = f"Video Harness self-test {os.urandom(3).hex()}"
        self._file = folder / f"{self._name}.mov"
        self._sequence = ImageSequence(folder / self._name, "frame.", ".png", digits=4, first=1001, last=1012)
        self._still, self._sound = self._file.with_suffix(".png"), self._file.with_suffix(".wav")
        self._cut_name = f"{self._name} cut"
        resolve = project.description
        self._report = SelfTestReport(
            True, [f"video-harness {__version__}; {resolve.product} {resolve.version}; {link}"]
        )

    def run(self) -> SelfTestReport:
        for step in (self._exercise, self._clean_up):
            try:
                step()
            except HarnessError as error:
                self._note(False, str(error))
        return self._report

    def _exercise(self) -> None:
        project = self._project
        facts = self._tasks.run(WriteCountingClip(self._file))
        media_id = self._locations.identify(self._file)
        selects = [
            Select(query=_AWKWARD_TEXT, media_id=media_id, path=self._file, facts=facts, span=span) for span in _SPANS
        ]
        _, clip, reported, _ = project.pool.locate(selects, self._name)[0]
        expected = (facts.frames, facts.media_fps, facts.start_timecode)
        seen = (reported.frames, reported.fps, reported.start_timecode)
        self._note(seen == expected, f"import: Frames, FPS, Start TC are {', '.join(map(str, seen))}")

        Marking(project).mark_clips(HIT, selects)
        markers = project.ask(ReadMarkers(project_id=project.id, owner=Owner("clip", clip.clip_id)))
        read = sorted((marker.frame, marker.duration, marker.name) for marker in markers)
        self._note(read == [(span.source_in, span.frames, _AWKWARD_TEXT) for span in _SPANS], f"markers: {read}")

        placing = Placing(project, self._name, selects)
        placing.run()
        items = [(item.start, item.end, item.left_offset) for item in placing.placed.values()]
        convention = "inclusive" if placing.inclusive_end else "exclusive"
        self._note(
            len(items) == len(_SPANS) and not project.caller.warnings,
            f"timeline at {placing.timeline.fps} fps, endFrame {convention}: start, end, left offset {items}",
        )
        self._attempt(steps.read_back(project, placing))
        self._place_a_sequence()
        self._attempt(steps.write_fields(project, clip, _NAME))
        self._attempt(self._build_a_cut(selects[0], placing.clock.fps))
        self._attempt(steps.set_in_and_out(project, clip, _SPANS[0]))
        self._report.lines += project.caller.warnings
        if project.is_studio:
            self._export_a_frame(clip)
            _, words = read_transcript(project, clip)
            self._note(not words, f"transcript of a silent clip: {len(words)} words")
        else:
            self._note(None, "frame export was not tried, in case it opens the upgrade dialog")

    def _attempt(self, findings: Iterable[steps.Finding]) -> None:
        """A call that Resolve refuses does not keep the others from being tried."""
        try:
            for passed, text in findings:
                self._note(passed, text)
        except HarnessError as error:
            self._note(False, str(error))

    def _build_a_cut(self, video: Select, fps: Fraction) -> Iterator[steps.Finding]:
        self._still.write_bytes(self._rendered(0))
        steps.write_silence(self._sound)
        still, sound = map(self._whole, (self._still, self._sound))
        self._project.pool.locate([still, sound], self._name)
        yield from steps.build_a_cut(self._project, self._cut_name, fps, video, still, sound)

    def _whole(self, path: Path) -> Select:
        facts, media_id = self._tasks.run(ReadFacts(Source(path))), self._locations.identify(path)
        return Select(query="", media_id=media_id, path=path, facts=facts, span=facts.whole)

    def _place_a_sequence(self) -> None:
        sequence = self._sequence
        sequence.folder.mkdir()
        for frame, number in enumerate(sequence.numbers):
            sequence.file(number).write_bytes(self._rendered(frame))
        select = structs.replace(self._whole(sequence.path), span=_SEQUENCE_SPAN)
        placing = Placing(self._project, self._name, [select], bin_name=self._name)
        placing.run()
        items = [(item.end - item.start, item.left_offset) for item in placing.placed.values()]
        passed = len(items) == 1 and not placing.placements[0].difference_from(placing.placed[0])
        self._note(passed, f"image sequence: length, left offset {items}")

    def _export_a_frame(self, clip: PoolClip) -> None:
        if not (export := FrameExport(self._project, self._file.parent)).is_offered:
            self._note(None, "frame export needs Resolve 21.1.2")
            return
        exported = export.picture(clip, _EXPORTED_FRAME).convert("L")

        def difference(frame: int) -> float:
            ours = Image.open(io.BytesIO(self._rendered(frame))).convert("L").resize(exported.size)
            return ImageStat.Stat(ImageChops.difference(ours, exported)).rms[0]

        shown = min(range(_EXPORTED_FRAME - 1, _EXPORTED_FRAME + 2), key=difference)
        call = "ExportThumbnails" if export.uses_thumbnails else "ExportFrame"
        self._note(shown == _EXPORTED_FRAME, f"{call}: frame {_EXPORTED_FRAME} shows {shown}, at {exported.size}")

    def _rendered(self, frame: int) -> bytes:
        return self._tasks.run(RenderFrame(Source(self._file), frame, None, "png"))

    def _clean_up(self) -> None:
        project = self._project
        try:
            ids, editors = (
                {each.name: each.timeline_id for each in project.timelines()},
                project.description.timeline_id,
            )
            removed = True
            for name, current in ((self._cut_name, ids.get(self._name)), (self._name, editors)):
                removed &= project.ask(
                    RemoveScratch(
                        project_id=project.id, timeline_id=ids.get(name), bin_name=name, restore_timeline_id=current
                    )
                )
            # Resolve will not delete the current timeline, and in an empty project there is no other to switch to.
            leftover = f"delete the timeline and any bin named {self._name} by hand"
            self._note(removed or editors is None, "cleaned up" if removed else leftover)
        finally:
            for file in (files := (self._file, self._still, self._sound)):
                file.unlink(missing_ok=True)
            shutil.rmtree(self._sequence.folder, ignore_errors=True)
            for path in (*files, self._sequence.path):
                self._locations.drop(path)

    def _note(self, passed: bool | None, text: str) -> None:
        self._report.passed &= passed is not False
        self._report.lines.append(f"{_VERDICTS[passed]:6} {text}")
