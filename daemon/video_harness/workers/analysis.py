"""Runs passes over one file at the same time, and saves what each finds in the sidecar step by step."""

import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from video_harness.core.errors import BadMedia, Cancelled, HarnessError, NotIndexed, unreadable
from video_harness.media.decoder import Decoder
from video_harness.media.files.identity import holds_media, stamp_of
from video_harness.media.lut import load_lut
from video_harness.media.sweep import Sweep
from video_harness.media.twins import cheapest_view
from video_harness.passes.declaration import Step, Work
from video_harness.passes.growing_clip import GrowingClip
from video_harness.passes.indexing import digest_of
from video_harness.passes.picture import PICTURE
from video_harness.passes.table import pass_named, record_types
from video_harness.store.clip import Clip
from video_harness.store.sidecar import sidecar_path
from video_harness.store.sidecar.records import Header, Thumbnail
from video_harness.store.sidecar.writing import SidecarWriter, appending_to
from video_harness.workers.tasks import Analyse, Outcomes
from video_harness.workers.toolkit import Progress, Toolkit


def analyse(task: Analyse, toolkit: Toolkit) -> bool:
    """Go on from wherever the pass last stopped. False if it was asked to stop again before the end."""
    (outcome,) = analyse_together([task], toolkit).values()
    if isinstance(outcome, HarnessError):
        raise outcome
    return outcome


def analyse_together(tasks: Sequence[Analyse], toolkit: Toolkit) -> Outcomes:
    """They are of one file, in running order. Each pass writes just what it would have written alone."""
    outcomes: Outcomes = {}
    try:
        decoder = toolkit.decoder(tasks[0].source)
        header = Header(media_id=tasks[0].media_id, facts=decoder.facts)
        # A still was decoded as it was opened, and its one picture cannot be shared between threads.
        for company in [[task] for task in tasks] if decoder.facts.kind == "still" else [tasks]:
            with appending_to(tasks[0].sidecar_folder, header, record_types()) as writer:
                outcomes |= _Company(company, toolkit, decoder, writer).run()
            if not all(outcome is True for outcome in outcomes.values()):
                break
        return outcomes
    finally:
        toolkit.close_decoder()


class _Company:
    """Each pass has a thread and a decoder. They share the sweep, the picture pass's findings and the sidecar."""

    def __init__(self, tasks: Sequence[Analyse], toolkit: Toolkit, decoder: Decoder, writer: SidecarWriter) -> None:
        self._tasks = {task.recipe.pass_name: task for task in tasks}
        self._file, self._toolkit, self._decoder, self._writer = tasks[0], toolkit, decoder, writer
        self._digest = digest_of(writer.sidecar)
        self._unfinished = {name: writer.start(task.recipe, task.afresh) for name, task in self._tasks.items()}
        self._turn = threading.Lock()
        self._is_stopping = False
        self._sweep = Sweep(self._view)
        self._growing = GrowingClip(self._digest.clip, decoder.facts.frames)
        if picture := self._unfinished.get(PICTURE.name):
            self._picture = replace(picture, findings=list(picture.findings))
            clip = self._clip_so_far()
            self._growing.grow(clip, clip.moments[-1].source_out if clip.moments else 0)

    def run(self) -> Outcomes:
        with ExitStack() as opened, closing(self._sweep), ThreadPoolExecutor(len(self._tasks), "pass") as threads:
            first, *others = self._tasks
            decoders = {first: self._decoder} | {name: opened.enter_context(self._decoder.another()) for name in others}
            steps = {name: self._steps(name, decoder) for name, decoder in decoders.items()}
            self._sweep.start()
            coming = {name: threads.submit(self._outcome, name, steps[name]) for name in others}
            # The first stays on this thread, which a large model may need.
            return {first: self._outcome(first, steps[first])} | {name: each.result() for name, each in coming.items()}

    @contextmanager
    def _view(self) -> Iterator[Decoder]:
        lut = load_lut(self._file.source.lut) if self._file.source.lut else None
        with self._decoder.another() as original, cheapest_view(original, lut, self._file.within) as view:
            yield view

    def _steps(self, name: str, decoder: Decoder) -> Iterator[Step]:
        declared, task = pass_named(name), self._tasks[name]
        if declared.reads == "picture" and decoder.facts.kind == "sound":
            return iter(())
        at_hand = {*self._digest.summary.finished, *(self._tasks if declared.keeps_pace else ())}
        if missing := [need for need in declared.needs if need not in at_hand]:
            raise NotIndexed(f"{task.path} needs its {missing[0]} pass before its {name} pass. Index it again.")
        work = Work(
            decoder=decoder,
            run=self._unfinished[name],
            sidecar=self._writer.sidecar,
            sidecar_file=sidecar_path(task.sidecar_folder, task.media_id),
            clip=self._digest.clip,
            growing=self._growing,
            sweep=self._sweep,
            settings=task.settings,
            model=task.model,
            models=self._toolkit.models,
            report=lambda fraction: self._report(name, fraction),
            lut=task.source.lut,
            subtitles=task.subtitles,
            within=task.within,
        )
        return declared.run(work)

    def _outcome(self, name: str, steps: Iterator[Step]) -> bool | HarnessError:
        try:
            for step in steps:
                self._save(name, step)
            self._end(name)
            return True
        except Cancelled:
            return False
        except HarnessError as error:
            return error
        except BaseException:
            self._stop()
            raise
        finally:
            if name == PICTURE.name:
                self._growing.stop()
            if isinstance(steps, Generator):
                steps.close()

    def _save(self, name: str, step: Step) -> None:
        """Raises `Cancelled` if the pass is to go no further."""
        # An undeclared record would be written, and then skipped by every reader.
        if undeclared := {type(finding) for finding in step.findings} - set(pass_named(name).records):
            raise TypeError(f"The {name} pass does not list {undeclared.pop().__name__} in its records")
        with self._turn:
            self._check_unchanged()
            self._writer.checkpoint(self._unfinished[name], step.findings, step.resume)
        if name == PICTURE.name and len(self._tasks) > 1:
            self._picture.findings += [each for each in step.findings if not isinstance(each, Thumbnail)]
            if step.fraction < 1:
                self._growing.grow(self._clip_so_far(), round(step.fraction * self._decoder.facts.frames))
        self._report(name, step.fraction)
        if step.fraction < 1 and (self._is_stopping or self._toolkit.should_stop()):
            self._stop()
            raise Cancelled("It was asked to stop.")

    def _end(self, name: str) -> None:
        with self._turn:
            if name not in self._unfinished:
                raise self._changed_error()
            self._writer.end(self._unfinished.pop(name))
        if name == PICTURE.name and len(self._tasks) > 1:
            self._picture.finished = True
            self._growing.grow(self._clip_so_far(), self._decoder.facts.frames)
        self._report(name, 1)

    def _clip_so_far(self) -> Clip:
        return digest_of(replace(self._writer.sidecar, runs=[self._picture])).clip

    def _report(self, name: str, fraction: float) -> None:
        with self._turn:
            self._toolkit.report(Progress(fraction, pass_name=name, models_loaded=len(self._toolkit.models.names())))

    def _stop(self) -> None:
        """The others stop at their next checkpoint, or at once if they are waiting."""
        self._is_stopping = True
        self._sweep.stop()
        self._growing.stop()

    def _check_unchanged(self) -> None:
        """Before every write: a drive that goes away mid-step must not be recorded as damage."""
        if not self._unfinished or _has_changed(self._file):
            while self._unfinished:
                self._writer.end(self._unfinished.popitem()[1], discarded=True)
            self._stop()
            raise self._changed_error()

    def _changed_error(self) -> BadMedia:
        return BadMedia(f"{self._file.path} changed while it was being indexed. Index it again once it is complete.")


def _has_changed(task: Analyse) -> bool:
    try:
        return (stamp := stamp_of(task.path)) != task.stamp and not holds_media(task.path, stamp, task.media_id)
    except OSError as error:
        raise unreadable(task.path, error) from error
