"""A seeded monkey that uses the whole window at random, and does not wait for it.

The seed fixes its dice, but not how far background work has got, so no two runs are quite alike.
"""

import faulthandler
import gc
import logging
import multiprocessing
import random
import sys
import threading
import time
import traceback
from collections import Counter, deque

import loky
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRectF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMessageBox,
    QWidget,
)

from ovule.app.breed.chooser import Chooser
from ovule.app.draw.tool_canvas import ToolCanvas
from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.plane_view import PlaneView
from ovule.app.grow.task_list import TaskList
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.settings import settings
from ovule.app.widgets.viewport import Viewport
from ovule.app.window.studio import Studio

from . import junk
from .memory import Memory
from .window import LEFT, NO_KEYS, let_go, pause

MOST_GROWTH = 40
"""Megabytes."""

_HANG_SECONDS = 120
_HARMLESS = "This plugin does not support", "Mouse event at"
_KEYS = "Left Right Up Down Tab Tab Space Return Esc Del Home End PgDown F2 + - 0 1 5"
_TYPED = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "0.001",
    "40",
    "999",
    "99999999",
    "1e9",
    "",
    "<b>&[*]",
    "red",
)
_HELD = [NO_KEYS] * 5 + [
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
]
_SMALL_TARGETS = QAbstractItemView | QAbstractSlider | QAbstractSpinBox
_HABITS = {
    "click": 23, "context_menu": 4, "double_click": 5, "drag": 14, "wheel": 5, "key": 12,
    "menu": 20, "type": 5, "undo": 5, "switch": 3, "drop": 1.5, "paste": 0.5,
    "resize": 1, "draw": 5, "edit": 6, "steer": 3, "export": 3, "grow": 4, "field": 3,
    "rest": 1, "reopen": 0.15,
}  # fmt: skip
_WINDOW_HABITS = (
    "menu",
    "switch",
    "drop",
    "paste",
    "draw",
    "edit",
    "steer",
    "export",
    "grow",
    "field",
)


class Monkey(logging.Handler):
    """Every file that it reads or writes is in `folder`. The data folder is the caller's to set."""

    def __init__(self, folder, seed):
        super().__init__(logging.ERROR)
        self.folder, self.rng = folder, random.Random(seed)
        self.faults, self.done, self.seen = Counter(), Counter(), Counter()
        self.memory = []
        """A `Memory` for each time that the window had closed."""
        self._trail = deque(maxlen=6)
        self._widgets = 0
        self._studio = None
        junk.fill(folder, self.rng)
        settings().setValue("folder", str(folder))

    def run(self, actions, seconds=float("inf")):
        hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _trace: self._note(error)
        threading.excepthook = lambda details: self._note(details.exc_value)
        logging.getLogger("ovule").addHandler(self)
        qt_handler = qInstallMessageHandler(self._hear_qt)
        # Some menus run an event loop of their own, so only a timer can answer them.
        answerer = QTimer(interval=10, timeout=self._answer_popup)
        answerer.start()
        self._widgets, end = self._count_widgets(), time.monotonic() + seconds
        try:
            self._open()
            while self.done.total() < actions and time.monotonic() < end:
                faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True, file=sys.__stderr__)
                self._act()
                pause(0.001)
        finally:
            self._close()
            faulthandler.cancel_dump_traceback_later()
            answerer.stop()
            QApplication.clipboard().clear()
            logging.getLogger("ovule").removeHandler(self)
            qInstallMessageHandler(qt_handler)
            sys.excepthook, threading.excepthook = hooks

    def growth(self):
        """Megabytes in use late in the run, less early. Caches fill during the first quarter."""
        used = [each.in_use for each in self.memory]
        quarter = max(1, len(used) // 4)
        return min(used[-quarter:]) - min(used[quarter : 2 * quarter] or used)

    def emit(self, record):
        self._note(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def _hear_qt(self, _kind, _context, message):
        if not message.startswith(_HARMLESS):
            self._note(RuntimeError(f"Qt warns: {message}"))

    def _note(self, error):
        text = "".join(traceback.format_exception(error))
        if text not in self.faults:
            print(f"After {list(self._trail)}:\n{text}", file=sys.stderr, flush=True)
        self.faults[text] += 1

    def _act(self):
        while self._answer_popup():
            pause(0.001)
        if not self._studio.isVisible():
            self._reopen(None)
        modal = QApplication.activeModalWidget()
        shown = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        window = modal or self.rng.choice(
            [each for each in shown if isinstance(each, QMainWindow | QDialog)]
        )
        (habit,) = self.rng.choices(list(_HABITS), list(_HABITS.values()))
        if any(isinstance(each, QFileDialog) for each in shown):
            # Never at random: a file dialog can wander off, rename and delete.
            window, habit = next(each for each in shown if isinstance(each, QFileDialog)), "file"
        elif isinstance(window, QDialog) and habit in _WINDOW_HABITS:
            is_choosing = isinstance(window, ExportDialog) and self.rng.random() < 0.5
            habit = "export" if is_choosing else "answer"
        if not window.isActiveWindow():
            window.activateWindow()
            pause(0)
        self._trail.append(habit)
        self.done[habit] += 1
        page = window.pages.currentWidget() if isinstance(window, QMainWindow) else window
        self.seen[type(page).__name__] += 1
        getattr(self, f"_{habit}")(window)

    def _open(self):
        self._studio = Studio()
        self._studio.show()
        self._studio.resume()
        self._studio.warm_up()

    def _close(self):
        while not self._studio.close():
            for box in self._studio.findChildren(QMessageBox):
                for each in box.buttons():
                    if box.isVisible() and each.text() == "Discard and quit":
                        each.click()
            pause(0.01)
        self._studio.deleteLater()
        self._studio = None
        if (left := self._count_widgets()) > self._widgets:
            kinds = Counter(type(each).__name__ for each in QApplication.topLevelWidgets())
            self._note(AssertionError(f"{left - self._widgets} widgets leaked: {kinds}"))
        loky.get_reusable_executor(reuse=True).shutdown()  # It films episodes, for any window.
        for _ in range(600):  # A cancelled export finishes the step that it is on.
            if not (running := _still_running()):
                break
            pause(0.05)
        else:
            self._note(AssertionError(f"Still running: {running}"))
        self.memory.append(Memory.now())

    def _count_widgets(self):
        pause(0.01)
        gc.unfreeze()  # The window freezes what it finds, and a test opens many windows.
        gc.collect()
        pause(0)
        # Qt keeps its one tooltip for a moment.
        return sum(
            each.window().windowType() != Qt.WindowType.ToolTip
            for each in QApplication.allWidgets()
        )

    def _reopen(self, _):
        self._close()
        self._open()

    def _spot(self, window):
        """A point of the window, more often on something that answers."""
        widgets = [each for each in window.findChildren(QWidget) if each.isVisible()]
        widgets = [each for each in widgets if each.window() is window] or [window]
        kind = self.rng.choice([QWidget, QAbstractButton, Viewport, _SMALL_TARGETS])
        widget = self.rng.choice([each for each in widgets if isinstance(each, kind)] or widgets)
        self._trail[-1] += f" {type(widget).__name__} {widget.accessibleName()}"
        x, y = (self.rng.triangular(0, side) for side in (widget.width(), widget.height()))
        return widget.mapTo(window, QPoint(int(x), int(y)))

    def _click(self, window):
        which = self.rng.choice([LEFT] * 12 + [Qt.MouseButton.RightButton])
        handle, spot = window.windowHandle(), self._spot(window)
        QTest.mouseMove(handle, spot)
        QTest.mouseClick(handle, which, self.rng.choice(_HELD), spot)

    def _context_menu(self, window):
        spot = self._spot(window)
        widget, reasons = window.childAt(spot) or window, QContextMenuEvent.Reason
        reason = self.rng.choice([reasons.Mouse, reasons.Mouse, reasons.Keyboard])
        places = widget.mapFrom(window, spot), window.mapToGlobal(spot)
        QApplication.sendEvent(widget, QContextMenuEvent(reason, *places))

    def _double_click(self, window):
        QTest.mouseDClick(window.windowHandle(), LEFT, NO_KEYS, self._spot(window))

    def _drag(self, window):
        handle, spot, held = window.windowHandle(), self._spot(window), self.rng.choice(_HELD)
        QTest.mousePress(handle, LEFT, held, spot)
        for _ in range(self.rng.randint(1, 3)):
            spot += QPoint(self.rng.randint(-90, 90), self.rng.randint(-90, 90))
            QTest.mouseMove(handle, spot)
            if window is self._studio and self.rng.random() < 0.05:
                self._undo(window)
        QTest.mouseRelease(handle, LEFT, held, spot)

    def _draw(self, window):
        self._use_tools(window, "draw", "Ctrl+1", "BPPNNNEUYSV", "K Ins Del G Shift+G M A")

    def _edit(self, window):
        commands = "Del M R A Ctrl+D Ctrl+Up Ctrl+Down Ctrl+Shift+C Ctrl+Shift+V Ctrl+A Left Esc"
        self._use_tools(window, "edit", "Ctrl+2 E", "VVVVVBPEUYSKW", commands)

    def _steer(self, window):
        """Open one of Breed's choosers, or press a few of the buttons in the one that is open."""
        if not (shown := [each for each in window.findChildren(Chooser) if each.isVisible()]):
            for keys in ("Ctrl+2", self.rng.choice(["Shift+P", "Shift+Y", "Shift+Y"])):
                self._press(window, keys)
                pause(0.02)
            return
        for _ in range(self.rng.randint(1, 4)):
            buttons = [each for each in shown[0].findChildren(QAbstractButton) if each.isVisible()]
            if buttons and not QApplication.activeModalWidget():
                spot = self.rng.choice(buttons).mapTo(window, QPoint(7, 7))
                QTest.mouseClick(window.windowHandle(), LEFT, NO_KEYS, spot)

    def _grow(self, window):
        """Choose a task or open data, paint on its plane, use its answers or run it."""
        if not (lists := [each for each in window.findChildren(TaskList) if each.isVisible()]):
            self._press(window, "Ctrl+3")
            pause(0.02)
            return
        planes = [each for each in window.findChildren(PlaneView) if each.isVisible()]
        views = [each for each in window.findChildren(AnswerView) if each.isVisible()]
        if self.rng.random() < 0.15:
            path = self.rng.choice(sorted(self.folder.glob("data *")))
            self._trail[-1] += f" {path.name}"
            let_go(window, path)
            pause(0.2)
        elif views and views[0].actions() and self.rng.random() < 0.7:
            self._use_answers(window, views[0])
        elif planes and self.rng.random() < 0.6:
            self.rng.choice(planes[0].brushes.actions()).trigger()
            canvas, handle = planes[0].canvas, window.windowHandle()
            spots = [canvas.mapTo(window, self._spot_in(canvas)) for _ in range(2)]
            QTest.mousePress(handle, LEFT, NO_KEYS, spots[0])
            QTest.mouseMove(handle, spots[1])
            if self.rng.random() < 0.1:
                self._undo(window)
            QTest.mouseRelease(handle, LEFT, NO_KEYS, spots[1])
        elif self.rng.random() < 0.6:
            QTest.keyClick(lists[0], self.rng.choice("ccmsssyyyxbfap"))
            self._trail[-1] += f" from {lists[0].currentText()}"
        else:
            self._press(window, self.rng.choice(["Ctrl+Return", "Ctrl+Right"]))

    def _field(self, window):
        """Draw a field or grow it, or use one of the menus' entries for fields."""
        menus = [it for it in window.findChildren(QMenu) if it.title() in ("&Field", "New fie&ld")]
        entries = [entry for menu in menus for entry in _entries(menu)]
        if entries and self.rng.random() < 0.6:
            entry = self.rng.choice(entries)
            self._trail[-1] += f" {entry.text()}"
            entry.trigger()
            return
        for keys in self.rng.choice(["Ctrl+1 Shift+F", "Ctrl+1 Ctrl+Shift+E Ctrl+G"]).split():
            self._press(window, keys)
            pause(0.02)

    def _use_answers(self, window, view):
        """Step, draw, try a row or replay, by the view's own actions and by drags across it."""
        self.seen[type(view).__name__] += 1
        for _ in range(self.rng.randint(1, 4)):
            entry = self.rng.choice(view.actions())
            self._trail[-1] += f" {entry.text()}"
            entry.trigger()
            start, end = (view.mapTo(window, self._spot_in(view)) for _ in range(2))
            which = self.rng.choice([LEFT, LEFT, Qt.MouseButton.RightButton])
            QTest.mousePress(window.windowHandle(), which, NO_KEYS, start)
            QTest.mouseMove(window.windowHandle(), end)
            QTest.mouseRelease(window.windowHandle(), which, NO_KEYS, end)

    def _spot_in(self, widget):
        return QPoint(*map(self.rng.randrange, widget.size().toTuple()))

    def _export(self, window):
        """Open an export dialog, or change a few of the choices in the one that is open."""
        if not isinstance(window, ExportDialog):
            opener = self.rng.choice(["Ctrl+E", "Ctrl+E", "Ctrl+Shift+E", "Space Shift+E"])
            for keys in ("Ctrl+2", *opener.split()):
                self._press(window, keys)
                pause(0.02)
            return
        window.more.setChecked(True)
        for _ in range(self.rng.randint(1, 5)):
            fields = [*window.findChildren(QComboBox), *window.findChildren(QCheckBox)]
            field = self.rng.choice([each for each in fields if each.isVisible()])
            self._trail[-1] += f" {field.accessibleName()}"
            keys = [Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_End]
            QTest.keyClick(field, self.rng.choice(keys) if isinstance(field, QComboBox) else " ")
        window.options().check(window.suffix if window.is_still else None)

    def _use_tools(self, window, workspace, opener, tools, commands):
        """Take a tool, and use it a few times on the canvas or on a handle there."""
        canvases = [each for each in window.findChildren(ToolCanvas) if each.isVisible()]
        if not any(f".{workspace}." in type(each).__module__ for each in canvases):
            for keys in opener.split():
                self._press(window, keys)
                pause(0.02)
            return
        (canvas,), handle = canvases, window.windowHandle()
        canvas.setFocus()
        self._press(window, self.rng.choice(tools))
        for _ in range(self.rng.randint(1, 5)):
            at = QPointF(*(self.rng.triangular(0, side) for side in canvas.size().toTuple()))
            if canvas.handles and self.rng.random() < 0.6:
                grip = canvas.to_widget(QPointF(*self.rng.choice(canvas.handles).at))
                at = grip if QRectF(canvas.rect()).contains(grip) else at
            spot, held = canvas.mapTo(window, at.toPoint()), self.rng.choice(_HELD)
            QTest.mousePress(handle, LEFT, held, spot)
            for _ in range(self.rng.choice([0, 1, 6])):
                spot += QPoint(self.rng.randint(-40, 40), self.rng.randint(-40, 40))
                QTest.mouseMove(handle, spot)
            QTest.mouseRelease(handle, LEFT, held, spot)
            if self.rng.random() < 0.3:
                self._press(window, self.rng.choice(commands.split()))

    def _wheel(self, window):
        spot, turn = self._spot(window), QPoint(0, 120 * self.rng.choice([-9, -1, 1, 9]))
        widget = window.childAt(spot) or window
        places = QPointF(widget.mapFrom(window, spot)), QPointF(window.mapToGlobal(spot))
        rest = Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(*places, QPoint(), turn, *rest))

    def _press(self, window, keys):
        self._trail[-1] += f" {keys}"
        QTest.keySequence(window.windowHandle(), QKeySequence(keys))

    def _key(self, window):
        self._press(window, self.rng.choice(_KEYS.split()))

    def _undo(self, window):
        self._press(window, self.rng.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]))

    def _switch(self, window):
        self._press(window, self.rng.choice(["Ctrl+0", "Ctrl+1", "Ctrl+2", "Ctrl+3", *"IIII"]))

    def _menu(self, window):
        entries = [each for each in _entries(window.menuBar()) if each.text() != "&Quit"]
        if entries:
            entry = self.rng.choice(entries)
            self._trail[-1] += f" {entry.text()}"
            entry.trigger()

    def _type(self, window):
        fields = window.findChildren(QLineEdit)
        if fields := [each for each in fields if each.isVisible() and each.isEnabled()]:
            field, text = self.rng.choice(fields), self.rng.choice(_TYPED)
            self._trail[-1] += f" {text!r} in {field.parent().accessibleName()}"
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, text)
            self._press(window, self.rng.choice(["Return", "Tab"]))

    def _any_file(self):
        path = self.rng.choice(sorted(self.folder.glob("[!.]*")))
        if self.rng.random() < 0.1 and path.is_file() and path.stat().st_size < 2**20:
            path = junk.spoil(path, self.rng)
        self._trail[-1] += f" {path.name}"
        return path

    def _drop(self, window):
        let_go(window, self._any_file() if self.rng.random() < 0.95 else self.folder / "gone.svg")

    def _paste(self, window):
        data, path = QMimeData(), self._any_file()
        kind = self.rng.choice(["image/png", "image/svg+xml", "text/plain", "pixels"])
        if kind == "pixels":
            data.setImageData(QImage(str(self.folder / "photo.png")))
        elif path.is_file():
            data.setData(kind, path.read_bytes())
        QApplication.clipboard().setMimeData(data)
        self._press(window, "Ctrl+V")

    def _resize(self, window):
        window.resize(self.rng.randint(600, 1700), self.rng.randint(400, 1000))

    def _rest(self, _):
        pause(self.rng.random() / 5)

    def _answer(self, dialog):
        self.rng.choice([dialog.accept, dialog.reject])()

    def _file(self, dialog):
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path, is_possible = self.folder / ".sets", True
            path.mkdir(exist_ok=True)
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            path = self._any_file()
            is_possible = path.is_file()
        else:
            path = self.folder / f"saved {self.done.total()}{self.rng.choice(['', '', '', '.odd'])}"
            is_possible = True
        if is_possible and self.rng.random() < 0.8:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _answer_popup(self):
        if (popup := QApplication.activePopupWidget()) is None:
            return False
        if isinstance(popup, QMenu):
            entries = [each for each in popup.actions() if each.text() not in ("", "&Quit")]
            if entries and self.rng.random() < 0.7:
                popup.setActiveAction(self.rng.choice(entries))
                QTest.keyClick(popup, Qt.Key.Key_Return)
        elif view := popup.findChild(QAbstractItemView):
            view.setCurrentIndex(view.model().index(self.rng.randint(0, 4), 0))
            QTest.keyClick(view, Qt.Key.Key_Return)
        popup.close()
        return True


def _entries(menu):
    for entry in menu.actions():
        if entry.isEnabled() and entry.isVisible() and not entry.isSeparator():
            yield from _entries(entry.menu()) if entry.menu() else [entry]


def _still_running():
    """Threads and processes, other than the renderer's pool, which outlives a window."""
    threads = [each.name for each in threading.enumerate() if each is not threading.main_thread()]
    own = [name for name in threads if not name.startswith(("ovule-render", "pytest"))]
    return own + multiprocessing.active_children()
