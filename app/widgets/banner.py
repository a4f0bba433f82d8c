"""Messages that float over the window's foot, so that nothing has to be dismissed to go on."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from ovule.app.widgets.controls import action, button, label, row

_SECONDS_SHOWN = 4
_WIDEST = 760
_LIFT = 20


class Notice(NamedTuple):
    """Something to tell the user. Unless it is `brief`, it stays until they move on."""

    text: str
    is_problem: bool = False
    brief: bool = False
    offer: tuple[str, Callable[[], object]] | None = None
    """A button's text and what it does."""


class Banner(QFrame):
    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._host, self._lift = host, _LIFT
        self.notice: Notice | None = None
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offer = QPushButton()
        self.offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.offer.clicked.connect(self._accept)
        close = button(action(self, "×", "Dismiss this message", self.dismiss))
        close.setAccessibleName("Dismiss")
        layout = row(self.text, self.offer, close, margin=8, spacing=10)
        layout.setContentsMargins(14, 8, 8, 8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=1000 * _SECONDS_SHOWN)
        self._timer.timeout.connect(self.dismiss)
        host.installEventFilter(self)
        self.hide()

    def tell(self, notice: Notice) -> None:
        self.notice = notice
        self.text.setText(notice.text)
        self.setAccessibleName(notice.text)
        self.offer.setVisible(notice.offer is not None)
        self.offer.setText(notice.offer[0] if notice.offer else "")
        self.setProperty("problem", notice.is_problem)
        self.style().polish(self)
        self.show()
        self.raise_()
        self._place()
        self._timer.stop()
        if notice.brief:
            self._timer.start()

    def dismiss(self) -> None:
        self.notice = None
        self.hide()

    def stay_above(self, pixels: int) -> None:
        """Leave so much of the foot uncovered."""
        self._lift = max(pixels, _LIFT)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _accept(self) -> None:
        notice = self.notice
        self.dismiss()
        if notice and notice.offer:
            notice.offer[1]()

    def _place(self) -> None:
        text = self.text.fontMetrics().size(0, self.text.text()).width()
        buttons = 76 + (self.offer.sizeHint().width() + 10 if self.offer.text() else 0)
        width = min(text + buttons, _WIDEST, self._host.width() - 2 * _LIFT)
        height = self.heightForWidth(width)
        left, top = (self._host.width() - width) // 2, self._host.height() - height - self._lift
        self.setGeometry(left, top, width, height)
