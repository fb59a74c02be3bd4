"""The kinds of control that the window is made of."""

from typing import Any, Dict

from .. import style


def row(ui: Any, *children: Any, **properties: Any) -> Any:
    return ui.HGroup({"Weight": 0, "Spacing": 6, **properties}, list(children))


def notice_row(ui: Any, row_id: str, label: Dict[str, Any], button: Any) -> Any:
    """A line that is hidden until it applies."""
    return row(ui, ui.Label({**label, "WordWrap": True}), button, ID=row_id, Hidden=True)


def heading(ui: Any, text: str, **properties: Any) -> Any:
    return ui.Label({"Text": style.rich(text, style.DIM), "Weight": 0, "MinimumSize": [76, 0], **properties})


def button(ui: Any, element_id: str, text: str, tip: str, **properties: Any) -> Any:
    events = {"Clicked": True}
    return ui.Button({"ID": element_id, "Text": text, "ToolTip": tip, "Weight": 0, "Events": events, **properties})


def field(ui: Any, element_id: str, placeholder: str, **properties: Any) -> Any:
    events = {"ReturnPressed": True}
    return ui.LineEdit({"ID": element_id, "PlaceholderText": placeholder, "Events": events, **properties})


def choice(ui: Any, element_id: str, tip: str, **properties: Any) -> Any:
    return ui.ComboBox({"ID": element_id, "ToolTip": tip, "Weight": 0, "MinimumSize": [130, 0], **properties})


def tree(ui: Any, element_id: str, selection: str, **properties: Any) -> Any:
    # A row's position is its key, so the editor may not sort them.
    fixed: Dict[str, Any] = {"RootIsDecorated": False, "SortingEnabled": False, "AlternatingRowColors": True}
    return ui.Tree({"ID": element_id, "SelectionMode": selection, **fixed, **properties})


def rule(ui: Any) -> Any:
    return ui.Label({"Weight": 0, "StyleSheet": style.RULE, "MinimumSize": [0, 1], "MaximumSize": [9999, 1]})
