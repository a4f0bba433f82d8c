"""Founders and mutations of the paper's CPPN, which has only the nodes that NEAT gives it."""

from itertools import product
from random import Random

from msgspec.structs import replace

from ovule.core.genome import Activation, Genome, mutation
from ovule.core.genome.graph import prune
from ovule.core.substrate import growth
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.individual import (
    CPPN_INPUTS,
    INPUT,
    OUTPUT,
    SPATIAL_INPUTS,
    Individual,
    Shape,
    Sheet,
)
from ovule.core.substrate.settings import Settings

_ACTIVATIONS = Activation.SIN, Activation.COS, Activation.GAUSSIAN, Activation.ABS, Activation.TANH
_SPARED = growth.DIAGONALS
_FIRST_SIGMA = 2.0
_SIGMA = 5.0
_SIGMA_SPREAD = 1.1  # Of its logarithm.
_CREEP_CHANCE = 0.2
_CREEP = 0.03  # Targets between 0 and 1 are reached only by small steps.


def founder(blank: Individual, rng: Random) -> Individual:
    return replace(blank, genome=mutation.mutate_weights(blank.genome, rng, _FIRST_SIGMA))


def mutated(child: Individual, boldness: float, settings: Settings, rng: Random) -> Individual:
    """With another CPPN and other leaks. `boldness` scales changes of weight."""
    sigma = _SIGMA * boldness * rng.lognormvariate(0.0, _SIGMA_SPREAD)
    if rng.random() < _CREEP_CHANCE:
        sigma *= _CREEP
    genome, sheets = _mutated_cppn(child.genome, sigma, settings, rng), child.sheets
    for at in range(1, len(sheets) - 1):
        # A leak near 1 is quick to fall, since a linear sheet computes nothing new.
        if rng.random() < 0.02 + 0.8 * sheets[at].leak ** 2:
            sheets = (*sheets[:at], replace(sheets[at], leak=rng.random() ** 8), *sheets[at + 1 :])
    return replace(child, genome=genome, sheets=sheets)


def _mutated_cppn(genome: Genome, sigma: float, settings: Settings, rng: Random) -> Genome:
    may_have_dead_genes = False
    if rng.random() < settings.add_node:
        genome = mutation.add_node(genome, rng, _ACTIVATIONS, _SPARED, keep_old=False)
    if rng.random() < settings.delete_node:
        genome, before = mutation.delete_node(genome, rng, _SPARED), genome
        may_have_dead_genes = genome is not before
    if rng.random() < settings.delete_link and (link := mutation.random_link(genome, rng, _SPARED)):
        genome = mutation.without_link(genome, link)
        may_have_dead_genes |= link.source not in genome.inputs
    if rng.random() < settings.add_link:
        genome = mutation.add_link(genome, rng, rng.gauss(0.0, sigma), _SPARED)
    if may_have_dead_genes and _has_dead_genes(genome):
        genome = prune(genome)
    return mutation.mutate_weights(genome, rng, sigma, rng.uniform(0.3, 1.0), _SPARED)


def _has_dead_genes(genome: Genome) -> bool:
    """Whether `prune` has work. Without cycles, if every node feeds another, all reach outputs."""
    needed = {link.source for link in genome.links}
    needed.update(genome.outputs)
    return not needed.issuperset([node.id for node in genome.nodes])


def blank(encoding: Encoding, shape: Shape, settings: Settings) -> Individual:
    """Each layer joined to the next, with all weights 0."""
    depth = settings.fixed_layers if settings.fixed else 0
    places = product(range(1, depth + 1), range(1, settings.fixed_sheets + 1))
    hidden = [Sheet(growth.sheet_id(*place), place[0], shape, leak=0.0) for place in places]
    inputs = CPPN_INPUTS if shape[0] == 1 else SPATIAL_INPUTS  # The paper's sheets are one row.
    genome, sheets = Genome((), (), (), inputs=inputs), [Sheet(INPUT, 0, encoding.input_shape)]
    for sheet in (*hidden, Sheet(OUTPUT, depth + 1, (1, 1))):
        links = dict.fromkeys(growth.varying_inputs((1, 1), sheet.shape), 0.0)
        genome, bias = growth.with_output(genome, f"first bias {sheet.id}", links)
        sheets.append(replace(sheet, bias=bias))
    made = Individual(genome, tuple(sheets), (), shape)
    for source, target in product(sheets, sheets[1:]):
        remembers = encoding.steps > 1 and source.layer == target.layer <= depth
        if target.layer == source.layer + 1 or remembers:
            made = growth.with_mapping(made, source, target)
    return made
