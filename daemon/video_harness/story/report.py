"""A plan as the editor is shown it, with every way in which it falls short of its brief."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from msgspec import structs

from video_harness.core.listing import some_of
from video_harness.core.timebase import FrameRange
from video_harness.protocol.stories import Beat, Story, StoryRange, StoryShot
from video_harness.search.spans import complement, intersection, union
from video_harness.story.drafts import Pace
from video_harness.story.plan import Plan, PlannedBeat, Shot, Source

_MOST_LISTED = 6
_NAME_CHARACTERS = 40


def story_of(name: str, revision: int, plan: Plan, paths: Mapping[str, str]) -> Story:
    """`paths` says where each media lies now, and lacks those that have gone."""
    repeats = _repeats(plan)
    beats = [
        Beat(
            number=number,
            text=beat.text,
            kind=beat.kind,
            over=None if beat.over is None else beat.over + 1,
            wanted_s=beat.wanted_s,
            duration_s=seconds(plan, beat.frames),
            shots=[_shown_shot(plan, shot, paths) for shot in beat.shots],
            alternatives=[_shown(source, _best_of(source), paths) for source in beat.alternatives],
            notes=list(dict.fromkeys([*beat.notes, *_notes_on(plan, beat, paths), *repeats[number]])),
        )
        for number, beat in enumerate(plan.beats, 1)
    ]
    notes = (
        f"{_named(beat)}{' is not filled' * (not beat.shots)}. {' '.join(beat.notes)}" for beat in beats if beat.notes
    )
    return Story(
        name=name,
        revision=revision,
        brief=plan.brief,
        options=plan.options,
        fps=plan.fps,
        frames=plan.frames,
        duration_s=seconds(plan, plan.frames),
        beats=beats,
        warnings=list(dict.fromkeys([*notes, *_notes_on_the_whole(plan), *plan.notes])),
    )


def seconds(plan: Plan, frames: int) -> float:
    return round(float(frames / plan.fps), 2)


def _off_beat_cuts(plan: Plan) -> Iterator[str]:
    """A line ends where its words do, so only the cuts into a picture or out of one count."""
    music_beats = plan.music_beats
    pictures = [shot for beat in plan.beats if beat.kind == "picture" for shot in beat.shots]
    cuts = {end for shot in pictures for end in (shot.record_in, shot.record_out)} - {0, plan.frames}
    if music_beats and (off := sorted(cut for cut in cuts - {*music_beats} if music_beats[0] < cut < music_beats[-1])):
        places = some_of([f"{seconds(plan, cut):g} s" for cut in off], _MOST_LISTED)
        yield f"The cut misses the music's beat at {places}, where a line, a length or the footage leaves no room."


def _named(beat: Beat) -> str:
    text = beat.text if len(beat.text) <= _NAME_CHARACTERS else beat.text[: _NAME_CHARACTERS - 1] + "…"
    return f"Beat {beat.number} ({text})"


def _best_of(source: Source) -> FrameRange:
    if source.pieces:
        return source.pieces[0].extended_to(source.pieces[-1])
    return source.clean if source.clean.frames else source.reach


def _shown(source: Source, span: FrameRange, paths: Mapping[str, str]) -> StoryRange:
    return StoryRange(
        media_id=source.media_id,
        path=paths.get(source.media_id, source.path),
        kind=source.kind,
        source_in=span.source_in,
        source_out=span.source_out,
        media_fps=source.media_fps,
        frame=source.frame if source.frame in span else span.middle,
        duration_s=round(float(span.frames / source.media_fps), 2),
        framing=source.framing,
        words=source.words,
    )


def _shown_shot(plan: Plan, shot: Shot, paths: Mapping[str, str]) -> StoryShot:
    shown = structs.replace(_shown(shot.source, shot.span, paths), duration_s=seconds(plan, shot.record_frames))
    return StoryShot(**structs.asdict(shown), record_in=shot.record_in, record_out=shot.record_out)


def _notes_on(plan: Plan, beat: PlannedBeat, paths: Mapping[str, str]) -> Iterator[str]:
    if beat.shots and beat.wanted_s and beat.frames != (wanted := Pace(plan.fps).frames(beat.wanted_s)):
        yield f"It lasts {seconds(plan, beat.frames):g} s, not {beat.wanted_s:g}: {_why_not(plan, beat, wanted)}."
    for shot in beat.shots:
        source, name = shot.source, PurePath(shot.source.path).name
        yield from source.notes
        if source.media_id not in paths:
            yield f"{source.path} has been moved, changed or deleted. Index the folder that holds it now."
        if blemishes := dict.fromkeys(each.what for each in source.blemishes if each.span.overlaps(shot.span)):
            yield f"Some of its frames from {name} are {' and '.join(blemishes)}."
        if source.has_sound and beat.over is None and not plan.is_heard(beat, shot):
            yield f"The sound of {name} is left out, since the cut falls in the middle of a sentence."


def _why_not(plan: Plan, beat: PlannedBeat, wanted: int) -> str:
    if beat.kind == "speech":
        return "no word is clipped" if beat.frames > wanted else "that is all there is before the next word or cut"
    pace = Pace(plan.fps, plan.options.longest_s)
    if beat.frames < wanted and not beat.alternatives and sum(pace.whole(shot.source) for shot in beat.shots) < wanted:
        return "no more footage matches"
    return "the running time comes first" if beat.over is None else "it has to fit the line that it covers"


def _repeats(plan: Plan) -> dict[int, list[str]]:
    notes, earlier = defaultdict[int, list[str]](list), defaultdict[str, list[tuple[int, Shot]]](list)
    for number, beat in enumerate(plan.beats, 1):
        for shot in beat.shots if beat.kind == "picture" else ():
            for other_number, other in earlier[shot.source.setup][:1]:
                is_same = shot.source.media_id == other.source.media_id and shot.span.overlaps(other.span)
                what = "some of the same frames" if is_same else "more of the same shot, or a retake of it"
                notes[number].append(f"{PurePath(shot.source.path).name} shows {what}, after beat {other_number}.")
            earlier[shot.source.setup].append((number, shot))
    return notes


def _notes_on_the_whole(plan: Plan) -> Iterator[str]:
    if not plan.frames:
        return
    if plan.length_s and plan.frames != (wanted := Pace(plan.fps).frames(plan.length_s)):
        why = (
            "no more footage matches. Add a beat, or use broader words"
            if plan.frames < wanted
            else "its lines are kept whole, and each picture needs a moment. Remove a beat"
        )
        yield f"The cut runs {seconds(plan, plan.frames):g} s, not {plan.length_s:g}: {why}."
    seen = union(FrameRange(shot.record_in, shot.record_out) for shot in plan.shots if shot.source.kind != "sound")
    if black := intersection([FrameRange(0, plan.frames)], complement(seen)):
        gaps = [f"{seconds(plan, gap.source_in):g} to {seconds(plan, gap.source_out):g} s" for gap in black]
        places = some_of(gaps, _MOST_LISTED)
        yield f"There is no picture from {places}. Name B-roll for the line that is heard there."
    if not (plan.music_id or any(plan.is_heard(beat, shot) for beat in plan.beats for shot in beat.shots)):
        yield "The cut is silent. Add a spoken line, or `music`."
    yield from _off_beat_cuts(plan)
