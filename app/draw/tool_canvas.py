"""A page on which the tools work: what presses, drags and keys mean, whatever is on it."""

import math
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
)
from PySide6.QtWidgets import QApplication

from ovule.app.draw import sketch
from ovule.app.draw.editable import Editable
from ovule.app.draw.handles import REACH_PIXELS, Drag, Handle, Pointer
from ovule.app.draw.pen import PenPath
from ovule.app.draw.tools import BRUSHES, Toolbox
from ovule.app.widgets.controls import ARROWS
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import draw_hint
from ovule.app.widgets.viewport import Viewport
from ovule.core.drawing import Drawing, Oval

T = TypeVar("T")

_NUDGES_A_PAGE = 400

Modifier = Qt.KeyboardModifier


class ToolCanvas(Viewport, Generic[T]):
    """The tool decides what a drag does. With all but the pen, a click selects."""

    pressed = Signal()

    margin = 36.0

    def __init__(self, document: Editable[T], toolbox: Toolbox) -> None:
        super().__init__()
        self.toolbox, self.pen = toolbox, PenPath(document, toolbox)
        self.handles: list[Handle[T]] = []
        self._editable = document
        self._aim: complex | None = None
        self._press: QPointF | None = None
        self._begin: Callable[[], Drag[Drawing | T] | None] = lambda: None
        self._drag: Drag[Drawing | T] | None = None
        self._lasso: QRectF | None = None
        self._grabbed: Handle[T] | None = None
        self._nudges = 0
        document.changed.connect(self._refresh)
        document.settled.connect(self._abandon)
        document.settled.connect(self.pen.abandon)
        document.leaving.connect(self.pen.finish)
        self.toolbox.changed.connect(self._take_tool)
        self.view_changed.connect(self._place_handles)
        self.set_content(sketch.box_of(document.drawing.page))

    @property
    def is_amid_gesture(self) -> bool:
        return self._press is not None or bool(self.pen.anchors)

    @property
    def hint(self) -> str:
        return self.toolbox.tools[self.toolbox.tool].hint

    def handle_at(self, position: QPointF) -> Handle[T] | None:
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

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # A path that the first click ended starts no other.
        if self.toolbox.tool != "pen" or self.pen.anchors:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseMoveEvent(event)
            if self.pen.anchors:
                self._aim = self.pen.aim(self._pointer(event))
                self.update()
            return
        if not self._drag and self._lasso is None:
            moved = event.position() - self._press
            if moved.manhattanLength() < QApplication.startDragDistance() / 2:
                return
            if self.toolbox.tool == "pen":
                self.pen.pull(self._pointer(event))
                return
            self._drag = self._begin()
        if self._drag:
            self._editable.sketch(self._drag(self._pointer(event)))
        else:
            self._lasso = QRectF(self._press, event.position()).normalized()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            super().mouseReleaseEvent(event)
            return
        pointer, document = self._pointer(event), self._editable
        kept = document.selection if event.modifiers() & Modifier.ShiftModifier else frozenset()
        drag, lasso = self._drag, self._lasso
        self._press = self._drag = self._lasso = None
        if self.toolbox.tool == "pen":
            self.pen.release()
        elif drag:
            document.commit(drag(pointer))
        elif lasso is not None:
            self._select_within(self.transform().inverted()[0].mapRect(lasso), kept)
        else:
            self._click(pointer, kept)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document = self._editable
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
            self._nudges += not event.isAutoRepeat()
            dx, dy = (step * side for side in ARROWS[event.key()])
            self._nudge(dx, dy, self._nudges)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.transform()
        page = view.mapRect(self.content)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_work(painter, view, page)
            if self.pen.anchors:
                sketch.paint_pen(painter, view, self.pen.anchors, self._aim)
            if self.is_fitted:
                foot = QRectF(8, self.height() - self.margin, self.width() - 16, self.margin)
                draw_hint(painter, foot, self.hint)
            if self._lasso is not None:
                painter.setPen(COLOURS.accent)
                painter.setBrush(faded(COLOURS.accent, 0.15))
                painter.drawRect(self._lasso)

    def _paint_work(self, painter: QPainter, view: QTransform, page: QRectF) -> None:
        """The page, with the selection and its handles."""
        raise NotImplementedError

    def _selection_handles(self) -> list[Handle[T]]:
        raise NotImplementedError

    def _grab(self, start: Pointer) -> Drag[T] | None:
        """What dragging from `start` does with a tool that selects; None for a lasso."""
        raise NotImplementedError

    def _click(self, pointer: Pointer, kept: frozenset[str]) -> None:
        """`kept` is what Shift keeps selected."""
        raise NotImplementedError

    def _select_within(self, lasso: QRectF, kept: frozenset[str]) -> None:
        raise NotImplementedError

    def _nudge(self, dx: float, dy: float, gesture: int) -> None:
        raise NotImplementedError

    def _own_use_of(self, event: QEvent) -> Callable[[], None] | None:
        """Amid a path, some keys act on that instead of the work."""
        if not (isinstance(event, QKeyEvent) and self.pen.anchors):
            return None
        if deletes(event) or event.matches(QKeySequence.StandardKey.Undo):
            return self.pen.take_back
        enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        return (
            self.pen.finish if enters and not event.modifiers() & Modifier.ControlModifier else None
        )

    def _paint_centre_lines(
        self, painter: QPainter, page: QRectF, dragged: Oval | None, idle: QColor
    ) -> None:
        """They are lit where a drag has snapped."""
        middle, centre = page.center(), dragged[:2] if dragged else (math.nan, math.nan)
        lines = (
            QLineF(middle.x(), page.top(), middle.x(), page.bottom()),
            QLineF(page.left(), middle.y(), page.right(), middle.y()),
        )
        for line, at, wanted in zip(lines, centre, self._editable.drawing.page.centre, strict=True):
            painter.setPen(COLOURS.accent if math.isclose(at, wanted) else idle)
            painter.drawLine(line)

    def _tool_drag(self, start: Pointer) -> Drag[Drawing | T] | None:
        if self.toolbox.tool in ("select", "points"):
            return self._grab(start)
        self._editable.select(())
        return self.toolbox.drawing_from(start)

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
                self._editable.sketch(None)

    def _take_tool(self) -> None:
        self._abandon()
        self.pen.finish()
        self._refresh()
        self.hovered(None)

    def _refresh(self) -> None:
        if (page := sketch.box_of(self._editable.drawing.page)) != self.content:
            self.set_content(page)
            self.fit()
        self._place_handles()
        self.update()

    def _place_handles(self) -> None:
        # They would be in the way of the next line.
        self.handles = [] if self.toolbox.tool in (*BRUSHES, "pen") else self._selection_handles()


def deletes(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
