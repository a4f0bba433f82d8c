"""The answers for a truth table whose rows are shown a piece at a time."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.sheet_pictures import on_example
from ovule.app.grow.stepper import Stepper
from ovule.app.grow.truth_table import DecisionSurface, TruthTable
from ovule.app.widgets.controls import action, button, column, row
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import LEFT, ViewPainter, sign_colour

_LINE, _NAMES, _NARROWEST = 20, 46, 38


class SequenceView(AnswerView[DisplayData]):
    width_share = 0.0

    def __init__(self) -> None:
        super().__init__()
        self.display: DisplayData | None = None
        self.place: tuple[int, int] | None = None
        """The row and the step on show, or None for the plane of all rows."""
        self.surface, self.table = DecisionSurface(), TruthTable()
        self.stepper, self.steps = Stepper("step"), _Steps()
        tip = "Stop stepping, and picture each neuron over all inputs"
        self.stop = action(self, "&Stop stepping", tip, lambda: self._go(None), symbol="close")
        self.addActions([*self.stepper.actions(), self.stop])
        self.table.setSelectionMode(TruthTable.SelectionMode.SingleSelection)
        self.table.setSelectionBehavior(TruthTable.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.setMinimumHeight(44)
        bar = row(self.stepper, button(self.stop), spacing=0)
        bar.setStretch(0, 1)
        layout = column(self.surface, bar, self.steps, self.table, spacing=4)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.stepper.stepped.connect(self._step)
        self.table.clicked.connect(lambda index: self._go((index.row(), 0)))

    def start_over(self) -> None:
        self.display, self.place = None, None

    def prepare(self, display: DisplayData, pixel_ratio: float) -> DisplayData:
        return display

    def show_prepared(self, prepared: DisplayData) -> None:
        self.display = prepared
        self.surface.show_display(prepared)
        self.table.show_display(prepared)
        self._go(self.place)

    def _step(self, by: int) -> None:
        """Past a row's last step comes the next row."""
        if self.display:
            task = self.display.table
            now = self.place[0] * task.steps + self.place[1] if self.place else -(by > 0)
            self._go(divmod((now + by) % (len(task.rows) * task.steps), task.steps))

    def _go(self, place: tuple[int, int] | None) -> None:
        if not self.display:
            return
        task, network, sheets = (
            self.display.table,
            self.display.network,
            self.display.diagram.sheets,
        )
        self.place = place
        self.stop.setEnabled(place is not None)
        self.steps.setVisible(place is not None)
        if place:
            at, step = place
            pieces = np.reshape(task.rows[at], (task.steps, -1))[: step + 1]
            outputs = [float(network([pieces[: n + 1].ravel()])[0, 0]) for n in range(step + 1)]
            self.steps.show_steps(pieces.tolist(), outputs, task.steps)
            self.stepper.caption.setText(f"Step {step + 1} of {task.steps}")
            self.table.selectRow(at)
            sheets = on_example(sheets, network, pieces.ravel())
        else:
            self.stepper.caption.setText("Step through")
            self.table.clearSelection()
        self.sheets_changed.emit(sheets)


class _Steps(QWidget):
    """What has gone in so far, and what came out each time. Only the last answer counts."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Steps so far")
        self.setToolTip("Only the output after the last step counts")
        self.setFixedHeight(2 * _LINE + 4)
        self.pieces: list[list[float]] = []
        self.outputs: list[float] = []
        self._count = 1

    def show_steps(self, pieces: list[list[float]], outputs: list[float], count: int) -> None:
        self.pieces, self.outputs, self._count = pieces, outputs, count
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.width() - _NAMES - 1
        fitting = min(self._count, max(1, room // _NARROWEST))
        first, width = max(0, len(self.outputs) - fitting), room / fitting
        with ViewPainter(self) as painter:
            painter.write(QRectF(0, 2, _NAMES, _LINE), "input", at=LEFT)
            painter.write(QRectF(0, 2 + _LINE, _NAMES, _LINE), "output", at=LEFT)
            for step in range(first, first + fitting):
                box = QRectF(_NAMES + (step - first) * width + 2, 2, width - 3, 2 * _LINE)
                is_now = step == len(self.outputs) - 1
                painter.box(box, COLOURS.raised, COLOURS.text if is_now else COLOURS.line)
                if step < len(self.outputs):
                    output, lower = self.outputs[step], box.adjusted(1, _LINE, -1, -1)
                    painter.box(lower, faded(sign_colour(output - 0.5), 0.7 * abs(output - 0.5)))
                    bits = " ".join(f"{value:.2g}" for value in self.pieces[step])
                    painter.write(box.adjusted(0, 0, 0, -_LINE), bits, COLOURS.text)
                    painter.write(lower, f"{output:.2f}", COLOURS.text)
