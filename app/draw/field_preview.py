"""Beside a field: the cells as a neuron sees them, and its sheet's response to a sample."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import column, label, row
from ovule.app.widgets.drawing_pad import inks_of
from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import ViewPainter, heat_image
from ovule.app.widgets.worker import Worker
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.substrate import DataSet
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.field_responses import responses
from ovule.core.substrate.fields import field_from_drawing

_Turns = list[tuple[Numbers, Numbers]]


class CellPictures(QWidget):
    """Pictures of cells, as large as they fit. One cell of each may have a ring."""

    clicked = Signal()

    def __init__(self, name: str, tip: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setMinimumSize(80, height)
        self.images: list[QImage] = []
        self.ring: int | None = None

    def show_images(self, images: list[QImage], ring: int | None = None) -> None:
        self.images, self.ring = images, ring
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        count = max(1, len(self.images))
        # Negated, so that of arrangements as large the narrowest wins.
        side, narrowness = max(
            (min(self.width() / n, self.height() / math.ceil(count / n)), -n)
            for n in range(1, count + 1)
        )
        across = -narrowness
        left = (self.width() - across * side) / 2
        with ViewPainter(self) as painter:
            if not self.images:
                painter.box(QRectF(left + 1, 1, side - 3, side - 3), COLOURS.raised, COLOURS.line)
            for at, image in enumerate(self.images):
                down, right = divmod(at, across)
                cell = (side - 3) / max(image.width(), image.height())
                corner = QPointF(left + right * side + 1, down * side + 1)
                painter.picture(QRectF(corner, image.size().toSizeF() * cell), image)
                if self.ring is not None:
                    y, x = divmod(self.ring, image.width())
                    centre = corner + QPointF(x + 0.5, y + 0.5) * cell
                    painter.setPen(QPen(COLOURS.negative, 2))
                    painter.drawEllipse(centre, cell * 0.7, cell * 0.7)


class FieldPreview(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._asked: tuple[Drawing, DataSet] | None = None
        self.row = 0
        self.turns: _Turns = []
        self.cells = CellPictures("Cells", "Its weights: blue excites, and orange inhibits", 100)
        self.sample = CellPictures("Sample", "Click for another sample", 100)
        self.response = CellPictures(
            "Response", "How much each neuron of the sheet is excited", 100
        )
        self.note = label(role="hint", wrap=True)
        self.note.setMinimumHeight(34)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        for each in self.sample, self.response:
            each.setCursor(Qt.CursorShape.PointingHandCursor)
            each.clicked.connect(self.next_sample)
        pair = row(
            column(label("A neuron sees", "heading"), self.cells, spacing=4),
            column(label("Sample ↻", "heading"), self.sample, spacing=4),
        )
        for each in self.cells, self.sample:
            each.setFixedSize(136, 136)
        layout = column(pair, label("The sheet's response", "heading"), self.response, self.note)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_field(self, drawing: Drawing, task: DataSet) -> None:
        if self._asked != (drawing, task):
            self._asked = drawing, task
            self._compute()

    def next_sample(self) -> None:
        self.row += 1
        self._compute()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._compute()

    def _compute(self) -> None:
        if self._asked:
            drawing, task = self._asked
            at = self.row % len(task.x)
            self._worker.follow(partial(_tried, drawing, task, at), partial(self._show, task, at))

    def _show(self, task: DataSet, at: int, result: tuple[Numbers, _Turns | str]) -> None:
        sample, turns = result
        self.sample.show_images([to_image(np.dstack([(255 * sample).astype(np.uint8)] * 3))])
        self.turns = [] if isinstance(turns, str) else turns
        strongest = max((abs(it).max() for _, it in self.turns), default=1)
        points = len(self.turns) == 1 and task.encoding.picks_cell
        points &= task.encoding.output_map == task.encoding.image
        best = int(self.turns[0][1].argmax()) if points else None
        self.cells.show_images([heat_image(it, abs(it).max()) for it, _ in self.turns])
        self.response.show_images([heat_image(it, strongest) for _, it in self.turns], best)
        self.sample.ring = best
        if isinstance(turns, str):
            self.note.setText(turns)
        elif points:
            place = "is in the right place" if best == task.y[at, 0] else "is in the wrong place"
            self.note.setText(f"The most excited neuron has a ring, and {place}.")
        else:
            self.note.setText("Each turn has a sheet of its own." if len(turns) > 1 else "")


def _tried(drawing: Drawing, task: DataSet, at: int) -> tuple[Numbers, _Turns | str]:
    """The sample from 0 to 1, and each turn's cells and response, or else why there are none."""
    # High values are light in either theme, since they are what white paint answers to.
    low, high = sorted(inks_of(task)[:2])
    sample = np.nan_to_num((task.x[at].astype(np.float64) - low) / (high - low)).clip(0, 1)
    try:
        return sample, responses(
            field_from_drawing(drawing, "The field"), task.encoding, task.x[at]
        )
    except OvuleError as error:
        return sample, f"{str(error)[0].upper()}{str(error)[1:]}."
