"""A dialog in which to crop a picture, and to brush where detail matters, before tracing it."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QActionGroup,
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QDialog, QWidget

from ovule.app.widgets.controls import action, button, column, dialog_buttons, label, row
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import fitted
from ovule.core.drawing.tracing.framing import WHOLE, Crop, Spot

# In pixels of the screen.
_BRUSH_RADIUS = 22
_LEAST_CROP = 8


class FramingView(QWidget):
    """A drag sets the `crop`, or adds to the `focus` if it `is_brushing`."""

    def __init__(self, image: QImage, crop: Crop, focus: tuple[Spot, ...]) -> None:
        super().__init__()
        self.setAccessibleName("Picture to trace")
        self.setMinimumSize(320, 240)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.crop, self.focus, self.is_brushing = crop, focus, False
        self._image = image
        self._start: QPointF | None = None

    @property
    def box(self) -> QRectF:
        """Where the picture is."""
        return fitted(self._image.size(), QRectF(self.rect()))

    def sizeHint(self) -> QSize:
        return QSize(640, 480)

    def reset(self) -> None:
        self.crop, self.focus = WHOLE, ()
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._start = event.position()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is None:
            return
        if self.is_brushing:
            self._brush(QLineF(self._start, event.position()))
            self._start = event.position()
        else:
            kept = QRectF(self._start, event.position()).normalized() & self.box
            if min(kept.width(), kept.height()) >= _LEAST_CROP:
                self.crop = *self._shares(kept.topLeft()), *self._shares(kept.bottomRight())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._start = None

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.box
        kept = QRectF(self._point(*self.crop[:2]), self._point(*self.crop[2:]))
        brushed, cut = QPainterPath(), QPainterPath()
        brushed.setFillRule(Qt.FillRule.WindingFill)
        for x, y, radius in self.focus:
            brushed.addEllipse(self._point(x, y), radius * box.width(), radius * box.width())
        cut.addRect(box)
        cut.addRect(kept)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setClipRect(box)
            painter.fillRect(box, Qt.GlobalColor.gray)
            painter.drawImage(box, self._image)
            painter.fillPath(brushed, faded(COLOURS.accent, 0.43))
            painter.fillPath(cut, QColor(0, 0, 0, 160))
            painter.setPen(QPen(COLOURS.accent, 2))
            painter.drawRect(kept)

    def _brush(self, stroke: QLineF) -> None:
        radius, dabs = min(_BRUSH_RADIUS / self.box.width(), 1), int(stroke.length() / 6) + 1
        for dab in range(1, dabs + 1):
            at = stroke.pointAt(dab / dabs)
            is_new = not self.focus or QLineF(at, self._point(*self.focus[-1][:2])).length() > 4
            if is_new and self.box.contains(at):
                self.focus = *self.focus, (*self._shares(at), radius)

    def _shares(self, point: QPointF) -> tuple[float, float]:
        offset = point - self.box.topLeft()
        return min(offset.x() / self.box.width(), 1), min(offset.y() / self.box.height(), 1)

    def _point(self, x: float, y: float) -> QPointF:
        return self.box.topLeft() + QPointF(x * self.box.width(), y * self.box.height())


class FramingDialog(QDialog):
    """Once it is accepted, its `view` has the crop and the focus."""

    def __init__(self, parent: QWidget, view: FramingView) -> None:
        super().__init__(parent)
        self.setWindowTitle("Crop and focus")
        self.view, self._hint = view, label(role="hint")
        tips = "Drag a box round what to trace", "Brush over what needs more detail, such as a face"
        crop = action(self, "Crop", tips[0], self._follow, "C", symbol="crop", checkable=True)
        self._brush = action(
            self, "Focus", tips[1], self._follow, "F", symbol="brush", checkable=True
        )
        self._tips, tools = tips, QActionGroup(self)
        for tool in (crop, self._brush):
            self.addAction(tools.addAction(tool))
        crop.setChecked(True)
        reset = action(self, "Reset", "Take the whole picture, with no focus", view.reset)
        buttons, trace = dialog_buttons(self, "Trace")
        trace.setDefault(True)
        bar = row(button(crop, text=True), button(self._brush, text=True), None, button(reset))
        layout = column(bar, view, row(self._hint, None, buttons), margin=12, spacing=10)
        layout.setStretchFactor(view, 1)
        self.setLayout(layout)
        self._follow()

    def _follow(self) -> None:
        self.view.is_brushing = self._brush.isChecked()
        self._hint.setText(self._tips[self.view.is_brushing])
