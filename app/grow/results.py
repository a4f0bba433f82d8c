"""How a network does on held-back or trained rows: a confusion matrix, or a plot of values."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from ovule.app.grow.confusion_matrix import Cell, ConfusionMatrix
from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.number_text import plain
from ovule.app.grow.outcomes import Outcomes, targets_of
from ovule.app.grow.row_plots import against_truth
from ovule.app.grow.scatter_plot import ScatterPlot
from ovule.app.widgets.controls import action, button, column, row
from ovule.core.substrate import DataSet


class Results(QWidget):
    """Tabs for the two kinds of row, to which a view may add one of its own."""

    pointed = Signal(object)
    """The rows in the matrix's cell under the pointer, or None."""
    chosen = Signal(object)
    tab_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.plot = ConfusionMatrix(), ScatterPlot("Predicted against true")
        self.plot.setToolTip("A row on the line is predicted exactly")
        self.figure, self._pages, self._tabs = ElidedHint(), QStackedWidget(), QActionGroup(self)
        self._shown: tuple[DataSet, Outcomes, int] | None = None
        self._own_page: QWidget | None = None
        self._bar = row(None, spacing=2)
        self.held_back = self._tab("&Held back", "Show rows that the network never learns from")
        self.trained = self._tab("&Trained", "Show rows that the network learns from")
        self.held_back.setChecked(True)
        self._pages.addWidget(self.matrix)
        self._pages.addWidget(self.plot)
        layout = column(self._bar, self.figure, self._pages, spacing=3)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.matrix.pointed.connect(lambda cell: self.pointed.emit(self._rows_in(cell)))
        self.matrix.chosen.connect(lambda cell: self.chosen.emit(self._rows_in(cell)))
        self.plot.chosen.connect(lambda at: self.chosen.emit(np.array([at])))

    def add_tab(self, text: str, tip: str, page: QWidget) -> QAction:
        self._own_page = page
        self._pages.addWidget(page)
        return self._tab(text, tip)

    def show_outcomes(self, data: DataSet, outcomes: Outcomes, target: int) -> None:
        self._shown = data, outcomes, target
        for tab in self.held_back, self.trained:
            tab.setEnabled(len(data.x) > 0)
        self._refresh()

    def _tab(self, text: str, tip: str) -> QAction:
        tab = action(self._tabs, text, tip, checkable=True)
        tab.triggered.connect(self._refresh)
        tab.triggered.connect(self.tab_changed)
        self.addAction(tab)
        self._bar.insertWidget(self._bar.count() - 1, button(tab, role="tab"))
        return tab

    def _rows_in(self, cell: Cell | None) -> object:
        if not cell or not self._shown:
            return None
        _, outcomes, target = self._shown
        return outcomes.in_cell(target, cell, self.held_back.isChecked())

    def _refresh(self) -> None:
        is_held = self.held_back.isChecked()
        is_own = not is_held and not self.trained.isChecked()
        self.figure.setVisible(not is_own)
        if is_own and self._own_page:
            self._pages.setCurrentWidget(self._own_page)
        if is_own or not self._shown:
            return
        data, outcomes, target = self._shown
        if names := targets_of(data.encoding)[target].categories:
            self.matrix.show_counts(names, outcomes.confusion(target, len(names), is_held))
        else:
            self.plot.show_scatter(against_truth(data, outcomes, target, is_held))
        self._pages.setCurrentWidget(self.matrix if names else self.plot)
        self.figure.setText(figure_text(data, outcomes, target, is_held))


def figure_text(data: DataSet, outcomes: Outcomes, target: int, held_back: bool) -> str:
    kept = outcomes.held_back == held_back
    wanted, predicted = outcomes.wanted[kept, target], outcomes.predicted[kept, target]
    if not len(wanted):
        return "No such rows"
    is_sample = len(wanted) < np.count_nonzero(data.held_back == held_back)
    rows = f"{'a sample of ' if is_sample else ''}{len(wanted):,}"
    if data.encoding.widths[target] > 1:
        return f"{np.count_nonzero(wanted == predicted):,} of {rows} right"
    squared = float(np.square(predicted - wanted).mean())
    explained = f", R² {1 - squared / wanted.var():z.2f}".replace("-", "−") if wanted.var() else ""
    return f"RMS error {plain(squared**0.5)}{explained}, on {rows} rows"
