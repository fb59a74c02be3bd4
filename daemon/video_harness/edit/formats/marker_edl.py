"""A marker EDL, which puts markers on a timeline where scripting cannot: Timelines > Import > Timeline Markers."""

from video_harness.edit.marker_types import MarkerType
from video_harness.edit.timeline import Timeline


def to_marker_edl(timeline: Timeline, kind: MarkerType) -> str:
    """One marker where each query's section starts."""
    label = timeline.clock.timecode_at
    lines = [f"TITLE: {_field(timeline.name)}", f"FCM: {'' if timeline.clock.drop_frame else 'NON-'}DROP FRAME", ""]
    marked = [(item, item.chapter) for item in timeline.items if item.chapter]
    for number, (item, chapter) in enumerate(marked, 1):
        times = f"{label(item.record_in)} {label(item.record_in + 1)}"
        frames = item.record_frames if kind.duration == "range" else 1
        name = _field(chapter.name) or _field(item.name)
        lines += [f"{number:03}  001      V     C        {times} {times}"]
        lines += [f" |C:ResolveColor{kind.color} |M:{name} |D:{frames}", ""]
    return "\n".join(lines)


def _field(text: str) -> str:
    return " ".join(text.replace("|", " ").split())
