"""Founders that heed a few of their inputs much more than the rest.

Each of a CPPN's genes touches all inputs, so mutation alone seldom silences one that misleads.
"""

from random import Random

import numpy as np
from msgspec.structs import replace

from ovule.core.genome import BIAS
from ovule.core.genome.mutation import with_weights
from ovule.core.genome.roles import Role
from ovule.core.rendering import evaluate, prepare
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.geometry import cell_axes
from ovule.core.substrate.individual import Individual

_SPREADS = (1.0, 2.0, 4.0, 8.0)  # Of a gain's logarithm: from nearly even to one input alone.
_MOST_INPUTS = 64


def with_random_gains(founder: Individual, rng: Random) -> Individual:
    """As loud as it was. Only for a short row of inputs, not for an image."""
    first = founder.sheets[0]
    if first.is_map or first.shape[0] > 1 or not 1 < first.size <= _MOST_INPUTS:
        return founder
    spread = rng.choice(_SPREADS)
    gains = np.array([rng.lognormvariate(0.0, spread) for _ in range(first.size)])
    return with_gains(founder, gains / np.sqrt(np.mean(gains**2)))


def with_gains(founder: Individual, gains: Numbers) -> Individual:
    """With all weights from each input multiplied by its gain."""
    genome, (_, cells) = founder.genome, cell_axes(founder.sheets[0].shape)
    into: dict[str, list[int]] = {node.id: [] for node in genome.nodes}
    for at, link in enumerate(genome.links):
        into[link.target].append(at)
    blends = {node.id for node in genome.nodes if node.role is Role.BLEND}
    mappings = [it.node for it in founder.mappings if it.source == founder.sheets[0].id]

    def sources(nodes: list[str]) -> list[str]:
        return [genome.links[at].source for node in nodes for at in into[node]]

    # A mapping sums terms, each of which has one blend of all waves across the input.
    heard = [node for node in sources(sources(mappings)) if node in blends]
    places = np.array([into[blend] for blend in heard])
    waves = sources(heard[:1])
    program = prepare(genome, [wave for wave in waves if wave != BIAS])
    points = [cells if name == "y1" else [name == BIAS] * len(cells) for name in program.inputs]
    basis = np.insert(evaluate(program, np.array(points, np.float32)), waves.index(BIAS), 1, axis=0)
    weights = np.array([link.weight for link in genome.links])
    weights[places] = np.linalg.solve(basis.T, (weights[places] @ basis * gains).T).T
    return replace(founder, genome=with_weights(genome, weights.tolist()))
