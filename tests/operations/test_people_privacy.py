"""Faces and voices are measured only when asked for, stay on the machine, and can be erased."""

import base64
import shutil
import zipfile

import numpy as np
import pytest

from tests.clips import write_numbered_clip
from tests.mcp.agent import connected_agent
from tests.operations.test_people import JON, MARIA, Editor
from tests.people import RIGHT, face, look, voice
from video_harness.core.errors import InvalidRequest, SettingsError, StillWorking
from video_harness.core.settings import Settings, load_settings
from video_harness.core.yaml_file import write_switches
from video_harness.home import Home
from video_harness.passes.table import passes_for, record_types
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.footage import Forget
from video_harness.protocol.jobs import CancelJob, GetJob, Index
from video_harness.protocol.people import ForgetPeople, GetRecognition, NamePerson, SetRecognition
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.share import Share

HER_VOICE, OLD_LOOK = look("maria speaking"), look("maria to an older model")


@pytest.fixture
def editor(engine, tmp_path):
    return Editor(engine, tmp_path / "card")


def traces(folders, *secrets):
    """The files that hold a name, or a vector in any form in which we store one."""
    forms = [each.encode() for each in secrets if isinstance(each, str)]
    for vector in (each for each in secrets if isinstance(each, bytes)):
        forms += [vector[:48], base64.b64encode(vector)[:64], np.frombuffer(vector, "<f2").astype("<f4").tobytes()[:96]]

    def content(file):
        if not zipfile.is_zipfile(file):
            return file.read_bytes()
        with zipfile.ZipFile(file) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    # Closing a file drops this process's locks on it, and SQLite keeps its own on the shared memory.
    files = [file for file in files if not file.name.endswith(("-shm", ".lock"))]
    return {file.name for file in files if any(form in content(file) for form in forms)}


@pytest.fixture
def everywhere(editor, home, tmp_path):
    """Maria and Jon are named, shared and backed up, and one sidecar holds a run that a later one has replaced."""
    (share := tmp_path / "share").mkdir()
    (home / "config.yaml").write_text(f"shared_sidecars: {share}\nshare_people: true\nfaces: true\n")
    editor.add("A2", face(OLD_LOOK), model="older")
    media_ids = [
        editor.add("A1", face(MARIA), face(JON, box=RIGHT), voices=[voice(HER_VOICE, (0, 500))]),
        editor.add("A2", face(JON)),
    ]
    editor(NamePerson(editor.who("A1", kind="face"), "Maria Ruiz"))
    editor(NamePerson(editor.who("A1", kind="voice"), "Maria Ruiz"))
    editor(NamePerson(editor.who("A2"), "Jon Berg"))
    for media_id in media_ids:
        for pass_name in ("picture", "faces", "speakers"):
            Share(Home(home), str(share), pytest.fail, types=record_types(), with_people=True).publish(
                media_id, pass_name
            )
    editor(Backup(str(tmp_path / "saved.zip")))
    editor(Restore(str(tmp_path / "saved.zip")))
    shutil.copy(next((home / "backups").glob("daily-*.db")), home / "backups" / "daily-2020-01-01.db")
    assert len(traces([home], "Maria Ruiz")) >= 4
    assert all(traces([folder], HER_VOICE) for folder in (home / "describe", home / "cache", share))
    return home, share


def test_forgetting_everyone_leaves_no_trace_and_turns_the_passes_off(editor, everywhere):
    gone = editor(ForgetPeople(everyone=True))
    assert (gone.people, gone.appearances, gone.clips) == (2, 4, 2)
    assert traces(everywhere, MARIA, JON, HER_VOICE, OLD_LOOK, "Maria Ruiz", "Jon Berg") == set()
    assert (editor.groups(), editor(GetRecognition()).faces) == ([], False)
    catalog = editor.engine.stores.catalog
    media_ids = editor.engine.stores.library.locations.media_ids()
    assert [set(catalog.summary(each).finished) for each in media_ids] == [{"picture"}] * 2
    assert [file.name.split(".")[1] for file in everywhere[1].iterdir()] == ["picture"] * 2
    assert catalog.audit() is None


def test_forgetting_one_person_leaves_the_others_here_and_in_the_automatic_copies(editor, everywhere, home):
    assert editor(ForgetPeople("maria ruiz")).appearances == 2
    assert traces(everywhere, MARIA, HER_VOICE, OLD_LOOK, "Maria Ruiz") == set()
    stores = editor.engine.stores
    assert all("faces" in stores.catalog.summary(each).finished for each in stores.library.locations.media_ids())
    for copy in [*(home / "backups").iterdir()]:
        editor(Restore(str(copy)))
        assert (editor.names(), editor.groups()) == ({"Jon Berg": "A1 A2"}, ["A1 A2"])


def test_clips_that_a_pass_has_not_had_are_counted_once_it_is_on(editor):
    editor.add("A1", face(MARIA))
    editor.add("A2")
    assert editor(GetRecognition()).not_analysed is None
    assert editor(SetRecognition(faces=True)).not_analysed == "Not analysed yet: faces in 1 clip."
    editor.add("A2", face(JON))
    assert editor(SetRecognition(speakers=True)).not_analysed == "Not analysed yet: voices in 2 clips."


def test_a_run_that_was_cut_off_is_erased_too(editor, home):
    sidecar = sidecar_path(home / "describe", editor.add("A1", face(MARIA)))
    sidecar.write_bytes(sidecar.read_bytes().rpartition(b'"}\n{"type":"checkpoint"')[0])
    assert traces([sidecar.parent], MARIA)
    editor(ForgetPeople(everyone=True))
    assert traces([home], MARIA) == set()
    assert read_sidecar(sidecar).current("picture").finished


def test_forgetting_a_clip_erases_its_faces(editor, home):
    editor.add("A2", face(JON))
    editor(Forget(editor.add("A1", face(MARIA))))
    assert (traces([home], MARIA), editor.groups()) == (set(), ["A2"])


def test_what_cannot_be_reached_is_named(editor, home, tmp_path):
    (home / "config.yaml").write_text(f"shared_sidecars: {tmp_path / 'unplugged'}\npasses: [faces]\n")
    editor.engine.stores.daily_snapshots.renew()
    (home / "backups" / "daily-2020-01-01.db").write_bytes(b"torn person_anchors Maria" * 100)
    notes = " ".join(editor(ForgetPeople(everyone=True)).notes)
    assert all(each in notes for each in ("unplugged was not reached", "daily-2020-01-01.db is damaged", "names faces"))


def test_everyone_is_never_erased_for_want_of_an_argument(editor):
    with pytest.raises(InvalidRequest, match="Nothing was erased"):
        editor(ForgetPeople())


def test_nothing_is_erased_while_a_job_would_bring_it_back(embedder_gate, editor, tmp_path):
    editor.add("A1", face(MARIA))
    embedder_gate.shut()
    job_id = editor(Index((str(write_numbered_clip(tmp_path / "C0001.MP4", 4)),), passes=("faces",))).job_id
    with pytest.raises(StillWorking, match=job_id[:8]):
        editor(ForgetPeople(everyone=True))
    assert editor.groups() == ["A1"]
    editor(CancelJob(job_id))
    embedder_gate.open()
    assert editor(ForgetPeople(everyone=True)).people == 1


@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_job_publishes_faces_only_if_chosen(is_chosen, editor, home, tmp_path):
    (share := tmp_path / "share").mkdir()
    (home / "config.yaml").write_text(f"shared_sidecars: {share}\nshare_people: {is_chosen}\n")
    editor.add("A1", face(MARIA))
    job_id = editor(Index((str(editor.card),), passes=("picture",))).job_id
    assert editor(GetJob(job_id, 50)).status == "done"
    assert bool(traces([share], MARIA)) == is_chosen


def test_the_share_neither_takes_nor_gives_faces_unless_chosen(editor, home, tmp_path):
    media_id = editor.add("A1", face(MARIA))
    recipe = editor.engine.stores.catalog.summary(media_id).finished["faces"]
    (folder := tmp_path / "share").mkdir()
    usual = Share(Home(home), str(folder), pytest.fail, types=record_types())
    chosen = Share(Home(home), str(folder), pytest.fail, types=record_types(), with_people=True)
    usual.publish_missing(media_id, [recipe])
    assert list(folder.iterdir()) == []
    chosen.publish(media_id, "faces")
    assert (usual.fetch(media_id, [recipe]), chosen.fetch(media_id, [recipe])) == (False, True)


def test_a_personal_pass_runs_only_when_turned_on_or_named():
    assert "faces" not in passes_for(None, Settings())
    assert "faces" in passes_for(["faces"], Settings())
    assert set(passes_for(None, Settings(faces=True, passes=("picture",)))) == {"picture", "objects", "faces"}
    assert "faces" not in passes_for(["picture"], Settings(faces=True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "faces: true\n"),
        ("# mine\nkeep_awake: no", "# mine\nkeep_awake: no\nfaces: true\n"),
        ("\ufeff# é\r\nFaces:  no # why\r\nimport_bin: é\r\n", "\ufeff# é\r\nfaces: true # why\r\nimport_bin: é\r\n"),
        ("faces:\nkeep_awake: no\n", "faces: true\nkeep_awake: no\n"),
        ("  keep_awake: no\n", "  keep_awake: no\n  faces: true\n"),
    ],
)
def test_the_switch_changes_one_line_of_the_settings(before, after, tmp_path):
    Home(tmp_path).settings_file.write_bytes(before.encode())
    write_switches(Home(tmp_path).settings_file, {"faces": True})
    assert Home(tmp_path).settings_file.read_bytes().decode() == after
    assert load_settings(Home(tmp_path)).faces


def test_settings_that_cannot_take_a_line_are_left_alone(tmp_path):
    (file := tmp_path / "config.yaml").write_text("{keep_awake: no}\n")
    with pytest.raises(SettingsError, match="set `faces: true`"):
        write_switches(file, {"faces": True})
    assert file.read_text() == "{keep_awake: no}\n"


@pytest.mark.slow
def test_an_agent_cannot_turn_a_pass_on(editor, home):
    editor.add("A1", face(MARIA))
    with connected_agent(home) as agent:
        assert "people_switch" not in agent.offered()
        assert "only the user" in agent.error("clip_describe_start", media_id="A1", passes=["faces"])["message"]
        for tool, arguments in {"index": {"paths": ["A1"]}, "index_raw": {}, "resolve_index": {}}.items():
            for route in ("run_tool", "run_destructive_tool"):
                refusal = agent.error(route, name=tool, arguments=arguments | {"passes": ["speakers"]})
                assert "only the user" in refusal["message"]
        assert editor(SetRecognition(faces=True)).faces
        assert agent.error("clip_describe_start", media_id="B9", passes=["faces"])["code"] == "unknown_media"
        (person,) = agent.call("people")
        assert (person["face"]["frame"], person["voice"]) == (50, None)
        assert agent.call("people_name", person_id=person["person_id"], name="Maria")["name"] == "Maria"
