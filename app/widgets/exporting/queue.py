"""Writing exports one after another, with a small card that shows how far they are."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, column, label, row
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.disk import Progress

Write = Callable[[Path, Progress], object]

_WIDTH, _MARGIN, _NAME_WIDTH = 240, 12, 150
_STEPS = 1000
_QUIET_MS = 200
"""An export that is over by then shows no card."""


class _CancelledError(Exception):
    pass


class _Export(NamedTuple):
    path: Path
    name: str
    cancelled: Event


class ExportQueue(QFrame):
    """Floats in the window's corner, whichever workspace is shown."""

    emptied = Signal()
    failed = Signal()

    @classmethod
    def of(cls, workspace: Workspace) -> "ExportQueue":
        """The one queue of the workspace's window."""
        return workspace.window().findChild(cls) or cls(workspace)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window())
        self._said, self._writer = workspace.said, workspace.new_worker()
        self._writer.failed.connect(self.failed)
        self._writer.failed.connect(self._move_on)
        self._exports: deque[_Export] = deque()
        self.setProperty("role", "banner")
        self.name, self.waiting = label(), label(role="hint")
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setAccessibleName("Export progress")
        cancel = button(action(self, "Cancel", "Stop this export", self._cancel))
        state = column(self.name, self.bar, self.waiting, spacing=4)
        layout = row(state, cancel, margin=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._delay.timeout.connect(self._appear)
        self.window().installEventFilter(self)
        self.hide()

    def unfinished(self) -> list[Path]:
        return [each.path for each in self._exports if not each.cancelled.is_set()]

    def add(self, write: Write, path: Path, what: str = "") -> None:
        """With `what`, such as "6 pictures", `path` is a folder that they are added to."""
        path = path if what else self._unclaimed(path)
        export = _Export(path, f"{what} in {path.name}" if what else path.name, Event())

        def job(report: Progress) -> Notice:
            def progress(share: float) -> None:
                if export.cancelled.is_set():
                    raise _CancelledError
                report(share)

            try:
                progress(0)
                write(path, progress)
            except _CancelledError:
                lost = (
                    f"nothing was added to {path.name}" if what else f"{path.name} was not written"
                )
                return Notice(f"Cancelled: {lost}", brief=True)
            return Notice(f"Saved {export.name}", brief=True)

        self._exports.append(export)
        self._writer.stream(job, lambda share: self.bar.setValue(int(share * _STEPS)), self._finish)
        self._describe()
        self._delay.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self._place()
        return False

    def _unclaimed(self, path: Path) -> Path:
        """The file dialog cannot warn of replacing a file that is still to be written."""
        claimed = self.unfinished()
        free, number = path, 1
        while free in claimed or (number > 1 and free.exists()):
            number += 1
            free = path.with_stem(f"{path.stem} {number}")
        return free

    def _cancel(self) -> None:
        self._exports[0].cancelled.set()
        self._describe()

    def _finish(self, notice: Notice) -> None:
        self._said.emit(notice)
        self._move_on()

    def _move_on(self) -> None:
        self._exports.popleft()
        self.bar.setValue(0)
        if self._exports:
            self._describe()
        else:
            self._delay.stop()
            self.hide()
            self.emptied.emit()

    def _describe(self) -> None:
        _, name, cancelled = self._exports[0]
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        self.name.setText("Cancelling…" if cancelled.is_set() else name)
        self.waiting.setText(f"{len(self._exports) - 1} more waiting")
        self.waiting.setVisible(len(self._exports) > 1)
        self._place()

    def _appear(self) -> None:
        self.show()
        self.raise_()
        self._place()

    def _place(self) -> None:
        room, height = self.window().size(), self.sizeHint().height()
        left, top = room.width() - _WIDTH - _MARGIN, room.height() - height - _MARGIN
        self.setGeometry(left, top, _WIDTH, height)
