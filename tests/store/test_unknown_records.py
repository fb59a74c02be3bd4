"""Sidecars that a later release or another program has added to."""

import json

import pytest

from tests.recipes import picture_recipe
from tests.search.library import ScoredLibrary, sentences_of, write_runs
from video_harness.home import Home
from video_harness.store.sidecar import read_sidecar
from video_harness.store.sidecar.records import Damage
from video_harness.store.sidecar.share import Share
from video_harness.store.sidecar.writing import appending_to

FACE = {"type": "face", "run": 1, "box": [0.1, 0.2], "name": "Zoë"}
FIRST_SAMPLE, CHECKPOINT, END = 3, 5, 6


class Edited:
    """A clip with two moments, whose sidecar is open as a list of records."""

    def __init__(self, folder):
        self.library, self.path = ScoredLibrary(folder), folder / "C0001.jsonl"
        self.library.add("C0001", [0.2, 0.02])
        self.records = [json.loads(line) for line in self.path.read_bytes().splitlines()]

    def save(self):
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records))
        self.library.catalog.refresh("C0001")

    def hits(self):
        self.save()
        return [hit.source_in for hit in self.library.search()]


@pytest.fixture
def clip(home):
    Home(home).create()
    return Edited(Home(home).sidecars)


@pytest.mark.parametrize("has_by_type", [True, False])
@pytest.mark.parametrize(("place", "counted"), [(FIRST_SAMPLE, 1), (FIRST_SAMPLE, 0), (END, 0), (END + 1, 0)])
def test_an_unknown_record_is_ignored_whether_or_not_it_is_counted(clip, place, counted, has_by_type):
    clip.records[CHECKPOINT]["findings"] += counted
    if not has_by_type:
        del clip.records[CHECKPOINT]["by_type"]
    clip.records[place:place] = [FACE, {"type": "note"}]
    assert clip.hits() == [0]


@pytest.mark.parametrize(
    "damage",
    [lambda sample: FACE, lambda sample: sample | {"type": "sbmple"}, lambda sample: sample | {"source_in": "?"}],
    ids=["lost beside an unknown record", "its type garbled", "a field garbled"],
)
def test_a_lost_or_garbled_line_still_voids_its_run(clip, damage):
    clip.records[FIRST_SAMPLE + 1] = damage(clip.records[FIRST_SAMPLE + 1])
    assert clip.hits() == []


def test_a_lost_line_voids_a_run_that_has_only_the_total_count(clip):
    del clip.records[CHECKPOINT]["by_type"], clip.records[FIRST_SAMPLE + 1]
    assert clip.hits() == []


def test_a_run_with_unknown_records_can_be_resumed(clip):
    clip.records[CHECKPOINT]["findings"] += 1
    clip.records[CHECKPOINT:] = [FACE, clip.records[CHECKPOINT]]
    clip.save()
    with appending_to(clip.path.parent, read_sidecar(clip.path).header) as writer:
        run = writer.start(picture_recipe("picture", "scene"), afresh=False)
        writer.checkpoint(run, [Damage(run=run.number, source_in=0, source_out=1)], "")
        writer.end(run)
    run = read_sidecar(clip.path).current("picture")
    assert (run.number, run.finished, len(run.findings)) == (1, True, 4)


def test_unknown_records_and_fields_survive_the_shared_folder(clip, home, tmp_path):
    clip.records[FIRST_SAMPLE]["sharpness"] = 0.5
    clip.records[CHECKPOINT]["findings"] += 1
    clip.records[CHECKPOINT:] = [FACE, *clip.records[CHECKPOINT : END + 1], FACE]
    clip.save()
    (other := Home(tmp_path / "other")).create()
    Share(Home(home), str(tmp_path), pytest.fail).publish("C0001", "picture")
    assert Share(other, str(tmp_path), pytest.fail).fetch("C0001", [picture_recipe("picture", "scene")])
    assert [json.loads(line) for line in (other.sidecars / "C0001.jsonl").read_bytes().splitlines()] == clip.records


@pytest.mark.parametrize("mode", ["scene", "every face"])
def test_a_run_of_an_unknown_pass_does_no_harm(clip, mode):
    before = clip.library.catalog.summary("C0001"), clip.library.catalog.clip("C0001")
    write_runs(clip.path.parent, "C0001", before[1].facts, {"speech": list(sentences_of(["Guten Tag"], run=1))})
    clip.records = [json.loads(line) for line in clip.path.read_bytes().splitlines()]
    clip.records[-4]["recipe"] |= {"pass_name": "dubbing", "mode": mode}
    assert clip.hits() == [0]
    assert (clip.library.catalog.summary("C0001"), clip.library.catalog.clip("C0001")) == before
