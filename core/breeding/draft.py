"""A genome in the middle of a move."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.model import Combine, derived_id
from ovule.core.genome.roles import Role


class Draft:
    """New structure that changes nothing yet, and a direction in which its weights can move.

    At amount t a link weighs `weight + t · slope`, so the breeder can try many amounts on one
    prepared program. Links are referred to by their index, which never changes.
    """

    def __init__(self, genome: Genome) -> None:
        self.base = genome
        self.nodes = list(genome.nodes)
        self.links = list(genome.links)
        self.slopes: dict[int, float] = {}
        self.limit = 1.0
        """The greatest amount at which the move still makes sense."""
        self.subject = ""
        """The part that the move is about, if there is just one."""
        self._ids: set[str] = set()

    def into(self, target: str) -> dict[str, int]:
        """The links that feed `target`, by source."""
        return {
            link.source: i
            for i, link in enumerate(self.links)
            if link.target == target and link.enabled
        }

    def out_of(self, source: str) -> dict[str, int]:
        """The links that `source` feeds, by target."""
        return {
            link.target: i
            for i, link in enumerate(self.links)
            if link.source == source and link.enabled
        }

    def add(
        self,
        activation: Activation,
        inputs: dict[str, float],
        part: str,
        role: Role,
        combine: Combine = "sum",
        label: str = "",
        origin: str = "",
    ) -> str:
        """Add a node, whose id follows from what it is or its `origin`. `label` names its links."""
        self._ids = self._ids or {node.id for node in self.nodes}
        node_id = derived_id(str(activation), part, origin, *inputs, round(sum(inputs.values()), 6))
        while node_id in self._ids:
            node_id = derived_id(node_id, len(self._ids))
        self._ids.add(node_id)
        self.nodes.append(Node(node_id, activation, combine, part, str(role)))
        label = label or str(role)
        self.links += [
            Link(source, node_id, float(w), True, part, label) for source, w in inputs.items()
        ]
        return node_id

    def join(self, link: Link, slope: float = 0.0) -> None:
        """Add a link between ends that have none."""
        self.links.append(link)
        if slope:
            self.slopes[len(self.links) - 1] = slope

    def push(self, target: str, slopes: dict[str, float], part: str, label: str) -> None:
        """Move the weights into `target`, starting any missing link from 0."""
        existing = self.into(target)
        for source, slope in slopes.items():
            if slope and source in existing:
                self.slopes[existing[source]] = self.slopes.get(existing[source], 0.0) + slope
            elif slope:
                self.join(Link(source, target, 0.0, True, part, label), slope)

    def rewire(self, index: int, **ends: str) -> None:
        """Give a link another `source` or `target`."""
        self.links[index] = replace(self.links[index], **ends)

    def cut(self, indices: Iterable[int]) -> None:
        for index in indices:
            self.links[index] = replace(self.links[index], enabled=False)

    def genome(self, amount: float = 0.0) -> Genome:
        links = self.links.copy()
        if amount:
            for index, slope in self.slopes.items():
                links[index] = replace(links[index], weight=links[index].weight + amount * slope)
        return replace(self.base, nodes=tuple(self.nodes), links=tuple(links))

    def direction(self) -> NDArray[np.float64]:
        """The slopes, one for every link."""
        direction = np.zeros(len(self.links))
        direction[list(self.slopes)] = list(self.slopes.values())
        return direction
