"""A window onto a plane, with the same panning and zooming wherever one appears."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainterPath,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from ovule.app.widgets.controls import ARROWS, changes_pixel_ratio

_NOTCH = 1.25
_KEY_STEP = 60


class Viewport(QWidget):
    """Dragging or the arrows pan; the wheel, a pinch, + and − zoom; 0 shows everything.

    It keeps `content` fitted until the user moves. Subclasses paint through `transform()`.
    """

    view_changed = Signal()

    margin = 16.0
    zoom_range = 0.5, 40.0
    """In multiples of the scale at which the content fits."""
    greatest_fit = float("inf")

    def __init__(self) -> None:
        super().__init__()
        self.content = QRectF(0, 0, 1, 1)
        self.centre = QPointF()
        self.scale = 1.0
        self.is_fitted = True
        self._pressed_at: QPointF | None = None
        self._is_panning = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_content(self, content: QRectF) -> None:
        self.content = content
        if self.is_fitted:
            self.fit()
        self.update()

    def fit(self) -> None:
        self.look_at(self.content.center(), self.fitting_scale())
        self.is_fitted = True

    def fitting_scale(self) -> float:
        width, height = (max(side - 2 * self.margin, 1) for side in (self.width(), self.height()))
        return min(width / self.content.width(), height / self.content.height(), self.greatest_fit)

    def look_at(self, centre: QPointF, scale: float) -> None:
        self.centre, self.scale, self.is_fitted = centre, scale, False
        self.view_changed.emit()
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Keep the point of the widget `about` where it is."""
        fixed = self.centre if about is None else self.to_plane(about)
        least, most = self.scale_range()
        scale = min(max(self.scale * factor, least), most)
        self.look_at(fixed + (self.centre - fixed) * (self.scale / scale), scale)

    def scale_range(self) -> tuple[float, float]:
        return self.zoom_range[0] * self.fitting_scale(), self.zoom_range[1] * self.fitting_scale()

    def pan(self, pixels: QPointF) -> None:
        self.look_at(self.centre - pixels / self.scale, self.scale)

    def transform(self) -> QTransform:
        origin = self.to_widget(QPointF())
        return QTransform(self.scale, 0, 0, self.scale, origin.x(), origin.y())

    def to_widget(self, point: QPointF) -> QPointF:
        return (point - self.centre) * self.scale + QRectF(self.rect()).center()

    def to_plane(self, point: QPointF) -> QPointF:
        return (point - QRectF(self.rect()).center()) / self.scale + self.centre

    def visible(self) -> QRectF:
        """The part of the plane that is in view."""
        return QRectF(self.to_plane(QPointF()), QRectF(self.rect()).size() / self.scale)

    def outside_content(self) -> QPainterPath:
        """What lies around the content, in the widget's pixels."""
        path = QPainterPath()
        path.addRect(QRectF(self.rect()))
        path.addRect(self.transform().mapRect(self.content))
        return path

    def hovered(self, point: QPointF | None) -> None:
        """The mouse rests on `point` of the plane, or has left."""

    def clicked(self, point: QPointF) -> None:
        """A press and release with no drag between."""

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), event.position())
            return True
        if changes_pixel_ratio(event):
            self.view_changed.emit()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.is_fitted:
            self.fit()
        else:
            self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.pan(QPointF(*ARROWS[event.key()]) * -_KEY_STEP)
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / _NOTCH if event.text() == "-" else _NOTCH)
        elif event.text() == "0":
            self.fit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._is_panning = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or not event.buttons():
            self.hovered(self.to_plane(event.position()))
            return
        moved = event.position() - self._pressed_at
        if self._is_panning or moved.manhattanLength() >= QApplication.startDragDistance():
            self._pressed_at, self._is_panning = event.position(), True
            self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._pressed_at is not None and not self._is_panning
        self._pressed_at = None
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked(self.to_plane(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered(None)
