"""How far learning and mutation move each of a CPPN's weights, by the role of the node it feeds."""

import math
from collections import defaultdict
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from ovule.core.genome import BIAS
from ovule.core.genome.mutation import with_weights
from ovule.core.genome.roles import Role
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.individual import Individual

FRAMES = frozenset((Role.X, Role.Y, Role.U, Role.V))
"""The roles of the nodes that place a drawn field, its modules and its shapes."""

_RATES = {Role.BLEND: 1.0, Role.STRENGTH: 0.5, Role.FREE: 0.2, Role.WAVE: 0.05}
_RESIZING = 0.3


def rates(individual: Individual, of_frames: float) -> Floats:
    """For each link, its share of a step. One of 0 never changes, as a drawn edge's must not.

    A frame's weights are as large as its shape is small, so their steps are in proportion: one of
    `of_frames` moves a shape that many cells, or resizes it by 0.3 times as much.
    """
    genome = individual.genome
    roles = {node.id: node.role for node in genome.nodes}
    by_node = {node: _RATES.get(role, 0.0) for node, role in roles.items()}
    shares: Numbers = np.array([by_node[link.target] for link in genome.links])
    if FRAMES.isdisjoint(roles.values()):
        return shares.astype(np.float32)
    cell, slopes = 2 / max(individual.sheets[0].shape), defaultdict[str, float](float)
    for at, link in enumerate(genome.links):
        if roles[link.target] not in FRAMES:
            continue
        if link.source == BIAS or roles.get(link.source) is Role.BIAS:
            shares[at] = of_frames * cell * (link.source == BIAS)
        else:
            shares[at] = of_frames * _RESIZING
            slopes[link.target] = math.hypot(slopes[link.target], link.weight)
    scales = [slopes.get(link.target, 1.0) for link in genome.links]
    return np.asarray(np.multiply(shares, scales, dtype=np.float32))


def stepped(individual: Individual, steps: ArrayLike) -> Individual:
    """With a step added to each link's weight."""
    weights = np.add([link.weight for link in individual.genome.links], steps)
    return replace(individual, genome=with_weights(individual.genome, weights.tolist()))


def jittered(individual: Individual, sizes: Floats, sigma: float, rng: Random) -> Individual:
    noise = np.random.default_rng(rng.getrandbits(64)).normal(0.0, sigma, len(sizes))
    return stepped(individual, noise * sizes)
