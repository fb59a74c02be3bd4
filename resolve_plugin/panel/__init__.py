"""The window that editors use in Resolve Studio. It starts operations in the daemon, and is the daemon's host."""

from typing import Any, Dict, List

from .application import Panel
from .layout import WINDOW_ID

_USE_THE_BRIDGE = (
    "The video-harness panel needs DaVinci Resolve Studio. In the free edition, start "
    "Workspace > Scripts > Video Harness Bridge, then search from the command line or an agent."
)


def main(namespace: Dict[str, Any], home: str, cli_command: List[str]) -> None:
    """Shows the panel until the editor closes it. `namespace` holds Resolve's `resolve`, `fusion` and `bmd`."""
    # On Free, so much as reading UIManager opens the upgrade dialog.
    if "Studio" not in namespace["resolve"].GetProductName():
        print(_USE_THE_BRIDGE)
        return
    ui = namespace["fusion"].UIManager
    already_open = ui.FindWindow(WINDOW_ID)
    if already_open:
        already_open.Show()
        already_open.Raise()
        return
    dispatcher = namespace["bmd"].UIDispatcher(ui)
    panel = Panel(namespace["resolve"], namespace["fusion"], ui, dispatcher, home, cli_command)
    try:
        dispatcher.RunLoop()
    finally:
        panel.close()
