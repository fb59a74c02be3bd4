"""Puts one of a beat's alternatives in place of a shot, and moves nothing else."""

import copy

from video_harness.core.errors import InvalidRequest
from video_harness.protocol.stories import Swap
from video_harness.story.drafts import Pace
from video_harness.story.laying import picture_shot, spoken_shots
from video_harness.story.plan import Plan, PlannedBeat, Shot, Source


def swapped(plan: Plan, swap: Swap) -> Plan:
    """What it replaces goes to the end of the alternatives, so the same swap made again tries the next one."""
    _check_place("The story has", "beat", swap.beat, len(plan.beats))
    plan = copy.deepcopy(plan)
    beat, pace = plan.beats[swap.beat - 1], Pace(plan.fps, plan.options.longest_s)
    _check_place(f"Beat {swap.beat} has", "alternative", swap.alternative, len(beat.alternatives))
    _check_place(f"Beat {swap.beat} has", "shot", swap.shot, len(beat.shots))
    source, old = beat.alternatives.pop(swap.alternative - 1), beat.shots[swap.shot - 1]
    if beat.kind == "speech":
        beat.shots = _in_place_of_line(source, beat, pace, swap)
    elif place := next((place for place, shot in enumerate(beat.shots) if shot.source == source), None):
        # It gave up its start to an alternative that was too short, and now has it back.
        old, rest = beat.shots[place - 1 : place + 1]
        whole = picture_shot(source, old.record_in, old.record_frames + rest.record_frames, pace)
        beat.shots[place - 1 : place + 1] = [whole]
    else:
        beat.shots[swap.shot - 1 : swap.shot] = _in_place_of_picture(source, old, pace)
    if old.source not in beat.alternatives:
        beat.alternatives.append(old.source)
    beat.by_hand = True
    return plan


def _check_place(owner_has: str, noun: str, number: int, count: int) -> None:
    if not count:
        raise InvalidRequest(f"{owner_has} no {noun}s. Change its words, and plan the story again.")
    if number > count:
        raise InvalidRequest(f"{owner_has} no {noun} {number}. Give one from 1 to {count}.")


def _in_place_of_picture(source: Source, old: Shot, pace: Pace) -> list[Shot]:
    """One that is too short is followed by enough of the old shot to be worth seeing."""
    frames = min(old.record_frames, max(1, pace.whole(source)))
    if frames == old.record_frames:
        return [picture_shot(source, old.record_in, frames, pace)]
    frames = min(frames, max(old.record_frames - pace.short, (old.record_frames + 1) // 2))
    return [
        picture_shot(source, old.record_in, frames, pace),
        picture_shot(old.source, old.record_in + frames, old.record_frames - frames, pace),
    ]


def _in_place_of_line(source: Source, beat: PlannedBeat, pace: Pace, swap: Swap) -> list[Shot]:
    """A shorter line is held for the difference, unless it is only heard, when the pictures simply run on."""
    least = sum(pace.spoken(source))
    most, is_unseen = least + pace.silence_after(source), beat.shots[0].source.kind == "sound" or beat.is_voice_over
    if not swap.refit and (least > beat.frames or (most < beat.frames and not is_unseen)):
        raise InvalidRequest(
            f"That take of the line lasts {float(least / pace.fps):.1f} s, and beat {swap.beat} has "
            f"{float(beat.frames / pace.fps):.1f} s. Use `refit` to plan the other beats around it."
        )
    return spoken_shots(source, beat.shots[0].record_in, max(least, min(most, beat.frames)), pace)
