"""What the window needs from each of its pages."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.worker import Worker

Menus = dict[str, list[QAction | None]]
"""Entries by menu title, such as "&File". None is a separator."""
PREPARING = "Preparing the renderer…", "The very first launch takes a few seconds longer."


class Workspace(QWidget):
    """A page. While it is shown, its `menus` join the window's and its `toolbar` the top bar."""

    said = Signal(Notice)
    unsaid = Signal()
    """The user has moved on from whatever the banner is about."""
    failed = Signal(Exception)
    title_changed = Signal()

    hint_height = 0
    """Of the line of advice at its foot, which no banner may cover."""

    def __init__(self) -> None:
        super().__init__()
        self.menus: Menus = {}
        self.toolbar = QWidget()
        self.title = ""

    def new_worker(self) -> Worker:
        """A background thread whose errors reach the user, and which ends with the workspace."""
        worker = Worker(self)
        worker.failed.connect(self.failed)
        return worker

    def set_title(self, title: str) -> None:
        self.title = title
        self.title_changed.emit()

    def before_leaving(self, then: Callable[[], object]) -> None:
        """Call `then` once the work that is best finished on show is done: usually at once."""
        then()

    def shut_down(self) -> None:
        """Called once, as the window closes."""
        for worker in self.findChildren(Worker):
            worker.close()
