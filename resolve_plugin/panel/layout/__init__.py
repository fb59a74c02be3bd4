"""What the window holds, top to bottom. Behaviour is attached by id, elsewhere."""

from typing import Any, List, NamedTuple, Optional

from .. import style
from . import results, tabs
from .controls import button, choice, field, heading, row, rule

WINDOW_ID = "VideoHarness"
WINDOW = {"ID": WINDOW_ID, "WindowTitle": "Video Harness", "Geometry": [200, 120, 980, 800], "Events": {"Close": True}}


class Scope(NamedTuple):
    label: str
    part: Optional[str]
    """Of the media pool. None is all indexed footage, in this project or not."""
    when_empty: str = ""


POOL_SCOPES = [
    Scope("This project", "project", "The media pool has no clips. Import some footage first."),
    Scope("Current bin", "bin", "The current bin has no clips. Open another bin in the media pool."),
    Scope("Selected clips", "selected", "No clips are selected. Select some in the media pool."),
]
SEARCH_SCOPES = [*POOL_SCOPES, Scope("Whole library", None)]


def build(ui: Any) -> Any:
    return ui.VGroup(
        {"Spacing": 8},
        [
            row(
                ui,
                field(ui, "Query", "Describe a shot, or type what is said"),
                choice(ui, "SearchScope", "Where to search", Events={"CurrentIndexChanged": True}),
                button(ui, "Search", "Search", "Find shots that match", StyleSheet=style.PRIMARY_BUTTON),
                button(ui, "LikeImage", "Image…", "Find shots like a JPEG or PNG file, or the person in it"),
            ),
            results.example(ui),
            ui.TabBar({"ID": "Tabs", "Weight": 0, "Events": {"CurrentChanged": True}}),
            results.page(ui),
            tabs.transcript(ui),
            tabs.story(ui),
            tabs.people(ui),
            tabs.saved_searches(ui),
            tabs.log(ui),
            tabs.skipped(ui),
            tabs.luts(ui),
            rule(ui),
            *_footage(ui),
            row(
                ui,
                heading(ui, "Playhead"),
                field(ui, "Question", "Ask about this frame, or leave empty for a description"),
                button(ui, "Ask", "Ask", "Ask a vision model on this machine about the frame under the playhead"),
                button(ui, "LikePlayhead", "More like this", "Find shots like the frame under the playhead"),
            ),
            ui.TextEdit({"ID": "Answer", "ReadOnly": True, "Hidden": True, "Weight": 0, "MaximumSize": [9999, 76]}),
            rule(ui),
            row(
                ui,
                ui.Label({"ID": "Status", "WordWrap": True, "MinimumSize": [0, 34], "Alignment": {"AlignTop": True}}),
                ui.Label({"ID": "Connection", "Weight": 0, "Alignment": {"AlignTop": True}}),
                button(ui, "OpenPage", "Open page", "Search, play and gather this project's shots in your browser"),
            ),
        ],
    )


def _footage(ui: Any) -> List[Any]:
    bar = ui.Label({"ID": "ProgressBar", "Weight": 0, "MinimumSize": [0, 5], "MaximumSize": [9999, 5]})
    return [
        row(
            ui,
            heading(ui, "Footage"),
            choice(ui, "FootageScope", "Which clips to index, mark or clear"),
            choice(ui, "Passes", "What to index besides the picture. Faces and voices are turned on under People"),
            button(ui, "Index", "Index", "Analyse these clips so that they can be searched"),
            button(ui, "IndexRaw", "Index RAW", "Index RAW that has no proxy, from one exported frame a second"),
            ui.HGap(0, 1),
            button(ui, "MarkCuts", "Mark cuts", "Put a marker on each significant cut in these clips"),
            button(ui, "ClearMarkers", "Clear our markers", "Your markers stay, and so do any of ours that you edited"),
        ),
        row(
            ui,
            heading(ui, ""),
            ui.VGroup({"Spacing": 3}, [ui.Label({"ID": "ProgressText", "WordWrap": True}), bar]),
            button(ui, "Pause", "Pause", "Stop for now, and go on later", MinimumSize=[84, 0]),
            button(ui, "Cancel", "Cancel", "What is already indexed is kept", MinimumSize=[84, 0]),
            ID="ProgressRow",
            Hidden=True,
        ),
    ]
