"""How often each class is taken for each other."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import ARROWS, plain_tip
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import (
    RIGHT,
    ViewPainter,
    channels,
    class_colour,
    ink_on,
    small_font,
    tinted_image,
)
from ovule.core.text import counted

Cell = tuple[int, int]
"""The true class, and the predicted one."""

_LINE = 15
_WIDEST_CELL, _TALLEST_CELL, _SMALLEST_NUMBERED = 84, 44, 11


class ConfusionMatrix(QWidget):
    pointed = Signal(object)
    """A cell, or None."""
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 90)
        self.names: tuple[str, ...] = ()
        self.counts: NDArray[np.intp] = np.zeros((0, 0), np.intp)
        self._cell: Cell | None = None

    def show_counts(self, names: tuple[str, ...], counts: NDArray[np.intp]) -> None:
        if names != self.names:
            self._cell = None
        self.names, self.counts = names, counts
        self._point(self._cell)

    def cell_box(self, cell: Cell) -> QRectF:
        grid, count = self._grid, len(self.names)
        size = grid.size() / count
        box = QRectF(grid.topLeft(), size)
        return box.translated(cell[1] * size.width(), cell[0] * size.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, count = None, len(self.names)
        if count and (grid := self._grid).contains(event.position()):
            inside = (event.position() - grid.topLeft()) * count
            places = inside.y() / grid.height(), inside.x() / grid.width()
            cell = min(int(places[0]), count - 1), min(int(places[1]), count - 1)
        if cell != self._cell:
            self._point(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._choose()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.names and event.key() in ARROWS:
            right, down = ARROWS[event.key()]
            true, predicted = self._cell or (-down, -right)
            self._point(((true + down) % len(self.names), (predicted + right) % len(self.names)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.names:
            return
        grid, count = self._grid, len(self.names)
        shares = self.counts / self.counts.sum(axis=1, keepdims=True).clip(1)
        # One mistake among hundreds must still catch the eye.
        shares = np.where(self.counts > 0, 0.25 + 0.65 * shares, 0)
        tints = channels([COLOURS.problem, COLOURS.accent])[np.eye(count, dtype=int)]
        image, first = tinted_image(shares, tints), self.cell_box((0, 0))
        with ViewPainter(self) as painter:
            painter.setRenderHint(painter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(grid, image)
            painter.box(grid, None, COLOURS.line)
            if min(first.width(), first.height()) >= _SMALLEST_NUMBERED:
                self._draw_names(painter, grid)
                for true, predicted in np.argwhere(self.counts).tolist():
                    ink, text = (
                        ink_on(image.pixelColor(predicted, true)),
                        self.counts[true, predicted],
                    )
                    painter.write(self.cell_box((true, predicted)), str(text), ink)
            if self._cell:
                painter.box(self.cell_box(self._cell), None, COLOURS.text, 1.5)
            painter.write(QRectF(grid.left(), 0, grid.width(), _LINE), "predicted")
            painter.rotate(-90)
            painter.write(QRectF(-grid.bottom(), 0, grid.height(), _LINE), "true")

    @property
    def _grid(self) -> QRectF:
        count, metrics = len(self.names), QFontMetrics(small_font(self.font()))
        widest = max(map(metrics.horizontalAdvance, self.names))
        left, top = _LINE + min(widest + 12, self.width() * 0.28), 2 * _LINE + 4
        width = min(self.width() - left - 1, count * _WIDEST_CELL)
        return QRectF(left, top, width, min(self.height() - top - 1, count * _TALLEST_CELL))

    def _draw_names(self, painter: ViewPainter, grid: QRectF) -> None:
        for at, name in enumerate(self.names):
            cell, colour = self.cell_box((at, at)), class_colour(at)
            beside = QRectF(_LINE, cell.top() - 2, grid.left() - _LINE - 8, cell.height() + 4)
            painter.write(beside, name, COLOURS.text, RIGHT)
            painter.write(
                QRectF(cell.left() + 1, _LINE - 1, cell.width() - 2, _LINE), name, COLOURS.text
            )
            painter.fillRect(QRectF(grid.left() - 4, cell.top() + 1, 3, cell.height() - 2), colour)
            painter.fillRect(QRectF(cell.left() + 1, grid.top() - 4, cell.width() - 2, 3), colour)

    def _point(self, cell: Cell | None) -> None:
        self._cell, text = cell, ""
        if cell:
            true, predicted = (self.names[at] for at in cell)
            text = f"{counted(self.counts[cell], 'row')} of {true} taken for {predicted}"
        self.setToolTip(text and plain_tip(text))
        self.setAccessibleDescription(text)
        self.pointed.emit(cell)
        self.update()

    def _choose(self) -> None:
        if self._cell and self.counts[self._cell]:
            self.chosen.emit(self._cell)
