"""The pages of the other tabs."""

from typing import Any

from .. import style
from .controls import button, choice, field, heading, notice_row, row, tree

PORTRAIT_PX = [63, 63]


def transcript(ui: Any) -> Any:
    return ui.VGroup(
        {"ID": "TranscriptPage", "Hidden": True, "Spacing": 8},
        [
            row(
                ui,
                ui.Label({"ID": "TranscriptName", "WordWrap": True}),
                button(ui, "Transcribe", "Transcribe", "Run the speech pass on this clip"),
                button(ui, "SaveSrt", "Save SRT…", "Save it as subtitles, in a folder that you choose"),
                button(ui, "SaveVtt", "VTT…", "Save it as subtitles for the web"),
                button(ui, "SaveText", "Text…", "Save it as paragraphs with timecodes"),
                button(ui, "SaveWord", "Word…", "Save it as a Word document with timecodes"),
                button(ui, "PlayheadTranscript", "Clip at playhead", "Read the clip under the timeline's playhead"),
            ),
            ui.TextEdit({"ID": "Transcript", "ReadOnly": True}),
            row(
                ui,
                heading(ui, "Speaker"),
                choice(ui, "Speakers", "The voices in this clip"),
                field(ui, "SpeakerName", "Their name"),
                button(ui, "NameSpeaker", "Name", "Name this voice, here and wherever it is recognised"),
                ID="SpeakerRow",
                Hidden=True,
            ),
            row(
                ui,
                heading(ui, "Correct"),
                field(ui, "Heard", "The wrong words"),
                field(ui, "Corrected", "The right words"),
                field(ui, "HeardAt", "Timecode, if they recur"),
                button(ui, "CorrectOnce", "Once", "Correct them at one place in this clip"),
                button(ui, "CorrectEverywhere", "Everywhere", "Correct them in every transcript, now and later"),
                ID="CorrectRow",
            ),
            row(
                ui,
                heading(ui, "Corrections"),
                choice(ui, "Corrections", "The corrections to this clip, newest first"),
                button(ui, "UndoCorrection", "Undo", "Put back the words that were heard"),
                ui.HGap(0, 1),
                ID="CorrectionsRow",
            ),
            row(
                ui,
                heading(ui, "Names"),
                field(ui, "Terms", "Names and terms, with commas"),
                button(ui, "AddTerms", "Add to folder…", "Have them spelt so in a folder's new transcripts"),
            ),
        ],
    )


def story(ui: Any) -> Any:
    example = 'One beat a line, such as: boats in a harbour (5s), or Maria: "we left at dawn" over gulls'
    return ui.VGroup(
        {"ID": "StoryPage", "Hidden": True, "Spacing": 8},
        [
            row(
                ui,
                heading(ui, "Story"),
                field(ui, "StoryName", "Its name, and its timeline's"),
                button(ui, "OpenStory", "Open", "Show the story of this name, wherever it was made"),
                choice(ui, "BriefReading", "How the brief is read"),
                choice(ui, "Tightening", "What is done to spoken lines"),
            ),
            ui.HGroup(
                {"Spacing": 6},
                [
                    ui.TextEdit({"ID": "Brief", "AcceptRichText": False, "PlaceholderText": example}),
                    ui.TextEdit({"ID": "StoryReport", "ReadOnly": True, "PlaceholderText": "The report comes here"}),
                ],
            ),
            row(
                ui,
                heading(ui, "Length"),
                field(ui, "StoryLength", "Seconds", Weight=0),
                field(ui, "Music", "Music to lay under"),
                button(ui, "ChooseMusic", "Music…", "Choose a sound file"),
                button(ui, "BuildStory", "Build timeline", "From the clips that are chosen beside the search box"),
            ),
        ],
    )


def people(ui: Any) -> Any:
    events = {"ItemDoubleClicked": True, "ItemSelectionChanged": True}
    turns_on = button(ui, "Recognise", "Turn on and analyse the library", "Recognise faces and voices from now on")
    merges = button(ui, "SamePerson", "It is the same person", "Merge the two")
    return ui.VGroup(
        {"ID": "PeoplePage", "Hidden": True, "Spacing": 8},
        [
            notice_row(ui, "RecognitionRow", {"ID": "Recognition", "MinimumSize": [0, 54]}, turns_on),
            row(
                ui,
                ui.Label({"ID": "PeopleListed"}),
                button(ui, "EarlierPeople", "Previous", "Those who are seen more", Hidden=True),
                button(ui, "LaterPeople", "Next", "Those who are seen less", Hidden=True),
                button(ui, "HiddenPeople", "Hidden people", "Switch between those whom you hid and the rest"),
            ),
            tree(ui, "People", "ExtendedSelection", IconSize=PORTRAIT_PX, Events=events),
            notice_row(ui, "NamesakeRow", {"ID": "Namesake"}, merges),
            row(
                ui,
                field(ui, "PersonName", "The chosen person's name"),
                button(ui, "NamePerson", "Name", "Name them in every clip", Enabled=False),
                ui.HGap(8, 0),
                button(ui, "MergePeople", "Merge", "The chosen rows are one person", Enabled=False),
                button(ui, "HidePeople", "Hide", "Move them to the hidden people, or back", Enabled=False),
                button(ui, "FindShots", "Shots", "Find where they are on screen", Enabled=False),
                button(ui, "FindLines", "Lines", "Find where they speak", Enabled=False),
            ),
        ],
    )


def saved_searches(ui: Any) -> Any:
    return ui.VGroup(
        {"ID": "SavedPage", "Hidden": True, "Spacing": 8},
        [
            tree(ui, "Searches", "SingleSelection", Events={"ItemDoubleClicked": True}),
            row(
                ui,
                button(ui, "OpenSearch", "Open", "Run it on the footage as it is now"),
                field(ui, "SearchName", "A name"),
                button(ui, "SaveSearch", "Save", "Keep the search in the box above under this name"),
                button(ui, "RenameSearch", "Rename", "Give the chosen search this name"),
                button(ui, "DeleteSearch", "Delete", "Delete the chosen search"),
                button(ui, "UndoSearch", "Undo", "Put back the search that was deleted or replaced", Enabled=False),
            ),
        ],
    )


def log(ui: Any) -> Any:
    advice = "A log has one row for each shot. Logging and sending apply to the clips chosen beside the search box."
    return ui.VGroup(
        {"ID": "LogPage", "Hidden": True, "Spacing": 8},
        [
            ui.Label({"Text": style.rich(advice, style.DIM), "Weight": 0, "WordWrap": True}),
            row(
                ui,
                heading(ui, "Log"),
                field(ui, "LogName", "The file's name"),
                choice(ui, "LogFormat", "The kind of file"),
                button(ui, "WriteLog", "Write log…", "Write it in a folder that you choose"),
            ),
            row(
                ui,
                heading(ui, "Marks"),
                button(ui, "SendMarks", "Send marks to Resolve", "Tags become keywords, and marks become markers"),
                button(ui, "ReadMarks", "Read flags, colours, Scene and Take", "So that they can be searched"),
                ui.HGap(0, 1),
            ),
            row(
                ui,
                heading(ui, "Used"),
                button(ui, "ReadTimelines", "Read the timelines", "Bring used:yes and used:no up to date now"),
                ui.HGap(0, 1),
            ),
            ui.VGap(0, 1),
        ],
    )


def luts(ui: Any) -> Any:
    return ui.VGroup(
        {"ID": "LutsPage", "Hidden": True, "Spacing": 8},
        [
            tree(ui, "Luts", "SingleSelection"),
            row(
                ui,
                heading(ui, "See"),
                field(ui, "LutFootage", "A folder or a clip of log footage"),
                button(ui, "LutFolder", "Folder…", "Choose a folder"),
                button(ui, "LutClip", "Clip…", "Choose a clip's file"),
            ),
            row(
                ui,
                heading(ui, "Through"),
                field(ui, "LutFile", "A .cube file"),
                button(ui, "LutBrowse", "LUT…", "Choose a .cube file"),
                button(ui, "SetLut", "Set", "Search it through this LUT. Your grade and files are not touched"),
                button(ui, "RemoveLut", "Remove", "Remove the LUT that is chosen in the list"),
            ),
        ],
    )


def skipped(ui: Any) -> Any:
    return ui.VGroup({"ID": "SkippedPage", "Hidden": True}, [tree(ui, "Skipped", "NoSelection")])
