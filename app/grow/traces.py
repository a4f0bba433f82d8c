"""An episode's actions and observations, step by step."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ovule.app.grow.outcomes import value_text
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import (
    LEFT,
    RIGHT,
    KeptLayer,
    ViewPainter,
    channels,
    class_colour,
    tinted_image,
)
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Column

_LOWEST, _HIGHEST = 17, 44
_NAMES, _FIGURES = 0.25, 62
_MOST_POINTS = 500


class Traces(QWidget):
    """A line for each action and for as many observations as fit."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Actions and observations")
        self.setToolTip("What the network did and saw at each step. Drag along it to go there.")
        self.setMinimumSize(120, 3 * _LOWEST)
        self.step = 0
        self._lines: list[tuple[Column, Numbers]] = []
        self._backdrop = KeptLayer(self)

    def show_lines(self, lines: list[tuple[Column, Numbers]]) -> None:
        self._lines = lines
        self._backdrop.clear()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lines:
            box, count = self._boxes()[0], len(self._lines[0][1])
            share = (event.position().x() - box.left()) / box.width()
            self.chosen.emit(min(max(int(share * count), 0), count - 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._lines:
            return
        boxes = self._boxes()
        with ViewPainter(self) as painter:
            self._backdrop.draw(painter, self._draw_lines)
            for box, (column, values) in zip(boxes, self._lines, strict=False):
                strip = QRectF(box.right(), box.top(), _FIGURES, box.height())
                painter.write(strip, value_text(column, values[self.step]), COLOURS.text, RIGHT)
            x = boxes[0].left() + boxes[0].width() * (self.step + 0.5) / len(self._lines[0][1])
            painter.setPen(QPen(COLOURS.text, 1))
            painter.drawLine(QLineF(x, 0, x, boxes[-1].bottom()))

    def _boxes(self) -> list[QRectF]:
        count = min(len(self._lines), self.height() // _LOWEST)
        pitch, left = min(self.height() / count, _HIGHEST), self.width() * _NAMES
        width = self.width() - left - _FIGURES
        return [QRectF(left, at * pitch + 2, width, pitch - 4) for at in range(count)]

    def _draw_lines(self, painter: ViewPainter) -> None:
        for box, (column, values) in zip(self._boxes(), self._lines, strict=False):
            painter.write(QRectF(0, box.top(), box.left() - 4, box.height()), column.name, at=LEFT)
            _draw_line(painter, box, column, values)


def _draw_line(painter: ViewPainter, box: QRectF, column: Column, values: Numbers) -> None:
    if column.categories:
        tints = channels(map(class_colour, range(column.width)))[values.astype(int)]
        painter.picture(box, tinted_image(np.full((1, len(values)), 0.85), tints[None]))
        return
    painter.fillRect(box, COLOURS.raised)
    steps = np.unique(np.linspace(0, len(values) - 1, _MOST_POINTS).astype(int))
    known = np.nan_to_num(values[steps], posinf=0, neginf=0)
    shares = (known - known.min()) / np.ptp(known) if np.ptp(known) else np.full(len(known), 0.5)
    xs = box.left() + box.width() * (steps + 0.5) / len(values)
    ys = box.bottom() - 2 - shares * (box.height() - 4)
    painter.setPen(QPen(COLOURS.accent, 1))
    painter.drawPolyline([QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
