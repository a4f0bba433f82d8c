"""The user's painted points: every change can be undone, and is kept for the next launch."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from ovule.app.grow.painted_points import Points, open_points, save_points
from ovule.app.widgets.history import Change, undo_actions
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.worker import Worker
from ovule.core.errors import OvuleError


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
        self.undo_keys, self._redo_keys = self.undo.shortcuts(), self.redo.shortcuts()
        self._is_read = False

    def take_keys(self, is_on_show: bool) -> bool:
        """Tells whether undo has taken its keys, which it leaves free if it has no use for them."""
        has_use = is_on_show and self.undo.isEnabled()
        self.undo.setShortcuts(self.undo_keys if has_use else [])
        self.redo.setShortcuts(self._redo_keys if is_on_show else [])
        return has_use

    def when_read(self, then: Callable[[], object]) -> None:
        """Call `then` once the points of the last launch are here."""

        def keep(found: Points | OvuleError) -> None:
            if not self._is_read:
                self.points, self._is_read = () if isinstance(found, OvuleError) else found, True
            then()
            if isinstance(found, OvuleError):
                self._files.failed.emit(found)

        if self._is_read:
            then()
        else:
            self._files.run(self._read, keep)

    def change(self, points: Points) -> None:
        self._stack.push(Change(self._show, self.points, points, None))

    def _read(self) -> Points | OvuleError:
        try:
            return open_points(self._path)
        except OvuleError as error:
            return error

    def _show(self, points: Points) -> None:
        self.points = points
        self._files.run(partial(save_points, points, self._path))
        self.changed.emit()
