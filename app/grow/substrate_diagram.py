"""What the substrate view draws: plain values, made ready off the interface thread."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ovule.core.substrate.encoding import Column
from ovule.core.substrate.individual import Kind

SheetPlace = tuple[int, int]
"""A sheet's layer, counted from the inputs, and its position in that layer."""

_MOST_LINES = 320
_LARGEST_LINED_SHEET = 9


class Neuron(NamedTuple):
    sheet: str
    number: int


class DrawnSheet(NamedTuple):
    """Neurons are numbered down each column in turn, but along the rows of an image."""

    name: str
    place: SheetPlace
    shape: tuple[int, int]
    """Neurons across and down. The last column of a folded line may be short."""
    size: int
    biases: NDArray[np.float64]
    note: str = ""
    labels: tuple[str, ...] = ()
    bias_node: str = ""
    is_image: bool = False
    choices: tuple[tuple[int, int], ...] = ()
    """The first neuron and the length of each run of which the highest is the answer."""
    columns: tuple[Column, ...] = ()
    """What each neuron stands for, if it has a place in the user's data."""
    snapshot: QImage = QImage()
    """A pixel a neuron: its activity on one example."""
    activity: NDArray[np.float64] | None = None
    """Those numbers, if that example is what is on show."""
    responses: QImage | None = None
    """Otherwise every neuron's picture over a plane of inputs, side by side as the neurons are."""

    @property
    def is_line(self) -> bool:
        return min(self.shape) == 1

    @property
    def picture(self) -> QImage:
        return self.responses or self.snapshot

    def cell_of(self, number: int) -> tuple[int, int]:
        across, down = self.shape
        return (number % across, number // across) if self.is_image else divmod(number, down)

    def number_at(self, x: int, y: int) -> int | None:
        across, down = self.shape
        number = y * across + x if self.is_image else x * down + y
        return number if 0 <= x < across and 0 <= y < down and number < self.size else None

    def arranged(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """From (neuron, …) to (down, across, …), with 0 where there is no neuron."""
        (across, down), rest = self.shape, values.shape[1:]
        if self.is_image:
            return values.reshape(down, across, *rest)
        padded = np.concatenate([values, np.zeros((across * down - self.size, *rest))])
        return padded.reshape(across, down, *rest).swapaxes(0, 1)

    def reading(self, number: int) -> float:
        """A neuron's activity on the example on show, in the user's units if it has any."""
        assert self.activity is not None
        column = self.columns[number] if self.columns else Column("")
        low, high = column.bounds or (-np.inf, np.inf)
        return float(np.clip(self.activity[number] * column.scale + column.offset, low, high))

    def neuron_name(self, number: int) -> str:
        if self.labels:
            return self.labels[number]
        if self.is_image:
            x, y = self.cell_of(number)
            return f"{self.name}·{y + 1},{x + 1}"
        return self.name if self.size == 1 else f"{self.name}·{number + 1}"


class DrawnMapping(NamedTuple):
    """A mapping. `weights` has a row for each target neuron."""

    source: str
    target: str
    kind: Kind
    weights: NDArray[np.float64]
    heat: QImage
    heat_note: str
    """How to read that picture of the weights."""
    strongest: float
    links: int
    loudest: tuple[tuple[int, int], ...]
    """The source and the target of its few strongest links, the very strongest first."""


class SubstrateDiagram(NamedTuple):
    """Sheets by an id that outlasts growth, and mappings by the CPPN node that paints them."""

    sheets: dict[str, DrawnSheet]
    mappings: dict[str, DrawnMapping]

    @property
    def depth(self) -> int:
        """The number of layers, with the inputs and outputs."""
        return 1 + max(sheet.place[0] for sheet in self.sheets.values())

    @property
    def is_dense(self) -> bool:
        """Whether a line for each link would be a thicket, so that heat maps read better."""
        weights = sum(mapping.weights.size for mapping in self.mappings.values())
        grids = (sheet.size for sheet in self.sheets.values() if not sheet.is_line)
        return weights > _MOST_LINES or max(grids, default=0) > _LARGEST_LINED_SHEET

    def title(self, node: str) -> str:
        mapping = self.mappings[node]
        return f"{self.sheets[mapping.source].name} → {self.sheets[mapping.target].name}"

    @property
    def strongest(self) -> float:
        return max((mapping.strongest for mapping in self.mappings.values()), default=0)

    def links_of(self, neuron: Neuron) -> Iterator[tuple[str, int, int]]:
        """Each link into or out of a neuron, as its mapping, its source and its target."""
        for node, mapping in self.mappings.items():
            targets, sources = mapping.weights.shape
            if mapping.target == neuron.sheet:
                yield from ((node, source, neuron.number) for source in range(sources))
            if mapping.source == neuron.sheet:
                yield from ((node, neuron.number, target) for target in range(targets))
