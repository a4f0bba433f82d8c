"""The page that one draws on."""

import math
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QApplication

from ovule.app.draw import sketch
from ovule.app.draw.document import Document
from ovule.app.draw.handles import Drag, Handle, Pointer, handles_of, moving, oval_between
from ovule.app.draw.painting import colour_of
from ovule.app.widgets.backdrop import Backdrop
from ovule.app.widgets.controls import ARROWS
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import draw_hint, fitted
from ovule.app.widgets.viewport import Viewport
from ovule.core.drawing import Drawing, Ellipse, Item, Oval
from ovule.core.drawing.editing import added, moved
from ovule.core.drawing.model import WHITE, shapes_in
from ovule.core.drawing.shapes import box_around, frame_around

_REACH = 8
_MANY = 200
"""More shapes than this are painted in the background."""
_GUIDE = 0.4
_NUDGES_A_PAGE = 400
_HINT = "Drag to draw an ellipse.\nThen mirror it, repeat it or link it to others."

Modifier = Qt.KeyboardModifier


class Canvas(Viewport):
    """A click selects and handles reshape with either tool; the tool decides what a drag does."""

    pressed = Signal()

    margin = 36.0

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Canvas")
        self.is_drawing = True
        self.fill = WHITE
        self.guide = QImage()
        self._document = document
        self._sketch = sketch.Sketch(document.drawing)
        self._backdrop = Backdrop(self)
        self.handles: list[Handle] = []
        self._press: QPointF | None = None
        self._begin: Callable[[], Drag | None] = lambda: None
        self._drag: Drag | None = None
        self._lasso: QRectF | None = None
        self._nudge = 0
        document.changed.connect(self._refresh)
        document.settled.connect(self._abandon)
        self.view_changed.connect(self._place_handles)
        self.set_content(sketch.box_of(document.drawing.page))

    def set_guide(self, guide: QImage) -> None:
        self.guide = guide
        self.update()

    def handle_at(self, position: QPointF) -> Handle | None:
        def gap(handle: Handle) -> float:
            return QLineF(position, self.to_widget(QPointF(*handle.at))).length()

        nearest = min(self.handles, key=gap, default=None)
        return nearest if nearest and gap(nearest) <= _REACH else None

    def hovered(self, point: QPointF | None) -> None:
        handle = None if point is None else self.handle_at(self.to_widget(point))
        idle = Qt.CursorShape.CrossCursor if self.is_drawing else Qt.CursorShape.ArrowCursor
        self.setCursor(Qt.CursorShape.OpenHandCursor if handle else idle)
        self.setToolTip(handle.tip if handle else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._abandon()
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        self.pressed.emit()
        self._press = event.position()
        handle, start = self.handle_at(self._press), self._pointer(event)
        self._begin = lambda: handle.drag if handle else self._tool_drag(start)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            return
        if not self._drag and self._lasso is None:
            if (
                event.position() - self._press
            ).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            self._drag = self._begin()
        if self._drag:
            self._document.sketch(self._drag(self._pointer(event)))
        else:
            self._lasso = QRectF(self._press, event.position()).normalized()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseReleaseEvent(event)
            return
        pointer, document = self._pointer(event), self._document
        kept = document.selection if event.modifiers() & Modifier.ShiftModifier else frozenset()
        drag, lasso = self._drag, self._lasso
        self._press = self._drag = self._lasso = None
        if drag:
            document.commit(drag(pointer))
        elif lasso is not None:
            document.select(kept | self._names_within(lasso))
        else:
            hit = self._sketch.hit(pointer[:2], _REACH / 2 * pointer.pixel)
            document.select(kept ^ {hit[0].name} if hit else kept)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document = self._document
        if event.key() == Qt.Key.Key_Escape:
            if self._press is None:
                document.select(())
            self._abandon()
        elif event.key() in ARROWS and document.selection:
            step = max(document.drawing.page[2:]) / _NUDGES_A_PAGE
            step *= 10 if event.modifiers() & Modifier.ShiftModifier else 1
            # A key that is held down is one gesture.
            self._nudge += not event.isAutoRepeat()
            dx, dy = (step * side for side in ARROWS[event.key()])
            document.commit(moved(document.drawing, document.selection, dx, dy), self._nudge)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing, view = self._sketch.drawing, self.transform()
        page = view.mapRect(sketch.box_of(drawing.page))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(page, colour_of(drawing.background))
            if not self.guide.isNull():
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setOpacity(_GUIDE)
                painter.drawImage(fitted(self.guide.size(), page), self.guide)
            painter.setOpacity(1)
            selected, shown = self._document.selected, self._sketch
            many, few = (selected, []) if len(selected) > _MANY else ([], selected)
            paint = partial(_paint_drawing, shown, many, view, QRectF(self.rect()))
            self._backdrop.paint(painter, paint, (shown, many), shown.has_more_shapes_than(_MANY))
            self._paint_centre_lines(painter, page)
            if not drawing.items and self.guide.isNull():
                draw_hint(
                    painter, page.adjusted(0, 0, 0, -page.height() / 3), _HINT, QColor("#999")
                )
            _outline(painter, view, few)
            if len(selected) == 1:
                sketch.paint_axes(painter, view, selected[0], drawing.page)
            if selected:
                sketch.paint_handles(painter, view, frame_around(selected), self.handles)
            if self._lasso is not None:
                painter.setPen(COLOURS.accent)
                painter.setBrush(faded(COLOURS.accent, 0.15))
                painter.drawRect(self._lasso)

    def _paint_centre_lines(self, painter: QPainter, page: QRectF) -> None:
        """They are lit where a drag has snapped."""
        drawing, middle = self._sketch.drawing, page.center()
        dragged = self._document.selected or drawing.items[-1:]
        centre = frame_around(list(dragged))[:2] if self._drag and dragged else (math.nan, math.nan)
        lines = (
            QLineF(middle.x(), page.top(), middle.x(), page.bottom()),
            QLineF(page.left(), middle.y(), page.right(), middle.y()),
        )
        for line, at, wanted in zip(lines, centre, drawing.page.centre, strict=True):
            painter.setPen(
                COLOURS.accent if math.isclose(at, wanted) else QColor(128, 128, 128, 70)
            )
            painter.drawLine(line)

    def _tool_drag(self, start: Pointer) -> Drag | None:
        """What dragging from `start` does; None for a lasso."""
        document = self._document
        drawing = document.drawing
        if self.is_drawing:
            document.select(())
            *others, new = added(drawing, Ellipse(Oval(*start[:2], 1, 1), self.fill)).items

            def draw(pointer: Pointer) -> Drawing:
                oval = oval_between(start[:2], pointer, drawing.page)
                return replace(drawing, items=(*others, replace(new, geometry=oval)))

            return draw
        hit = self._sketch.hit(start[:2], _REACH / 2 * start.pixel)
        if hit is None:
            return None
        if hit[0] not in shapes_in(document.selected):
            document.select([hit[0].name])
        return moving(drawing, document.selection, start[:2], hit[1])

    def _names_within(self, lasso: QRectF) -> set[str]:
        return {
            shape.name
            for shape in shapes_in(self._document.drawing.items)
            if lasso.contains(self.transform().mapRect(sketch.box_of(box_around([shape]))))
        }

    def _pointer(self, event: QMouseEvent) -> Pointer:
        point, held = self.to_plane(event.position()), event.modifiers()
        return Pointer(
            point.x(),
            point.y(),
            1 / self.scale,
            even=bool(held & Modifier.ShiftModifier),
            from_centre=bool(held & Modifier.AltModifier),
            snapping=not held & Modifier.ControlModifier,
        )

    def _abandon(self) -> None:
        if self._press is not None:
            self._press = self._drag = self._lasso = None
            self._document.sketch(None)

    def _refresh(self) -> None:
        drawing = self._document.drawing
        if drawing is not self._sketch.drawing:
            self._sketch = sketch.Sketch(drawing)
        if sketch.box_of(drawing.page) != self.content:
            self.set_content(sketch.box_of(drawing.page))
            self.fit()
        self._place_handles()
        self.update()

    def _place_handles(self) -> None:
        self.handles = handles_of(self._document.drawing, self._document.selection, 1 / self.scale)


def _paint_drawing(
    shown: sketch.Sketch, selected: list[Item], view: QTransform, room: QRectF, painter: QPainter
) -> None:
    """What lies off the page is dimmed."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    shown.paint(painter, view)
    outside = QPainterPath()
    outside.addRect(room)
    outside.addRect(view.mapRect(sketch.box_of(shown.drawing.page)))
    painter.fillPath(outside, faded(COLOURS.ground, 0.7))
    shown.paint_annotations(painter, view)
    _outline(painter, view, selected)


def _outline(painter: QPainter, view: QTransform, items: list[Item]) -> None:
    for item in items:
        sketch.outline(painter, view, item, QPen(COLOURS.accent, 1.5))
