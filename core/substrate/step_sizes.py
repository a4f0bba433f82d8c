"""How far learning and mutation move each of a CPPN's weights, by the role of the node it feeds."""

import numpy as np

from ovule.core.genome import Genome
from ovule.core.genome.roles import Role
from ovule.core.rendering.lanes import Floats

_RATES = {Role.BLEND: 1.0, Role.FREE: 0.2, Role.WAVE: 0.05}
_DECAYS = {Role.BLEND: 1.0}


def rates(genome: Genome) -> Floats:
    """For each link, its share of a step. One of 0 never changes."""
    return _by_link(genome, _RATES)


def decays(genome: Genome) -> Floats:
    """For each link, how quickly learning lets it fall towards 0."""
    return _by_link(genome, _DECAYS)


def _by_link(genome: Genome, by_role: dict[Role, float]) -> Floats:
    by_node = {node.id: by_role.get(node.role, 0.0) for node in genome.nodes}
    return np.array([by_node[link.target] for link in genome.links], np.float32)
