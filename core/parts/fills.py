"""Networks as paint: beneath a drawing, within one of its parts, or in a brushed region.

A network's own nodes belong to no part. It ends in tones, which add up to 1 everywhere, and each
of a filled surface's paints is the share that is that surface times a tone.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import downstream
from ovule.core.genome.lookup import PaintShare, paints_in
from ovule.core.genome.model import Combine, derived_id
from ovule.core.genome.roles import BACKGROUND, PAGE, Pattern, Role
from ovule.core.genome.sums import Sum
from ovule.core.parts.paints import add_shares, in_colour, with_channels
from ovule.core.parts.structure import Structure

_CARRYING = Role.VISIBLE, Role.GROUND, Role.COAT, Role.REST, Role.MIX


class Fill(NamedTuple):
    """The network's paints on one surface: the product of `carriers`, times each one's tone."""

    carriers: tuple[str, ...]
    paints: list[PaintShare]
    tones: list[str]


def grounded(genome: Genome) -> Genome:
    """The same picture in colour. A network becomes the background of an empty drawing."""
    genome = in_colour(genome)
    if has_ground(genome):
        return genome
    # From now on they part only the network, and not the whole picture.
    nodes = [
        replace(node, role=Role.TONE, pattern=Pattern.NONE)
        if node.role in (*_CARRYING, Role.SHARE)
        else node
        for node in genome.nodes
    ]
    genes = Builder(with_channels(replace(genome, nodes=tuple(nodes))))
    ground = genes.add(Activation.IDENTITY, {BIAS: 1.0}, BACKGROUND, Role.GROUND, label="cover")
    add_shares(genes, paints_in(genome), ground, BACKGROUND)
    others = [part for part in genome.parts if part.name != BACKGROUND]
    return genes.genome(parts=(Part(BACKGROUND), *others))


def has_ground(genome: Genome) -> bool:
    return any(node.role is Role.GROUND for node in genome.nodes)


def has_body(genome: Genome) -> bool:
    """Whether it has a part that others could grow from, as a mere network has not."""
    structure = Structure(genome)
    return bool(structure.paints and structure.shapes.keys() - regions_in(structure).keys())


def fills_in(structure: Structure) -> list[Fill]:
    """A network that stands alone is one fill, which nothing carries."""
    genome, paints = structure.genome, structure.paints
    if not structure.with_role[Role.GROUND]:
        return [Fill((), paints, [paint.node for paint in paints])] if paints else []
    own = [node.id for node in genome.nodes if not node.part]
    networked = downstream(genome, own) if own else set()
    fills: dict[frozenset[str], Fill] = {}
    for paint in paints:
        if paint.node in networked:
            carriers, tones = _factors(structure, paint.node)
            if carriers and len(tones) == 1 and tones[0] in networked:
                fill = fills.setdefault(frozenset(carriers), Fill(tuple(carriers), [], []))
                fill.paints.append(paint)
                fill.tones.append(tones[0])
    return list(fills.values())


def regions_in(structure: Structure) -> dict[str, str]:
    """The brushed regions' masks by part, from the bottom up.

    Only they are squares, which fade smoothly and yet reach exactly 0 and 1.
    """
    masks = {
        node.part: node.id
        for node in structure.with_role[Role.MASK]
        if node.activation is Activation.SQUARE and node.part in structure.shapes
    }
    order = [layer.part for layer in structure.stack[::-1]] if masks else []
    return {name: masks[name] for name in (*order, *masks) if name in masks}


def is_on_a_network(structure: Structure) -> bool:
    """Whether a network fills the background."""
    grounds = {node.part for node in structure.with_role[Role.GROUND]}
    return bool(grounds) and any(fill.paints[0].part in grounds for fill in fills_in(structure))


def add_tone(
    genes: Builder,
    inputs: Sum,
    activation: Activation = Activation.IDENTITY,
    combine: Combine = "sum",
) -> str:
    """A node that breeding leaves as it is. One that is already there is used again."""
    name = derived_id(str(activation), combine, *sorted(inputs.items()))
    if (node := genes.node(name)) and node.role is Role.TONE and genes.inputs(name) == inputs:
        return name
    return genes.add(activation, inputs, PAGE, Role.TONE, combine, name=name)


def add_product(genes: Builder, factors: Iterable[str]) -> str:
    own = dict.fromkeys([each for each in factors if each != BIAS], 1.0)
    return add_tone(genes, own, combine="product") if len(own) > 1 else next(iter(own), BIAS)


def _factors(structure: Structure, name: str) -> tuple[list[str], list[str]]:
    """Of a share: those that say where it lies, and any others."""
    role = structure.role(name)
    if role is not Role.SHARE:
        return ([name], []) if role in _CARRYING else ([], [name])
    found = [_factors(structure, source) for source in structure.sources[name]]
    carriers = [each for own, _ in found for each in own]
    return (carriers, [each for _, own in found for each in own]) if carriers else ([], [name])
