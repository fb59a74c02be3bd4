"""One sweep through a clip, which shows six to ten pictures a second to everyone who wants to look through it."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from video_harness.core.errors import Cancelled
from video_harness.core.timebase import FrameRange
from video_harness.media.decoder import Decoder
from video_harness.media.picture import Picture

Kept = TypeVar("Kept")

_GAPS_S = (0.12, 0.17)
"""The least and the most between two glimpses. The slack lets the decoder skip most B-frames."""
_STRETCH_S = 60
_LEAD_S = 150
"""How far the sweep may get ahead of its slowest viewer, which bounds its memory."""


class Glimpse(NamedTuple, Generic[Kept]):
    span: FrameRange
    """From its own frame up to the next glimpse's."""
    kept: Kept


class Sweep:
    """Decodes on a thread of its own. Which frames are glimpsed depends on the file alone, never on who is looking."""

    def __init__(self, open_view: Callable[[], AbstractContextManager[Decoder]]) -> None:
        self._open_view = open_view
        self._thread = threading.Thread(target=self._run, name="sweep")
        self._changed = threading.Condition()
        self._viewers: list[Viewer[Any]] = []
        self._has_ended = False
        self._error: Exception | None = None

    def viewer(self, keep: Callable[[Picture, FrameRange], Kept], from_frame: int) -> "Viewer[Kept]":
        """Everyone joins before it starts. `keep` makes something small of each picture, on any thread."""
        if self._thread.ident:
            raise RuntimeError("The sweep has begun. Join it in `run` itself, before the first step.")
        self._viewers.append(viewer := Viewer(self, keep, from_frame))
        return viewer

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Whoever then asks for a glimpse that was not reached gets `Cancelled`."""
        self._end(Cancelled("The sweep was stopped."))

    def close(self) -> None:
        self.stop()
        if self._thread.ident:
            self._thread.join()

    def _run(self) -> None:
        try:
            if viewers := self._viewers:
                with self._open_view() as view:
                    self._show(view, viewers)
        except Exception as error:
            self._end(error)
        self._end(None)

    def _show(self, view: Decoder, viewers: "list[Viewer[Any]]") -> None:
        lead_frames = _LEAD_S * max(float(view.facts.media_fps), 1)

        def keep(picture: Picture, span: FrameRange) -> dict[Viewer[Any], Any]:
            looking = (each for each in viewers if each in self._viewers and span.source_out > each.from_frame)
            return {each: each.keep(picture, span) for each in looking}

        for span, kept in glimpses_of(view, keep, min(each.from_frame for each in viewers)):
            with self._changed:
                for viewer in kept.keys() & self._viewers:
                    viewer.unseen.append(Glimpse(span, kept[viewer]))
                self._changed.notify_all()
                while not self._has_ended and any(each.frames_behind > lead_frames for each in self._viewers):
                    self._changed.wait()
                if self._has_ended or not self._viewers:
                    return

    def _end(self, error: Exception | None) -> None:
        with self._changed:
            if not self._has_ended:
                self._has_ended, self._error = True, error
            self._changed.notify_all()

    def next_for(self, viewer: "Viewer[Kept]", before_frame: int) -> Glimpse[Kept] | None:
        with self._changed:
            self._changed.wait_for(lambda: viewer.unseen or self._has_ended or viewer not in self._viewers)
            if not viewer.unseen and self._error:
                raise self._error
            self._changed.notify_all()
            return viewer.unseen.popleft() if viewer.unseen and viewer.unseen[0].span.source_in < before_frame else None

    def leave(self, viewer: "Viewer[Any]") -> None:
        with self._changed:
            self._viewers = [each for each in self._viewers if each is not viewer]
            viewer.unseen.clear()
            self._changed.notify_all()


class Viewer(Generic[Kept]):
    """A place at a sweep, which waits for it until it is left."""

    def __init__(self, sweep: Sweep, keep: Callable[[Picture, FrameRange], Kept], from_frame: int) -> None:
        self._sweep, self.keep, self.from_frame = sweep, keep, from_frame
        self.unseen: deque[Glimpse[Kept]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sweep.leave(self)

    @property
    def frames_behind(self) -> int:
        return self.unseen[-1].span.source_in - self.unseen[0].span.source_in if self.unseen else 0

    def before(self, frame: int) -> Iterator[Glimpse[Kept]]:
        """Those that it has not had yet, up to that frame."""
        while glimpse := self._sweep.next_for(self, frame):
            yield glimpse


def glimpses_of(
    view: Decoder, keep: Callable[[Picture, FrameRange], Kept], from_frame: int = 0
) -> Iterator[Glimpse[Kept]]:
    """From the one that stands for that frame to the end. Damaged ones are left out."""
    whole, length = view.facts.whole, max(1, round(_STRETCH_S * view.facts.media_fps))
    for start in range(from_frame // length * length, whole.source_out, length):
        stretch = FrameRange(start, start + length).clamped_to(whole)
        edges = [*_frames_to_glimpse(view, stretch), stretch.source_out]
        spans = {frame: FrameRange(frame, end) for frame, end in pairwise(edges) if end > from_frame}
        for picture in view.sweep(list(spans)):
            yield Glimpse(span := spans[picture.frame], keep(picture, span))


def _frames_to_glimpse(view: Decoder, span: FrameRange) -> list[int]:
    """The cheapest to decode, and any picture that a variable rate holds for longer than a glimpse."""
    indices = view.table.indices_within(span)
    frames = view.table.frames[indices.start : indices.stop]
    is_held = np.diff(frames, append=span.source_out) > float(_GAPS_S[1] * view.facts.media_fps)
    return sorted({*view.cheapest_frames(span, *_GAPS_S), *frames[is_held].tolist()})
