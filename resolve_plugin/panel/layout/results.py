"""The example beside the query, and the Results tab."""

from typing import Any

from .. import style
from .controls import button, field, heading, notice_row, row, tree

THUMBNAIL_PX = [112, 63]
RATINGS = range(6)


def page(ui: Any) -> Any:
    return ui.VGroup(
        {"ID": "ResultsPage", "Spacing": 8}, [_read_as(ui), _summary(ui), _rejection(ui), _blank(ui), _hits(ui)]
    )


def example(ui: Any) -> Any:
    return row(
        ui,
        ui.Label({"ID": "Example", "WordWrap": True}),
        button(ui, "ByFace", "By face", "Find the person in it"),
        button(ui, "ByLook", "By look", "Find pictures like the whole of it"),
        button(ui, "DropExample", "Drop", "Search by words alone"),
        ID="ExampleRow",
        Hidden=True,
    )


def _read_as(ui: Any) -> Any:
    return ui.Label({"ID": "ReadAs", "Weight": 0, "WordWrap": True, "Hidden": True})


def _summary(ui: Any) -> Any:
    return row(
        ui,
        ui.Label({"ID": "Summary", "WordWrap": True, "MinimumSize": [0, 26]}),
        button(ui, "ShowHidden", "Show hidden", "List the results that you rejected, to restore them", Hidden=True),
        ui.Label({"ID": "NotIndexed", "Weight": 0}),
        button(ui, "IndexRest", "Index now", "Index the clips that this search could not look in", Hidden=True),
        ID="SummaryRow",
        Hidden=True,
    )


def _rejection(ui: Any) -> Any:
    label = {"Text": style.rich("Rejected. This search will not show it again.", style.DIM)}
    return notice_row(ui, "RejectionRow", label, button(ui, "UndoReject", "Undo", "Let the result back"))


def _blank(ui: Any) -> Any:
    """Stands where the results would be, and says why there are none."""
    message = {"ID": "Blank", "Weight": 0, "WordWrap": True, "MinimumSize": [0, 84]}
    nearest = button(ui, "Nearest", "Show nearest misses", "The closest shots, which may well be wrong", Hidden=True)
    return ui.VGroup(
        {"ID": "BlankPage"},
        [
            ui.VGap(0, 1),
            ui.Label({**message, "Alignment": {"AlignHCenter": True, "AlignVCenter": True}}),
            row(ui, ui.HGap(0, 1), nearest, ui.HGap(0, 1)),
            ui.VGap(0, 1),
            ui.Label({"ID": "Syntax", "Weight": 0, "Alignment": {"AlignHCenter": True}}),
        ],
    )


def _hits(ui: Any) -> Any:
    events = {"ItemDoubleClicked": True, "ItemSelectionChanged": True}
    return ui.VGroup(
        {"ID": "HitsPage", "Hidden": True, "Spacing": 8},
        [
            tree(ui, "Hits", "ExtendedSelection", IconSize=THUMBNAIL_PX, Events=events),
            row(
                ui,
                heading(ui, "", ID="Chosen"),
                button(ui, "AddMarkers", "Add markers", "Mark these ranges on their clips in the media pool"),
                button(ui, "SetInOut", "Set in and out", "Set the clip's in and out points to one chosen result"),
                ui.HGap(0, 1),
                button(ui, "Takes", "Takes", "Show or hide the retakes, copies and other cameras under this result"),
                button(ui, "LikeHit", "More like it", "Find shots like this result"),
                button(ui, "ShowTranscript", "Transcript", "Read what is said in this result's clip"),
                button(ui, "Verify", "Verify", "Have a vision model check the best unchecked results"),
                button(ui, "Reject", "Reject", "Keep the selected result out of this search, or let it back"),
            ),
            row(
                ui,
                heading(ui, ""),
                field(ui, "TimelineName", "Timeline name"),
                button(ui, "BuildTimeline", "Build timeline", "Append these ranges to the timeline, made if need be"),
                ui.HGap(8, 0),
                field(ui, "Keywords", "Keywords, with commas"),
                button(ui, "WriteKeywords", "Write keywords", "Add to these clips' keywords, keeping what is there"),
                button(ui, "WritePeople", "Write people", "Add the names of those on screen to the clips' People"),
            ),
            _marking(ui),
        ],
    )


def _marking(ui: Any) -> Any:
    small = {"MinimumSize": [38, 0], "MaximumSize": [38, 9999], "StyleSheet": style.NARROW_BUTTON}
    return row(
        ui,
        heading(ui, "Mark"),
        *(button(ui, f"Rate{rating}", f"{rating} ★", "Rate the selected results", **small) for rating in RATINGS),
        field(ui, "MarkTags", "Tags, with commas"),
        field(ui, "MarkNote", "Note"),
        button(ui, "SaveMark", "Save", "Put these tags and this note on the selected results"),
        button(ui, "ClearMark", "Clear", "Remove the rating, tags and note from the selected results"),
        button(ui, "UndoMark", "Undo", "Undo the last rating, tag or note", Enabled=False),
    )
