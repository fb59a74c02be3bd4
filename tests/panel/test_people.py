import pytest

from tests.clips import write_numbered_clip
from tests.people import add_clip, face, look
from tests.resolve_double import ResolveDouble
from video_harness.protocol.people import EXPLANATION
from video_harness.store.stores import Stores

NAME = "<b>Maria</b> 猫"


def wait_for_people(editor, *expected):
    editor.wait_for(lambda: [(row[1], row[2].split("\n")[0]) for row in editor.rows("People")] == list(expected))


@pytest.mark.slow
def test_people_are_named_merged_hidden_and_searched_for(engine, open_panel, home, tmp_path):
    double, nobody = ResolveDouble(), ("No name yet", "1 clip")
    for number, whose in enumerate(["woman", "woman", "in profile", "in a hat", "stranger", "in another project"]):
        clip = write_numbered_clip(tmp_path / f"A00{number}.mp4", 10 + number, fps=25)
        add_clip(engine.services.get(Stores), clip, [face(look(whose), (0, 10))])
        if number < 5:
            double.add_clip(clip)
    editor = open_panel(double)
    editor.open_tab("Tabs", "People")
    editor.wait_to_read("Recognition", EXPLANATION)
    editor.wait_for(lambda: editor.pictures("People") == 4)

    editor.click_row("People", 0)
    editor.type("PersonName", NAME, then_return=True)
    wait_for_people(editor, (NAME, "2 clips"), nobody, nobody, nobody)
    editor.click_row("People", 1)
    editor.type("PersonName", NAME, then_return=True)
    editor.wait_to_read("Namesake", f"{NAME} is known already")
    editor.click("SamePerson")
    wait_for_people(editor, (NAME, "3 clips"), nobody, nobody)
    editor.click_row("People", 0)
    editor.click_row("People", 1, add=True)
    editor.click("MergePeople")
    wait_for_people(editor, (NAME, "4 clips"), nobody)

    editor.click_row("People", 1)
    editor.click("HidePeople")
    wait_for_people(editor, (NAME, "4 clips"))
    editor.click("HiddenPeople")
    wait_for_people(editor, nobody)
    editor.click_row("People", 0)
    editor.click("HidePeople")
    editor.wait_to_read("PeopleListed", "Nobody here is hidden.")
    editor.click("HiddenPeople")
    editor.choose("SearchScope", "Whole library")
    wait_for_people(editor, (NAME, "4 clips"), nobody, nobody)

    editor.click_row("People", 0, double=True)
    editor.wait_to_read("Summary", "match")
    assert {row[4] for row in editor.rows("Hits")} == {NAME}
    editor.click("WritePeople")
    editor.wait_to_read("Status", "Wrote people to")
    assert not (home / "panel.log").exists()


def test_clips_whose_faces_were_not_analysed_are_counted(engine, open_panel, home, tmp_path):
    (home / "config.yaml").write_text("faces: true\n")
    add_clip(engine.services.get(Stores), write_numbered_clip(tmp_path / "A001.mp4", 10, fps=25))
    editor = open_panel(ResolveDouble())
    editor.open_tab("Tabs", "People")
    editor.wait_to_read("Recognition", "Not analysed yet: faces in 1 clip.")
