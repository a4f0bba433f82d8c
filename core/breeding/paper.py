"""Plain NEAT at the settings of Risi's paper, with no calibration and no filter."""

from collections.abc import Sequence
from random import Random

from ovule.core import limits
from ovule.core.genome import Genome
from ovule.core.genome.activations import PAPER_ACTIVATIONS
from ovule.core.genome.crossover import crossover
from ovule.core.genome.mutation import add_link, add_node, mutate_weights

_WEIGHTS, _ADD_LINK, _ADD_NODE = 0.9, 0.45, 0.5
_SIGMA, _SHARE = 0.5, 0.2
"""The paper does not say how many weights move, or how far."""


def paper_child(parents: Sequence[Genome], rng: Random) -> Genome:
    """A mutant of one parent, or of the cross of two."""
    child = crossover(parents[0], parents[1], rng) if len(parents) > 1 else parents[0]
    has_room = len(child.nodes) < limits.NODES and len(child.links) + 3 <= limits.LINKS
    if rng.random() < _WEIGHTS:
        child = mutate_weights(child, rng, _SIGMA, _SHARE)
    if rng.random() < _ADD_LINK and has_room:
        child = add_link(child, rng, rng.gauss(0, 1))
    if rng.random() < _ADD_NODE and has_room:
        child = add_node(child, rng, PAPER_ACTIVATIONS)
    return child
