"""Undo and redo for an immutable value."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QUndoCommand, QUndoStack

from ovule.app.widgets.controls import action

T = TypeVar("T")

MOST_STEPS = 500
"""That can be undone. Each holds on to a whole drawing or genome."""


def undo_actions(
    stack: QUndoStack,
    owner: QObject,
    in_turn: Callable[[Callable[[], None]], object] = lambda step: step(),
) -> tuple[QAction, QAction]:
    """`in_turn` takes the step, and may first let earlier work arrive."""
    keys = QKeySequence.StandardKey
    undo = action(owner, "&Undo", "Undo", partial(in_turn, stack.undo), keys.Undo, symbol="undo")
    redo = action(owner, "&Redo", "Redo", partial(in_turn, stack.redo), keys.Redo, symbol="redo")
    for made, possible in ((undo, stack.canUndoChanged), (redo, stack.canRedoChanged)):
        made.setEnabled(False)
        possible.connect(made.setEnabled)
    return undo, redo


class Change(QUndoCommand, Generic[T]):
    """From one value to another. Changes in a row that share a `gesture` are one step."""

    def __init__(self, show: Callable[[T], None], before: T, after: T, gesture: Hashable) -> None:
        super().__init__()
        self._show, self._before, self._after, self._gesture = show, before, after, gesture

    def id(self) -> int:
        return -1 if self._gesture is None else 0

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Change) or other._gesture != self._gesture:
            return False
        self._after = other._after
        return True

    def undo(self) -> None:
        self._show(self._before)

    def redo(self) -> None:
        self._show(self._after)
