"""Programs for some of a picture's paints alone, with how much they cover."""

from collections import defaultdict
from typing import NamedTuple

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids
from ovule.core.genome.lookup import PaintShare, check_name, painted_as, paints_in
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.rendering.program import Program, numbered, prepare

_MASKS = Role.MASK, Role.HOLE, Role.GATE, Role.EDGE, Role.RAMP
"""What a visible node multiplies, besides what the layers above it leave."""


class NoBackgroundError(OvuleError):
    """The network has no parts, so only keying can make any of it transparent."""


class Cutout(NamedTuple):
    paints: list[PaintShare]
    alpha: Sum


def part_of(genome: Genome, name: str) -> Cutout:
    check_name(name, genome)
    members = painted_as(genome, [name])
    paints = [paint for paint in paints_in(genome) if paint.part in members]
    return Cutout(paints, {paint.node: 1.0 for paint in paints})


def has_background(genome: Genome) -> bool:
    return any(node.role is Role.GROUND for node in genome.nodes) and bool(paints_in(genome))


def figure_of(genome: Genome) -> Cutout:
    """All but the background."""
    if not has_background(genome):
        raise NoBackgroundError("this network has no parts, and so no background to remove")
    grounds = {node.part for node in genome.nodes if node.role is Role.GROUND}
    grounds, paints = painted_as(genome, grounds), paints_in(genome)
    alpha = {paint.node: -1.0 for paint in paints if paint.part in grounds}
    alpha[BIAS] = alpha.get(BIAS, 0.0) + 1
    return Cutout([paint for paint in paints if paint.part not in grounds], alpha)


def prepare_cutout(genome: Genome, cutout: Cutout) -> Program:
    """Its outputs are red, green and blue, each times alpha, and then alpha."""
    sums = [{paint.node: paint.rgb[index] for paint in cutout.paints} for index in range(3)]
    names = list(fresh_ids("rgba", genome).values())
    nodes = [Node(name, Activation.IDENTITY) for name in names]
    links = [
        Link(source, name, weight)
        for name, inputs in zip(names, [*sums, cutout.alpha], strict=True)
        for source, weight in inputs.items()
    ]
    genes = numbered(genome).edited([*genome.nodes, *nodes], [*genome.links, *links], [])
    return genes.program(names)


def prepare_silhouette(genome: Genome) -> Program:
    """Like a cutout's program, with the picture's own colours wherever it has a shape."""
    genes, masks = Builder(genome), defaultdict[str, Sum](dict)
    for link in genome.links:  # Also one that plain NEAT has split, and so switched off.
        if genes.role(link.target) is Role.VISIBLE and genes.role(link.source) in _MASKS:
            masks[link.target][link.source] = 1.0

    def clipped(inputs: Sum) -> str:
        level = genes.add(Activation.ABS, inputs)
        excess = genes.add(Activation.RELU, {level: 1.0, BIAS: -1.0})
        return genes.add(Activation.IDENTITY, {level: 1.0, excess: -1.0})

    alpha = clipped({genes.multiply(own): 1.0 for own in masks.values()})
    colours = [genes.multiply({clipped({name: 1.0}): 1.0, alpha: 1.0}) for name in genome.outputs]
    return prepare(genes.genome(), [*colours * (3 // len(colours)), alpha])
