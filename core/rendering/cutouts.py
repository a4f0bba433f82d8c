"""Programs for some of a picture's paints alone, with how much they cover."""

from typing import NamedTuple

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.graph import fresh_ids
from ovule.core.genome.lookup import PaintShare, check_name, painted_as, paints_in
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.rendering.program import Program, numbered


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
    # Plain NEAT can leave shares that do not add up to 1, so the background's decide.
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
