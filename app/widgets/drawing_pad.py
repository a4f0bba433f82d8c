"""An input image, large, that can be drawn on."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import ViewPainter, channels, tinted_image
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate import DataSet

_SAMPLED_IMAGES = 200
_USUAL_INK = 2.5  # Times the encoding's scale, where there are no images to look at.
_PEN = 0.085  # Its radius, as a share of the image's side: about that of handwritten digits.


class Inks(NamedTuple):
    """In the user's units."""

    paper: float
    ink: float
    is_crisp: bool
    """Whether a cell is only ever one or the other."""


def inks_of(data: DataSet) -> Inks:
    """The paper is whichever extreme most cells are nearer to."""
    column = data.encoding.inputs[0]
    cells = data.x[:: max(1, len(data.x) // _SAMPLED_IMAGES)]
    levels = np.unique(cells[np.isfinite(cells)]).tolist()
    if len(levels) < 2:
        paper = column.offset if abs(column.offset) > column.scale else 0.0
        ink = paper + _USUAL_INK * column.scale * (-1 if paper > 0 else 1)
        return Inks(paper, ink, data.encoding.picks_cell)
    paper, ink = sorted([levels[0], levels[-1]], key=lambda it: abs(it - np.nanmedian(cells)))
    return Inks(paper, ink, len(levels) == 2 and max(cells.shape[1:]) <= 16)


class DrawingPad(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Input image")
        self.setToolTip("Drag to draw on it. The right button rubs out.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(90, 90)
        self.cells: Floats = np.zeros((1, 1), np.float32)
        self.inks = Inks(0.0, 1.0, True)
        self.answer: int | None = None
        self.truth: int | None = None
        """Cells to mark, counted along the rows."""
        self._last: QPointF | None = None

    def cell_box(self, row: int, column: int) -> QRectF:
        (rows, columns), side = self.cells.shape, self._side
        left, top = (self.width() - columns * side) / 2, (self.height() - rows * side) / 2
        return QRectF(left + column * side, top + row * side, side, side)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMaximumHeight(max(self.width(), self.minimumHeight()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last is None:
            return
        corner = self.cell_box(0, 0).topLeft()
        start, end = [(it - corner) / self._side for it in (self._last, event.position())]
        cover = _stroke(
            self.cells.shape, complex(start.x(), start.y()), complex(end.x(), end.y()), self.inks
        )
        paper, ink, _ = self.inks
        shares = np.nan_to_num((self.cells - paper) / (ink - paper))
        is_rubbing = bool(event.buttons() & Qt.MouseButton.RightButton)
        shares = np.minimum(shares, 1 - cover) if is_rubbing else np.maximum(shares, cover)
        inked = np.where(cover > 0, paper + shares * (ink - paper), self.cells)
        self.cells, self._last = inked.astype(np.float32), event.position()
        self.drawn.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None

    def paintEvent(self, event: QPaintEvent) -> None:
        (rows, columns), (paper, ink, _) = self.cells.shape, self.inks
        shares = np.nan_to_num((self.cells.astype(np.float64) - paper) / (ink - paper)).clip(0, 1)
        box = self.cell_box(0, 0).united(self.cell_box(rows - 1, columns - 1))
        with ViewPainter(self) as painter:
            painter.picture(box, tinted_image(shares, channels([COLOURS.text])[0]))
            if self.truth is not None:
                centre = self.cell_box(*divmod(self.truth, columns)).center()
                painter.dot(centre, max(2, self._side / 5), COLOURS.changed, COLOURS.panel)
            if self.answer is not None:
                painter.setPen(QPen(COLOURS.negative, 2.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                radius = max(5, self._side * 0.55)
                centre = self.cell_box(*divmod(self.answer, columns)).center()
                painter.drawEllipse(centre, radius, radius)

    @property
    def _side(self) -> float:
        rows, columns = self.cells.shape
        return float(min((self.height() - 2) / rows, (self.width() - 2) / columns))


def _stroke(shape: tuple[int, ...], start: complex, end: complex, inks: Inks) -> Floats:
    """How much of each cell a straight stroke covers. Places are in cells, as column + row·i."""
    rows, columns = np.indices(shape)
    offsets, step = columns + 0.5 + (rows + 0.5) * 1j - start, end - start
    offsets = offsets - step * ((offsets / step).real.clip(0, 1) if step else 0)
    if inks.is_crisp:
        return np.asarray(np.maximum(abs(offsets.real), abs(offsets.imag)) < 0.5, np.float32)
    return np.asarray((_PEN * max(shape) + 0.5 - abs(offsets)).clip(0, 1), np.float32)
