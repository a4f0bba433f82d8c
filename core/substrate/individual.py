"""A CPPN together with the sheets and mappings that its output nodes paint."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from ovule.core.genome import BIAS, Genome

CPPN_INPUTS = ("x1", "y1", "x2", "y2", BIAS)
SPATIAL_INPUTS = (*CPPN_INPUTS, "dx", "dy", "distance")
"""The paper's inputs, and the offset from the target to the source."""
INPUT, OUTPUT = "input", "output"
"""The ids of the first and last sheet."""

Shape: TypeAlias = tuple[int, int]
Kind = Literal["forward", "bypass", "recurrent"]


class Sheet(Struct, frozen=True, gc=False):
    """A grid of neurons. Its id lasts; only the output's `layer` ever changes."""

    id: str
    layer: int
    shape: Shape
    bias: str = ""
    """The CPPN output that paints its neurons' biases. The input sheet has none."""
    leak: float = 1.0
    """A hidden neuron's activity is max(z, leak·z)."""
    is_map: bool = False
    """Whether it has a neuron for each cell of an input image, at any resolution."""

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]


class Mapping(Struct, frozen=True, gc=False):
    """The weights from one sheet to another, painted by the CPPN output `node`.

    `node` identifies a mapping for life, even when a new layer becomes its target.
    """

    node: str
    source: str
    target: str
    kind: Kind
    gain: float = 1.0
    """Multiplies the weights after the threshold, so halving it loses none."""
    turn: float = 0.0
    """Degrees by which whatever it paints from offsets is turned clockwise."""
    field: str = ""
    """The name of the drawing that it began as, if any."""


class Growth(Struct, frozen=True, gc=False):
    """A growth mutation, and the id of the sheet or the node of the mapping that it added."""

    kind: Literal["depth", "breadth", "mapping"]
    added: str


class Individual(Struct, frozen=True, eq=False):
    """One member of a population. `sheets` are in order of layer, from input to output."""

    genome: Genome
    sheets: tuple[Sheet, ...]
    mappings: tuple[Mapping, ...]
    hidden_shape: Shape
    born: int = 1
    """The generation in which it first appeared."""
    growth: tuple[Growth, ...] = ()
    """How its substrate grew from its parent's."""
    parent: "Individual | None" = None
    """The fitter parent, whose structure it inherited."""
    scheme: Literal["paper", "waves"] = "paper"
    """How its CPPN is built and grows: as in `growth` or as in `waves`."""
    bits: bool = True
    """Whether its inputs and answers run from 0 to 1, as a truth table's do."""

    def __repr__(self) -> str:
        return f"<Individual: born {self.born}, hidden sheets by layer {self.layout}>"

    def _repr_svg_(self) -> str:
        from ovule.core.notebooks.networks import individual_svg

        return individual_svg(self)

    @property
    def layout(self) -> tuple[int, ...]:
        """How many sheets each hidden layer has."""
        return layout_of([sheet.layer for sheet in self.sheets])

    @property
    def weight_count(self) -> int:
        """How many weights its mappings paint."""
        sizes = {sheet.id: sheet.size for sheet in self.sheets}
        return sum([sizes[mapping.source] * sizes[mapping.target] for mapping in self.mappings])

    @property
    def gene_count(self) -> int:
        """How many enabled links its CPPN has."""
        return sum([link.enabled for link in self.genome.links])

    def lineage(self) -> list["Individual"]:
        """Its ancestors from the first generation on, ending with itself."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]

    def mutations(self) -> Counter[str]:
        """How many growth mutations of each kind its lineage has had."""
        return Counter(growth.kind for ancestor in self.lineage() for growth in ancestor.growth)


def layout_of(layers: Sequence[int]) -> tuple[int, ...]:
    """How many sheets each hidden layer has, given the layer of every sheet."""
    return tuple(map(layers.count, range(1, layers[-1])))


def kind_between(source: Sheet, target: Sheet) -> Kind:
    """A mapping that does not lead to a higher layer has to read the step before."""
    if target.layer <= source.layer:
        return "recurrent"
    return "forward" if target.layer == source.layer + 1 else "bypass"
