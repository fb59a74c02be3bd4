"""One pass over one file of a job, from starting the worker to handling its failure."""

import logging

from msgspec import structs

from video_harness.core.errors import ModelError, WorkerFailed
from video_harness.core.facts import PassName
from video_harness.jobs.failure import failure_of
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.recipes import Recipes
from video_harness.jobs.sources import source_to_analyse
from video_harness.jobs.work_list import FileWork
from video_harness.media.files.access import why_unreadable
from video_harness.media.files.cloud import CloudOnly, check_downloaded
from video_harness.media.files.identity import stamp_of
from video_harness.models.loading import first_available
from video_harness.models.specs import WhisperSpec
from video_harness.models.speech.terms import those_that_fit
from video_harness.passes.picture import PICTURE
from video_harness.passes.rough import ROUGH
from video_harness.passes.sync import SYNC
from video_harness.passes.table import pass_named
from video_harness.store.stores import Stores
from video_harness.workers.tasks import Analyse

log = logging.getLogger(__name__)
# Reading a large file whole, so that a touch is later told from a change, may add at most this share.
_WHOLE_READ_SHARE = 0.05
# Nobody is there to run a watched folder again, so a file whose worker dies is given another.
_WATCHED_ATTEMPTS = 3


class ScheduledPass:
    def __init__(self, job: IndexJob, place: int, pass_name: PassName, stores: Stores) -> None:
        self.job, self.place, self.pass_name = job, place, pass_name
        self._stores = stores
        self._recipes = Recipes(job.settings, job.order.mode, stores.library, job.order.real_folder)

    @property
    def file(self) -> FileWork:
        return self.job.file_at(self.place)

    def begin(self) -> Analyse | None:
        """What a worker must do. None if an earlier run, here or on the share, has settled the pass."""
        job, path = self.job, self.file.path
        job.relocate(self.place, path, media_id := self._stores.library.locations.identify(path))
        if self.pass_name == ROUGH.name and ScheduledPass(job, self.place, PICTURE.name, self._stores).settle(media_id):
            job.finish_pass(self.place, ROUGH.name, was_run=False)
            return None
        return None if self.settle(media_id) else self._task(media_id)

    def settle(self, media_id: str) -> bool:
        """Finishes the pass with no worker, if it can."""
        if self.job.order.force:
            return False
        is_done = self._recipes.is_done(self._stores.catalog.summary(media_id), self.pass_name, self.file.path)
        if is_settled := is_done or self._copy_from_share(media_id):
            self._pair(media_id)
            self.job.finish_pass(self.place, self.pass_name, was_run=is_done)
        return is_settled

    def finish(self, task: Analyse, spent_s: float) -> None:
        self._stores.library.locations.versions.read_whole(task.media_id, _WHOLE_READ_SHARE * spent_s)
        if self.job.share and self.pass_name != ROUGH.name:
            self.job.share.publish(task.media_id, self.pass_name)
        self._pair(task.media_id)
        self.job.finish_pass(self.place, self.pass_name)

    def fail(self, error: Exception) -> None:
        job, file = self.job, self.file
        whereabouts = self._stores.library.locations.find(file.media_id) if file.media_id else None
        if whereabouts and whereabouts.absent_drive:
            job.wait_for_drive(whereabouts.absent_drive)
            return
        if whereabouts and whereabouts.path != file.path:
            job.relocate(self.place, whereabouts.path, file.media_id)
            return
        message = failure_of(why_unreadable(file.path, error) if isinstance(error, OSError) else error).message
        log.warning("%s: %s", file.path, message)
        if (
            isinstance(error, WorkerFailed)
            and not job.order.requested
            and job.count_crash(self.place) < _WATCHED_ATTEMPTS
        ):
            return
        if isinstance(error, ModelError):
            self._give_up_pass(message)
        elif isinstance(error, CloudOnly):
            job.fail_file(self.place, message, self.pass_name)
        else:
            job.fail_file(self.place, message if str(file.path) in message else f"{file.path}: {message}")

    def _give_up_pass(self, cause: str) -> None:
        """For every file, since the next would meet the same model."""
        if self.pass_name == ROUGH.name:  # It is the picture's model.
            self.job.fail_pass(PICTURE.name, cause)
        elif pass_named(self.pass_name).follows:  # It only adds to what was asked for, which is done.
            self.job.skip_pass(self.pass_name, cause)
        else:
            self.job.fail_pass(self.pass_name, cause)

    def _pair(self, media_id: str) -> None:
        """A worker sees one file, so comparing it with the others falls to the daemon."""
        if self.pass_name == SYNC.name:
            self._stores.pairs.catch_up([media_id])

    def _copy_from_share(self, media_id: str) -> bool:
        share = self.job.share
        if not (share and share.fetch(media_id, self._recipes.acceptable(self.pass_name, self.file.path))):
            return False
        self._stores.catalog.refresh(media_id)
        # Its meaning may have been made from another transcript, and then counts as not done.
        return self._recipes.is_done(self._stores.catalog.summary(media_id), self.pass_name, self.file.path)

    def _task(self, media_id: str) -> Analyse:
        job, settings = self.job, self.job.settings
        library, within = self._stores.library, job.order.real_folder
        subtitles = self._recipes.subtitles(self.pass_name, self.file.path)
        for file in subtitles:
            check_downloaded(file)
        specs = () if subtitles else pass_named(self.pass_name).models(settings)
        model = first_available(specs) if specs else None
        if model and (hint := model.speed_hint()):
            job.warn(hint)
        if isinstance(model, WhisperSpec):
            settings = structs.replace(settings, speech_terms=self._speech_terms())
        return Analyse(
            path=self.file.path,
            source=source_to_analyse(library, self.file.path, within),
            media_id=media_id,
            stamp=stamp_of(self.file.path),
            sidecar_folder=self._stores.home.sidecars,
            recipe=self._recipes.wanted(self.pass_name, self.file.path, model.recipe_name if model else None),
            afresh=job.order.force and self.file.fraction_of(self.pass_name) == 0,
            model=model,
            settings=settings,
            subtitles=subtitles,
            within=within,
        )

    def _speech_terms(self) -> tuple[str, ...]:
        given = [*self._stores.library.terms.for_clip(self.file.path), *self.job.settings.speech_terms]
        terms = those_that_fit(given)
        if left_out := set(given) - set(terms):
            self.job.warn(f"Whisper had no room for {len(left_out)} of the names and terms. Give it fewer.")
        return terms
