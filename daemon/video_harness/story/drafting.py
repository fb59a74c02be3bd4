"""Finds what could fill each line of a brief, and says why where nothing can."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.core.errors import InvalidRequest
from video_harness.core.timebase import FrameRange
from video_harness.edit.selecting import Selector
from video_harness.edit.selects import Select
from video_harness.protocol.briefs import Line
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.searching import Hit
from video_harness.protocol.stories import StoryOptions
from video_harness.search.same_event import SameEvent
from video_harness.story.bites import Bites
from video_harness.story.cutaways import Cutaways
from video_harness.story.drafts import Draft
from video_harness.story.pictures import Pictures, is_spoken
from video_harness.story.plan import PlannedBeat, Shot, Source

_HITS_LOOKED_AT = 30
_WORDS_READ_PER_S = 2.5
_SHORTEST_READING_S = 2
_WORTH_COVERING_S = 2
"""B-roll over a shorter line would only flash past."""


@dataclass(frozen=True)
class Drafting:
    _bites: Bites
    _caller: Caller
    _cutaways: Cutaways
    _footage: Footage
    _pictures: Pictures
    _same_event: SameEvent
    _selector: Selector

    def of_brief(self, lines: Sequence[Line], options: StoryOptions, earlier: Sequence[Shot]) -> list[Draft]:
        """`earlier` are the shots that this brief has given before."""
        drafts, spoken = list[Draft](), None
        has_no_picture = all(line.kind == "speech" for line in lines)
        for place, line in enumerate(lines):
            self._caller.job.advance("finding footage", place / len(lines))
            try:
                draft = (self._spoken if line.kind == "speech" else self._seen)(line, options, earlier)
            except InvalidRequest as error:
                raise type(error)(f'In the beat "{line.text}": {error}') from error
            if line.is_cover:
                draft.beat.over = spoken
            else:
                spoken = len(drafts) if draft.beat.kind == "speech" else None
            drafts.append(draft)
            if draft.beat.kind == "speech" and not any(each.is_cover for each in lines[place + 1 : place + 2]):
                is_unseen = line.is_voice_over or any(source.kind == "sound" for source in draft.found[:1])
                if options.cutaways or options.script or (has_no_picture and is_unseen):
                    drafts += self._proposed(draft, len(drafts) - 1, options, earlier)
        self._note_other_recordings([draft for draft in drafts if draft.beat.kind == "speech"])
        return drafts

    def of_interview(self, interview: str, options: StoryOptions, earlier: Sequence[Shot]) -> list[Draft]:
        drafts, sentences = list[Draft](), self._bites.sentences_in(interview, options)
        for place, source in enumerate(sentences):
            self._caller.job.advance("finding footage", place / len(sentences))
            beat = PlannedBeat(text=source.words or "", kind="speech")
            drafts.append(draft := Draft(beat, [source], runs_on=place + 1 < len(sentences)))
            drafts += self._proposed(draft, len(drafts) - 1, options, earlier)
        return drafts

    def _note_other_recordings(self, lines: Sequence[Draft]) -> None:
        media_ids = sorted({source.media_id for draft in lines for source in draft.found})
        clips = {media_id: clip for media_id in media_ids if (clip := self._footage.clip(media_id))}

        def heard_in(source: Source) -> Iterator[tuple[str, FrameRange]]:
            """Its middle half, since the silence at the ends of one line reaches into the next."""
            span = source.pieces[0].extended_to(source.pieces[-1])
            span = FrameRange(span.source_in + span.frames // 4, span.source_out - span.frames // 4)
            for other in clips.values() if source.media_id in clips else ():
                if there := self._same_event.span_in(other, clips[source.media_id], span):
                    yield other.media_id, there

        for draft in lines:
            draft.found = [structs.replace(source, heard_in=tuple(heard_in(source))) for source in draft.found]

    def _seen(self, line: Line, options: StoryOptions, earlier: Sequence[Shot]) -> Draft:
        """A line that is no picture but is said, as `said:harbour` is, becomes a spoken one."""
        beat = PlannedBeat(text=line.text, kind="picture", wanted_s=line.length_s)
        hits = self._selector.hits(line.text, options.scope, _HITS_LOOKED_AT, group=True, in_brief=True)
        if found := self._pictures.sources(hits, earlier):
            return Draft(beat, found)
        takes = [take for hit in hits for take in (hit, *hit.similar)]
        if not line.is_cover and (found := self._bites.sources(takes, "", options, earlier)):
            beat.kind = "speech"
            beat.notes += ["No picture matches, so a line that says it is used."] * ("said:" not in line.text.lower())
        else:
            beat.notes.append(_why_no_picture(hits))
        return Draft(beat, found)

    def _spoken(self, line: Line, options: StoryOptions, earlier: Sequence[Shot]) -> Draft:
        beat = PlannedBeat(text=line.text, kind="speech", wanted_s=line.length_s, is_voice_over=line.is_voice_over)
        is_known = bool(line.speaker and self._bites.knows(line.speaker))
        hits = self._bites.hits(line, options.scope, loosely=False) or self._bites.hits(
            line, options.scope, loosely=True
        )
        if found := self._bites.sources(hits, line.text, options, earlier):
            if line.speaker and not is_known:
                beat.notes.append(f"No voice is named {line.speaker}, so the line is taken whoever says it.")
            return Draft(beat, found)
        if line.may_be_picture and not is_known and (seen := self._seen_instead(line, options, earlier)).found:
            return seen
        whoever = f"{line.speaker} is not" if is_known else "Nobody is"
        beat.notes.append(f"{whoever} heard to say it. Check the words, and that the clip has had the speech pass.")
        return Draft(beat, [])

    def _seen_instead(self, line: Line, options: StoryOptions, earlier: Sequence[Shot]) -> Draft:
        """A line such as `Maria: at the window` asks for a picture of her, if her face is known."""
        is_seen = bool(line.speaker and self._bites.knows(line.speaker, "face"))
        # A capital that opens a query would not tell Will from "will".
        text = f"shot of {str(line.speaker).title()} {line.text}" if is_seen else line.text
        draft = self._seen(replace(line, text=text, is_cover=True), options, earlier)
        draft.beat.notes.append("Nobody says it, so it is taken as a picture.")
        if line.speaker and not is_seen:
            draft.beat.notes.append(f'"{line.speaker}" is left out, since no face has that name.')
        return draft

    def _proposed(self, line: Draft, place: int, options: StoryOptions, earlier: Sequence[Shot]) -> Iterator[Draft]:
        """B-roll for what a line speaks of. If nobody says it, that lasts as long as it would take to read."""
        text, said = line.beat.text, line.found[:1]
        if any(_is_too_short_to_cover(source) for source in said):
            return
        hits = self._cutaways.hits(text, options.scope, self._selects_of(said))
        if not (found := self._pictures.sources((hit for _, hit in hits), earlier)):
            line.beat.notes.append("No B-roll was found for it.")
            return
        reading_s = max(_SHORTEST_READING_S, round(len(text.split()) / _WORDS_READ_PER_S, 1))
        wanted_s = None if said else line.beat.wanted_s or reading_s
        yield Draft(PlannedBeat(text=hits[0][0], kind="picture", wanted_s=wanted_s, over=place), found)

    def _selects_of(self, sources: Sequence[Source]) -> list[Select]:
        return self._selector.for_ranges(
            SourceRange(media_id=each.path, source_in=each.reach.source_in, source_out=each.reach.source_out)
            for each in sources
        )


def _is_too_short_to_cover(source: Source) -> bool:
    frames = sum(piece.frames for piece in source.pieces)
    return source.kind != "sound" and frames < _WORTH_COVERING_S * source.media_fps


def _why_no_picture(hits: Sequence[Hit]) -> str:
    if sounds := [hit.path for hit in hits if hit.kind == "sound" and not is_spoken(hit)]:
        return f"Only sound matches, in {sounds[0]}. To lay that under the cut, give it as `music`."
    return "No picture is a confident match. Try other words."
