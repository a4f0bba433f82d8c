"""A page of the side panel, and the button that opens it."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ovule.app.breed.palette_strip import paint_bands
from ovule.app.widgets.controls import action, button
from ovule.app.widgets.theme import COLOURS, icon

_ARROW = 18


class ChooserRow(QToolButton):
    """What is chosen, in colours or else in words."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.colours: tuple[str, ...] = ()
        self.words = name
        self.setAccessibleName(name)
        self.setProperty("role", "card")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_choice(self, words: str = "", colours: tuple[str, ...] = ()) -> None:
        self.words, self.colours = words or self.accessibleName(), colours
        self.setAccessibleDescription(words or ", ".join(colours) or "None")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(72, 28)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = QRectF(self.rect()).adjusted(8, 6, -_ARROW - 3, -6)
        ink = COLOURS.text if self.isEnabled() else COLOURS.faint
        with QPainter(self) as painter:
            arrow = QRect(self.width() - _ARROW - 2, (self.height() - _ARROW) // 2, _ARROW, _ARROW)
            icon("chevron-right", COLOURS.muted if self.isEnabled() else ink).paint(painter, arrow)
            if self.colours:
                paint_bands(painter, box, self.colours, self.isEnabled())
            else:
                is_set = self.isEnabled() and self.words != self.accessibleName()
                painter.setPen(COLOURS.accent if is_set else ink)
                cut, width = Qt.TextElideMode.ElideRight, round(box.width())
                words = self.fontMetrics().elidedText(self.words, cut, width)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, words)


class Chooser(QWidget):
    """It takes the place of the panel's other controls, so that the grid stays in view."""

    chosen = Signal()
    """The user has made another choice."""

    def __init__(self, name: str, tip: str, key: str) -> None:
        super().__init__()
        self.opener = action(self, f"{name}…", tip, None, key, checkable=True)
        self.entries = [self.opener]
        self.row = ChooserRow(self.opener.iconText().removesuffix("…"))
        self.row.setToolTip(self.opener.toolTip())
        self.row.clicked.connect(self.opener.toggle)
        self.done = button(action(self, "Done", "Back to the other controls (Esc)", self._finish))
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.opener.toggle)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def set_usable(self, is_usable: bool) -> None:
        if not is_usable:
            self.opener.setChecked(False)
        self.row.setEnabled(is_usable)
        for each in self.entries:
            each.setEnabled(is_usable)

    def _finish(self) -> None:
        self.opener.setChecked(False)
