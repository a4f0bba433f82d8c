"""What the tools need of the thing that they work on, be it a drawing or a bred picture."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from ovule.app.widgets.history import MOST_STEPS
from ovule.core.drawing import Drawing

T = TypeVar("T")


class Editable(QObject, Generic[T]):
    """The drawing tools add to `drawing`, and the handles yield a `T`."""

    changed = Signal()
    """The work or the selection is different, perhaps only in the middle of a gesture."""
    settled = Signal()
    """A step was taken, undone or redone."""
    leaving = Signal()
    """Other work is about to start, so whatever is half done should be finished."""
    refused = Signal(Exception)

    def __init__(self, parent: QObject, drawing: Drawing) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self, undoLimit=MOST_STEPS)
        self.drawing = drawing

    @property
    def key(self) -> str:
        """Tells one piece of work from the next."""
        raise NotImplementedError

    @property
    def selection(self) -> frozenset[str]:
        raise NotImplementedError

    def select(self, names: Iterable[str]) -> None:
        raise NotImplementedError

    def sketch(self, outcome: Drawing | T | None, /) -> None:
        """Show how a gesture is going; None abandons it."""
        raise NotImplementedError

    def commit(self, outcome: Drawing | T, /, gesture: Hashable = None) -> None:
        """Take a step, and select whatever is new. Steps that share a `gesture` are one."""
        raise NotImplementedError
