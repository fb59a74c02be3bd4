"""The timeline of a story or of a selects list."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.lists import Lists
from video_harness.core.errors import InvalidRequest, MediaOffline, UnknownMedia
from video_harness.edit.levelling import Leveller, Speaking
from video_harness.edit.position import Level, Position
from video_harness.edit.selecting import Selector
from video_harness.edit.selects import Select
from video_harness.edit.timeline import Timeline, lay_out
from video_harness.protocol.editing import Shaping
from video_harness.protocol.resolve import SourceRange
from video_harness.story.music import Scoring
from video_harness.story.plan import Plan, PlannedBeat, Shot
from video_harness.story.shelf import Kept, Shelf

_SPINE_TRACK, _B_ROLL_TRACK, _MUSIC_TRACK = 1, 2, 2
_UNDER_MUSIC_GAIN = 0.25
"""A picture's own sound is kept for the mix, 12 dB down."""


@dataclass(frozen=True)
class StorySelects(Confined):
    _caller: Caller
    _footage: Footage
    _leveller: Leveller
    _scoring: Scoring
    _selector: Selector

    def of(self, plan: Plan) -> list[Select]:
        """In the order of its beats, with the music last. A clip that has gone leaves a gap, and is named."""
        is_there = cache(self._is_there)
        shots = [(beat, shot) for beat in plan.beats for shot in beat.shots if is_there(shot.source.media_id)]
        ranges = [
            SourceRange(
                media_id=shot.source.media_id,
                **structs.asdict(shot.span),
                frame=shot.source.frame,
                query=beat.text,
                words=shot.source.words,
                confidence=shot.source.confidence,
            )
            for beat, shot in shots
        ]
        bare = self._selector.for_ranges(ranges, Shaping(good_sound=plan.options.good_sound))
        selects = [structs.replace(each, position=_position(plan, *at)) for each, at in zip(bare, shots, strict=True)]
        is_under_music = [plan.music_id and beat.kind == "picture" for beat, _ in shots]
        spoken = self._level(selects, [place for place, is_under in enumerate(is_under_music) if not is_under])
        if selects and plan.music_id and is_there(plan.music_id):
            try:
                music = self._scoring.music(plan.music_id)
            except MediaOffline as error:
                self._caller.warn(f"The music is left out. {error}")
            else:
                bed, notes = self._scoring.lay_under(music, spoken, plan.frames, plan.fps, _MUSIC_TRACK)
                selects.append(bed)
                for note in notes:
                    self._caller.warn(note)
        return selects

    def _level(self, selects: list[Select], places: list[int]) -> list[tuple[str, Speaking]]:
        """Changes those of them that hold speech, and gives that with its clip's name."""
        spoken = list[tuple[str, Speaking]]()
        for speaking in self._leveller.speaking_in([selects[place] for place in places]):
            for place in (places[each] for each in speaking.places):
                if position := selects[place].position:
                    position = structs.replace(position, levels=speaking.levels)
                    selects[place] = structs.replace(selects[place], position=position)
            spoken.append((selects[places[speaking.places[0]]].path.name, speaking))
        if names := ", ".join(dict.fromkeys(name for name, speaking in spoken if not speaking.is_readable)):
            self._caller.warn(f"The speech in {names} is not levelled, since it cannot be read now.")
        return spoken

    def _is_there(self, media_id: str) -> bool:
        try:
            self._footage.named(media_id)
        except UnknownMedia as error:
            self._caller.warn(f"A clip is left out. {error}")
            return False
        return True


def _position(plan: Plan, beat: PlannedBeat, shot: Shot) -> Position:
    is_heard = plan.is_heard(beat, shot)
    return Position(
        record_in=shot.record_in,
        record_frames=shot.record_frames,
        video_track=_SPINE_TRACK if beat.over is None else _B_ROLL_TRACK,
        audio_track=_SPINE_TRACK if is_heard else None,
        levels=(Level(0, _UNDER_MUSIC_GAIN),) if is_heard and plan.music_id and beat.kind == "picture" else (),
    )


@dataclass(frozen=True)
class NamedTimelines(Confined):
    _caller: Caller
    _lists: Lists
    _selector: Selector
    _selects: StorySelects
    _shelf: Shelf

    def of(self, name: str, fps: Fraction | None = None, kind: Literal["story", "list"] | None = None) -> Timeline:
        """A story, or else a list. For watching, so it lacks the warnings about how Resolve would take it."""
        kept = None if kind == "list" else self._shelf.get(name) if kind else self._shelf.find(name)
        if kept and not kind and any(each.name == name for each in self._lists.summaries()):
            self._caller.warn(f"{name!r} names both a story and a selects list. This is the story.")
        if kept and fps not in (None, kept.plan.fps):
            raise InvalidRequest(f"The story {name!r} keeps its own rate. Plan it again to give it another `fps`.")
        timeline = self.of_story(kept) if kept else self._of_list(name, fps)
        for warning in timeline.warnings:
            self._caller.warn(warning)
        return structs.replace(timeline, warnings=list(self._caller.warnings))

    def of_story(self, kept: Kept) -> Timeline:
        if not (selects := self._selects.of(kept.plan)):
            raise InvalidRequest(f"No beat of {kept.name!r} has footage. Change its words, and plan it again.")
        return lay_out(kept.name, selects, kept.plan.fps)

    def _of_list(self, name: str, fps: Fraction | None) -> Timeline:
        revision, selects, _ = self._lists.get(name)
        if not revision:
            known = [each.name for each in self._shelf.summaries()] + [each.name for each in self._lists.summaries()]
            names = ", ".join(map(repr, known))
            raise InvalidRequest(f"No story or selects list is named {name!r}. There are: {names or 'none'}.")
        if not selects:
            raise InvalidRequest(f"The list {name!r} is empty. Add some selects to it.")
        fields = ("media_id", "source_in", "source_out", "frame", "query", "caption", "confidence")
        ranges = [SourceRange(**{field: getattr(select, field) for field in fields}) for select in selects]
        return lay_out(name, self._selector.for_delivery(ranges, Shaping()), fps)
