"""The page that one draws on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from ovule.app.draw import sketch
from ovule.app.draw.document import Document
from ovule.app.draw.handles import REACH_PIXELS, Drag, Handle, Pointer, handles_of, moving
from ovule.app.draw.painting import colour_of
from ovule.app.draw.points import PointEditor
from ovule.app.draw.tool_canvas import ToolCanvas, deletes
from ovule.app.draw.tools import TOOLS, Toolbox
from ovule.app.widgets.backdrop import Backdrop
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import draw_hint, fitted
from ovule.core.drawing import Drawing, Item, Shape
from ovule.core.drawing.carrying import moves_as_one
from ovule.core.drawing.editing import moved, reframed
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import box_around, frame_around

_GUIDE = 0.4
_CENTRE_LINES = QColor(128, 128, 128, 70)
_CELL_LINES = QColor(60, 60, 60, 90)
_FIELD_HINT = "Paint what this neuron looks for, such as a T."
_HINT = "Take a tool and draw a shape.\nThen mirror it, repeat it or link it to others."


class Canvas(ToolCanvas[Drawing]):
    def __init__(self, document: Document) -> None:
        toolbox = Toolbox(document, TOOLS, "ellipse")
        self._document, self.points = document, PointEditor(document, toolbox)
        super().__init__(document, toolbox)
        self.setAccessibleName("Canvas")
        self.guide = QImage()
        self.cells: tuple[int, int] | None = None
        """The rows and columns of the sheet, while the drawing is a field."""
        self._sketch = sketch.Sketch(document.drawing)
        self._backdrop = Backdrop(self)

    def set_guide(self, guide: QImage) -> None:
        self.guide = guide
        self.update()

    def show_cells(self, shape: tuple[int, int], is_shown: bool) -> None:
        self.cells = shape if is_shown else None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._press is not None and self._grabbed and self._grabbed.point:
            self.points.choose(self._grabbed.point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tool, handle = self.toolbox.tool, self.handle_at(event.position())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and handle and handle.point:
            self.points.choose(handle.point)
            self.points.toggle()
        elif is_left and tool == "select" and (hit := self._hit(self._pointer(event))):
            self._document.select([hit[0].name])
            self.toolbox.take("points")
        else:
            super().mouseDoubleClickEvent(event)

    def _click(self, pointer: Pointer, kept: frozenset[str]) -> None:
        if self._grabbed and self.points.shape:
            return
        if split := self.points.splitting(pointer):
            self._document.commit(split[0])
        else:
            hit = self._hit(pointer)
            self.points.choose(None)
            self._document.select(kept ^ {hit[0].name} if hit else kept)

    def _nudge(self, dx: float, dy: float, gesture: int) -> None:
        document = self._document
        if self.points.chosen:
            self.points.nudge(dx, dy, gesture)
        else:
            document.commit(moved(document.drawing, document.selection, dx, dy), gesture)

    def _own_use_of(self, event: QEvent) -> Callable[[], None] | None:
        if deletes(event) and self.points.chosen:
            return self.points.remove
        return super()._own_use_of(event)

    def _paint_work(self, painter: QPainter, view: QTransform, page: QRectF) -> None:
        drawing = self._sketch.drawing
        painter.fillRect(page, colour_of(drawing.background))
        if not self.guide.isNull():
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(_GUIDE)
            painter.drawImage(fitted(self.guide.size(), page), self.guide)
        painter.setOpacity(1)
        selected, shown = self._document.selected, self._sketch
        many, few = (selected, []) if len(selected) > sketch.MANY else ([], selected)
        paint = partial(_paint_drawing, shown, many, view, self.outside_content())
        self._backdrop.paint(painter, paint, (shown, many), shown.is_slow)
        dragged = list(selected or drawing.items[-1:]) if self._drag else []
        frame = frame_around(dragged) if dragged else None
        idle = faded(_CENTRE_LINES, 0) if self.cells else _CENTRE_LINES
        self._paint_centre_lines(painter, page, frame, idle)
        if self.cells:
            _paint_cells(painter, page, *self.cells)
        if not (drawing.items or self.pen.anchors) and self.guide.isNull():
            hint, ink = (_FIELD_HINT, "white") if self.cells else (_HINT, "#999")
            draw_hint(painter, page.adjusted(0, 0, 0, -page.height() / 3), hint, QColor(ink))
        self._paint_selection(painter, view, selected, few)

    def _paint_selection(
        self, painter: QPainter, view: QTransform, selected: list[Item], outlined: list[Item]
    ) -> None:
        _outline(painter, view, outlined)
        if len(selected) == 1:
            sketch.paint_axes(painter, view, selected[0], self._sketch.drawing.page)
        if selected and self.handles:
            frame = frame_around(selected)
            if not self.points.shape:
                sketch.paint_frame(painter, view, frame)
            sketch.paint_handles(painter, view, self.handles, frame.angle)

    def _grab(self, start: Pointer) -> Drag[Drawing] | None:
        document = self._document
        drawing = document.drawing
        if split := self.points.splitting(start):
            return split[1]
        hit = self._hit(start)
        if hit is None:
            return None
        if hit[0] not in shapes_in(document.selected):
            document.select([hit[0].name])
        items, reframe = document.selected, partial(reframed, drawing, document.selection)
        copy = None if moves_as_one(items) else hit[1]
        return moving(frame_around(items), drawing.page, reframe, start[:2], copy)

    def _hit(self, pointer: Pointer) -> tuple[Shape, Matrix] | None:
        return self._sketch.hit(pointer[:2], REACH_PIXELS / 2 * pointer.pixel)

    def _select_within(self, lasso: QRectF, kept: frozenset[str]) -> None:
        shapes = shapes_in(self._document.drawing.items)
        within = {each.name for each in shapes if lasso.contains(sketch.box_of(box_around([each])))}
        self._document.select(kept | within)

    def _refresh(self) -> None:
        drawing = self._document.drawing
        if drawing is not self._sketch.drawing:
            self._sketch = sketch.Sketch(drawing)
        super()._refresh()

    def _selection_handles(self) -> list[Handle[Drawing]]:
        if self.points.shape:
            return self.points.handles()
        return handles_of(self._document.drawing, self._document.selection, 1 / self.scale)


def _paint_drawing(
    shown: sketch.Sketch,
    selected: list[Item],
    view: QTransform,
    outside: QPainterPath,
    painter: QPainter,
) -> None:
    """What lies off the page is dimmed."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    shown.paint(painter, view)
    painter.fillPath(outside, faded(COLOURS.ground, 0.7))
    shown.paint_annotations(painter, view)
    _outline(painter, view, selected)


def _paint_cells(painter: QPainter, page: QRectF, rows: int, columns: int) -> None:
    """The neuron's own cell is in the middle, so an even sheet has half cells at its edges."""
    width, height = page.width() / columns, page.height() / rows
    xs = [page.left() + (at + (1 - columns % 2) / 2) * width for at in range(columns)]
    ys = [page.top() + (at + (1 - rows % 2) / 2) * height for at in range(rows)]
    painter.setPen(_CELL_LINES)
    painter.drawLines([QLineF(x, page.top(), x, page.bottom()) for x in xs])
    painter.drawLines([QLineF(page.left(), y, page.right(), y) for y in ys])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    radius = 0.3 * min(width, height)
    for pen in QPen(QColor("white"), 5), QPen(COLOURS.accent, 3):
        painter.setPen(pen)
        painter.drawEllipse(page.center(), radius, radius)


def _outline(painter: QPainter, view: QTransform, items: list[Item]) -> None:
    for item in items:
        sketch.outline(painter, view, item, QPen(COLOURS.accent, 1.5))
