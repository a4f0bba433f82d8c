"""A slider through the champion's ancestors, with their growth marked."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, ViewPainter, growth_mark
from ovule.core.substrate import Individual

_KEY = {"depth": "layer", "breadth": "sheet", "mapping": "mapping"}
_KEY_WIDTH, _INSET = 200, 12
_ROOM_FOR_A_NUMBER = 28


class Timeline(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Ancestors")
        self.setToolTip("Drag back through the champion's ancestors, numbered by generation")
        self.setRange(0, 0)
        self.lineage: list[Individual] = []

    @property
    def is_at_end(self) -> bool:
        return self.value() == self.maximum()

    def set_champion(self, champion: Individual | None) -> None:
        """Without a signal, rest on the champion."""
        self.lineage = champion.lineage() if champion else []
        self.blockSignals(True)
        self.setMaximum(max(0, len(self.lineage) - 1))
        self.setValue(self.maximum())
        self.blockSignals(False)
        self.update()

    def spot(self, index: int) -> QPointF:
        return QPointF(_INSET + self._stride * index, 21)

    def sizeHint(self) -> QSize:
        return QSize(2 * _KEY_WIDTH, 44)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.setValue(round((event.position().x() - _INSET) / self._stride))

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            start, here = self.spot(0), self.spot(self.value())
            end = QPointF(self.width() - _KEY_WIDTH - _INSET, start.y())
            for colour, stop in ((COLOURS.line, end), (COLOURS.accent, here)):
                painter.setPen(QPen(colour, 3, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, stop)
            numbered = -_ROOM_FOR_A_NUMBER * 1.0
            for index, ancestor in enumerate(self.lineage):
                spot = self.spot(index)
                for order, growth in enumerate(ancestor.growth):
                    aside = 11 * order - 5.5 * (len(ancestor.growth) - 1)
                    growth_mark(painter, spot + QPointF(aside, -15), growth.kind, 4)
                if self._stride >= 8:
                    colour = COLOURS.accent if index <= self.value() else COLOURS.faint
                    painter.dot(spot, 3.5, colour, COLOURS.panel)
                if min(spot.x() - numbered, abs(spot.x() - here.x())) >= _ROOM_FOR_A_NUMBER:
                    numbered = spot.x()
                    painter.write(QRectF(spot.x() - 20, 30, 40, 14), str(ancestor.born))
            if self.lineage:
                painter.dot(
                    here, 7, COLOURS.accent if self.hasFocus() else COLOURS.text, COLOURS.panel
                )
                born = str(self.lineage[self.value()].born)
                painter.write(QRectF(here.x() - 20, 30, 40, 14), born, COLOURS.text)
            for index, (kind, word) in enumerate(_KEY.items()):
                left = end.x() + 34 + 54 * index
                growth_mark(painter, QPointF(left, start.y()), kind, 3.5)
                painter.write(QRectF(left + 8, start.y() - 8, 60, 16), word, at=LEFT)

    @property
    def _stride(self) -> float:
        return (self.width() - _KEY_WIDTH - 2 * _INSET) / max(self.maximum(), 1)
