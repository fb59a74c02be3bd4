"""The tasks that trace a finished movie to its sources."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from video_harness.core.errors import HarnessError
from video_harness.core.facts import Boundary, MediaFacts
from video_harness.core.matching import Finding, Lead, Traced
from video_harness.core.timebase import FrameRange
from video_harness.media.files.footage import decodable_path
from video_harness.models.identity import DIMENSIONS, EMBEDDED_PX
from video_harness.models.specs import ImageEncoderSpec
from video_harness.store.clip import Vectors
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Progress, Source, Toolkit

if TYPE_CHECKING:
    from video_harness.media.matching.pieces import Piece

_LONGEST_PIECE_S = 3.5
_SURVEY_SHARE = 0.2
_ROUNDS = 3
"""A piece that is not found may hide a cut, so it is divided and looked for again."""


class SurveyedShot(NamedTuple):
    span: FrameRange
    pieces: dict[FrameRange, Vectors]
    """They leave out its dissolves. One that is damaged has a vector of zeros."""


class SurveyEdit(Task[list[SurveyedShot]], frozen=True):
    edit: Source

    def perform(self, toolkit: Toolkit) -> list[SurveyedShot]:
        from video_harness.media.scanning.scan import scan

        decoder, boundaries = toolkit.decoder(self.edit), list[Boundary]()
        for section in scan(decoder, "dense"):
            boundaries += section.boundaries
            toolkit.report(Progress(_SURVEY_SHARE * section.scanned_to / decoder.facts.frames / 2))
        shots = []
        for opening, closing in pairwise([*boundaries, Boundary(source_frame=decoder.facts.frames, transition="cut")]):
            span = FrameRange(opening.source_frame, closing.source_frame)
            first = opening.blend.source_out if opening.blend else span.source_in
            unmixed = FrameRange(first, closing.blend.source_in if closing.blend else span.source_out).clamped_to(span)
            pieces = _divided(unmixed if unmixed.frames else span, decoder.facts)
            shots.append(SurveyedShot(span, dict(self._embedded(toolkit, pieces))))
        return shots

    def _embedded(self, toolkit: Toolkit, pieces: list[FrameRange]) -> Iterator[tuple[FrameRange, Vectors]]:
        from video_harness.media.matching.pieces import inside_bars

        decoder = toolkit.decoder(self.edit)
        for piece in pieces:
            vector = np.zeros(DIMENSIONS, np.float32)
            for picture in decoder.pictures_at([piece.middle]):
                image = picture.displayed(EMBEDDED_PX)
                rows, columns = inside_bars([np.asarray(image.convert("L"))])
                inside = image.crop((columns.start, rows.start, columns.stop, rows.stop))
                vector = toolkit.models.get(ImageEncoderSpec()).embed([inside])[0]
            yield piece, vector
            toolkit.report(Progress(_SURVEY_SHARE * (1 + piece.source_out / decoder.facts.frames) / 2))


class Tracing(NamedTuple):
    pieces: list[Traced]
    problems: list[str]
    """Why some clips could not be searched."""


class TracePieces(Task[Tracing], frozen=True):
    edit: Source
    leads: dict[FrameRange, list[Lead]]
    sources: dict[str, Source]
    """By media id."""
    share: tuple[float, float]
    """Where it starts in the whole job, and how much of it it is."""

    def perform(self, toolkit: Toolkit) -> Tracing:
        from video_harness.media.matching.pieces import Piece

        edit, tracing, waiting = toolkit.decoder(self.edit), Tracing([], []), self.leads
        of_the_whole = dict[FrameRange, tuple[Finding, ...]]()
        for round_number in range(_ROUNDS):
            pieces, before = {}, self.share[0] + self.share[1] * bool(round_number)
            for span, leads in waiting.items():
                toolkit.report(_tracing_progress(before))
                pieces[Piece(edit, span)] = leads
            found, waiting = self._search(toolkit, pieces, tracing.problems, is_first=not round_number), {}
            for piece, leads in pieces.items():
                findings = tuple(found[piece] or of_the_whole.get(piece.span, ()))
                is_settled = any(not each.moves_faintly for each in findings)
                if is_settled or piece.jump is None or round_number == _ROUNDS - 1:
                    tracing.pieces.append(Traced(piece.span, findings, is_blank=not piece.samples))
                else:
                    parts = FrameRange(piece.span.source_in, piece.jump), FrameRange(piece.jump, piece.span.source_out)
                    waiting.update(dict.fromkeys(parts, leads))
                    of_the_whole.update(dict.fromkeys(parts, findings))
        return tracing

    def _search(
        self, toolkit: Toolkit, pieces: dict["Piece", list[Lead]], problems: list[str], *, is_first: bool
    ) -> dict["Piece", list[Finding]]:
        from video_harness.media.decoder import Decoder
        from video_harness.media.matching.searching import search_clip

        by_media, found = defaultdict[str, dict["Piece", Lead]](dict), defaultdict["Piece", list[Finding]](list)
        for piece, leads in pieces.items():
            for lead in leads if piece.samples else ():
                by_media[lead.media_id][piece] = lead
        for done, (media_id, own) in enumerate(by_media.items()):
            report = partial(
                toolkit.report,
                _tracing_progress(self.share[0] + self.share[1] * (done / len(by_media) if is_first else 1)),
            )
            try:
                with Decoder(decodable_path(self.sources[media_id].path)) as clip:
                    for piece, finding in search_clip(clip, own, report):
                        found[piece].append(finding)
            except HarnessError as error:
                problems.append(str(error))
        return found


class ContinuePieces(Task[dict[FrameRange, tuple[Finding, ...]]], frozen=True):
    """Gives those of the expected findings that each piece bears out."""

    edit: Source
    expected: dict[FrameRange, tuple[Finding, ...]]
    sources: dict[str, Source]

    def perform(self, toolkit: Toolkit) -> dict[FrameRange, tuple[Finding, ...]]:
        from video_harness.media.decoder import Decoder
        from video_harness.media.matching.pieces import Piece
        from video_harness.media.matching.searching import goes_on

        confirmed = defaultdict[FrameRange, tuple[Finding, ...]](tuple)
        for span, findings in self.expected.items():
            piece = Piece(toolkit.decoder(self.edit), span)
            for finding in findings:
                toolkit.report(Progress(1))
                with Decoder(decodable_path(self.sources[finding.media_id].path)) as clip:
                    confirmed[span] += (finding,) * goes_on(clip, piece, finding)
        return dict(confirmed)


def _tracing_progress(fraction: float) -> Progress:
    return Progress(_SURVEY_SHARE + (1 - _SURVEY_SHARE) * fraction)


def _divided(span: FrameRange, facts: MediaFacts) -> list[FrameRange]:
    count = min(span.frames, math.ceil(facts.seconds_at(span.frames) / _LONGEST_PIECE_S))
    edges = [span.source_in + span.frames * number // count for number in range(count + 1)]
    return [FrameRange(*ends) for ends in pairwise(edges)]
