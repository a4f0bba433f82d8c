"""Points over the network's answers on the plane of two inputs, and the brush that adds to them."""

import math
from random import Random
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow.number_text import plain
from ovule.app.grow.painted_points import Points, as_data_set, points_of, with_added, without_near
from ovule.app.grow.plot_parts import (
    point_colours,
    point_mark,
    round_numbers,
    tick_text,
    wrong_mark,
)
from ovule.app.grow.projection import projection_of, shown_rows
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import KeptLayer, ViewPainter, class_colour
from ovule.core.substrate import DataSet
from ovule.core.substrate.datasets import Mask
from ovule.core.substrate.decoding import Numbers

ERASER = -1
_AXIS = 18
_BRUSH = 0.045
"""Its radius, as a share of the plane's side."""


class Boundary(NamedTuple):
    """What a network makes of a data set's plane."""

    data: DataSet
    picture: QImage
    answers: Numbers
    """(row, column, class): each pixel's chances, or its one value."""
    is_wrong: Mask
    """For each of the `shown_rows`."""


class PlaneCanvas(QWidget):
    painted = Signal(object)
    """All the points, at the end of a stroke that changed them."""
    pointed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._backdrop = KeptLayer(self)
        self.setAccessibleName("Points and boundary")
        self.setMouseTracking(True)
        self.setMinimumSize(160, 160)
        self.data = as_data_set(())
        self.boundary: Boundary | None = None
        self.brush: int | None = None
        """A class or `ERASER`; None leaves the points alone."""
        self._stroke: Points | None = None
        self._last = QPointF()
        self._pointer: QPointF | None = None
        self._scatter = Random(0)

    @property
    def square(self) -> QRectF:
        side = min(self.width(), self.height()) - _AXIS - 1
        return QRectF(_AXIS + (self.width() - _AXIS - 1 - side) // 2, 1, side, side)

    def show_data(self, data: DataSet, boundary: Boundary | None) -> None:
        self.data, self.boundary = data, boundary
        self._backdrop.clear()

    def drop_stroke(self) -> None:
        self._stroke = None

    def place(self, spot: QPointF) -> tuple[float, float]:
        """In the user's units."""
        square, (across, up) = self.square, self._ends
        x, y = spot.x() - square.left(), square.bottom() - spot.y()
        side = 0, square.width()
        return float(np.interp(x, side, across)), float(np.interp(y, side, up))

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            self._backdrop.draw(painter, self._draw)
            if self._pointer and self.brush is not None:
                colour = COLOURS.text if self.brush == ERASER else class_colour(self.brush)
                painter.dot(self._pointer, self._reach, QColor(0, 0, 0, 0), colour)

    def changeEvent(self, event: QEvent) -> None:
        self._backdrop.clear()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_inside = self.square.contains(event.position())
        if event.button() == Qt.MouseButton.LeftButton and is_inside and self.brush is not None:
            self._stroke, self._last = points_of(self.data), event.position()
            self._dab([self._last])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = event.position()
        self._pointer = spot if self.square.contains(spot) else None
        path, stride = QLineF(self._last, spot), self._reach / 3
        if self._stroke is not None and (steps := int(path.length() / stride)):
            self._last = spot
            spots = [path.pointAt((step + 1) / steps) for step in range(steps)]
            self._dab(spots if self.brush == ERASER else [*map(self._scattered, spots)])
        self.pointed.emit(self._reading())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke is not None and stroke != points_of(self.data):
            self.painted.emit(stroke)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.pointed.emit("")
        self.update()

    @property
    def _reach(self) -> float:
        return _BRUSH * self.square.width()

    @property
    def _ends(self) -> list[tuple[float, float]]:
        plane = projection_of(self.data, 0, 1, 0)
        return [axis.ends or (0, 1) for axis in (plane.across, plane.up)]

    def _scattered(self, spot: QPointF) -> QPointF:
        turn, away = self._scatter.uniform(0, math.tau), math.sqrt(self._scatter.random())
        return spot + QPointF(math.cos(turn), math.sin(turn)) * away * self._reach

    def _dab(self, spots: list[QPointF]) -> None:
        points, (low, high) = self._stroke or (), self._ends[0]
        places = [self.place(spot) for spot in spots if self.square.contains(spot)]
        if self.brush == ERASER:
            for x, y in places:
                points = without_near(points, x, y, _BRUSH * (high - low))
        elif self.brush is not None:
            points = with_added(points, places, self.brush)
        self._stroke = points
        self._backdrop.clear()

    def _reading(self) -> str:
        if not self._pointer or not self.boundary:
            return ""
        answers, encoding = self.boundary.answers, self.boundary.data.encoding
        within = (self._pointer - self.square.topLeft()) / self.square.width() * len(answers)
        answer = answers[*np.clip([int(within.y()), int(within.x())], 0, len(answers) - 1)]
        (target,), (x, y) = encoding.targets, map(plain, self.place(self._pointer))
        if not target.categories:
            return f"At ({x}, {y}) it answers {plain(answer[0])}"
        best = target.categories[answer.argmax()]
        return f"At ({x}, {y}) it answers {best}, {answer.max():.0%} sure"

    def _draw(self, painter: ViewPainter) -> None:
        square = self.square
        painter.fillRect(square, COLOURS.raised)
        if self.boundary:
            painter.drawImage(square, self.boundary.picture)
        painter.setPen(COLOURS.line)
        painter.drawRect(square)
        self._draw_points(painter, self.data if self._stroke is None else as_data_set(self._stroke))
        strips = (
            QRectF(square.left(), square.bottom() + 2, square.width(), 16),
            QRectF(-square.bottom(), square.left() - _AXIS, square.height(), 16),
        )
        for strip, column, ends in zip(strips, self.data.encoding.inputs, self._ends, strict=True):
            name = f"{column.name} →"
            width = min(strip.width() / 2, painter.fontMetrics().horizontalAdvance(name) + 2)
            painter.write(strip.adjusted(strip.width() - width, 0, 0, 0), name, COLOURS.text)
            for tick in round_numbers(*ends):
                x = float(np.interp(tick, ends, (strip.left(), strip.right())))
                half = painter.fontMetrics().horizontalAdvance(text := tick_text(tick)) / 2 + 2
                if strip.left() <= x - half and x + half <= strip.right() - width - 10:
                    painter.write(QRectF(x - half, strip.top(), 2 * half, 16), text)
            painter.rotate(-90)

    def _draw_points(self, painter: ViewPainter, data: DataSet) -> None:
        rows, square, (target,) = shown_rows(data), self.square, data.encoding.targets
        across, up = self._ends
        xs = np.interp(data.x[rows, 0], across, (square.left(), square.right()))
        ys = np.interp(data.x[rows, 1], up, (square.bottom(), square.top()))
        spots = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
        colours = point_colours(target, data.y[rows, 0].astype(np.float64))
        radius = (3.6 if len(rows) <= 400 else 2.9) * min(1.3, max(0.8, square.width() / 380))
        is_placed = np.isfinite(xs + ys)
        if self.boundary and self.boundary.data is data:
            for at in np.flatnonzero(self.boundary.is_wrong & is_placed):
                wrong_mark(painter, spots[at], radius)
        for at in np.flatnonzero(is_placed):
            point_mark(painter, spots[at], radius, colours[at], data.held_back[rows[at]])
