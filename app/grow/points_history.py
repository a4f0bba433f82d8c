"""The user's painted points: every change can be undone, and is kept for the next launch."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from ovule.app.grow.painted_points import Points, open_points, save_points
from ovule.app.widgets.history import Change, undo_actions
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.worker import Worker


class PointsHistory(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, files: Worker) -> None:
        super().__init__(parent)
        self.points: Points = ()
        self._files, self._path = files, data_folder() / "painted-points.json"
        self._stack = QUndoStack(self, undoLimit=200)
        self.undo, self.redo = undo_actions(self._stack, self)
        self.undo.setText("&Undo painting")
        self.redo.setText("&Redo painting")
        self._is_read = False

    def when_read(self, then: Callable[[], object]) -> None:
        """Call `then` once the points of the last launch are here."""

        def keep(points: Points) -> None:
            if not self._is_read:
                self.points, self._is_read = points, True
            then()

        if self._is_read:
            then()
        else:
            self._files.run(partial(open_points, self._path), keep)

    def change(self, points: Points) -> None:
        self._stack.push(Change(self._show, self.points, points, None))

    def _show(self, points: Points) -> None:
        self.points = points
        self._files.run(partial(save_points, points, self._path))
        self.changed.emit()
