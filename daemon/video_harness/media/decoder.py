"""Frame-exact access to a video or a still: asking for frame n gives frame n. See docs/formats.md."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

import av

from video_harness.core.errors import BadMedia
from video_harness.core.facts import MediaKind
from video_harness.core.timebase import FrameRange
from video_harness.media.files.footage import proxy_of
from video_harness.media.files.paths import leads_inside
from video_harness.media.files.sequence import ImageSequence
from video_harness.media.lut import Lut
from video_harness.media.picture import Display, Picture
from video_harness.media.reading.container import UnknownCodec, check_file, open_container, open_video
from video_harness.media.reading.opening import OpenedMedia, open_media
from video_harness.media.reading.reader import PictureReader
from video_harness.media.reading.table import PictureTable

__all__ = ["Decoder", "PictureTable", "checked_path"]

Kept = TypeVar("Kept")


class Decoder:
    """Its methods may be mixed freely, even in the middle of an iteration, but from one thread at a time."""

    def __init__(self, path: Path, lut: Lut | None = None) -> None:
        self.path, self._media = _opened(path)
        self._display = replace(self._media.display, lut=lut)
        self.facts = self._media.facts
        self.table = self._media.table
        self.damaged: list[FrameRange] = []
        """The stretches skipped so far, in order. What a truncated file lacks lies past `facts.frames`."""
        for stretch in self._media.lost:
            self._note_damage(stretch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._media.reader.close()

    def another(self) -> Self:
        """For another thread. It shares what was learned on opening the file, which may have meant reading it all."""
        other, shown = copy.copy(self), self._display
        other._media = replace(self._media, reader=self._media.reader.another())
        other._display = Display(shown.pixel_aspect, shown.orientation, shown.bottom_field_first, shown.lut)
        other.damaged = list(self.damaged)
        return other

    @property
    def uses_hardware(self) -> bool:
        return self._media.reader.uses_hardware

    @property
    def can_draft_tops(self) -> bool:
        return isinstance(self._media.reader, PictureReader) and self._media.reader.can_draft_tops

    def picture_at(self, frame: int) -> Picture:
        """The picture on screen at that frame, which at a variable rate may be numbered earlier."""
        picture = self._shown_at(frame)
        if picture is None:
            raise BadMedia(f"{self.path} is damaged at frame {frame}. Try another frame, or copy the file again.")
        return picture

    def pictures(self, span: FrameRange) -> Iterator[Picture]:
        """Each undamaged picture numbered within the span, in order."""
        return filter(None, (self._picture(index, more_follow=True) for index in self.table.indices_within(span)))

    def pictures_at(self, frames: Iterable[int]) -> Iterator[Picture]:
        """The undamaged ones among those frames. A keyframe costs one picture's decode; others cost more."""
        return filter(None, map(self._shown_at, frames))

    def play(self, frames: Iterable[int]) -> Iterator[Picture | None]:
        """The picture on screen at each of those rising frames, or None where it is damaged or missing."""
        for frame in frames:
            is_there = frame in self.facts.whole and not self._is_lost(frame)
            yield self._picture(self.table.index_shown_at(frame), more_follow=True) if is_there else None

    def drafts(
        self, groups: Sequence[Sequence[int]], keep: Callable[[Picture], Kept], top_share: float = 1
    ) -> Iterator[dict[int, Kept]]:
        """For each group of rising frames soon after a keyframe, what `keep` makes of the undamaged ones, by frame.

        It is the fastest way to many small pictures. They may be blocky, and `keep` is called from several threads.
        Where it `can_draft_tops`, only about `top_share` of each picture's rows are decoded and given.
        """
        wanted = [[self.table.index_shown_at(frame) for frame in each if not self._is_lost(frame)] for each in groups]
        reader, drafts = self._media.reader, iter(list[dict[int, Kept]]())
        if isinstance(reader, PictureReader):
            drafts = reader.drafts(
                filter(None, wanted), lambda index, stored: keep(self._numbered(index, stored)), top_share
            )
        for indices in wanted:
            drafted = next(drafts, {}) if indices else {}
            rest = self.table.frames[[index for index in indices if index not in drafted]].tolist()
            kept = {int(self.table.frames[index]): each for index, each in drafted.items()}
            # Pictures in a row are read onward, so that the next group need not start from the keyframe again.
            is_skim = len(rest) > 1 and rest[-1] - rest[0] >= len(rest)
            decoded = self.sweep(rest) if is_skim else self.pictures_at(rest)
            yield kept | {picture.frame: keep(picture) for picture in decoded}

    def cheapest_frames(self, span: FrameRange, least_gap_s: float, most_gap_s: float) -> list[int]:
        """Pictures through the span, spaced within those limits where the file allows, that cost least to `sweep`."""
        frames, indices = self.table.frames, self.table.indices_within(span)
        least, most = (max(1, int(gap_s * self.facts.media_fps)) for gap_s in (least_gap_s, most_gap_s))
        chosen, choices = [], indices[:1]
        while choices:
            chosen.append(frame := int(frames[self._media.reader.first_decoded(choices)]))
            start, stop = frames.searchsorted((frame + least, frame + most + 1))
            choices = range(start, min(max(stop, start + 1), indices.stop))
        return chosen

    def sweep(self, frames: Sequence[int]) -> Iterator[Picture]:
        """Like `pictures_at`, for rising frames that lie close together. It decodes only what they depend on."""
        indices = [self.table.index_shown_at(frame) for frame in frames if not self._is_lost(frame)]
        swept = 0
        for index, stored in self._media.reader.sweep(indices):
            swept += 1
            yield self._numbered(index, stored)
        yield from filter(None, (self._picture(index, more_follow=False) for index in indices[swept:]))

    def pts_seconds_at(self, frame: int) -> float:
        return self._pts_seconds(self.table.index_shown_at(frame))

    def _pts_seconds(self, index: int) -> float:
        return float(int(self.table.pts_ticks[index]) * self.facts.time_base_s)

    def _shown_at(self, frame: int) -> Picture | None:
        self.facts.check_frame(frame, self.path)
        return None if self._is_lost(frame) else self._picture(self.table.index_shown_at(frame), more_follow=False)

    def _is_lost(self, frame: int) -> bool:
        return any(frame in stretch for stretch in self._media.lost)

    def _picture(self, index: int, *, more_follow: bool) -> Picture | None:
        span = self.table.span_of(index)
        stored = None if self._is_lost(span.source_in) else self._media.reader.read(index, more_follow=more_follow)
        if stored is None:
            check_file(self.path)  # An unplugged drive must not pass for damage.
            self._note_damage(span)
            return None
        return self._numbered(index, stored)

    def _numbered(self, index: int, stored: av.VideoFrame) -> Picture:
        frame, pts_seconds = int(self.table.frames[index]), self._pts_seconds(index)
        return Picture(frame, pts_seconds, stored, self._display)

    def _note_damage(self, stretch: FrameRange) -> None:
        if not stretch.frames:
            return
        merged: list[FrameRange] = []
        for each in sorted([*self.damaged, stretch]):
            if merged and each.source_in <= merged[-1].source_out:
                merged[-1] = merged[-1].extended_to(each)
            else:
                merged.append(each)
        self.damaged[:] = merged


def checked_path(path: Path, kind: MediaKind) -> Path:
    """The file that a `Decoder` would read. It refuses what cannot be opened, having read no more than a header."""
    check_file(path)
    if kind == "sound":
        open_container(path).close()
    elif kind == "video" and not ImageSequence.at(path):
        try:
            open_video(path)[0].close()
        except UnknownCodec:
            with Decoder(path) as of_proxy:
                return of_proxy.path
    return path


def _opened(path: Path) -> tuple[Path, OpenedMedia]:
    """The file, or its proxy if it proves to be RAW, as ARRIRAW and X-OCN in MXF do."""
    try:
        return path, open_media(path)
    except UnknownCodec:
        # A link could lead out of the folder that an agent is confined to.
        if (proxy := proxy_of(path)) and leads_inside(proxy, path.parent.resolve()):
            return proxy, open_media(proxy)
        raise
