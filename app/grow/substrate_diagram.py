"""What the substrate view draws: plain values, made ready off the interface thread."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ovule.core.substrate.individual import Kind

SheetPlace = tuple[int, int]
"""A sheet's layer, counted from the inputs, and its position in that layer."""

_MOST_LINES = 320
_LARGEST_LINED_SHEET = 9


class Neuron(NamedTuple):
    sheet: str
    number: int


class DrawnSheet(NamedTuple):
    """`shape` counts neurons across and down; they are numbered down each file in turn."""

    name: str
    place: SheetPlace
    shape: tuple[int, int]
    responses: QImage
    """Every neuron's picture, side by side as the neurons are."""
    snapshot: QImage
    """A pixel a neuron, for where their pictures would not fit: its activity on the last row."""
    biases: NDArray[np.float64]
    note: str = ""
    labels: tuple[str, ...] = ()
    bias_node: str = ""

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def neuron_name(self, number: int) -> str:
        if self.labels:
            return self.labels[number]
        return self.name if self.size == 1 else f"{self.name}·{number + 1}"


class DrawnMapping(NamedTuple):
    """A mapping. `weights` has a row for each target neuron."""

    source: str
    target: str
    kind: Kind
    weights: NDArray[np.float64]
    heat: QImage
    strongest: float
    links: int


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
        return (
            sum(mapping.weights.size for mapping in self.mappings.values()) > _MOST_LINES
            or max(sheet.size for sheet in self.sheets.values()) > _LARGEST_LINED_SHEET
        )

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
