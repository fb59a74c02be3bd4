"""From a brief to a plan: finds footage for each beat, chooses among it, and lays it out in time."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.core.timebase import nearest_standard_rate, parse_rate
from video_harness.edit.offline import is_offline_note
from video_harness.protocol.briefs import Brief, parse_brief
from video_harness.protocol.stories import StoryOptions
from video_harness.story.casting import Casting
from video_harness.story.drafting import Drafting
from video_harness.story.drafts import Draft, Pace
from video_harness.story.laying import Laying
from video_harness.story.music import Scoring
from video_harness.story.plan import MAX_ALTERNATIVES, Plan, Source
from video_harness.story.shelf import Shelf
from video_harness.story.timelines import StorySelects

_RATE_WITHOUT_VIDEO = Fraction(25)


@dataclass(frozen=True)
class Planner(Confined):
    _caller: Caller
    _drafting: Drafting
    _scoring: Scoring
    _selects: StorySelects
    _shelf: Shelf

    def plan(self, text: str, options: StoryOptions, before: Plan | None) -> Plan:
        """What was swapped in by hand in `before` stays, wherever the beat is still there."""
        brief = Brief() if options.interview else parse_brief(text, as_script=options.script)
        fps = parse_rate(options.fps) if options.fps else None
        music = self._scoring.music(name) if (name := options.music or brief.music) else None
        versions = [
            each for each in self._shelf.plans() if (each.brief, each.options.interview) == (text, options.interview)
        ]
        earlier = [shot for each in [*versions, *filter(None, [before])] for shot in each.shots]
        if options.interview:
            drafts = self._drafting.of_interview(options.interview, options, earlier)
        else:
            drafts = self._drafting.of_brief(brief.lines, options, earlier)
        plan = Plan(
            brief=text,
            options=options,
            fps=fps or _usual_rate(drafts),
            beats=[draft.beat for draft in drafts],
            length_s=options.length_s or brief.length_s,
            music_id=music.select.media_id if music else None,
            made_within=self._shelf.folder,
            notes=[*brief.notes, *(_keep_swaps(drafts, before) if before else ())],
        )
        music_beats = music.beat_frames(plan.fps) if music else []
        arrange(drafts, Pace(plan.fps, options.longest_s), plan.length_s, music_beats)
        if music and plan.frames:
            self._selects.of(plan)  # Says what is amiss with the music.
            plan.music_beats = music_beats[: bisect_left(music_beats, plan.frames) + 1]
        # What is offline is said afresh whenever the story is shown.
        plan.notes += [note for note in self._caller.warnings if not is_offline_note(note)]
        return plan


def arrange(drafts: Sequence[Draft], pace: Pace, length_s: float | None, music_beats: Sequence[int] = ()) -> None:
    """Gives each draft's beat its shots and its alternatives."""
    _cast_and_lay(drafts, pace, pace.frames(length_s) if length_s else None, music_beats)
    holders = defaultdict(list)
    for number, draft in enumerate(drafts, 1):
        for shot in draft.beat.shots:
            holders[shot.source.media_id].append((number, shot.source))
    for own_number, draft in enumerate(drafts, 1):
        taken_by = [_takers(each, own_number, holders) for each in draft.found]
        free = [source for source, numbers in zip(draft.found, taken_by, strict=True) if not numbers]
        if draft.beat.shots:
            draft.beat.alternatives = free[:MAX_ALTERNATIVES]
        elif free:
            draft.beat.notes.append(
                "There is no time left for it. Give it fewer neighbours, or a longer line to cover."
            )
        elif draft.found:
            draft.beat.notes.append(f"It matches only footage that beat {taken_by[0][0]} has. Try other words.")


def _cast_and_lay(drafts: Sequence[Draft], pace: Pace, total_frames: int | None, music_beats: Sequence[int]) -> None:
    """B-roll that finds no room gives its footage back, if the cut runs short."""
    given, left_out = [(draft, list(draft.cast), draft.beat.over) for draft in drafts], set[Draft]()
    while True:
        casting = Casting(drafts, pace, total_frames, left_out)
        lengths = casting.lengths.sections
        Laying(pace, music_beats).lay(casting.sections, lengths, end_is_fixed=total_frames is not None)
        unlaid = {draft for draft in drafts if draft.cast and not draft.beat.shots}
        if not unlaid or sum(lengths) >= (total_frames or 0):
            return
        left_out |= unlaid
        for draft, cast, over in given:
            draft.cast, draft.beat.over, draft.beat.shots = [] if draft in left_out else list(cast), over, []


def _takers(source: Source, own_number: int, holders: Mapping[str, list[tuple[int, Source]]]) -> list[int]:
    """The beats that have it. Another camera is an alternative for the beat that has its line."""
    return [
        number
        for media_id in sorted(source.media_ids)
        for number, held in holders.get(media_id, ())
        if (source.overlaps(held) if number == own_number else source.repeats(held))
    ]


def _usual_rate(drafts: Sequence[Draft]) -> Fraction:
    """That of whoever speaks on camera, since lips show a change of rate most, or else that of most beats."""
    best = [source for draft in drafts for source in draft.found[:1] if source.kind == "video"]
    best = [each for each in best if each.pieces] or [each for each in best if not each.assumed_rate] or best
    rates = Counter(nearest_standard_rate(source.media_fps) for source in best)
    return max(rates, key=rates.__getitem__, default=_RATE_WITHOUT_VIDEO)


def _keep_swaps(drafts: Sequence[Draft], before: Plan) -> Iterator[str]:
    """Casts them in advance, and names those that cannot be kept."""
    for beat in (each for each in before.beats if each.by_hand):
        held = [source for draft in drafts for source in draft.cast]
        draft = next((each for each in drafts if each.beat.text == beat.text and not each.cast), None)
        free = [each for each in (draft.found if draft else ()) if not any(map(each.overlaps, held))]
        kept = dict.fromkeys(each for shot in beat.shots for each in free if each.overlaps(shot.source))
        if draft and kept:
            draft.cast, draft.beat.by_hand = list(kept), True
        else:
            yield f'What was swapped in for "{beat.text}" is not kept, since the beat or its footage has gone.'
