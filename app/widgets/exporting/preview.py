"""The sheet as it will be saved, which can be dragged and zoomed to frame the picture."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QPen

from ovule.app.widgets.controls import changes_pixel_ratio
from ovule.app.widgets.progressive import Layer, draw_layers
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.tiles import draw_hint, fitted
from ovule.app.widgets.viewport import Viewport

_SIDE, _SQUARE = 380, 8
_SQUARES = QColor("#ffffff"), QColor("#cfcfd4")
"""The same in both themes, so that dark ink and a cutter's line show."""


class Preview(Viewport):
    """Its plane is the picture's. The last image follows a drag until the next one has come."""

    reframed = Signal()
    pixels_changed = Signal()
    picked = Signal(QPoint)
    """A pixel of an image whose longer side is `picture_side`."""

    margin = 0.0
    zoom_range = 0.1, 100.0

    def __init__(self) -> None:
        super().__init__()
        self.layer: Layer = QImage(), QRectF()
        self.hint = "Drawing the preview…"
        self.setAccessibleName("Preview")
        self.setToolTip("Drag or use the arrows to move, scroll or use + and − to zoom, 0 to reset")
        self.setFixedSize(_SIDE, _SIDE)
        self.set_picking(False)
        self.fit()

    @property
    def image(self) -> QImage:
        return self.layer[0]

    @property
    def magnification(self) -> float:
        return 1.0 if self.is_fitted else self.scale / self.fitting_scale()

    def picture_side(self) -> int:
        return round(_SIDE * self.devicePixelRatioF())

    def set_sheet(self, sheet: QRectF) -> None:
        """What the sheet covers before any drag or zoom. Those made so far stay."""
        magnification, self.content = self.magnification, sheet
        self.scale = magnification * self.fitting_scale()
        if self.is_fitted:
            self.centre = sheet.center()
        self.update()

    def place(self) -> QRectF:
        """What the sheet covers now."""
        place = QRectF(QPointF(), self.content.size() / self.magnification)
        place.moveCenter(self.centre)
        return place

    def show_layer(self, layer: Layer) -> None:
        self.layer = layer
        self.update()

    def set_picking(self, is_picking: bool) -> None:
        self._is_picking, shapes = is_picking, Qt.CursorShape
        self.setCursor(shapes.CrossCursor if is_picking else shapes.OpenHandCursor)

    def fit(self) -> None:
        self.centre, self.scale, self.is_fitted = self.content.center(), self.fitting_scale(), True
        self.reframed.emit()

    def look_at(self, centre: QPointF, scale: float) -> None:
        super().look_at(centre, scale)
        self.reframed.emit()

    def clicked(self, point: QPointF) -> None:
        place = self.place()
        if self._is_picking and place.contains(point):
            side = self.picture_side() / max(place.width(), place.height())
            self.picked.emit(((point - place.topLeft()) * side).toPoint())

    def event(self, event: QEvent) -> bool:
        if changes_pixel_ratio(event):
            self.pixels_changed.emit()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shape = QSize(*(max(1, round(side * self.fitting_scale())) for side in (
            self.content.width(), self.content.height()
        )))  # fmt: skip
        sheet = fitted(shape, QRectF(self.rect()))
        with QPainter(self) as painter:
            if self.image.isNull():
                draw_hint(painter, QRectF(self.rect()), self.hint)
                return
            painter.setClipRect(sheet)
            painter.fillRect(sheet, _chequers() if self.image.hasAlphaChannel() else COLOURS.raised)
            draw_layers(painter, self, self.layer)
            if self.hasFocus():
                painter.setPen(QPen(COLOURS.accent, 3))
                painter.drawRect(sheet)


def _chequers() -> QBrush:
    squares = QImage(2, 2, QImage.Format.Format_RGB32)
    for x, y in (0, 0), (0, 1), (1, 0), (1, 1):
        squares.setPixelColor(x, y, _SQUARES[x ^ y])
    return QBrush(squares.scaled(2 * _SQUARE, 2 * _SQUARE))
