"""Erases one person, or everyone, from every place in which we have kept them."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.people import unknown_person
from video_harness.core.errors import HarnessError, InvalidRequest, StillWorking, StorageError
from video_harness.core.settings import PERSONAL_PASSES, Settings
from video_harness.core.yaml_file import write_switches
from video_harness.jobs.index_job import IndexJob
from video_harness.jobs.table import JobTable
from video_harness.operations.table import Door, operation
from video_harness.passes.table import pass_named, record_types
from video_harness.protocol.people import ForgetPeople, ForgottenPeople
from video_harness.store.appearances import Appearance
from video_harness.store.backup.archive import sidecars_in
from video_harness.store.backup.scrubbing import scrub_copies
from video_harness.store.library.people import PeopleDecisions, Person
from video_harness.store.people.tables import id_of
from video_harness.store.sidecar import Run
from video_harness.store.sidecar.erasing import erase_lines
from video_harness.store.sidecar.records import Record
from video_harness.store.sidecar.share import Share
from video_harness.store.stores import Stores

_OUT_OF_REACH = (
    "Not reached: backups that you saved yourself, other machines, and names that are already in Resolve, in exported "
    "files, in briefs, or in the searches behind your selects and rejections. Footage and thumbnails are unchanged."
)
_AFTER_ONE = (
    "Indexing these clips again leaves them out, unless it is forced or the model or LUT has changed. Then, and in new "
    "footage, they come back as someone with no name. Appearances that were not grouped with them remain."
)


@operation(Door.HTTP | Door.MCP, slow=True, destructive=True)
def forget_people(request: ForgetPeople, caller: Caller, stores: Stores, jobs: JobTable) -> ForgottenPeople:
    if request.everyone == (request.person_id is not None):
        raise InvalidRequest("Give either `person_id`, or `everyone` as true. Nothing was erased.")
    settings, people = caller.settings, stores.people
    _refuse_while_measuring(jobs)
    if request.person_id is None:
        person, appearance_ids, clips = None, None, set(stores.catalog.appearances_crcs())
        count = len({each.person_id for each in people.presences()} | people.decisions.people().keys())
        appearances, notes = people.count_appearances(), _turn_off(stores, settings)
    elif person := people.find(request.person_id):
        seen = people.seen_as(person.person_id)
        appearance_ids, clips = {each.appearance_id for each in seen}, {each.media_id for each in seen}
        count, appearances, notes = 1, len(seen), [_AFTER_ONE]
    else:
        raise unknown_person(request.person_id)
    _erase_from_sidecars(stores, appearance_ids)
    if settings.shared_sidecars:
        Share(stores.home, settings.shared_sidecars, notes.append).withdraw_people(clips if person else None)
    notes += _erase_decisions(stores, person)
    people.erase_removed()
    return ForgottenPeople(people=count, appearances=appearances, clips=len(clips), notes=[*notes, _OUT_OF_REACH])


def _refuse_while_measuring(jobs: JobTable) -> None:
    for job in jobs.all():
        if isinstance(job, IndexJob) and job.state == "running" and set(job.order.passes) & set(PERSONAL_PASSES):
            raise StillWorking(
                f"Job {job.job_id[:8]} ({job.title}) is finding faces or voices, and would bring them back. Nothing "
                "was erased. Cancel it or let it end, and forget again."
            )


def _turn_off(stores: Stores, settings: Settings) -> list[str]:
    notes = ["Faces and voices are not measured again until you turn them on, or name their passes."]
    try:
        write_switches(stores.home.settings_file, {name: False for name in PERSONAL_PASSES if getattr(settings, name)})
    except HarnessError as error:
        notes = [f"The passes are still on: {error}"]
    naming = [(f"The passes setting in {stores.home.settings_file}", settings.passes)]
    naming += [(f"The watched folder {each.path}", each.passes) for each in stores.library.watched.all()]
    return notes + [
        f"{what} names {name}, and so will measure them again. Take it out there."
        for what, passes in naming
        for name in PERSONAL_PASSES
        if name in (passes or ())
    ]


def _erase_from_sidecars(stores: Stores, appearance_ids: Collection[str] | None) -> None:
    """Every sidecar is looked at, since a run that a later one has replaced may show anyone."""
    erased = []
    try:
        for path in sidecars_in(stores.home):
            is_erased = None if appearance_ids is None else partial(_shows_any, path.stem, appearance_ids)
            with suppress(FileNotFoundError):
                if erase_lines(path, record_types(), PERSONAL_PASSES, is_erased):
                    erased.append(path.stem)
    except OSError as error:
        raise StorageError(f"{error.filename} was not erased: {error.strerror}. Check it, and forget again.") from error
    finally:
        stores.catalog.refresh(*erased)


def _shows_any(media_id: str, appearance_ids: Collection[str], run: Run, record: Record) -> bool:
    declared = pass_named(run.recipe.pass_name)
    return any(
        isinstance(found, Appearance)
        and id_of(media_id, structs.replace(found, pass_name=declared.name)) in appearance_ids
        for found in declared.index(replace(run, findings=[record]))
    )


def _erase_decisions(stores: Stores, person: Person | None) -> list[str]:
    decisions = stores.library.people
    former_ids = [each for each, into_id in decisions.merged().items() if person and into_id == person.person_id]
    decisions.erase(person)
    stores.daily_snapshots.renew()
    unreached = scrub_copies(
        stores.home, "person_anchors", lambda copy: PeopleDecisions(copy).erase(person, former_ids)
    )
    return [f"{each} is damaged and could not be changed. It may hold names: delete it." for each in unreached]
