"""Painting a drawing for editing: the originals, their ghosts, the annotations and the handles."""

from functools import cached_property

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ovule.app.draw.handles import Handle
from ovule.app.draw.painting import ItemPainter, path_of, transform_of
from ovule.app.widgets.theme import COLOURS, faded
from ovule.core.drawing import Drawing, Item, Oval, Page, Shape
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point, shapes_in, walk
from ovule.core.drawing.outlines import Matrix, Outline
from ovule.core.drawing.picking import shape_at
from ovule.core.drawing.shapes import frame_around

MIRROR_RED, REPEAT_YELLOW = QColor("#ff3b30"), QColor("#ffd60a")

_GHOST = 0.55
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

    def has_more_shapes_than(self, count: int) -> bool:
        if len(shapes_in(self.drawing.items)) > count:
            return True
        return sum(len(each.matrices) for each in self._placed) > count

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
                outline(painter, view, item, QPen(colour, 1.6), 3 + 3 * index)


def outline(painter: QPainter, view: QTransform, item: Item, pen: QPen, margin: float = 0) -> None:
    """Along a shape's edge, or else round its oval or box, `margin` pixels away."""
    if isinstance(item, Shape) and isinstance(item.geometry, Outline) and not margin:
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


def paint_handles(painter: QPainter, view: QTransform, frame: Oval, handles: list[Handle]) -> None:
    places = {handle.kind: view.map(QPointF(*handle.at)) for handle in handles}
    painter.setPen(QPen(COLOURS.accent, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    unit = transform_of(matrix_of(frame)) * view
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
