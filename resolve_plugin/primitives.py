"""Applies the daemon's primitives to Resolve. video_harness.protocol.primitives says what each must do."""

import time
from typing import Any, Callable, Dict, Tuple

from . import markers, pool, timelines
from .client import Json
from .scope import Refusal, Scope, open_project

_GUARDED: Dict[str, Callable[[Scope, Json], Any]] = {
    "read_pool": pool.read_pool,
    "import_media": pool.import_media,
    "set_in_out": pool.set_in_out,
    "set_keywords": pool.set_keywords,
    "remove_scratch": pool.remove_scratch,
    "read_markers": markers.read_markers,
    "marker_upsert": markers.upsert_markers,
    "ensure_timeline": timelines.ensure_timeline,
    "list_timelines": timelines.list_timelines,
    "read_track": timelines.read_track,
    "timeline_place": timelines.place,
    "remove_items": timelines.remove_items,
    "park": timelines.park,
    "read_playhead": timelines.read_playhead,
}
# What a clip's handle does after its project was closed or the clip deleted is undocumented, so none is kept long.
_KEEP_CLIPS_S = 5


class Applier:
    def __init__(self, resolve: Any) -> None:
        self._resolve = resolve
        self._known_clips: Dict[str, Any] = {}
        self._last_use: Tuple[str, float] = ("", 0)

    def apply(self, primitive: Json, expires_at: float) -> Json:
        """A `result` or an `error`. Nothing that Resolve does may end the host."""
        try:
            return {"result": self._answer(primitive, expires_at)}
        except Refusal as refusal:
            return {"error": {"code": refusal.code, "message": str(refusal)}}
        except Exception as error:
            message = f"{primitive['primitive']} failed in Resolve: {type(error).__name__}: {error}."
            return {"error": {"code": "failed", "message": message}}

    def _answer(self, primitive: Json, expires_at: float) -> Any:
        name = primitive["primitive"]
        if name == "describe":
            return self._describe()
        if name not in _GUARDED:
            raise Refusal("failed", f"This panel is too old for {name}. Run `video-harness install` and reopen it.")
        project_id = primitive["project_id"]
        last_project_id, last_used_at = self._last_use
        if project_id != last_project_id or time.monotonic() - last_used_at > _KEEP_CLIPS_S:
            self._known_clips.clear()
        try:
            return _GUARDED[name](Scope(self._resolve, project_id, expires_at, self._known_clips), primitive)
        finally:
            self._last_use = project_id, time.monotonic()

    def _describe(self) -> Json:
        description = {"product": self._resolve.GetProductName(), "version": self._resolve.GetVersionString()}
        project = open_project(self._resolve)
        if project:
            timeline = project.GetCurrentTimeline()
            description["project_id"] = project.GetUniqueId()
            description["project_name"] = project.GetName()
            description["timeline_id"] = timeline.GetUniqueId() if timeline else None
        return description
