"""The answers for images: one example at a time, or whatever is drawn."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from ovule.app.grow.answer_bars import AnswerBars, bars_of
from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.fitted import Picture
from ovule.app.grow.outcomes import NO_ROWS, Outcomes, Rows, numbered, outcomes_of
from ovule.app.grow.results import Results, figure_text
from ovule.app.grow.sheet_pictures import on_example
from ovule.app.grow.stepper import Stepper
from ovule.app.widgets.controls import action, button, column, holding, label, row
from ovule.app.widgets.drawing_pad import DrawingPad, Inks, inks_of
from ovule.app.widgets.view_painting import heat_image
from ovule.core.substrate import OUTPUT, DataSet
from ovule.core.substrate.encoding import Encoding


class ImageAnswers(NamedTuple):
    display: DisplayData
    data: DataSet
    outcomes: Outcomes
    inks: Inks


class ImageView(AnswerView[ImageAnswers]):
    def __init__(self) -> None:
        super().__init__()
        self.shown: ImageAnswers | None = None
        self.row = 0
        self.is_drawn = False
        """Whether the pad holds the user's own drawing, and not that row."""
        self.pad, self.bars, self.stepper = DrawingPad(), AnswerBars(), Stepper("image")
        self.results, self.note = Results(), label(role="hint", wrap=True)
        self.map, self.true_map = Picture("Predicted map"), Picture("True map")
        self._maps = holding(row(self.map, self.true_map))
        tip = "Show the next image that the network gets wrong"
        self.mistake = action(self, "Next &mistake", tip, self._next_mistake, "M")
        tip = "Start from a blank image, and draw on it"
        self.clear = action(self, "&Draw your own", tip, self._clear, "D", symbol="draw")
        self.addActions(
            [*self.stepper.actions(), self.mistake, self.clear, *self.results.actions()]
        )
        example = row(self.pad, self.bars, spacing=10)
        example.setStretch(0, 5)
        example.setStretch(1, 4)
        buttons = row(button(self.clear, text=True), None, button(self.mistake))
        layout = column(
            self.stepper, example, buttons, self.note, self.results, self._maps, None, spacing=4
        )
        for at, share in (1, 4), (4, 6), (5, 3):
            layout.setStretch(at, share)
        self.setLayout(layout)

        self.stepper.stepped.connect(self._step)
        self.results.chosen.connect(self._go_through)
        self.results.tab_changed.connect(lambda: self._step(1))
        self.pad.drawn.connect(self._show_drawing)

    def prepare(self, display: DisplayData, pixel_ratio: float) -> ImageAnswers:
        data = display.task
        assert isinstance(data, DataSet)
        return ImageAnswers(display, data, outcomes_of(data, display.network), inks_of(data))

    def show_prepared(self, prepared: ImageAnswers) -> None:
        before, self.shown = self.shown, prepared
        data, outcomes, encoding = prepared.data, prepared.outcomes, prepared.data.encoding
        has_rows, is_map = len(data.x) > 0, encoding.output_map is not None
        self.pad.inks = prepared.inks
        self.results.setVisible(has_rows and not is_map)
        self._maps.setVisible(is_map and not _points_at_input(encoding))
        self.bars.setVisible(not is_map)
        self.note.setVisible(is_map or not has_rows)
        if not before or before.data is not data:
            self.results.held_back.setChecked(True)
        if has_rows and not is_map:
            self.results.show_outcomes(data, outcomes, 0)
        self.note.setText(_note(data, outcomes))
        for step in self.stepper.actions():
            step.setEnabled(has_rows)
        for tab in self.results.actions():
            tab.setEnabled(has_rows and not is_map)
        if before and before.data is data:
            self._show_example()
        elif has_rows:
            self.row = -1
            self._step(1)
        else:
            self._clear()

    def _listed(self) -> Rows:
        """The rows of the tab that is open."""
        assert self.shown
        outcomes = self.shown.outcomes
        rows = outcomes.rows[outcomes.held_back == self.results.held_back.isChecked()]
        return rows if len(rows) else outcomes.rows

    def _mistakes(self) -> Rows:
        assert self.shown
        outcomes, is_class = self.shown.outcomes, self.shown.data.encoding.widths[0] > 1
        is_wrong = (outcomes.wanted[:, 0] != outcomes.predicted[:, 0]) & is_class
        return np.intersect1d(outcomes.rows[is_wrong], self._listed())

    def _step(self, by: int) -> None:
        if self.shown:
            self._go_through(self._listed(), by)

    def _next_mistake(self) -> None:
        if self.shown:
            self._go_through(self._mistakes())

    def _go_through(self, rows: Rows, by: int = 1) -> None:
        """Show the next of these rows, going round."""
        if self.shown and len(rows):
            at = np.searchsorted(rows, self.row, "right" if by > 0 else "left") - (by < 0)
            self.row, self.is_drawn = int(rows[at % len(rows)]), False
            self.pad.cells = self.shown.data.x[self.row]
            self._show_example()

    def _clear(self) -> None:
        if self.shown and (shape := self.shown.data.encoding.image):
            self.pad.cells = np.full(shape, self.shown.inks.paper, np.float32)
            self._show_drawing()

    def _show_drawing(self) -> None:
        self.is_drawn = True
        self._show_example()

    def _show_example(self) -> None:
        if not self.shown:
            return
        display, data, _, _ = self.shown
        encoding = data.encoding
        inputs = encoding.scaled(self.pad.cells[None]).astype(np.float64)
        sheets = on_example(display.diagram.sheets, display.network, inputs[0])
        answers = encoding.unscaled(display.network(inputs)).ravel()
        truth = None if self.is_drawn else float(data.y[self.row, 0])
        self.pad.answer = self.pad.truth = None
        if _points_at_input(encoding):
            self.pad.answer = int(answers.argmax())
            self.pad.truth = None if truth is None else int(truth)
        elif encoding.output_map:
            self.map.show_image(sheets[OUTPUT].snapshot)
            self.true_map.show_image(None if self.is_drawn else _true_map(data, self.row))
        else:
            self.bars.show_bars(bars_of(encoding, answers, 0, truth))
        caption = "Your drawing" if self.is_drawn else f"Image {numbered(data, self.row)}"
        self.stepper.caption.setText(caption)
        self.mistake.setEnabled(len(self._mistakes()) > 0)
        self.pad.update()
        self.sheets_changed.emit(sheets)


def _points_at_input(encoding: Encoding) -> bool:
    return encoding.picks_cell and encoding.output_map == encoding.image


def _note(data: DataSet, outcomes: Outcomes) -> str:
    encoding, lines = data.encoding, []
    if not len(data.x):
        lines.append(f"{NO_ROWS} Draw an image to see its answer.")
    elif encoding.picks_cell:
        lines.append(f"Held back: {figure_text(data, outcomes, 0, held_back=True)}.")
    if _points_at_input(encoding):
        lines.append("The ring is the answer, and the dot the true cell.")
    elif encoding.output_map:
        lines.append("The network's map, and beside it the true one:")
    return "\n".join(lines)


def _true_map(data: DataSet, at: int) -> QImage:
    encoding = data.encoding
    cells = encoding.scaled_targets(data.y[at, None])[0]
    if encoding.picks_cell:
        cells = (np.arange(encoding.widths[0]) == cells[0]).astype(np.float32)
    return heat_image(cells.reshape(encoding.output_shape), np.abs(cells).max())
