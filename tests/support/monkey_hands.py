"""What a monkey can do in any window: click, drag, type, drop files and answer dialogs."""

from collections import deque

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QWidget,
)

from ovule.app.widgets.viewport import Viewport

from . import junk
from .window import LEFT, NO_KEYS, let_go, pause

_KEYS = "Left Right Up Down Tab Tab Space Return Esc Del Home End PgDown F2 + - 0 1 5"
_TYPED = "", "0", "1", "2", "7", "-1", "0.001", "40", "999", "99999999", "1e9", "<b>&[*]", "red"
HELD = [NO_KEYS] * 5 + [
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
]
_SMALL_TARGETS = QAbstractItemView | QAbstractSlider | QAbstractSpinBox


def shown(window, kind):
    return [each for each in window.findChildren(kind) if each.isVisible()]


class Hands:
    """Every file that they read or write is in `folder`."""

    def __init__(self, folder, rng, coverage):
        self.folder, self.rng, self.coverage = folder, rng, coverage
        self.trail = deque(maxlen=6)
        """The last few actions, in words."""

    def do(self, habit, window):
        self.trail.append(habit)
        getattr(self, habit)(window)

    def click(self, window):
        which = self.rng.choice([LEFT] * 12 + [Qt.MouseButton.RightButton])
        handle, spot = window.windowHandle(), self._spot(window)
        QTest.mouseMove(handle, spot)
        QTest.mouseClick(handle, which, self.rng.choice(HELD), spot)

    def context_menu(self, window):
        spot = self._spot(window)
        widget, reasons = window.childAt(spot) or window, QContextMenuEvent.Reason
        reason = self.rng.choice([reasons.Mouse, reasons.Mouse, reasons.Keyboard])
        places = widget.mapFrom(window, spot), window.mapToGlobal(spot)
        QApplication.sendEvent(widget, QContextMenuEvent(reason, *places))

    def double_click(self, window):
        QTest.mouseDClick(window.windowHandle(), LEFT, NO_KEYS, self._spot(window))

    def drag(self, window):
        handle, spot, held = window.windowHandle(), self._spot(window), self.rng.choice(HELD)
        QTest.mousePress(handle, LEFT, held, spot)
        for _ in range(self.rng.randint(1, 3)):
            spot += QPoint(self.rng.randint(-90, 90), self.rng.randint(-90, 90))
            QTest.mouseMove(handle, spot)
            if isinstance(window, QMainWindow) and self.rng.random() < 0.05:
                self.undo(window)
        QTest.mouseRelease(handle, LEFT, held, spot)

    def wheel(self, window):
        spot, turn = self._spot(window), QPoint(0, 120 * self.rng.choice([-9, -1, 1, 9]))
        widget = window.childAt(spot) or window
        places = QPointF(widget.mapFrom(window, spot)), QPointF(window.mapToGlobal(spot))
        rest = Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(*places, QPoint(), turn, *rest))

    def key(self, window):
        self._press(window, self.rng.choice(_KEYS.split()))

    def undo(self, window):
        self._press(window, self.rng.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]))

    def switch(self, window):
        self._press(window, self.rng.choice(["Ctrl+0", "Ctrl+1", "Ctrl+2", "Ctrl+3", *"IIII"]))

    def menu(self, window):
        self._choose_from(window.menuBar())

    def type(self, window):
        if fields := [each for each in shown(window, QLineEdit) if each.isEnabled()]:
            field, text = self.rng.choice(fields), self.rng.choice(_TYPED)
            self._note(f"{text!r} in {field.parent().accessibleName()}")
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, text)
            self._press(window, self.rng.choice(["Return", "Tab"]))

    def drop(self, window):
        let_go(window, self._any_file() if self.rng.random() < 0.95 else self.folder / "gone.svg")

    def paste(self, window):
        data, path = QMimeData(), self._any_file()
        kind = self.rng.choice(["image/png", "image/svg+xml", "text/plain", "pixels"])
        if kind == "pixels":
            data.setImageData(QImage(str(self.folder / "photo.png")))
        elif path.is_file():
            data.setData(kind, path.read_bytes())
        QApplication.clipboard().setMimeData(data)
        self._press(window, "Ctrl+V")

    def resize(self, window):
        window.resize(self.rng.randint(600, 1700), self.rng.randint(400, 1000))

    def rest(self, _):
        pause(self.rng.random() / 5)

    def answer(self, dialog):
        self.rng.choice([dialog.accept, dialog.accept, dialog.reject])()

    def file(self, dialog):
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path, is_possible = self.folder / ".sets", True
            path.mkdir(exist_ok=True)
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            path = self._any_file()
            is_possible = path.is_file()
        else:
            suffix = self.rng.choice(["", "", "", "", "", ".odd"])
            path = self.folder / f"saved {self.rng.getrandbits(32)}{suffix}"
            dialog.selectNameFilter(kind := self.rng.choice(dialog.nameFilters()))
            dialog.filterSelected.emit(kind)
            is_possible = True
        if is_possible and self.rng.random() < 0.8:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def answer_popup(self):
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

    def _spot(self, window):
        """A point of the window, more often on something that answers."""
        widgets = [each for each in shown(window, QWidget) if each.window() is window] or [window]
        self.coverage.note_widgets([window, *widgets])
        kind = self.rng.choice([QWidget, QAbstractButton, Viewport, _SMALL_TARGETS])
        widget = self.rng.choice([each for each in widgets if isinstance(each, kind)] or widgets)
        self._note(f"{type(widget).__name__} {widget.accessibleName()}")
        x, y = (self.rng.triangular(0, side) for side in (widget.width(), widget.height()))
        return widget.mapTo(window, QPoint(int(x), int(y)))

    def _spot_in(self, widget):
        return QPoint(*map(self.rng.randrange, widget.size().toTuple()))

    def _press(self, window, keys):
        self._note(keys)
        QTest.keySequence(window.windowHandle(), QKeySequence(keys))

    def _any_file(self):
        path = self.rng.choice(sorted(self.folder.glob("[!.]*")))
        if self.rng.random() < 0.1 and path.is_file() and path.stat().st_size < 2**20:
            path = junk.spoil(path, self.rng)
        self._note(path.name)
        return path

    def _choose_from(self, menu):
        if entry := self.coverage.seldom_used(menu, self.rng):
            self._note(entry.text())
            entry.trigger()

    def _note(self, detail):
        self.trail[-1] += f" {detail}"
