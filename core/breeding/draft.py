"""A genome in the middle of a move."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import BIAS, Genome, Link
from ovule.core.genome.builder import Builder
from ovule.core.genome.sums import Sum
from ovule.core.parts.structure import Frame
from ovule.core.rendering import Program
from ovule.core.rendering.program import Numbered, numbered


class Draft(Builder):
    """New structure that changes nothing yet, and a direction in which its weights can move.

    At amount t a link weighs `weight + t · slope`, so the breeder can try many amounts on one
    prepared program.
    """

    def __init__(self, genome: Genome) -> None:
        super().__init__(genome)
        self.slopes: dict[int, float] = {}
        self.limit = 1.0
        """The greatest amount at which the move still makes sense."""
        self.subject = ""
        """The part that the move is about, if there is just one."""
        self.moved: frozenset[str] = frozenset()
        """The parts that any of the child's moves have shifted or reshaped."""
        self.has_jumped = False
        """Whether the move has changed the picture already, in a way that has no degrees."""
        self._numbered: tuple[Numbered, Sequence[Link]] | None = None
        """For the last program, with the links as they then were. Copies go on from it."""

    def settled(self, amount: float = 0.0) -> "Draft":
        """A new draft, for the next move, in which this one's has been made by `amount`."""
        draft = self.copy()
        draft.slopes, draft.limit, draft.subject, draft.has_jumped = {}, 1.0, "", False
        for index, slope in self.slopes.items() if amount else ():
            link = self.links[index]
            draft.links[index] = replace(link, weight=link.weight + amount * slope)
            draft.changed.add(index)
        return draft

    def push(self, target: str, slopes: Sum, part: str, label: str) -> None:
        """Move the weights into `target`, starting any missing link from 0."""
        existing = self.into(target)
        for source, slope in slopes.items():
            if slope:
                index = existing.get(source)
                if index is None:
                    index = self.join(Link(source, target, 0.0, True, part, label))
                self.slopes[index] = self.slopes.get(index, 0.0) + slope

    def transform(self, frame: Frame, x_row: Sequence[float], y_row: Sequence[float]) -> None:
        """Add a·x + b·y + c to each of the frame's coordinates, by way of the weights into them."""
        self.moved |= {frame.part}
        x, y = self.inputs(frame.x), self.inputs(frame.y)
        for node, (a, b, c) in ((frame.x, x_row), (frame.y, y_row)):
            slopes = {source: a * x.get(source, 0) + b * y.get(source, 0) for source in x | y}
            slopes[BIAS] = slopes.get(BIAS, 0) + c
            self.push(node, slopes, frame.part, "slant")

    def jump(self) -> None:
        """Make the move so far in full."""
        self.set_weights([*self.slopes], [self.links[i].weight + s for i, s in self.slopes.items()])
        self.slopes, self.has_jumped = {}, True

    def aim(self, indices: Sequence[int], weights: Sequence[float]) -> None:
        """Let links reach these weights at amount 1."""
        for index, weight in zip(indices, weights, strict=True):
            self.slopes[index] = weight - self.links[index].weight

    def weights(self, indices: Sequence[int]) -> tuple[float, ...]:
        return tuple([self.links[index].weight for index in indices])

    def set_weights(self, indices: Sequence[int], weights: Sequence[float]) -> None:
        for index, weight in zip(indices, weights, strict=True):
            self.links[index] = replace(self.links[index], weight=weight)
            self.changed.add(index)

    def paint_links(self) -> dict[str, list[int]]:
        """For each paint's node, its links to the outputs."""
        channels = [self.into(output) for output in self.base.outputs]
        whole = [node for node in channels[0] if all(node in each for each in channels)]
        return {node: [each[node] for each in channels] for node in whole}

    def program(self, outputs: Sequence[str] | None = None) -> Program:
        """What `prepare` makes of `genome()`, with a weight for each of `links`."""
        genes, old = self._numbered or (numbered(self.base), self.base.links)
        links, known = self.links, len(old)
        changed = [i for i in self.changed if i < known and links[i] is not old[i]]
        if changed or len(links) > known or len(self.nodes) > len(genes.kinds):
            genes, old = genes.edited(self.nodes, links, changed), links[:]
        self._numbered = genes, old
        return genes.program(self.base.outputs if outputs is None else outputs)

    def pruned(self) -> Genome:
        """Several times as quick as `prune`, since the program has found what matters."""
        program = self.program()
        assert self._numbered
        genes, read = self._numbered[0], program.terms[: -program.n_outputs, 1]
        links, nodes = np.zeros(len(self.links), bool), np.zeros(len(genes.numbers), bool)
        links[read] = nodes[genes.sources[read]] = True
        nodes[[genes.numbers[name] for name in self.base.outputs]] = True
        return replace(
            self.base,
            nodes=tuple(compress(self.nodes, nodes[len(genes.inputs) :].tobytes())),
            links=tuple(compress(self.links, links.tobytes())),
            parts=self.parts,
        )

    def touched(self) -> set[str]:
        """The nodes whose inputs are not what they were in `base`."""
        old, links = self.base.links, self.links
        now = [*[links[i] for i in self.changed], *links[len(old) :]]
        return {link.target for link in (*now, *[old[i] for i in self.changed if i < len(old)])}

    def direction(self) -> NDArray[np.float64]:
        """The slopes, one for every link."""
        direction = np.zeros(len(self.links))
        for index, slope in self.slopes.items():
            direction[index] = slope
        return direction
