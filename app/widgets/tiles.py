"""Pictures as buttons, and a grid that fits them to the space."""

import math
from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from ovule.app.widgets.controls import ARROWS, changes_pixel_ratio
from ovule.app.widgets.theme import COLOURS

RIM = 5
"""The room around a picture for the rings that show focus and picking."""
_CORNER = 6.0


def fitted(size: QSize, room: QRectF) -> QRectF:
    """The largest rectangle of `size`'s shape, centred in `room`."""
    box = QRectF(QPointF(), QSizeF(size).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    box.moveCenter(room.center())
    return QRectF(box.toRect())


def draw_picture(painter: QPainter, box: QRectF, image: QImage, corner: float = _CORNER) -> None:
    """Fill `box` with `image`, with rounded corners."""
    brush = QBrush(image)
    placement = QTransform.fromTranslate(box.x(), box.y())
    brush.setTransform(placement.scale(box.width() / image.width(), box.height() / image.height()))
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(box, corner, corner)


def draw_blank(painter: QPainter, box: QRectF) -> None:
    """Where a picture is to come."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(COLOURS.raised)
    painter.drawRoundedRect(box, _CORNER, _CORNER)


def draw_ring(painter: QPainter, box: QRectF, pen: QPen) -> None:
    """Around a picture, within its rim."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(-3, -3, 3, 3), _CORNER + 3, _CORNER + 3)


def current_pen() -> QPen:
    """For the ring that marks the current picture, wherever it shows."""
    return QPen(COLOURS.text, 3)


def draw_hint(painter: QPainter, box: QRectF, text: str, colour: QColor = COLOURS.muted) -> None:
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


class PictureBox(QWidget):
    """A picture as large as fits, or a hint while there is none."""

    pixels_changed = Signal()
    """Its size or the screen's pixel ratio is new, and so is `picture_side`."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__()
        self.image, self.hint = QImage(), hint
        self.setAccessibleName(name)

    def set_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def picture_side(self) -> int:
        """A longer side, in device pixels, that fills this."""
        return max(16, round(max(self.width(), self.height()) * self.devicePixelRatioF()))

    def picture_box(self) -> QRectF:
        return fitted(self.image.size(), QRectF(self.rect()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize or changes_pixel_ratio(event):
            self.pixels_changed.emit()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                draw_hint(painter, QRectF(self.rect()), self.hint)
            else:
                draw_picture(painter, self.picture_box(), self.image)


class Tile(QAbstractButton):
    """A picture that can be picked."""

    double_clicked = Signal()
    focused = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.image = QImage()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def set_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def picture_box(self) -> QRectF:
        room = QRectF(self.rect()).adjusted(RIM, RIM, -RIM, -RIM)
        return room if self.image.isNull() else fitted(self.image.size(), room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = self.picture_box()
            if self.image.isNull():
                draw_blank(painter, box)
            else:
                draw_picture(painter, box, self.image)
            if pen := self.ring():
                draw_ring(painter, box, pen)
            if self.isChecked():
                self._draw_tick(painter, box.topRight() + QPointF(-15, 15))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            event.ignore()  # The grid knows which tile lies that way.
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit()

    def ring(self) -> QPen | None:
        if self.isChecked():
            return QPen(COLOURS.accent, 3)
        if self.hasFocus() or self.underMouse():
            return QPen(COLOURS.muted if self.hasFocus() else COLOURS.faint, 1.5)
        return None

    def _draw_tick(self, painter: QPainter, centre: QPointF) -> None:
        painter.setPen(QPen(COLOURS.on_accent, 1.5))
        painter.setBrush(COLOURS.accent)
        painter.drawEllipse(centre, 10, 10)
        painter.setPen(QPen(COLOURS.on_accent, 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([centre + QPointF(x, y) for x, y in ((-4.5, 0), (-1, 3.5), (4.5, -3))])


class TileGrid(QWidget):
    """Lays its tiles out as large as they can be, and moves the focus with the arrows."""

    tile_size_changed = Signal()

    def __init__(self, gap: int = 0, foot: int = 0, largest: int = 4096) -> None:
        """`foot` is the room that each tile needs under its picture."""
        super().__init__()
        self.tiles: list[Tile] = []
        self.columns = 1
        self.current = 0
        self.empty_cells: list[QRect] = []
        self._places: list[int] = []
        self._empty: Collection[int] = ()
        self._aspect = 1.0
        self._gap, self._foot, self._largest = gap, foot, largest

    def set_tiles(
        self, tiles: Sequence[Tile], aspect: float = 1.0, empty: Collection[int] = ()
    ) -> None:
        """Show `tiles` around the `empty` places, and delete earlier ones that are not wanted."""
        self._places = [place for place in range(len(tiles) + len(empty)) if place not in empty]
        self._empty = empty
        leaving = [tile for tile in self.tiles if tile not in tiles]
        self.tiles, self._aspect = list(tiles), aspect
        new = [tile for tile in tiles if tile.parent() is not self]
        for tile in new:
            tile.setParent(self)
            tile.focused.connect(partial(self.make_current, tile))
        self._arrange()  # First, or a new tile could appear under the pointer, and stay lit.
        for tile in new:
            tile.show()
        if tiles:
            self.make_current(tiles[min(self.current, len(tiles) - 1)])
        if any(tile.hasFocus() for tile in leaving):
            self.setFocus()
        for tile in leaving:
            tile.hide()
            tile.deleteLater()

    def picture_side(self, count: int, aspect: float) -> int:
        """The longer side, in device pixels, of each of `count` pictures laid out here."""
        _, size = self._best_fit(count, aspect)
        return round(max(size.width(), size.height()) * self.devicePixelRatioF())

    def event(self, event: QEvent) -> bool:
        if changes_pixel_ratio(event):
            self.tile_size_changed.emit()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.tile_size_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS or not self.tiles:
            event.ignore()
            return
        across, down = ARROWS[event.key()]
        place = self._places[self.current] + across + down * self.columns
        if place in self._places:
            self.tiles[self._places.index(place)].setFocus()

    def make_current(self, current: Tile) -> None:
        """Tab stops at this tile only; the arrows reach the others."""
        for tile in self.tiles:
            policy = Qt.FocusPolicy.StrongFocus if tile is current else Qt.FocusPolicy.ClickFocus
            tile.setFocusPolicy(policy)
        self.current = self.tiles.index(current)
        self.setFocusProxy(current)

    def _best_fit(self, count: int, aspect: float) -> tuple[int, QSize]:
        """The number of columns that gives the largest pictures, and their size."""
        around = 2 * RIM + self._gap

        def width_in(columns: int) -> float:
            height = self.height() / math.ceil(count / columns) - around - self._foot
            return min(self.width() / columns - around, height * aspect, self._largest)

        # A full last row is worth slightly smaller pictures.
        columns = max(range(1, count + 1), key=lambda n: width_in(n) * (0.9 if count % n else 1))
        width = max(8, int(width_in(columns)))
        return columns, QSize(width, max(1, round(width / aspect)))

    def _arrange(self) -> None:
        if not self.tiles:
            self.empty_cells = []
            return
        count = len(self.tiles) + len(self._empty)
        self.columns, picture = self._best_fit(count, self._aspect)
        size = picture + QSize(2 * RIM, 2 * RIM + self._foot)
        across, down = size.width() + self._gap, size.height() + self._gap
        if self._foot:  # A caption may be wider than its picture, if there is room.
            wanted = min(
                max(t.sizeHint().width() for t in self.tiles), self.width() // self.columns
            )
            across = max(across, wanted)
            size.setWidth(max(size.width(), wanted))
        left = (self.width() - (self.columns - 1) * across - size.width()) // 2
        top = (self.height() - math.ceil(count / self.columns) * down + self._gap) // 2

        def cell(place: int) -> QRect:
            row, column = divmod(place, self.columns)
            return QRect(QPoint(left + column * across, top + row * down), size)

        for tile, place in zip(self.tiles, self._places, strict=True):
            tile.setGeometry(cell(place))
        self.empty_cells = [*map(cell, self._empty)]
