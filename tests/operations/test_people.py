"""Grouping faces and voices into people, and the editor's decisions about them."""

import shutil

import pytest

from tests.harness import Harness
from tests.in_process import running_engine
from tests.people import LEFT, RIGHT, add_clip, face, look, voice
from video_harness.core.detections import Box
from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import FrameRange
from video_harness.home import Home
from video_harness.operations.changes import GetVersions
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.footage import Forget
from video_harness.protocol.people import (
    DismissLink,
    HidePerson,
    ListLinks,
    ListPeople,
    MergePeople,
    NamePerson,
    NotPerson,
    ShowPerson,
    SplitPerson,
)
from video_harness.store.people import FILE_NAME
from video_harness.store.people.deciding import Decisions

MARIA, JON, ANA = look("maria"), look("jon"), look("ana")


class Editor:
    def __init__(self, engine, card):
        self.engine, self.card = engine, card

    def __call__(self, request, **options):
        return self.engine.perform(request, 120, **options)

    def add(self, name, *faces, **options):
        return add_clip(self.engine.stores, self.card / f"{name}.MP4", faces, **options)

    def groups(self, **options):
        return sorted(clips_of(each) for each in self(ListPeople(**options)))

    def names(self):
        return {each.name: clips_of(each) for each in self(ListPeople()) if each.name}

    def who(self, name, place=0, kind=None):
        """The id of the person of an appearance in that clip."""
        return self.seen(name, place, kind).person.person_id

    def seen(self, name, place=0, kind=None):
        stores = self.engine.stores
        return stores.people.seen_in(stores.library.locations.identify(self.card / f"{name}.MP4"), kind)[place]


def clips_of(person):
    return " ".join(sorted(clip.path.rpartition("/")[2].removesuffix(".MP4") for clip in person.clips))


@pytest.fixture
def editor(engine, tmp_path):
    return Editor(engine, tmp_path / "card")


def test_people_are_listed_most_seen_first_and_keep_their_ids_as_footage_lands(editor):
    editor.add("A1", face(JON))
    first_id = editor.who("A1")
    editor.add("A2", face(MARIA), face(look(jon=2, shade=1), box=RIGHT))
    editor.add("A3", face(JON))
    assert [clips_of(each) for each in editor(ListPeople())] == ["A1 A2 A3", "A2"]
    assert editor(ListPeople(limit=1))[0].person_id == first_id
    assert [clips_of(each) for each in editor(ListPeople(offset=1))] == ["A2"]


def test_someone_who_resembles_two_people_does_not_chain_them(editor):
    for number in (1, 2, 3):
        editor.add(f"A{number}", face(MARIA))
        editor.add(f"B{number}", face(JON))
    editor.add("C1", face(look(maria=1.1, jon=1)))
    assert editor.groups() == ["A1 A2 A3 C1", "B1 B2 B3"]


def test_twins_on_screen_together_are_two_and_the_closer_keeps_the_name(editor):
    editor.add("A1", face(MARIA))
    editor(NamePerson(editor.who("A1"), "Maria"))
    media_id = editor.add("A2", face(look(maria=2, twin=1)), face(MARIA, box=RIGHT))
    named = {each.appearance.box: each.person.name for each in editor.engine.stores.people.seen_in(media_id)}
    assert named == {LEFT: None, RIGHT: "Maria"}
    with pytest.raises(InvalidRequest, match="on screen together with Maria"):
        editor(NamePerson(editor.who("A2"), "maria"))


def test_one_face_in_two_shots_is_one_person_but_two_voices_of_a_clip_are_two(editor):
    editor.add("A1", face(MARIA), face(MARIA, (100, 200)), voices=[voice(JON, (0, 200)), voice(JON, (200, 400))])
    assert (editor.groups(kind="face"), editor.groups(kind="voice")) == (["A1"], ["A1", "A1"])


def test_a_poor_face_joins_whenever_its_person_arrives_but_neither_founds_nor_attracts(editor):
    editor.add("A1", face(look("maria", "blur"), trust=0.3))
    editor.add("A2", face(look("blur"), trust=0.3))
    assert editor.groups() == []
    editor.add("A3", face(MARIA))
    editor.add("A4", face(look(blur=1, jon=0.3), trust=0.3))
    assert editor.groups() == ["A1 A3"]


def test_a_poor_appearance_with_no_person_can_be_named(editor):
    editor.add("A1", face(MARIA))
    editor.add("A2", face(look("blur"), trust=0.3))
    editor(NamePerson(editor.who("A1"), "Maria"))
    Decisions(editor.engine.stores.people).name_appearance(editor.seen("A2"), "maria")
    editor.add("A3", face(look("blur")))
    assert editor.names() == {"Maria": "A1 A2"}


def test_groups_that_turn_out_alike_unite_and_both_ids_go_on_working(editor):
    editor.add("A1", face(look(maria=1, front=1.5)))
    editor.add("A2", face(look(maria=1, side=1.5)))
    older, newer = editor.who("A1"), editor.who("A2")
    assert older != newer
    for number in (3, 4, 5):
        editor.add(f"A{number}", face(look(maria=2, front=1, side=1)))
    assert editor.groups() == ["A1 A2 A3 A4 A5"]
    assert editor(ShowPerson(newer)).person.person_id == older


def test_the_same_name_twice_is_one_person_who_is_recognised_in_either_look(editor):
    editor.add("A1", face(MARIA))
    editor.add("A2", face(look("young")))
    first, second = editor.who("A1"), editor.who("A2")
    editor(NamePerson(first, "  María   Ruiz "))
    merged = editor(NamePerson(second, "MARI\u0301A RUIZ"))
    assert (merged.person_id, merged.name) == (first, "María Ruiz")
    editor.add("A3", face(look("young")))
    assert editor.names() == {"María Ruiz": "A1 A2 A3"}
    assert editor(NamePerson(second, "Mari")).person_id == first
    assert editor(NamePerson("mari", "")).name is None
    assert editor.groups() == ["A1 A2 A3"]


def test_a_split_undoes_a_merge_and_new_footage_follows_it(editor):
    editor.add("A1", face(MARIA))
    editor.add("A2", face(JON))
    editor(NamePerson(editor.who("A1"), "Maria"))
    assert editor(MergePeople((editor.who("A2"), "Maria"))).name == "Maria"
    editor(SplitPerson("Maria", (editor.seen("A2").appearance_id,), "Jon"))
    editor.add("A3", face(JON))
    assert editor.names() == {"Maria": "A1", "Jon": "A2 A3"}


def test_not_her_holds_however_alike_they_are_even_for_the_first_of_the_group(editor):
    for number in (1, 2, 3):
        editor.add(f"A{number}", face(MARIA))
    editor(NamePerson(editor.who("A1"), "Maria"))
    editor(NotPerson("Maria", (editor.seen("A1").appearance_id,)))
    editor.add("A1", face(look(maria=5, again=1)))
    assert (editor.names(), editor.groups()) == ({"Maria": "A2 A3"}, ["A1", "A2 A3"])


def test_a_hidden_stranger_stays_hidden_in_new_footage(editor):
    editor.add("A1", face(JON))
    editor(HidePerson(editor.who("A1")))
    editor.add("A2", face(JON))
    assert (editor.groups(), editor.groups(hidden=True)) == ([], ["A1 A2"])
    editor(HidePerson(editor.who("A1"), undo=True))
    assert editor.groups() == ["A1 A2"]


def test_decisions_survive_a_model_with_other_vectors_boxes_and_ranges(editor):
    editor.add("A1", face(MARIA), face(JON, box=RIGHT), voices=[voice(ANA, (0, 200), (400, 600))])
    ids = {each.appearance.box: each.person.person_id for each in (editor.seen("A1", place) for place in range(3))}
    editor(NamePerson(ids[LEFT], "Maria"))
    editor(NamePerson(ids[RIGHT], "Jon"))
    editor(NamePerson(ids[None], "Maria"))
    editor.add("A2", face(MARIA))
    new_maria, new_jon, moved = look("m", dimensions=64), look("j", dimensions=64), Box(0.12, 0.22, 0.22, 0.3)
    editor.add("A2", face(new_maria), model="second")
    voices = [voice(look("v"), (10, 190), (420, 640)), voice(look("w"), (190, 420))]
    editor.add("A1", face(new_jon, (5, 90), RIGHT), face(new_maria, (10, 120), moved), voices=voices, model="second")
    assert editor.names() == {"Maria": "A1 A2", "Jon": "A1"}
    people = editor.engine.stores.people
    assert [span for _, span in people.ranges_of([ids[RIGHT]], "face", None)] == [FrameRange(5, 90)]
    assert [span.source_in for _, span in people.ranges_of([ids[LEFT]], "voice", None)] == [10, 420]


@pytest.mark.parametrize("mishap", ["restart", "lost caches", "damage"])
def test_people_outlast(mishap, home, tmp_path):
    with running_engine(Home(home)) as engine:
        editor = Editor(engine, tmp_path)
        for number, vector in enumerate([MARIA, MARIA, JON, ANA]):
            editor.add(f"A{number}", face(vector))
        editor(NamePerson(editor.who("A0"), "Maria"))
        editor(MergePeople(("Maria", editor.who("A2"))))
        before = editor(ListPeople())
    if mishap == "lost caches":
        shutil.rmtree(home / "cache")
    elif mishap == "damage":
        file = home / "cache" / FILE_NAME
        file.write_bytes(file.read_bytes().replace(b'"first faces"', b'"first facez"', 2))
    with running_engine(Home(home)) as engine:
        editor = Editor(engine, tmp_path)
        editor.add("A4", face(JON))
        assert [each.person_id for each in editor(ListPeople())] == [each.person_id for each in before]
        assert editor.names() == {"Maria": "A0 A1 A2 A4"}


def test_a_restore_takes_back_later_decisions_and_brings_them_again(editor, tmp_path):
    editor.add("A1", face(MARIA))
    editor.add("A2", face(JON))
    editor(NamePerson(editor.who("A1"), "Maria"))
    editor(Backup(str(tmp_path / "named.zip")))
    editor(MergePeople(("Maria", editor.who("A2"))))
    editor.add("A3", face(JON))
    undone = editor(Restore(str(tmp_path / "named.zip")))
    assert (editor.names(), editor.groups()) == ({"Maria": "A1"}, ["A1", "A2 A3"])
    editor(Restore(undone.set_aside))
    assert editor.names() == {"Maria": "A1 A2 A3"}


def test_a_forgotten_clip_has_its_names_again_when_it_is_indexed_again(editor):
    media_id = editor.add("A1", face(MARIA))
    editor(NamePerson(editor.who("A1"), "Maria"))
    editor(Forget(media_id))
    assert editor.groups() == []
    editor.add("A1", face(MARIA))
    assert editor.names() == {"Maria": "A1"}


def test_the_page_is_told_of_new_faces_and_of_decisions(editor):
    versions = [editor(GetVersions()).people]
    editor.add("A1", face(MARIA))
    versions.append(editor(GetVersions()).people)
    editor(NamePerson(editor.who("A1"), "Maria"))
    versions += [editor(GetVersions()).people, editor(GetVersions()).people]
    assert len(set(versions)) == 3


def interview(editor, name, guest):
    """The camera stays on the guest, while the interviewer asks from behind it."""
    turns = [voice(look("interviewer"), (0, 600)), voice(look(f"{guest} speaking"), (600, 2500))]
    editor.add(name, face(look(guest), (0, 2500)), voices=turns)


def test_a_guests_voice_is_offered_for_their_face_and_the_interviewers_is_not(editor):
    interview(editor, "A1", "maria")
    interview(editor, "A2", "jon")
    pairs = {name: (editor.who(name, kind="face"), editor.who(name, 1, "voice")) for name in ("A1", "A2")}
    assert {(each.face.person_id, each.voice.person_id) for each in editor(ListLinks())} == set(pairs.values())
    editor(DismissLink(*pairs["A1"]))
    editor(MergePeople(pairs["A2"]))
    assert editor(ListLinks()) == []


def test_nothing_is_offered_from_a_two_shot_or_for_a_narrator(editor):
    editor.add("A1", face(MARIA, (0, 2500)), face(JON, (0, 2500), RIGHT), voices=[voice(look("x"), (0, 2500))])
    editor.add("A2", face(ANA, (0, 1000)), voices=[voice(look("narrator"), (0, 2500))])
    assert editor(ListLinks()) == []


def test_a_confined_caller_learns_nothing_of_people_elsewhere(editor):
    editor.add("open/A1", face(MARIA, trust=0.6))
    editor.add("secret/B1", face(MARIA), face(JON, box=RIGHT))
    outsider, within = editor.who("secret/B1", 1), str(editor.card / "open")
    editor(NamePerson(outsider, "Jon"))
    (listed,) = editor(ListPeople(), within=within)
    assert listed.clip_count == 1
    assert "secret" not in repr(editor(ShowPerson(listed.person_id), within=within)) + repr(listed)
    for name in (outsider, "Jon", "Nobody"):
        with pytest.raises(InvalidRequest, match="There is no person"):
            editor(ShowPerson(name), within=within)


def test_mistakes_are_refused_and_change_nothing(editor):
    editor.add("A1", face(MARIA), face(JON, box=RIGHT))
    person_id, own, other = editor.who("A1"), editor.seen("A1").appearance_id, editor.seen("A1", 1).appearance_id
    for request, complaint in [
        (NamePerson("nobody", "Maria"), "no person 'nobody'"),
        (NamePerson(person_id, 'Maria "Mia"'), "double quote"),
        (MergePeople((person_id, "nobody")), "no person"),
        (NotPerson(person_id, (own, other)), "not an appearance of"),
    ]:
        with pytest.raises(InvalidRequest, match=complaint):
            editor(request)
    assert editor.engine.stores.library.people.people() == {}


@pytest.mark.slow
def test_on_the_command_line(editor, home):
    run = Harness(home)
    assert "people on" in run.run("people").stdout
    assert "Nobody was found" in run.run("people", "on", "faces", "--index").stdout
    media_id = editor.add("A1", face(MARIA), face(MARIA, (100, 105)))
    (person,) = run.json("people")
    assert (person["name"], person["clips"]) == (None, [{"media_id": media_id, "path": str(editor.card / "A1.MP4")}])
    assert run.json("people", "name", person["person_id"], "Maria Ruiz")["name"] == "Maria Ruiz"
    appearance_id = editor.seen("A1").appearance_id
    shown = run.run("people", "show", "maria ruiz").stdout
    assert appearance_id in shown and "under 1 s" in shown
    run.run("people", "split", "Maria Ruiz", appearance_id, "--name", "Ana")
    run.run("people", "forget", "", status=2)
    assert run.json("people", "forget", "Ana")["appearances"] == 1
    assert editor.names() == {"Maria Ruiz": "A1"}
    assert "--everyone" in run.run("people", "forget", status=2).stderr
    run.run("people", "forget", "Maria Ruiz", "--everyone", status=2)
    assert editor.names() == {"Maria Ruiz": "A1"}
    assert "Not reached" in run.run("people", "forget", "--everyone").stderr
    assert editor.groups() == []
