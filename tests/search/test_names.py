"""Named people in searches, markers, exports and Resolve, on sidecars with chosen faces and voices."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest

from tests.people import FPS, FRAMES, LEFT, RIGHT, add_clip, face, look, voice, write_run
from tests.recipes import picture_recipe
from tests.search.library import sentences_of
from video_harness.core.facts import Boundary
from video_harness.engine.engine import Engine
from video_harness.home import Home
from video_harness.models.identity import DIMENSIONS
from video_harness.operations.searching import CompleteQuery
from video_harness.operations.selects import Export
from video_harness.protocol.people import NamePerson
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Search
from video_harness.protocol.stories import CutStory
from video_harness.search.people.lookup import NameLookup
from video_harness.store.clip import pack_vectors
from video_harness.store.sidecar.records import Sample, ShotStart

MOMENT_FRAMES = 500
CAT, OTHER = (pack_vectors(np.eye(DIMENSIONS, dtype=np.float32)[place]) for place in (1, 9))
MARIA = "María Lopez"
FACES = {
    "Day 1/A001.mp4": {MARIA: (100, 700), "Tom Baker": (400, 900), "Rose": (1000, 1100), None: (2000, 2100)},
    "Day 2/B001.mp4": {MARIA: (0, 50), "Tom Reed": (100, 200), "Will": (300, 400), "Man in a hat": (500, 600)},
    "Day 2/B002.mp4": {},
}
LINES = {150: "Our wages were late.", 1500: "Ask Maria about the wages."}
VOICES = {"Ana": (140, 200), "Tom Baker": (1490, 1560)}


def add_footage(engine, folder):
    """Each clip is one shot, with a cat from frame 500 to 1000. B002 has not had the faces pass."""
    stores = engine.stores
    for name, seen in FACES.items():
        faces = [face(look(str(who)), span, LEFT if who == MARIA else RIGHT) for who, span in seen.items()]
        heard = VOICES if "A001" in name else {}
        voices = [
            voice(look(who), span, (1600 + 300 * place, 1900 + 300 * place))
            for place, (who, span) in enumerate(heard.items())
        ]
        media_id = add_clip(stores, folder / name, faces, voices)
        moments = [
            Sample(
                run=0,
                source_in=start,
                source_out=start + MOMENT_FRAMES,
                source_frame=start + 100,
                pts_seconds=0,
                media_fps=FPS,
                embedding=CAT if start == 500 else OTHER,
            )
            for start in range(0, FRAMES, MOMENT_FRAMES)
        ]
        shot = ShotStart(run=0, boundary=Boundary(source_frame=0, transition="start"))
        write_run(stores.home.sidecars, media_id, picture_recipe(), [shot, *moments])
        said = [each for at, text in LINES.items() for each in sentences_of([text], 0, at, 10) if "A001" in name]
        write_run(stores.home.sidecars, media_id, picture_recipe("speech", "scene"), said)
        stores.catalog.refresh(media_id)
        appearances = [*stores.people.seen_in(media_id, "face"), *stores.people.seen_in(media_id, "voice")]
        for who, each in zip([*seen, *heard], appearances, strict=True):
            if who:
                engine.perform(NamePerson(each.person.person_id, who), 60)


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    return tmp_path_factory.mktemp("card")


@pytest.fixture(scope="module")
def engine(tmp_path_factory, card):
    add_footage(engine := Engine(Home(tmp_path_factory.mktemp("home"))), card)
    yield engine
    engine.close()


def search(engine, typed, **options):
    return engine.perform(Search(typed, top_k=20, group=False, **options), 60)


def ranges(found):
    return [(hit.path[-8:-4], hit.source_in, hit.source_out) for hit in found.hits]


HERS = [("A001", 100, 700), ("B001", 0, 50)]
NOT_HERS = [("A001", 0, 100), ("A001", 700, FRAMES), ("B001", 50, FRAMES)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("person:Maria", HERS),
        ('person:"MARIA lopez"', HERS),
        ("person:lópez", HERS),
        ("-person:Maria", NOT_HERS),
        ("without Maria", NOT_HERS),
        ("-maria", NOT_HERS),
        ('person:Maria person:"Tom Baker"', [("A001", 400, 700)]),
        ("Maria and Tom Baker", [("A001", 400, 700)]),
        ("Tom Baker but not Maria", [("A001", 700, 900)]),
        ("person:Rose OR person:Will", [("A001", 1000, 1100), ("B001", 300, 400)]),
        ("Will or Rose", [("A001", 1000, 1100), ("B001", 300, 400)]),
        ("Maria", [*HERS, ("A001", 1510, 1520)]),
        ('"Maria"', [("A001", 1510, 1520)]),
        ("ask Maria about the wages", [("A001", 1500, 1550)]),
        ("Maria with a cat", [("A001", 500, 700)]),
        ("Maria's shots", HERS),
        ("maria's cat", [("A001", 500, 700)]),
        ('a cat without Maria folder:"Day 1"', [("A001", 700, 1000)]),
        ("Maria said:wages", [("A001", 160, 170)]),
        ("where Maria talks about wages", [("A001", 160, 170)]),
        ("where Tom Baker talks about wages", [("A001", 1540, 1550)]),
        ("What does Ana say about wages?", [("A001", 160, 170)]),
        ("Tom Baker mentions Maria", [("A001", 1510, 1520)]),
        ('Ana says "wages"', [("A001", 160, 170)]),
        ("Ana", [("A001", 140, 200), ("A001", 1600, 1900)]),
    ],
)
def test_hits_are_the_frames_in_which_she_is_on_screen(engine, typed, expected):
    assert ranges(search(engine, typed)) == expected


def test_a_line_of_a_brief_that_names_her_and_is_not_said_is_a_picture_of_her(engine):
    def beat(line):
        return engine.perform(CutStory("Named", line, dry_run=True), 60).beats[0]

    (hers,) = beat("Maria: with a cat").shots
    assert (hers.path[-8:-4], hers.source_in >= 500, hers.source_out <= 700) == ("A001", True, True)
    assert not beat("Will: with a cat").shots
    assert '"Sunrise" is left out' in " ".join(beat("Sunrise: a cat").notes)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("Maria on a bicycle", [f'someone on a bicycle|person:"{MARIA}"', "maria on a bicycle"]),
        ("find shots of Maria, outside", [f'outside|person:"{MARIA}"', "maria, outside"]),
        ("a dog next to maria", [f'a dog next to someone|person:"{MARIA}"', "a dog next to maria"]),
        ("Where is Maria?", [f'person:"{MARIA}"', "where is maria"]),
        ("close-up of Maria", [f'someone|person:"{MARIA}"|shot:close-up', "close-up of maria"]),
        ("Maria in C0004", [f'clip:c0004|person:"{MARIA}"', "maria|clip:c0004", "maria in c0004"]),
        ("a red rose", ["a red rose"]),
        ("A Red Rose", ["a red rose"]),
        ("white rose", ["white rose"]),
        ("we will win", ["we will win"]),
        ("a garden -rose", ["a garden|rose"]),
        ("a garden -Rose", ["a garden|-person:Rose"]),
        ("a dog with Rose", ["a dog|person:Rose", "a dog with rose"]),
        ("a dog and Rose by a rose", ["a dog and someone by a rose|person:Rose", "a dog and rose by a rose"]),
        ("a red rose -folder:Rose", ["a red rose|-folder:rose"]),
        ("rose in a garden", ["someone in a garden|person:Rose", "rose in a garden"]),
        ("a baker at work", ["a baker at work"]),
        ("man on a horse", ["man on a horse"]),
        ("he talks about Maria", ["he talks about maria"]),
        ("a sign that says Maria", ["a sign that says maria"]),
        ("Why did Maria leave?", ["why did maria leave"]),
    ],
)
def test_a_name_among_plain_words_is_read_by_its_place(engine, typed, readings):
    assert ["|".join(part.text for part in parts) for parts in search(engine, typed).read_as] == readings


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Maria outside", f'Read "maria" as person:"{MARIA}".'),
        ("a red rose", 'Read "rose" as a word. For the person, write person:Rose.'),
        ("person:Tom", '"tom" may be Tom Baker or Tom Reed'),
        ("Tom outside", '"tom" may be Tom Baker or Tom Reed'),
        ("person:Marya", f'Nobody is named "marya". Did you mean person:"{MARIA}"?'),
        ("-person:Zed", 'Nobody is named "zed", so nobody was left out.'),
        ("Ana outside", "The face of Ana is not known."),
        ("Maria says hello", f"The voice of {MARIA} is not known"),
    ],
)
def test_the_answer_says_how_a_name_was_read(engine, typed, note):
    assert any(note in each for each in search(engine, typed).notes)


@pytest.mark.parametrize("typed", ["-person:Maria", "Maria with a cat"])
def test_a_clip_whose_faces_were_not_analysed_is_reported(engine, typed):
    assert ("faces", 2, 1) in [(way.pass_name, way.searched, way.not_searched) for way in search(engine, typed).gaps]


def test_an_exact_name_wins_over_one_that_only_starts_or_looks_alike():
    lookup = NameLookup(["Maria", "María", "Maria Lopez", "Dr Søren O'Neill", "マリア"])
    typed = ["maria", "MARÍA", "marìa", "soren", "o\u2019neill", "dr", "マリア", "マリ"]
    meant = [["Maria"], ["María"], ["Maria", "María"], *[["Dr Søren O'Neill"]] * 2, [], ["マリア"], []]
    assert [sorted(lookup.meant_by(each)) for each in typed] == meant


def test_someone_unnamed_is_found_by_id_and_hits_name_the_others(engine, card):
    *_, stranger = engine.stores.people.seen_in(
        engine.stores.library.locations.identify(card / "Day 1/A001.mp4"), "face"
    )
    (hit,) = search(engine, f"person:{stranger.person.person_id}").hits
    assert (hit.source_in, hit.people) == (2000, ())
    assert [hit.people for hit in search(engine, "person:Maria").hits] == [(MARIA, "Tom Baker"), (MARIA,)]
    assert [hit.speakers for hit in search(engine, "said:wages").hits] == [("Ana",), ("Tom Baker",)]


def test_names_are_completed(engine):
    assert engine.perform(CompleteQuery("a cat -person:mari"), 60) == [f'a cat -person:"{MARIA}"']
    assert engine.perform(CompleteQuery("a cat with mar"), 60) == [f"a cat with {MARIA}"]


def test_a_confined_caller_learns_no_name_from_other_footage(engine, card):
    def confined(request):
        return engine.perform(request, 60, within=str(card / "Day 1"))

    assert confined(CompleteQuery("person:")) == [f'person:"{MARIA}"', "person:Rose", 'person:"Tom Baker"']
    assert confined(CompleteQuery("Tom")) == ["Tom Baker"]
    assert (ranges(found := confined(Search("person:Tom"))), found.notes) == ([("A001", 400, 900)], [])
    assert confined(Search("person:Will")).notes == ['Nobody is named "will". Name them under People.']


def test_exports_name_who_is_in_each_range(engine, card):
    def exported(file_format):
        spans = [(100, 500), (1200, 1300)]
        path = str(card / "Day 1/A001.mp4")
        wanted = [SourceRange(media_id=path, source_in=a, source_out=b, query="q", caption="Hi.") for a, b in spans]
        return engine.perform(Export("Selects", tuple(wanted), file_format), 60).text

    both = f"{MARIA}, Tom Baker"
    assert [row["People"] for row in csv.DictReader(io.StringIO(exported("csv")))] == [both, ""]
    assert [line for line in exported("edl").splitlines() if "PEOPLE" in line] == [f"* PEOPLE: {both}"]
    keywords = ElementTree.fromstring(exported("fcpxml")).iter("keyword")
    assert [each.get("value") for each in keywords] == [f"{MARIA},Tom Baker"]
    timeline = otio.adapters.read_from_string(exported("otio"))
    assert [list(clip.metadata.get("People", [])) for clip in timeline.find_clips()] == [[MARIA, "Tom Baker"], []]
    assert timeline.tracks.markers[0].metadata["Resolve_OTIO"]["Note"] == f"On screen: {both}. Speaking: Ana. Hi."


def test_a_story_does_not_advise_quotes_which_mean_a_spoken_line_there(engine):
    story = engine.perform(CutStory("Named", "Maria", dry_run=True), 60)
    assert story.frames
    assert "double quotes" not in " ".join(story.warnings)
