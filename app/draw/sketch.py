"""Painting a drawing for editing: the originals, their ghosts, the annotations and the handles."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QRadialGradient, QTransform

from ovule.app.draw.handles import Handle
from ovule.app.widgets.theme import COLOURS, faded
from ovule.core.drawing import Drawing, Group, Item, Oval, Page, Paint, Shape
from ovule.core.drawing.copies import place
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point, shapes_in, walk
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import frame_around, frame_of, glow_of, holes_of

MIRROR_RED, REPEAT_YELLOW = QColor("#ff3b30"), QColor("#ffd60a")

_GHOST = 0.55
_MOST_GHOSTS = 2000
_UNIT = QRectF(-1, -1, 2, 2)


def colour_of(paint: Paint) -> QColor:
    return QColor.fromRgbF(*paint)


def box_of(page: Page) -> QRectF:
    return QRectF(*page)


class _Figure:
    """An ellipse and its copies, ready to paint."""

    def __init__(self, shape: Shape, matrices: Matrix, opacity: float) -> None:
        self.shape, self.matrices, self.opacity = shape, matrices, opacity
        original, self.ghosts = matrices[0], matrices[:0]
        if len(matrices) > 1:
            original = matrix_of(frame_of(shape))
            self.ghosts = matrices[abs(matrices - original).max(axis=(1, 2)) > 1e-9]
        self.original = _transform(original)
        self._path = _path(glow_of(shape), holes_of(shape))
        self._brush = shape.fill and _brush(shape.fill, shape.softness, glow_of(shape))

    def paint(self, painter: QPainter, placement: QTransform) -> None:
        shape = self.shape
        painter.setTransform(placement)
        if self._brush:
            painter.fillPath(self._path, self._brush)
        if shape.stroke and shape.stroke_width:
            edge, oval = QPainterPath(), frame_of(shape)
            edge.addEllipse(QPointF(), oval.rx, oval.ry)
            painter.scale(1 / oval.rx, 1 / oval.ry)
            painter.strokePath(edge, QPen(colour_of(shape.stroke), shape.stroke_width))


class Sketch:
    """A drawing with its copies, which are worked out by whichever thread first needs them."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing

    @cached_property
    def _figures(self) -> list[_Figure]:
        items, page = self.drawing.items, self.drawing.page
        opacity = dict(pair for item in items for pair in _opacities(item))
        return [_Figure(*each, opacity[each.shape.name]) for each in place(items, page)]

    def has_more_shapes_than(self, count: int) -> bool:
        if len(shapes_in(self.drawing.items)) > count:
            return True
        return sum(len(figure.matrices) for figure in self._figures) > count

    def hit(self, point: Point, reach: float) -> tuple[Shape, Matrix] | None:
        """The topmost ellipse at `point`, and the map from the copy that is there onto it."""
        for figure in reversed(self._figures):
            shape, matrices = figure.shape, figure.matrices
            u, v, _ = np.linalg.solve(matrices, np.array([*point, 1.0])).T
            radius = np.hypot(u, v)
            slack = (reach + shape.stroke_width / 2) / min(frame_of(shape)[2:4])
            miss = radius - 1 if shape.fill else abs(radius - 1)
            if miss.min() <= min(slack, 1.0):
                return shape, matrix_of(frame_of(shape)) @ np.linalg.inv(matrices[miss.argmin()])
        return None

    def paint(self, painter: QPainter, view: QTransform) -> None:
        ghosts_left = _MOST_GHOSTS
        for figure in self._figures:
            for ghost in figure.ghosts[:ghosts_left]:
                ghosts_left -= 1
                painter.setOpacity(_GHOST * figure.opacity)
                figure.paint(painter, _transform(ghost) * view)
            painter.setOpacity(figure.opacity)
            figure.paint(painter, figure.original * view)
        painter.setOpacity(1)
        painter.resetTransform()

    def paint_annotations(self, painter: QPainter, view: QTransform) -> None:
        """The paper's red and yellow, as rings round each part that leave its fill alone."""
        for item in walk(self.drawing.items):
            regularity = item.regularity
            marks = [MIRROR_RED] * bool(regularity.mirror or regularity.radial > 1)
            marks += [REPEAT_YELLOW] * bool(regularity.repeat)
            for index, colour in enumerate(marks):
                outline(painter, view, item, QPen(colour, 1.6), 3 + 3 * index)


def outline(painter: QPainter, view: QTransform, item: Item, pen: QPen, margin: float = 0) -> None:
    """Round an ellipse, or a box round a module, `margin` pixels away."""
    oval, scale = frame_around([item]), view.m11()
    if isinstance(item, Shape) and margin:
        margin += item.stroke_width / 2 * scale
    rx, ry = oval.rx * scale + margin, oval.ry * scale + margin
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.translate(view.map(QPointF(oval.cx, oval.cy)))
    painter.rotate(oval.angle)
    if isinstance(item, Group):
        painter.drawRoundedRect(QRectF(-rx, -ry, 2 * rx, 2 * ry), 6, 6)
    else:
        painter.drawEllipse(QPointF(), rx, ry)
    painter.resetTransform()


def paint_axes(painter: QPainter, view: QTransform, item: Item, page: Page) -> None:
    """The lines about which `item` is mirrored, or the spokes along which it is turned."""
    regularity, (x, y) = item.regularity, item.regularity.centre or page.centre
    lines = [QLineF(x, page.y, x, page.y + page.height)] * ("x" in regularity.mirror)
    lines += [QLineF(page.x, y, page.x + page.width, y)] * ("y" in regularity.mirror)
    if regularity.radial > 1:
        frame = frame_around([item])
        spoke = QLineF(x, y, frame.cx, frame.cy)
        for _ in range(min(regularity.radial, 60)):
            lines.append(QLineF(spoke))
            spoke.setAngle(spoke.angle() + 360 / regularity.radial)
    painter.setPen(QPen(faded(MIRROR_RED, 0.8), 1, Qt.PenStyle.DashLine))
    painter.drawLines([view.map(line) for line in lines])


def paint_handles(painter: QPainter, view: QTransform, frame: Oval, handles: list[Handle]) -> None:
    places = {handle.kind: view.map(QPointF(*handle.at)) for handle in handles}
    painter.setPen(QPen(COLOURS.accent, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    unit = _transform(matrix_of(frame)) * view
    painter.drawPolygon(unit.map(_UNIT))
    painter.drawLine(unit.map(QPointF(0, -1)), places["turn"])
    if "count" in places:
        painter.setPen(QPen(REPEAT_YELLOW, 1, Qt.PenStyle.DashLine))
        painter.drawLine(places["move"], places["count"])
    fills = {"move": COLOURS.accent, "centre": MIRROR_RED, "spacing": REPEAT_YELLOW}
    fills["count"] = REPEAT_YELLOW
    painter.setPen(QPen(QColor("#202030"), 1))
    for handle in handles:
        painter.setBrush(fills.get(handle.kind, QColor("white")))
        painter.translate(view.map(QPointF(*handle.at)))
        if handle.kind in ("size", "count"):
            painter.rotate(frame.angle if handle.kind == "size" else 45)
            painter.drawRect(
                QRectF(-4, -4, 8, 8) if handle.kind == "size" else QRectF(-5, -5, 10, 10)
            )
        else:
            painter.drawEllipse(QPointF(), 5, 5)
        painter.resetTransform()


def _opacities(item: Item) -> list[tuple[str, float]]:
    if isinstance(item, Shape):
        return [(item.name, item.opacity)]
    return [(name, own * item.opacity) for each in item.items for name, own in _opacities(each)]


def _transform(matrix: Matrix) -> QTransform:
    (a, c, x), (b, d, y), _ = matrix.tolist()
    return QTransform(a, b, c, d, x, y)


def _path(glow: float, holes: tuple[Oval, ...]) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), glow, glow)
    for hole in holes:
        cut = QPainterPath()
        cut.addEllipse(_UNIT)
        path.addPath(_transform(matrix_of(hole)).map(cut))
    return path


def _brush(paint: Paint, softness: float, glow: float) -> QBrush:
    colour = colour_of(paint)
    if not softness:
        return QBrush(colour)
    gradient = QRadialGradient(QPointF(), glow)
    for radius, share in ((1 - math.sqrt(softness) * 0.6, 1.0), (1.0, 0.5), (glow, 0.0)):
        gradient.setColorAt(radius / glow, faded(colour, share * colour.alphaF()))
    return QBrush(gradient)
