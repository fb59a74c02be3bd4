"""The things that an editor keeps in the library: how each is read, and some changes to it."""

from dataclasses import dataclass
from random import Random

from msgspec import structs

from benchmarks.soak.caller import Caller
from benchmarks.soak.ledger import Change, State
from video_harness.core.marks import EditorMark
from video_harness.protocol.marks import ListMarks, MarkTarget, RenameTag, SetMarks
from video_harness.protocol.people import ListPeople, NamePerson
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects, EditSelects, GetSelects, ListSelects, RenameSelects
from video_harness.protocol.stories import CutStory, GetStory, Story, Swap

_MOST_HELD = 12
_STORY = "Story"
BRIEFS = ("a cat (1s)\ncoffee (1s)", "coffee (1s)\na cat (1s)\nan astronaut (1s)")


@dataclass(frozen=True)
class _OnClip:
    caller: Caller
    media_id: str


class Selects(_OnClip):
    """One list: its name, and then its ranges."""

    name = "selects"

    def read(self) -> State:
        names = [each.name for each in self.caller.insist(ListSelects()) if each.name.startswith("Selects")]
        ranges = [each for name in names for each in self.caller.insist(GetSelects(name)).ranges]
        return *names, *((each.source_in, each.source_out) for each in ranges)

    def change(self, state: State, chance: Random, serial: int) -> Change:
        name, *spans = state or ["Selects"]
        if len(spans) < chance.randrange(2, _MOST_HELD):
            span = chance.choice(sorted({(start, start + 5) for start in range(2 * _MOST_HELD)} - set(spans)))
            added = SourceRange(media_id=self.media_id, source_in=span[0], source_out=span[1])
            return Change(AddSelects(name, (added,)), (name, *spans, span))
        last = self.caller.insist(GetSelects(name)).ranges[-1].select_id
        return chance.choice(
            [
                Change(EditSelects(name, remove=(last,)), (name, *spans[:-1])),
                Change(EditSelects(name, order=(last,)), (name, spans[-1], *spans[:-1])),
                Change(RenameSelects(name, f"Selects {serial}"), (f"Selects {serial}", *spans)),
            ]
        )


class _Marked(_OnClip):
    @property
    def targets(self) -> tuple[MarkTarget]:
        return (MarkTarget(self.media_id),)

    def mark(self) -> EditorMark:
        clips = self.caller.insist(ListMarks((self.media_id,))).clips
        return clips[0].marks[0] if clips else EditorMark()


class Tags(_Marked):
    name = "tags"

    def read(self) -> State:
        return tuple(sorted(self.mark().tags))

    def change(self, state: State, chance: Random, serial: int) -> Change:
        new = f"tag {serial:06}"
        if len(state) < chance.randrange(1, _MOST_HELD):
            return Change(SetMarks(self.targets, add_tags=(new,)), (*state, new))
        oldest, *others = state
        removal = Change(SetMarks(self.targets, remove_tags=(oldest,)), tuple(others))
        return chance.choice([removal, Change(RenameTag(oldest, new), (*others, new))])


class Rating(_Marked):
    name = "ratings"

    def read(self) -> State:
        return (self.mark().rating,)

    def change(self, state: State, chance: Random, serial: int) -> Change:
        rating = chance.choice([each for each in range(6) if each not in state])
        return Change(SetMarks(self.targets, rating=rating), (rating,))


class Note(_Marked):
    name = "notes"

    def read(self) -> State:
        return (self.mark().note,)

    def change(self, state: State, chance: Random, serial: int) -> Change:
        note = f"Prise n° {serial}"
        return Change(SetMarks(self.targets, note=note, expected_note=state[0]), (note,))


class Name(_OnClip):
    """Of the one face in the clip, whom every new clip shows too."""

    name = "names"

    def read(self) -> State:
        return tuple(each.name for each in self.caller.insist(ListPeople((self.media_id,), "face")))

    def change(self, state: State, chance: Random, serial: int) -> Change:
        (person,) = self.caller.insist(ListPeople((self.media_id,), "face"))
        return Change(NamePerson(person.person_id, f"Astronaut {serial}"), (f"Astronaut {serial}",))


@dataclass(frozen=True)
class Plan:
    """A story's shots and alternatives. A dry run says what a change should make of them."""

    caller: Caller
    scope: str
    name = "stories"

    def planning(self, brief: str) -> CutStory:
        return CutStory(_STORY, brief, scope=(self.scope,))

    def read(self) -> State:
        return _state_of(self.caller.insist(GetStory(_STORY)))

    def change(self, state: State, chance: Random, serial: int) -> Change:
        request = CutStory(_STORY, swap=Swap(1)) if chance.random() < 0.8 else self.planning(chance.choice(BRIEFS))
        return Change(request, _state_of(self.caller.insist(structs.replace(request, dry_run=True))))


def _state_of(story: Story) -> State:
    return tuple(
        (beat.text, each.media_id, each.source_in) for beat in story.beats for each in [*beat.shots, *beat.alternatives]
    )
