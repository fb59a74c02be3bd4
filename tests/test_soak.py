"""Each of the soak's checks passes on sound work, and fails on the fault that it is there for."""

import shutil
import subprocess
from random import Random

import pytest

from benchmarks.soak import files, leaks, subjects
from benchmarks.soak.caller import Caller
from benchmarks.soak.ledger import Ledger
from benchmarks.soak.outputs import BACKUP_NAME, MOVIE_NAME, Backups, render
from benchmarks.soak.tally import Tally
from tests.people import face, look, write_run
from video_harness.core.errors import DaemonUnavailable
from video_harness.home import Home
from video_harness.media.files.identity import media_id_of
from video_harness.passes.faces import FACES
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects, DeleteSelects
from video_harness.store.sidecar.records import Recipe


@pytest.fixture(scope="module")
def product(new_harness, reel_file):
    harness, media_id = new_harness(with_reel=True), media_id_of(reel_file)
    recipe = Recipe(pass_name="faces", model="any", mode="scene", algorithm=FACES.version)
    write_run(harness.home / "describe", media_id, recipe, [face(look("Maria"))])
    harness.run("index", reel_file, "--passes", "picture")
    return harness, media_id


@pytest.fixture
def caller(product):
    return Caller(product[0].client, Tally())


def never_sending(caller, outcome="done"):
    caller.attempt = lambda request: outcome


@pytest.mark.parametrize("kind", [subjects.Selects, subjects.Tags, subjects.Rating, subjects.Note, subjects.Name])
def test_an_acknowledged_change_that_is_not_there_is_lost(product, caller, kind):
    ledger, chance = Ledger([kind(caller, product[1])], caller), Random(0)
    for _ in range(5):
        ledger.change_one(chance)
    never_sending(caller, "unknown")
    ledger.change_one(chance)
    ledger.check_all()
    assert not caller.tally.faults
    never_sending(caller)
    ledger.change_one(chance)
    ledger.check_all()
    assert caller.tally.faults


def test_a_story_that_is_not_as_planned_is_lost(caller, reel_file):
    caller.insist((plan := subjects.Plan(caller, str(reel_file))).planning("a rocket"))
    ledger, chance = Ledger([plan], caller), Random(0)
    never_sending(caller)
    chance.random = lambda: 1  # It is planned anew, since the reel has nothing to swap in.
    ledger.change_one(chance)
    ledger.check_all()
    assert caller.tally.faults["lost"]


def test_a_change_that_was_refused_and_is_there_is_doubled(product, caller):
    ledger = Ledger([subjects.Note(caller, product[1])], caller)
    caller.attempt = lambda request: caller.insist(request) and "refused"
    ledger.change_one(Random(0))
    ledger.check_all()
    assert caller.tally.faults["doubled"]


def test_only_an_error_that_reports_a_kill_is_excused(caller, monkeypatch):
    assert caller.attempt(AddSelects("Bad", (SourceRange(media_id="nothing", source_in=0, source_out=1),))) == "refused"
    assert caller.tally.faults == {"wrong errors": 1}

    def dying(*_):
        raise DaemonUnavailable("It keeps dying.")

    monkeypatch.setattr(caller.client, "call", dying)
    monkeypatch.setattr("benchmarks.soak.caller._HUNG_S", -1)
    assert caller.attempt(DeleteSelects("Bad")) == "unknown"
    assert caller.tally.faults == {"wrong errors": 1, "hangs": 1}


def test_a_pass_that_lacks_a_line_or_ran_twice_shows_in_its_sidecar(product, tmp_path):
    harness, media_id = product
    sidecar = shutil.copy(harness.sidecar(media_id), tmp_path / f"{media_id}.jsonl")
    sound, whole, tally = files.findings_in(sidecar), sidecar.read_bytes(), Tally()
    assert files.fault_in_sidecar(sidecar) is None
    write_run(tmp_path, media_id, Recipe(pass_name="faces", model="any", mode="scene", algorithm=1), [face(look("A"))])
    tally.compare("twice", files.findings_in(sidecar), sound)
    assert tally.faults == {"doubled": 1}
    sidecar.write_bytes(whole.replace(b'{"type":"sample"', b'{"type":"sam', 1))
    tally.compare("damaged", files.findings_in(sidecar), sound)
    assert tally.faults == {"doubled": 1, "lost": 1} and files.fault_in_sidecar(sidecar)


def test_a_backup_or_a_movie_that_is_cut_short_or_absent_is_a_fault(product, caller, tmp_path):
    caller.insist(AddSelects("Reel", (SourceRange(media_id=product[1], source_in=0, source_out=5),)))
    backups = Backups(caller, Ledger([], caller), tmp_path)

    def write_both():
        backups.back_up(Random(0))
        render(caller, "Reel", 5, tmp_path, Random(0))
        return caller.tally.faults

    assert not write_both() and files.fault_in_movie(tmp_path / MOVIE_NAME, 6)
    never_sending(caller)
    for file in (outputs := [tmp_path / BACKUP_NAME, tmp_path / MOVIE_NAME]):
        file.write_bytes(file.read_bytes()[:900])
    assert write_both() == {"damaged files": 2}
    for file in outputs:
        file.unlink()
    assert write_both() == {"damaged files": 2, "lost": 2}


def test_a_process_a_handle_or_a_file_that_stays_is_a_leak(home, tmp_path):
    tally, folders = Tally(), [Home(home).scratch, tmp_path / "temporary", tmp_path / "outputs"]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    (folders[2] / MOVIE_NAME).touch()
    leaks.check_files(tally, Home(home), *folders[1:], [MOVIE_NAME])
    leaks.check_handles(tally, [(30 + kill % 9, 20) for kill in range(40)])
    assert not tally.faults
    for file in [*(folder / "left" for folder in folders), home / ".left.draft"]:
        file.touch()
    leaks.check_files(tally, Home(home), *folders[1:], [MOVIE_NAME])
    leaks.check_handles(tally, [(30 + kill, 20) for kill in range(40)])
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as orphan:
        leaks.check_processes(tally, [orphan.pid], timeout_s=0)
        orphan.kill()
    assert tally.faults == {"leaked files": 4, "leaked handles": 1, "leaked processes": 1}
