"""The answers for a table of many columns: its rows on a plane, and how well each is predicted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from ovule.app.grow.answer_bars import AnswerBars, bars_of
from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.outcomes import NO_ROWS, Outcomes, numbered, outcomes_of, targets_of, value_text
from ovule.app.grow.plot_parts import point_mark, wrong_mark
from ovule.app.grow.projection import Choice, Projection, projection_of, usual_axes
from ovule.app.grow.results import Results
from ovule.app.grow.row_form import RowForm
from ovule.app.grow.row_plots import fitted_curve, projected
from ovule.app.grow.scatter_plot import Scatter, ScatterPlot
from ovule.app.grow.sheet_pictures import Sheets, on_example, over_plane
from ovule.app.widgets.controls import choice, column, holding, label, row
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, ViewPainter
from ovule.core.substrate import DataSet


class TableAnswers(NamedTuple):
    display: DisplayData
    data: DataSet
    choices: tuple[Choice, Choice, int]
    """What runs across, what runs up, and which target is shown."""
    plane: Projection
    outcomes: Outcomes
    scatter: Scatter
    sheets: Sheets


class TableView(AnswerView[TableAnswers]):
    def __init__(self) -> None:
        super().__init__()
        self.shown: TableAnswers | None = None
        self._choices: tuple[DataSet, tuple[Choice, Choice, int]] | None = None
        self._tried: int | None = None
        self.across, self.up = _list("What runs across"), _list("What runs up")
        self.target = _list("Which prediction to show")
        self.plot, self.key, self.results = ScatterPlot("Projection"), _Key(), Results()
        self.plot.setToolTip(
            "Each dot is a row, in its true colour. Click one to try it.\n"
            "Behind them is the network's answer for the average row at each place."
        )
        self.form, self.bars, self.caption = RowForm(), AnswerBars(), ElidedHint()
        self.bars.setFixedHeight(54)
        page = holding(column(self.caption, self.bars, self.form, spacing=4))
        tip = "Change a row's values, and see each neuron's activity and the answer"
        self.trying = self.results.add_tab("Try a &row", tip, page)
        self.addActions(self.results.actions())
        axes = row(label("Across", "hint"), self.across, label(" Up", "hint"), self.up)
        for at in 1, 3:
            axes.setStretch(at, 1)
        self._axes = holding(axes)
        layout = column(self.target, self._axes, self.plot, self.key, self.results, spacing=4)
        layout.setStretch(2, 6)
        layout.setStretch(4, 5)
        self.setLayout(layout)

        for box in self.across, self.up, self.target:
            box.activated.connect(self._choose)
        for plot in self.plot, self.results.plot:
            plot.pointed.connect(self._name_row)
        self.plot.chosen.connect(self._try)
        self.results.chosen.connect(lambda rows: self._try(int(rows[0])))
        self.results.pointed.connect(self.plot.light)
        self.results.tab_changed.connect(self._show_example)
        self.form.edited.connect(self._edit)

    def prepare(self, display: DisplayData, pixel_ratio: float) -> TableAnswers:
        data, network, chosen = display.task, display.network, self._choices
        assert isinstance(data, DataSet)
        usual = (*usual_axes(data), 0)
        choices = chosen[1] if chosen and chosen[0] is data else usual
        plane, sheets = projection_of(data, *choices), display.diagram.sheets
        if choices != usual:
            sheets = over_plane(sheets, network, plane.probes, pixel_ratio)
        outcomes = outcomes_of(data, network)
        is_curve = data.encoding.input_shape[1] == data.encoding.widths[choices[2]] == 1
        plot = fitted_curve if is_curve else projected
        scatter = plot(data, network, outcomes, plane, choices[2])
        return TableAnswers(display, data, choices, plane, outcomes, scatter, sheets)

    def show_prepared(self, prepared: TableAnswers) -> None:
        before, self.shown = self.shown, prepared
        self.plot.show_scatter(prepared.scatter)
        self.results.show_outcomes(prepared.data, prepared.outcomes, prepared.choices[2])
        if not before or before.data is not prepared.data:
            self._offer(prepared)
        self._name_row(-1)
        self._show_example()

    def _offer(self, shown: TableAnswers) -> None:
        """Fill the lists and the form for another table."""
        data, encoding = shown.data, shown.data.encoding
        numbers = [(it.name, at) for at, it in enumerate(encoding.inputs) if not it.categories]
        axes = [("Best mix", None)] * (len(data.x) > 0 or len(numbers) < 2) + numbers
        targets = [(it.name, at) for at, it in enumerate(targets_of(encoding))]
        lists: tuple[tuple[QComboBox, Sequence[tuple[str, Choice]]], ...] = (
            (self.across, axes),
            (self.up, axes),
            (self.target, targets),
        )
        for (box, options), chosen in zip(lists, shown.choices, strict=True):
            box.clear()
            for text, value in options:
                box.addItem(text, value)
            box.setCurrentIndex(max(0, box.findData(chosen)))
        self.target.setVisible(len(targets) > 1)
        self._axes.setVisible(len(encoding.inputs) > 1 and bool(numbers))
        self._choices, self._tried = None, None
        if len(data.x):
            self._load(int(data.held_back.argmax()))
            self.results.held_back.trigger()
        else:
            average = np.array([f"{it.offset:.4g}" for it in encoding.inputs], np.float32)
            self.form.show_row(encoding.inputs, average)
            self.trying.trigger()

    def _choose(self) -> None:
        if self.shown:
            across, up, target = (box.currentData() for box in (self.across, self.up, self.target))
            self._choices = self.shown.data, (across, up, target)
            self.example_changed.emit()

    def _load(self, at: int) -> None:
        if self.shown:
            self._tried = at
            self.form.show_row(self.shown.data.encoding.inputs, self.shown.data.x[at])

    def _try(self, at: int) -> None:
        self._load(at)
        self.trying.trigger()

    def _edit(self) -> None:
        self._tried = None
        self._show_example()

    def _name_row(self, at: int) -> None:
        if not (shown := self.shown):
            return
        data, target, text = shown.data, shown.choices[2], "" if len(shown.data.x) else NO_ROWS
        if at >= 0:
            place = np.searchsorted(shown.outcomes.rows, at)
            true, predicted = (
                value_text(targets_of(data.encoding)[target], values[place, target])
                for values in (shown.outcomes.wanted, shown.outcomes.predicted)
            )
            text = f"Row {at + 1:,} is {true}; predicted {predicted}"
        self.key.show_key(text, data.encoding.widths[target] > 1)

    def _show_example(self) -> None:
        """The substrate shows the row being tried, or else the plane of the plot."""
        if not (shown := self.shown):
            return
        data, network, target, at = shown.data, shown.display.network, shown.choices[2], self._tried
        sheets, place = shown.sheets, None
        if self.trying.isChecked():
            inputs = data.encoding.scaled(self.form.values[None]).astype(np.float64)
            answers = data.encoding.unscaled(network(inputs)).ravel()
            truth = None if at is None else float(data.y[at, target])
            self.bars.show_bars(bars_of(data.encoding, answers, target, truth))
            self.caption.setText("Your own row" if at is None else f"Row {numbered(data, at)}")
            sheets = on_example(sheets, network, inputs[0])
            place = shown.plane.places(inputs)[0]
        self.plot.mark(place if shown.scatter.line is None else None)
        self.sheets_changed.emit(sheets)


class _Key(QWidget):
    """What the dots' marks mean, or a line of text in its place."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(16)
        self.text, self._has_mistakes = "", False

    def show_key(self, text: str, has_mistakes: bool) -> None:
        self.text, self._has_mistakes = text, has_mistakes
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            if self.text:
                painter.write(QRectF(self.rect()), self.text, COLOURS.text)
                return
            left = 22.0
            for name in ["trained", "held back", "wrong"][: 2 + self._has_mistakes]:
                point_mark(painter, QPointF(left, 8), 3.2, COLOURS.faint, name == "held back")
                if name == "wrong":
                    wrong_mark(painter, QPointF(left, 8), 3.2)
                painter.write(QRectF(left + 9, 0, 80, 16), name, at=LEFT)
                left += 26 + painter.fontMetrics().horizontalAdvance(name)


def _list(name: str) -> QComboBox:
    box = choice(name, {})
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box
