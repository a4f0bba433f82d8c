"""What every view of a network's answers offers the panel."""

from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ovule.app.grow.display_data import DisplayData

T = TypeVar("T")


class AnswerView(QWidget, Generic[T]):
    """Made when its kind of problem is first chosen, and kept for all others of that kind.

    Its `actions` go into the menu.
    """

    example_changed = Signal()
    """Asks the panel to prepare the substrate and this view again."""
    sheets_changed = Signal(object)
    """Other pictures for the neurons of the substrate on show, made by `sheet_pictures`."""

    width_share = 0.3
    """Of the panel's width. The view always has the panel's whole height."""

    def start_over(self) -> None:
        """Called when the problem changes, before anything is prepared for it."""

    def prepare(self, display: DisplayData, pixel_ratio: float) -> T:
        """The slow part. It runs on a worker, so it must touch no widget."""
        raise NotImplementedError

    def show_prepared(self, prepared: T) -> None:
        raise NotImplementedError
