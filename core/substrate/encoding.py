"""How values in the user's own units become input neurons, and output neurons answers."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from ovule.core.errors import OvuleError
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import Numbers, Substrate
from ovule.core.substrate.individual import Shape


class Column(Struct, frozen=True, omit_defaults=True):
    """A number, whose neuron holds (value − offset) / scale, or a choice among `categories`.

    A choice has a neuron for each category, and its value is an index into them.
    """

    name: str
    offset: float = 0.0
    scale: float = 1.0
    categories: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    """The least and the most that an answer can be."""

    @property
    def width(self) -> int:
        return len(self.categories) or 1


class Encoding(Struct, frozen=True, omit_defaults=True):
    """What a network's input and output sheets stand for."""

    inputs: tuple[Column, ...]
    targets: tuple[Column, ...]
    image: Shape | None = None
    """The shape of an input that is an image. Its one column then serves every cell."""
    output_map: Shape | None = None
    """Likewise for the output."""
    picks_cell: bool = False
    """Whether the answer is the map's highest cell, and not a value for each."""
    steps: int = 1
    """In how many equal pieces a row is shown."""
    bits: bool = False
    """Whether inputs and answers run from 0 to 1."""

    @property
    def input_shape(self) -> Shape:
        return self.image or (1, sum([column.width for column in self.inputs]) // self.steps)

    @property
    def row_shape(self) -> tuple[int, ...]:
        """Of one row of inputs, as the user gives it."""
        if not self.image:
            return (len(self.inputs),)
        return (self.steps, *self.image) if self.steps > 1 else self.image

    @property
    def output_shape(self) -> Shape:
        return self.output_map or (1, sum(self.widths))

    @property
    def widths(self) -> tuple[int, ...]:
        """How many output neurons each thing to predict has."""
        if not self.output_map:
            return tuple([column.width for column in self.targets])
        cells = math.prod(self.output_map)
        return (cells,) if self.picks_cell else (1,) * cells

    def scaled(self, x: ArrayLike) -> Floats:
        """The input neurons, (row, neuron). A gap, which is NaN, leaves its neurons at 0."""
        try:
            raw, wanted = np.asarray(x, np.float32), self.row_shape
        except ValueError:
            raise OvuleError(
                "the inputs must be rows of numbers; a text is its place among "
                "its column's categories, from 0"
            ) from None
        if raw.shape[1:] != wanted:
            raise OvuleError(f"the inputs must have the shape {('n', *wanted)}, not {raw.shape}")
        raw = raw.reshape(len(raw), math.prod(wanted))
        values = _standardised(raw, self.inputs)
        values[np.isnan(values)] = 0
        if not any(column.categories for column in self.inputs):
            return values
        columns = [
            raw[:, at, None] == np.arange(column.width)
            if column.categories
            else values[:, at, None]
            for at, column in enumerate(self.inputs)
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def scaled_targets(self, y: ArrayLike) -> Floats:
        """(row, thing to predict): values as the output neurons should hold them, and indices."""
        return _standardised(np.asarray(y, np.float32), self.targets)

    def unscaled(self, outputs: Numbers) -> Numbers:
        """Output neurons as scores for classes or cells, and as values in the user's units."""
        columns = [column for column in self.targets for _ in range(column.width)]
        low, high = np.array([column.bounds or (-np.inf, np.inf) for column in columns]).T
        values = outputs * [it.scale for it in columns] + [it.offset for it in columns]
        return np.asarray(np.clip(values, low, high))

    def answers(self, network: Substrate, x: ArrayLike) -> Numbers:
        """The network's scores or values for rows in the user's units."""
        return self.unscaled(network(self.scaled(x)))

    def predictions(self, answers: Numbers) -> Numbers:
        """(row, thing to predict): each value, and the index of each best class or cell."""
        table = answers.reshape(len(answers), sum(self.widths))
        if max(self.widths) == 1:
            return table
        parts = np.split(table, np.cumsum(self.widths)[:-1], axis=1)
        return np.stack([it.argmax(1) if it.shape[1] > 1 else it[:, 0] for it in parts], axis=1)


def _standardised(raw: Floats, columns: tuple[Column, ...]) -> Floats:
    values = raw - np.array([column.offset for column in columns], np.float32)
    values /= np.array([column.scale for column in columns], np.float32)
    return values
