"""A palette as a button."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton

from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.theme import COLOURS, faded, icon

_INSET, _ARROW = 4, 18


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

    def colour_box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box, outline = self.colour_box(), QPainterPath()
        outline.addRoundedRect(box, 4, 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            for index, colour in enumerate(self.colours):
                # Each runs on under the next, so that no seam shows.
                band, left = QPainterPath(), round(box.width() * index / len(self.colours))
                band.addRect(box.adjusted(left, 0, 0, 0))
                painter.fillPath(outline.intersected(band), QColor(colour))
            if self.colours:
                painter.strokePath(outline, faded(COLOURS.text, 0.25))
            if self.isChecked():
                painter.setPen(COLOURS.accent)
                painter.drawRoundedRect(box.adjusted(-2.5, -2.5, 2.5, 2.5), 6, 6)


class PaletteRow(PaletteStrip):
    """The palette in use, as one line of the side panel."""

    def __init__(self) -> None:
        super().__init__("Palette")
        self.setCheckable(False)
        self.setMinimumHeight(28)

    def colour_box(self) -> QRectF:
        return super().colour_box().adjusted(0, 1, -_ARROW - 2, -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        ink = COLOURS.muted if self.isEnabled() else COLOURS.faint
        with QPainter(self) as painter:
            if not self.colours:
                painter.setPen(ink)
                painter.drawText(self.colour_box(), Qt.AlignmentFlag.AlignVCenter, "none")
            arrow = QRect(self.width() - _ARROW - 2, (self.height() - _ARROW) // 2, _ARROW, _ARROW)
            icon("chevron-right", ink).paint(painter, arrow)
