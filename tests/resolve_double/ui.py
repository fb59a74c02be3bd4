"""Resolve's `fusion.UIManager` and `bmd.UIDispatcher`, drawn offscreen so that a script can be clicked and seen."""

import os
import time
import weakref
from collections import defaultdict
from functools import partial
from types import SimpleNamespace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

from tests.resolve_double import ui_elements as elements

_LOOK = """
* { color: #d6d6da; }
#window { background: #28282e; }
QComboBox { background: #2f2f36; padding: 4px 8px; }
QPushButton { background: #28282e; border: 1px solid #4a4a52; border-radius: 4px; padding: 5px 12px; }
QPushButton:disabled { color: #62626a; border-color: #37373d; }
QLineEdit, QTextEdit, QTreeWidget { background: #1f1f23; border: 1px solid #121214; border-radius: 3px; }
QLineEdit { padding: 5px; placeholder-text-color: #77777f; }
QTreeWidget { alternate-background-color: #242428; selection-background-color: #3f4654; outline: 0; }
QHeaderView::section { background: #28282e; color: #92929a; border: 0; padding: 4px; }
QTabBar::tab { color: #92929a; padding: 5px 12px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: white; border-color: #e64b3d; }
QScrollBar { background: #1f1f23; width: 8px; }
QScrollBar::handle { background: #4a4a52; border-radius: 4px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page { background: none; height: 0; }
"""


class Desktop:
    """The screen on which one Resolve shows its scripts' windows. `namespace` is what a script is given."""

    def __init__(self, double):
        self.double, self.switches = double, double.switches
        self.windows = []
        self.handler_errors = []
        self.while_looping = None
        """A script blocks in RunLoop, so this is called there to play the editor."""
        self._application = QApplication.instance() or _start_qt()
        self._handlers_running = 0
        bmd = SimpleNamespace(UIDispatcher=lambda ui: ui._dispatcher)
        self.namespace = {"resolve": double.resolve, "fusion": _Fusion(self), "bmd": bmd}

    def wait_for(self, condition, timeout_s=90):
        """Runs the event loop until the condition is true, and returns its value."""
        deadline = time.monotonic() + timeout_s
        while True:
            self._application.processEvents()
            if value := condition():
                return value
            assert time.monotonic() < deadline, "the condition never became true"
            time.sleep(0.005)

    def _handle(self, dispatcher, handler, sender, event):
        if self._handlers_running and not self.switches.ui_setting_fires_events:
            return  # The script caused it, not the editor.
        self._handlers_running += 1
        try:
            handler({"who": sender.ID, "what": event, "when": time.time(), "sender": sender, "modifiers": {}})
        except Exception as error:
            self.handler_errors.append(error)
            if self.switches.ui_handler_error_closes:
                dispatcher.ExitLoop()
                for window in self.windows:
                    window.Hide()
        finally:
            self._handlers_running -= 1


def _start_qt():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    application.setStyle("Fusion")
    font = QFont(["Open Sans", "Liberation Sans", "DejaVu Sans"])
    font.setPixelSize(13)
    application.setFont(font)
    application.setStyleSheet(_LOOK)
    return application


class _Fusion:
    def __init__(self, desktop):
        self._desktop = desktop

    @property
    def UIManager(self):
        return _UIManager(self._desktop) if self._desktop.double.use_studio_feature() else None


class _UIManager:
    Icon = elements.Icon

    def __init__(self, desktop):
        self._desktop, self._dispatcher = desktop, _Dispatcher(desktop)
        for kind in ("VGroup", "HGroup", "Label", "Button", "LineEdit", "TextEdit", "ComboBox", "TabBar", "Tree"):
            setattr(self, kind, partial(getattr(elements, kind), desktop))

    def HGap(self, pixels, stretch=0):
        return elements.Element(self._desktop, {"Weight": stretch, "MinimumSize": [pixels, 0]})

    def VGap(self, pixels, stretch=0):
        return elements.Element(self._desktop, {"Weight": stretch, "MinimumSize": [0, pixels]})

    def Timer(self, properties):
        return _Timer(self._dispatcher, properties)

    def FindWindow(self, window_id):
        return next((each for each in self._desktop.windows if window_id == each.ID and each._qt.isVisible()), None)


class _Handlers(defaultdict):
    """Takes a handler under any name, as `On.Search.Clicked` or `On["Search"].Clicked`, called or not."""

    def __init__(self):
        super().__init__(_Handlers)

    __getattr__ = defaultdict.__getitem__
    __setattr__ = defaultdict.__setitem__


class _Dispatcher:
    def __init__(self, desktop):
        self.On = _Handlers()
        self._desktop, self._exited = desktop, False

    def AddWindow(self, properties, children):
        window = _Window(self._desktop, properties, children)
        window._dispatcher = self
        self._desktop.windows.append(window)
        return window

    def RunLoop(self):
        self._desktop.while_looping()
        self._desktop.wait_for(lambda: self._exited, timeout_s=5)

    def ExitLoop(self):
        self._exited = True


class _Timer:
    """It ticks only to `dispatcher.On.Timeout`, and only while the script keeps a reference to it."""

    def __init__(self, dispatcher, properties):
        self.ID, self._dispatcher = properties["ID"], dispatcher
        self._qt = QTimer(interval=properties["Interval"], singleShot=properties.get("SingleShot", False))
        tick = weakref.WeakMethod(self._tick)
        self._qt.timeout.connect(lambda: tick()())

    def Start(self):
        self._qt.start()

    def Stop(self):
        self._qt.stop()

    def _tick(self):
        if handler := self._dispatcher.On.get("Timeout"):
            self._dispatcher._desktop._handle(self._dispatcher, handler, self, "Timeout")


class _Frame(QWidget):
    closed = Signal()

    def closeEvent(self, event):
        event.ignore()  # The script decides.
        self.closed.emit()


class _Window(elements.VGroup):
    _widget = _Frame
    _signals = (("Close", "closed"),)
    WindowTitle = elements.qt("windowTitle", "setWindowTitle")
    On = None

    def _set_geometry(self, box):
        if not self._qt.isVisible():
            self._qt.setGeometry(*box)

    Geometry = property(fset=_set_geometry)

    def GetItems(self):
        return {element.ID: element for element in self._descendants() if element.ID}

    def Show(self):
        self.RecalcLayout()
        super().Show()

    def RecalcLayout(self):
        for element in self._descendants():
            element._qt.setHidden(element.Hidden)

    def _prepare(self):
        super()._prepare()
        self.On = _Handlers()
        self._qt.setObjectName("window")
        self._qt.layout().setContentsMargins(12, 12, 12, 6)
        for element in [self, *self._descendants()]:
            element._window = self

    def _deliver(self, element, event):
        if handler := self.On[element.ID].get(event):
            self._desktop._handle(self._dispatcher, handler, element, event)
