"""What stands in for the network while there is none to show."""

from numba.core import event
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from ovule.app.widgets.controls import column, label, row

STARTING = "Working on generation 1", "Large tasks take a few seconds a generation."
COMPILING = (
    "Compiling for this computer",
    "This takes about five seconds, and only the first time.",
)
PAINTING = "Pick a colour under the plane on the right, then click or drag there."
_EVENT = "numba:compile"


class WaitingCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title, self.detail = label(role="title", wrap=True), label(role="hint", wrap=True)
        self._progress = QProgressBar(textVisible=False, maximum=0)
        self._progress.setAccessibleName("Working")
        self._progress.setFixedWidth(220)
        for text in self.title, self.detail:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        cells = None, self.title, self.detail, row(None, self._progress, None), None
        self.setLayout(column(*cells, margin=40, spacing=12))

    def say(self, title: str, detail: str, is_working: bool) -> None:
        self.title.setText(title)
        self.detail.setText(detail)
        self._progress.setVisible(is_working)


class CompilerWatch(QObject):
    """Tells when numba starts to compile. Loading what an earlier launch compiled is silent."""

    started = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._listener = _Listener(self)
        event.register(_EVENT, self._listener)

    def close(self) -> None:
        event.unregister(_EVENT, self._listener)


class _Listener(event.Listener):  # type: ignore[misc]
    def __init__(self, watch: CompilerWatch) -> None:
        self._watch = watch

    def on_start(self, _: object) -> None:
        self._watch.started.emit()

    def on_end(self, _: object) -> None:
        """The wait ends when a network arrives, for more may be compiled first."""
