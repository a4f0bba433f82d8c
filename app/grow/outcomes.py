"""What a network predicts for a data set's rows, beside the truth."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.app.grow.number_text import plain
from ovule.app.grow.projection import shown_rows
from ovule.core.substrate import DataSet, Substrate
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Column, Encoding

Rows = NDArray[np.intp]

NO_ROWS = "A champion's file holds none of your rows."
_ROWS_AT_ONCE = 1_024


class Outcomes(NamedTuple):
    """For every held-back row, and for the trained rows that a plot shows."""

    rows: Rows
    """Indices into the data set, in rising order."""
    held_back: NDArray[np.bool_]
    wanted: Numbers
    predicted: Numbers
    """These two are (row, thing to predict)."""

    def confusion(self, target: int, classes: int, held_back: bool) -> NDArray[np.intp]:
        """Counts, by the true class and then the predicted one."""
        pairs = self.wanted[:, target] * classes + self.predicted[:, target]
        counts = np.bincount(pairs[self.held_back == held_back].astype(np.intp), None, classes**2)
        return counts.reshape(classes, classes)

    def in_cell(self, target: int, cell: tuple[int, int], held_back: bool) -> Rows:
        """The rows that one cell of that matrix counts."""
        is_there = (self.wanted[:, target] == cell[0]) & (self.predicted[:, target] == cell[1])
        return np.asarray(self.rows[is_there & (self.held_back == held_back)])


def outcomes_of(data: DataSet, network: Substrate) -> Outcomes:
    rows, encoding = np.union1d(shown_rows(data), np.flatnonzero(data.held_back)), data.encoding
    wanted = data.y[rows].astype(np.float64).reshape(len(rows), len(encoding.widths))
    predicted = np.empty_like(wanted)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        predicted[some] = encoding.predictions(encoding.answers(network, data.x[rows[some]]))
    return Outcomes(rows, data.held_back[rows], wanted, predicted)


def value_text(column: Column, value: float) -> str:
    if np.isnan(value):
        return "?"
    return column.categories[int(value)] if column.categories else plain(value)


def numbered(data: DataSet, row: int) -> str:
    return f"{row + 1:,}, {'held back' if data.held_back[row] else 'trained on'}"


def neurons_of(encoding: Encoding, target: int) -> slice:
    """The output neurons of one thing to predict."""
    first = sum(encoding.widths[:target])
    return slice(first, first + encoding.widths[target])


@lru_cache(maxsize=2)
def targets_of(encoding: Encoding) -> tuple[Column, ...]:
    """A column for each thing to predict, also where one serves all the cells of a map."""
    if not encoding.output_map:
        return encoding.targets
    (column,) = encoding.targets
    cells = tuple(f"{row + 1},{at + 1}" for row, at in np.ndindex(encoding.output_map))
    if encoding.picks_cell:
        return (replace(column, categories=cells),)
    return tuple(replace(column, name=f"{column.name} {cell}") for cell in cells)
