"""Painting a drawing for editing: the originals, their ghosts, the annotations and the handles."""

from functools import cached_property
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ovule.app.draw.handles import Handle
from ovule.app.draw.painting import ItemPainter, colour_of, fades_as_one, path_of, transform_of
from ovule.app.widgets.theme import COLOURS, faded
from ovule.core.drawing import Drawing, Item, Oval, Page, Shape
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point, shapes_in, walk
from ovule.core.drawing.outlines import Matrix, Outline
from ovule.core.drawing.picking import shape_at
from ovule.core.drawing.shapes import frame_around

MIRROR_RED, REPEAT_YELLOW = QColor("#ff3b30"), QColor("#ffd60a")

MANY = 200
"""More plain shapes than this are painted in the background."""

_GHOST = 0.55
_LAYER, _SEGMENT = 40, 0.02
"""What a blur or a mask, and a segment of an outline, cost beside a plain shape."""
_HANDLE_EDGE = QColor("#202030")
_RADII = {"size": 4, "point": 3.5, "chosen": 4.5, "control": 4, "stop": 7.5}
_UNIT = QRectF(-1, -1, 2, 2)


def box_of(page: Page) -> QRectF:
    return QRectF(*page)


class Sketch:
    """A drawing with its copies, which are worked out by whichever thread first needs them."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing

    @cached_property
    def _placed(self) -> list[Placed]:
        return place(self.drawing.items, self.drawing.page)

    @cached_property
    def is_slow(self) -> bool:
        """Whether painting it would hold up the interface."""
        items = self.drawing.items
        effort = _LAYER * sum(bool(item.mask) or fades_as_one(item) for item in walk(items))
        if effort + len(shapes_in(items)) > MANY:
            return True
        return effort + sum(len(copies) * _effort(shape) for shape, copies in self._placed) > MANY

    def hit(self, point: Point, reach: float) -> tuple[Shape, Matrix] | None:
        return shape_at(self._placed, point, reach)

    def paint(self, painter: QPainter, view: QTransform) -> None:
        painter.setTransform(view)
        ItemPainter(self.drawing.page, _GHOST).paint(self.drawing.items, painter)
        painter.resetTransform()

    def paint_annotations(self, painter: QPainter, view: QTransform) -> None:
        """The paper's red and yellow, as rings round each part that leave its fill alone."""
        for item in walk(self.drawing.items):
            regularity = item.regularity
            marks = [MIRROR_RED] * bool(regularity.mirror or regularity.radial > 1)
            marks += [REPEAT_YELLOW] * bool(regularity.repeat)
            for index, colour in enumerate(marks):
                # On an outline the two lie in one place, so the second lets the first show.
                style = Qt.PenStyle.DashLine if index else Qt.PenStyle.SolidLine
                outline(painter, view, item, QPen(colour, 1.6, style), 3 + 3 * index)


def _effort(shape: Shape) -> float:
    if isinstance(shape.geometry, Oval):
        return 1 + _LAYER * bool(shape.blur)
    segments = sum(len(each.points) // 3 for each in shape.geometry.subpaths)
    return 1 + _SEGMENT * segments + _LAYER * bool(shape.blur or shape.softness)


def outline(painter: QPainter, view: QTransform, item: Item, pen: QPen, margin: float = 0) -> None:
    """Along an outline, or `margin` pixels outside an ellipse or a module's box."""
    if isinstance(item, Shape) and isinstance(item.geometry, Outline):
        painter.strokePath(view.map(path_of(item.geometry)), pen)
        return
    oval, scale = frame_around([item]), view.m11()
    if isinstance(item, Shape) and margin:
        margin += item.stroke_width / 2 * scale
    rx, ry = oval.rx * scale + margin, oval.ry * scale + margin
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.translate(view.map(QPointF(oval.cx, oval.cy)))
    painter.rotate(oval.angle)
    if isinstance(item, Shape) and isinstance(item.geometry, Oval):
        painter.drawEllipse(QPointF(), rx, ry)
    else:
        painter.drawRoundedRect(QRectF(-rx, -ry, 2 * rx, 2 * ry), 6, 6)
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


def paint_frame(painter: QPainter, view: QTransform, frame: Oval) -> None:
    painter.setPen(QPen(COLOURS.accent, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon((transform_of(matrix_of(frame)) * view).map(QPolygonF(_UNIT)))


def paint_handles(
    painter: QPainter, view: QTransform, handles: list[Handle[Any]], angle: float
) -> None:
    """`angle` is that of the frame, which the square ones follow."""
    row_pen, pen = QPen(REPEAT_YELLOW, 1, Qt.PenStyle.DashLine), QPen(COLOURS.accent, 1)
    for handle in handles:
        if handle.tether:
            painter.setPen(row_pen if handle.kind == "count" else pen)
            painter.drawLine(view.map(QLineF(*handle.tether, *handle.at)))
    fills = {"centre": MIRROR_RED, "spacing": REPEAT_YELLOW, "count": REPEAT_YELLOW}
    fills |= dict.fromkeys(("move", "chosen"), COLOURS.accent)
    turns = {"size": angle, "count": 45, "point": 0, "chosen": 0}
    painter.setPen(QPen(_HANDLE_EDGE, 1))
    for handle in handles:
        radius = _RADII.get(handle.kind, 5)
        painter.setBrush(fills.get(handle.kind, QColor("white")))
        painter.translate(view.map(QPointF(*handle.at)))
        if handle.kind in turns:
            painter.rotate(turns[handle.kind])
            painter.drawRect(QRectF(-radius, -radius, 2 * radius, 2 * radius))
        else:
            painter.drawEllipse(QPointF(), radius, radius)
        if handle.paint:
            painter.setBrush(colour_of(handle.paint))
            painter.drawEllipse(QPointF(), radius - 2.5, radius - 2.5)
        painter.resetTransform()


def paint_pen(
    painter: QPainter,
    view: QTransform,
    anchors: list[tuple[complex, complex, complex]],
    aim: complex | None,
) -> None:
    """The points so far, the last one's controls, and the segment that a click would add."""

    def seen(point: complex) -> QPointF:
        return view.map(QPointF(point.real, point.imag))

    before, at, after = map(seen, anchors[-1])
    painter.setPen(QPen(COLOURS.accent, 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if aim is not None:
        ahead = QPainterPath(at)
        ahead.cubicTo(after, seen(anchors[0][0] if aim == anchors[0][1] else aim), seen(aim))
        painter.drawPath(ahead)
        painter.drawEllipse(seen(aim), *[9 if aim == anchors[0][1] else 2] * 2)
    painter.drawLine(before, after)
    painter.setPen(QPen(_HANDLE_EDGE, 1))
    painter.setBrush(QColor("white"))
    for control in (before, after):
        painter.drawEllipse(control, 3.5, 3.5)
    for anchor in anchors:
        painter.drawRect(QRectF(-3.5, -3.5, 7, 7).translated(seen(anchor[1])))
