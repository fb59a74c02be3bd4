"""The marker calls that clips, timelines and timeline items share."""

from uuid import uuid4

from tests.resolve_double.proxy import Scriptable, write

COLOURS = (
    *("Blue", "Cyan", "Green", "Yellow", "Red", "Pink", "Purple", "Fuchsia"),
    *("Rose", "Lavender", "Sky", "Mint", "Lemon", "Sand", "Cocoa", "Cream"),
)


class ProjectPart(Scriptable):
    """Anything in a project that has a name and an id."""

    def __init__(self, project, name):
        self.project, self.name = project, name
        self.switches = project.switches
        self.unique_id = str(uuid4())

    def __repr__(self):
        return f"<{type(self).__name__} {self.name!r}>"

    def GetName(self):
        return self.name

    def GetUniqueId(self):
        return self.unique_id


class MarkerOwner(ProjectPart):
    """Subclasses have a `frame_count`, at which a marker is past the end."""

    def __init__(self, project, name):
        super().__init__(project, name)
        self.markers = {}

    def add_marker(self, frame, color="Blue", name="Marker", note="", duration=1, custom_data=""):
        """As the editor would, with no API call."""
        self.markers[frame] = {
            "color": color,
            "name": name,
            "note": note,
            "duration": duration,
            "customData": custom_data,
        }

    @write()
    def AddMarker(self, frame, color, name, note, duration, custom_data=""):
        if not all(isinstance(text, str) for text in (color, name, note, custom_data)):
            return False
        if not all(isinstance(number, int | float) for number in (frame, duration)):
            return False
        frame, duration = int(frame), int(duration)
        if (
            frame in self.markers
            or color not in COLOURS
            or not name
            or duration < (0 if self.switches.zero_duration_marker_stored else 1)
            or (frame < 0 and not self.switches.negative_marker_stored)
            or (frame >= self.frame_count and not self.switches.marker_past_end_stored)
        ):
            return False
        self.add_marker(frame, color, name, note, duration, custom_data)
        return True

    def GetMarkers(self):
        return {self._number(frame): self._reported(frame) for frame in self.markers}

    def GetMarkerByCustomData(self, custom_data):
        frame = self._first_with(custom_data)
        if frame is None:
            return None if self.switches.marker_miss_is_none else {}
        return self._reported(frame)

    def GetMarkerCustomData(self, frame):
        if frame not in self.markers:
            return None if self.switches.marker_miss_is_none else ""
        return self.markers[frame]["customData"]

    @write()
    def UpdateMarkerCustomData(self, frame, custom_data):
        if frame in self.markers:
            self.markers[frame]["customData"] = custom_data
        return frame in self.markers

    @write()
    def DeleteMarkerAtFrame(self, frame):
        return self.markers.pop(frame, None) is not None

    @write()
    def DeleteMarkerByCustomData(self, custom_data):
        return self.DeleteMarkerAtFrame(self._first_with(custom_data))

    @write()
    def DeleteMarkersByColor(self, color):
        for frame in [frame for frame, marker in self.markers.items() if color in ("All", marker["color"])]:
            del self.markers[frame]
        return color in (*COLOURS, "All")

    def _first_with(self, custom_data):
        frames = (frame for frame, marker in self.markers.items() if marker["customData"] == custom_data)
        return min(frames, default=None)

    def _reported(self, frame):
        return self.markers[frame] | {"duration": self._number(self.markers[frame]["duration"])}

    def _number(self, frames):
        return float(frames) if self.switches.float_marker_keys else frames
