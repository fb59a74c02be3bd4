"""Lists the people in the footage, takes the editor's decisions about them, and turns their passes on and off."""

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.access.jobs import Jobs
from video_harness.access.people import VisiblePeople, unknown_person
from video_harness.core.errors import InvalidRequest
from video_harness.core.settings import Settings, load_settings
from video_harness.core.yaml_file import write_switches
from video_harness.home import Home
from video_harness.operations.table import Door, operation
from video_harness.passes.table import pass_named
from video_harness.protocol.jobs import Index
from video_harness.protocol.people import (
    Decided,
    DismissLink,
    GetRecognition,
    HidePerson,
    ListedPerson,
    ListLinks,
    ListPeople,
    MergePeople,
    NamePerson,
    NotPerson,
    PersonPage,
    Recognition,
    SetRecognition,
    ShowPerson,
    SplitPerson,
    SuggestedLink,
)
from video_harness.store.people import People, Person
from video_harness.store.people.deciding import Decisions

_TOOL = Door.HTTP | Door.MCP


@operation(_TOOL, confinable=True, read_only=True)
def list_people(request: ListPeople, people: VisiblePeople) -> list[ListedPerson]:
    return people.listed(request)


@operation(_TOOL, confinable=True, read_only=True)
def show_person(request: ShowPerson, people: VisiblePeople) -> PersonPage:
    return people.page_of_appearances(request.person_id, request.offset, request.limit)


@operation(_TOOL, confinable=True, read_only=True)
def list_links(request: ListLinks, people: VisiblePeople) -> list[SuggestedLink]:
    return people.links(request.limit)


@operation(_TOOL)
def name_person(request: NamePerson, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        before = _person(people, request.person_id)
        after = decisions.name(before, request.name)
    if after.person_id != before.person_id:
        return _decided(
            after, f"Merged {_label(before)} into {after.name}, who already had that name. A split undoes it."
        )
    return _decided(after, f"Named {after.name}." if after.name else "They now have no name.")


@operation(_TOOL)
def merge_people(request: MergePeople, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        given = list(dict.fromkeys(_person(people, each) for each in request.person_ids))
        kept = decisions.merge(given)
    others = ", ".join(_label(each) for each in given if each.person_id != kept.person_id)
    return _decided(kept, f"Merged {others} into {_label(kept)}." if others else "They are one person already.")


@operation(_TOOL)
def split_person(request: SplitPerson, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        person = _person(people, request.person_id)
        other = decisions.split(person, request.appearance_ids, request.name)
    return _decided(other, f"Moved {_count(request.appearance_ids)} from {_label(person)} to {_label(other)}.")


@operation(_TOOL)
def not_person(request: NotPerson, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        person = _person(people, request.person_id)
        decisions.refuse(person, request.appearance_ids)
    return _decided(person, f"Took {_count(request.appearance_ids)} away from {_label(person)}.")


@operation(_TOOL)
def hide_person(request: HidePerson, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        person = decisions.hide(_person(people, request.person_id), not request.undo)
    return _decided(person, f"{'Hid' if person.is_hidden else 'Brought back'} {_label(person)}.")


@operation(_TOOL)
def dismiss_link(request: DismissLink, people: People, decisions: Decisions) -> Decided:
    with people.lock:
        face, voice = _person(people, request.face_id), _person(people, request.voice_id)
        if face == voice:
            raise InvalidRequest("They are one person already. To part a voice from a face, split it off.")
        decisions.dismiss_link(face, voice)
    return _decided(face, f"That voice will not be suggested for {_label(face)} again.")


@operation(_TOOL, confinable=True, read_only=True)
def get_recognition(request: GetRecognition, caller: Caller, footage: Footage, people: VisiblePeople) -> Recognition:
    return _recognition(caller.settings, footage, people)


@operation(Door.HTTP)
def set_recognition(
    request: SetRecognition, caller: Caller, home: Home, footage: Footage, jobs: Jobs, people: VisiblePeople
) -> Recognition:
    asked = {"faces": request.faces, "speakers": request.speakers}
    switches = {name: is_on for name, is_on in asked.items() if is_on is not None}
    if listed := [name for name, is_on in switches.items() if not is_on and name in (caller.settings.passes or ())]:
        raise InvalidRequest(f"The passes setting in {home.settings_file} names {listed[0]}. Take it out there.")
    write_switches(home.settings_file, switches)
    result = _recognition(load_settings(home, caller.environment), footage, people)
    if request.index and (turned_on := tuple(name for name, is_on in switches.items() if is_on)):
        indexed = filter(footage.summary, footage.locations.media_ids())
        copies = [copy for media_id in indexed if (copy := footage.locations.find(media_id))]
        paths = sorted(str(copy.path) for copy in copies if not copy.absent_drive)
        result.absent_drives = sorted({copy.absent_drive for copy in copies if copy.absent_drive})
        result.job_id = jobs.start_indexing(Index(tuple(paths), passes=turned_on)) if paths else None
    return result


def _recognition(settings: Settings, footage: Footage, people: VisiblePeople) -> Recognition:
    listed, hidden = people.count()
    return Recognition(
        faces=settings.turns_on("faces"),
        speakers=settings.turns_on("speakers"),
        people=listed,
        hidden=hidden,
        not_analysed=_not_analysed(settings, footage),
    )


def _not_analysed(settings: Settings, footage: Footage) -> str | None:
    gaps = []
    for name, noun in (("faces", "faces"), ("speakers", "voices")):
        if not settings.turns_on(name):
            continue
        declared, summaries = pass_named(name), filter(None, map(footage.summary, footage.locations.media_ids()))
        if clips := sum(declared.suits(each.kind) and name not in each.finished for each in summaries):
            gaps.append(f"{noun} in {clips:,} clip{'s' * (clips != 1)}")
    return f"Not analysed yet: {', and '.join(gaps)}." if gaps else None


def _person(people: People, id_or_name: str) -> Person:
    if (person := people.find(id_or_name)) is None:
        raise unknown_person(id_or_name)
    return person


def _label(person: Person) -> str:
    return person.name or f"someone with no name ({person.person_id})"


def _count(appearance_ids: tuple[str, ...]) -> str:
    return f"{len(set(appearance_ids))} appearance{'s' * (len(set(appearance_ids)) != 1)}"


def _decided(person: Person, message: str) -> Decided:
    return Decided(person_id=person.person_id, name=person.name, message=message)
