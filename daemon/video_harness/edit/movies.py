"""Has a timeline rendered, and puts the movie where it was asked for."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.access.tasks import Tasks
from video_harness.core.errors import HarnessError, InvalidRequest, MediaOffline, NotOurFile, Unauthorized
from video_harness.core.outputs import check_output, is_ours, writing_output
from video_harness.edit.export import file_stem_for
from video_harness.edit.levelling import Leveller
from video_harness.edit.offline import offline_notes
from video_harness.edit.programme import programme_of
from video_harness.edit.timeline import Item, Timeline
from video_harness.home import Home
from video_harness.media.files.paths import printable
from video_harness.media.rendering.programme import Feed, Programme
from video_harness.protocol.movies import DEFAULT_SIZE, MOVIE_ROUTE, MOVIE_SUFFIX, Movie, is_movie
from video_harness.store.library.locations import Whereabouts
from video_harness.workers.rendering import WriteMovie


@dataclass(frozen=True)
class Movies(Confined):
    _caller: Caller
    _footage: Footage
    _home: Home
    _leveller: Leveller
    _tasks: Tasks

    def check_file(self, file: Path, *, overwrite: bool = False) -> None:
        """Refuse a file that could not be written, before any time goes into searching."""
        if self._caller.confinement:
            raise Unauthorized("A caller that is kept to one folder cannot choose where to write. Leave `file` out.")
        if not is_movie(file):
            raise InvalidRequest(f"{file} does not name a movie that can be written. End it in {MOVIE_SUFFIX}.")
        if os.path.isfile(file) and self._footage.locations.at(file) and not is_ours(self._home, file):
            raise NotOurFile(f"{file} is footage, which is never replaced. Choose another name.")
        check_output(self._home, file, overwrite=overwrite)

    def write(
        self,
        timeline: Timeline,
        file: Path | None,
        *,
        size: str = DEFAULT_SIZE,
        burn_in: bool = False,
        overwrite: bool = False,
    ) -> Movie:
        """Without a `file` it is saved among our exports, in place of the last movie of that name."""
        programme = self._programme(self._leveller.levelled(timeline), size, burn_in)
        sources = {*(item.path for item in timeline.items), *(feed.path for feed in programme.feeds)}
        if file:
            if _is_among(file, sources):
                raise NotOurFile(f"{file} is a clip in this cut, and is never replaced. Choose another name.")
            self.check_file(file, overwrite=overwrite)
        target = file or self._own_file(timeline.name, sources)
        self._caller.job.advance("waiting to render", 0)
        # It is made in scratch, which is emptied at each start, so not even a power cut leaves a part of it about.
        self._home.scratch.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._home.scratch) as scratch:
            made = Path(scratch) / f"movie{MOVIE_SUFFIX}"
            rendered = self._tasks.run(WriteMovie(programme, made), self._tasks.workers.render)
            self._caller.job.advance("saving", 1)
            with writing_output(self._home, target, overwrite=overwrite) as draft:
                shutil.move(made, draft, shutil.copyfile)
        return Movie(
            file=printable(target),
            download=f"{MOVIE_ROUTE}/{quote(target.name)}" if target.parent == self._home.movies else None,
            width=programme.size_px[0],
            height=programme.size_px[1],
            fps=timeline.fps,
            frames=timeline.frames,
            duration_s=round(float(timeline.frames / timeline.fps), 3),
            size_bytes=target.stat().st_size,
            peak_db=rendered.peak_db,
            warnings=rendered.warnings,
        )

    def _programme(self, timeline: Timeline, size: str, burn_in: bool) -> Programme:
        """Raises one error that names every clip that is out of reach."""
        media_ids = {item.path: each.media_id for item, each in zip(timeline.items, timeline.selects, strict=True)}
        feeds, places, failures = dict[Path, Feed](), list[Whereabouts](), list[HarnessError]()

        def feed_of(item: Item) -> Feed:
            if item.path not in feeds:
                path, lut = item.path, None
                try:
                    media = self._footage.named(media_ids.get(path) or str(path))
                    places.append(media.whereabouts)
                    if not media.whereabouts.absent_drive:
                        source = self._footage.source(media)
                        path, lut = source.path, source.lut
                except HarnessError as failure:
                    failures.append(failure)
                feeds[item.path] = Feed(path, lut, item.facts, item.name)
            return feeds[item.path]

        programme = programme_of(timeline, feed_of, size, burn_in=burn_in)
        failures += map(MediaOffline, offline_notes(places, "and try again"))
        if failures:
            raise type(failures[0])(" ".join(map(str, failures)))
        return programme

    def _own_file(self, name: str, sources: Iterable[Path]) -> Path:
        """Those who are kept to a folder have one apart, so that they neither learn of nor replace others' movies."""
        folder, stem = self._home.movies, file_stem_for(name)
        if within := self._caller.job.within:
            folder /= hashlib.sha256(os.fsencode(within)).hexdigest()[:12]
        folder.mkdir(parents=True, exist_ok=True)
        stems = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
        files = (folder / f"{each}{MOVIE_SUFFIX}" for each in stems)
        return next(
            file
            for file in files
            if not os.path.lexists(file) or (is_ours(self._home, file) and not _is_among(file, sources))
        )


def _is_among(file: Path, others: Iterable[Path]) -> bool:
    for other in others:
        with suppress(OSError):
            if file.samefile(other):
                return True
    return False
