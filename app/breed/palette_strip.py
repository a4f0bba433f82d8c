"""A palette as a button."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton

from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.theme import COLOURS, faded

_INSET = 4


class PaletteStrip(QToolButton):
    """Its colours side by side. It is checked while they are in use."""

    def __init__(self, name: str, colours: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.colours = colours
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(name))
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def show_colours(self, colours: tuple[str, ...]) -> None:
        self.colours = colours
        self.setAccessibleDescription(", ".join(colours) or "None")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(72, 28)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)
        with QPainter(self) as painter:
            paint_bands(painter, box, self.colours, self.isEnabled())
            if self.isChecked():
                painter.setPen(COLOURS.accent)
                painter.drawRoundedRect(box.adjusted(-2.5, -2.5, 2.5, 2.5), 6, 6)


def paint_bands(painter: QPainter, box: QRectF, colours: tuple[str, ...], is_enabled: bool) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(box, 4, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setOpacity(1 if is_enabled else 0.35)
    for index, colour in enumerate(colours):
        # Each runs on under the next, so that no seam shows.
        band, left = QPainterPath(), round(box.width() * index / len(colours))
        band.addRect(box.adjusted(left, 0, 0, 0))
        painter.fillPath(outline.intersected(band), QColor(colour))
    painter.strokePath(outline, faded(COLOURS.text, 0.25))
