"""What keeps every child to the palette, whichever moves made it.

A pixel is a mixture of the palette's colours if every paint is one of them, and the paints' shares
are never negative and add up to 1. Moves know nothing of this: `keep_to_palette` corrects each.
"""

import math
from random import Random

from msgspec.structs import replace

from ovule.core.breeding.colours import oklab
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import Probe
from ovule.core.genome import Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.palettes import rgb_of
from ovule.core.parts.coats import surface_chain, surfaces_under
from ovule.core.parts.frames import framed
from ovule.core.parts.paints import as_network, in_colour, repainted
from ovule.core.parts.structure import Structure
from ovule.core.rendering import prepare, sample

_TOLERANCE = 2 / 255
_SHOWS = 0.1
"""In Oklab, how far a new paint must be from the one beneath it."""
_LIKE_THE_GROUND, _WHIM = 0.2, 0.25
"""Added to a colour's distance: where it could eat into the figure, and at most by chance."""


def keep_to_palette(draft: Draft, known_links: int, parent: Parent, rng: Random) -> None:
    """Put the paints that a move adds or changes on the palette, at once and not by degrees.

    The draft had `known_links` before the move.
    """
    palette = [rgb_of(code) for code in parent.options.palette]
    links, outputs = draft.links, draft.base.outputs
    touched = sorted({*range(known_links, len(links)), *draft.slopes})
    nodes = dict.fromkeys(links[i].source for i in touched if links[i].target in outputs)
    if not nodes:
        return
    paints, whims = draft.paint_links(), [_WHIM * rng.random() for _ in palette]
    old = {node: own for node, own in paints.items() if own[0] < known_links}

    def main_colour(part: str) -> tuple[float, ...] | None:
        own = [node for node in old if links[old[node][0]].part == part]
        if not own:
            return None
        return oklab(draft.weights(old[max(own, key=parent.survey.share)]))

    grounds = [colour for part in parent.structure.grounds if (colour := main_colour(part))]
    for node in [node for node in nodes if node in paints]:
        aim = tuple(links[i].weight + draft.slopes.get(i, 0.0) for i in paints[node])
        if node not in old and aim in palette and (coat := draft.node(node)) and coat.style:
            continue  # A style chooses for itself.
        wanted = oklab(tuple(links[i].weight + draft.slopes.pop(i, 0.0) for i in paints[node]))
        costs = [math.dist(oklab(rgb), wanted) for rgb in palette]
        if node not in old and (beneath := main_colour(links[paints[node][0]].part)):
            for number, colour in enumerate(map(oklab, palette)):
                costs[number] += (
                    whims[number] + 10 * max(_SHOWS - math.dist(colour, beneath), 0) / _SHOWS
                )
                costs[number] += _LIKE_THE_GROUND * (colour in grounds)
        draft.set_weights(paints[node], palette[costs.index(min(costs))])
        draft.has_jumped |= node in old


def mixable(genome: Genome, probe: Probe) -> Genome:
    """The same picture as paints whose shares add up, and so ready for a palette.

    Plain NEAT can rewire a drawing until they no longer do. Then it is taken for the network that
    it has become, without parts.
    """
    genome = with_bounded_coats(in_colour(genome))
    if len(Draft(genome).paint_links()) < len(paints := paints_in(genome)):
        genome = repainted(genome, paints)  # One has lost its link to a channel.
    if adds_up(genome, probe) or adds_up(genome := _with_coats_in_their_mix(genome), probe):
        return genome
    return in_colour(framed(as_network(genome)))


def adds_up(genome: Genome, probe: Probe) -> bool:
    """Whether the paints' shares do, at the probe's points."""
    nodes = [paint.node for paint in paints_in(genome)]
    shares = sample(prepare(genome, nodes), probe.size, probe.view)
    errors = abs(shares.sum(axis=0) - 1) - shares.clip(max=0).sum(axis=0)
    return bool(nodes) and bool(errors.max() <= _TOLERANCE)


def with_bounded_coats(genome: Genome) -> Genome:
    """With every pattern between 0 and 1, which mutation does not respect."""
    coats = {node.id for node in genome.nodes if node.role is Role.COAT}
    patterns = {node.id: node for node in genome.nodes if node.role is Role.PATTERN}
    inputs: dict[str, Sum] = {name: {} for name in patterns}
    links, masks = list(genome.links), set()
    for index, link in enumerate(genome.links):
        if link.target in inputs:
            inputs[link.target][link.source] = link.weight
        elif link.target in coats:
            masks.add(link.source)
            if not 0 <= link.weight <= 1:
                links[index] = replace(link, weight=min(max(link.weight, 0.0), 1.0))

    def is_share(name: str) -> bool:
        node = patterns.get(name)
        if node and node.activation is Activation.IDENTITY and node.combine == "product":
            return all(0 <= weight <= 1 and is_share(each) for each, weight in inputs[name].items())
        return bool(node and node.activation in (Activation.GAUSSIAN, Activation.POSITIVE_TANH))

    squashed = {name for name in masks & patterns.keys() if not is_share(name)}
    nodes = [
        replace(node, activation=Activation.POSITIVE_TANH) if node.id in squashed else node
        for node in genome.nodes
    ]
    return replace(genome, nodes=tuple(nodes), links=tuple(links))


def _with_coats_in_their_mix(genome: Genome) -> Genome:
    """In a mix of two pictures, release 0.1.0 let a pattern of one shine through the other."""
    structure, genes = Structure(genome), Builder(genome)
    surfaces = surfaces_under(structure, {paint.part for paint in structure.paints})
    mixes = {factors[0]: factors[1:] for factors in surfaces if factors[1:]}
    for paint in structure.paints:
        own = [mix for name in surface_chain(structure, paint.node) for mix in mixes.get(name, ())]
        if own and structure.role(paint.node) is Role.COAT:
            links = [i for to, i in genes.out_of(paint.node).items() if to in genome.outputs]
            share = genes.multiply(dict.fromkeys([paint.node, *own], 1.0), paint.part, Role.SHARE)
            genes.rewire(links, source=share)
    return genes.genome()
