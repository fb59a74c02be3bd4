"""Choosing and timing shots, apart from any search."""

from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import FrameRange
from video_harness.protocol.stories import StoryOptions, Swap
from video_harness.story.drafts import Draft, Pace
from video_harness.story.plan import Blemish, Plan, PlannedBeat, Source
from video_harness.story.planner import arrange
from video_harness.story.report import story_of
from video_harness.story.swapping import swapped

FPS = Fraction(25)
RATES = [FPS, Fraction(24000, 1001), Fraction(30000, 1001), Fraction(60), Fraction(12)]


def hit(name, frames=250, **more):
    reach = FrameRange(100, 100 + frames)
    fields = {"kind": "video", "media_fps": FPS, "reach": reach, "clean": reach, "frame": reach.middle, "setup": name}
    return Source(media_id=name, path=f"/{name}.mov", **fields | more)


def picture(*found, **beat):
    return Draft(PlannedBeat(text="a picture", kind="picture", **beat), list(found))


def take(name, frames, silence=0, **more):
    return hit(name, frames + silence, pieces=(FrameRange(100, 100 + frames),), has_sound=True, **more)


def line(*takes, **beat):
    return Draft(PlannedBeat(text="a line", kind="speech", **beat), list(takes))


def planned(*drafts, length_s=None, music_beats=(), fps=FPS):
    arrange(drafts, Pace(fps), length_s, music_beats)
    beats = [each.beat for each in drafts]
    return Plan(brief="", options=StoryOptions(), fps=fps, beats=beats, length_s=length_s, music_beats=[*music_beats])


def layout(plan):
    return [(shot.source.media_id, shot.record_in, shot.record_out) for shot in plan.shots]


def said_of(plan):
    return " ".join(story_of("", 0, plan, {each: each for each in plan.media_ids}).warnings)


hits = st.lists(st.tuples(st.integers(0, 11), st.integers(1, 400), st.sampled_from(RATES)), max_size=4)
beats = st.lists(st.tuples(st.sampled_from(["picture", "over", "video", "sound"]), st.none() | st.floats(0.1, 9), hits))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(beats, st.none() | st.integers(1, 60), st.sampled_from([(), range(0, 4000, 13)]), st.sampled_from(RATES))
def test_any_brief_gives_shots_that_stay_in_their_hits_keep_their_lines_and_never_collide(beats, length_s, music, fps):
    drafts, spoken = [], None
    for kind, wanted_s, found in beats[:8]:
        if kind in ("picture", "over"):
            spoken = spoken if kind == "over" else None
            sources = [hit(str(clip), frames, media_fps=rate) for clip, frames, rate in found]
            drafts.append(picture(*sources, wanted_s=wanted_s, over=spoken))
        else:
            spoken = len(drafts)
            takes = [take(str(clip), frames, 20, kind=kind, media_fps=rate) for clip, frames, rate in found]
            drafts.append(line(*takes, wanted_s=wanted_s))
    plan = planned(*drafts, length_s=length_s, music_beats=music, fps=fps)
    for shot in plan.shots:
        assert shot.record_frames > 0
        assert shot.span.clamped_to(shot.source.reach) == shot.span
        assert all(piece.clamped_to(shot.span) == piece for piece in shot.source.pieces)
        assert shot.record_frames <= max(1, shot.source.record_frames(shot.span, fps))
    assert not any(one.source.overlaps(other.source) for one, other in combinations(plan.shots, 2))
    for is_b_roll in (False, True):
        track = [shot for beat in plan.beats if (beat.over is not None) == is_b_roll for shot in beat.shots]
        track.sort(key=lambda shot: shot.record_in)
        assert all(one.record_out <= other.record_in for one, other in pairwise(track))
    assert all(draft.beat.shots or draft.beat.notes for draft in drafts if draft.found)
    if length_s and 0 < plan.frames < Pace(fps).frames(length_s):
        assert "no more footage matches. Add a beat" in said_of(plan)
        pictures = [beat for beat in plan.beats if beat.kind == "picture" and beat.over is None]
        assert not any(Pace(fps).whole(each) >= Pace(fps).short for beat in pictures for each in beat.alternatives)


@pytest.mark.parametrize("fps", RATES)
def test_the_running_time_is_met_to_the_frame_with_several_shots_to_a_beat(fps):
    many = [hit(f"b{number}", 200, media_fps=rate) for number, rate in enumerate(RATES)]
    plan = planned(picture(hit("a", 60)), picture(*many), picture(hit("c"), wanted_s=5), length_s=45, fps=fps)
    assert (plan.frames, plan.beats[2].frames) == (round(45 * fps), round(5 * fps))
    assert all(one.record_out == other.record_in for one, other in pairwise(plan.shots))


def test_b_roll_that_finds_no_room_gives_its_footage_back():
    drafts = picture(hit("a", 24), hit("b", 1)), line(take("c", 1)), picture(hit("a", 7), over=1)
    assert layout(planned(*drafts, length_s=1)) == [("a", 0, 24), ("c", 24, 25)]


def test_flawed_frames_are_taken_last_and_named():
    def shaky():
        return picture(hit("a", clean=FrameRange(250, 350), blemishes=(Blemish(FrameRange(100, 250), "shaky"),)))

    plan = planned(shaky(), picture(hit("b", 300)), length_s=16)
    assert [shot.span for shot in plan.shots] == [FrameRange(250, 350), FrameRange(100, 400)]
    assert "shaky" not in said_of(plan)
    plan = planned(shaky(), picture(hit("b", 300)), length_s=18)
    assert plan.beats[0].shots[0].span == FrameRange(200, 350)
    assert "frames from a.mov are shaky" in said_of(plan)


def test_a_shot_goes_to_the_beat_that_has_no_other_and_the_rest_are_told():
    plan = planned(picture(hit("dog"), hit("other", confidence=0.6)), picture(hit("dog")), picture(hit("dog")))
    assert layout(plan) == [("other", 0, 100), ("dog", 100, 200)]
    assert "Beat 3 (a picture) is not filled. It matches only footage that beat 2 has" in said_of(plan)
    assert "The cut is silent" in said_of(plan)


def test_a_like_framing_or_a_retake_gives_way_to_a_hit_that_is_nearly_as_good():
    choices = hit("retake", setup="a"), hit("wide", framing="wide", confidence=0.9), hit("near", confidence=0.85)
    plan = planned(picture(hit("a", framing="wide")), picture(*choices))
    assert [name for name, *_ in layout(plan)] == ["a", "near"]


def test_each_length_that_is_not_met_is_named():
    plan = planned(picture(hit("a", 50), wanted_s=5), line(take("b", 100), wanted_s=2), length_s=30)
    for words in ("2 s, not 5: no more footage", "4 s, not 2: no word is clipped", "runs 6 s, not 30"):
        assert words in said_of(plan)


def test_b_roll_covers_a_speaker_who_has_been_seen():
    plan = planned(line(take("maria", 200)), picture(hit("boats"), over=0), picture(hit("sea")))
    assert layout(plan) == [("maria", 0, 200), ("boats", 38, 200), ("sea", 200, 300)]


def test_narration_lies_under_the_pictures_after_it_or_else_before():
    plan = planned(picture(hit("a")), line(take("voice", 150, kind="sound")), picture(hit("b")))
    assert layout(plan) == [("a", 0, 100), ("voice", 100, 250), ("b", 100, 250)]
    plan = planned(picture(hit("a")), line(take("voice", 150, kind="sound")))
    assert layout(plan) == [("a", 0, 150), ("voice", 0, 150)]
    assert "no picture from 2 to 6 s" in said_of(planned(picture(hit("a", 50)), line(take("v", 150, kind="sound"))))


def test_no_pause_is_opened_in_an_interview_to_meet_a_beat():
    first, second = line(take("a", 96, kind="sound")), line(take("b", 90, kind="sound"))
    first.runs_on = True
    plan = planned(first, picture(hit("c"), over=0), second, picture(hit("d"), over=2), music_beats=range(0, 500, 13))
    assert layout(plan)[:3] == [("a", 0, 96), ("c", 0, 96), ("b", 96, 186)]


def test_cuts_fall_on_the_beat_and_the_running_time_stays():
    drafts = picture(hit("a"), hit("b")), line(take("maria", 110, 30)), picture(hit("c"), over=1), picture(hit("d"))
    plan = planned(*drafts, length_s=22, music_beats=range(0, 1000, 13))
    assert (plan.frames, len(layout(plan))) == (550, 5)
    assert {shot.record_in % 13 for shot in plan.shots} == {0}


def test_a_pictures_own_sound_never_clips_a_sentence():
    plan = planned(picture(hit("a", has_sound=True, speech=(FrameRange(150, 200),))))
    assert not plan.is_heard(plan.beats[0], plan.beats[0].shots[0])
    assert "The sound of a.mov is left out" in said_of(plan)


def test_a_swap_moves_nothing_else_and_goes_round_the_alternatives():
    first = planned(picture(hit("a"), hit("b", confidence=0.9)), picture(hit("c"), hit("brief", 60)))
    second = swapped(first, Swap(1))
    assert layout(second) == [("b", 0, 100), ("c", 100, 200)]
    assert structs.replace(swapped(second, Swap(1)).beats[0], by_hand=False) == first.beats[0]
    assert layout(swapped(first, Swap(2))) == [("a", 0, 100), ("brief", 100, 160), ("c", 160, 200)]
    with pytest.raises(InvalidRequest, match="no alternative 2"):
        swapped(first, Swap(1, 2))
    with pytest.raises(InvalidRequest, match=r"Beat 1 has no alternatives\. Change"):
        swapped(planned(picture(hit("a"))), Swap(1))


def test_a_shot_that_shares_its_place_with_a_short_alternative_can_have_it_back():
    first = planned(picture(hit("c"), hit("brief", 60)))
    shared = swapped(first, Swap(1))
    assert [each.media_id for each in shared.beats[0].alternatives] == ["c"]
    for shot in (1, 2):
        assert structs.replace(swapped(shared, Swap(1, 1, shot)).beats[0], by_hand=False) == first.beats[0]


def test_a_cut_that_a_swap_adds_is_held_against_the_music():
    plan = planned(picture(hit("c"), hit("brief", 60)), music_beats=range(0, 200, 25))
    assert "music's beat" not in said_of(plan)
    assert "misses the music's beat at 2.4 s" in said_of(swapped(plan, Swap(1)))


@pytest.mark.parametrize(("beat", "source"), [(picture, hit), (line, take)])
def test_a_rating_decides_among_like_hits_and_0_comes_last(beat, source):
    def chosen(first, second):
        return layout(planned(beat(source("a", 100, **first), source("b", 100, **second))))[0][0]

    assert chosen({}, {"rating": 5, "confidence": 0.95}) == chosen({"rating": 3}, {"rating": 4}) == "b"
    assert chosen({}, {"rating": 5, "confidence": 0.6}) == "a"
    assert chosen({"rating": 0}, {"confidence": 0.3, "blemishes": (Blemish(FrameRange(100, 200), "shaky"),)}) == "b"


def test_another_take_is_held_to_the_same_length_or_refused():
    plan = planned(line(take("a", 100), take("shorter", 90, 30), take("longer", 120)), picture(hit("b")))
    assert layout(swapped(plan, Swap(1))) == [("shorter", 0, 100), ("b", 100, 200)]
    with pytest.raises(InvalidRequest, match=r"lasts 4\.8 s, and beat 1 has 4\.0"):
        swapped(plan, Swap(1, 2))
