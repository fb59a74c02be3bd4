"""Decides which footage each beat gets. No frame goes to two beats, nor does a line that two cameras heard."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from video_harness.edit.rated import stars_earn
from video_harness.story.drafts import Draft, Pace, Section
from video_harness.story.ladders import Claim, shared
from video_harness.story.plan import Source

# Each is weighed against a hit's confidence.
_LIKE_FRAMING_COSTS = 0.12
_SAME_CLIP_COSTS = 0.04
_SHORTNESS_COSTS = 0.15
_BLEMISH_COSTS = 0.3
_REPEAT_COSTS = 2
_RATED_0_COSTS = 5


@dataclass
class Lengths:
    sections: list[int]
    pictures: dict[Draft, int]


class Casting:
    def __init__(self, drafts: Sequence[Draft], pace: Pace, total_frames: int | None, left_out: Set[Draft]) -> None:
        self._drafts, self._pace, self._total_frames = drafts, pace, total_frames
        self._held = defaultdict[str, list[Source]](list)
        self._setups = set[str]()
        for draft in drafts:
            for source in draft.cast:
                self._hold(source)
        # Lines go first, and then the beats with the least choice.
        for place, draft in sorted(
            enumerate(drafts), key=lambda each: (each[1].beat.kind != "speech", _choice(each[1]))
        ):
            if not draft.cast and draft not in left_out:
                self._take_best(place, self._free(draft))
        self.sections = self._in_sections()
        while self._add_shots():
            pass
        self.lengths = self._shared_out({draft: draft.claim(pace) for draft in self._pictures()})

    def _hold(self, source: Source) -> None:
        self._held[source.media_id].append(source)
        self._setups.add(source.setup)

    def _free(self, draft: Draft) -> list[Source]:
        return [each for each in draft.found if not self._is_held(each) and (each.pieces or self._pace.whole(each))]

    def _is_held(self, source: Source) -> bool:
        return any(source.repeats(held) for media_id in source.media_ids for held in self._held[media_id])

    def _take_best(self, place: int, sources: Sequence[Source]) -> bool:
        if not sources:
            return False
        earlier = (draft.cast[-1] for draft in self._drafts[place::-1] if draft.cast)
        later = (draft.cast[0] for draft in self._drafts[place + 1 :] if draft.cast)
        neighbours = [*filter(None, [next(earlier, None), next(later, None)])]
        self._drafts[place].cast.append(best := max(sources, key=lambda source: self._merit(source, neighbours)))
        self._hold(best)
        return True

    def _merit(self, source: Source, neighbours: Sequence[Source]) -> float:
        if source.pieces:
            return _worth(source) - _BLEMISH_COSTS * bool(source.blemishes)
        pace = self._pace
        return (
            _worth(source)
            - _REPEAT_COSTS * (source.setup in self._setups)
            - _BLEMISH_COSTS * (pace.clean(source) < pace.short)
            - _SHORTNESS_COSTS * (1 - min(1, pace.clean(source) / pace.usual))
            - _LIKE_FRAMING_COSTS * sum(each.framing == source.framing for each in neighbours if each.framing)
            - _SAME_CLIP_COSTS * sum(each.media_id == source.media_id for each in neighbours)
        )

    def _in_sections(self) -> list[Section]:
        sections, covered = list[Section](), dict[int, Section]()
        for place, draft in enumerate(self._drafts):
            if not draft.cast:
                continue
            if draft.beat.kind == "speech":
                last = sections[-1] if sections else None
                if last and draft.is_narration and not (last.is_on_camera or last.pictures):
                    last.lines.append(draft)
                else:
                    sections.append(Section([draft], []))
                covered[place] = sections[-1]
            elif draft.beat.over is not None and draft.beat.over in covered:
                covered[draft.beat.over].pictures.append(draft)
            else:
                draft.beat.over = None
                sections.append(Section([], [draft]))
        for section in [each for each in sections if each.lines and not each.is_on_camera]:
            self._draw_pictures_over(section, sections)
        return sections

    def _draw_pictures_over(self, narration: Section, sections: list[Section]) -> None:
        """Narration is never left over black while a picture stands next to it: the next ones, or else the last."""
        pace, own = self._pace, list(narration.pictures)

        def lasts(draft: Draft) -> int:
            frames = self._hopeful_claim(draft).ladder.clean
            return frames if draft in own or draft.beat.wanted_s else min(frames, pace.long)

        for step in (1, -1):
            while sum(map(lasts, narration.pictures)) < narration.spoken_frames(pace):
                beside = sections.index(narration) + step
                if not 0 <= beside < len(sections) or sections[beside].lines:
                    break
                (picture,) = sections.pop(beside).pictures
                picture.beat.over = self._drafts.index(narration.lines[0])
                narration.pictures.insert(len(narration.pictures) if step > 0 else 0, picture)

    def _pictures(self) -> Iterator[Draft]:
        return (draft for section in self.sections for draft in section.pictures)

    def _spare(self, draft: Draft) -> tuple[list[Source], list[Source]]:
        """What else it could take that is long enough: from new shots, and from those that the cut has already."""
        free = [source for source in self._free(draft) if self._pace.whole(source) >= self._pace.short]
        fresh = [source for source in free if source.setup not in self._setups]
        return fresh, [source for source in free if source.setup in self._setups]

    def _hopeful_claim(self, draft: Draft) -> Claim:
        return draft.claim(self._pace, *self._spare(draft))

    def _add_shots(self) -> bool:
        """One more for each beat that needs it, so that the first beat cannot take all that the others could use."""
        pace, added = self._pace, False
        lengths = self._shared_out({draft: self._hopeful_claim(draft) for draft in self._pictures()})
        for draft, frames in lengths.pictures.items():
            fresh, repeats = self._spare(draft)
            if frames > sum(map(pace.whole, draft.cast)):
                wanted = fresh + repeats
            elif frames > sum(min(pace.long, pace.of_shot(source).ladder.clean) for source in draft.cast):
                wanted = [source for source in fresh if pace.clean(source) >= pace.short]
            else:
                continue
            added |= self._take_best(self._drafts.index(draft), wanted)
        return added

    def _shared_out(self, claims: dict[Draft, Claim]) -> Lengths:
        pace, total = self._pace, self._total_frames
        own = [[claims[draft] for draft in section.pictures] for section in self.sections]
        whole = [section.claim(pace, pictures) for section, pictures in zip(self.sections, own, strict=True)]
        lengths = Lengths([claim.natural for claim in whole] if total is None else shared(total, whole), {})
        for section, frames, pictures in zip(self.sections, lengths.sections, own, strict=True):
            each = shared(section.picture_frames(pace, frames, pictures), pictures)
            lengths.pictures.update(zip(section.pictures, each, strict=True))
        return lengths


def _worth(source: Source) -> float:
    if source.rating == 0:
        return source.confidence - _RATED_0_COSTS
    return source.confidence + stars_earn(source.rating)


def _choice(draft: Draft) -> int:
    return len({source.setup for source in draft.found if source.rating != 0})
