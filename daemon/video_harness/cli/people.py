"""The commands for the people in the footage."""

import sys
from pathlib import Path

import click
from msgspec import structs

from video_harness.cli.arguments import MEDIA, TEXT
from video_harness.cli.calls import call, follow
from video_harness.cli.command import group
from video_harness.cli.output import count, duration, print_table, say, show, warn
from video_harness.core.errors import error_from
from video_harness.protocol.people import (
    Decided,
    DismissLink,
    ForgetPeople,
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

_person = click.argument("person_id", type=TEXT)
_appearances = click.argument("appearance_ids", nargs=-1, required=True, type=TEXT, metavar="APPEARANCE_ID...")
_offset = click.option("--offset", type=int, default=0, help="How many to skip.")
_limit = click.option("--limit", type=int, default=50, help="The most to list, up to 1,000.")
_which = click.argument("which", required=False, type=click.Choice(["faces", "speakers"], case_sensitive=False))


@group("people")
@click.option("--in", "scope", multiple=True, type=MEDIA, metavar="PATH", help="Only in this folder, clip or bin.")
@click.option("--hidden", is_flag=True, help="List the hidden ones instead.")
@_offset
@click.option("--limit", type=int, default=200, help="The most to list, up to 1,000.")
def people(scope: tuple[str, ...], hidden: bool, offset: int, limit: int) -> None:
    """List who is seen and heard, most often first. Wherever a PERSON_ID is asked for, a name will do."""
    listed = call(ListPeople(scope=scope, hidden=hidden, offset=offset, limit=limit))
    state = call(GetRecognition())
    show(listed, lambda: _print_people(listed, state))
    if state.not_analysed:
        which = "" if state.faces == state.speakers else "faces " if state.faces else "speakers "
        warn(f"{state.not_analysed} Run `video-harness people on {which}--index`.")
    if len(listed) == limit:
        warn(f"There may be more: add --offset {offset + limit}.")


@people.command("show")
@_person
@_offset
@_limit
def show_person(person_id: str, offset: int, limit: int) -> None:
    """List where one person is seen and heard."""
    page = call(ShowPerson(person_id, offset, limit))
    show(page, lambda: _print_appearances(page))


@people.command("name")
@_person
@click.argument("name", nargs=-1, required=True, type=TEXT, metavar="NAME")
def name_person(person_id: str, name: tuple[str, ...]) -> None:
    """Name a person. A name that is already in use merges the two, and "" takes the name away."""
    _report(call(NamePerson(person_id, " ".join(name))))


@people.command("merge")
@_person
@click.argument("other_ids", nargs=-1, required=True, type=TEXT, metavar="OTHER_ID...")
def merge(person_id: str, other_ids: tuple[str, ...]) -> None:
    """Make several people one, or link a voice to a face."""
    _report(call(MergePeople((person_id, *other_ids))))


@people.command("split")
@_person
@_appearances
@click.option("--name", type=TEXT, default="", help="Whose they are, if you know.")
def split(person_id: str, appearance_ids: tuple[str, ...], name: str) -> None:
    """Move some of a person's appearances to someone else."""
    _report(call(SplitPerson(person_id, appearance_ids, name)))


@people.command("not")
@_person
@_appearances
def not_person(person_id: str, appearance_ids: tuple[str, ...]) -> None:
    """Say that some appearances are not this person."""
    _report(call(NotPerson(person_id, appearance_ids)))


@people.command("hide")
@_person
@click.option("--undo", is_flag=True, help="List them again.")
def hide(person_id: str, undo: bool) -> None:
    """Leave a stranger out of the list."""
    _report(call(HidePerson(person_id, undo)))


@people.command("links")
@click.option("--dismiss", nargs=2, type=TEXT, metavar="FACE_ID VOICE_ID", help="Stop suggesting this one.")
@_limit
def links(dismiss: tuple[str, str] | None, limit: int) -> None:
    """List voices that keep coinciding with a face."""
    if dismiss:
        _report(call(DismissLink(*dismiss)))
    else:
        suggested = call(ListLinks(limit))
        show(suggested, lambda: _print_links(suggested))


@people.command("forget")
@click.argument("person_id", required=False, type=TEXT)
@click.option("--everyone", is_flag=True, help="Erase everyone, without asking.")
def forget(person_id: str | None, everyone: bool) -> None:
    """Erase for good the faces, voices, name and decisions of one person, or with no PERSON_ID of everyone."""
    if everyone and person_id is not None:
        raise click.UsageError("Give either PERSON_ID or --everyone. Nothing was erased.")
    if person_id is None and not everyone:
        # In a script, a missing PERSON_ID is more likely an empty variable.
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise click.UsageError("Name a person, or give --everyone. Nothing was erased.")
        click.confirm("Erase every face, voice and name, from the automatic backups too?", abort=True, err=True)
    gone = call(ForgetPeople(person_id, everyone=person_id is None))
    who = _people(gone.people)
    show(gone, lambda: say(f"Erased {who}: {count(gone.appearances, 'appearance')} in {count(gone.clips, 'clip')}."))
    for note in gone.notes:
        warn(note)


@people.command("on")
@_which
@click.option("--index", is_flag=True, help="Also look through all that is indexed already, and wait.")
def turn_on(which: str | None, index: bool) -> None:
    """Recognise faces and voices, or one of the two, in all that is indexed from now on."""
    state = _switch(which, is_on=True, index=index)
    warn(state.explanation)
    for drive in state.absent_drives:
        warn(f"{drive} is not connected, so its footage is left out. Connect it, and run this again.")
    if state.job_id and (failure := follow(state.job_id).error):
        raise error_from(failure.code, failure.message)
    if index:
        state = structs.replace(call(GetRecognition()), job_id=state.job_id, absent_drives=state.absent_drives)
    show(state, lambda: (_print_found if index else _print_state)(state))


@people.command("off")
@_which
def turn_off(which: str | None) -> None:
    """Stop recognising faces and voices. What is known stays, until `people forget`."""
    state = _switch(which, is_on=False)
    show(state, lambda: _print_state(state))


def _switch(which: str | None, *, is_on: bool, index: bool = False) -> Recognition:
    faces, speakers = (is_on if which in (None, name) else None for name in ("faces", "speakers"))
    return call(SetRecognition(faces, speakers, index))


def _report(decided: Decided) -> None:
    show(decided, lambda: say(decided.message))


def _print_state(state: Recognition) -> None:
    say(f"The faces pass is {'on' if state.faces else 'off'}, and speakers is {'on' if state.speakers else 'off'}.")


def _print_found(state: Recognition) -> None:
    _print_state(state)
    if state.people:
        say(f"The footage has {_people(state.people)}. `video-harness people` lists them, to be named.")
    else:
        say("Nobody was found to list.")


def _people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"


def _length(seconds: float) -> str:
    """A photo has no length, and a glimpse would be rounded to none."""
    return "under 1 s" if seconds < 1 else duration(seconds)


def _print_people(listed: list[ListedPerson], state: Recognition) -> None:
    if listed:
        print_table(["Person", "Name", "Clips", "Seen", "Heard", "Longest in"], map(_row_of, listed))
        return
    say("Nobody to list.")
    if not (state.faces or state.speakers or state.people or state.hidden):
        say(f"Recognising people is off. `video-harness people on --index` turns it on. {state.explanation}")


def _row_of(person: ListedPerson) -> list[object]:
    seen = _length(person.seconds_seen) if person.faces else "-"
    heard = _length(person.seconds_heard) if person.voices else "-"
    return [person.person_id, person.name or "-", person.clip_count, seen, heard, Path(person.clips[0].path).name]


def _print_appearances(page: PersonPage) -> None:
    say(f"{page.person.name or page.person.person_id}: {count(page.total, 'appearance')}")
    print_table(
        ["Appearance", "Kind", "From", "Length", "Frame", "File"],
        [
            [each.appearance_id, each.kind, each.timecode_in, _length(each.seconds), each.frame, each.path]
            for each in page.appearances
        ],
    )
    if page.next_offset:
        warn(f"There are more: add --offset {page.next_offset}.")


def _print_links(suggested: list[SuggestedLink]) -> None:
    if not suggested:
        say("No voice keeps coinciding with a face.")
        return
    rows = [
        [
            each.face.person_id,
            each.voice.person_id,
            f"{duration(each.seconds_together)} in {count(each.clips_together, 'clip')}",
            each.face.name or each.voice.name or "-",
        ]
        for each in suggested
    ]
    print_table(["Face", "Voice", "Together", "Name"], rows)
    say("Accept one with `video-harness people merge FACE VOICE`.")
