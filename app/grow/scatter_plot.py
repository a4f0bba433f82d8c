"""Rows as dots, over a picture or beside a line."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ovule.app.grow.outcomes import Rows
from ovule.app.grow.plot_parts import point_mark, round_numbers, tick_text, wrong_mark
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import KeptLayer, ViewPainter
from ovule.core.substrate.decoding import Numbers

_AXIS, _REACH = 17, 9
_MOST_LARGE_DOTS, _MOST_BOLD_RINGS = 500, 100


class Scale(NamedTuple):
    name: str
    ends: tuple[float, float] | None = None


class Scatter(NamedTuple):
    across: Scale
    up: Scale
    rows: Rows
    places: Numbers
    """(dot, axis), from 0 to 1. Later dots lie on top."""
    colours: list[QColor]
    held_back: NDArray[np.bool_]
    wrong: NDArray[np.bool_]
    ground: QImage | None = None
    line: Numbers | None = None


class ScatterPlot(QWidget):
    pointed = Signal(int)
    """The row under the pointer, or −1."""
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 100)
        self.scatter: Scatter | None = None
        self.lit: Rows | None = None
        self.marked: Numbers | None = None
        self._pointed = -1
        self._backdrop = KeptLayer(self)

    def show_scatter(self, scatter: Scatter | None) -> None:
        self.scatter = scatter
        self._point(-1)
        self._backdrop.clear()

    def light(self, rows: Rows | None) -> None:
        """Bring these rows forward."""
        self.lit = rows
        self.update()

    def mark(self, place: Numbers | None) -> None:
        self.marked = place
        self.update()

    def point_of(self, place: Numbers) -> QPointF:
        box = self._box
        return box.bottomLeft() + QPointF(place[0] * box.width(), -place[1] * box.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row, box = -1, self._box
        if self.scatter and len(self.scatter.rows):
            at = event.position() - box.bottomLeft()
            offsets = self.scatter.places * (box.width(), -box.height()) - (at.x(), at.y())
            distances = np.hypot(*offsets.T)[::-1]
            if distances.min() <= _REACH:
                row = int(self.scatter.rows[::-1][distances.argmin()])
        self._point(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._pointed >= 0:
            self.chosen.emit(self._pointed)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(-1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scatter := self.scatter):
            return
        with ViewPainter(self) as painter:
            self._backdrop.draw(painter, partial(self._draw_plot, scatter))
            if self.lit is not None:
                painter.fillRect(self._box, faded(COLOURS.panel, 0.7))
                self._draw_dots(painter, scatter, np.flatnonzero(np.isin(scatter.rows, self.lit)))
            for place in scatter.places[scatter.rows == self._pointed]:
                painter.dot(self.point_of(place), 8, faded(COLOURS.text, 0), COLOURS.text)
            if self.marked is not None:
                box, at = self._box, self.point_of(self.marked)
                painter.setPen(QPen(COLOURS.text, 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(box.left(), at.y(), box.right(), at.y()))
                painter.drawLine(QLineF(at.x(), box.top(), at.x(), box.bottom()))

    @property
    def _box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_AXIS + 0.5, 0.5, -0.5, -_AXIS - 0.5)

    def _point(self, row: int) -> None:
        if row != self._pointed:
            self._pointed, shapes = row, Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if row < 0 else shapes.PointingHandCursor)
            self.pointed.emit(row)
            self.update()

    def _draw_plot(self, scatter: Scatter, painter: ViewPainter) -> None:
        box = self._box
        painter.fillRect(box, COLOURS.raised)
        if scatter.ground:
            painter.drawImage(box, scatter.ground)
        painter.setPen(QPen(COLOURS.line, 1))
        painter.drawRect(box)
        self._draw_dots(painter, scatter, np.arange(len(scatter.rows)))
        _name_axis(painter, QRectF(box.left(), box.bottom() + 2, box.width(), 15), scatter.across)
        if scatter.line is not None:
            painter.setClipRect(box)
            painter.setPen(QPen(COLOURS.text, 1.3))
            painter.drawPolyline([self.point_of(place) for place in scatter.line])
            painter.setClipping(False)
        painter.rotate(-90)
        _name_axis(painter, QRectF(-box.bottom(), 0, box.height(), 15), scatter.up)

    def _draw_dots(self, painter: ViewPainter, scatter: Scatter, dots: Rows) -> None:
        radius = 3.2 if len(scatter.rows) <= _MOST_LARGE_DOTS else 2.1
        centres = {at: self.point_of(scatter.places[at]) for at in dots.tolist()}
        for at, centre in centres.items():
            point_mark(painter, centre, radius, scatter.colours[at], scatter.held_back[at])
        wrong = dots[scatter.wrong[dots]].tolist()
        painter.setOpacity(min(1.0, _MOST_BOLD_RINGS / max(1, len(wrong))))
        for at in wrong:
            wrong_mark(painter, centres[at], radius)
        painter.setOpacity(1)


def _name_axis(painter: ViewPainter, strip: QRectF, scale: Scale) -> None:
    """With a round number near each end."""
    free, ticks = QRectF(strip), round_numbers(*scale.ends, 12) if scale.ends else []
    for is_last, tick in enumerate(ticks[:1] + ticks[-1:]):
        x = float(np.interp(tick, scale.ends or (), (strip.left(), strip.right())))
        width = painter.fontMetrics().horizontalAdvance(tick_text(tick)) + 2
        left = min(max(x - width / 2, strip.left()), strip.right() - width)
        painter.write(QRectF(left, strip.top(), width, strip.height()), tick_text(tick))
        if is_last:
            free.setRight(left - 6)
        else:
            free.setLeft(left + width + 6)
    painter.write(free, scale.name, COLOURS.text)
