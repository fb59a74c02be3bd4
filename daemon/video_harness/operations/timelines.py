"""Turns queries or ranges into a selects timeline."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta, structs

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.core.errors import HarnessError, InvalidRequest, ResolveAbsent
from video_harness.edit.export import check_export_file, export_timeline
from video_harness.edit.formats.table import format_of, suffixes
from video_harness.edit.movies import Movies
from video_harness.edit.selecting import Selector
from video_harness.edit.selects import Select
from video_harness.edit.shaping import shape
from video_harness.edit.timeline import lay_out
from video_harness.edit.underlaying import mixes_sound_and_picture, with_sound_under
from video_harness.home import Home
from video_harness.media.files.paths import as_path
from video_harness.operations.table import Door, operation
from video_harness.protocol.editing import (
    Cut,
    CutResult,
    HitsPerQuery,
    Queries,
    Shaping,
    TimelineName,
    check_queries,
    check_timeline_name,
)
from video_harness.protocol.movies import DEFAULT_SIZE, MOVIE_SUFFIX, is_movie
from video_harness.protocol.requests import Request
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.scopes import BIN_PREFIX
from video_harness.protocol.searching import MAX_TOP_K
from video_harness.protocol.selects import Document
from video_harness.protocol.stories import WriteStory
from video_harness.resolve.delivery import Delivery, planned_cut
from video_harness.resolve.project import Resolve
from video_harness.resolve.timeline_keeper import TimelineKeeper
from video_harness.search.filters.used import asks_about_use
from video_harness.search.readings import readings_of


@dataclass(frozen=True)
class HitFinder(Confined):
    _caller: Caller
    _resolve: Resolve
    _selector: Selector
    _timelines: TimelineKeeper

    def read_bins(self, scope: tuple[str, ...]) -> None:
        if any(name.startswith(BIN_PREFIX) for name in scope):
            with suppress(ResolveAbsent):
                self._resolve.project().pool.read("project")

    def best_hits(self, request: "Cut | CutFromVisual", scope: tuple[str, ...]) -> tuple[list[Select], list[str]]:
        """Shaped as asked, and the queries that matched nothing. Unlike a search, a cut may wait for Resolve."""
        self.read_bins(scope)
        if asks_about_use(reading for query in request.queries for reading in readings_of(query)):
            with suppress(HarnessError):  # The search then says how old the last reading is.
                self._timelines.read(everything=False)
        top_k, group = (MAX_TOP_K, False) if request.hits_per_query == "all" else (request.hits_per_query, True)
        selects, unmatched = self._selector.for_queries(request.queries, scope, top_k, request, group, by_rating=True)
        if request.timeline_name and mixes_sound_and_picture(selects):
            self._caller.warn("Selects are appended end to end, so a sound file has no picture. A story lays it under.")
        return shape(selects, request, merge=True, warn=self._caller.warn), unmatched


@dataclass(frozen=True)
class CutFiles:
    """Writes a timeline file or a movie, as the suffix says."""

    _caller: Caller
    _home: Home
    _movies: Movies

    def check(self, file: Path, request: Cut | WriteStory) -> None:
        if is_movie(file):
            return self._movies.check_file(file, overwrite=request.overwrite)
        if request.burn_in or request.size != DEFAULT_SIZE:
            raise InvalidRequest(f"Only a movie has a `size` or `burn_in`. End {file.name} in {MOVIE_SUFFIX}.")
        return check_export_file(self._home, file, overwrite=request.overwrite)

    def write(self, file: Path, selects: list[Select], fps: Fraction | None, request: Cut | WriteStory) -> CutResult:
        result, overwrite = with_running_time(planned_cut(file.stem, selects), selects, fps), request.overwrite
        if selects and not (isinstance(request, Cut) and request.dry_run):
            if is_movie(file):
                timeline, burn_in = lay_out(file.stem, selects, fps), request.burn_in
                result.movie = self._movies.write(
                    timeline, file, size=request.size, burn_in=burn_in, overwrite=overwrite
                )
                result.warnings, result.silent = result.movie.warnings, result.movie.peak_db is None
            else:
                result.warnings = export_timeline(self._home, file, file.stem, selects, fps, overwrite=overwrite)
                result.notice = "In Resolve: File > Import > Timeline." if format_of(file).is_timeline else None
            result.status, result.file = "exported", str(file)
        return structs.replace(result, warnings=self._caller.warnings + result.warnings)


def with_running_time(result: CutResult, selects: list[Select], fps: Fraction | None) -> CutResult:
    if not selects:
        return result
    timeline = lay_out(result.timeline_name, selects, fps)
    duration_s = round(float(timeline.frames / timeline.fps), 2)
    return structs.replace(result, duration_s=duration_s, silent=not timeline.audio_tracks)


@operation(Door.HTTP, slow=True)
def cut(request: Cut, finder: HitFinder, files: CutFiles, delivery: Delivery) -> CutResult:
    file = as_path(request.file or "")
    if file and request.timeline_name is None:
        files.check(file, request)
    elif request.timeline_name is None or request.file is not None:
        raise InvalidRequest("Give either a whole path to write, or the name of a timeline in Resolve.")
    selects, unmatched = finder.best_hits(request, request.scope)
    if file:
        result = files.write(file, with_sound_under(selects, request.rate), request.rate, request)
    else:
        result = delivery.to_timeline(request.timeline_name or "", selects, request, as_sequence=False)
        result = with_running_time(result, selects, request.rate)
    return structs.replace(result, unmatched=unmatched)


class CutFromVisual(Shaping, frozen=True):
    """Search for each query and append the best hits to a timeline, as timeline_place does. Queries that find nothing
    are listed in `unmatched`."""

    OPERATION = "timeline_cut_from_visual"
    media_id: Annotated[
        str, Meta(description='A media id, path or name; or a folder, "bin:NAME", or "*" for the whole library.')
    ]
    timeline_name: TimelineName
    queries: Queries
    hits_per_query: HitsPerQuery = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_queries(self.queries, self.hits_per_query)
        check_timeline_name(self.timeline_name)


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True)
def cut_from_visual(request: CutFromVisual, finder: HitFinder, delivery: Delivery) -> CutResult:
    selects, unmatched = finder.best_hits(request, (request.media_id,))
    result = delivery.to_timeline(request.timeline_name, selects, request, as_sequence=False)
    return structs.replace(with_running_time(result, selects, request.rate), unmatched=unmatched)


class PlaceRanges(Shaping, frozen=True):
    """Append ranges, in order and with sound, to a timeline in Resolve. Repeating a call appends nothing. With Resolve
    absent it appends to an OTIO `file` instead.

    There is one item for each range, repeats and overlaps included."""

    OPERATION = "timeline_place"
    timeline_name: TimelineName
    ranges: Annotated[tuple[SourceRange, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        check_timeline_name(self.timeline_name)


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True)
def place_ranges(request: PlaceRanges, caller: Caller, selector: Selector, delivery: Delivery) -> CutResult:
    selects = shape(selector.for_delivery(request.ranges, request), request, merge=False, warn=caller.warn)
    result = delivery.to_timeline(request.timeline_name, selects, request, as_sequence=True)
    return with_running_time(result, selects, request.rate)


class ReadExport(Request[Document], frozen=True):
    """Give the text of a file that was written because Resolve was not connected."""

    OPERATION = "export_read"
    file: Annotated[str, Meta(description="One of a result's `files`.")]


@operation(Door.HTTP, read_only=True)
def read_export(request: ReadExport, home: Home) -> Document:
    exports = home.exports
    with suppress(OSError, ValueError):
        file = (exports / request.file).resolve()
        if file.is_relative_to(exports.resolve()) and file.name.endswith(suffixes()) and file.is_file():
            return Document(file_name=file.name, text=file.read_bytes().decode(), warnings=[])
    raise InvalidRequest(f"{request.file} is not a timeline file in {exports}. Send the ranges again to write one.")
