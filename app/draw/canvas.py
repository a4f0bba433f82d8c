"""The page that one draws on."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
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
from ovule.app.draw.handles import REACH_PIXELS, Drag, Handle, Pointer, handles_of, moving
from ovule.app.draw.painting import colour_of
from ovule.app.draw.pen import PenPath
from ovule.app.draw.points import PointEditor
from ovule.app.draw.tools import TOOLS, Toolbox
from ovule.app.widgets.backdrop import Backdrop
from ovule.app.widgets.controls import ARROWS
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import draw_hint, fitted
from ovule.app.widgets.viewport import Viewport
from ovule.core.drawing import Item, Shape
from ovule.core.drawing.editing import moved
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import box_around, frame_around

_GUIDE = 0.4
_NUDGES_A_PAGE = 400
_HINT = "Take a tool and draw a shape.\nThen mirror it, repeat it or link it to others."

Modifier = Qt.KeyboardModifier


class Canvas(Viewport):
    """The tool decides what a drag does. With all but the pen, a click selects."""

    pressed = Signal()

    margin = 36.0

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Canvas")
        self.toolbox = Toolbox(document)
        self.points, self.pen = PointEditor(document, self.toolbox), PenPath(document, self.toolbox)
        self._aim: complex | None = None
        self.guide = QImage()
        self._document = document
        self._sketch = sketch.Sketch(document.drawing)
        self._backdrop = Backdrop(self)
        self.handles: list[Handle] = []
        self._press: QPointF | None = None
        self._begin: Callable[[], Drag | None] = lambda: None
        self._drag: Drag | None = None
        self._lasso: QRectF | None = None
        self._grabbed: Handle | None = None
        self._nudge = 0
        document.changed.connect(self._refresh)
        document.settled.connect(self._abandon)
        document.settled.connect(self.pen.abandon)
        document.leaving.connect(self.pen.finish)
        self.toolbox.changed.connect(self._take_tool)
        self.view_changed.connect(self._place_handles)
        self.set_content(sketch.box_of(document.drawing.page))

    def set_guide(self, guide: QImage) -> None:
        self.guide = guide
        self.update()

    def handle_at(self, position: QPointF) -> Handle | None:
        point = self.to_plane(position)
        at = point.x(), point.y()
        nearest = min(self.handles, key=lambda each: math.dist(at, each.at), default=None)
        is_near = nearest and math.dist(at, nearest.at) * self.scale <= REACH_PIXELS
        return nearest if is_near else None

    def hovered(self, point: QPointF | None) -> None:
        handle = None if point is None else self.handle_at(self.to_widget(point))
        selects = self.toolbox.tool in ("select", "points")
        idle = Qt.CursorShape.ArrowCursor if selects else Qt.CursorShape.CrossCursor
        self.setCursor(Qt.CursorShape.OpenHandCursor if handle else idle)
        self.setToolTip(handle.tip if handle else "")

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._own_use_of(event):
            event.accept()
            return True
        return super().event(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pen.finish()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._abandon()
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        self.pressed.emit()
        self._press, self._aim = event.position(), None
        handle, start = self.handle_at(self._press), self._pointer(event)
        self._grabbed = handle
        self._begin = lambda: handle.drag if handle else self._tool_drag(start)
        if self.toolbox.tool == "pen":
            self.pen.press(start)
        elif handle and handle.point:
            self.points.choose(handle.point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tool, handle = self.toolbox.tool, self.handle_at(event.position())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and handle and handle.point:
            self.points.choose(handle.point)
            self.points.toggle()
        elif is_left and tool == "select" and (hit := self._hit(self._pointer(event))):
            self._document.select([hit[0].name])
            self.toolbox.take("points")
        elif (
            tool != "pen" or self.pen.anchors
        ):  # A path that the first click ended starts no other.
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            if self.pen.anchors:
                self._aim = self.pen.aim(self._pointer(event))
                self.update()
            return
        if not self._drag and self._lasso is None:
            if (
                event.position() - self._press
            ).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            if self.toolbox.tool == "pen":
                self.pen.pull(self._pointer(event))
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
        if self.toolbox.tool == "pen":
            self.pen.release()
        elif drag:
            document.commit(drag(pointer))
        elif lasso is not None:
            document.select(kept | self._names_within(lasso))
        elif self._grabbed and self.points.shape:
            return
        elif split := self.points.splitting(pointer):
            document.commit(split[0])
        else:
            hit = self._hit(pointer)
            self.points.choose(None)
            document.select(kept ^ {hit[0].name} if hit else kept)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document = self._document
        if use := self._own_use_of(event):
            use()
        elif event.key() == Qt.Key.Key_Escape:
            if self._press is None:
                document.select(())
            self._abandon()
            self.pen.abandon()
        elif event.key() in ARROWS and document.selection:
            step = max(document.drawing.page[2:]) / _NUDGES_A_PAGE
            step *= 10 if event.modifiers() & Modifier.ShiftModifier else 1
            # A key that is held down is one gesture.
            self._nudge += not event.isAutoRepeat()
            dx, dy = (step * side for side in ARROWS[event.key()])
            if self.points.chosen:
                self.points.nudge(dx, dy, self._nudge)
            else:
                document.commit(moved(document.drawing, document.selection, dx, dy), self._nudge)
        else:
            super().keyPressEvent(event)

    def _own_use_of(self, event: QEvent) -> Callable[[], None] | None:
        """Amid a path, or with a point chosen, some keys act on that instead of the drawing."""
        if not isinstance(event, QKeyEvent):
            return None
        deletes = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if not self.pen.anchors:
            return self.points.remove if deletes and self.points.chosen else None
        if deletes or event.matches(QKeySequence.StandardKey.Undo):
            return self.pen.take_back
        enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        return (
            self.pen.finish if enters and not event.modifiers() & Modifier.ControlModifier else None
        )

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
            many, few = (selected, []) if len(selected) > sketch.MANY else ([], selected)
            paint = partial(_paint_drawing, shown, many, view, QRectF(self.rect()))
            self._backdrop.paint(painter, paint, (shown, many), shown.is_slow)
            self._paint_centre_lines(painter, page)
            if not (drawing.items or self.pen.anchors) and self.guide.isNull():
                draw_hint(
                    painter, page.adjusted(0, 0, 0, -page.height() / 3), _HINT, QColor("#999")
                )
            self._paint_selection(painter, view, selected, few)
            if self.pen.anchors:
                sketch.paint_pen(painter, view, self.pen.anchors, self._aim)
            if self.is_fitted:
                foot = QRectF(8, self.height() - self.margin, self.width() - 16, self.margin)
                painter.setPen(COLOURS.muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(foot, flags, TOOLS[self.toolbox.tool].hint)
            if self._lasso is not None:
                painter.setPen(COLOURS.accent)
                painter.setBrush(faded(COLOURS.accent, 0.15))
                painter.drawRect(self._lasso)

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
        if self.toolbox.tool not in ("select", "points"):
            document.select(())
            return self.toolbox.drawing_from(start)
        if split := self.points.splitting(start):
            return split[1]
        hit = self._hit(start)
        if hit is None:
            return None
        if hit[0] not in shapes_in(document.selected):
            document.select([hit[0].name])
        return moving(drawing, document.selection, start[:2], hit[1])

    def _hit(self, pointer: Pointer) -> tuple[Shape, Matrix] | None:
        return self._sketch.hit(pointer[:2], REACH_PIXELS / 2 * pointer.pixel)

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
            is_down=event.type() != QEvent.Type.MouseButtonRelease,
        )

    def _abandon(self) -> None:
        if self._press is not None:
            self._press = self._drag = self._lasso = None
            if not self.pen.anchors:
                self._document.sketch(None)

    def _take_tool(self) -> None:
        self._abandon()
        self.pen.finish()
        self._refresh()
        self.hovered(None)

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
        document = self._document
        if self.toolbox.tool in ("brush", "pen"):  # They would be in the way of the next line.
            self.handles = []
        elif self.points.shape:
            self.handles = self.points.handles()
        else:
            self.handles = handles_of(document.drawing, document.selection, 1 / self.scale)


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
