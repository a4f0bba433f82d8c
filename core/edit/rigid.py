"""Moving some parts as one piece, with their copies, their patterns and the page's bends.

All that they read of the page is read through the inverse map instead. Nodes that other parts
need too are doubled first, so those keep every pixel.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.outlines import Matrix
from ovule.core.edit.layers import handed_on
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, reachable
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.frames import Coordinates, outer_page
from ovule.core.parts.stack import STACK_ROLES
from ovule.core.parts.structure import Structure

_HALVINGS = 14
"""An angle is found to within π / 2¹⁴."""
_STEP = 1e12
_ONE_TO_A_PART = Role.U, Role.V, Role.DEPTH, Role.AURA


class Piece:
    """Parts that have been freed from the rest of the picture, to be moved again and again."""

    def __init__(self, genome: Genome, parts: Collection[str]) -> None:
        structure = Structure(outer_page(genome))
        assert structure.page
        self._page = structure.page
        freed, readers = _freed(structure, parts)
        self._genes = Builder(freed)
        self._links = [
            index
            for source in {*genome.inputs, *self._page[:2]} - {BIAS}
            for target, index in self._genes.out_of(source).items()
            if target in readers
        ]
        self._links.sort()

    def moved(self, matrix: Matrix) -> Genome:
        genes, (x, y, _) = self._genes.copy(), self._page
        frame = Coordinates({x: 1.0}, {y: 1.0}).mapped(np.linalg.inv(matrix).tolist())
        read_through(genes, self._links, frame, {x: "x", y: "y"})
        return genes.genome()


def read_through(
    genes: Builder, indices: Sequence[int], frame: Coordinates, aliases: Mapping[str, str]
) -> None:
    """Make links that start at the inputs, or at `aliases` of those, read a frame instead."""

    @cache
    def seen(name: str) -> Sum:
        if name in ("d", "angle"):
            return (_distance if name == "d" else _angle)(genes, frame)
        return frame.x if name == "x" else frame.y

    links = [genes.links[index] for index in indices]
    genes.cut(indices)
    for link in links:
        inputs, target = seen(aliases.get(link.source, link.source)), genes.node(link.target)
        if target and target.combine == "product":
            inputs = {genes.add(Activation.IDENTITY, inputs, PAGE, Role.POLAR): 1.0}
        for source, weight in inputs.items():
            label = "position" if source == BIAS else link.label
            genes.feed(link.target, {source: weight * link.weight}, label)


def _freed(structure: Structure, parts: Collection[str]) -> tuple[Genome, set[str]]:
    """The same picture, and the nodes that now serve only `parts`."""
    genome, nodes, page = structure.genome, structure.nodes, (structure.page or ())[:2]
    stacked = [node.id for role in (*STACK_ROLES, Role.MIX) for node in structure.with_role[role]]
    shares = reachable(stacked, structure.targets)
    fields = (reachable({*genome.inputs} - {BIAS}, structure.targets) & nodes.keys()) - shares
    fields -= {*page}
    sources = {name: [s for s in structure.sources[name] if s in fields] for name in nodes}
    own = {name for name in shares if nodes[name].part in parts}
    moving = reachable(own, sources)
    shared = moving & reachable({*shares, *genome.outputs} - own, sources)

    twins = fresh_ids([name for name in nodes if name in shared], genome)
    to_stay = {name: twin for name, twin in twins.items() if nodes[name].part in parts}
    to_move = {name: twin for name, twin in twins.items() if name not in to_stay}
    later = 1 + max(node.instance for node in genome.nodes)

    def twin_of(node: Node) -> Node:
        if node.id in to_stay or node.role in _ONE_TO_A_PART:
            node = handed_on(node)
        instance = node.instance + later * (node.role in (Role.X, Role.Y))
        return replace(node, id=twins[node.id], instance=instance)

    def between(link: Link, ids: dict[str, str]) -> Link:
        source, target = ids.get(link.source, link.source), ids.get(link.target, link.target)
        return link if (source, target) == link.key else replace(link, source=source, target=target)

    links = []
    for link in genome.links:
        if link.target in moving:
            links.append(between(link, to_move))
        if link.target in shared or link.target not in moving:
            links.append(between(link, to_stay))
    more = [twin_of(nodes[name]) for name in twins]
    freed = replace(genome, nodes=(*genome.nodes, *more), links=tuple(links))
    return freed, {to_move.get(name, name) for name in moving}


def _distance(genes: Builder, frame: Coordinates) -> Sum:
    squares = {genes.add(Activation.SQUARE, axis, PAGE, Role.POLAR): 1.0 for axis in frame[:2]}
    return {genes.add(Activation.SQRT, squares, PAGE, Role.POLAR): 1.0}


def _angle(genes: Builder, frame: Coordinates) -> Sum:
    """No activation divides, so the angle is found by folding the plane in half again and again."""
    x, y, side, angle = frame.x, frame.y, Sum(), Sum()
    for halving in range(1, _HALVINGS + 1):
        sign = {genes.add(Activation.TANH, mix((_STEP, y)), PAGE, Role.POLAR): 1.0}
        side = {genes.multiply(side | sign, PAGE, Role.POLAR): 1.0} if side else sign
        turn = math.pi / 2**halving
        angle |= mix((turn, side))
        y = {genes.add(Activation.ABS, y, PAGE, Role.POLAR): 1.0}
        cos, sin = math.cos(turn), math.sin(turn)
        x, y = mix((cos, x), (sin, y)), mix((-sin, x), (cos, y))
    return angle
