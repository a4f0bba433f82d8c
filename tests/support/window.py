"""Using the window as a person would."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from ovule.app.widgets.worker import Worker

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def pause(seconds):
    """Run the event loop. Unlike `QTest.qWait`, this lets workers have the interpreter."""
    end = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if time.monotonic() >= end:
            return
        time.sleep(0.001)


def until(is_so):
    for _ in range(120_000):
        pause(0)
        if is_so():
            return
        time.sleep(0.001)
    raise TimeoutError


def settle(window):
    """Wait until no background work is left, nor comes of the events that its results set off."""

    def is_quiet():
        pause(0)
        return not any(worker.is_busy for worker in window.findChildren(Worker))

    until(lambda: all(is_quiet() for _ in range(4)))


def click(widget, position=None):
    window = widget.window()
    # A dialog may be gone after the click.
    while window.parentWidget():
        window = window.parentWidget().window()
    QTest.mouseClick(widget, LEFT, NO_KEYS, position or widget.rect().center())
    settle(window)


def double_click(widget):
    QTest.mouseClick(widget, LEFT)
    QTest.mouseDClick(widget, LEFT)
    settle(widget.window())


def press(window, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))
        settle(window)


def drop(window, path):
    let_go(window, path)
    settle(window)


def let_go(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    details = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
    QApplication.sendEvent(window, QDragEnterEvent(window.rect().center(), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(window.rect().center()), *details))


def choose_file(window, path):
    """Type a path into the open file dialog."""
    (dialog,) = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
    name = dialog.focusWidget()
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)
    settle(window)
    window.activateWindow()
    settle(window)


def drag(widget, start, end, keys=NO_KEYS, midway=lambda: None):
    QTest.mousePress(widget, LEFT, keys, start)
    for point in ((start + end) / 2, end):
        at = QPointF(point)
        move = (
            QEvent.Type.MouseMove,
            at,
            widget.mapToGlobal(at),
            Qt.MouseButton.NoButton,
            LEFT,
            keys,
        )
        QApplication.sendEvent(widget, QMouseEvent(*move))
    midway()
    QTest.mouseRelease(widget, LEFT, keys, end)
    settle(widget.window())


def button_for(window, text):
    """The visible button that a person would read as `text`."""
    (found,) = [
        each
        for each in window.findChildren(QAbstractButton)
        if each.isVisible() and text in (each.accessibleName(), each.text())
    ]
    return found


def right_click(widget, position=None):
    """The context menu that opens there, or None."""
    at = position or widget.rect().center()
    QTest.mouseClick(widget, Qt.MouseButton.RightButton, NO_KEYS, at)
    if not QApplication.activePopupWidget():
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(widget, QContextMenuEvent(reason, at, widget.mapToGlobal(at)))
    return QApplication.activePopupWidget()


def choose_from(menu, text):
    window = menu.parentWidget().window()
    (entry,) = [each for each in menu.actions() if each.iconText().startswith(text)]
    QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(entry).center())
    window.activateWindow()  # As a window manager would.
    settle(window)


def parent_of(studio):
    return studio.breed.controller.snapshot.grid.parents[0].genome
