import subprocess
import sys
from dataclasses import replace

import pytest

from tests.toys.passes.light import LIGHT, Brightness
from video_harness.core.errors import InvalidRequest
from video_harness.core.settings import Settings
from video_harness.operations.table import operations
from video_harness.passes.table import all_passes, in_running_order, passes, passes_for
from video_harness.store.sidecar.records import Ranged, RecordTypes

HEAVY = {"av", "cv2", "mlx", "onnxruntime", "httpx"}


def modules_after(code):
    command = [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_declarations_need_no_decoder_or_runtime():
    assert not HEAVY & modules_after("from video_harness.passes.indexing import indexer; indexer()")


def test_the_required_pass_runs_first_and_then_the_cheapest_whose_needs_are_met():
    late = replace(LIGHT, name="late", needs=("speech",))
    ordered = in_running_order([late, LIGHT, *passes().values()])
    assert list(ordered) == [
        "picture",
        "sync",
        "light",
        "sounds",
        "camera",
        "speakers",
        "objects",
        "faces",
        "text",
        "speech",
        "meaning",
        "late",
        "captions",
    ]


@pytest.mark.parametrize("changes", [{"needs": ("absent",)}, {"needs": ("light",)}, {"name": "text"}])
def test_a_declaration_that_cannot_be_placed_is_refused(changes):
    with pytest.raises(ValueError, match=r"light|text"):
        in_running_order([*passes().values(), replace(LIGHT, **changes)])


def test_a_job_runs_what_the_named_passes_need(monkeypatch):
    for table in (all_passes(), passes()):
        monkeypatch.setitem(table, "light", replace(LIGHT, needs=("captions",)))
    assert passes_for(["light", "light"], Settings(passes=("text",))) == ("picture", "captions", "light")


@pytest.mark.parametrize("name", ["smell", "shots"])
def test_an_unknown_or_internal_pass_is_refused_with_the_choices(name):
    with pytest.raises(
        InvalidRequest, match="picture, sync, sounds, camera, speakers, objects, faces, text, speech, meaning, captions"
    ):
        passes_for([name], Settings())


def test_schemas_list_the_passes():
    names, _ = operations()["index"].request_schema["properties"]["passes"]["anyOf"]
    assert names["items"]["enum"] == sorted(passes())


def test_a_damaged_line_of_a_declared_record_is_not_taken_for_an_unknown_one():
    line = b'{"type":"brightness","run":1,"source_in":0,"source_out":5,"level":"x"}'
    assert RecordTypes().parse(line).type == "brightness"
    assert RecordTypes([Brightness]).parse(line) is None


def test_two_kinds_of_record_cannot_share_a_tag():
    class Another(Ranged, frozen=True, tag="caption"):
        pass

    with pytest.raises(TypeError, match="tag of its own"):
        RecordTypes([Another])
