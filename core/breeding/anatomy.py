"""What a genome is made of, as far as moves can tell: its planes, coats of paint and signals."""

from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.graph import prune, reachable, sources_of
from ovule.core.genome.roles import PAGE, Role
from ovule.core.rendering import prepare, sample

_SURVEY_SIZE = 32
_LOPSIDED = 0.1


class Parity(Enum):
    """What flipping the picture left to right does to a signal."""

    EVEN = "nothing"
    ODD = "negates it"
    NEITHER = "something else"


class Signal(NamedTuple):
    """A node's or input's values over the page."""

    mean: float
    deviation: float
    parity: Parity


class Plane(NamedTuple):
    """Two nodes that serve as coordinates: a frame's x and y, or an ellipse's u and v."""

    x: str
    y: str
    part: str


class Anatomy:
    """A survey of one parent, made once and read by every move."""

    def __init__(self, genome: Genome) -> None:
        self.genome = framed(prune(genome))
        self.nodes = {node.id: node for node in self.genome.nodes}
        self.sources = sources_of(self.genome.links)
        ids = [*self.genome.inputs, *self.nodes]
        values = sample(prepare(self.genome, ids), _SURVEY_SIZE)
        self.values = dict(zip(ids, values, strict=True))
        self.signals = dict(zip(ids, _signals(values), strict=True))

    @cached_property
    def frames(self) -> dict[str, list[Plane]]:
        """The planes of the page and of each module."""
        return self._planes(Role.X, Role.Y)

    @cached_property
    def ellipses(self) -> dict[str, list[Plane]]:
        """Each ellipse's planes: one, or more where its copies overlap."""
        return self._planes(Role.U, Role.V)

    def upstream(self, node: str) -> set[str]:
        return reachable([node], self.sources)

    def is_odd(self, node: str) -> bool:
        return self.signals[node].parity is Parity.ODD

    def _planes(self, x_role: Role, y_role: Role) -> dict[str, list[Plane]]:
        planes: dict[str, list[Plane]] = {}
        for node in self.nodes.values():
            stem = f"{node.part}:{x_role}"
            if node.label == x_role and node.id.startswith(stem):
                partner = f"{node.part}:{y_role}{node.id.removeprefix(stem)}"
                if partner in self.nodes and not self._are_tangled(node.id, partner):
                    planes.setdefault(node.part, []).append(Plane(node.id, partner, node.part))
        return planes

    def _are_tangled(self, first: str, second: str) -> bool:
        """Plain NEAT can make one coordinate feed the other; mixing them would close a cycle."""
        return first in self.upstream(second) or second in self.upstream(first)


def framed(genome: Genome) -> Genome:
    """The same picture, read through the page's own x and y as a compiled drawing is."""
    frame = {axis: f"{PAGE}:{axis}" for axis in (Role.X.value, Role.Y.value)}
    if any(node.id in frame.values() for node in genome.nodes):
        return genome
    nodes = [Node(name, Activation.IDENTITY, part=PAGE, label=axis) for axis, name in frame.items()]
    links = [
        Link("x", frame["x"], 1.0, part=PAGE, label="width"),
        Link("y", frame["y"], 1.0, part=PAGE, label="height"),
    ]
    links += [replace(link, source=frame.get(link.source, link.source)) for link in genome.links]
    return replace(genome, nodes=(*nodes, *genome.nodes), links=tuple(links))


def _signals(values: NDArray[np.float32]) -> list[Signal]:
    values = np.clip(values, -1e6, 1e6)
    flat = values.reshape(len(values), -1)
    flipped = values[:, :, ::-1].reshape(flat.shape)
    mean, deviation = flat.mean(axis=1), flat.std(axis=1)
    tolerance = (_LOPSIDED * deviation + 1e-6) ** 2
    even = np.square(flat - flipped).mean(axis=1) <= tolerance
    odd = np.square(flat + flipped).mean(axis=1) <= tolerance
    return [
        Signal(m, d, Parity.EVEN if is_even else Parity.ODD if is_odd else Parity.NEITHER)
        for m, d, is_even, is_odd in zip(mean.tolist(), deviation.tolist(), even, odd, strict=True)
    ]
