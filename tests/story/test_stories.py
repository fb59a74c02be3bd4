"""From a brief to a cut, through the daemon."""

import shutil
from types import SimpleNamespace

import av
import opentimelineio as otio
import pytest

from tests.marks import clear_marks, mark
from tests.operations.test_subtitle_languages import write_subtitles
from tests.speech import tone, track, tune, write_clip, write_wav
from video_harness.core.errors import InvalidRequest
from video_harness.home import Home
from video_harness.operations.changes import GetVersions
from video_harness.operations.play_plans import GetPlayPlan
from video_harness.operations.story_versions import StoryVersions
from video_harness.protocol.backups import Backup, Restore
from video_harness.protocol.client import Client
from video_harness.protocol.editing import Cut
from video_harness.protocol.searching import Search
from video_harness.protocol.stories import CutStory, DeleteStory, ExportStory, GetStory, ListStories, Swap, WriteStory
from video_harness.protocol.usage import UpdateUsageSources

ON_CAMERA = [(1, 4, "We built a rocket ourselves."), (6, 7, "Nobody believed it."), (9, 10, "They were wrong.")]
NARRATED = [(1, 4, "It began one quiet winter.")]
BRIEF = '# Promo\r\nMusic: theme.wav\r\n1. a cat\r\n2. Maria: "We built a rocket" over a rocket\r\n3. an astronaut\r\n'


@pytest.fixture(scope="module")
def shoot(new_harness, reel_file, tmp_path_factory):
    harness, folder = new_harness(with_reel=True), tmp_path_factory.mktemp("shoot")
    (card := folder / "card").mkdir()
    shutil.copy(reel_file, card / "C0001.mp4")
    for name, cues, write in (("C0002.mov", ON_CAMERA, write_clip), ("ZOOM0001.wav", NARRATED, write_wav)):
        write(card / name, track(11, *((start_s, tone(end_s - start_s, 300)) for start_s, end_s, _ in cues)))
        write_subtitles((card / name).with_suffix(".srt"), cues)
    write_wav(folder / "theme.wav", tune(12))
    harness.run("index", card, "--passes", "picture,speech")
    return SimpleNamespace(harness=harness, call=harness.call, folder=folder, card=card)


def shots_of(story):
    return [(shot.path, shot.source_in, shot.source_out, shot.record_in) for beat in story.beats for shot in beat.shots]


def clips_by_track(file):
    tracks = otio.adapters.read_from_file(str(file)).tracks
    return [[clip.name for clip in each.find_clips()] for each in tracks]


@pytest.mark.slow
def test_a_brief_gives_a_movie_and_the_same_timeline(shoot):
    (brief := shoot.folder / "promo.txt").write_text(BRIEF, encoding="utf-8-sig", newline="")
    movie = shoot.folder / "promo.mp4"
    result = shoot.harness.json("cut", brief, "--length", "7s", "-o", movie, "--size", "160x90")
    assert (result["status"], result["unmatched"], result["duration_s"]) == ("exported", [], 7)
    *shots, music = result["items"]
    assert [shot["query"] for shot in shots] == ["a cat", "We built a rocket", "a rocket", "an astronaut"]
    assert music["path"] == str(shoot.folder / "theme.wav")
    assert any("No voice is named Maria" in warning for warning in result["warnings"])
    bite = result["items"][1]
    assert bite["source_in"] <= 25 < 100 <= bite["source_out"] < 150
    with av.open(str(movie)) as container:
        assert (container.streams.video[0].frames, len(container.streams.audio)) == (175, 1)

    said = shoot.harness.run("stories", "send", "promo", "-o", file := shoot.folder / "promo.otio").stdout
    assert "Running time 7 s, 175 frames at 25 fps, with 4 of 4 beats filled." in said
    spine = ["C0001.mp4", "C0002.mov", "C0001.mp4"]
    assert clips_by_track(file) == [spine, ["C0001.mp4"], spine, ["theme.wav"]]
    assert shoot.call(ExportStory("promo", "otio")).text == file.read_text()


def test_a_cut_does_not_count_against_itself_once_it_is_used(shoot):
    def plan(name, brief="a cat OR coffee (1s)"):
        return shoot.call(CutStory(name, brief))

    first = plan("First")
    shoot.call(WriteStory("First", file := str(shoot.folder / "first.otio")))
    shoot.call(UpdateUsageSources(add=(file,)))
    try:
        assert plan("First") == first
        assert shots_of(plan("Copy")) == shots_of(first)
        (used,), (other,) = first.beats[0].shots, plan("Other", "a cat OR coffee (1.6s)").beats[0].shots
        assert other.source_out <= used.source_in or other.source_in >= used.source_out
    finally:
        shoot.call(UpdateUsageSources(remove=(file,)))


def test_a_search_says_that_an_exported_story_is_not_counted_until_its_file_is_added(shoot):
    def is_named():
        return "Draft" in " ".join(shoot.call(Search("a cat used:no")).notes)

    for story in shoot.call(ListStories()):
        shoot.call(DeleteStory(story.name))
    shoot.call(CutStory("Draft", "a cat"))
    shoot.harness.run("stories", "send", "Draft", "-o", file := shoot.folder / "draft.otio")
    assert is_named()
    shoot.call(UpdateUsageSources(add=(str(file),)))
    try:
        assert not is_named()
    finally:
        shoot.call(UpdateUsageSources(remove=(str(file),)))


def test_a_plain_cut_leaves_out_frames_rated_0_and_prefers_a_higher_rating(shoot):
    def cut(query):
        result = shoot.call(Cut(queries=(query,), file=str(shoot.folder / "rated.otio"), dry_run=True))
        return [(item.source_in, item.source_out) for item in result.items], " ".join(result.warnings)

    clip = shoot.card / "C0001.mp4"
    try:
        mark(shoot.harness, clip, 0, 20, rating=0)
        spans, said = cut("a cat")
        assert spans == [(20, 50)] and "rated 0" in said
        assert cut("a cat rating:0")[0] == [(0, 20)]
        mark(shoot.harness, clip, 100, 150, rating=5)
        assert cut("duration:>0s")[0] == [(100, 150)]
    finally:
        clear_marks(shoot.harness)


def test_frames_rated_0_are_taken_last_and_named(shoot):
    def plan(brief):
        return shoot.call(CutStory("Rated", brief, dry_run=True))

    def rate(clip, rating, *span):
        shoot.harness.run("marks", "set", shoot.card / clip, "--rating", rating, *span)

    (best,) = plan("a cat OR coffee (1s)").beats[0].shots
    span = ("--from", best.source_in, "--to", best.source_out)
    rate("C0001.mp4", 5)
    rate("C0001.mp4", 0, *span)
    rate("C0002.mov", 0)
    try:
        (other,) = (story := plan("a cat OR coffee (1s)")).beats[0].shots
        assert other.source_out <= best.source_in or other.source_in >= best.source_out
        assert story.beats[0].notes == []
        assert "C0001.mp4 are rated 0" in " ".join(plan("a cat OR coffee (60s)").warnings)
        assert "C0002.mov are rated 0" in " ".join(plan('"Nobody believed it"').warnings)
    finally:
        rate("C0001.mp4", "none", *span)
        rate("C0001.mp4", "none")
        rate("C0002.mov", "none")


def test_a_story_says_once_that_its_drive_is_offline(shoot):
    shoot.call(CutStory("Away", brief := 'a cat OR coffee (1s)\n"Nobody believed it"'))
    away = shoot.card.rename(shoot.folder / "unplugged")
    try:
        swap, later = CutStory("Away", swap=Swap(1)), CutStory("Later", brief)
        for request in (GetStory("Away"), swap, GetPlayPlan("Away"), later):
            (note,) = (each for each in shoot.call(request).warnings if "offline" in each)
            assert f"C0001.mp4 and {shoot.card / 'C0002.mov'} are offline" in note
    finally:
        away.rename(shoot.card)
    assert "offline" not in " ".join((story := shoot.call(GetStory("Later"))).warnings)
    assert "a word may be clipped" in " ".join(story.beats[1].notes)


def test_a_file_that_a_warning_speaks_of_is_named(shoot):
    shoot.call(CutStory("Sent", '"We built a rocket" over a rocket'))
    said = shoot.harness.run("stories", "send", "Sent", "--timeline", "Sent")
    assert "Sent.edl" in said.stdout and ".edl" in said.stderr


def test_a_swap_outlasts_planning_again_and_a_restore(shoot):
    brief = "a cat OR coffee (1s)\na rocket"
    first, version = shoot.call(CutStory("Swapped", brief)), shoot.call(GetVersions()).stories
    second = shoot.call(CutStory("Swapped", swap=Swap(1), revision=first.revision))
    assert second.beats[0].shots != first.beats[0].shots
    assert (second.beats[1], second.frames) == (first.beats[1], first.frames)
    assert shoot.call(GetVersions()).stories != version
    with pytest.raises(InvalidRequest, match="changed meanwhile"):
        shoot.call(CutStory("Swapped", swap=Swap(1), revision=first.revision))
    assert shoot.call(CutStory("Swapped", brief + "\nan astronaut")).beats[:2] == second.beats

    shoot.call(Backup(backup := str(shoot.folder / "backup.zip")))
    assert "Swapped" not in [each.name for each in shoot.call(DeleteStory("Swapped"))]
    shoot.call(Restore(backup))
    assert shoot.call(GetStory("Swapped")).beats[:2] == second.beats


def test_narration_is_under_pictures_and_what_is_not_found_is_named(shoot):
    story = shoot.call(
        CutStory("Narrated", 'VO: It began one quiet winter\ncoffee\na cat\n"Nothing of the kind"\nzebra')
    )
    voice, coffee, cat, *unfilled = story.beats
    assert (voice.shots[0].record_in, coffee.over, cat.over) == (0, 1, 1)
    assert cat.shots[0].record_out == voice.shots[0].record_out == story.frames
    assert [beat.shots for beat in unfilled] == [[], []]
    assert [each.partition(".")[0] for each in story.warnings if "not filled" in each] == [
        "Beat 4 (Nothing of the kind) is not filled",
        "Beat 5 (zebra) is not filled",
    ]


def test_a_quotation_of_several_sentences_is_one_beat_and_can_be_tightened(shoot):
    brief = '"We built a rocket ourselves. Nobody believed it. They were wrong."'
    (whole,) = shoot.call(CutStory("Long", brief, dry_run=True)).beats[0].shots
    assert whole.source_in <= 25 < 250 <= whole.source_out
    tight = shoot.call(CutStory("Long", brief, tighten=True, dry_run=True))
    assert len(tight.beats[0].shots) == 3
    assert tight.duration_s < whole.duration_s - 2
    assert "Long" not in [each.name for each in shoot.call(ListStories())]


def test_an_interview_or_a_script_alone_is_given_b_roll(shoot):
    story = shoot.call(CutStory("Interview", interview="C0002.mov"))
    first, rocket, second, third = story.beats
    assert (rocket.over, 100 <= rocket.shots[0].source_in < 150) == (1, True)
    assert (
        first.shots[0].source_out == second.shots[0].source_in < second.shots[0].source_out == third.shots[0].source_in
    )

    story = shoot.call(CutStory("Script", "She had a cat. Then came\nthe rocket.", script=True))
    assert [beat.shots[0].source_in for beat in story.beats if beat.shots] == [0, 100]


def test_a_confined_caller_sees_only_its_own_stories(shoot):
    shoot.call(CutStory("Secret", "a cat"))
    confined = Client(Home(shoot.harness.home), within=str(shoot.folder / "elsewhere"))
    assert confined.call(CutStory("Theirs", "a cat")).frames == 0
    assert [each.name for each in confined.call(ListStories())] == ["Theirs"]
    with pytest.raises(InvalidRequest, match="is taken"):
        confined.call(CutStory("Secret", "a dog"))


def test_plain_selects_say_what_merged_or_fell_short_and_put_sound_under_the_picture(shoot):
    file = shoot.folder / "selects.otio"
    result = shoot.call(Cut(("a cat", "cat", "coffee", "said:winter"), str(file), shortest_s=3, handles_s=0.2))
    said = " ".join(result.warnings)
    assert '"cat" found frames that "a cat" has too' in said
    assert "`shortest_s` stops at the edge of the shot: C0001.mp4 at 00:00:00:00 lasts 2 s" in said
    assert "`handles_s` stops at the edge" in said
    assert (result.duration_s, result.silent) == (4, False)
    assert clips_by_track(file) == [["C0001.mp4"] * 2, ["C0001.mp4"] * 2, ["ZOOM0001.wav"]]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["missing.txt"], "cannot be read"), (["a cat", "--length", "9s", "--handles", 1], "--handles shapes selects")],
)
def test_a_mistake_is_refused_before_any_search(harness, arguments, complaint):
    assert complaint in harness.run("cut", *arguments, "--timeline", "A", status=2).stderr


def test_a_story_that_was_planned_over_or_deleted_can_be_brought_back(shoot):
    first = shoot.call(CutStory("Kept", "a cat OR coffee (1s)"))
    shoot.call(CutStory("Kept", "a rocket"))
    shoot.call(DeleteStory("Kept"))
    assert [each.brief for each in shoot.call(StoryVersions("Kept"))] == ["a rocket", first.brief]
    assert Client(Home(shoot.harness.home), within=str(shoot.card)).call(StoryVersions("Kept")) == []
    shoot.harness.run("story-versions", "Kept", "--restore", first.revision)
    assert shoot.call(GetStory("Kept")).beats == first.beats
    for _ in range(21):
        shoot.call(CutStory("Kept", swap=Swap(1)))
    assert [each.brief for each in shoot.call(StoryVersions("Kept"))] == [first.brief] * 20 + ["a rocket"]
    with pytest.raises(InvalidRequest, match="has no earlier revision"):
        shoot.call(StoryVersions("Kept", restore=first.revision))
